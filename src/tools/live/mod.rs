//! The author's tools beside a game in a window: reloading on save, the consoles' lines, and what the F-keys ask for.
//!
//! [`Live`] plugs in to the session, on the game's thread. It speaks to the overlay only through [`messages`].

mod console;
mod failure;
pub mod messages;
mod mirror;
mod reloading;
mod terminal;

use std::collections::VecDeque;
use std::path::PathBuf;
use std::sync::mpsc::Sender;

use self::messages::{Message, Origin, Report, Request, Tone};
use self::mirror::Mirror;
pub use self::terminal::listen as listen_to_terminal;
use crate::engine::game::Game;
use crate::hosts::session::{Command, Happening, Parcel, Session, Tool};
use crate::tools::reload::Watcher;

pub struct Live {
    mirror: Mirror,
    /// Whether the last save was not applied.
    refused: bool,
    /// The start of a statement from the terminal that needs more lines.
    unfinished: String,
    /// The reload that is waiting for its start-up, and the lines and commands that are waiting for that.
    reloading: Option<reloading::Waiting>,
    queued: VecDeque<Request>,
    commands: Sender<Command>,
    _watcher: Option<Watcher>,
}

impl Tool for Live {
    fn obey(&mut self, session: &mut Session, request: Parcel) {
        match *request.downcast().expect("a tool's command holds a request") {
            // What is typed after `:reload` must find it done.
            line @ Request::Line(..) if self.reloading.as_ref().is_some_and(|waiting| waiting.was_asked_for) => {
                self.queued.push_back(line)
            }
            request => self.take(session, request),
        }
        // The session orders them among the steps that they may ask for.
        if self.reloading.is_none() {
            self.queued.drain(..).rev().for_each(|request| session.send_first(request.into()));
        }
    }

    fn hear(&mut self, session: &mut Session, happening: Happening) {
        match happening {
            Happening::Began => {
                report(session, Report::Fps(session.game.fps()));
                self.mirror.frame_ran();
                self.mirror.update(session);
            }
            Happening::FrameRan => {
                self.mirror.frame_ran();
                if self.mirror.is_due() || !session.is_running() {
                    self.mirror.update(session);
                }
            }
            Happening::Failed { error, repeated } => {
                if !repeated {
                    log(session, Tone::Error, &error.headline());
                }
                report(session, Report::Failure(Some(failure::describe(&session.game, &error))));
            }
            Happening::ReplayEnded if session.game.has_real_saves() => {
                announce(session, Tone::Good, "the replay is over; play on");
            }
            Happening::ReplayEnded => {
                let text = "the replay is over; the game goes on with a copy of the recording's saves";
                announce(session, Tone::Warning, text);
            }
        }
    }
}

impl Live {
    /// Call it before any of the game's code runs. `commands` leads to the session, from any thread.
    pub fn plug_in(session: &mut Session, commands: Sender<Command>) {
        let (mirror, _watcher) = (Mirror::new(&session.game), reloading::watch(session, commands.clone()));
        let (refused, unfinished, reloading, queued) = Default::default();
        session.tool = Some(Box::new(Live { mirror, refused, unfinished, reloading, queued, commands, _watcher }));
    }

    fn take(&mut self, session: &mut Session, request: Request) {
        match request {
            Request::Line(line, origin) => self.take_line(session, &line, origin),
            Request::Command(command) => self.run_command(session, command, Origin::Window),
            Request::Complete(name) => console::complete(session, name),
            Request::FilesChanged(paths) => self.files_changed(session, &paths),
            Request::Rehearsed => self.finish_reload(session),
            Request::TogglePause if session.has_failed() => self.try_again(session),
            Request::TogglePause => self.set_paused(session, !session.is_paused()),
            Request::ShowParameters(shown) => self.mirror.show_parameters(session, shown),
            Request::ChangeParameter(change) => {
                self.mirror.parameter_changed();
                session.game.send(change);
            }
        }
    }

    fn set_paused(&mut self, session: &mut Session, paused: bool) {
        session.set_paused(paused);
        report(session, Report::Paused(paused));
        self.mirror.update(session);
    }

    /// Lets the next frame run, whether or not anything has been mended.
    fn try_again(&mut self, session: &mut Session) {
        if session.game.has_started() {
            session.game.undo_if_mended();
            recover(session);
        } else {
            self.restart(session, Game::restart);
        }
    }
}

fn recover(session: &mut Session) {
    session.recover();
    report(session, Report::Failure(None));
}

/// Saves the frame to `file`, or else beside the saves, where it is neither watched nor shipped.
fn screenshot(session: &mut Session, file: Option<PathBuf>) {
    let file = file.unwrap_or_else(|| new_screenshot_path(&session.game));
    match session.game.screenshot(&file) {
        Ok(()) => announce(session, Tone::Good, &format!("saved {}", file.display())),
        Err(error) => announce(session, Tone::Error, &error.to_string()),
    }
}

fn new_screenshot_path(game: &Game) -> PathBuf {
    let folder = game.save_folder().unwrap_or_default().join("screenshots");
    // If the folder cannot be made, writing the file fails and says why.
    let _ = std::fs::create_dir_all(&folder);
    let mut names = (1u32..).map(|number| folder.join(format!("{number:03}.png")));
    names.find(|path| !path.exists()).expect("the numbers do not run out")
}

/// Tells the author something on the terminal, in a notice and in the console.
fn announce(session: &mut Session, tone: Tone, text: &str) {
    eprintln!("{text}");
    log(session, tone, text);
    report(session, Report::Notice(Message::new(tone, text)));
}

fn log(session: &mut Session, tone: Tone, text: &str) {
    report(session, Report::Log { cleared: false, messages: vec![Message::new(tone, text)] });
}

fn report(session: &mut Session, report: Report) {
    session.report(Box::new(report));
}
