//! Applying the files that have changed to a running game.

use std::fmt;

use super::{Failure, Reloader, UNDONE};
use crate::engine::api::Runtime;
use crate::engine::error::Error;
use crate::engine::game::Game;
use crate::engine::project::GamePath;
use crate::engine::script::loader::{self, Source};
use crate::engine::script::{Fault, Hook, Result, strict};

/// What [`Game::reload`](crate::Game::reload) did.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Reload {
    /// The files whose changes the game now has.
    pub applied: Vec<String>,
    /// What could not be applied, each with its file and the reason.
    pub notes: Vec<String>,
    /// Whether some of the change shows only after [`Game::restart`](crate::Game::restart).
    pub needs_restart: bool,
    /// Whether the game had failed to start, and has now started.
    pub started: bool,
}

impl fmt::Display for Reload {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self.applied.as_slice() {
            _ if self.started => f.write_str("started the game"),
            [] => f.write_str("nothing to reload"),
            files => write!(f, "reloaded {}", files.join(", ")),
        }?;
        self.notes.iter().try_for_each(|note| write!(f, "\n  {note}"))
    }
}

/// How far a reload got before it failed.
pub enum ReloadError {
    /// The game goes on as it was.
    NotApplied(Error),
    /// The change went in, and then the game's code failed: its `reloaded`, or a tab that is new.
    FailedAfter(Error),
}

/// As [`reload`], but a game that failed to start is started again.
pub fn reload_or_start(game: &mut Game) -> Result<Reload, Error> {
    if !game.has_started() {
        return game.restart().map(|()| Reload { started: true, ..Reload::default() });
    }
    reload(game).map_err(|(ReloadError::NotApplied(error) | ReloadError::FailedAfter(error))| error)
}

/// Applies every file that has changed to a game that has started.
pub fn reload(game: &mut Game) -> Result<Reload, ReloadError> {
    let mut report = game
        .guarded("the reload", |runtime| runtime.with_headroom(|| strict::relaxed(runtime, || apply(runtime))))
        .map_err(ReloadError::NotApplied)?
        .map_err(|fault| ReloadError::FailedAfter(Error::Script(fault.into_script_error().into())))?;
    let mut edited = game.project.clone();
    match edited.read_config() {
        Err(problem) => report.notes.push(problem),
        Ok(()) if edited.config == game.project.config => {}
        Ok(()) => {
            game.project = edited;
            report.notes.push("game.toml has changed, which needs a restart".into());
            report.needs_restart = true;
        }
    }
    if game.error().is_some() {
        game.runtime().forgive_next_frame();
    }
    game.settle(Ok(())).map_err(ReloadError::FailedAfter)?;
    Ok(report)
}

/// The text of a file that an error names.
pub fn source_text(game: &Game, file: &str) -> Option<String> {
    Some(String::from_utf8_lossy(&game.runtime().files.read_lua(&game_path(game.runtime(), file)?).ok()?).into())
}

/// The file that a chunk's name stands for, if it still exists.
fn game_path(runtime: &Runtime, file: &str) -> Option<GamePath> {
    let mut paths =
        [file.into(), format!("/{file}")].into_iter().filter_map(|path: String| GamePath::parse(&path).ok());
    paths.find(|path| runtime.files.is_file(path))
}

/// The outer error is for a change that was not applied, and the inner for code that failed once it had been.
fn apply(runtime: &Runtime) -> Result<Result<Reload>> {
    let mut report = Reload::default();
    let mut changed = runtime.files.take_changed();
    changed.extend(runtime.files.yield_to_edits());
    changed.sort();
    changed.dedup();
    runtime.run_hooks(Hook::Reload)?;
    let mut sources = Vec::new();
    for path in &changed {
        if path.extension() == "lua" {
            sources.extend(loader::read(runtime, path)?);
            continue;
        }
        match runtime.file_changed(path) {
            Ok(true) => report.applied.push(path.to_string()),
            Ok(false) => report.notes.push(format!("{path} has changed: the game gets it when it next reads the file")),
            Err(fault) => report.notes.push(format!("{path} was not reloaded: {fault}")),
        }
    }
    let added = run_new_tabs(runtime, &mut report);
    apply_code(runtime, sources, &mut report)?;
    let mut after = runtime.run_hooks(Hook::Reloaded).and(added?);
    if after.is_ok() && !report.applied.is_empty() {
        after = runtime.callback("reloaded", ());
    }
    Ok(after.map(|()| report))
}

/// The outer error is for a tab that does not compile, and the inner for one that fails as it runs.
fn run_new_tabs(runtime: &Runtime, report: &mut Reload) -> Result<Result<()>> {
    if !runtime.project().layout.is_codea() {
        return Ok(Ok(()));
    }
    // An entry file that cannot be read is halfway through being saved, and the next reload will see it.
    for source in loader::entry_chunks(runtime).unwrap_or_default() {
        if !runtime.loader.borrow().has_compiled(&source) && !source.text.is_empty() {
            if let Err(fault) = runtime.call::<()>(loader::compile(runtime, &source)?, ()) {
                return Ok(Err(fault));
            }
            report.applied.push(source.name);
        }
    }
    Ok(Ok(()))
}

fn apply_code(runtime: &Runtime, sources: Vec<Source>, report: &mut Reload) -> Result<()> {
    let Some(reloader) = runtime.tool::<Reloader>() else { return Ok(()) };
    let reloader = reloader.borrow();
    reloader.forget_failed(|file| game_path(runtime, file).is_none());
    let undone = |fault: Fault| {
        let mut error = fault.into_script_error();
        error.message = format!("{}\n{}", error.message, UNDONE);
        Fault::from(error)
    };
    match reloader.apply(&runtime.lua, sources, |function, arguments| runtime.call(function, arguments)) {
        Ok(done) => {
            report.applied.extend(done.applied);
            report.applied.dedup();
            report.notes.extend(done.notes);
            report.needs_restart = done.restart;
            Ok(())
        }
        Err(Failure::Syntax(message)) => Err(Fault::plain(message)),
        Err(Failure::Run(fault)) => Err(undone(fault)),
        Err(Failure::Internal(error)) => Err(undone(error.into())),
    }
}
