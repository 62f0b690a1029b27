//! Giving the game its files as they are now: reloading on save, and restarting.

use std::path::{Path, PathBuf};
use std::sync::mpsc::Sender;

use super::messages::{Report, Request, Tone};
use super::{Live, announce, log, recover, report};
use crate::engine::error::Error;
use crate::engine::game::Game;
use crate::engine::outputs::Kind;
use crate::hosts::session::{Command, Session};
use crate::hosts::window::overlay::sketch::bounded;
use crate::tools::console;
use crate::tools::reload::Watcher;
use crate::tools::reload::game::{Reload, ReloadError, reload};

/// Starts watching the source folder, if the game is one that reloads.
pub fn watch(session: &mut Session, commands: Sender<Command>) -> Option<Watcher> {
    let runtime = session.game.runtime();
    let folder = runtime.project().source.location().filter(|_| runtime.settings().reloadable)?.to_owned();
    let watchdog = runtime.watchdog.clone();
    let watcher = Watcher::new(&[folder], move |paths| {
        // The fix for an endless `setup` must not wait out its whole minute.
        let is_urgent = paths.iter().any(|path| path.extension().is_some_and(|end| end == "lua")) && watchdog.shorten();
        let reload = Request::Command(console::Command::Reload);
        let _ = commands.send(if is_urgent { reload } else { Request::FilesChanged(paths) }.into());
    });
    let warn =
        |error| announce(session, Tone::Warning, &format!("saving will not reload the game ({error}); type :reload"));
    watcher.map_err(warn).ok()
}

impl Live {
    /// Whatever has failed is tried again at a save, so a file that only happens to be written in the game's folder, such
    /// as a recording, a log or the game's own saves, must not count as one.
    pub(super) fn files_changed(&mut self, session: &mut Session, paths: &[PathBuf]) {
        let is_output = |path: &Path| path.extension().is_some_and(|end| end == "sav") || Kind::of(path).is_some();
        let is_save = |path: &PathBuf| session.game.runtime().files.would_notice(path) && !is_output(path);
        if !(session.has_failed() || self.refused) || paths.iter().any(is_save) {
            self.reload(session);
        }
    }

    pub(super) fn reload(&mut self, session: &mut Session) {
        if !session.game.has_started() {
            return self.restart(session, Game::restart);
        }
        let result = reload(&mut session.game);
        self.mirror.update(session);
        match result {
            Ok(done) => {
                self.set_banner(session, None);
                announce_reload(session, &done);
                // A file that the game never read, such as one that was missing, may be the fix too.
                if session.has_failed() {
                    recover(session);
                }
            }
            Err(ReloadError::FailedAfter(error)) => {
                self.set_banner(session, None);
                session.fail(error);
            }
            Err(ReloadError::NotApplied(error)) => self.refuse(session, &error),
        }
    }

    pub(super) fn restart(&mut self, session: &mut Session, restart: fn(&mut Game) -> Result<(), Error>) {
        let started = restart(&mut session.game);
        if let Err(error @ Error::Project(_)) = &started {
            return self.refuse(session, error);
        }
        self.set_banner(session, None);
        report(session, Report::Tests(Vec::new()));
        if started.is_ok() {
            report(session, Report::Failure(None));
            announce(session, Tone::Good, "restarted");
        }
        session.begin(started);
    }

    /// Puts up the banner: a change was not applied, and the game goes on as it was.
    fn refuse(&mut self, session: &mut Session, error: &Error) {
        eprintln!("error: {error}");
        let problem = error.headline();
        log(session, Tone::Error, &problem);
        self.set_banner(session, Some(bounded(&problem)));
    }

    fn set_banner(&mut self, session: &mut Session, problem: Option<String>) {
        self.refused = problem.is_some();
        report(session, Report::Banner(problem));
    }
}

fn announce_reload(session: &mut Session, done: &Reload) {
    if done.applied.is_empty() && done.notes.is_empty() {
        return;
    }
    let mut lines = done.notes.clone();
    if !done.applied.is_empty() {
        lines.insert(0, format!("reloaded {}", done.applied.join(", ")));
    }
    if done.needs_restart {
        lines.push("F5 restarts; F6 restarts and replays your input".into());
    }
    announce(session, if done.notes.is_empty() { Tone::Good } else { Tone::Warning }, &lines.join("\n"));
}
