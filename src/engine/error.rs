//! What can go wrong, as the library's callers see it.

use std::fmt;

/// Why a game could not be loaded or run.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum Error {
    /// The game's folder, its `game.toml` or another file could not be used.
    Project(String),
    /// The game's code failed.
    Script(Box<ScriptError>),
}

/// An error raised by a game's code.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct ScriptError {
    /// What went wrong, without the file and line.
    pub message: String,
    /// The file at fault, from the source folder.
    pub file: Option<String>,
    /// The line at fault, from 1.
    pub line: Option<u32>,
    /// The game's own calls that were under way, innermost first.
    pub traceback: Vec<StackFrame>,
    /// The names and printed values of the failing function's locals.
    pub locals: Vec<(String, String)>,
    /// The name of the local whose value was of the wrong type, if that is the error.
    pub(crate) misused_local: Option<String>,
}

/// One call in a [`ScriptError`]'s traceback.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct StackFrame {
    /// The file that was running.
    pub file: String,
    /// The line that was running.
    pub line: u32,
    /// A description such as `function 'draw'` or `main chunk`.
    pub function: String,
}

impl Error {
    /// The error without its traceback.
    pub fn headline(&self) -> String {
        match self {
            Error::Project(message) => message.clone(),
            Error::Script(error) => error.headline(),
        }
    }
}

impl ScriptError {
    /// The message after its file and line, as Lua would give it.
    pub(crate) fn headline(&self) -> String {
        match (&self.file, self.line) {
            (Some(file), Some(line)) => format!("{file}:{line}: {}", self.message),
            _ => self.message.clone(),
        }
    }
}

impl fmt::Display for ScriptError {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&self.headline())?;
        if !self.traceback.is_empty() {
            f.write_str("\nstack traceback:")?;
        }
        self.traceback.iter().try_for_each(|frame| write!(f, "\n  {frame}"))
    }
}

impl fmt::Display for StackFrame {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{}:{}: in {}", self.file, self.line, self.function)
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Error::Project(message) => f.write_str(message),
            Error::Script(error) => error.fmt(f),
        }
    }
}

impl std::error::Error for Error {}
impl std::error::Error for ScriptError {}
