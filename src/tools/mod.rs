//! The tools for authors. They plug in to the engine and the hosts, which never name them.
//!
//! The player for browsers has only what a shipped game can reach, which includes CodeaUnit's `_`.

#[cfg(feature = "tools")]
pub mod cli;
#[cfg(feature = "tools")]
mod console;
#[cfg(feature = "tools")]
mod debug;
#[cfg(feature = "tools")]
mod explore;
pub mod heap;
#[cfg(feature = "tools")]
mod live;
#[cfg(feature = "tools")]
mod overlay;
#[cfg(feature = "tools")]
mod profile;
#[cfg(all(test, feature = "tools"))]
mod reference;
#[cfg(feature = "tools")]
pub mod reload;
#[cfg(feature = "tools")]
pub mod ship;
pub mod stamp;
#[cfg(feature = "tools")]
pub mod starter;
pub mod testing;
#[cfg(feature = "tools")]
mod timeline;
#[cfg(feature = "web")]
pub mod web;

use std::rc::Rc;

use crate::engine::api::ExtraArea;

/// What the tools add to every game: CodeaUnit's `_`, and reloading if the game's settings ask for it.
pub fn areas() -> Vec<ExtraArea> {
    vec![
        Rc::new(testing::api::install),
        #[cfg(feature = "tools")]
        Rc::new(reload::install),
        #[cfg(feature = "tools")]
        Rc::new(console::install),
    ]
}
