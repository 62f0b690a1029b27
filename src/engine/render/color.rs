//! Colours as callers give them, and the integer arithmetic on stored pixels.

/// A stored pixel: `0xAARRGGBB`, with the colour already multiplied by the alpha.
pub type Pixel = u32;

/// Opaque white, which leaves a pixel unchanged when used as a tint.
pub const WHITE: Pixel = u32::MAX;

/// A colour with straight (not premultiplied) alpha.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Color {
    pub r: u8,
    pub g: u8,
    pub b: u8,
    pub a: u8,
}

impl Color {
    pub const CLEAR: Self = Self::new(0, 0, 0, 0);
    pub const BLACK: Self = Self::new(0, 0, 0, 255);
    pub const WHITE: Self = Self::new(255, 255, 255, 255);

    pub const fn new(r: u8, g: u8, b: u8, a: u8) -> Self {
        Self { r, g, b, a }
    }

    /// Rounds and clamps red, green, blue and alpha given from 0 to 255. NaN counts as 0.
    pub fn from_channels(channels: [f64; 4]) -> Self {
        channels.map(|channel| (channel + 0.5) as u8).into()
    }

    #[inline]
    pub fn to_pixel(self) -> Pixel {
        if self.a == 255 {
            return u32::from_be_bytes([255, self.r, self.g, self.b]);
        }
        let times_alpha = |c: u8| ((u32::from(c) * u32::from(self.a) + 127) / 255) as u8;
        u32::from_be_bytes([self.a, times_alpha(self.r), times_alpha(self.g), times_alpha(self.b)])
    }

    pub fn from_pixel(pixel: Pixel) -> Self {
        let [a, r, g, b] = pixel.to_be_bytes();
        let alpha = u32::from(a);
        let over_alpha = |c: u8| ((u32::from(c) * 255 + alpha / 2) / alpha).min(255) as u8;
        match a {
            0 => Self::CLEAR,
            255 => Self::new(r, g, b, a),
            _ => Self::new(over_alpha(r), over_alpha(g), over_alpha(b), a),
        }
    }
}

impl From<[u8; 4]> for Color {
    fn from([r, g, b, a]: [u8; 4]) -> Self {
        Self { r, g, b, a }
    }
}

impl From<Color> for [u8; 4] {
    fn from(color: Color) -> Self {
        [color.r, color.g, color.b, color.a]
    }
}

/// Combines two pixels channel by channel, saturating at 255.
#[inline]
pub fn zip(a: Pixel, b: Pixel, combine: impl Fn(u32, u32) -> u32) -> Pixel {
    let channel = |shift: u32| combine((a >> shift) & 255, (b >> shift) & 255).min(255) << shift;
    channel(0) | channel(8) | channel(16) | channel(24)
}

/// Multiplies two pixels as fractions of 255. Dividing by 256 instead is exact when either is 0 or
/// 255, is less than one step out otherwise, and is a shift.
#[inline]
pub fn multiply(a: Pixel, b: Pixel) -> Pixel {
    zip(a, b, |a, b| (a * (b + 1)) >> 8)
}

/// Multiplies every channel by `amount`, from 0 to 255.
#[inline]
pub fn scale(pixel: Pixel, amount: u32) -> Pixel {
    multiply(pixel, amount * 0x0101_0101)
}

/// Goes from `a` to `b` as `weight` goes from 0 to 256.
#[inline]
pub fn lerp(a: Pixel, b: Pixel, weight: u32) -> Pixel {
    zip(a, b, |a, b| (a * (256 - weight) + b * weight) >> 8)
}

/// Turns an amount from 0 to 255 into a weight from 0 to 256.
#[inline]
pub fn weight(amount: u32) -> u32 {
    amount + (amount >> 7)
}

/// Mixes a pixel towards the colour of `flash` by the alpha of `flash`, keeping its own alpha.
#[inline]
pub fn flash(pixel: Pixel, flash: Color) -> Pixel {
    let target = scale(Color { a: 255, ..flash }.to_pixel(), pixel >> 24);
    lerp(pixel, target, weight(flash.a.into()))
}

/// A shape's colour where it covers `outer` of the pixel, and its fill `inner`, both out of 256.
#[inline]
pub fn fill_and_stroke(fill: Pixel, stroke: Pixel, inner: u32, outer: u32) -> Pixel {
    zip(fill, stroke, |fill, stroke| (fill * inner + stroke * (outer - inner)) >> 8)
}
