//! Finds the files and modules that a chunk of Lua spells out, without running it.

use std::collections::BTreeSet;

use crate::engine::lexer::{self, Kind, Token};
use crate::engine::scopes::Scopes;
use crate::engine::stubs::{self, FileUse};

/// A [`FileUse`], or none.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Use {
    Module,
    Needed,
    Tried,
    Written,
    /// Not the first argument of a function that takes a file.
    Unknown,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Spelling {
    /// `asset.art.hero`, or `asset.art .. "hero.png"`.
    Key { members: Vec<String>, joined: Option<String> },
    /// Any string. With [`Use::Unknown`] it need not be meant as a file.
    Text(String),
}

#[derive(Clone, Debug)]
pub struct Mention {
    pub spelling: Spelling,
    pub line: u32,
    pub used: Use,
    /// The global that gives it its meaning, such as `asset` or `sprite`.
    pub through: String,
    /// The file function that it is given to, if any.
    pub function: String,
    /// Whether the rest of the name is worked out as the game runs.
    pub is_prefix: bool,
    /// Whether it is under `pcall`.
    pub is_protected: bool,
    /// Whether it is inside a function or a branch.
    pub is_conditional: bool,
}

/// What one chunk says.
#[derive(Default)]
pub struct Scan {
    pub mentions: Vec<Mention>,
    /// The globals that it assigns, which may then not be the API's.
    pub assigned: BTreeSet<String>,
    /// Whether it writes a file whose name it works out.
    pub writes_unknown_files: bool,
    pub saves_images: bool,
    /// Whether it touches `package.path`.
    pub changes_path: bool,
    /// The modules that it puts in `package.preload` or `package.loaded`, or asks for under `pcall`.
    pub excused: BTreeSet<String>,
    /// Whether it may make modules under names that it works out.
    pub makes_modules: bool,
    /// Whether it touches `package.searchers`.
    pub adds_searchers: bool,
    /// The globals that it reads.
    pub globals: BTreeSet<String>,
}

pub fn scan(text: &[u8]) -> Scan {
    let tokens: Vec<Token> = lexer::tokens(text).collect();
    let mut scanner =
        Scanner { text, tokens: &tokens, scopes: Scopes::new(text, &tokens), call: None, scan: Scan::default() };
    (0..tokens.len()).for_each(|at| scanner.step(at));
    scanner.scan
}

struct Scanner<'a> {
    text: &'a [u8],
    tokens: &'a [Token],
    scopes: Scopes<'a>,
    /// The last call of a file function: where the files' names start, what it does, and the global that it is in.
    call: Option<(Vec<usize>, Use, &'a str)>,
    scan: Scan,
}

impl<'a> Scanner<'a> {
    fn step(&mut self, at: usize) {
        self.scopes.step(at);
        let (before, after) = (self.scopes.fixed(at.wrapping_sub(1)), self.scopes.fixed(at + 1));
        match self.scopes.global(at) {
            Some(name) if after == "=" || before == "function" && after == "(" => {
                self.scan.assigned.insert(name.into());
            }
            Some("asset") => self.key(at),
            Some("package") => self.package(at),
            Some("require") if after == "," => self.scan.excused.extend(self.string(at + 2)),
            Some(name) if before != "function" => {
                self.scan.globals.insert(name.into());
                self.call(at, name);
            }
            _ => self.text(at),
        }
    }

    fn string(&self, at: usize) -> Option<String> {
        let token = self.tokens.get(at).filter(|token| token.kind == Kind::String)?;
        String::from_utf8(lexer::string(&self.text[token.bytes()])?).ok()
    }

    fn package(&mut self, at: usize) {
        let member = self.member(at + 3);
        let end = member.as_ref().map_or(at + 6, |(_, length)| at + 3 + length);
        let is_assigned = self.scopes.fixed(end) == "=" && self.scopes.fixed(end + 1) != "nil";
        match (self.scopes.name(at + 2).filter(|_| self.scopes.fixed(at + 1) == "."), member) {
            (Some("path"), _) => self.scan.changes_path = true,
            (Some("searchers" | "loaders"), _) => self.scan.adds_searchers = true,
            (Some("preload" | "loaded"), Some((name, _))) if is_assigned => drop(self.scan.excused.insert(name)),
            (Some("preload"), None) => self.scan.makes_modules = true,
            (Some("loaded"), None) => self.scan.makes_modules |= is_assigned,
            _ => {}
        }
    }

    fn call(&mut self, at: usize, global: &'a str) {
        let field = self.scopes.name(at + 2).filter(|_| self.scopes.fixed(at + 1) == ".");
        let (name, after) = field.map_or((global.into(), at + 1), |field| (format!("{global}.{field}"), at + 3));
        let mut used = match stubs::file_use(&name) {
            Some(FileUse::Module) => Use::Module,
            Some(FileUse::Needed) => Use::Needed,
            Some(FileUse::Tried) => Use::Tried,
            Some(FileUse::Written) => Use::Written,
            None => return,
        };
        let argument = if self.scopes.fixed(after) == "(" { after + 1 } else { after };
        if name == "io.open" && self.opens_to_write(argument) {
            used = Use::Written;
        }
        let is_spelt_out = self.string(argument).is_some() || self.scopes.name(argument) == Some("asset");
        self.scan.writes_unknown_files |= used == Use::Written && !is_spelt_out;
        self.scan.saves_images |= name == "saveImage";
        if argument > after || self.string(argument).is_some() {
            let takes_several = matches!(name.as_str(), "fontFallbacks" | "shader");
            let names = if takes_several { self.items(argument) } else { vec![argument] };
            self.call = Some((names, used, global));
        } else if name == "fontFallbacks" && self.scopes.fixed(argument) == "{" {
            self.call = Some((self.items(argument), used, global));
        }
    }

    /// Where each argument starts, from the one here on, or each item if that one is a table.
    fn items(&self, argument: usize) -> Vec<usize> {
        let first = argument + usize::from(self.scopes.fixed(argument) == "{");
        let (mut starts, mut depth) = (vec![first], 0);
        if !matches!(self.scopes.fixed(first - 1), "(" | "{") {
            return starts;
        }
        for at in first..self.tokens.len() {
            match self.scopes.fixed(at) {
                "(" | "[" | "{" => depth += 1,
                ")" | "]" | "}" if depth == 0 => break,
                ")" | "]" | "}" => depth -= 1,
                "," | ";" if depth == 0 => starts.push(at + 1),
                _ => {}
            }
        }
        starts
    }

    /// Whether the arguments that start here end with a mode other than plain reading.
    fn opens_to_write(&self, argument: usize) -> bool {
        let mut depth = 0;
        let ends_argument = |at: &usize| {
            let symbol = self.scopes.fixed(*at);
            depth += i32::from(matches!(symbol, "(" | "[" | "{")) - i32::from(matches!(symbol, ")" | "]" | "}"));
            depth < 0 || depth == 0 && symbol == ","
        };
        let comma = (argument..self.tokens.len()).find(ends_argument).filter(|at| self.scopes.fixed(*at) == ",");
        comma.is_some_and(|comma| !self.string(comma + 1).is_some_and(|mode| mode.starts_with('r')))
    }

    /// The name in `.name` or `["name"]`, and how many tokens that is.
    fn member(&self, at: usize) -> Option<(String, usize)> {
        match (self.scopes.fixed(at), self.scopes.fixed(at + 2)) {
            (".", _) => Some((self.scopes.name(at + 1)?.into(), 2)),
            ("[", "]") => Some((self.string(at + 1)?, 3)),
            _ => None,
        }
    }

    fn key(&mut self, start: usize) {
        let (mut at, mut members) = (start + 1, Vec::new());
        while let Some((member, length)) = self.member(at) {
            members.push(member);
            at += length;
        }
        if self.scopes.fixed(at) == "=" {
            return;
        }
        // After `..` a key is being made into text, and what follows it is no part of its name.
        let is_in_text = self.scopes.fixed(start.wrapping_sub(1)) == "..";
        let mut joined: Option<String> = None;
        while let Some(piece) = self.string(at + 1).filter(|_| !is_in_text && self.scopes.fixed(at) == "..") {
            joined.get_or_insert_default().push_str(&piece);
            at += 2;
        }
        let is_prefix = self.scopes.fixed(at) == "[" || !is_in_text && self.scopes.fixed(at) == "..";
        self.add(start, Spelling::Key { members, joined }, is_prefix);
    }

    fn text(&mut self, at: usize) {
        let Some(text) = self.string(at) else { return };
        // In `require "a" .. b` the call comes first.
        let is_whole_argument = self.scopes.name(at.wrapping_sub(1)).is_some();
        self.add(at, Spelling::Text(text), !is_whole_argument && self.scopes.fixed(at + 1) == "..");
    }

    fn add(&mut self, at: usize, spelling: Spelling, is_prefix: bool) {
        let call = self.call.as_ref().filter(|(names, ..)| names.contains(&at));
        let (used, function) = call.map_or((Use::Unknown, ""), |(_, used, function)| (*used, *function));
        self.scan.writes_unknown_files |= used == Use::Written && is_prefix;
        if let (Spelling::Text(name), Use::Module, true) = (&spelling, used, self.scopes.is_protected()) {
            self.scan.excused.insert(name.clone());
        }
        self.scan.mentions.push(Mention {
            through: if matches!(spelling, Spelling::Key { .. }) { "asset" } else { function }.into(),
            function: function.into(),
            spelling,
            line: self.tokens[at].line,
            used,
            is_prefix,
            is_protected: self.scopes.is_protected(),
            is_conditional: self.scopes.is_conditional(),
        });
    }
}
