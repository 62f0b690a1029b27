//! The live-coding actions: reloading on save, restarting, replaying and screenshots.

use std::path::{Path, PathBuf};
use std::sync::mpsc::Sender;
use std::time::Instant;

use super::Session;
use crate::engine::error::Error;
use crate::engine::game::{Game, Reload};
use crate::engine::input::{Button, Event};
use crate::engine::outputs::Kind;
use crate::hosts::window::link::{Command, Report, Tone, bounded};
use crate::hosts::window::pacing::Pacer;
use crate::tools::reload::{self, Watcher};

impl Session {
    /// Starts watching the source folder, if the game is one that reloads.
    pub(super) fn watch(&mut self, commands: Sender<Command>) -> Option<Watcher> {
        let runtime = self.game.runtime();
        let folder = runtime.project().source.location().filter(|_| runtime.settings().reloadable)?.to_owned();
        let watchdog = runtime.watchdog.clone();
        let watcher = Watcher::new(&[folder], move |paths| {
            // The fix for an endless `setup` must not wait out its whole minute.
            let is_urgent =
                paths.iter().any(|path| path.extension().is_some_and(|end| end == "lua")) && watchdog.shorten();
            let _ = commands.send(if is_urgent { Command::Reload } else { Command::FilesChanged(paths) });
        });
        let warn =
            |error| self.announce(Tone::Warning, &format!("saving will not reload the game ({error}); type :reload"));
        watcher.map_err(warn).ok()
    }

    /// Whatever has failed is tried again at a save, so a file that only happens to be written in the game's folder, such
    /// as a recording, a log or the game's own saves, must not count as one.
    pub(super) fn files_changed(&mut self, paths: &[PathBuf]) {
        let is_output = |path: &Path| path.extension().is_some_and(|end| end == "sav") || Kind::of(path).is_some();
        let is_save = |path: &PathBuf| self.game.runtime().files.would_notice(path) && !is_output(path);
        if !(self.failed || self.refused) || paths.iter().any(is_save) {
            self.reload();
        }
    }

    pub(super) fn reload(&mut self) {
        if !self.game.has_started() {
            return self.restart(Game::restart);
        }
        let result = self.game.reload();
        self.mirror.update(&self.game, true);
        self.show_notices();
        match result {
            Ok(report) => {
                self.set_banner(None);
                self.announce_reload(&report);
                // A file that the game never read, such as one that was missing, may be the fix too.
                if self.failed {
                    self.recover();
                }
            }
            // The change went in, and then the game's own `reloaded` failed.
            Err(Error::Script(error)) if !error.traceback.is_empty() && !error.message.contains(reload::UNDONE) => {
                self.set_banner(None);
                self.settle(Err(Error::Script(error)));
            }
            Err(error) => self.refuse(&error),
        }
    }

    fn announce_reload(&mut self, report: &Reload) {
        if report.applied.is_empty() && report.notes.is_empty() {
            return;
        }
        let mut lines = report.notes.clone();
        if !report.applied.is_empty() {
            lines.insert(0, format!("reloaded {}", report.applied.join(", ")));
        }
        if report.needs_restart {
            lines.push("F5 restarts; F6 restarts and replays your input".into());
        }
        self.announce(if report.notes.is_empty() { Tone::Good } else { Tone::Warning }, &lines.join("\n"));
    }

    /// Puts up the banner: a change was not applied, and the game goes on as it was.
    fn refuse(&mut self, error: &Error) {
        eprintln!("error: {error}");
        let problem = error.headline();
        self.log(Tone::Error, &problem);
        self.set_banner(Some(bounded(&problem)));
    }

    fn set_banner(&mut self, problem: Option<String>) {
        self.refused = problem.is_some();
        self.window.report(Report::Banner(problem));
    }

    pub(super) fn restart(&mut self, restart: fn(&mut Game) -> Result<(), Error>) {
        let result = restart(&mut self.game);
        if let Err(error @ Error::Project(_)) = &result {
            return self.refuse(error);
        }
        self.catching_up = false;
        self.pacer = Pacer::new(self.game.fps().into(), Instant::now());
        self.set_banner(None);
        self.window.report(Report::Tests(Vec::new()));
        self.mirror.frame_ran();
        if result.is_ok() {
            self.recover();
            self.announce(Tone::Good, "restarted");
        }
        self.settle(result);
        // A paused game would otherwise go on showing the run that has ended.
        if self.paused && !self.failed {
            self.step();
        }
    }

    pub(super) fn replay(&mut self) {
        self.restart(Game::restart_and_replay);
        self.catching_up = self.game.is_replaying() && !self.failed;
    }

    /// Hands the game back to the player, who is not holding what the recording was.
    pub(super) fn end_replay(&mut self) {
        self.catching_up = false;
        Button::all().filter(|button| !button.is_on_gamepad()).for_each(|button| self.game.send(Event::Up(button)));
        self.game.send(Event::Focus(self.focused));
        if self.game.has_real_saves() {
            self.announce(Tone::Good, "the replay is over; play on");
        } else {
            self.announce(Tone::Warning, "the replay is over; the game goes on with a copy of the recording's saves");
        }
    }

    /// Saves the frame to `file`, or else beside the saves, where it is neither watched nor shipped.
    pub(super) fn screenshot(&mut self, file: Option<&Path>) {
        let file = file.map_or_else(|| self.new_screenshot_path(), Path::to_owned);
        match self.game.screenshot(&file) {
            Ok(()) => self.announce(Tone::Good, &format!("saved {}", file.display())),
            Err(error) => self.announce(Tone::Error, &error.to_string()),
        }
    }

    fn new_screenshot_path(&self) -> PathBuf {
        let folder = self.game.save_folder().unwrap_or_default().join("screenshots");
        // If the folder cannot be made, writing the file fails and says why.
        let _ = std::fs::create_dir_all(&folder);
        let mut names = (1u32..).map(|number| folder.join(format!("{number:03}.png")));
        names.find(|path| !path.exists()).expect("the numbers do not run out")
    }
}
