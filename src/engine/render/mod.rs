//! The software renderer. It knows nothing of Lua or of windows.
//!
//! Drawing on a [`Canvas`] only appends to a display list. The list is placed and rasterised when pixels are
//! needed, at any zoom, in bands across the cores, by vector kernels that give exactly the pixels of a plain
//! reference path. Blending and filtering are integer arithmetic, and geometry uses only the
//! floating-point operations that IEEE 754 defines exactly, so a frame is the same on every machine.
//!
//! Callers work in points, with the origin at the bottom left and y up. Pixels ([`Image`],
//! [`Region`]) are counted from the top left, as in a file.

mod blend;
mod canvas;
mod codec;
mod color;
mod command;
mod convex;
mod cores;
mod disc;
mod draw;
mod effect;
mod geometry;
mod image;
mod list;
mod mesh;
mod movie;
mod path;
mod picture;
mod raster;
mod shape;
mod sprite;
#[cfg(test)]
mod tests;
mod text;

pub use self::image::{Image, ImageError, Region};
pub use blend::{Blend, Equation, Factor, Factors};
pub use canvas::Canvas;
pub use codec::{PNG_SIGNATURE, png_text, with_png_text};
pub use color::Color;
pub use cores::{Spread, spread_with};
pub use draw::{Cap, Paint, Pen};
pub use effect::{Effect, PLAIN_FRAGMENT, PLAIN_VERTEX, Shader};
pub use geometry::{Affine, Bounds, Point, Rect};
pub use mesh::{Vertex, triangulate};
pub use movie::movie;
pub use picture::Picture;
pub use sprite::{Flips, Sprite, Tile};
pub use text::{Align, BitmapFont, Face, Family, Font, Grid, Ink, Letter, Lettering, Look, Passage, Span, TextStyle};

/// Goes up whenever a change to the renderer changes any pixel that it draws. Snapshots record it.
pub const REVISION: u32 = 2;
