//! The game's thread: runs frames at their pace, obeys the window's commands and reports back.

mod console;
mod failure;
mod live;
mod mirror;

use std::sync::mpsc::{Receiver, Sender};
use std::time::{Duration, Instant};

use self::mirror::Mirror;
use super::gamepads::Gamepads;
use super::link::{Command, Frame, Message, Report, ToWindow, Tone};
use super::pacing::Pacer;
use super::{Outcome, Settings, terminal};
use crate::engine::error::Error;
use crate::engine::game::Game;
use crate::engine::input::Event;
use crate::hosts::crash_report;

/// The longest that a command waits in a game with a low frame rate.
const LONGEST_SLEEP: Duration = Duration::from_millis(20);
/// How long the first frame waits for the window to open, so that the game's first moments are not played unseen.
const TIME_TO_OPEN: Duration = Duration::from_secs(2);
/// How often a replay that is catching up shows where it is.
const GLIMPSE: Duration = Duration::from_millis(33);

struct Session {
    game: Game,
    settings: Settings,
    window: ToWindow,
    mirror: Mirror,
    pacer: Pacer,
    /// Calls of `draw`, over all restarts.
    frames: u64,
    paused: bool,
    /// Whether the game is stopped under the error screen.
    failed: bool,
    /// Whether the last save was not applied.
    refused: bool,
    /// The last error printed, so that one that comes back at once is printed only once.
    last_error: String,
    /// Whether a replay is running at full speed, to get back to where the player was.
    catching_up: bool,
    last_shown: Instant,
    /// The start of a statement from the terminal that needs more lines.
    unfinished: String,
    /// A restarted game is told where the mouse is without waiting for it to move.
    mouse: Option<Event>,
    gamepads: Option<Gamepads>,
    focused: bool,
    quitting: bool,
}

/// Plays `game` to its end. `to_self` sends to `commands`.
pub fn play(
    game: Game,
    settings: Settings,
    window: ToWindow,
    commands: &Receiver<Command>,
    to_self: Sender<Command>,
) -> Outcome {
    let now = Instant::now();
    let mut session = Session {
        mirror: Mirror::new(&game, window.clone(), settings.developer),
        pacer: Pacer::new(game.fps().into(), now),
        game,
        settings,
        window,
        frames: 0,
        paused: false,
        failed: false,
        refused: false,
        last_error: String::new(),
        catching_up: false,
        last_shown: now,
        unfinished: String::new(),
        mouse: None,
        gamepads: None,
        focused: true,
        quitting: false,
    };
    // A run with a frame count is a script's, whose standard input is not meant for the game.
    if session.settings.developer && session.settings.frames.is_none() {
        terminal::listen(to_self.clone());
    }
    let _watcher = session.watch(to_self);
    let started = session.game.start();
    // Once `willClose` has failed to save, there is no window left to say so in.
    if !session.settings.developer
        && session.game.runtime().lua.globals().raw_get::<mlua::Function>("willClose").is_ok()
    {
        session.game.runtime().files.store().probe();
    }
    session.settle(started);
    session.run(commands);
    session.finish()
}

impl Session {
    fn run(&mut self, commands: &Receiver<Command>) {
        if self.is_running() && !self.is_over() {
            self.step();
        }
        // Finding the gamepads can be slow, so it is done while the window opens.
        self.gamepads = Some(Gamepads::open());
        self.window.frame_taken(TIME_TO_OPEN);
        self.pacer.skip_to(Instant::now());

        while !self.is_over() {
            if let Ok(command) = commands.try_recv() {
                self.obey(command);
            } else if !self.is_running() {
                self.game.set_paused(true);
                self.obey(commands.recv().unwrap_or(Command::Quit));
                self.game.set_paused(!self.is_running());
                self.pacer.skip_to(Instant::now());
            } else if self.wait_for_turn() {
                self.step();
            }
        }
    }

    fn is_running(&self) -> bool {
        !self.failed && (!self.paused || self.catching_up)
    }

    fn is_over(&self) -> bool {
        let counted_out = self.settings.frames.is_some_and(|frames| self.frames >= frames || self.failed);
        self.quitting || counted_out || self.game.wants_to_close()
    }

    /// Says whether a frame is due, or else waits a little. It sleeps, because on Windows a channel's time-out is
    /// rounded to 16 ms.
    fn wait_for_turn(&mut self) -> bool {
        let now = Instant::now();
        if self.settings.uncapped || self.catching_up {
            self.pacer.skip_to(now);
            return true;
        }
        let wait = self.pacer.wait(now);
        if wait.is_zero() {
            self.pacer.start_frame(now);
        } else {
            std::thread::sleep(wait.min(LONGEST_SLEEP));
        }
        wait.is_zero()
    }

    fn step(&mut self) {
        self.read_devices();
        let (started, was_replaying) = (Instant::now(), self.game.is_replaying());
        let result = self.game.step();
        let script_time = started.elapsed();
        self.frames += 1;
        if result.is_ok() {
            self.last_error.clear();
        }
        self.mirror.frame_ran();
        self.settle(result);
        if was_replaying && !self.game.is_replaying() {
            self.end_replay();
        }
        // The window keeps the last whole frame under the error screen.
        if !self.failed && (!self.catching_up || self.last_shown.elapsed() > GLIMPSE) {
            self.show(script_time);
        }
    }

    fn read_devices(&mut self) {
        let game_is_new = self.game.runtime().frame() == 0;
        if game_is_new {
            self.resend_mouse();
        }
        if let Some(gamepads) = &mut self.gamepads {
            gamepads.poll(self.focused, game_is_new).into_iter().for_each(|event| self.game.send(event));
        }
    }

    fn show(&mut self, script_time: Duration) {
        let frame =
            Frame { picture: self.game.picture(), script_time, lua_bytes: self.game.runtime().lua.used_memory() };
        // Uncapped, every frame is shown, so this one waits until the window has taken the last.
        while self.settings.uncapped && !self.was_stopped() {
            if self.window.frame_taken(LONGEST_SLEEP) {
                break;
            }
        }
        self.window.show(frame);
        self.last_shown = Instant::now();
    }

    /// Whether the window has given up asking, and has interrupted the script.
    fn was_stopped(&self) -> bool {
        self.game.runtime().watchdog.reason().is_some()
    }

    /// Follows anything that ran the game's code.
    fn settle(&mut self, result: Result<(), Error>) {
        self.mirror.update(&self.game, !self.is_running() || result.is_err());
        self.show_notices();
        match result {
            Ok(()) => {}
            Err(_) if self.was_stopped() => self.quitting = true,
            Err(error) => self.fail(&error),
        }
    }

    fn show_notices(&mut self) {
        for notice in self.game.take_notices() {
            self.window.report(Report::Notice(Message::new(Tone::Warning, notice)));
        }
    }

    fn obey(&mut self, command: Command) {
        match command {
            Command::Input(event) => self.take_input(event),
            Command::Evaluate(line, origin) => self.take_line(&line, origin),
            Command::Complete(name) => self.complete(name),
            Command::FilesChanged(paths) => self.files_changed(&paths),
            Command::Reload => self.reload(),
            Command::TogglePause if self.failed => self.try_again(),
            Command::TogglePause => self.set_paused(!self.paused),
            Command::Step => self.step_by_hand(1),
            Command::Restart => self.restart(Game::restart),
            Command::Replay => self.replay(),
            Command::Screenshot => self.screenshot(None),
            Command::FullscreenIs(fullscreen) => self.mirror.follow_fullscreen(&self.game, fullscreen),
            Command::ShowParameters(shown) => self.mirror.show_parameters(&self.game, shown),
            Command::ToggleFullscreen => {}
            Command::Quit => self.quitting = true,
        }
    }

    fn take_input(&mut self, event: Event) {
        match event {
            Event::Mouse(..) => self.mouse = Some(event.clone()),
            Event::Focus(focused) => self.focused = focused,
            Event::Parameter(..) => self.mirror.parameter_changed(),
            _ => {}
        }
        // A stopped game gets only the mouse's last place, when it goes on.
        if self.is_running() || !matches!(event, Event::Mouse(..)) {
            self.game.send(event);
        }
    }

    fn set_paused(&mut self, paused: bool) {
        self.paused = paused;
        self.window.report(Report::Paused(paused));
        self.mirror.update(&self.game, true);
        self.resend_mouse();
    }

    fn resend_mouse(&mut self) {
        if let Some(event) = self.mouse.clone() {
            self.game.send(event);
        }
    }

    /// Pauses, and runs that many frames.
    fn step_by_hand(&mut self, frames: u64) {
        self.catching_up = false;
        self.set_paused(true);
        self.try_again();
        for _ in 0..frames {
            if self.failed || self.is_over() {
                break;
            }
            self.step();
        }
    }

    fn finish(mut self) -> Outcome {
        let closed = if self.was_stopped() { Ok(()) } else { self.game.finish() };
        if let Err(error) = &closed
            && !self.failed
            && let Some(advice) = crash_report::leave(&self.game, error)
        {
            return Outcome::Failed(crash_report::apology(error, &advice));
        }
        let saved = self.settings.screenshot.as_ref().map_or(Ok(()), |file| self.game.screenshot(file));
        match closed.and(saved) {
            Err(error) => Outcome::Failed(error.to_string()),
            Ok(()) if self.failed => Outcome::Failed(String::new()),
            Ok(()) => Outcome::Finished,
        }
    }
}
