//! Starting the game's thread, and ending it whatever its script is doing.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::mpsc::{Receiver, Sender, channel};
use std::time::{Duration, Instant};

use super::link::{Inbox, News, ToWindow};
use super::{Outcome, PlugIn, Settings, game_loop};
use crate::engine::error::Error;
use crate::engine::game::{Game, Remote, TIME_TO_CLOSE};
use crate::engine::script::GAME_STACK;
use crate::hosts::session::{Command, Looks, Session};

/// How long a game has to end once it is interrupted. A script inside a call that cannot be interrupted is left behind.
const TIME_TO_UNWIND: Duration = Duration::from_secs(2);

const PANICKED: &str = "the engine has failed";

pub struct GameThread {
    commands: Sender<Command>,
    remote: Remote,
}

/// A game that is being made. If this is dropped, none of its code ever runs.
pub struct Preparing {
    commands: Sender<Command>,
    made: Receiver<Result<(Remote, Looks), String>>,
    go: Sender<ToWindow>,
}

impl Preparing {
    pub fn spawn(
        settings: Settings,
        plug_in: Option<PlugIn>,
        make: impl FnOnce() -> Result<Game, Error> + Send + 'static,
    ) -> Result<Self, String> {
        let (commands, orders) = channel();
        let (announce, made) = channel();
        let (go, opened) = channel::<ToWindow>();
        let to_self = commands.clone();
        let work = move || {
            let game = make();
            let _ = announce.send(game.as_ref().map(|game| (game.remote(), Looks::of(game))).map_err(Error::to_string));
            let (Ok(game), Ok(window)) = (game, opened.recv()) else { return };
            let play = AssertUnwindSafe(|| {
                let mut session = Session::new(game, settings.plan);
                if let Some(plug_in) = plug_in {
                    plug_in(&mut session, to_self);
                }
                game_loop::play(session, &settings, &window, &orders)
            });
            window.send(News::Ended(catch_unwind(play).unwrap_or_else(|_| Outcome::Failed(PANICKED.into()))));
        };
        let thread = std::thread::Builder::new().name("game".into()).stack_size(GAME_STACK).spawn(work);
        thread.map_err(|error| format!("cannot start the game's thread: {error}"))?;
        Ok(Self { commands, made, go })
    }

    /// Waits until the game is made, and sets it going.
    pub fn start(self, window: ToWindow) -> Result<(GameThread, Looks), String> {
        let (remote, looks) = self.made.recv().map_err(|_| PANICKED)??;
        self.go.send(window).map_err(|_| PANICKED)?;
        Ok((GameThread { commands: self.commands, remote }, looks))
    }
}

impl GameThread {
    pub fn send(&self, command: Command) {
        // A game that has ended has said so, and needs no more commands.
        let _ = self.commands.send(command);
    }

    /// Asks the game to end, and makes it if it takes too long or the user insists.
    pub fn stop(&self, inbox: &Inbox) -> Outcome {
        self.remote.ask_to_close();
        self.send(Command::Quit);
        // The system may not wait for a slow frame before it kills the process.
        self.remote.flush_saves();
        self.wait_for_end(inbox, TIME_TO_CLOSE).unwrap_or_else(|| {
            self.remote.watchdog.stop();
            self.remote.flush_saves();
            self.wait_for_end(inbox, TIME_TO_UNWIND).unwrap_or(Outcome::Finished)
        })
    }

    fn wait_for_end(&self, inbox: &Inbox, patience: Duration) -> Option<Outcome> {
        let deadline = Instant::now() + patience;
        loop {
            // The game may be waiting for its last frame to be taken.
            inbox.take_frame();
            match inbox.next_within(deadline.checked_duration_since(Instant::now())?)? {
                News::Ended(outcome) => return Some(outcome),
                News::Interrupted if self.remote.ask_to_close() => return None,
                _ => {}
            }
        }
    }
}

/// However the window's thread ends, a panic included, no save is lost.
impl Drop for GameThread {
    fn drop(&mut self) {
        self.remote.flush_saves();
    }
}
