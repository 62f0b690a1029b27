//! Gathering what the error screen shows.

use super::messages::Failure;
use crate::engine::error::Error;
use crate::engine::game::Game;
use crate::hosts::window::overlay::sketch::bounded;
use crate::tools::reload::game::source_text;

/// How many lines of source are shown on each side of the failing one.
const CONTEXT: usize = 4;

pub fn describe(game: &Game, error: &Error) -> Failure {
    let error = match error {
        Error::Script(error) => error,
        Error::Project(message) => return Failure { message: bounded(message), ..Failure::default() },
    };
    let (place, failing_line, source) = match (&error.file, error.line) {
        (Some(file), Some(line)) => (format!("{file}:{line}"), line as usize, source_text(game, file)),
        _ => Default::default(),
    };
    Failure {
        message: bounded(&error.message),
        place,
        source: excerpt(&source.unwrap_or_default(), failing_line),
        failing_line,
        traceback: error.traceback.clone(),
        locals: error.locals.clone(),
    }
}

fn excerpt(source: &str, line: usize) -> Vec<(usize, String)> {
    let near = (1usize..).zip(source.lines()).filter(|(number, _)| number.abs_diff(line) <= CONTEXT);
    near.map(|(number, text)| (number, bounded(text))).collect()
}
