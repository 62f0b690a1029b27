//! Aseprite's files: its own documents, and the JSON that it exports beside a sprite sheet.
//!
//! `aseprite-loader` reads a document's chunks. The layers are put together here, since no crate has all of tilemaps,
//! z-indexes and groups, or sets a limit on what it unpacks.

mod blend;
mod cels;
mod document;
mod export;
mod names;
mod painter;

use serde::Deserialize;

pub use document::{Document, is_document, size_of_document};
pub use export::{Piece, parse};
pub use painter::Painter;

/// The most pixels that may be unpacked and blended for one file, which is some seconds' work.
pub const MAX_WORK: u64 = 1 << 29;

/// Red, green, blue and straight alpha.
pub type Rgba = [u8; 4];

/// A rectangle or a point, in pixels from the top left.
#[derive(Clone, Copy, Default, Deserialize)]
#[serde(default)]
pub struct Part {
    pub x: i32,
    pub y: i32,
    pub w: u32,
    pub h: u32,
}

#[derive(Clone)]
pub struct Tag {
    pub name: String,
    /// Its first and last frames, from 0.
    pub span: [usize; 2],
    pub is_reversed: bool,
    pub is_ping_pong: bool,
    /// How many times it plays, or 0 for ever.
    pub passes: u16,
}

#[derive(Clone, Default, Deserialize)]
#[serde(default)]
pub struct Slice {
    pub name: String,
    /// The text of its user data.
    pub data: Option<String>,
    pub keys: Vec<Key>,
}

/// What a slice is, from one frame on.
#[derive(Clone, Copy, Default, Deserialize)]
#[serde(default)]
pub struct Key {
    pub frame: u32,
    /// Empty while the slice is hidden.
    pub bounds: Part,
    /// These two are counted from the corner of the bounds.
    pub center: Option<Part>,
    pub pivot: Option<Part>,
}

fn no_such_layer<'a>(wanted: &str, names: impl Iterator<Item = &'a str>) -> String {
    format!("it has no layer '{wanted}' (it has {})", names.take(50).collect::<Vec<_>>().join(", "))
}
