//! What the overlay, the terminal and the watcher ask of [`Live`](super::Live), and what it gives the overlay to show.

use std::path::PathBuf;

use crate::engine::api::parameter::Parameter;
use crate::engine::error::StackFrame;
use crate::engine::input::Event;
use crate::hosts::session::Command;
use crate::hosts::window::overlay::sketch::bounded;
use crate::tools::console;

/// How many messages the console keeps.
pub const LOG_LINES: usize = 1000;

#[derive(Debug, PartialEq)]
pub enum Request {
    /// Lua, or a `:` command.
    Line(String, Origin),
    Command(console::Command),
    /// Asks for the names that start with this dotted name.
    Complete(String),
    FilesChanged(Vec<PathBuf>),
    /// The start-up that a reload was waiting for has been run.
    Rehearsed,
    TogglePause,
    ShowParameters(bool),
    ChangeParameter(Event),
}

impl From<Request> for Command {
    fn from(request: Request) -> Command {
        Command::Tool(Box::new(request))
    }
}

/// Which console a line came from, and so where its answer goes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Origin {
    Window,
    Terminal,
}

pub enum Report {
    Fps(u32),
    Paused(bool),
    Failure(Option<Failure>),
    /// Why the last save was not applied, or that one has been since.
    Banner(Option<String>),
    Notice(Message),
    /// A notice of how the last reload has gone, in place of any earlier one.
    Reloaded(Option<Message>),
    /// New lines for the console, which is emptied first if the game has `cleared` it.
    Log {
        cleared: bool,
        messages: Vec<Message>,
    },
    Completions(String, Vec<String>),
    Parameters(Vec<Parameter>),
    PanelShown(bool),
    Tests(Vec<Message>),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Tone {
    Plain,
    /// What the user typed.
    Echo,
    /// What the user might type.
    Offer,
    Good,
    Warning,
    Error,
}

/// Text for the console, a notice or the list of tests.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Message {
    pub tone: Tone,
    pub text: String,
}

impl Message {
    pub fn new(tone: Tone, text: impl AsRef<str>) -> Self {
        Self { tone, text: bounded(text.as_ref()) }
    }
}

/// What the error screen shows.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Failure {
    pub message: String,
    /// `file:line`, if the error has one.
    pub place: String,
    /// The lines around the failing one, with their numbers.
    pub source: Vec<(usize, String)>,
    pub failing_line: usize,
    pub traceback: Vec<StackFrame>,
    pub locals: Vec<(String, String)>,
}
