//! The outline of a Lua file: its file-level statements, constructors and functions. Knows nothing of a Lua state.
//!
//! Function bodies are only scanned for the functions inside them, and operators have no precedence, because a
//! reload never looks deeper. Lua itself is the judge of what is valid.

pub mod align;
#[cfg(test)]
mod check;
pub mod emit;
mod expressions;
mod idioms;
mod labels;
pub mod pairing;
mod parser;
mod renames;
#[cfg(test)]
mod tests;
mod words;

use std::ops::Range;

use emit::Mark;
use words::{LAYOUT, Token, Word, plain_word};

/// A run of tokens, by index.
pub type Span = Range<usize>;

/// The index in [`Outline::locals`] of the `_ENV` that every chunk starts with.
pub const ENV: usize = 0;

/// All lists are in the order of the source.
#[derive(Default)]
pub struct Outline {
    pub text: Vec<u8>,
    recorder: String,
    tokens: Vec<Token>,
    marks: Vec<(usize, Mark)>,
    /// A `do` block adds its statements to the file's, and `a, b = 1, 2` counts as two.
    pub statements: Vec<Statement>,
    pub locals: Vec<Local>,
    /// The constructors outside functions.
    pub tables: Vec<Constructor>,
    /// Every function, in the order in which Lua compiles them.
    pub functions: Vec<Function>,
}

pub struct Local {
    pub name: String,
    /// The tokens that can see it.
    pub scope: Span,
}

pub struct Statement {
    pub action: Action,
    /// The values of an assignment or a `return`, or else the whole statement.
    pub code: Code,
    pub line: u32,
    /// The file-level locals that it assigns, without declaring them.
    pub writes: Vec<usize>,
    /// Whether it holds a `return` that ends the chunk.
    pub may_return: bool,
}

pub enum Action {
    Assign { targets: Vec<Target>, declares: bool },
    Return,
    Other,
}

pub struct Target {
    pub span: Span,
    /// Where it is, unless that takes a call or a computation to know.
    pub path: Option<Path>,
    /// The list, if it is `list[#list + 1]` or the like.
    appends_to: Option<Path>,
    /// The same for `function a:b` as for `a.b`, and for a local as for a global.
    pub name: Word,
}

/// A summary of an expression, a list of them, or a statement.
#[derive(Default)]
pub struct Code {
    pub span: Span,
    /// The outermost constructors and functions in it.
    pub parts: Vec<Part>,
    /// What it reads, outside its parts.
    pub reads: Vec<Read>,
    /// Whether it does more, outside its parts, than compute a value from what it reads.
    pub has_effects: bool,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Part {
    Table(usize),
    Function(usize),
}

#[derive(Clone, PartialEq)]
pub struct Read {
    pub path: Path,
    pub usage: Usage,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Usage {
    Value,
    /// Under `#`, or walked by `pairs` or `ipairs`: its set of keys matters too.
    Contents,
}

/// A variable and the fields taken from it. A global is a field of `_ENV`.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Path {
    pub root: Root,
    pub keys: Vec<Key>,
}

#[derive(Clone, PartialEq, Eq, Hash)]
pub enum Root {
    Local(usize),
    /// `require "name"`.
    Module(Vec<u8>),
}

#[derive(Clone, PartialEq, Eq, Hash)]
pub enum Key {
    String(Vec<u8>),
    Integer(i64),
    Path(Path),
    /// Any other expression that has no effects.
    Computed(Span),
}

pub struct Constructor {
    pub span: Span,
    pub fields: Vec<Field>,
    pub entries: Vec<Code>,
    /// Whether the last entry can give any number of values.
    pub open_ended: bool,
    /// The locals of the loops and `if` blocks around it.
    pub block_locals: Vec<String>,
}

pub struct Field {
    pub key: Key,
    /// The same for `a = ` as for `["a"] = `.
    pub name: Word,
    pub value: Code,
}

pub struct Function {
    /// From the parameters' opening parenthesis to `end`.
    pub span: Span,
    /// The token `function`.
    keyword: usize,
    pub children: Vec<usize>,
    pub parent: Option<usize>,
    /// Where a `function` statement inside a file-level loop or `if` puts it.
    pub block_target: Option<Path>,
    /// The locals of the file-level loops and `if` blocks around it.
    pub block_locals: Vec<String>,
}

impl Outline {
    /// `None` if the text is not Lua.
    pub fn parse(text: &[u8]) -> Option<Self> {
        parser::parse(text, words::tokenize(text)?)
    }

    pub fn line(&self, span: &Span) -> u32 {
        self.tokens[span.start].line
    }

    pub fn function_line(&self, function: usize) -> u32 {
        self.tokens[self.functions[function].keyword].line
    }

    /// The source of a span, as written.
    pub fn source(&self, span: &Span) -> &[u8] {
        if span.is_empty() {
            return &[];
        }
        &self.text[self.tokens[span.start].bytes().start..self.tokens[span.end - 1].bytes().end]
    }

    pub fn span_of(&self, part: Part) -> &Span {
        match part {
            Part::Table(table) => &self.tables[table].span,
            Part::Function(function) => &self.functions[function].span,
        }
    }

    pub fn words(&self, span: &Span) -> impl Iterator<Item = Word> + use<'_> {
        self.tokens[span.clone()].iter().map(|token| token.word).filter(|word| *word != LAYOUT)
    }

    /// The words of a span, with one word in place of each of `parts`.
    pub fn shape(&self, span: &Span, parts: impl IntoIterator<Item = Part>) -> Vec<Word> {
        let mut shape = Vec::new();
        let mut at = span.start;
        for part in parts {
            let hole = self.span_of(part);
            shape.extend(self.words(&(at..hole.start)));
            shape.push(plain_word(if matches!(part, Part::Table(_)) { b"{}" } else { b"()" }));
            at = hole.end;
        }
        shape.extend(self.words(&(at..span.end)));
        shape
    }

    /// A function's own words, without those of the functions inside it.
    pub fn own_words(&self, function: usize) -> Vec<Word> {
        let function = &self.functions[function];
        self.shape(&function.span, function.children.iter().map(|child| Part::Function(*child)))
    }

    /// The file-level locals that a span can see and that it names, and its `_ENV`.
    pub fn visible_locals(&self, span: &Span) -> Vec<usize> {
        let mut words: Vec<Word> = self.words(span).chain([plain_word(b"_ENV")]).collect();
        words.sort_unstable();
        let mut visible: Vec<usize> = Vec::new();
        for (index, local) in self.locals.iter().enumerate().rev() {
            if local.scope.contains(&span.start)
                && words.binary_search(&plain_word(local.name.as_bytes())).is_ok()
                && visible.iter().all(|later| self.locals[*later].name != local.name)
            {
                visible.push(index);
            }
        }
        visible
    }

    /// The constructors inside a span, which are always neighbours in [`Self::tables`].
    pub fn tables_in(&self, span: &Span) -> Range<usize> {
        let before = |token| self.tables.partition_point(|table| table.span.start < token);
        before(span.start)..before(span.end)
    }

    /// Whether the code is one constructor or function and nothing else.
    pub fn sole_part(&self, code: &Code) -> Option<Part> {
        let part = *code.parts.first()?;
        let start = match part {
            Part::Table(table) => self.tables[table].span.start,
            Part::Function(function) => self.functions[function].keyword,
        };
        (code.span.start >= start && code.span.end == self.span_of(part).end).then_some(part)
    }
}

impl Constructor {
    pub fn values(&self) -> impl Iterator<Item = &Code> {
        self.fields.iter().map(|field| &field.value).chain(&self.entries)
    }
}

impl Statement {
    pub fn targets(&self) -> &[Target] {
        if let Action::Assign { targets, .. } = &self.action { targets } else { &[] }
    }

    pub fn declares(&self) -> bool {
        matches!(self.action, Action::Assign { declares: true, .. })
    }

    /// The places that it gives a value.
    pub fn defined_paths(&self) -> impl Iterator<Item = &Path> {
        self.targets().iter().filter_map(|target| target.path.as_ref()).filter(|_| !self.code.span.is_empty())
    }

    /// Whether it builds on what its target held, as `n = n + 1` does.
    pub fn accumulates(&self) -> bool {
        self.defined_paths().any(|path| self.code.reads.iter().any(|read| read.path == *path))
    }

    /// The variables that its code and its targets start from.
    pub fn variables_read(&self) -> impl Iterator<Item = Path> {
        let bases = self.defined_paths().filter(|path| !path.is_variable());
        self.code.reads.iter().map(|read| &read.path).chain(bases).map(Path::variable)
    }
}

impl Path {
    /// The local or global that it starts from.
    pub fn variable(&self) -> Self {
        let keys = self.keys.iter().take(usize::from(self.root == Root::Local(ENV)));
        Self { root: self.root.clone(), keys: keys.cloned().collect() }
    }

    pub fn is_variable(&self) -> bool {
        self.keys.len() == usize::from(self.root == Root::Local(ENV))
    }

    /// Its keys, if it starts from a global and they are all names, joined by dots.
    pub fn global_name(&self) -> Option<Vec<u8>> {
        let names = self.keys.iter().map(|key| if let Key::String(name) = key { Some(&name[..]) } else { None });
        (self.root == Root::Local(ENV)).then(|| Some(names.collect::<Option<Vec<_>>>()?.join(&b'.')))?
    }
}
