//! Sees which names an edit has replaced with others.

use std::collections::{BTreeMap, HashMap};

use super::words::{Word, chain, plain_word, tokenize};
use super::{Outline, parser};
use crate::engine::lexer::Kind;

/// How many tokens on each side of a name are its surroundings.
const REACH: usize = 2;

pub struct Rename {
    pub old: Vec<u8>,
    pub new: Vec<u8>,
    pub old_word: Word,
}

/// By the word of the new name.
#[derive(Default)]
pub struct Renames(BTreeMap<Word, Rename>);

/// A name's text, its place in the order of first uses, and its count of them.
type Uses<'a> = HashMap<Word, (&'a [u8], usize, usize)>;

fn uses<'a>(outlines: impl Iterator<Item = &'a Outline>) -> Uses<'a> {
    let mut uses = Uses::new();
    for outline in outlines {
        for token in outline.tokens.iter().filter(|token| token.kind == Kind::Name) {
            let order = uses.len();
            uses.entry(token.word).or_insert((&outline.text[token.bytes()], order, 0)).2 += 1;
        }
    }
    uses
}

impl Renames {
    /// A name that is new has replaced another if it stands where that no longer does: in half of its places, and in two
    /// at least unless the other has gone altogether.
    pub fn find(files: &[(&Outline, &Outline)]) -> Self {
        let (old, new) = (uses(files.iter().map(|file| file.0)), uses(files.iter().map(|file| file.1)));
        let count = |uses: &Uses, name: Word| uses.get(&name).map_or(0, |uses| uses.2);
        let has_changed =
            |name: Word| count(&new, name) < count(&old, name) || count(&old, name) < count(&new, name).min(1);
        // How many more times each name now has each surroundings, in which the names that changed are left blank.
        let mut places: HashMap<Word, HashMap<Word, i64>> = HashMap::new();
        for (outline, step) in files.iter().flat_map(|(old, new)| [(old, -1), (new, 1)]) {
            for (at, token) in outline.tokens.iter().enumerate().filter(|(_, token)| has_changed(token.word)) {
                // Names for two modules are two names.
                let is_module = outline.tokens.get(at + 2).is_some_and(|token| token.word == plain_word(b"require"));
                let is_called = is_module && outline.tokens.get(at + 3).is_some_and(|token| token.fixed() == "(");
                let end = at + REACH + 1 + usize::from(is_module) + usize::from(is_called);
                let near = outline.words(&(at.saturating_sub(REACH)..outline.tokens.len().min(end)));
                let surroundings = chain(near.map(|word| if has_changed(word) { 0 } else { word }));
                *places.entry(surroundings).or_default().entry(token.word).or_default() += step;
            }
        }
        let mut shared: HashMap<(Word, Word), usize> = HashMap::new();
        for names in places.values().filter(|names| names.len() <= 32) {
            for (come, gained) in names.iter().filter(|(name, _)| count(&old, **name) == 0) {
                for (gone, lost) in names.iter().filter(|(_, change)| **change < 0) {
                    *shared.entry((*gone, *come)).or_default() += (*gained).min(-lost) as usize;
                }
            }
        }
        let mut candidates: Vec<_> = shared.into_iter().collect();
        candidates.sort_by_key(|((gone, come), shared)| (usize::MAX - shared, old[gone].1, new[come].1));
        let mut renames = Renames::default();
        for ((gone, come), shared) in candidates {
            let is_sure = match count(&new, gone) {
                0 => 2 * shared >= count(&old, gone),
                _ => shared >= 2 && 2 * shared >= count(&new, come),
            };
            if is_sure && !renames.0.contains_key(&come) && renames.all().all(|taken| taken.old_word != gone) {
                renames.0.insert(come, Rename { old: old[&gone].0.into(), new: new[&come].0.into(), old_word: gone });
            }
        }
        renames
    }

    pub fn all(&self) -> impl Iterator<Item = &Rename> {
        self.0.values()
    }

    /// What a name used to be, which is mostly itself.
    pub fn earlier(&self, name: Word) -> Word {
        self.0.get(&name).map_or(name, |rename| rename.old_word)
    }

    /// The outline with each name as it was, to be compared with an older one. `None` if that is the same.
    pub fn undone(&self, outline: &Outline) -> Option<Outline> {
        outline.tokens.iter().any(|token| self.0.contains_key(&token.word)).then(|| {
            let mut tokens = tokenize(&outline.text);
            tokens.iter_mut().for_each(|token| token.word = self.earlier(token.word));
            parser::parse(&outline.text, tokens)
        })
    }
}
