//! The Lua state: its sandbox and limits, how Rust is bound into it, and how its errors are reported.

mod bind;
mod budget;
mod call;
mod fault;
pub mod inspect;
pub mod loader;
mod output;
mod raw;
mod report;
mod runtime;
mod sandbox;
pub mod strict;
mod values;
pub mod vm;
mod watchdog;

pub use bind::{Api, Class, Handle, Object, type_name};
pub use budget::Charge;
pub use call::Call;
pub use fault::{Fault, Result};
pub use output::Output;
pub use raw::{Place, Returns};
pub use runtime::{GAME_STACK, Hook, Mode, Runtime, Settings};
pub use values::{Color, Fast, Kind, Matrix, Packed, Vec2, Vec3, Vec4};
pub use watchdog::{FRAME_LIMIT, START_LIMIT, Watchdog};
