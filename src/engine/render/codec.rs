//! Reading image files, and writing PNG.

use std::io::Cursor;

use ::image::codecs::png::{CompressionType, FilterType, PngEncoder};
use ::image::error::UnsupportedErrorKind;
use ::image::metadata::Orientation;
use ::image::{DynamicImage, ExtendedColorType, ImageDecoder, ImageEncoder, ImageReader};
use png::text_metadata::{EncodableTextChunk, TEXtChunk};

use super::{Color, Image, ImageError};
use crate::engine::aseprite::{self, Document, Painter};

pub const PNG_SIGNATURE: &[u8] = b"\x89PNG\r\n\x1a\n";
/// The signature and the header chunk, after which a text chunk may go.
const PNG_HEADER: usize = 33;

/// Adds a text chunk to what [`Image::to_png`] gave.
pub fn with_png_text(mut png: Vec<u8>, keyword: &str, text: &str) -> Vec<u8> {
    let mut chunk = Vec::new();
    TEXtChunk::new(keyword, text).encode(&mut chunk).expect("the engine's keywords and texts are short and in ASCII");
    png.splice(PNG_HEADER..PNG_HEADER, chunk);
    png
}

/// The text under a keyword. The file may be cut short anywhere after its pixels start.
pub fn png_text(png: &[u8], keyword: &str) -> Option<String> {
    let mut reader = png::Decoder::new(Cursor::new(png)).read_info().ok()?;
    // Some editors move text to after the pixels.
    let _ = reader.finish();
    let mut chunks = reader.info().uncompressed_latin1_text.iter();
    chunks.find(|chunk| chunk.keyword == keyword).map(|chunk| chunk.text.clone())
}

pub(super) fn unreadable(error: ::image::ImageError) -> ImageError {
    match error {
        ::image::ImageError::Unsupported(what) if matches!(what.kind(), UnsupportedErrorKind::Format(_)) => {
            ImageError::Format
        }
        other => ImageError::Damaged(other.to_string().trim().to_owned()),
    }
}

/// Reads the header, and refuses a size over the limits before any pixel is allocated.
fn open(data: &[u8]) -> Result<(impl ImageDecoder, usize), ImageError> {
    let reader = ImageReader::new(Cursor::new(data)).with_guessed_format().expect("reading from memory cannot fail");
    let decoder = reader.into_decoder().map_err(unreadable)?;
    let (width, height) = decoder.dimensions();
    Ok((decoder, Image::check_size(width.into(), height.into())?))
}

impl Image {
    /// The bytes that [`Image::decode`] would return, found from the header alone.
    pub fn decoded_bytes(data: &[u8]) -> Result<usize, ImageError> {
        if aseprite::is_document(data) {
            let [width, height] = aseprite::size_of_document(data).map_err(ImageError::Aseprite)?;
            return Image::check_size(width.into(), height.into());
        }
        open(data).map(|(_, bytes)| bytes)
    }

    /// Decodes a file that is known by its content, turned as its Exif data says. An animation gives its first frame.
    pub fn decode(data: &[u8]) -> Result<Self, ImageError> {
        if aseprite::is_document(data) {
            Self::decoded_bytes(data)?;
            let document = Document::parse(data).map_err(ImageError::Aseprite)?;
            let pixels = Painter::new(&document, None).and_then(|mut painter| painter.frame(0));
            return Self::from_rgba(document.size(), &pixels.map_err(ImageError::Aseprite)?);
        }
        let (mut decoder, _) = open(data)?;
        let orientation = decoder.orientation().unwrap_or(Orientation::NoTransforms);
        let mut decoded = DynamicImage::from_decoder(decoder).map_err(unreadable)?;
        decoded.apply_orientation(orientation);
        let decoded = decoded.into_rgba8();
        Self::from_rgba([decoded.width(), decoded.height()], decoded.as_chunks().0)
    }

    /// From colours with straight alpha, top row first.
    pub fn from_rgba([width, height]: [u32; 2], colors: &[[u8; 4]]) -> Result<Self, ImageError> {
        let mut image = Self::new(width, height)?;
        for (pixel, rgba) in image.pixels_mut().iter_mut().zip(colors) {
            *pixel = Color::from(*rgba).to_pixel();
        }
        Ok(image)
    }

    /// More than [`Image::to_png`] can give: each row has a byte besides its pixels, and noise does not compress.
    pub fn most_png_bytes(&self) -> usize {
        let filtered = (self.width() as usize * 4 + 1) * self.height() as usize;
        filtered + filtered / 4 + 1024
    }

    /// Encodes the image as a PNG that decodes to the same pixels.
    pub fn to_png(&self) -> Vec<u8> {
        let mut png = Vec::new();
        PngEncoder::new_with_quality(&mut png, CompressionType::Default, FilterType::Adaptive)
            .write_image(&self.to_rgba(), self.width(), self.height(), ExtendedColorType::Rgba8)
            .expect("an image's size is valid, and writing to memory cannot fail");
        png
    }
}
