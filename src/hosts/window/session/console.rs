//! Answering the lines typed in the window's console and on the terminal, and the engine's own messages to both.

use std::io::Write;
use std::path::Path;

use super::Session;
use crate::engine::error::Error;
use crate::engine::game::Game;
use crate::hosts::window::link::{Message, Origin, Report, Tone};

const COMMANDS: &str =
    "the commands are :pause, :resume, :step N, :reload, :restart, :replay, :screenshot FILE and :quit";

impl Session {
    pub(super) fn take_line(&mut self, line: &str, origin: Origin) {
        if let Some(command) = line.strip_prefix(':').filter(|rest| !rest.starts_with(':')) {
            if let Err(problem) = self.run_command(command) {
                self.answer(Err(problem), origin);
            }
            return;
        }
        let mut code = line.to_owned();
        if origin == Origin::Terminal {
            code.insert_str(0, &std::mem::take(&mut self.unfinished));
            // An empty line gives up on a statement that will not end.
            if !line.is_empty() && self.game.is_unfinished(&code) {
                self.unfinished = code + "\n";
                return;
            }
        }
        let result = self.game.eval_to_text(&code, true);
        self.mirror.update(&self.game, true);
        if let Some(answer) = result.map_err(describe).transpose() {
            self.answer(answer, origin);
        }
    }

    pub(super) fn complete(&self, name: String) {
        let (start, members) = self.game.completions(&name);
        let names = members.iter().map(|member| format!("{}{member}", &name[..start])).collect();
        self.window.report(Report::Completions(name, names));
    }

    /// Tells the author something on the terminal, in a notice and in the console.
    pub(super) fn announce(&self, tone: Tone, text: &str) {
        eprintln!("{text}");
        self.log(tone, text);
        self.window.report(Report::Notice(Message::new(tone, text)));
    }

    pub(super) fn log(&self, tone: Tone, text: &str) {
        self.window.report(Report::Log { cleared: false, messages: vec![Message::new(tone, text)] });
    }

    fn answer(&self, answer: Result<String, String>, origin: Origin) {
        match (answer, origin) {
            (Ok(text), Origin::Window) => self.log(Tone::Good, &text),
            (Err(text), Origin::Window) => self.log(Tone::Error, &text),
            // A closed pipe is no reason to stop a game.
            (Ok(text), Origin::Terminal) => drop(writeln!(std::io::stdout(), "{text}")),
            (Err(text), Origin::Terminal) => eprintln!("error: {text}"),
        }
    }

    fn run_command(&mut self, command: &str) -> Result<(), String> {
        match command.split_once(' ').map_or((command, ""), |(name, rest)| (name, rest.trim())) {
            ("pause", "") => self.set_paused(true),
            ("resume", "") => {
                self.set_paused(false);
                self.try_again();
            }
            ("step", "") => self.step_by_hand(1),
            ("step", count) => {
                self.step_by_hand(count.parse().map_err(|_| format!(":step needs a number of frames, not {count}"))?)
            }
            ("reload", "") => self.reload(),
            ("restart", "") => self.restart(Game::restart),
            ("replay", "") => self.replay(),
            ("screenshot", file) => self.screenshot((!file.is_empty()).then_some(Path::new(file))),
            ("quit", "") => self.quitting = true,
            _ => return Err(format!("there is no :{command}; {COMMANDS}")),
        }
        Ok(())
    }
}

/// A traceback is worth showing only if it leads beyond the line that was typed.
fn describe(error: Error) -> String {
    match error {
        Error::Script(error) if error.traceback.len() <= 1 => error.headline(),
        other => other.to_string(),
    }
}
