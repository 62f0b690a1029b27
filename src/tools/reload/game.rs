//! Reloading a game: all at once, or in two steps with its start-up rehearsed in between.

pub use super::plan::Rehearsals;
use super::plan::{Reloads, plan};
pub use super::revision::{Rehearsed, Reload, ReloadError, Revision};
use super::startup::loading::game_path;
use crate::engine::error::Error;
use crate::engine::game::Game;

/// Applies every file that has changed, waiting for whatever that takes. A game that failed to start is started again.
pub fn reload_or_start(game: &mut Game) -> Result<Reload, Error> {
    if !game.has_started() {
        return game.restart().map(|()| Reload { started: true, ..Reload::default() });
    }
    let (revision, rehearsals) = begin(game)?;
    let rehearsed = if rehearsals.is_empty() {
        Ok(Vec::new())
    } else {
        let allowed = Reloads::patience(game.runtime());
        let watchdog = game.host().watchdog();
        watchdog.allow_at_least(game.options().patience);
        watchdog.limit("the reload", allowed, || rehearsals.run(&game.runtime().extra_areas, &watchdog))
    };
    revision.finish(game, rehearsed).map_err(|(ReloadError::NotApplied(error) | ReloadError::FailedAfter(error))| error)
}

/// Reads what has changed in a game that has started. An error leaves the game as it was.
pub fn begin(game: &mut Game) -> Result<(Revision, Rehearsals), Error> {
    game.undo_failed_frames();
    game.note_change();
    let (mut project, mut report) = (game.project.clone(), Reload::default());
    if let Err(problem) = project.read_config() {
        (project, report.notes) = (game.project.clone(), vec![problem]);
    }
    game.guarded("the reload", |runtime| runtime.with_headroom(|| plan(game, project, report)))
}

/// The text of a file that an error names.
pub fn source_text(game: &Game, file: &str) -> Option<String> {
    Some(String::from_utf8_lossy(&game.runtime().files.read_lua(&game_path(game.runtime(), file)?).ok()?).into())
}
