//! Sconce hosts 2D games written in Lua.
//!
//! Most people use the `sconce` command. This library runs the same games inside another program: load a [`Game`],
//! give it functions of your own, [`send`](Game::send) it input, [`step`](Game::step) it and read its
//! [`frame`](Game::frame). `examples/embed.rs` does all of that.
//!
//! | Feature | Adds |
//! |---|---|
//! | none | The engine, with no thread, clock or device. A script has no time limit, and only [`GameBuilder::save_dir`] makes saves last |
//! | `desktop` | The date, time limits, drawing on every core, and saves in the system's data folder |
//! | `tools`, the default | `desktop`, reloading, CodeaUnit's `_`, and the `sconce` command |

mod embed;

// A layer is built for the one above it. Without that one, what it offers is left open, as an interface with no promises.
#[cfg(feature = "tools")]
mod engine;
#[cfg(not(feature = "tools"))]
#[doc(hidden)]
pub mod engine;
#[cfg(feature = "tools")]
mod hosts;
#[cfg(all(any(feature = "desktop", feature = "web"), not(feature = "tools")))]
#[doc(hidden)]
pub mod hosts;
#[cfg(feature = "tools")]
mod tools;
#[cfg(all(feature = "web", not(feature = "tools")))]
#[doc(hidden)]
pub mod tools;

pub use embed::{Game, GameBuilder};
pub use engine::error::{Error, ScriptError, StackFrame};
pub use engine::game::{Frame, Snapshot, Value};
pub use engine::input::{Button, Event, ParameterValue, Stick};
#[cfg(feature = "tools")]
#[doc(hidden)]
pub use tools::cli::main as command_line;
#[cfg(feature = "tools")]
pub use tools::reload::game::Reload;
#[cfg(feature = "web")]
#[doc(hidden)]
pub use tools::web::sconce_ask;
