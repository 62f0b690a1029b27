//! A game's saved data: key-value [`Shelf`]s and plain files, kept in memory and mirrored to the
//! save folder.

mod checkpoint;
mod contents;
mod disk;
mod format;
pub mod home;
mod names;
mod parse;
mod store;
#[cfg(test)]
mod tests;
mod value;
mod writer;

pub use checkpoint::Checkpoint;
pub use contents::{Bytes, MAX_FILE_BYTES, Shelf};
pub use names::is_device;
pub use store::{Snapshot, Store, overwrite};
pub use value::{MAX_DEPTH, Value};
pub use writer::{StartWriter, Writer};
