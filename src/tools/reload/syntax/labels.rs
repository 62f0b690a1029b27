//! What a function is called, and what one with no name is given to.

use super::Outline;
use super::words::{Token, Word, word};
use crate::engine::lexer::Kind;

/// How far back to look for the call that a function is an argument of.
const MAX_LOOK_BACK: usize = 400;

fn is_part_of_name(token: &Token) -> bool {
    token.kind == Kind::Name || matches!(token.fixed(), "." | ":")
}

impl Outline {
    /// The name in `function a.b()` or `a.b = function()`.
    pub fn function_name(&self, function: usize) -> Option<String> {
        let function = &self.functions[function];
        let mut name = function.keyword + 1..function.span.start;
        if name.is_empty() && function.keyword > 1 && self.tokens[function.keyword - 1].fixed() == "=" {
            name = self.name_ending_at(function.keyword - 1);
        }
        let parts = self.tokens[name].iter().map(|token| String::from_utf8_lossy(&self.text[token.bytes()]));
        Some(parts.collect::<String>()).filter(|name| !name.is_empty())
    }

    fn name_ending_at(&self, end: usize) -> super::Span {
        let mut start = end;
        // Two names in a row are the end of one statement and the start of the next.
        while start > 0
            && is_part_of_name(&self.tokens[start - 1])
            && (start == end || self.tokens[start - 1].kind != Kind::Name || self.tokens[start].kind != Kind::Name)
        {
            start -= 1;
        }
        start..end
    }

    /// Tells a function from its siblings: its name, its key, or the call that takes it and that call's first string.
    pub fn label(&self, function: usize) -> Word {
        if let Some(name) = self.function_name(function) {
            return word(name.replace(':', "."));
        }
        let before = &self.tokens[..self.functions[function].keyword];
        match before {
            [.., last] if last.fixed() == "return" => return last.word,
            [.., key, _, equals] if equals.fixed() == "=" => return key.word,
            _ => {}
        }
        let mut depth = 0;
        for (at, token) in before.iter().enumerate().rev().take(MAX_LOOK_BACK) {
            match token.fixed() {
                ")" | "}" => depth += 1,
                "(" | "{" if depth > 0 => depth -= 1,
                "(" | "{" => {
                    let callee: Vec<Word> = self.words(&self.name_ending_at(at)).collect();
                    let first = before.get(at + 1).filter(|first| first.kind == Kind::String);
                    return word((callee, first.map(|first| first.word)));
                }
                _ => {}
            }
        }
        0
    }
}
