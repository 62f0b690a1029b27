//! From a game to a folder that runs alone.
//!
//! A shipped folder holds one of the [`players`], the game's files as one checksummed package, and the licence [`notices`].
//! [`gather`] decides what goes into the package, [`bundle`] lays it all out for a [`target`], and [`output`] puts the
//! folder in place.

pub mod archive;
pub mod bundle;
pub mod gather;
mod git;
pub mod identity;
mod leftovers;
mod lookup;
mod maps;
mod mentions;
pub mod notices;
pub mod output;
pub mod players;
pub mod target;
pub mod trial;

use std::path::Path;

/// For `map_err`: the message for a failure to `verb` a file.
pub fn cannot<E: std::fmt::Display>(verb: &str, path: &Path) -> impl Fn(E) -> String {
    move |error| format!("cannot {verb} {}: {error}", path.display())
}
