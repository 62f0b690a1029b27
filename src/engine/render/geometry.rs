//! Points, rectangles and affine transforms, and the rules that put them on the pixel grid.

use std::ops::Range;

/// Anything that reaches further than this many pixels is not drawn. Within it, no step of
/// rasterising can overflow or produce a NaN.
const REACH: f64 = 1e12;

/// `[x, y]`.
pub type Point = [f64; 2];

/// A rectangle from its bottom-left corner. A negative size extends the other way, and mirrors a sprite.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Rect {
    pub x: f64,
    pub y: f64,
    pub width: f64,
    pub height: f64,
}

impl Rect {
    pub const fn new(x: f64, y: f64, width: f64, height: f64) -> Self {
        Self { x, y, width, height }
    }

    /// Anticlockwise from the bottom left.
    #[inline]
    pub fn corners(self) -> [Point; 4] {
        let (right, top) = (self.x + self.width, self.y + self.height);
        [[self.x, self.y], [right, self.y], [right, top], [self.x, top]]
    }

    /// The smallest rectangle that holds the points.
    #[inline]
    pub fn around(points: &[Point]) -> Self {
        let (low, high) = extremes(points);
        Self::new(low[0], low[1], high[0] - low[0], high[1] - low[1])
    }
}

#[inline(always)]
fn extremes(points: &[Point]) -> (Point, Point) {
    let (mut low, mut high) = ([f64::INFINITY; 2], [f64::NEG_INFINITY; 2]);
    for point in points {
        low = [0, 1].map(|axis| if point[axis] < low[axis] { point[axis] } else { low[axis] });
        high = [0, 1].map(|axis| if point[axis] > high[axis] { point[axis] } else { high[axis] });
    }
    (low, high)
}

/// Maps `(x, y)` to `(a x + c y + tx, b x + d y + ty)`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Affine {
    pub a: f64,
    pub b: f64,
    pub c: f64,
    pub d: f64,
    pub tx: f64,
    pub ty: f64,
}

impl Affine {
    pub const IDENTITY: Self = Self::scaling(1.0, 1.0);

    pub const fn translation(tx: f64, ty: f64) -> Self {
        Self { tx, ty, ..Self::IDENTITY }
    }

    pub const fn scaling(x: f64, y: f64) -> Self {
        Self { a: x, b: 0.0, c: 0.0, d: y, tx: 0.0, ty: 0.0 }
    }

    /// The transform that takes `(0, 0)`, `(1, 0)` and `(0, 1)` to the three points.
    #[inline]
    pub fn onto([[tx, ty], x_end, y_end]: [Point; 3]) -> Self {
        Self { a: x_end[0] - tx, b: x_end[1] - ty, c: y_end[0] - tx, d: y_end[1] - ty, tx, ty }
    }

    #[inline]
    pub fn apply(&self, [x, y]: Point) -> Point {
        [self.a * x + self.c * y + self.tx, self.b * x + self.d * y + self.ty]
    }

    /// This transform followed by `next`.
    #[inline]
    pub fn then(&self, next: &Self) -> Self {
        let [tx, ty] = next.apply([self.tx, self.ty]);
        Self {
            a: next.a * self.a + next.c * self.b,
            b: next.b * self.a + next.d * self.b,
            c: next.a * self.c + next.c * self.d,
            d: next.b * self.c + next.d * self.d,
            tx,
            ty,
        }
    }

    #[inline]
    pub fn determinant(&self) -> f64 {
        self.a * self.d - self.b * self.c
    }

    /// `None` if the transform flattens the plane or is not finite.
    #[inline]
    pub fn inverse(&self) -> Option<Self> {
        let k = 1.0 / self.determinant();
        let (a, b, c, d) = (self.d * k, -self.b * k, -self.c * k, self.a * k);
        let (tx, ty) = (-(a * self.tx + c * self.ty), -(b * self.tx + d * self.ty));
        (k != 0.0 && (tx + ty).is_finite()).then_some(Self { a, b, c, d, tx, ty })
    }
}

#[inline]
pub fn length(x: f64, y: f64) -> f64 {
    (x * x + y * y).sqrt()
}

/// False for NaN too.
#[inline(always)]
pub fn within_reach(points: &[Point]) -> bool {
    points.as_flattened().iter().all(|value| value.abs() < REACH)
}

/// Rounds to 1/256 of a pixel, so that rounding noise cannot part two edges that should meet.
#[inline]
pub fn snap(value: f64) -> f64 {
    // A sum of this size has eight binary places, so the addition does the rounding.
    const SHIFT: f64 = (3u64 << 43) as f64;
    (value + SHIFT) - SHIFT
}

/// The first pixel whose centre is at or past `edge`. Shapes that share an edge share no pixel.
#[inline]
pub fn first_pixel(edge: f64) -> i32 {
    // As in `snap`, the sum holds the value in fixed point, here with twenty binary places.
    const SHIFT: f64 = (3u64 << 31) as f64;
    let edge = if edge > -1e6 { edge } else { -1e6 };
    let edge = if edge < 1e6 { edge } else { 1e6 };
    let fixed = (edge + SHIFT).to_bits() as i64 - SHIFT.to_bits() as i64;
    ((fixed + (1 << 19) - 1) >> 20) as i32
}

/// A rectangle of whole pixels, y down. The right and bottom edges are outside it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Bounds {
    pub left: i32,
    pub top: i32,
    pub right: i32,
    pub bottom: i32,
}

impl Bounds {
    pub fn of_size(width: u32, height: u32) -> Self {
        Self { left: 0, top: 0, right: width as i32, bottom: height as i32 }
    }

    /// The pixels whose centres are in the box around the points, grown by `margin`.
    #[inline(always)]
    pub fn around(points: &[Point], margin: f64) -> Self {
        let (low, high) = extremes(points);
        Self {
            left: first_pixel(low[0] - margin),
            top: first_pixel(low[1] - margin),
            right: first_pixel(high[0] + margin),
            bottom: first_pixel(high[1] + margin),
        }
    }

    /// `None` if they share no pixel.
    #[inline]
    pub fn intersect(self, other: Self) -> Option<Self> {
        let both = Self {
            left: self.left.max(other.left),
            top: self.top.max(other.top),
            right: self.right.min(other.right),
            bottom: self.bottom.min(other.bottom),
        };
        (both.left < both.right && both.top < both.bottom).then_some(both)
    }

    #[inline]
    pub fn union(self, other: Self) -> Self {
        Self {
            left: self.left.min(other.left),
            top: self.top.min(other.top),
            right: self.right.max(other.right),
            bottom: self.bottom.max(other.bottom),
        }
    }

    #[inline]
    pub fn shifted(self, x: i32, y: i32) -> Self {
        Self { left: self.left + x, top: self.top + y, right: self.right + x, bottom: self.bottom + y }
    }

    #[inline]
    pub fn width(self) -> usize {
        (self.right - self.left) as usize
    }

    #[inline]
    pub fn height(self) -> usize {
        (self.bottom - self.top) as usize
    }

    #[inline]
    pub fn area(self) -> usize {
        self.width() * self.height()
    }

    #[inline]
    pub fn columns(self) -> Range<i32> {
        self.left..self.right
    }

    #[inline]
    pub fn rows(self) -> Range<i32> {
        self.top..self.bottom
    }

    /// The centre of the top-left pixel.
    #[inline]
    pub fn first_centre(self) -> Point {
        [f64::from(self.left) + 0.5, f64::from(self.top) + 0.5]
    }
}
