//! The small values that maps are made of.

pub use crate::engine::render::Rect;

/// Red, green, blue and alpha, not premultiplied.
pub type Rgba = [u8; 4];

pub const WHITE: Rgba = [255; 4];

/// The product of two tints.
#[inline]
pub fn multiply(a: Rgba, b: Rgba) -> Rgba {
    [0, 1, 2, 3].map(|channel| ((u32::from(a[channel]) * u32::from(b[channel]) + 127) / 255) as u8)
}

/// `#RRGGBB` or `#AARRGGBB`, with or without the `#`.
pub(super) fn color(text: &str) -> Result<Rgba, String> {
    let digits = text.trim_start_matches('#');
    match (u32::from_str_radix(digits, 16).map(u32::to_be_bytes), digits.len()) {
        (Ok([_, red, green, blue]), 6) => Ok([red, green, blue, 255]),
        (Ok([alpha, red, green, blue]), 8) => Ok([red, green, blue, alpha]),
        _ => Err(format!("\"{text:.40}\" is not a colour")),
    }
}

/// For boxes whose sizes are not negative.
impl Rect {
    pub fn right(&self) -> f64 {
        self.x + self.width
    }

    pub fn top(&self) -> f64 {
        self.y + self.height
    }

    pub fn shifted(self, [dx, dy]: [f64; 2]) -> Self {
        Self { x: self.x + dx, y: self.y + dy, ..self }
    }

    pub fn overlaps(&self, other: &Self) -> bool {
        self.x < other.right() && other.x < self.right() && self.y < other.top() && other.y < self.top()
    }

    /// The part that lies in another, if any does.
    pub(super) fn within(&self, other: &Self) -> Option<Self> {
        let (x, y) = (self.x.max(other.x), self.y.max(other.y));
        let part = Self::new(x, y, self.right().min(other.right()) - x, self.top().min(other.top()) - y);
        (part.width > 0.0 && part.height > 0.0).then_some(part)
    }

    pub(super) fn grown(self, margin: f64) -> Self {
        Self::new(self.x - margin, self.y - margin, self.width + 2.0 * margin, self.height + 2.0 * margin)
    }
}

/// A part of one of a map's images, in pixels from the image's top-left corner.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Source {
    pub image: u32,
    pub x: u32,
    pub y: u32,
    pub width: u32,
    pub height: u32,
}

impl Source {
    pub fn size(&self) -> [f64; 2] {
        [self.width.into(), self.height.into()]
    }

    /// As much of a rectangle, from its own top-left corner, as it holds.
    pub(super) fn part(&self, x: u32, y: u32, width: u32, height: u32) -> Option<Self> {
        let (width, height) = (width.min(self.width.saturating_sub(x)), height.min(self.height.saturating_sub(y)));
        (width > 0 && height > 0).then(|| Self { image: self.image, x: self.x + x, y: self.y + y, width, height })
    }
}

/// How a tile is mirrored, in Tiled's four bits. The diagonal flip is applied first.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Flips(u8);

impl Flips {
    pub const X: Self = Self(8);
    pub const Y: Self = Self(4);
    /// Swaps the top right and bottom left corners; on a hexagonal map, turns by 60° instead.
    pub const DIAGONAL: Self = Self(2);
    /// Turns by 120° on a hexagonal map, and means nothing on the others.
    pub const HEX_TURN: Self = Self(1);

    pub fn from_bits(bits: u8) -> Option<Self> {
        (bits < 16).then_some(Self(bits))
    }

    pub fn bits(self) -> u8 {
        self.0
    }

    #[inline]
    pub fn has(self, flip: Self) -> bool {
        self.0 & flip.0 != 0
    }

    pub fn without(self, flip: Self) -> Self {
        Self(self.0 & !flip.0)
    }
}

/// A tile's number and its flips, packed as in Tiled's files. Tile 0 is no tile.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Placed(pub(super) u32);

impl Placed {
    const TILE_BITS: u32 = 28;

    pub fn new(tile: u32, flips: Flips) -> Self {
        debug_assert!(tile >> Self::TILE_BITS == 0);
        Self(if tile == 0 { 0 } else { u32::from(flips.0) << Self::TILE_BITS | tile })
    }

    #[inline]
    pub fn tile(self) -> u32 {
        self.0 & ((1 << Self::TILE_BITS) - 1)
    }

    #[inline]
    pub fn flips(self) -> Flips {
        Flips((self.0 >> Self::TILE_BITS) as u8)
    }
}
