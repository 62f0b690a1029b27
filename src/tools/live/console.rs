//! Answering the lines typed in the window's console and on the terminal.

use std::io::Write;

use super::messages::{Move, Origin, Report, Request, Tone};
use super::{Live, log, report, saving};
use crate::engine::error::Error;
use crate::engine::game::Game;
use crate::hosts::session::Session;
use crate::tools::console::{self, Command, Place};

impl Live {
    pub(super) fn take_line(&mut self, session: &mut Session, line: &str, origin: Origin) {
        match console::parse(line, Place::Window) {
            Some(Ok(command)) => self.run_command(session, command, origin),
            Some(Err(problem)) => answer(session, Err(problem), origin),
            None => self.evaluate(session, line, origin),
        }
    }

    pub(super) fn run_command(&mut self, session: &mut Session, command: Command, origin: Origin) {
        match command {
            Command::Step(_) | Command::Profile(_) | Command::Resume
                if !self.take_over(session, Request::Typed(command.clone(), origin)) => {}
            Command::Step(frames) | Command::Profile(frames) => {
                self.set_paused(session, true);
                self.try_again(session);
                if matches!(command, Command::Profile(_)) && !session.has_failed() {
                    self.profiling.ask(&session.game, frames, origin);
                }
                session.step(frames);
            }
            Command::Pause => self.set_paused(session, true),
            Command::Resume => {
                self.set_paused(session, false);
                self.try_again(session);
            }
            Command::Reload if self.save_during_visit(session) => {}
            Command::Reload => self.reload(session, true),
            Command::Restart => self.restart(session, Game::restart),
            Command::Replay => {
                self.restart(session, Game::restart_and_replay);
                session.catch_up();
            }
            Command::Rewind(frames) => self.travel(session, Move::To(session.game.position().saturating_sub(frames))),
            Command::Forward(frames) => self.travel(session, Move::Forward(frames)),
            Command::Keep(name) => self.keep(session, name.as_deref()),
            Command::File(name) => {
                let chosen = self.console.choose_file(&session.game, name.as_deref());
                chosen.unwrap_or_else(|problem| answer(session, Err(problem), origin));
            }
            Command::Screenshot(file) => saving::screenshot(session, file),
            Command::Gif(file) => self.save_gif(session, file),
            Command::Help => answer(session, Ok(console::help(Place::Window)), origin),
            Command::Quit => session.quit(),
        }
    }

    fn evaluate(&mut self, session: &mut Session, line: &str, origin: Origin) {
        let mut code = line.to_owned();
        if origin == Origin::Terminal {
            code.insert_str(0, &std::mem::take(&mut self.unfinished));
            // An empty line gives up on a statement that will not end.
            if !line.is_empty() && console::is_unfinished(&session.game, &code) {
                self.unfinished = code + "\n";
                return;
            }
        }
        let result = self.console.eval(&mut session.game, &code, true);
        self.mirror.update(session);
        if let Some(text) = result.map_err(describe).transpose() {
            answer(session, text, origin);
        }
    }

    pub(super) fn complete(&self, session: &mut Session, name: String) {
        let (start, members) = self.console.completions(&session.game, &name);
        let names = members.iter().map(|member| format!("{}{member}", &name[..start])).collect();
        report(session, Report::Completions(name, names));
    }
}

pub fn answer(session: &mut Session, answer: Result<String, String>, origin: Origin) {
    match (answer, origin) {
        (Ok(text), Origin::Window) => log(session, Tone::Good, &text),
        (Err(text), Origin::Window) => log(session, Tone::Error, &text),
        // A closed pipe is no reason to stop a game.
        (Ok(text), Origin::Terminal) => drop(writeln!(std::io::stdout(), "{text}")),
        (Err(text), Origin::Terminal) => eprintln!("error: {text}"),
    }
}

/// A traceback is worth showing only if it leads beyond the line that was typed.
fn describe(error: Error) -> String {
    match error {
        Error::Script(error) if error.traceback.len() <= 1 => error.headline(),
        other => other.to_string(),
    }
}
