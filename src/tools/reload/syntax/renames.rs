//! Sees through the renaming of a file's table or class, which would otherwise be one deleted and another made.

use std::collections::HashMap;

use super::words::{self, Word};
use super::{Outline, Statement, parser};
use crate::engine::lexer::Kind;

impl Outline {
    /// This outline with each renamed table under the word that it had in `old`; `None` if there is none.
    ///
    /// A table counts as renamed if one name has gone and another has come, with the same definition and as many uses.
    pub(super) fn with_names_of(&self, old: &Self) -> Option<Self> {
        let (old_uses, new_uses) = (old.uses_of_names(), self.uses_of_names());
        let mut gone: Vec<_> = old.named_tables().filter(|(name, _)| !new_uses.contains_key(name)).collect();
        let mut renames = HashMap::new();
        for (name, statement) in self.named_tables().filter(|(name, _)| !old_uses.contains_key(name)) {
            let is_same = |(old_name, was): &(Word, &Statement)| {
                old_uses[old_name] == new_uses[&name] && old.words(&was.code.span).eq(self.words(&statement.code.span))
            };
            if let Some(position) = gone.iter().position(is_same).filter(|_| new_uses[&name] > 1) {
                renames.insert(name, gone.remove(position).0);
            }
        }
        if renames.is_empty() {
            return None;
        }
        let mut tokens = words::tokenize(&self.text)?;
        tokens.iter_mut().for_each(|token| token.word = *renames.get(&token.word).unwrap_or(&token.word));
        parser::parse(&self.text, tokens)
    }

    fn uses_of_names(&self) -> HashMap<Word, usize> {
        let mut uses = HashMap::new();
        for token in self.tokens.iter().filter(|token| token.kind == Kind::Name) {
            *uses.entry(token.word).or_default() += 1;
        }
        uses
    }

    /// The variables that are given a constructor or a class, with the statements that do so.
    fn named_tables(&self) -> impl Iterator<Item = (Word, &Statement)> {
        self.statements.iter().filter_map(|statement| {
            let [target] = statement.targets() else { return None };
            let is_table = self.principal_table(&statement.code).is_some() || self.makes_class(&statement.code);
            (is_table && target.span.len() == 1).then(|| (self.tokens[target.span.start].word, statement))
        })
    }
}
