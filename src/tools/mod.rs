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

use std::rc::Rc;

use crate::engine::api::ExtraArea;

/// What the tools add to every game: CodeaUnit's `_`, and reloading if the game's settings ask for it.
pub fn areas() -> Vec<ExtraArea> {
    vec![Rc::new(testing::api::install), Rc::new(reload::install)]
}
