//! Which pixels of each row a triangle or a convex quadrilateral holds.

use std::ops::Range;

use super::Point;
use super::geometry::{Bounds, first_pixel};

/// A side, always taken from its upper end. Two outlines that share it then find the same
/// crossings, so they leave no gap and do not overlap.
#[derive(Clone, Copy, Debug, Default)]
struct Side {
    upper: Point,
    slope: f64,
    /// The first row that it crosses, and the one after the last.
    rows: [i32; 2],
}

/// An outline in the target's pixels.
#[derive(Clone, Copy, Debug)]
pub struct Convex([Side; 4]);

impl Convex {
    /// Takes three or four corners, in order.
    pub fn new(corners: &[Point]) -> Self {
        let mut sides = [Side::default(); 4];
        for (side, [a, b]) in sides.iter_mut().zip(super::path::ring(corners)) {
            let (upper, lower) = if a[1] < b[1] { (a, b) } else { (b, a) };
            let slope = (lower[0] - upper[0]) / (lower[1] - upper[1]);
            *side = Side { upper, slope, rows: [first_pixel(upper[1]), first_pixel(lower[1])] };
        }
        Self(sides)
    }

    /// The pixels of row `y`, within `area`, whose centres are inside.
    #[inline(always)]
    pub fn span(&self, y: i32, area: Bounds) -> Range<i32> {
        let (mut left, mut right) = (i32::MAX, i32::MIN);
        for side in &self.0 {
            if side.rows[0] <= y && y < side.rows[1] {
                let x = first_pixel(side.upper[0] + (f64::from(y) + 0.5 - side.upper[1]) * side.slope);
                (left, right) = (left.min(x), right.max(x));
            }
        }
        left.max(area.left)..right.min(area.right)
    }
}
