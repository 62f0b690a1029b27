//! What `sconce repl` and a window's two consoles share: the `:` commands, and evaluating and completing Lua.

mod commands;
mod lua;
mod scope;

pub use self::commands::{Command, Place, help, parse};
pub use self::lua::{Console, is_unfinished};
pub use self::scope::install;
