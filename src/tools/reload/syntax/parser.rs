//! Parses a file into its outline. Every step gives `None` on text that is not Lua.
//!
//! Operators have no precedence here, since nothing asks how an expression is grouped.

use std::mem;

use super::words::{Token, Usage, Word, chain, plain_word};
use super::{Assignment, Call, Constructor, Expression, Form, Function, Local, Outline, Span};
use crate::engine::lexer::Kind;

/// Lua stops at 200 levels, so this only guards the stack against text that it would refuse.
const MAX_DEPTH: usize = 450;

#[rustfmt::skip]
const BINARY: [&str; 21] = [
    "+", "-", "*", "/", "//", "%", "^", "..", "==", "~=", "<", "<=", ">", ">=", "and", "or", "&", "|", "~", "<<", ">>",
];

#[derive(Default)]
struct Parser {
    outline: Outline,
    at: usize,
    depth: usize,
    function: usize,
    block: usize,
    blocks: usize,
    statement: usize,
    /// The locals in scope.
    visible: Vec<usize>,
    /// What the expression that is being read is given to.
    label: Word,
}

pub fn parse(text: &[u8], tokens: Vec<Token>) -> Outline {
    let file = || vec![Function { span: 0..tokens.len() - 1, ..Function::default() }];
    let (functions, alone) = (file(), file());
    let mut parser =
        Parser { outline: Outline { text: text.into(), tokens, functions, locals: Vec::new() }, ..Parser::default() };
    parser.declare("_ENV".into(), None);
    if parser.statements().is_none() || parser.peek(0).kind != Kind::End {
        parser.outline.tokens.iter_mut().for_each(|token| token.usage = Usage::None);
        (parser.outline.functions, parser.outline.locals) = (alone, Vec::new());
    }
    parser.outline
}

impl Parser {
    fn peek(&self, ahead: usize) -> &Token {
        let tokens = &self.outline.tokens;
        &tokens[(self.at + ahead).min(tokens.len() - 1)]
    }

    fn accept(&mut self, fixed: &str) -> bool {
        let found = self.peek(0).fixed() == fixed;
        self.at += usize::from(found);
        found
    }

    fn expect(&mut self, fixed: &str) -> Option<()> {
        self.accept(fixed).then_some(())
    }

    fn skip_name(&mut self) -> Option<usize> {
        (self.peek(0).kind == Kind::Name).then_some(self.at).inspect(|_| self.at += 1)
    }

    fn name(&mut self) -> Option<String> {
        let token = self.skip_name()?;
        Some(String::from_utf8_lossy(self.outline.source(&(token..token + 1))).into())
    }

    fn current(&mut self) -> &mut Function {
        &mut self.outline.functions[self.function]
    }

    fn nested<T>(&mut self, parse: impl FnOnce(&mut Self) -> Option<T>) -> Option<T> {
        self.depth += 1;
        let parsed = if self.depth > MAX_DEPTH { None } else { parse(self) };
        self.depth -= 1;
        parsed
    }

    /// The same for `function a:b` as for `a.b`.
    fn label_of(&self, name: &Span) -> Word {
        let tokens = self.outline.tokens[name.clone()].iter();
        chain(tokens.filter(|token| !matches!(token.fixed(), "." | ":")).map(|token| token.word))
    }

    fn declare(&mut self, name: String, value: Option<Expression>) {
        let (index, word, Parser { function, block, at, .. }) =
            (self.outline.locals.len(), plain_word(name.as_bytes()), &*self);
        let local = Local {
            name,
            word,
            function: *function,
            block: *block,
            scope: *at..usize::MAX,
            value,
            bounds: None,
            is_assigned: false,
        };
        self.outline.locals.push(local);
        self.current().locals.push(index);
        self.visible.push(index);
    }

    fn variable(&mut self) -> Option<()> {
        let token = self.skip_name()?;
        let find = |name: &[u8]| {
            let word = plain_word(name);
            self.visible.iter().rfind(|local| self.outline.locals[**local].word == word).map(|local| *local as u32)
        };
        let usage = find(self.outline.source(&(token..token + 1))).map(Usage::Local);
        self.outline.tokens[token].usage = usage.or_else(|| find(b"_ENV").map(Usage::Global))?;
        Some(())
    }

    /// Runs `parse` in a block of its own.
    fn scoped(&mut self, parse: impl FnOnce(&mut Self) -> Option<()>) -> Option<()> {
        self.blocks += 1;
        let (outer, visible) = (mem::replace(&mut self.block, self.blocks), self.visible.len());
        self.nested(parse)?;
        self.visible.drain(visible..).for_each(|local| self.outline.locals[local].scope.end = self.at);
        self.block = outer;
        Some(())
    }

    fn at_block_end(&self) -> bool {
        self.peek(0).kind == Kind::End || matches!(self.peek(0).fixed(), "end" | "else" | "elseif" | "until")
    }

    fn statements(&mut self) -> Option<()> {
        let outer = (self.statement, self.label);
        while !self.at_block_end() {
            (self.statement, self.label) = (self.at, 0);
            self.statement()?;
        }
        (self.statement, self.label) = outer;
        Some(())
    }

    fn statement(&mut self) -> Option<()> {
        let keyword = self.peek(0).fixed();
        if matches!(keyword, "" | "(") {
            return self.call_or_assignment();
        }
        self.at += 1;
        match keyword {
            ";" | "break" => Some(()),
            "goto" => self.skip_name().map(drop),
            "::" => self.skip_name().and_then(|_| self.expect("::")),
            "do" => self.scoped(Self::statements).and_then(|()| self.expect("end")),
            "while" => self.expression().and_then(|_| self.loop_body(Vec::new())),
            "repeat" => self.scoped(|parser| {
                parser.statements().and_then(|()| parser.expect("until"))?;
                parser.expression().map(drop)
            }),
            "for" => self.for_loop(),
            "if" => self.branches(),
            "function" => self.function_statement(),
            "local" => self.local(),
            "return" => {
                let start = self.at;
                self.label = plain_word(b"return");
                if !self.at_block_end() && self.peek(0).fixed() != ";" {
                    self.values(&[])?;
                }
                let values = start..self.at;
                self.current().returns.push(values);
                Some(())
            }
            _ => None,
        }
    }

    fn for_loop(&mut self) -> Option<()> {
        let mut names = vec![self.name()?];
        while self.accept(",") {
            names.push(self.name()?);
        }
        self.expect("=").or_else(|| self.expect("in"))?;
        let (start, count) = (self.at, names.len());
        self.values(&[])?;
        let (bounds, first) = (start..self.at, self.outline.locals.len());
        self.loop_body(names)?;
        self.outline.locals[first..first + count].iter_mut().for_each(|local| local.bounds = Some(bounds.clone()));
        Some(())
    }

    fn loop_body(&mut self, names: Vec<String>) -> Option<()> {
        self.expect("do")?;
        self.scoped(|parser| {
            names.into_iter().for_each(|name| parser.declare(name, None));
            parser.statements()
        })?;
        self.expect("end")
    }

    fn branches(&mut self) -> Option<()> {
        loop {
            self.expression().and_then(|_| self.expect("then"))?;
            self.scoped(Self::statements)?;
            self.statement = self.at;
            if !self.accept("elseif") {
                break;
            }
        }
        if self.accept("else") {
            self.scoped(Self::statements)?;
        }
        self.expect("end")
    }

    fn function_statement(&mut self) -> Option<()> {
        let start = self.at;
        self.variable()?;
        while self.accept(".") || self.accept(":") {
            self.skip_name()?;
        }
        let (name, is_method) = (start..self.at, self.outline.tokens[self.at - 2].fixed() == ":");
        let span = self.function(name.clone(), is_method)?;
        self.assign(name, Expression { span, form: Form::Body { is_method } });
        Some(())
    }

    fn local(&mut self) -> Option<()> {
        if self.accept("function") {
            let (name, local) = (self.name()?, self.outline.locals.len());
            self.declare(name, None);
            let span = self.function(self.at - 1..self.at, false)?;
            self.outline.locals[local].value = Some(Expression { span, form: Form::Body { is_method: false } });
            return Some(());
        }
        let (mut targets, mut names) = (Vec::new(), Vec::new());
        while names.is_empty() || self.accept(",") {
            targets.push(self.at..self.at + 1);
            names.push(self.name()?);
            if self.accept("<") {
                self.skip_name().and_then(|_| self.expect(">"))?;
            }
        }
        let values = if self.accept("=") { self.values(&targets)? } else { vec![Expression::default(); names.len()] };
        names.into_iter().zip(values).for_each(|(name, value)| self.declare(name, Some(value)));
        Some(())
    }

    fn call_or_assignment(&mut self) -> Option<()> {
        let mut targets = vec![self.suffixed()?];
        if !matches!(self.peek(0).fixed(), "," | "=") {
            self.current().calls.last_mut()?.is_statement = true;
            return Some(());
        }
        while self.accept(",") {
            targets.push(self.suffixed()?);
        }
        self.expect("=")?;
        let values = self.values(&targets)?;
        targets.into_iter().zip(values).for_each(|(target, value)| self.assign(target, value));
        Some(())
    }

    fn assign(&mut self, target: Span, value: Expression) {
        if let Some(local) = self.outline.local_of(target.start).filter(|_| target.len() == 1) {
            self.outline.locals[local].is_assigned = true;
        }
        let assignment = Assignment { target, value, block: self.block };
        self.current().assignments.push(assignment);
    }

    /// A list of expressions. Gives the value of each of `targets`.
    fn values(&mut self, targets: &[Span]) -> Option<Vec<Expression>> {
        let mut values: Vec<Expression> = Vec::new();
        while values.is_empty() || self.accept(",") {
            let span = match targets.get(values.len()) {
                Some(target) => self.named_expression(target.clone(), self.label_of(target))?,
                None => self.expression()?,
            };
            values.push(Expression { span, form: Form::First });
        }
        let (given, last) = (values.len(), values.last()?.span.clone());
        let more = (given..targets.len())
            .map(|index| Expression { span: last.clone(), form: Form::Result(index - given + 2) });
        Some(values.into_iter().chain(more).collect())
    }

    fn named_expression(&mut self, name: Span, label: Word) -> Option<Span> {
        let (outer, function, is_function) =
            (mem::replace(&mut self.label, label), self.outline.functions.len(), self.peek(0).fixed() == "function");
        let span = self.expression()?;
        if is_function {
            self.outline.functions[function].label = self.label_of(&name);
            self.outline.functions[function].name = name;
        }
        self.label = outer;
        Some(span)
    }

    fn expression(&mut self) -> Option<Span> {
        let start = self.at;
        loop {
            while matches!(self.peek(0).fixed(), "not" | "-" | "#" | "~") {
                self.at += 1;
            }
            match (self.peek(0).kind, self.peek(0).fixed()) {
                (Kind::Number | Kind::String, _) | (_, "nil" | "true" | "false" | "...") => self.at += 1,
                (_, "{") => self.nested(Self::constructor)?,
                (_, "function") => {
                    self.at += 1;
                    self.function(0..0, false)?;
                }
                _ => _ = self.nested(Self::suffixed)?,
            }
            if !BINARY.contains(&self.peek(0).fixed()) {
                return Some(start..self.at);
            }
            self.at += 1;
        }
    }

    fn suffixed(&mut self) -> Option<Span> {
        let start = self.at;
        if self.accept("(") {
            self.expression().and_then(|_| self.expect(")"))?;
        } else {
            self.variable()?;
        }
        loop {
            if self.accept(".") || self.accept(":") {
                self.skip_name()?;
            } else if self.accept("[") {
                self.expression().and_then(|_| self.expect("]"))?;
            } else if self.peek(0).kind == Kind::String || matches!(self.peek(0).fixed(), "(" | "{") {
                self.arguments(start)?;
            } else {
                return Some(start..self.at);
            }
        }
    }

    fn arguments(&mut self, start: usize) -> Option<()> {
        let (arguments, outer) = (self.at, self.label);
        let first = Some(self.peek(1)).filter(|first| first.kind == Kind::String).map_or(0, |first| first.word);
        self.label = chain([outer, self.label_of(&(start.max(arguments.saturating_sub(8))..arguments)), first]);
        if self.peek(0).fixed() == "{" {
            self.constructor()?;
        } else if !self.accept("(") {
            self.at += 1;
        } else if !self.accept(")") {
            self.values(&[]).and_then(|_| self.expect(")"))?;
        }
        self.label = outer;
        let call = Call { span: start..self.at, arguments, statement: self.statement, is_statement: false };
        self.current().calls.push(call);
        Some(())
    }

    fn constructor(&mut self) -> Option<()> {
        let (start, label, index) = (self.at, self.label, self.current().tables.len());
        let (mut fields, mut others) = (Vec::new(), Vec::new());
        self.current().tables.push(Constructor { span: 0..0, label, fields: Vec::new(), others: Vec::new() });
        self.at += 1;
        while !self.accept("}") {
            let key = self.at;
            if self.peek(0).kind == Kind::Name && self.peek(1).fixed() == "=" {
                self.at += 2;
                fields.push((key, self.named_expression(key..key + 1, chain([label, self.outline.tokens[key].word]))?));
            } else {
                if self.accept("[") {
                    self.expression().and_then(|_| self.expect("]")).and_then(|()| self.expect("="))?;
                }
                self.label = chain([label, self.label_of(&(key..self.at))]);
                others.push(key..self.expression()?.end);
                self.label = label;
            }
            (self.accept(",") || self.accept(";") || self.peek(0).fixed() == "}").then_some(())?;
        }
        self.outline.functions[self.function].tables[index] =
            Constructor { span: start..self.at, label, fields, others };
        Some(())
    }

    fn function(&mut self, name: Span, is_method: bool) -> Option<Span> {
        let (start, index, parent) = (self.at, self.outline.functions.len(), self.function);
        let label = if name.is_empty() { self.label } else { self.label_of(&name) };
        self.current().children.push(index);
        self.outline.functions.push(Function {
            name,
            label,
            parent: Some(parent),
            block: self.blocks + 1,
            ..Function::default()
        });
        self.function = index;
        self.scoped(|parser| {
            parser.expect("(")?;
            if is_method {
                parser.declare("self".into(), None);
            }
            while !parser.accept(")") {
                if !parser.accept("...") && !parser.accept(",") {
                    parser.name().map(|name| parser.declare(name, None))?;
                }
            }
            parser.current().parameters = parser.current().locals.len();
            parser.statements()
        })?;
        self.expect("end")?;
        self.outline.functions[index].span = start..self.at;
        self.function = parent;
        Some(start..self.at)
    }
}
