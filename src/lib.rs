//! Sconce hosts 2D games written in Lua.
//!
//! Most people use the `sconce` command. This library runs the same games inside another program: load a [`Game`],
//! give it functions of your own, [`send`](Game::send) it input, [`step`](Game::step) it and read its
//! [`frame`](Game::frame). `examples/embed.rs` does all of that.

mod engine;
mod hosts;
mod tools;

pub use engine::error::{Error, ScriptError, StackFrame};
pub use engine::game::{Frame, Game, GameBuilder, Reload, Value};
pub use engine::input::{Button, Event, ParameterValue, Stick};
#[doc(hidden)]
pub use tools::cli::main as command_line;
