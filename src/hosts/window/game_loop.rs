//! The game's thread: ticks a session, waits between the ticks, and passes on the session's news.

use std::sync::mpsc::Receiver;
use std::time::{Duration, Instant};

use super::gamepads::Gamepads;
use super::link::{News, TimedFrame, ToWindow};
use super::overlay::Report;
use super::{Outcome, Settings};
use crate::engine::error::Error;
use crate::engine::game::Game;
use crate::engine::script::Mode;
use crate::hosts::crash_report;
use crate::hosts::session::{self, Command, Next, Session};

/// The longest that a command waits in a game with a low frame rate.
const LONGEST_SLEEP: Duration = Duration::from_millis(20);
/// How long the first frame waits for the window to open, so that the game's first moments are not played unseen.
const TIME_TO_OPEN: Duration = Duration::from_secs(2);

struct GameLoop<'a> {
    session: Session,
    settings: &'a Settings,
    window: &'a ToWindow,
    opened: Instant,
}

/// Starts the session's game, and plays it to its end.
pub fn play(mut session: Session, settings: &Settings, window: &ToWindow, commands: &Receiver<Command>) -> Outcome {
    let started = session.game.start();
    probe_saves(&session.game);
    session.begin(started);
    let mut game_loop = GameLoop { session, settings, window, opened: Instant::now() };
    game_loop.pass_on_news(Duration::ZERO);
    game_loop.run(commands);
    game_loop.finish()
}

/// Once `willClose` has failed to save, there is no window left to tell a player so in.
fn probe_saves(game: &Game) {
    let runtime = game.runtime();
    if runtime.settings().mode == Mode::Shipped && runtime.lua.globals().raw_get::<mlua::Function>("willClose").is_ok()
    {
        runtime.files.store().probe();
    }
}

impl GameLoop<'_> {
    fn run(&mut self, commands: &Receiver<Command>) {
        self.tick();
        // Finding the gamepads can be slow, so it is done while the window opens.
        let mut gamepads = Gamepads::open();
        self.session.gamepads = Some(Box::new(move |focused, game_is_new| gamepads.poll(focused, game_is_new)));
        self.window.frame_taken(TIME_TO_OPEN);
        self.session.forget_lost_time();

        loop {
            commands.try_iter().for_each(|command| self.session.send(command));
            match self.tick() {
                // It sleeps, because on Windows a channel's time-out is rounded to 16 ms.
                Next::At(due) => std::thread::sleep(due.saturating_sub(self.opened.elapsed()).min(LONGEST_SLEEP)),
                Next::Command => self.session.send(commands.recv().unwrap_or(Command::Quit)),
                Next::Over => return,
            }
        }
    }

    fn tick(&mut self) -> Next {
        let started = Instant::now();
        let next = self.session.tick(started - self.opened);
        self.pass_on_news(started.elapsed());
        next
    }

    fn pass_on_news(&mut self, script_time: Duration) {
        for news in self.session.take_news() {
            match news {
                session::News::Frame(frame) => self.show(TimedFrame { frame, script_time }),
                session::News::Looks(looks) => self.window.send(News::Looks(looks)),
                session::News::Notice(text) => self.window.report(Report::Notice(text)),
                session::News::Failed { error, repeated } => self.report_failure(&error, repeated),
                session::News::Tool(report) => self.window.report(Report::Tool(report)),
            }
        }
    }

    fn show(&self, frame: TimedFrame) {
        // Uncapped, every frame is shown, so this one waits until the window has taken the last.
        while self.settings.plan.uncapped && !self.session.was_stopped() {
            if self.window.frame_taken(LONGEST_SLEEP) {
                break;
            }
        }
        self.window.show(frame);
    }

    fn report_failure(&self, error: &Error, repeated: bool) {
        let advice = crash_report::leave(&self.session.game, error);
        match &advice {
            Some(advice) => eprintln!("error: {}", crash_report::apology(error, advice)),
            None if repeated => {}
            None => eprintln!("error: {error}"),
        }
        let message = match error {
            Error::Script(error) => error.message.clone(),
            Error::Project(message) => message.clone(),
        };
        self.window.report(Report::Failed { message, advice: advice.unwrap_or_default() });
        self.session.game.remote().flush_saves();
    }

    fn finish(mut self) -> Outcome {
        let failed = self.session.has_failed();
        let closed = if self.session.was_stopped() { Ok(()) } else { self.session.game.finish() };
        let game = &self.session.game;
        if let Err(error) = &closed
            && !failed
            && let Some(advice) = crash_report::leave(game, error)
        {
            return Outcome::Failed(crash_report::apology(error, &advice));
        }
        let saved = self.settings.screenshot.as_ref().map_or(Ok(()), |file| game.screenshot(file));
        match closed.and(saved) {
            Err(error) => Outcome::Failed(error.to_string()),
            Ok(()) if failed => Outcome::Failed(String::new()),
            Ok(()) => Outcome::Finished,
        }
    }
}
