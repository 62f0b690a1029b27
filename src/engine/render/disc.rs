//! Circles of everyday sizes, whose coverage needs no square root.
//!
//! Near the edge, the distance from it is almost `(r² - x² - y²) / 2r`. That is a term for the row
//! less a term for the column, and both fit in sixteen bits.

use std::ops::RangeInclusive;

use super::color::Pixel;
use super::geometry::Bounds;
use super::shape::Real;
use super::{Paint, Point};

/// Below this the approximation shows, and above it the terms overflow.
const RADII: RangeInclusive<f64> = 1.5..=100.0;
/// A column term that is more than any row's, so the pixel is outside.
pub const FAR: i16 = 16_000;
/// No disc has more rows than this.
pub const MAX_ROWS: usize = 208;

#[derive(Clone, Copy, Debug)]
pub struct Disc {
    pub outer: Circle,
    /// The inner edge of the stroke, if there is one.
    pub inner: Option<Circle>,
    pub fill: Pixel,
    pub stroke: Pixel,
}

#[derive(Clone, Copy, Debug)]
pub struct Circle {
    centre: [f32; 2],
    /// From a squared distance to coverage out of 256.
    gain: f32,
    /// The coverage at the centre, before clamping.
    peak: f32,
}

impl Disc {
    /// Lengths are in the target's pixels, and `scale` takes the stroke's width to those.
    #[inline]
    pub fn new(centre: Point, radius: f64, bounds: Bounds, paint: &Paint, scale: f64) -> Option<Self> {
        let first = bounds.first_centre();
        let centre = [(centre[0] - first[0]) as f32, (centre[1] - first[1]) as f32];
        let circle = |radius: f64| {
            RADII.contains(&radius).then(|| Circle {
                centre,
                gain: 128.0 / radius as f32,
                peak: 128.0 * radius as f32 + 128.0,
            })
        };
        let inner = if paint.inset() > 0.0 { Some(circle(radius - paint.inset() * scale)?) } else { None };
        Some(Self { outer: circle(radius)?, inner, fill: paint.fill.to_pixel(), stroke: paint.stroke.to_pixel() })
    }
}

impl Circle {
    /// To be truncated. A pixel's coverage is its row's term less its column's, clamped from 0 to 256.
    #[inline(always)]
    pub fn column<R: Real>(&self, x: R) -> R {
        self.falloff(x - self.centre[0])
    }

    #[inline(always)]
    pub fn row<R: Real>(&self, y: R) -> R {
        y.constant(self.peak) - self.falloff(y - self.centre[1])
    }

    #[inline(always)]
    fn falloff<R: Real>(&self, offset: R) -> R {
        (offset * offset * self.gain).lesser(offset.constant(FAR.into()))
    }
}
