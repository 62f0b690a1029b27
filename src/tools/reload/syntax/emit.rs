//! Writes the Lua that is really compiled: a whole file, or a fragment of one, with calls to `recorder.lua` added.
//!
//! Nothing is added inside a function body, and no line moves. The result is a chunk that returns a function, whose
//! upvalues the caller joins to cells by name.

use std::collections::HashMap;
use std::io::Write;
use std::ops::Range;

use super::pairing::declared;
use super::{Action, Outline, Path, Span};
use crate::engine::lexer::{Kind, count_lines};

/// The name under which emitted code knows its recorder: one that the source never spells, and so cannot reach.
pub fn recorder_name(text: &[u8]) -> String {
    const START: &[u8] = b"__sconce";
    let after_each = (0..text.len()).filter_map(|at| text[at..].strip_prefix(START));
    let longest = after_each.map(|rest| rest.iter().take_while(|byte| **byte == b'x').count()).max();
    format!("__sconce{}", "x".repeat(longest.map_or(0, |length| length + 1)))
}

/// What stays the same about a statement, local, constructor or function from one version of a file to the next.
pub type Id = u32;

/// An id for each element of an outline.
#[derive(Clone, Default)]
pub struct Ids {
    pub statements: Vec<Id>,
    pub locals: Vec<Id>,
    pub tables: Vec<Id>,
    pub functions: Vec<Id>,
}

/// Something to add at a token, or to write in its place.
pub enum Mark {
    /// The last token of these statements.
    After(Range<usize>),
    BeforeReturn(usize),
    /// A `return` inside a file-level loop or `if`.
    EarlyReturn,
    /// A token of `<const>`. Lua would fold the value into functions, where an edit could not reach it.
    Const,
    TableStart {
        table: usize,
        is_argument: bool,
    },
    TableEnd {
        table: usize,
        is_argument: bool,
    },
    Function(usize),
    /// The `function` of a statement inside a block, which a fragment turns into an assignment.
    FunctionKeyword,
    /// The `(` of a `function` statement.
    Parameters {
        is_method: bool,
        in_block: bool,
    },
    /// Around the table in `table.key = value`.
    GuardStart,
    GuardEnd,
    GuardGlobal,
}

pub struct Emitted {
    pub text: Vec<u8>,
    /// The id of each function inside the returned one, in the order compiled; 0 for those that were added.
    pub functions: Vec<Id>,
    /// The upvalue that is to hold the recorder.
    pub recorder: String,
}

/// What a fragment does with its tokens.
#[derive(Clone, Copy)]
pub enum Fragment {
    Statement,
    /// Returns their values. The constructor `keep`, if given, stands for the table that it built before.
    Values {
        keep: Option<usize>,
    },
    /// Assigns to them the value that the recorder holds.
    Target,
}

impl Outline {
    /// Whether the emitted text is more lenient than the source, so that Lua has to check the source too.
    pub fn has_constants(&self) -> bool {
        self.marks.iter().any(|(_, mark)| matches!(mark, Mark::Const))
    }

    /// The variables that more than one file-level statement gives a value, and those statements.
    pub fn reused_variables(&self) -> HashMap<Path, Vec<usize>> {
        let mut definitions: HashMap<Path, Vec<usize>> = HashMap::new();
        for (index, statement) in self.statements.iter().enumerate() {
            for variable in statement.defined_paths().filter(|path| path.is_variable()) {
                definitions.entry(variable.clone()).or_default().push(index);
            }
        }
        definitions.retain(|_, statements| statements.len() > 1);
        definitions
    }

    pub fn emit_file(&self, ids: &Ids) -> Emitted {
        let (mut emitter, recorder) = (Emitter::new(self, ids, None), &self.recorder);
        emitter.reused = self.reused_variables();
        emitter.add(format_args!("local {recorder}, _ENV; return function(...) {recorder}.start(...);"));
        emitter.tokens(&(0..self.tokens.len()), 0);
        emitter.add(format_args!("\nend"));
        emitter.out
    }

    /// `names` are the variables, other than globals, that the span may use.
    pub fn emit_fragment(&self, ids: &Ids, span: &Span, names: &[String], fragment: Fragment) -> Emitted {
        let (mut emitter, recorder) = (Emitter::new(self, ids, Some(fragment)), &self.recorder);
        let is_values = matches!(fragment, Fragment::Values { .. });
        // A variable that must be closed rules out a tail call, which would leave an error without its line.
        let start = if is_values { format!("local {recorder}_frame <close>; return ") } else { String::new() };
        emitter.add(format_args!("local {}, {recorder}; return function(...) {start}", names.join(", ")));
        emitter.out.text.extend(std::iter::repeat_n(b'\n', self.line(span) as usize - 1));
        emitter.tokens(span, self.tokens[span.start].bytes().start);
        if matches!(fragment, Fragment::Target) {
            emitter.add(format_args!(" = {recorder}.value"));
        }
        emitter.add(format_args!(" end"));
        emitter.out
    }
}

struct Emitter<'a> {
    outline: &'a Outline,
    ids: &'a Ids,
    fragment: Option<Fragment>,
    reused: HashMap<Path, Vec<usize>>,
    out: Emitted,
    /// How much of the source has been copied or replaced.
    done: usize,
}

impl<'a> Emitter<'a> {
    fn new(outline: &'a Outline, ids: &'a Ids, fragment: Option<Fragment>) -> Self {
        let out = Emitted { text: Vec::new(), functions: Vec::new(), recorder: outline.recorder.clone() };
        Self { outline, ids, fragment, reused: HashMap::new(), out, done: 0 }
    }

    fn add(&mut self, text: std::fmt::Arguments) {
        self.out.text.write_fmt(text).expect("a Vec takes any write");
    }

    fn copy_to(&mut self, end: usize) {
        self.out.text.extend(&self.outline.text[self.done.min(end)..end]);
        self.done = self.done.max(end);
    }

    /// Leaves out the source up to `end`, but for its line breaks.
    fn skip_to(&mut self, end: usize) {
        let lines = count_lines(&self.outline.text[self.done.min(end)..end]);
        self.out.text.push(b' ');
        self.out.text.extend(std::iter::repeat_n(b'\n', lines as usize));
        self.out.text.push(b' ');
        self.done = self.done.max(end);
    }

    fn tokens(&mut self, span: &Span, from: usize) {
        let Outline { marks, tokens, recorder, .. } = self.outline;
        self.done = from;
        let before = |token| marks.partition_point(|(at, _)| *at < token);
        let mut resume = span.start;
        for (token, mark) in &marks[before(span.start)..before(span.end)] {
            if *token < resume {
                continue;
            }
            self.copy_to(tokens[*token].bytes().start);
            match (mark, self.fragment) {
                (Mark::TableStart { table, .. }, Some(Fragment::Values { keep })) if keep == Some(*table) => {
                    resume = self.outline.tables[*table].span.end;
                    self.add(format_args!("{recorder}.value"));
                    self.skip_to(tokens[resume - 1].bytes().end);
                }
                _ => self.mark(*token, mark),
            }
        }
        self.copy_to(tokens[span.end - 1].bytes().end);
    }

    fn mark(&mut self, token: usize, mark: &Mark) {
        let (end, recorder) = (self.outline.tokens[token].bytes().end, &self.outline.recorder);
        match *mark {
            Mark::Const => self.skip_to(end),
            Mark::Function(function) => self.out.functions.push(self.ids.functions[function]),
            Mark::TableStart { is_argument, .. } => {
                self.add(format_args!("{}{recorder}.built(", if is_argument { "(" } else { " " }));
            }
            Mark::TableEnd { table, is_argument } => {
                self.copy_to(end);
                self.table_end(table);
                self.add(format_args!("{}", if is_argument { "))" } else { ")" }));
            }
            _ if self.fragment.is_some() => self.fragment_mark(token, mark),
            Mark::After(ref statements) => {
                self.copy_to(end);
                statements.clone().for_each(|statement| self.record(statement));
            }
            Mark::BeforeReturn(statement) => self.record(statement),
            _ => {}
        }
    }

    fn table_end(&mut self, table: usize) {
        let constructor = &self.outline.tables[table];
        let id = self.ids.tables[table];
        self.add(format_args!(", {id}, {}, {}", constructor.entries.len(), constructor.open_ended));
        if !constructor.block_locals.is_empty() {
            self.add(format_args!(", function() return {} end", constructor.block_locals.join(", ")));
            self.out.functions.push(0);
        }
    }

    /// Keeps a statement's locals, the value that it gave a reused variable, and the fact that it ran.
    fn record(&mut self, index: usize) {
        let (statement, id) = (&self.outline.statements[index], self.ids.statements[index]);
        let recorder = &self.outline.recorder;
        for local in declared(statement) {
            let (id, name) = (self.ids.locals[local], &self.outline.locals[local].name);
            self.add(format_args!(";{recorder}.cells[{id}] = function() return {name} end"));
            self.out.functions.push(0);
        }
        if let Action::Assign { targets, .. } = &statement.action
            && let [target] = &targets[..]
            && target.span.len() == 1
            && target.path.as_ref().is_some_and(|path| self.reused.contains_key(path))
        {
            let name = String::from_utf8_lossy(self.outline.source(&target.span));
            self.add(format_args!(";{recorder}.values[{id}] = {{ {name} }}"));
        }
        self.add(format_args!(";{recorder}.ran({id});"));
    }

    /// A fragment's assignments go through the recorder, which can undo them.
    fn fragment_mark(&mut self, index: usize, mark: &Mark) {
        let Outline { tokens, recorder, .. } = self.outline;
        let end = tokens[index].bytes().end;
        match *mark {
            Mark::EarlyReturn => self.add(format_args!(";{recorder}.returned = true;")),
            Mark::FunctionKeyword => self.skip_to(end),
            Mark::GuardGlobal => self.add(format_args!(" {recorder}.guard(_ENV).")),
            Mark::GuardStart => self.add(format_args!(" {recorder}.guard(")),
            Mark::GuardEnd => {
                let table = Some(&tokens[index - 1]).filter(|token| token.kind == Kind::Name);
                let name = String::from_utf8_lossy(table.map_or(b"?", |name| &self.outline.text[name.bytes()]));
                self.add(format_args!(", '{name}')"));
                if tokens[index].fixed() == ":" {
                    self.add(format_args!("."));
                    self.skip_to(end);
                }
            }
            Mark::Parameters { is_method, in_block } => {
                let has_more = tokens[index + 1].fixed() != ")";
                let first = [["", ""], ["self", "self,"]][usize::from(is_method)][usize::from(has_more)];
                self.add(format_args!("{}function({first}", if in_block { " = " } else { "" }));
                self.skip_to(end);
            }
            _ => {}
        }
    }
}
