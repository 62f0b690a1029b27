//! Follows blocks and brackets through a chunk's tokens, to tell the API's names from a game's own variables.
//!
//! It takes any text, but is right only for a chunk that compiles.

use crate::engine::lexer::{Kind, Token};

#[derive(Default)]
struct Scope<'a> {
    locals: Vec<&'a str>,
    is_table: bool,
    is_protected_call: bool,
    is_conditional: bool,
}

/// What surrounds the token that was last given to [`Scopes::step`].
pub struct Scopes<'a> {
    text: &'a [u8],
    tokens: &'a [Token],
    open: Vec<Scope<'a>>,
    /// A loop's variables, until its `do`.
    pending: Vec<&'a str>,
}

impl<'a> Scopes<'a> {
    pub fn new(text: &'a [u8], tokens: &'a [Token]) -> Self {
        Scopes { text, tokens, open: vec![Scope::default()], pending: Vec::new() }
    }

    /// The keyword or symbol at a position, or else the empty string.
    pub fn fixed(&self, at: usize) -> &'static str {
        self.tokens.get(at).map_or("", Token::fixed)
    }

    pub fn name(&self, at: usize) -> Option<&'a str> {
        let token = self.tokens.get(at).filter(|token| token.kind == Kind::Name)?;
        str::from_utf8(&self.text[token.bytes()]).ok()
    }

    /// The name at a position, unless it is a local, a field or a key in a table.
    pub fn global(&self, at: usize) -> Option<&'a str> {
        let name = self.name(at)?;
        let is_field = matches!(self.fixed(at.wrapping_sub(1)), "." | ":" | "::" | "goto");
        let is_key = self.fixed(at + 1) == "=" && self.open.last().is_some_and(|scope| scope.is_table);
        let is_local = self.open.iter().any(|scope| scope.locals.contains(&name)) || self.pending.contains(&name);
        (!is_field && !is_key && !is_local).then_some(name)
    }

    /// Whether this is among the arguments of `pcall` or `xpcall`.
    pub fn is_protected(&self) -> bool {
        self.open.iter().any(|scope| scope.is_protected_call)
    }

    /// Whether the name at a position is given a value with others, as `a` is in `a, b.c = 1, 2`.
    pub fn is_assigned_in_list(&self, mut at: usize) -> bool {
        while matches!(self.fixed(at + 1), "," | ".") && self.name(at + 2).is_some() {
            at += 2;
        }
        self.fixed(at + 1) == "=" && self.open.last().is_some_and(|scope| !scope.is_table)
    }

    /// Whether this is inside a function or a branch, and so may never run though its chunk does.
    pub fn is_conditional(&self) -> bool {
        self.open.iter().any(|scope| scope.is_conditional)
    }

    /// Takes in the token at a position. Every position must be given, in order.
    pub fn step(&mut self, at: usize) {
        match self.fixed(at) {
            "(" => {
                let is_protected_call = matches!(self.name(at.wrapping_sub(1)), Some("pcall" | "xpcall"));
                self.open.push(Scope { is_protected_call, ..Scope::default() });
            }
            "{" => self.open.push(Scope { is_table: true, ..Scope::default() }),
            "if" => self.open.push(Scope { is_conditional: true, ..Scope::default() }),
            "[" | "repeat" => self.open.push(Scope::default()),
            "do" => self.open.push(Scope { locals: std::mem::take(&mut self.pending), ..Scope::default() }),
            "function" => {
                let bracket = (at..self.tokens.len()).find(|at| self.fixed(*at) == "(").unwrap_or(at);
                self.open.push(Scope {
                    locals: self.names_from(bracket + 1),
                    is_conditional: true,
                    ..Scope::default()
                });
            }
            ")" | "}" | "]" | "end" | "until" => drop(self.open.pop()),
            "else" | "elseif" => self.open.last_mut().into_iter().for_each(|scope| scope.locals.clear()),
            "for" => self.pending = self.names_from(at + 1),
            "local" => {
                let names = self.names_from(if self.fixed(at + 1) == "function" { at + 2 } else { at + 1 });
                self.open.last_mut().into_iter().for_each(|scope| scope.locals.extend(&names));
            }
            _ => {}
        }
    }

    /// The names in a list such as `a, b <const>, c`.
    fn names_from(&self, mut at: usize) -> Vec<&'a str> {
        let mut names = Vec::new();
        while let Some(name) = self.name(at) {
            names.push(name);
            at += if self.fixed(at + 1) == "<" { 4 } else { 1 };
            if self.fixed(at) != "," {
                break;
            }
            at += 1;
        }
        names
    }
}
