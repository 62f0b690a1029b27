//! The tools for authors. They plug in to the engine and the hosts, which never name them.

pub mod cli;
mod console;
mod live;
mod overlay;
#[cfg(test)]
mod reference;
pub mod reload;
pub mod ship;
pub mod starter;
pub mod testing;
