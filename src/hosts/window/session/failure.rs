//! Stopping under the error screen, and going on from it.

use super::Session;
use crate::engine::error::Error;
use crate::engine::error::ScriptError;
use crate::engine::game::Game;
use crate::hosts::crash_report;
use crate::hosts::window::link::{Failure, Report, Tone, bounded};

/// How many lines of source are shown on each side of the failing one.
const CONTEXT: usize = 4;

impl Session {
    pub(super) fn fail(&mut self, error: &Error) {
        (self.failed, self.catching_up) = (true, false);
        let text = error.to_string();
        let advice = crash_report::leave(&self.game, error);
        if let Some(advice) = &advice {
            eprintln!("error: {}", crash_report::apology(error, advice));
        } else if self.last_error != text {
            eprintln!("error: {text}");
            self.log(Tone::Error, text.split("\nstack traceback:").next().unwrap_or(&text));
        }
        let failure = match error {
            Error::Script(error) => describe(&self.game, error),
            Error::Project(message) => Failure { message: bounded(message), ..Failure::default() },
        };
        let failure = Failure { advice: advice.unwrap_or_default(), ..failure };
        self.window.report(Report::Failure(Some(failure)));
        self.last_error = text;
        self.game.remote().flush_saves();
    }

    /// Lets the next frame run, whether or not anything has been mended.
    pub(super) fn try_again(&mut self) {
        if !self.game.has_started() {
            self.restart(Game::restart);
        } else {
            self.recover();
        }
    }

    pub(super) fn recover(&mut self) {
        if std::mem::take(&mut self.failed) {
            self.window.report(Report::Failure(None));
        }
        self.resend_mouse();
    }
}

fn describe(game: &Game, error: &ScriptError) -> Failure {
    let (place, failing_line, source) = match (&error.file, error.line) {
        (Some(file), Some(line)) => (format!("{file}:{line}"), line as usize, game.source_text(file)),
        _ => Default::default(),
    };
    Failure {
        message: bounded(&error.message),
        place,
        source: excerpt(&source.unwrap_or_default(), failing_line),
        failing_line,
        traceback: error.traceback.iter().map(ToString::to_string).collect(),
        locals: error.locals.clone(),
        advice: String::new(),
    }
}

fn excerpt(source: &str, line: usize) -> Vec<(usize, String)> {
    let near = (1usize..).zip(source.lines()).filter(|(number, _)| number.abs_diff(line) <= CONTEXT);
    near.map(|(number, text)| (number, bounded(text))).collect()
}
