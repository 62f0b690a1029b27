//! `sconce debug`: the Debug Adapter Protocol, for a game or for specs. `docs/debugging.md` has the launch settings.
//!
//! The [`Debugger`] is a probe. It stops a script by not returning, and meanwhile answers the editor (`client`) about the
//! stack that it is on (`halt`, `variables`). Between a game's frames it also goes back through the timeline (`tool`).

mod breakpoints;
mod client;
mod debugger;
mod extension;
mod halt;
mod step;
mod tool;
mod variables;

pub use self::client::Client;
pub use self::debugger::{Debugger, Setup};
pub use self::extension::install_extension;
pub use self::tool::Debugged;
