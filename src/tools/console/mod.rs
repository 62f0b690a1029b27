//! What `sconce repl` and a window's two consoles share: the `:` commands, and evaluating and completing Lua.

mod commands;
mod lua;

pub use self::commands::{Command, Place, help, parse};
pub use self::lua::{completions, eval_to_text, is_unfinished};
