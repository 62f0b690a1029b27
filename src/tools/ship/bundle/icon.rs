//! A game's icon, at the sizes that systems ask for.

use std::io::Cursor;

use image::imageops::{self, FilterType};
use image::{ImageFormat, RgbaImage};

use crate::engine::render::{Image, ImageError};

pub struct Icon {
    picture: RgbaImage,
    pixel_art: bool,
}

impl Icon {
    /// `file` is the bytes of an image file.
    pub fn decode(file: &[u8], pixel_art: bool) -> Result<Icon, ImageError> {
        let image = Image::decode(file)?;
        let picture = RgbaImage::from_raw(image.width(), image.height(), image.to_rgba());
        Ok(Icon { picture: picture.expect("an image has four bytes for each pixel"), pixel_art })
    }

    /// A square, with the picture in its middle.
    pub fn png(&self, side: u32) -> Vec<u8> {
        let (width, height) = self.picture.dimensions();
        let longest = width.max(height);
        let [width, height] = [width, height].map(|length| (length * side / longest).max(1));
        let filter = if self.pixel_art && side >= longest { FilterType::Nearest } else { FilterType::CatmullRom };
        let (scaled, mut square) = (imageops::resize(&self.picture, width, height, filter), RgbaImage::new(side, side));
        imageops::replace(&mut square, &scaled, ((side - width) / 2).into(), ((side - height) / 2).into());
        let mut png = Cursor::new(Vec::new());
        square.write_to(&mut png, ImageFormat::Png).expect("writing to memory cannot fail");
        png.into_inner()
    }
}
