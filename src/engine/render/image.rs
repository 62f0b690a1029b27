//! Finished pixels, shared between their holders and copied on write.

use std::fmt;
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use super::color::{Color, Pixel};

/// Pixels stored before the first row and, with one spare row, after the last. The samplers read
/// whole vectors and neighbours that they then give no weight, so those must exist.
pub(super) const PADDING: usize = 16;

/// Why an image could not be made.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum ImageError {
    /// The width and height in pixels, which are under 1 or over the limits.
    Size(i64, i64),
    /// The data is in none of the formats that can be read.
    Format,
    /// The decoder's own words.
    Damaged(String),
    /// Why an Aseprite document cannot be used.
    Aseprite(String),
}

impl fmt::Display for ImageError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Size(width, height) => write!(
                f,
                "an image cannot be {width}x{height} pixels (each side is from 1 to {}, with at most {} pixels in all)",
                Image::MAX_SIDE,
                Image::MAX_PIXELS
            ),
            Self::Format => f.write_str("not a PNG, JPEG, GIF, BMP, WebP or Aseprite image"),
            Self::Damaged(cause) => write!(f, "the image is damaged: {cause}"),
            Self::Aseprite(cause) => f.write_str(cause),
        }
    }
}

impl std::error::Error for ImageError {}

/// A rectangle of an image, in pixels from its top-left corner.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Region {
    pub x: u32,
    pub y: u32,
    pub width: u32,
    pub height: u32,
}

impl Region {
    pub const fn new(x: u32, y: u32, width: u32, height: u32) -> Self {
        Self { x, y, width, height }
    }

    #[inline]
    pub(super) fn times(self, factor: u32) -> Self {
        Self::new(self.x * factor, self.y * factor, self.width * factor, self.height * factor)
    }
}

/// The storage of the last large image to be dropped. A game's frames are all one size, and using
/// it again saves clearing, and often faulting in, megabytes on each of them.
static SPARE: Mutex<Vec<Pixel>> = Mutex::new(Vec::new());
const SPARE_LENGTHS: std::ops::Range<usize> = 1 << 16..1 << 24;

#[derive(Clone)]
struct Storage(Vec<Pixel>, Vec<Arc<Finer>>);

/// The file of the same picture with more pixels, which is decoded when a screen first has a use for it.
struct Finer {
    file: Vec<u8>,
    /// How many of its pixels go across one of the image's.
    density: u32,
    decoded: OnceLock<Option<Image>>,
}

impl Drop for Storage {
    fn drop(&mut self) {
        if SPARE_LENGTHS.contains(&self.0.len()) {
            std::mem::swap(&mut self.0, &mut SPARE.lock().unwrap_or_else(PoisonError::into_inner));
        }
    }
}

/// A grid of premultiplied pixels. Cloning is cheap, and a clone never sees later changes.
#[derive(Clone)]
pub struct Image {
    padded: Arc<Storage>,
    width: u32,
    height: u32,
    scale: u32,
}

impl Image {
    pub const MAX_SIDE: u32 = 16_384;
    pub const MAX_PIXELS: i64 = 1 << 26;

    /// A transparent image of that many pixels, at one pixel to the point.
    pub fn new(width: u32, height: u32) -> Result<Self, ImageError> {
        Self::check_size(width.into(), height.into())?;
        Ok(Self::blank(width, height))
    }

    /// The bytes that an image of this size takes, if it is within the limits.
    pub fn check_size(width: i64, height: i64) -> Result<usize, ImageError> {
        let sides = 1..=i64::from(Self::MAX_SIDE);
        if sides.contains(&width) && sides.contains(&height) && width * height <= Self::MAX_PIXELS {
            Ok((width * height) as usize * size_of::<Pixel>())
        } else {
            Err(ImageError::Size(width, height))
        }
    }

    fn padded_len(width: u32, height: u32) -> usize {
        width as usize * (height as usize + 1) + 2 * PADDING
    }

    fn blank(width: u32, height: u32) -> Self {
        Self {
            padded: Arc::new(Storage(vec![0; Self::padded_len(width, height)], Vec::new())),
            width,
            height,
            scale: 1,
        }
    }

    /// An image of any pixels at all, for a caller that will replace every one.
    pub(super) fn recycled(width: u32, height: u32) -> Self {
        let mut spare = SPARE.lock().unwrap_or_else(PoisonError::into_inner);
        if spare.len() == Self::padded_len(width, height) {
            return Self { padded: Arc::new(Storage(std::mem::take(&mut spare), Vec::new())), width, height, scale: 1 };
        }
        drop(spare);
        Self::blank(width, height)
    }

    /// The same pixels at `scale` pixels to the point: 2 for an `@2x` file.
    pub fn with_scale(self, scale: u32) -> Self {
        Self { scale: scale.max(1), ..self }
    }

    /// In pixels.
    pub fn width(&self) -> u32 {
        self.width
    }

    /// In pixels.
    pub fn height(&self) -> u32 {
        self.height
    }

    /// Pixels to the point.
    pub fn scale(&self) -> u32 {
        self.scale
    }

    pub fn whole(&self) -> Region {
        Region::new(0, 0, self.width, self.height)
    }

    pub fn bytes(&self) -> usize {
        self.len() * size_of::<Pixel>()
    }

    fn len(&self) -> usize {
        self.width as usize * self.height as usize
    }

    /// Premultiplied `0xAARRGGBB`, top row first. Ignoring the alpha shows the image over black.
    pub fn pixels(&self) -> &[Pixel] {
        &self.padded.0[PADDING..][..self.len()]
    }

    /// Copies the pixels first if they are shared.
    pub fn pixels_mut(&mut self) -> &mut [Pixel] {
        let len = self.len();
        let Storage(pixels, finer) = Arc::make_mut(&mut self.padded);
        finer.clear();
        &mut pixels[PADDING..][..len]
    }

    /// Until the pixels change, a screen with room for them shows this file's. Give the least dense first.
    pub fn add_finer(&mut self, file: Vec<u8>, density: u32) {
        Arc::make_mut(&mut self.padded).1.push(Arc::new(Finer { file, density, decoded: OnceLock::new() }));
    }

    /// The version to draw at a zoom, and its density. A file that is damaged or of another size is passed over.
    pub(super) fn suited_to(&self, zoom: f64) -> (Image, u32) {
        let versions = if zoom > 1.0 { &self.padded.1[..] } else { &[] };
        let best = versions.iter().find(|finer| f64::from(finer.density) >= zoom).or(versions.last());
        let decoded = best.and_then(|finer| {
            let size = self.whole().times(finer.density);
            let decode = || Image::decode(&finer.file).ok()?.crop(size).filter(|image| image.whole() == size);
            let is_near = |bytes: usize| bytes < 2 * self.bytes() * (finer.density * finer.density) as usize;
            let image =
                finer.decoded.get_or_init(|| Image::decoded_bytes(&finer.file).is_ok_and(is_near).then(decode)?);
            Some((image.clone()?, finer.density))
        });
        decoded.unwrap_or_else(|| (self.clone(), 1))
    }

    /// The colour of a pixel counted from `(0, 0)` at the top left.
    pub fn get(&self, x: u32, y: u32) -> Option<Color> {
        self.index(x, y).map(|index| Color::from_pixel(self.pixels()[index]))
    }

    /// Does nothing outside the image.
    #[cfg(test)]
    pub fn set(&mut self, x: u32, y: u32, color: Color) {
        if let Some(index) = self.index(x, y) {
            self.pixels_mut()[index] = color.to_pixel();
        }
    }

    fn index(&self, x: u32, y: u32) -> Option<usize> {
        (x < self.width && y < self.height).then(|| (y * self.width + x) as usize)
    }

    /// The part of `region` that is inside the image, if any.
    #[inline]
    pub fn trim(&self, region: Region) -> Option<Region> {
        let width = region.width.min(self.width.saturating_sub(region.x));
        let height = region.height.min(self.height.saturating_sub(region.y));
        (width > 0 && height > 0).then_some(Region { width, height, ..region })
    }

    /// A copy of the part of `region` that is inside the image, if any.
    pub fn crop(&self, region: Region) -> Option<Self> {
        let Region { x, y, width, height } = self.trim(region)?;
        let mut copy = Self::blank(width, height).with_scale(self.scale);
        let rows = self.pixels().chunks_exact(self.width as usize).skip(y as usize);
        for (to, from) in copy.pixels_mut().chunks_exact_mut(width as usize).zip(rows) {
            to.copy_from_slice(&from[x as usize..][..width as usize]);
        }
        Some(copy)
    }

    /// The image over black, as a screen shows it.
    pub fn opaque(&self) -> Self {
        let mut copy = self.clone();
        copy.pixels_mut().iter_mut().for_each(|pixel| *pixel |= 0xFF00_0000);
        copy
    }

    /// Red, green, blue and straight alpha bytes, top row first.
    pub fn to_rgba(&self) -> Vec<u8> {
        let colors = self.pixels().iter().map(|&pixel| Color::from_pixel(pixel).into());
        colors.collect::<Vec<[u8; 4]>>().into_flattened()
    }

    /// All the storage: the first pixel is at [`PADDING`].
    pub(super) fn padded(&self) -> &[Pixel] {
        &self.padded.0
    }

    /// Equal for images that share their pixels, for as long as one of them lives.
    pub(super) fn identity(&self) -> usize {
        Arc::as_ptr(&self.padded) as usize
    }

    pub(super) fn is_shared(&self) -> bool {
        Arc::strong_count(&self.padded) > 1
    }
}

impl PartialEq for Image {
    fn eq(&self, other: &Self) -> bool {
        self.width == other.width && self.pixels() == other.pixels()
    }
}

impl fmt::Debug for Image {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Image({}x{} @{}x)", self.width, self.height, self.scale)
    }
}
