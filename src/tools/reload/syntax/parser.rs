//! Parses a file's statements into its outline. Every step returns `None` on text that is not Lua.

use std::collections::HashMap;
use std::mem;

use super::emit::Mark;
use super::expressions::Value;
use super::words::{Token, word};
use super::{Action, Code, ENV, Key, Local, Outline, Path, Root, Span, Statement, Target};
use crate::engine::lexer::Kind;

/// Lua stops at 200 levels, so this only guards the stack against text that it would refuse.
pub const MAX_DEPTH: usize = 200;

#[derive(Default)]
pub struct Parser {
    pub outline: Outline,
    pub at: usize,
    depth: usize,
    /// The file-level locals in scope.
    visible: Vec<usize>,
    /// The locals of the loops and `if` blocks that the parser is in.
    pub block_locals: Vec<String>,
    writes: Vec<usize>,
    may_return: bool,
    /// The globals that locals stand for, as after `local floor = math.floor`.
    pub aliases: HashMap<Path, Vec<u8>>,
}

pub fn parse(text: &[u8], tokens: Vec<Token>) -> Option<Outline> {
    let outline =
        Outline { text: text.to_vec(), recorder: super::emit::recorder_name(text), tokens, ..Outline::default() };
    let mut parser = Parser { outline, ..Parser::default() };
    parser.declare("_ENV".into());
    parser.file_block()?;
    parser.outline.marks.sort_by_key(|(token, _)| *token);
    (parser.peek(0).kind == Kind::End).then_some(parser.outline)
}

impl Parser {
    pub fn peek(&self, ahead: usize) -> &Token {
        let tokens = &self.outline.tokens;
        &tokens[(self.at + ahead).min(tokens.len() - 1)]
    }

    pub fn accept(&mut self, fixed: &str) -> bool {
        let found = self.peek(0).fixed() == fixed;
        self.at += usize::from(found);
        found
    }

    pub fn expect(&mut self, fixed: &str) -> Option<()> {
        self.accept(fixed).then_some(())
    }

    pub fn name(&mut self) -> Option<String> {
        let token = Some(self.peek(0)).filter(|token| token.kind == Kind::Name)?;
        let name = String::from_utf8_lossy(&self.outline.text[token.bytes()]).into_owned();
        self.at += 1;
        Some(name)
    }

    pub fn mark(&mut self, token: usize, mark: Mark) {
        self.outline.marks.push((token, mark));
    }

    pub fn nested<T>(&mut self, parse: impl FnOnce(&mut Self) -> Option<T>) -> Option<T> {
        self.depth += 1;
        let parsed = if self.depth > MAX_DEPTH { None } else { parse(self) };
        self.depth -= 1;
        parsed
    }

    /// What a name refers to; `None` for a local of a loop or an `if` block.
    pub fn resolve(&self, name: &str) -> Option<Path> {
        if self.block_locals.iter().any(|local| local == name) {
            return None;
        }
        match self.visible.iter().rfind(|local| self.outline.locals[**local].name == name) {
            Some(local) => Some(Path { root: Root::Local(*local), keys: Vec::new() }),
            None => Some(Path { keys: vec![Key::String(name.into())], ..self.resolve("_ENV")? }),
        }
    }

    fn declare(&mut self, name: String) -> Path {
        let local = self.outline.locals.len();
        self.outline.locals.push(Local { name, scope: self.at..usize::MAX });
        self.visible.push(local);
        Path { root: Root::Local(local), keys: Vec::new() }
    }

    fn at_block_end(&self) -> bool {
        self.peek(0).kind == Kind::End || matches!(self.peek(0).fixed(), "end" | "else" | "elseif" | "until")
    }

    fn file_block(&mut self) -> Option<()> {
        let outer = self.visible.len();
        while !self.at_block_end() {
            if self.accept("do") {
                self.nested(Self::file_block)?;
                self.expect("end")?;
            } else if !self.skip_void()? {
                self.file_statement()?;
            }
        }
        for local in self.visible.split_off(outer) {
            self.outline.locals[local].scope.end = self.at;
        }
        Some(())
    }

    /// Skips a `;` or a label, and says whether there was one.
    fn skip_void(&mut self) -> Option<bool> {
        if self.accept("::") {
            self.name()?;
            return self.expect("::").map(|()| true);
        }
        Some(self.accept(";"))
    }

    fn file_statement(&mut self) -> Option<()> {
        let (start, first) = (self.at, self.outline.statements.len());
        let statements = match self.peek(0).fixed() {
            "local" => self.file_local()?,
            "function" => {
                self.at += 1;
                let target = self.function_name()?;
                vec![(Action::Assign { targets: vec![target], declares: false }, self.named_function(start, false)?)]
            }
            "return" => vec![(Action::Return, self.return_values()?)],
            _ => match self.other_statement()? {
                (targets, values) if !targets.is_empty() => split(targets, values, false, self.at),
                (_, parts) => vec![(Action::Other, Code { has_effects: true, ..merge(parts, start..self.at) })],
            },
        };
        let (line, writes, may_return) =
            (self.outline.tokens[start].line, mem::take(&mut self.writes), mem::take(&mut self.may_return));
        for (action, code) in statements {
            self.note_alias(&action, &code);
            self.outline.statements.push(Statement { action, code, line, writes: writes.clone(), may_return });
        }
        let statements = first..self.outline.statements.len();
        if self.outline.tokens[start].fixed() == "return" {
            self.mark(start, Mark::BeforeReturn(first));
        } else {
            self.mark(self.at - 1, Mark::After(statements));
        }
        Some(())
    }

    fn file_local(&mut self) -> Option<Vec<(Action, Code)>> {
        self.at += 1;
        let keyword = self.at;
        if self.accept("function") {
            let name = self.name()?;
            let path = self.declare(name);
            let targets = vec![self.target(keyword + 1..keyword + 2, Some(path))];
            return Some(vec![(Action::Assign { targets, declares: true }, self.named_function(keyword, false)?)]);
        }
        let (names, values) = self.local_names_and_values()?;
        let mut targets = Vec::new();
        for (token, name) in names {
            let path = self.declare(name);
            targets.push(self.target(token..token + 1, Some(path)));
        }
        Some(split(targets, values, true, self.at))
    }

    #[expect(clippy::type_complexity, reason = "each name comes with its token")]
    fn local_names_and_values(&mut self) -> Option<(Vec<(usize, String)>, Vec<Code>)> {
        let mut names = Vec::new();
        loop {
            names.push((self.at, self.name()?));
            if self.accept("<") {
                if self.name()? == "const" {
                    (self.at - 2..=self.at).for_each(|token| self.mark(token, Mark::Const));
                }
                self.expect(">")?;
            }
            if !self.accept(",") {
                return Some((names, if self.accept("=") { self.expressions()? } else { Vec::new() }));
            }
        }
    }

    fn return_values(&mut self) -> Option<Code> {
        self.at += 1;
        self.may_return = true;
        let start = self.at;
        let values = if self.at_block_end() || self.peek(0).fixed() == ";" { Vec::new() } else { self.expressions()? };
        Some(merge(values, start..self.at))
    }

    fn target(&self, span: Span, path: Option<Path>) -> Target {
        let tokens = self.outline.tokens[span.clone()].iter();
        let words = tokens.filter(|token| !matches!(token.fixed(), "." | ":")).map(|token| token.word);
        let appends_to = path.as_ref().and_then(|path| match path.keys.split_last()? {
            (Key::Computed(key), keys) if self.outline.tokens[key.start].fixed() == "#" => {
                Some(Path { root: path.root.clone(), keys: keys.to_vec() })
            }
            _ => None,
        });
        Target { name: word(words.collect::<Vec<_>>()), span, path: path.filter(is_fixed), appends_to }
    }

    /// Notes an assignment, so that a reload that runs it can undo it.
    fn assigned(&mut self, value: Value) -> Target {
        match (&value.path, value.last_suffix) {
            (_, Some(suffix)) => {
                self.mark(value.span.start, Mark::GuardStart);
                self.mark(suffix, Mark::GuardEnd);
            }
            (Some(Path { root: Root::Local(local), keys }), None) if keys.is_empty() => self.writes.push(*local),
            (Some(_), None) => self.mark(value.span.start, Mark::GuardGlobal),
            (None, None) => {}
        }
        self.target(value.span, value.path)
    }

    fn function_name(&mut self) -> Option<Target> {
        let start = self.at;
        let name = self.name()?;
        let (mut path, mut last_suffix) = (self.resolve(&name), None);
        while self.accept(".") || self.accept(":") {
            last_suffix = Some(self.at - 1);
            let key = Key::String(self.name()?.into());
            path.iter_mut().for_each(|path| path.keys.push(key.clone()));
        }
        Some(self.assigned(Value { span: start..self.at, path, last_suffix }))
    }

    fn named_function(&mut self, keyword: usize, in_block: bool) -> Option<Code> {
        let mut code = Code { span: self.at..self.at, ..Code::default() };
        let is_method = self.outline.tokens[self.at - 2].fixed() == ":";
        self.mark(self.at, Mark::Parameters { is_method, in_block });
        self.function(keyword, &mut code)?;
        code.span.end = self.at;
        Some(code)
    }

    /// Any statement but a declaration or a `return`: the targets, if it is an assignment, and the code in it.
    fn other_statement(&mut self) -> Option<(Vec<Target>, Vec<Code>)> {
        let (outer, keyword) = (self.block_locals.len(), self.peek(0).fixed());
        if matches!(keyword, "" | "(") {
            return self.call_or_assignment();
        }
        self.at += 1;
        let mut inside = Vec::new();
        match keyword {
            "break" => {}
            "goto" => drop(self.name()?),
            "repeat" => {
                self.block(&mut inside)?;
                self.expect("until")?;
                inside.push(self.expression()?);
            }
            "if" => {
                self.branches(&mut inside)?;
                self.expect("end")?;
            }
            "do" | "while" | "for" => {
                self.loop_header(keyword, &mut inside)?;
                self.block(&mut inside)?;
                self.expect("end")?;
            }
            _ => return None,
        }
        self.block_locals.truncate(outer);
        Some((Vec::new(), inside))
    }

    fn branches(&mut self, inside: &mut Vec<Code>) -> Option<()> {
        let outer = self.block_locals.len();
        loop {
            inside.push(self.expression()?);
            self.expect("then")?;
            self.block(inside)?;
            self.block_locals.truncate(outer);
            if !self.accept("elseif") {
                return if self.accept("else") { self.block(inside) } else { Some(()) };
            }
        }
    }

    fn loop_header(&mut self, keyword: &str, inside: &mut Vec<Code>) -> Option<()> {
        let mut names = Vec::new();
        match keyword {
            "do" => return Some(()),
            "for" => {
                while names.is_empty() || self.accept(",") {
                    names.push(self.name()?);
                }
                self.expect("=").or_else(|| self.expect("in"))?;
            }
            _ => {}
        }
        inside.extend(self.expressions()?);
        self.block_locals.extend(names);
        self.expect("do")
    }

    fn call_or_assignment(&mut self) -> Option<(Vec<Target>, Vec<Code>)> {
        let (start, mut in_targets) = (self.at, Code::default());
        let mut value = self.suffixed(&mut in_targets)?;
        if !matches!(self.peek(0).fixed(), "," | "=") {
            return Some((Vec::new(), vec![in_targets]));
        }
        let mut targets = Vec::new();
        loop {
            targets.push(self.assigned(value));
            if !self.accept(",") {
                break;
            }
            value = self.suffixed(&mut in_targets)?;
        }
        self.expect("=")?;
        let mut values = self.expressions()?;
        if !in_targets.parts.is_empty() {
            // As in `seen[{}] = true`. Parts are paired within a statement's code, so all of this one is code.
            values.insert(0, Code { span: start..start, ..in_targets });
            targets.clear();
        }
        Some((targets, values))
    }

    /// A block inside a file-level loop or `if`. The caller ends the scope of its locals.
    fn block(&mut self, inside: &mut Vec<Code>) -> Option<()> {
        while !self.at_block_end() {
            if !self.skip_void()? {
                self.nested(|parser| parser.block_statement(inside))?;
            }
        }
        Some(())
    }

    fn block_statement(&mut self, inside: &mut Vec<Code>) -> Option<()> {
        let start = self.at;
        if self.accept("function") {
            self.mark(start, Mark::FunctionKeyword);
            let (target, function) = (self.function_name()?, self.outline.functions.len());
            inside.push(self.named_function(start, true)?);
            self.outline.functions[function].block_target = target.path;
        } else if self.peek(0).fixed() == "return" {
            inside.push(self.return_values()?);
            self.mark(start, Mark::EarlyReturn);
        } else if !self.accept("local") {
            inside.extend(self.other_statement()?.1);
        } else if self.accept("function") {
            let name = self.name()?;
            self.block_locals.push(name);
            inside.push(Code::default());
            self.function(start + 1, inside.last_mut()?)?;
        } else {
            let (names, values) = self.local_names_and_values()?;
            inside.extend(values);
            self.block_locals.extend(names.into_iter().map(|(_, name)| name));
        }
        Some(())
    }
}

/// Whether a path names the same place each time, as `keys[UP]` does and `log[#log + 1]` does not.
fn is_fixed(path: &Path) -> bool {
    *path != Path { root: Root::Local(ENV), keys: Vec::new() }
        && path.keys.iter().all(|key| !matches!(key, Key::Computed(_)))
}

fn merge(codes: Vec<Code>, span: Span) -> Code {
    let mut merged = Code { span, ..Code::default() };
    codes.into_iter().for_each(|code| merged.absorb(code));
    merged
}

/// Makes a statement of each target and its value, where they do not depend on each other.
fn split(targets: Vec<Target>, values: Vec<Code>, declares: bool, end: usize) -> Vec<(Action, Code)> {
    let reads_target = |code: &Code| {
        let mut paths = targets.iter().filter_map(|target| target.path.as_ref());
        paths.any(|path| code.reads.iter().any(|read| read.path == *path))
    };
    if !values.is_empty() && (values.len() != targets.len() || values.iter().any(reads_target)) {
        let span = values[0].span.start..end;
        return vec![(Action::Assign { targets, declares }, merge(values, span))];
    }
    let mut values = values.into_iter();
    let alone = |target| {
        let value = values.next().unwrap_or(Code { span: end..end, ..Code::default() });
        (Action::Assign { targets: vec![target], declares }, value)
    };
    targets.into_iter().map(alone).collect()
}
