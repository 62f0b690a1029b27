//! The outline of a Lua file: its functions, and in each its locals, calls, constructors and assignments. It knows
//! nothing of a Lua state, and Lua itself is the judge of what is valid.

pub mod align;
#[cfg(test)]
mod check;
pub mod makers;
pub mod pairing;
mod parser;
pub mod renames;
#[cfg(test)]
mod tests;
pub mod words;

use std::ops::Range;

use words::{LAYOUT, Token, Usage, Word, chain};

/// A run of tokens, by index.
pub type Span = Range<usize>;

/// The index of the function that is the file itself, of its outermost block, and of its `_ENV`.
pub const FILE: usize = 0;

/// Each list is in the order in which Lua compiles its items.
#[derive(Default)]
pub struct Outline {
    pub text: Vec<u8>,
    pub tokens: Vec<Token>,
    pub functions: Vec<Function>,
    pub locals: Vec<Local>,
}

#[derive(Default)]
pub struct Function {
    /// From the parameters' opening parenthesis to `end`.
    pub span: Span,
    /// What it is assigned to, if anything.
    pub name: Span,
    /// Tells it from its siblings: its name, or what it is given to.
    pub label: Word,
    pub parent: Option<usize>,
    pub children: Vec<usize>,
    /// The number of its outermost block.
    pub block: usize,
    pub parameters: usize,
    pub locals: Vec<usize>,
    pub calls: Vec<Call>,
    pub tables: Vec<Constructor>,
    pub assignments: Vec<Assignment>,
    /// Where each `return` has its values.
    pub returns: Vec<Span>,
}

pub struct Local {
    pub name: String,
    pub word: Word,
    pub function: usize,
    pub block: usize,
    /// The tokens that can see it.
    pub scope: Span,
    /// A parameter and a loop's variable have none.
    pub value: Option<Expression>,
    /// For a loop's variable, what the loop goes over.
    pub bounds: Option<Span>,
    /// Whether it is given another after that.
    pub is_assigned: bool,
}

/// One value. With an empty span it is nil.
#[derive(Clone, Default)]
pub struct Expression {
    pub span: Span,
    pub form: Form,
}

#[derive(Clone, Copy, Default, PartialEq)]
pub enum Form {
    #[default]
    First,
    /// A later result of a call, counted from 1.
    Result(usize),
    /// The parameters and body in a `function` statement.
    Body { is_method: bool },
}

pub struct Call {
    pub span: Span,
    /// Where its arguments start.
    pub arguments: usize,
    /// Where the statement that it is in starts.
    pub statement: usize,
    pub is_statement: bool,
}

pub struct Constructor {
    pub span: Span,
    pub label: Word,
    /// The token of each key that is a name, with its value.
    pub fields: Vec<(usize, Span)>,
    /// The entries of its list, and the fields with other keys.
    pub others: Vec<Span>,
}

pub struct Assignment {
    pub target: Span,
    pub value: Expression,
    pub block: usize,
}

/// What a function counts something up for.
#[derive(Clone, Copy, PartialEq)]
pub enum Counter {
    Total,
    StoredIds,
    ReturnedIds,
}

impl Outline {
    /// Text that is not Lua has no function but the file.
    pub fn parse(text: &[u8]) -> Self {
        parser::parse(text, words::tokenize(text))
    }

    pub fn line(&self, span: &Span) -> u32 {
        self.tokens[span.start].line
    }

    /// The source of a span, as written.
    pub fn source(&self, span: &Span) -> &[u8] {
        if span.is_empty() {
            return &[];
        }
        &self.text[self.tokens[span.start].bytes().start..self.tokens[span.end - 1].bytes().end]
    }

    pub fn words(&self, span: &Span) -> impl Iterator<Item = Word> + use<'_> {
        self.tokens[span.clone()].iter().map(|token| token.word).filter(|word| *word != LAYOUT)
    }

    /// One word for a span, less what is in `holes`, which are in order and may nest.
    pub fn digest<'a>(&self, span: &Span, holes: impl IntoIterator<Item = &'a Span>) -> Word {
        let (mut pieces, mut at) = (Vec::new(), span.start);
        for hole in holes {
            if hole.start >= at {
                pieces.push(chain(self.words(&(at..hole.start))));
                at = hole.end;
            }
        }
        chain(pieces.into_iter().chain([chain(self.words(&(at..span.end)))]))
    }

    /// One word for a function, less the functions inside it.
    pub fn own_digest(&self, function: usize) -> Word {
        let Function { span, children, .. } = &self.functions[function];
        self.digest(span, children.iter().map(|child| &self.functions[*child].span))
    }

    /// The last word of a function's name.
    pub fn short_name(&self, function: usize) -> &[u8] {
        let name = &self.functions[function].name;
        self.source(&(name.end.saturating_sub(1).max(name.start)..name.end))
    }

    /// The functions inside a span, at any depth.
    pub fn functions_in(&self, span: &Span) -> Range<usize> {
        let before = |token| self.functions.partition_point(|function| function.span.start < token).max(1);
        before(span.start)..before(span.end)
    }

    /// The local that a token stands for.
    pub fn local_of(&self, token: usize) -> Option<usize> {
        if let Usage::Local(local) = self.tokens[token].usage { Some(local as usize) } else { None }
    }

    /// The locals, declared outside it, that a function can see, the innermost first.
    pub fn visible_to(&self, function: usize) -> impl Iterator<Item = usize> {
        let start = self.functions[function].span.start;
        let makers = std::iter::successors(self.functions[function].parent, |maker| self.functions[*maker].parent);
        let locals = makers.flat_map(|maker| self.functions[maker].locals.iter().rev().copied());
        locals.filter(move |local| self.locals[*local].scope.contains(&start))
    }

    /// What a file's run lists a local as, if it is file-level: its name, or `name#2` for the second of that name.
    pub fn file_key(&self, local: usize) -> Option<String> {
        let Local { name, word, block, .. } = &self.locals[local];
        let earlier = self.functions[FILE].locals.iter().take_while(|earlier| **earlier < local);
        let namesakes =
            earlier.filter(|other| self.locals[**other].block == FILE && self.locals[**other].word == *word);
        (*block == FILE).then(|| match namesakes.count() {
            0 => name.clone(),
            count => format!("{name}#{}", count + 1),
        })
    }

    /// The last name of each target to which a function adds 1.
    pub fn counters(&self, function: usize) -> impl Iterator<Item = (Word, Counter)> {
        let this = &self.functions[function];
        let counts = |set: &&Assignment| {
            let Span { start, end } = set.value.span;
            end == start + set.target.len() + 2
                && self.words(&(start..end - 2)).eq(self.words(&set.target))
                && self.tokens[end - 2].fixed() == "+"
                && self.source(&(end - 1..end)) == b"1"
        };
        this.assignments.iter().filter(counts).map(move |set| {
            let is_it = |value: &Span| self.words(value).eq(self.words(&set.target));
            let fields = this.tables.iter().flat_map(|table| &table.fields).map(|(key, value)| (*key, value));
            let mut stored = fields.chain(this.assignments.iter().map(|set| (set.target.end - 1, &set.value.span)));
            let counter = if this.returns.iter().any(is_it) {
                Counter::ReturnedIds
            } else if stored
                .any(|(key, value)| self.source(&(key..key + 1)).eq_ignore_ascii_case(b"id") && is_it(value))
            {
                Counter::StoredIds
            } else {
                Counter::Total
            };
            (self.tokens[set.target.end - 1].word, counter)
        })
    }

    /// Whether a span only works out a number, a string, a vector or the like from what it reads, and so gives the same
    /// again for as long as that is the same.
    pub fn is_plain(&self, function: usize, span: &Span) -> bool {
        let only_computes = |call: &Call| match self.source(&(call.span.start..call.arguments)) {
            b"vec2" | b"vec3" | b"vec4" | b"color" | b"tostring" | b"tonumber" => true,
            callee => callee.starts_with(b"math.") && !callee.starts_with(b"math.random"),
        };
        let mut calls = self.functions[function].calls.iter().filter(|call| span.contains(&call.arguments));
        self.functions_in(span).is_empty() && calls.all(only_computes)
    }

    /// Whether a span is [plain](Self::is_plain), and makes no table either.
    pub fn is_constant(&self, function: usize, span: &Span) -> bool {
        self.is_plain(function, span) && self.tokens[span.clone()].iter().all(|token| token.fixed() != "{")
    }
}
