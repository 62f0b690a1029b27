//! One reload: its files, the order of its steps, and how it runs a fragment of source.

use std::cell::{Cell, OnceCell, RefCell};
use std::collections::{BTreeSet, HashMap, HashSet};
use std::fmt;
use std::rc::Rc;

use mlua::{Function, Lua, MultiValue, Result, Table, Value};

use super::chunk::{Chunk, Kit, Version};
use super::journal::{Journal, Place, Spot};
use super::syntax::Span;
use super::syntax::emit::Fragment;
use super::syntax::pairing::Pairing;
use crate::tools::heap::{PausedCollector, Swap};

/// Stands for the error that the game's code raised, which the caller of `apply` holds.
#[derive(Debug)]
pub struct GameFailed;

impl fmt::Display for GameFailed {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str("the game's code raised an error")
    }
}

impl std::error::Error for GameFailed {}

/// A chunk with its source before and after. They are the same for a file that was not edited.
pub struct File {
    pub chunk: Rc<Chunk>,
    pub old: Rc<Version>,
    pub new: Rc<Version>,
    pub pairing: Pairing,
    /// Whether this is the file's last run. New calls are made once, for that one.
    pub is_latest: bool,
}

impl File {
    pub fn is_edited(&self) -> bool {
        !Rc::ptr_eq(&self.old, &self.new)
    }

    pub fn before(&self) -> Site<'_> {
        Site { chunk: &self.chunk, version: &self.old, block: None }
    }

    pub fn after(&self) -> Site<'_> {
        Site { chunk: &self.chunk, version: &self.new, block: None }
    }
}

/// Where a piece of source is, which decides what its names mean.
#[derive(Clone, Copy)]
pub struct Site<'a> {
    pub chunk: &'a Chunk,
    pub version: &'a Version,
    /// Inside a file-level loop or `if`: the names of its locals, and a closure that holds them.
    pub block: Option<(&'a [String], &'a Function)>,
}

/// A statement: the index of its file, and its index in that file's old source.
pub type Position = (usize, usize);

pub struct Session<'a> {
    pub lua: &'a Lua,
    pub kit: &'a Kit,
    pub builtins: &'a Table,
    pub files: &'a [File],
    call: &'a dyn Fn(&Function, MultiValue) -> Result<MultiValue>,
    pub journal: Journal,
    /// Where the targets of each statement were before the reload.
    pub surveyed: RefCell<HashMap<Position, Vec<Option<Place>>>>,
    /// The statements, still in the source, that gave each place a value.
    pub definers: OnceCell<HashMap<Spot, Vec<Position>>>,
    /// Places whose last definition was deleted, so that an earlier one holds again.
    pub vacated: RefCell<HashSet<Spot>>,
    /// The files whose statements have been, or are being, visited.
    pub visited: RefCell<HashSet<usize>>,
    pub subclasses: OnceCell<Vec<Table>>,
    /// Whether an entry of `package.loaded` has been written.
    pub has_changed_module: Cell<bool>,
    has_collected: Cell<bool>,
    notes: RefCell<BTreeSet<(String, u32, String)>>,
}

impl<'a> Session<'a> {
    /// Applies the files' edits and returns the notes, or undoes them and returns the error.
    pub fn apply(
        lua: &'a Lua,
        kit: &'a Kit,
        builtins: &'a Table,
        files: &'a [File],
        call: &'a dyn Fn(&Function, MultiValue) -> Result<MultiValue>,
    ) -> Result<Vec<String>> {
        let _paused = PausedCollector::new(lua)?;
        let session = Session {
            lua,
            kit,
            builtins,
            files,
            call,
            journal: Journal::new(lua, kit)?,
            surveyed: RefCell::default(),
            definers: OnceCell::new(),
            vacated: RefCell::default(),
            visited: RefCell::default(),
            subclasses: OnceCell::new(),
            has_changed_module: Cell::new(false),
            has_collected: Cell::new(false),
            notes: RefCell::default(),
        };
        let mut swap = Swap::new(lua)?;
        let mut outcome = session.swap_functions(&mut swap);
        if outcome.is_ok() {
            outcome = session.survey().and_then(|()| session.delete()).and_then(|()| session.visit_files());
            if outcome.is_err() {
                session.journal.undo()?;
                swap.exchange()?;
            }
        }
        for file in files.iter().filter(|file| file.is_edited()) {
            let (gone, kept) = if outcome.is_ok() { (&file.old, &file.new) } else { (&file.new, &file.old) };
            file.chunk.forget(&gone.ids, &kept.ids)?;
            file.chunk.follow(kept.clone(), outcome.is_ok())?;
        }
        let notes = session.notes.take().into_iter();
        outcome.map(|()| notes.map(|(name, line, text)| format!("{name}:{line}: {text}")).collect())
    }

    /// Tells the author of something that the running game does not show.
    pub fn note(&self, chunk: &Chunk, line: u32, text: impl Into<String>) {
        self.notes.borrow_mut().insert((chunk.name.clone(), line, text.into()));
    }

    /// Collects garbage, at most once, so that a note is not about something that the game has let go.
    pub fn collect(&self) -> Result<()> {
        if self.has_collected.replace(true) { Ok(()) } else { self.lua.gc_collect() }
    }

    /// The cells of the variables that a span can use, by name.
    pub fn scope(&self, site: Site, span: &Span) -> Result<Table> {
        let scope = self.lua.create_table()?;
        for local in site.version.outline.visible_locals(span) {
            let cell = site.chunk.cell(self.kit, site.version.ids.locals[local])?;
            scope.raw_set(site.version.outline.locals[local].name.as_str(), cell)?;
        }
        if let Some((names, holder)) = site.block {
            names.iter().try_for_each(|name| scope.raw_set(name.as_str(), holder))?;
        }
        Ok(scope)
    }

    /// Runs a span at its true line, with the file's locals. `value` is what the recorder holds for the fragment.
    pub fn run(&self, site: Site, span: &Span, fragment: Fragment, value: Value) -> Result<MultiValue> {
        let scope = self.scope(site, span)?;
        let names =
            scope.pairs().map(|pair| pair.map(|(name, _): (String, Value)| name)).collect::<Result<Vec<_>>>()?;
        let emitted = site.version.outline.emit_fragment(&site.version.ids, span, &names, fragment);
        let body = site.chunk.compile(self.lua, self.kit, &emitted, &scope)?;

        let recorder = site.chunk.recorder()?;
        let arguments = match recorder.raw_get::<Option<Table>>("arguments")? {
            Some(list) => (1..=list.raw_get::<usize>("n")?).map(|n| list.raw_get::<Value>(n)).collect::<Result<_>>()?,
            None => MultiValue::new(),
        };
        recorder.raw_set("value", value)?;
        let results = (self.call)(body.function(), arguments);
        recorder.raw_set("value", Value::Nil)?;
        let results = results?;
        self.take_in_writes()?;
        Ok(results)
    }
}
