//! Applies edits to a running game's Lua, keeping its state. `docs/live-coding.md` has the rules.
//!
//! A file is never run twice. Its first run records its locals and the tables that its constructors built (`chunk`).
//! After an edit, the old and new source are paired part by part (`syntax`); live closures are given their new code
//! (`functions`); and the statements of all files are visited in the order in which they first ran (`statements`),
//! running those that are new or edited, patching tables, and recomputing what depends on a changed value. Every
//! write goes through a journal, so that an error can undo the lot.

mod assignments;
mod chunk;
mod classes;
mod deletions;
mod functions;
pub mod game;
mod journal;
mod lists;
mod places;
mod reuse;
mod session;
mod statements;
mod survey;
mod syntax;
mod tables;
mod watcher;

use std::cell::RefCell;
use std::rc::Rc;

use mlua::{Function, Lua, MultiValue};

use chunk::{Chunk, Kit, compile_plain};
use journal::Place;
use session::{File, Session};
use syntax::Outline;
use syntax::pairing::Pairing;
pub use watcher::Watcher;

use crate::engine::api::{Api, Runtime};
use crate::engine::script::loader::Source;
use crate::engine::script::{self, Hook};
use crate::tools::heap;

/// What to add to the message of an error that stopped a reload.
pub const UNDONE: &str = "The reload was undone. The effects of any functions that it called remain.";

/// How many runs of one file, as by `dofile`, follow its edits.
const MAX_RUNS: usize = 16;

#[derive(Debug, Default)]
pub struct Report {
    /// The names of the loaded files whose text had changed.
    pub applied: Vec<String>,
    /// What the running game does not show yet, each starting with a file and line.
    pub notes: Vec<String>,
    /// Whether a restart would show more.
    pub restart: bool,
}

/// After any of these the game is as it was.
#[derive(Debug)]
pub enum Failure<E> {
    /// A file does not compile, and nothing ran.
    Syntax(String),
    /// The game's code raised an error.
    Run(E),
    /// The reload itself failed, as when memory runs out.
    Internal(mlua::Error),
}

/// Has a reloadable game's code compiled so that it can be edited as it runs.
pub fn install(api: &Api) -> script::Result<()> {
    if api.runtime.settings().reloadable {
        api.compile_with(|runtime, source| Ok(Reloader::of(runtime)?.borrow().compile(&runtime.lua, source)?));
        // So that functions that have run only up to then can be told from the rest.
        api.on(Hook::Started, |runtime| Ok(heap::end_start(&runtime.lua)?));
    }
    Ok(())
}

/// The chunks of one Lua state.
struct Reloader {
    kit: Kit,
    chunks: RefCell<Vec<Rc<Chunk>>>,
    /// The sources of a reload that failed, which are part of the next.
    pending: RefCell<Vec<Source>>,
}

/// A chunk changes, and so is copied. The versions of its source never do.
impl Clone for Reloader {
    fn clone(&self) -> Self {
        let chunks = self.chunks.borrow().iter().map(|chunk| Rc::new(Chunk::clone(chunk))).collect();
        Reloader { kit: self.kit.clone(), chunks: RefCell::new(chunks), pending: self.pending.clone() }
    }
}

impl Reloader {
    /// It is made for the first chunk, when the globals are as the game will first see them.
    fn of(runtime: &Runtime) -> script::Result<Rc<RefCell<Self>>> {
        if let Some(reloader) = runtime.tool() {
            return Ok(reloader);
        }
        let note = Api::new(runtime).native("reload", |call| {
            Ok(journal::note(&call.table(1)?, &Place { holder: call.value(2), key: call.value(3) })?)
        })?;
        let (kit, builtins) = (Kit::new(&runtime.lua, note)?, runtime.lua.create_table()?);
        runtime.lua.globals().for_each(|name: mlua::Value, value: mlua::Value| builtins.raw_set(name, value))?;
        kit.lua_side()?.raw_set("builtins", builtins)?;
        runtime.add_tool(Reloader { kit, chunks: RefCell::default(), pending: RefCell::default() });
        Self::of(runtime)
    }

    /// Drops the edits that failed to apply to files that are `gone`, by name, so that they hold up no others.
    pub fn forget_failed(&self, gone: impl Fn(&str) -> bool) {
        self.pending.borrow_mut().retain(|source| !gone(&source.name));
    }

    /// Compiles a chunk for one run.
    pub fn compile(&self, lua: &Lua, source: &Source) -> mlua::Result<Function> {
        let runs = self.runs_of(source);
        let known = runs.last().filter(|run| run.has_text(&source.text)).and_then(|run| run.current());
        let outline =
            known.map(|version| version.outline.clone()).or_else(|| Outline::parse(&source.text).map(Rc::new));
        let (chunk, function) = Chunk::new(lua, &self.kit, source, outline)?;
        let mut chunks = self.chunks.borrow_mut();
        if runs.len() >= MAX_RUNS {
            chunks.retain(|chunk| !Rc::ptr_eq(chunk, &runs[0]));
            runs[0].drop_recorder()?;
        }
        chunks.push(Rc::new(chunk));
        Ok(function)
    }

    /// Applies all of the changes or none. `call` runs the game's code. No function of the game may be running.
    pub fn apply<E>(
        &self,
        lua: &Lua,
        changed: Vec<Source>,
        call: impl Fn(&Function, MultiValue) -> Result<MultiValue, E>,
    ) -> Result<Report, Failure<E>> {
        let mut sources = self.pending.take();
        sources.retain(|pending| changed.iter().all(|source| source.id != pending.id));
        sources.extend(changed);

        let game_error = RefCell::new(None);
        let call = |function: &Function, arguments| {
            call(function, arguments).map_err(|error| {
                game_error.replace(Some(error));
                mlua::Error::external(session::GameFailed)
            })
        };
        let mut report = Report::default();
        let outcome = self.revise(lua, &sources, &mut report).and_then(|files| match files {
            Some(files) => Session::apply(lua, &self.kit, &self.kit.lua_side()?.raw_get("builtins")?, &files, &call),
            None => Ok(Vec::new()),
        });
        match outcome {
            Ok(notes) => {
                report.notes.extend(notes);
                Ok(Report { restart: !report.notes.is_empty(), ..report })
            }
            Err(error) => {
                self.pending.replace(sources);
                Err(match (error, game_error.take()) {
                    (mlua::Error::SyntaxError { message, .. }, _) => Failure::Syntax(message),
                    (error, Some(cause)) if error.downcast_ref::<session::GameFailed>().is_some() => {
                        Failure::Run(cause)
                    }
                    (error, _) => Failure::Internal(error),
                })
            }
        }
    }

    fn runs_of(&self, source: &Source) -> Vec<Rc<Chunk>> {
        self.chunks.borrow().iter().filter(|chunk| chunk.id == source.id).cloned().collect()
    }

    /// Compiles the new text of every chunk that has any, and pairs it with the old. `None` if there is none.
    fn revise(&self, lua: &Lua, sources: &[Source], report: &mut Report) -> mlua::Result<Option<Vec<File>>> {
        let chunks = self.chunks.borrow().clone();
        let mut files = Vec::new();
        for (index, chunk) in chunks.iter().enumerate() {
            let is_latest = chunks[index + 1..].iter().all(|later| later.id != chunk.id);
            let source = sources.iter().find(|source| source.id == chunk.id && !chunk.has_text(&source.text));
            let revision = source.and_then(|source| {
                let (old, outline) = (chunk.current()?, Rc::new(Outline::parse(&source.text)?));
                let pairing = Pairing::new(&old.outline, &outline);
                Some((Rc::new(chunk.revise(lua, &self.kit, &old, outline, &pairing).ok()?), pairing))
            });
            match source {
                Some(source) if revision.is_none() => {
                    compile_plain(lua, &source.name, &source.text)?;
                    report
                        .notes
                        .push(format!("{}:1: this file is too close to Lua's limits to be reloaded", chunk.name));
                }
                Some(_) if !report.applied.contains(&chunk.name) => report.applied.push(chunk.name.clone()),
                _ => {}
            }
            if let Some(old) = chunk.current() {
                let (new, pairing) = revision.unwrap_or_else(|| (old.clone(), Pairing::identity(&old.outline)));
                files.push(File { chunk: chunk.clone(), old, new, pairing, is_latest });
            }
        }
        Ok(Some(files).filter(|_| !report.applied.is_empty()))
    }
}
