//! Decides what each statement, local, constructor and function of an edited file used to be.

use std::collections::HashMap;

use super::align::{Features, Item, Match, Side, align};
use super::words::{LAYOUT, Word, word};
use super::{Action, Code, ENV, Outline, Part, Root, Span, Statement};
use crate::engine::lexer::Kind;

/// Every list has an element for each of the new outline's, which says what that was in the old.
pub struct Pairing {
    pub statements: Vec<Option<Counterpart>>,
    pub locals: Vec<Option<usize>>,
    pub tables: Vec<Option<TablePairing>>,
    pub functions: Vec<Option<usize>>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Counterpart {
    pub old: usize,
    /// Whether it changed outside its constructors and function bodies.
    pub edited: bool,
    pub moved: bool,
}

#[derive(Clone)]
pub struct TablePairing {
    pub old: usize,
    pub fields: Vec<Option<Counterpart>>,
    pub entries: Vec<Option<Counterpart>>,
}

impl Pairing {
    pub fn new(old: &Outline, new: &Outline) -> Self {
        let respelled = new.with_names_of(old);
        let new = respelled.as_ref().unwrap_or(new);
        let pairing = Self {
            statements: vec![None; new.statements.len()],
            locals: vec![None; new.locals.len()],
            tables: vec![None; new.tables.len()],
            functions: vec![None; new.functions.len()],
        };
        let mut pairer = Pairer { old, new, pairing };
        pairer.statements();
        pairer.named_module();
        pairer.locals();
        pairer.renamed_functions();
        pairer.pairing
    }

    /// The pairing of a file with itself.
    pub fn identity(outline: &Outline) -> Self {
        let same = |count| (0..count).map(|old| Some(Counterpart { old, edited: false, moved: false })).collect();
        let tables = outline.tables.iter().enumerate().map(|(old, table)| {
            Some(TablePairing { old, fields: same(table.fields.len()), entries: same(table.entries.len()) })
        });
        Self {
            statements: same(outline.statements.len()),
            locals: (0..outline.locals.len()).map(Some).collect(),
            tables: tables.collect(),
            functions: (0..outline.functions.len()).map(Some).collect(),
        }
    }
}

/// The old indices that nothing in `kept` refers to.
pub fn deleted(count: usize, kept: impl IntoIterator<Item = usize>) -> Vec<usize> {
    let mut is_kept = vec![false; count];
    kept.into_iter().for_each(|old| is_kept[old] = true);
    (0..count).filter(|old| !is_kept[*old]).collect()
}

struct Pairer<'a> {
    old: &'a Outline,
    new: &'a Outline,
    pairing: Pairing,
}

impl<'a> Pairer<'a> {
    /// Aligns two lists, given what to know of an element and the tokens that it covers.
    fn align<T>(&self, old: &[T], new: &[T], describe: impl Fn(&Outline, &T) -> (Item, Span)) -> Vec<Option<Match>> {
        let (old_items, old_spans): (Vec<_>, Vec<_>) = old.iter().map(|each| describe(self.old, each)).unzip();
        let (new_items, new_spans): (Vec<_>, Vec<_>) = new.iter().map(|each| describe(self.new, each)).unzip();
        if old_items.iter().map(|item| item.digest).eq(new_items.iter().map(|item| item.digest)) {
            return (0..new.len()).map(|old| Some(Match { old, moved: false })).collect();
        }
        align(&old_items, &new_items, &|side, index| match side {
            Side::Old => features(self.old, &old_spans[index]),
            Side::New => features(self.new, &new_spans[index]),
        })
    }

    fn statements(&mut self) {
        let (old, new) = (&self.old.statements, &self.new.statements);
        let matches = self.align(old, new, |outline, statement| {
            let targets: Vec<Word> = statement.targets().iter().map(|target| target.name).collect();
            let (family, is_named) = match statement.action {
                Action::Other => (word(outline.shape(&statement.code.span, statement.code.parts.clone())), false),
                Action::Return => (0, true),
                Action::Assign { .. } => (word(targets), statement.targets().iter().all(|each| each.path.is_some())),
            };
            let may_change_family = matches!(statement.action, Action::Other);
            let digest = digest(outline, family, &statement.code.span);
            (Item { digest, family, is_named, may_change_family }, statement.code.span.clone())
        });
        for (index, found) in matches.iter().enumerate() {
            let Some(found) = *found else { continue };
            if !(found.moved && self.uses_new_value(index)) {
                self.pairing.statements[index] = Some(self.code(&old[found.old].code, &new[index].code, found));
            }
        }
    }

    /// Whether a statement is the twin of one that uses a variable given a new value, as `table.insert(list, m)` may be.
    /// Then it has not moved here: a deleted statement and a new one only look the same.
    fn uses_new_value(&self, index: usize) -> bool {
        let statements = &self.new.statements;
        let same_words =
            |other: &&Statement| self.new.words(&other.code.span).eq(self.new.words(&statements[index].code.span));
        let is_new = |variable| {
            let defines = |earlier: &usize| statements[*earlier].defined_paths().any(|path| *path == variable);
            (0..index).rfind(defines).is_some_and(|definition| self.pairing.statements[definition].is_none())
        };
        statements[index].variables_read().any(is_new) && statements.iter().filter(same_words).count() > 1
    }

    /// Pairs the parts of two pieces of code that are each other's counterparts.
    fn code(&mut self, old: &'a Code, new: &'a Code, found: Match) -> Counterpart {
        let edited = self.old.shape(&old.span, old.parts.clone()) != self.new.shape(&new.span, new.parts.clone());
        if !edited {
            for pair in old.parts.iter().zip(&new.parts) {
                match pair {
                    (Part::Table(old), Part::Table(new)) => self.table(*old, *new),
                    (Part::Function(old), Part::Function(new)) => self.function(*old, *new),
                    _ => {}
                }
            }
        } else {
            // The code runs again and builds new tables, but for the one that is its value.
            if let (Some(old), Some(new)) = (self.old.principal_table(old), self.new.principal_table(new)) {
                self.table(old, new);
            }
            let taken: Vec<usize> =
                functions_in(self.new, &new.span).filter_map(|f| self.pairing.functions[f]).collect();
            let olds: Vec<usize> = functions_in(self.old, &old.span).filter(|f| !taken.contains(f)).collect();
            let news: Vec<usize> =
                functions_in(self.new, &new.span).filter(|f| self.pairing.functions[*f].is_none()).collect();
            self.sibling_functions(&olds, &news);
        }
        Counterpart { old: found.old, edited, moved: found.moved }
    }

    fn table(&mut self, old_index: usize, new_index: usize) {
        let (old, new) = (&self.old.tables[old_index], &self.new.tables[new_index]);
        let fields = self.align(&old.fields, &new.fields, |outline, field| {
            let digest = digest(outline, field.name, &field.value.span);
            (Item { digest, family: field.name, is_named: true, may_change_family: false }, field.value.span.clone())
        });
        let fields = fields.into_iter().zip(&new.fields);
        let fields =
            fields.map(|(found, new)| found.map(|found| self.code(&old.fields[found.old].value, &new.value, found)));
        let fields = fields.collect();

        let entries = self.align(&old.entries, &new.entries, |outline, entry| {
            (Item { digest: digest(outline, 0, &entry.span), ..Item::default() }, entry.span.clone())
        });
        let entries = entries.into_iter().zip(&new.entries);
        let entries = entries.map(|(found, new)| found.map(|found| self.code(&old.entries[found.old], new, found)));
        let entries = entries.collect();
        self.pairing.tables[new_index] = Some(TablePairing { old: old_index, fields, entries });
    }

    fn function(&mut self, old: usize, new: usize) {
        self.pairing.functions[new] = Some(old);
        self.sibling_functions(&self.old.functions[old].children, &self.new.functions[new].children);
    }

    fn sibling_functions(&mut self, olds: &[usize], news: &[usize]) {
        let matches = self.align(olds, news, |outline, function| {
            let (family, span) = (outline.label(*function), outline.functions[*function].span.clone());
            (Item { digest: digest(outline, family, &span), family, is_named: true, may_change_family: true }, span)
        });
        for (found, new) in matches.into_iter().zip(news) {
            if let Some(found) = found {
                self.function(olds[found.old], *new);
            }
        }
    }

    /// `return { ... }` that became `local M = { ... }` and `return M` is still the same table.
    fn named_module(&mut self) -> Option<()> {
        let (returned, found) = (self.new.statements.last()?, (*self.pairing.statements.last()?)?);
        let (Action::Return, [read]) = (&returned.action, &returned.code.reads[..]) else {
            return None;
        };
        let old = self.old.principal_table(&self.old.statements[found.old].code)?;
        let index = self.new.statements.iter().position(|each| each.defined_paths().eq([&read.path]))?;
        let new = self.new.principal_table(&self.new.statements[index].code)?;
        let is_free = returned.code.parts.is_empty() && self.pairing.statements[index].is_none();
        is_free.then(|| self.table(old, new))
    }

    /// A function that was renamed or moved to another statement, and is otherwise the same, is still that function.
    fn renamed_functions(&mut self) {
        let mut gone = HashMap::new();
        for old in deleted(self.old.functions.len(), self.pairing.functions.iter().flatten().copied()) {
            let function = &self.old.functions[old];
            if function.parent.is_none() {
                gone.entry(digest(self.old, 0, &function.span)).and_modify(|twin| *twin = None).or_insert(Some(old));
            }
        }
        for (new, function) in self.new.functions.iter().enumerate() {
            if function.parent.is_none()
                && self.pairing.functions[new].is_none()
                && let Some(Some(old)) = gone.remove(&digest(self.new, 0, &function.span))
            {
                self.function(old, new);
            }
        }
    }

    /// Locals go with the statements that declare them, and failing that by name.
    fn locals(&mut self) {
        let locals = &mut self.pairing.locals;
        locals[ENV] = Some(ENV);
        for (new, found) in self.new.statements.iter().zip(&self.pairing.statements) {
            if let Some(found) = found {
                for (old, new) in declared(&self.old.statements[found.old]).zip(declared(new)) {
                    locals[new] = Some(old);
                }
            }
        }
        let mut gone = deleted(self.old.locals.len(), locals.iter().flatten().copied());
        for (local, old) in self.new.locals.iter().zip(locals).filter(|(_, old)| old.is_none()) {
            let namesake = gone.iter().position(|old| self.old.locals[*old].name == local.name);
            *old = namesake.map(|position| gone.remove(position));
        }
    }
}

/// The locals that a statement declares.
pub fn declared(statement: &Statement) -> impl Iterator<Item = usize> {
    let paths = statement.targets().iter().filter_map(|target| target.path.as_ref()).filter(|_| statement.declares());
    paths.filter_map(|path| if let Root::Local(local) = path.root { Some(local) } else { None })
}

/// The outermost functions in a span.
fn functions_in<'a>(outline: &'a Outline, span: &Span) -> impl Iterator<Item = usize> + use<'a> {
    let before = |token| outline.functions.partition_point(|function| function.span.start < token);
    (before(span.start)..before(span.end)).filter(|function| outline.functions[*function].parent.is_none())
}

fn digest(outline: &Outline, seed: Word, span: &Span) -> Word {
    outline.words(span).fold(seed, |digest, word| (digest.rotate_left(23) ^ word).wrapping_mul(0x9e37_79b9_7f4a_7c15))
}

/// Each name and literal, alone and with the one before it. A string counts double, as it often names its entry.
fn features(outline: &Outline, span: &Span) -> Features {
    let mut features = Vec::new();
    let mut previous = LAYOUT;
    for token in &outline.tokens[span.clone()] {
        if token.kind == Kind::String {
            features.extend([!token.word, token.word.rotate_left(1)]);
        }
        if matches!(token.kind, Kind::Name | Kind::Number | Kind::String) || matches!(token.fixed(), "true" | "false") {
            features.extend([token.word, previous.rotate_left(17) ^ token.word]);
            previous = token.word;
        }
    }
    let first_string = outline.tokens[span.clone()].iter().find(|token| token.kind == Kind::String);
    Features { all: features, title: first_string.map(|token| token.word) }
}
