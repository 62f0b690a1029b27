//! The error type of bindings.

use crate::engine::error::ScriptError;
use crate::engine::project::FileError;

pub type Result<T, E = Fault> = std::result::Result<T, E>;

/// Why a binding failed. Lua sees a string that starts with the game's file and line.
#[derive(Debug)]
pub struct Fault(pub(super) Box<Cause>);

#[derive(Debug)]
pub(super) enum Cause {
    /// Shown after the name of the function that failed.
    Message(String),
    /// Shown as it is.
    Plain(String),
    /// An argument's position and what is wrong with it.
    Argument(usize, String),
    /// Lua code that the binding called has failed.
    Script(ScriptError),
    /// Lua was refused an allocation.
    OutOfMemory,
}

impl Fault {
    /// A fault whose message already says what failed, so that no function's name is put before it.
    pub fn plain(message: impl Into<String>) -> Fault {
        Fault(Box::new(Cause::Plain(message.into())))
    }

    /// `problem` completes "bad argument #1 to 'rect' (…)".
    pub fn argument(position: usize, problem: impl Into<String>) -> Fault {
        Fault(Box::new(Cause::Argument(position, problem.into())))
    }

    pub fn into_script_error(self) -> ScriptError {
        match *self.0 {
            Cause::Script(error) => error,
            _ => super::report::from_text(&self.to_string(), &[]),
        }
    }
}

impl std::fmt::Display for Fault {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        match &*self.0 {
            Cause::Script(error) => f.write_str(&error.headline()),
            Cause::Message(text) | Cause::Plain(text) | Cause::Argument(_, text) => f.write_str(text),
            Cause::OutOfMemory => f.write_str("not enough memory"),
        }
    }
}

impl From<String> for Fault {
    fn from(message: String) -> Fault {
        Fault(Box::new(Cause::Message(message)))
    }
}

impl From<&str> for Fault {
    fn from(message: &str) -> Fault {
        message.to_string().into()
    }
}

impl From<FileError> for Fault {
    fn from(error: FileError) -> Fault {
        error.to_string().into()
    }
}

impl From<ScriptError> for Fault {
    fn from(error: ScriptError) -> Fault {
        Fault(Box::new(Cause::Script(error)))
    }
}

impl From<mlua::Error> for Fault {
    fn from(error: mlua::Error) -> Fault {
        use mlua::Error::*;
        match error {
            SyntaxError { message, .. } => super::report::from_text(&message, &[]).into(),
            MemoryError(_) => Fault(Box::new(Cause::OutOfMemory)),
            RuntimeError(text) => Fault::plain(text.split("\nstack traceback:").next().unwrap_or_default()),
            FromLuaConversionError { from, to, .. } => {
                let from = if from == "integer" { "number" } else { from };
                let is_number = to.starts_with(['f', 'i', 'u']) && to[1..].parse::<u8>().is_ok() || to == "usize";
                match (is_number, from) {
                    (true, "number") => "a number is out of range".into(),
                    (true, _) => format!("number expected, got {from}").into(),
                    _ => format!("{} expected, got {from}", to.to_lowercase()).into(),
                }
            }
            CallbackError { cause, .. } | BadArgument { cause, .. } => (*cause).clone().into(),
            other => other.to_string().into(),
        }
    }
}
