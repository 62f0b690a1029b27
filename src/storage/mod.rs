//! A game's saved data: key-value [`Shelf`]s and plain files, kept in memory and mirrored to the
//! save folder off the game's thread.

mod contents;
mod disk;
mod format;
mod names;
mod parse;
mod store;
#[cfg(test)]
mod tests;
mod value;

pub use contents::{MAX_FILE_BYTES, Shelf};
pub use store::{Snapshot, Store};
pub use value::{MAX_DEPTH, Value};
