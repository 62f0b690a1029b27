//! Recognises the common ways of making a table, a class or a list's entry.

use super::words::{Token, plain_word};
use super::{Code, Outline, Part, Path, Statement};
use crate::engine::lexer::Kind;

impl Outline {
    /// The list and the new entry, if a statement is `table.insert(list, entry)` or `list[#list + 1] = entry`
    /// and the entry is a constructor or a function.
    pub fn insertion(&self, statement: &Statement) -> Option<(Path, Part)> {
        let Code { span, parts, reads, .. } = &statement.code;
        let [part] = parts[..] else { return None };
        if let [target] = statement.targets() {
            return Some((target.appends_to.clone()?, self.sole_part(&statement.code)?));
        }
        let [list, callee] = &reads[..] else { return None };
        let is_last_argument = self.span_of(part).end + 1 == span.end;
        (is_last_argument && callee.path.global_name()? == b"table.insert").then(|| (list.path.clone(), part))
    }

    /// The constructor whose table is the code's value: `{}`, `setmetatable({}, m)` or `x or {}`.
    pub fn principal_table(&self, code: &Code) -> Option<usize> {
        let Part::Table(table) = *code.parts.first()? else { return None };
        let span = &self.tables[table].span;
        let is_value = match &self.tokens[code.span.start..span.start] {
            [] => span.end == code.span.end,
            [.., or] if or.fixed() == "or" => span.end == code.span.end,
            [name, _] => name.word == plain_word(b"setmetatable"),
            _ => false,
        };
        is_value.then_some(table)
    }

    /// Whether the code is a call such as `class(Base)` or `Base:extend()`.
    pub fn makes_class(&self, code: &Code) -> bool {
        let tokens = &self.tokens[code.span.clone()];
        let callee = tokens.iter().take_while(|token| token.kind == Kind::Name || matches!(token.fixed(), "." | ":"));
        let length = callee.count();
        (1..tokens.len()).contains(&length)
            && matches!(&self.text[tokens[length - 1].bytes()], b"class" | b"Class" | b"extend" | b"subclass")
    }

    /// How many statements inside functions look like `name = ...`.
    pub fn assignments_in_functions(&self, name: &[u8]) -> usize {
        let name = plain_word(name);
        let assigns = |at: &[Token]| {
            at[1].word == name && at[2].fixed() == "=" && !matches!(at[0].fixed(), "." | "local" | "for" | "{" | ",")
        };
        let outermost = self.functions.iter().filter(|function| function.parent.is_none());
        outermost.map(|function| self.tokens[function.span.clone()].windows(3).filter(|at| assigns(at)).count()).sum()
    }
}
