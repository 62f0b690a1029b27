//! Giving the game its files as they are now: reloading on save, and restarting.

use std::path::{Path, PathBuf};
use std::sync::mpsc::{Receiver, Sender, channel};
use std::thread;

use super::messages::{Message, Report, Request, Tone};
use super::{Live, announce, log, recover, report};
use crate::engine::error::Error;
use crate::engine::game::Game;
use crate::engine::outputs::Kind;
use crate::engine::script::{GAME_STACK, Watchdog};
use crate::hosts::session::{Command, Session};
use crate::hosts::window::overlay::sketch::bounded;
use crate::tools::console;
use crate::tools::reload::Watcher;
use crate::tools::reload::game::{self, Rehearsed, Reload, ReloadError, Revision};

/// A reload whose start-up is being run.
pub struct Waiting {
    revision: Revision,
    result: Receiver<Rehearsed>,
    /// Whether it was a command, and not a save.
    pub was_asked_for: bool,
    _stopper: Stopper,
}

/// Ends a start-up that nothing waits for any more.
struct Stopper(Watchdog);

impl Drop for Stopper {
    fn drop(&mut self) {
        self.0.stop();
    }
}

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
        let needs_a_save = session.has_failed() || self.refused || self.reloading.is_some();
        if (!needs_a_save && !self.travel.timeline.is_visiting() || paths.iter().any(is_save))
            && !self.save_during_visit(session)
        {
            self.reload(session, false);
        }
    }

    /// If start-up must be run again, that is done on a thread of its own while the game plays on.
    pub(super) fn reload(&mut self, session: &mut Session, was_asked_for: bool) {
        if !session.game.has_started() {
            return self.restart(session, Game::restart);
        }
        let was_asked_for = self.reloading.take().is_some_and(|earlier| earlier.was_asked_for) || was_asked_for;
        let (revision, rehearsals) = match game::begin(&mut session.game) {
            Ok(begun) => begun,
            Err(error) => return self.refuse(session, &error),
        };
        if rehearsals.is_empty() {
            return self.apply(session, revision, Ok(Vec::new()));
        }
        let (watchdog, commands, (sender, result)) = (session.game.host().watchdog(), self.commands.clone(), channel());
        watchdog.allow_at_least(session.game.options().patience);
        let stopper = Stopper(watchdog.clone());
        let rehearse = move || {
            let _ = sender.send(rehearsals.run(&crate::tools::areas(), &watchdog));
            let _ = commands.send(Request::Rehearsed.into());
        };
        thread::Builder::new()
            .name("rehearsal".into())
            .stack_size(GAME_STACK)
            .spawn(rehearse)
            .expect("a thread can start");
        report(session, Report::Reloaded(Some(Message::new(Tone::Plain, "reloading…"))));
        self.reloading = Some(Waiting { revision, result, was_asked_for, _stopper: stopper });
    }

    pub(super) fn finish_reload(&mut self, session: &mut Session) {
        // The news may be of a reload that a later one has taken the place of.
        let rehearsed = self.reloading.as_ref().and_then(|waiting| waiting.result.try_recv().ok());
        let Some((rehearsed, waiting)) = rehearsed.and_then(|rehearsed| Some((rehearsed, self.reloading.take()?)))
        else {
            return;
        };
        if waiting.revision.is_outdated(&session.game) {
            self.reload(session, waiting.was_asked_for);
        } else {
            self.apply(session, waiting.revision, rehearsed);
        }
    }

    fn apply(&mut self, session: &mut Session, revision: Revision, rehearsed: Rehearsed) {
        let (fps, was_rehearsed) = (session.game.fps(), !rehearsed.as_ref().is_ok_and(Vec::is_empty));
        let result = revision.finish(&mut session.game, rehearsed);
        self.mirror.update(session);
        if session.game.fps() != fps {
            session.follow_pace();
            report(session, Report::Fps(session.game.fps()));
        }
        match result {
            Ok(done) => {
                self.set_banner(session, None);
                announce_reload(session, &done, was_rehearsed);
                if !done.applied.is_empty() {
                    self.travel.timeline.mark_reload(&session.game);
                    self.profiling.forget_names();
                }
                self.show_bar(session);
                // A file that the game never read, such as one that was missing, may be the fix too.
                if session.has_failed() {
                    recover(session);
                }
            }
            Err(ReloadError::FailedAfter(error)) => {
                self.set_banner(session, None);
                report(session, Report::Reloaded(None));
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
        self.reloading = None;
        self.forget_past(session);
        self.set_banner(session, None);
        report(session, Report::Reloaded(None));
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
        report(session, Report::Reloaded(None));
        self.set_banner(session, Some(bounded(&problem)));
    }

    fn set_banner(&mut self, session: &mut Session, problem: Option<String>) {
        self.refused = problem.is_some();
        report(session, Report::Banner(problem));
    }
}

fn announce_reload(session: &mut Session, done: &Reload, was_rehearsed: bool) {
    let applied = (!done.applied.is_empty()).then(|| format!("reloaded {}", done.applied.join(", ")));
    let advice = done.needs_restart.then(|| "F5 restarts; F6 restarts and replays your input".to_owned());
    let text = applied.into_iter().chain(done.notes.clone()).chain(advice).collect::<Vec<_>>().join("\n");
    let tone = if done.notes.is_empty() { Tone::Good } else { Tone::Warning };
    if !text.is_empty() {
        eprintln!("{text}");
        log(session, tone, &text);
    }
    if !text.is_empty() || was_rehearsed {
        report(session, Report::Reloaded((!text.is_empty()).then(|| Message::new(tone, text))));
    }
}
