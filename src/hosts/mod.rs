//! The hosts, which give the engine a clock, threads and devices. They hold none of a game's state.

pub mod crash_report;
pub mod desktop;
pub mod session;
pub mod signals;
mod speakers;
pub mod window;
