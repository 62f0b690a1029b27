//! Tile maps: their cells and layers, what they look like, and what is solid in them.
//!
//! Everything here is in the game's terms: y is up, cells count from (0, 0) at the bottom left, and points count from
//! the bottom-left corner of the map's picture. Only `tiled`, `ldtk` and `layout` know that editors count from the
//! top. A map holds no pixels: it names images by their place in a list that its owner keeps.

mod collide;
mod edges;
mod files;
mod layer;
mod layout;
mod ldtk;
mod map;
mod masked;
mod object;
mod open;
mod patch;
mod picture;
mod pile;
mod reload;
mod solids;
mod terrain;
#[cfg(test)]
mod tests;
mod tile;
mod tiled;
mod tileset;
mod values;
mod world;

pub use files::{Files, Picture};
pub use layer::{Content, Layer, LayerId, Settings, TileGrid};
pub use layout::{Layout, Orientation};
pub use map::Map;
pub use object::{Entity, Object, Properties, Property, Shape};
pub use open::{EXTENSIONS, MapFile};
pub use patch::Patch;
pub use picture::{Stamp, Turn};
pub use solids::{Maker, Solid};
pub use terrain::Terrain;
pub use tile::{Flips, Placed, Rect, Rgba, Source, WHITE, multiply};
pub use tileset::{Animation, Solidity, Tileset};
pub use values::{Subject, Values};
pub use world::{Level, neighbours};
