//! A finished frame.

use std::path::Path;

use crate::engine::error::Error;
use crate::engine::render::Image;

/// A game's picture, as a screen shows it: opaque, with black behind whatever was left transparent.
#[derive(Clone)]
pub struct Frame(Image);

impl Frame {
    pub(crate) fn new(image: &Image) -> Frame {
        Frame(image.opaque())
    }

    /// The width in pixels.
    pub fn width(&self) -> u32 {
        self.0.width()
    }

    /// The height in pixels.
    pub fn height(&self) -> u32 {
        self.0.height()
    }

    /// Red, green, blue and alpha of the pixel counted from (1, 1) at the bottom left, as the game counts it.
    pub fn pixel(&self, x: u32, y: u32) -> Option<[u8; 4]> {
        Self::pixel_of(&self.0, x, y)
    }

    pub(crate) fn pixel_of(image: &Image, x: u32, y: u32) -> Option<[u8; 4]> {
        let column = x.checked_sub(1).filter(|column| *column < image.width())?;
        let row = image.height().checked_sub(y).filter(|_| y > 0)?;
        let [_, red, green, blue] = image.pixels()[(row * image.width() + column) as usize].to_be_bytes();
        Some([red, green, blue, 255])
    }

    /// Red, green, blue and alpha bytes, top row first.
    pub fn to_rgba(&self) -> Vec<u8> {
        self.0.to_rgba()
    }

    /// Writes the frame as a PNG file.
    pub fn save_png(&self, path: impl AsRef<Path>) -> Result<(), Error> {
        let path = path.as_ref();
        std::fs::write(path, self.0.to_png())
            .map_err(|error| Error::Project(format!("cannot write {}: {error}", path.display())))
    }
}
