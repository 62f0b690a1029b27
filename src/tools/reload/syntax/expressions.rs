//! Parses file-level expressions into summaries of what they read and build.

use super::emit::Mark;
use super::parser::Parser;
use super::words::{LAYOUT, plain_word, word};
use super::{Action, Code, Constructor, Field, Function, Key, Part, Path, Read, Root, Span, Target, Usage};
use crate::engine::lexer::{self, Kind};

const BINARY_OPERATORS: [&str; 21] = [
    "+", "-", "*", "/", "//", "%", "^", "..", "==", "~=", "<", "<=", ">", ">=", "and", "or", "&", "|", "~", "<<", ">>",
];

/// A name or a parenthesised expression, with the fields and calls that follow it.
pub struct Value {
    pub span: Span,
    pub path: Option<Path>,
    /// The token that starts its last field.
    pub last_suffix: Option<usize>,
}

/// Whether calling this global only computes a value, as an operator does.
fn is_operator_like(name: &[u8]) -> bool {
    match name.strip_prefix(b"math.").or(name.strip_prefix(b"string.")) {
        Some(function) => !matches!(function, b"random" | b"randomseed" | b"gsub" | b"gmatch"),
        None => matches!(name, b"vec2" | b"vec3" | b"vec4" | b"color" | b"tostring" | b"tonumber"),
    }
}

impl Code {
    pub(super) fn absorb(&mut self, inner: Self) {
        self.parts.extend(inner.parts);
        self.reads.extend(inner.reads);
        self.has_effects |= inner.has_effects;
    }

    fn read(&mut self, path: Option<Path>, usage: Usage) {
        self.reads.extend(path.map(|path| Read { path, usage }));
    }
}

impl Parser {
    pub fn expressions(&mut self) -> Option<Vec<Code>> {
        let mut list = vec![self.expression()?];
        while self.accept(",") {
            list.push(self.expression()?);
        }
        Some(list)
    }

    pub fn expression(&mut self) -> Option<Code> {
        self.expression_and_path().map(|(code, _)| code)
    }

    /// An expression, and the path that it is if it is nothing more.
    fn expression_and_path(&mut self) -> Option<(Code, Option<Path>)> {
        let start = self.at;
        let mut code = Code::default();
        loop {
            let mut usage = Usage::Value;
            while matches!(self.peek(0).fixed(), "-" | "not" | "~" | "#") {
                usage = if self.peek(0).fixed() == "#" { Usage::Contents } else { Usage::Value };
                self.at += 1;
            }
            let is_alone = self.at == start;
            let path = self.nested(|parser| parser.operand(&mut code))?;
            code.read(path.clone(), usage);
            if !BINARY_OPERATORS.contains(&self.peek(0).fixed()) {
                return Some((Code { span: start..self.at, ..code }, path.filter(|_| is_alone)));
            }
            self.at += 1;
        }
    }

    fn operand(&mut self, code: &mut Code) -> Option<Option<Path>> {
        match (self.peek(0).kind, self.peek(0).fixed()) {
            (Kind::Number | Kind::String, _) | (_, "nil" | "true" | "false" | "...") => self.at += 1,
            (_, "{") => self.constructor(code, false)?,
            (_, "function") => {
                self.at += 1;
                self.outline.tokens[self.at - 1].word = LAYOUT; // So that `f = function()` equals `function f()`.
                self.function(self.at - 1, code)?;
            }
            _ => return Some(self.suffixed(code)?.path),
        }
        Some(None)
    }

    /// The caller decides whether the path that this ends with is read or assigned.
    pub fn suffixed(&mut self, code: &mut Code) -> Option<Value> {
        let (start, mut last_suffix) = (self.at, None);
        let mut path = self.primary(code)?;
        loop {
            let suffix = self.at;
            if self.accept(".") {
                let key = Key::String(self.name()?.into());
                path.iter_mut().for_each(|path| path.keys.push(key.clone()));
            } else if self.accept("[") {
                match (self.key(code)?, &mut path) {
                    (Some(key), Some(path)) => path.keys.push(key),
                    _ => code.read(path.take(), Usage::Value),
                }
            } else if self.accept(":") {
                self.name()?;
                code.read(path.take(), Usage::Value);
                // `("%d"):format(n)` and `("-"):rep(n)` only compute.
                let on_literal = suffix == start + 3 && self.outline.tokens[start + 1].kind == Kind::String;
                code.has_effects |= !on_literal;
                self.arguments(code)?;
            } else if self.peek(0).kind == Kind::String || matches!(self.peek(0).fixed(), "(" | "{") {
                path = self.call(path, code)?;
            } else {
                return Some(Value { span: start..self.at, path, last_suffix });
            }
            last_suffix = Some(suffix);
        }
    }

    fn primary(&mut self, code: &mut Code) -> Option<Option<Path>> {
        if !self.accept("(") {
            let name = self.name()?;
            return Some(self.resolve(&name));
        }
        let (mut inner, path) = self.expression_and_path()?;
        if path.is_some() {
            inner.reads.pop();
        }
        code.absorb(inner);
        self.expect(")").map(|()| path)
    }

    /// What is between square brackets; no key if it has effects.
    fn key(&mut self, code: &mut Code) -> Option<Option<Key>> {
        let (inner, path) = self.expression_and_path()?;
        self.expect("]")?;
        let source = self.outline.source(&inner.span);
        let key = match (inner.span.len(), self.outline.tokens[inner.span.start].kind, path) {
            _ if inner.has_effects || !inner.parts.is_empty() => None,
            (1, Kind::String, _) => Some(Key::String(lexer::string(source)?)),
            (_, _, Some(path)) => Some(Key::Path(path)),
            _ => match str::from_utf8(source).ok().and_then(|text| text.parse().ok()) {
                Some(integer) => Some(Key::Integer(integer)),
                None => Some(Key::Computed(inner.span.clone())),
            },
        };
        code.absorb(inner);
        Some(key)
    }

    pub fn note_alias(&mut self, action: &Action, code: &Code) {
        if let (Action::Assign { targets, declares: true }, [read]) = (action, &code.reads[..])
            && let ([Target { path: Some(local), .. }], Some(name)) = (&targets[..], read.path.global_name())
            && self.outline.source(&code.span) == name
        {
            self.aliases.insert(local.clone(), name);
        }
    }

    /// A call. That of `require` with a literal is a path, to the module.
    fn call(&mut self, callee: Option<Path>, code: &mut Code) -> Option<Option<Path>> {
        let name = callee
            .as_ref()
            .and_then(|path| self.aliases.get(path).cloned().or_else(|| path.global_name()))
            .unwrap_or_default();
        let first_read = code.reads.len();
        let arguments = self.arguments(code)?;
        if name == b"require" && arguments.len() == 1 && self.outline.tokens[arguments.start].kind == Kind::String {
            let module = lexer::string(self.outline.source(&arguments))?;
            return Some(Some(Path { root: Root::Module(module), keys: Vec::new() }));
        }
        if matches!(&name[..], b"pairs" | b"ipairs") {
            code.reads[first_read..].iter_mut().for_each(|read| read.usage = Usage::Contents);
        }
        code.has_effects |= !is_operator_like(&name);
        code.read(callee, Usage::Value);
        Some(None)
    }

    fn arguments(&mut self, code: &mut Code) -> Option<Span> {
        let start = self.at;
        if self.peek(0).kind == Kind::String {
            self.at += 1;
        } else if self.peek(0).fixed() == "{" {
            self.nested(|parser| parser.constructor(code, true))?;
        } else {
            self.expect("(")?;
            let values = if self.peek(0).fixed() == ")" { Vec::new() } else { self.expressions()? };
            self.expect(")")?;
            if let [only] = &values[..]
                && (only.span.len() == 1 && self.outline.tokens[start + 1].kind == Kind::String
                    || matches!(self.outline.sole_part(only), Some(Part::Table(_))))
            {
                // `f("a")` equals `f "a"`, and formatters turn one into the other.
                self.outline.tokens[start].word = LAYOUT;
                self.outline.tokens[self.at - 1].word = LAYOUT;
            }
            values.into_iter().for_each(|value| code.absorb(value));
            return Some(start + 1..self.at - 1);
        }
        Some(start..self.at)
    }

    fn constructor(&mut self, code: &mut Code, is_argument: bool) -> Option<()> {
        let (start, index) = (self.at, self.outline.tables.len());
        let block_locals = self.block_locals.clone();
        let empty =
            Constructor { span: 0..0, fields: Vec::new(), entries: Vec::new(), open_ended: false, block_locals };
        self.outline.tables.push(empty);
        self.mark(start, Mark::TableStart { table: index, is_argument });
        self.at += 1;
        while self.peek(0).fixed() != "}" {
            self.field(index)?;
            if !self.accept(",") && !self.accept(";") {
                break;
            }
            self.outline.tokens[self.at - 1].word = if self.peek(0).fixed() == "}" { LAYOUT } else { plain_word(b",") };
        }
        self.mark(self.at, Mark::TableEnd { table: index, is_argument });
        self.expect("}")?;
        self.outline.tables[index].span = start..self.at;
        code.parts.push(Part::Table(index));
        Some(())
    }

    fn field(&mut self, table: usize) -> Option<()> {
        let start = self.at;
        let key = if self.accept("[") {
            self.key(&mut Code::default())?
        } else if self.peek(1).fixed() == "=" {
            Some(Key::String(self.name()?.into()))
        } else {
            let entry = self.expression()?;
            let last = &self.outline.tokens[self.at - 1];
            self.outline.tables[table].open_ended = entry.has_effects || matches!(last.fixed(), "..." | ")");
            self.outline.tables[table].entries.push(entry);
            return Some(());
        };
        let key = key.unwrap_or(Key::Computed(start + 1..self.at - 1));
        let name = match &key {
            Key::String(name) => word(name),
            _ => word(self.outline.words(&(start..self.at)).collect::<Vec<_>>()),
        };
        self.expect("=")?;
        let value = self.expression()?;
        self.outline.tables[table].open_ended = false;
        self.outline.tables[table].fields.push(Field { key, name, value });
        Some(())
    }

    /// Scans from a function's parameters to its `end`, noting the functions on the way.
    pub fn function(&mut self, keyword: usize, code: &mut Code) -> Option<()> {
        code.parts.push(Part::Function(self.outline.functions.len()));
        // Each open function, with the number of blocks that are open in it.
        let mut open = vec![(self.open_function(keyword, None)?, 0)];
        while let Some((function, blocks)) = open.last_mut() {
            let token = Some(self.peek(0)).filter(|token| token.kind != Kind::End)?.fixed();
            self.at += 1;
            match token {
                "do" | "if" => *blocks += 1,
                "end" if *blocks > 0 => *blocks -= 1,
                "end" => {
                    self.outline.functions[*function].span.end = self.at;
                    open.pop();
                }
                "function" => {
                    let child = self.open_function(self.at - 1, Some(*function))?;
                    open.push((child, 0));
                }
                _ => {}
            }
            if open.len() > super::parser::MAX_DEPTH {
                return None;
            }
        }
        Some(())
    }

    fn open_function(&mut self, keyword: usize, parent: Option<usize>) -> Option<usize> {
        while parent.is_some() && (self.peek(0).kind == Kind::Name || matches!(self.peek(0).fixed(), "." | ":")) {
            self.at += 1;
        }
        let (index, start) = (self.outline.functions.len(), self.at);
        self.expect("(")?;
        self.mark(start, Mark::Function(index));
        let block_locals = if parent.is_none() { self.block_locals.clone() } else { Vec::new() };
        self.outline.functions.push(Function {
            span: start..start,
            keyword,
            children: Vec::new(),
            parent,
            block_target: None,
            block_locals,
        });
        if let Some(parent) = parent {
            self.outline.functions[parent].children.push(index);
        }
        Some(index)
    }
}
