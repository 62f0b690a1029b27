//! Which fields a constructor gives its table, and a function the object that it sets up.

use super::words::{Word, chain, plain_word};
use super::{Expression, FILE, Form, Outline, Span};
use crate::engine::lexer::Kind;

/// What class libraries, and authors with none, have in the name of a function that sets up an object.
const INITIALISERS: [&str; 10] = ["init", "new", "creat", "constr", "ctor", "setup", "reset", "build", "load", "enter"];

/// The local that holds the object that a function may set up.
#[derive(Clone, Copy, PartialEq)]
pub enum Subject {
    /// Its first parameter, with whether its name says that it does.
    Argument(usize, bool),
    /// One that it returns, and got from elsewhere.
    Returned(usize),
}

/// Something that is done to a new object.
#[derive(Clone)]
pub struct Field {
    /// The tokens of the names that lead to it. What is no field, such as a list or a call, has none.
    pub keys: Vec<usize>,
    /// Tells it from the maker's others.
    pub span: Span,
    pub value: Expression,
    /// Whether every object gets it.
    pub is_sure: bool,
}

impl Outline {
    pub fn subject(&self, function: usize) -> Option<Subject> {
        let this = Some(&self.functions[function]).filter(|_| function != FILE)?;
        let sets_metatable = |local| {
            let calls = this.calls.iter().filter(|call| self.is_setmetatable(call.span.start));
            calls.map(|call| self.local_of(call.arguments + 1)).any(|first| first == Some(local))
        };
        let returned = this.returns.last().filter(|values| !values.is_empty()).and_then(|values| match values.len() {
            1 => self.local_of(values.start),
            _ => self.is_setmetatable(values.start).then(|| self.local_of(values.start + 2))?,
        });
        let is_from_elsewhere = |local: &usize| match &self.locals[*local].value {
            Some(value) => self.table_of(function, value).is_none() && !self.is_plain(function, &value.span),
            None => sets_metatable(*local),
        };
        let returned = returned.filter(|local| self.locals[*local].block == this.block).filter(is_from_elsewhere);
        let name = String::from_utf8_lossy(self.short_name(function)).to_lowercase();
        let is_named = INITIALISERS.iter().any(|word| name.trim_start_matches('_').starts_with(word));
        returned.map(Subject::Returned).or((this.parameters > 0).then(|| Subject::Argument(this.locals[0], is_named)))
    }

    /// What one of a function's constructors, or with none the function itself, does to an object. With the local that
    /// holds the object meanwhile.
    pub fn fields(&self, function: usize, table: Option<usize>) -> (Option<usize>, Vec<Field>) {
        let this = &self.functions[function];
        let holds_table = |local: &&usize| {
            self.locals[**local].value.as_ref().is_some_and(|value| self.table_of(function, value) == table)
        };
        let subject = match table {
            Some(_) => this.locals.iter().find(holds_table).copied(),
            None => self.subject(function).map(|(Subject::Argument(local, _) | Subject::Returned(local))| local),
        };
        let field = |keys: Vec<usize>, span: Span, value: &Span, is_sure| Field {
            keys,
            span,
            value: Expression { span: value.clone(), form: Form::First },
            is_sure,
        };
        let mut fields = Vec::new();
        if let Some(table) = table.map(|table| &this.tables[table]) {
            fields.extend(table.fields.iter().map(|(key, value)| field(vec![*key], *key..key + 1, value, true)));
            let (opening, others) = (table.span.start..table.span.start + 1, &table.others);
            let list = others.first().zip(others.last()).map(|(first, last)| first.start..last.end);
            fields.extend(list.map(|list| field(Vec::new(), opening, &list, false)));
        }
        let Some(local) = subject else { return (None, fields) };
        for set in
            this.assignments.iter().filter(|set| self.local_of(set.target.start) == subject && set.target.len() > 1)
        {
            let (span, is_sure) = (set.target.start + 1..set.target.end, set.block == self.locals[local].block);
            let keys = self.names_after(&set.target).unwrap_or_default();
            fields.push(Field { keys, span, value: set.value.clone(), is_sure });
        }
        for call in this.calls.iter().filter(|call| call.is_statement && table.is_none()) {
            if call.span.clone().any(|token| self.local_of(token) == subject) {
                fields.push(field(Vec::new(), call.span.start..call.arguments, &call.span, false));
            }
        }
        (subject, fields)
    }

    /// The tokens of `b` and `c` in `a.b.c`, if a target has that form.
    pub fn names_after(&self, target: &Span) -> Option<Vec<usize>> {
        let is_name = |token: &usize| {
            self.tokens[*token].kind == Kind::Name && matches!(self.tokens[token - 1].fixed(), "." | ":")
        };
        let keys: Vec<usize> = (target.start + 2..target.end).step_by(2).take_while(is_name).collect();
        (2 * keys.len() + 1 == target.len()).then_some(keys)
    }

    /// A value, and those of its function's locals that it is worked out from, but for the `subject`.
    pub fn sources<'a>(&'a self, function: usize, value: &'a Expression, subject: Option<usize>) -> Vec<&'a Span> {
        let (mut spans, mut seen, mut at) = (vec![&value.span], Vec::from_iter(subject), 0);
        while let Some(span) = spans.get(at).copied() {
            for index in span.clone().filter_map(|token| self.local_of(token)) {
                let local = &self.locals[index];
                if local.function == function && local.block != FILE && !seen.contains(&index) {
                    seen.push(index);
                    spans.extend(local.value.as_ref().map(|value| &value.span));
                }
            }
            at += 1;
        }
        spans
    }

    /// Whether a function is what a class library calls on each new object.
    pub fn is_initialiser(&self, function: usize) -> bool {
        let is_named = matches!(self.short_name(function), b"init" | b"__init" | b"initialize" | b"new" | b"ctor");
        is_named && self.functions[function].returns.is_empty() && self.functions[function].parameters > 0
    }

    /// One word for some values, less the tables and functions in them, which are followed by themselves.
    pub fn shape(&self, function: usize, values: &[&Span]) -> Word {
        chain(values.iter().map(|value| self.shape_of_one(function, value)))
    }

    fn shape_of_one(&self, function: usize, value: &Span) -> Word {
        let tables = self.functions[function].tables.iter().map(|table| &table.span);
        let functions = self.functions[self.functions_in(value)].iter().map(|function| &function.span);
        let mut holes: Vec<&Span> = tables.filter(|table| value.contains(&table.start)).chain(functions).collect();
        holes.sort_by_key(|hole| hole.start);
        self.digest(value, holes)
    }

    fn is_setmetatable(&self, token: usize) -> bool {
        self.tokens[token].word == plain_word(b"setmetatable")
    }

    /// The constructor whose table a value is.
    pub fn table_of(&self, function: usize, value: &Expression) -> Option<usize> {
        let start = value.span.start + if self.is_setmetatable(value.span.start) { 2 } else { 0 };
        let tables = &self.functions[function].tables;
        tables.binary_search_by_key(&start, |table| table.span.start).ok().filter(|_| !value.span.is_empty())
    }
}
