//! Sconce hosts 2D games written in Lua.
//!
//! Most people use the `sconce` command. This library runs the same games inside another program: load a [`Game`],
//! give it functions of your own, [`send`](Game::send) it input, [`step`](Game::step) it and read its
//! [`frame`](Game::frame). `examples/embed.rs` does all of that.

mod api;
mod audio;
mod cli;
mod error;
mod game;
mod grid;
mod input;
mod lexer;
mod outputs;
mod project;
mod recording;
mod reload;
mod render;
mod script;
mod ship;
mod signals;
mod storage;
mod suggest;
mod testing;
mod tiles;
mod time_zone;
mod unrolled;
mod window;

#[doc(hidden)]
pub use cli::main as command_line;
pub use error::{Error, ScriptError, StackFrame};
pub use game::{Frame, Game, GameBuilder, Reload, Value};
pub use input::{Button, Event, ParameterValue, Stick};
