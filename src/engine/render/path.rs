//! Exact area coverage of outlines made of straight edges: polygons and glyphs.
//!
//! Each edge adds the signed area to its right into the cells that it crosses, and a running sum
//! along the row gives the coverage. A row depends only on the edges, never on other rows.

use super::Point;
use super::color::Pixel;
use super::geometry::{Bounds, first_pixel, length};

/// A whole pixel's area in the accumulator: full coverage, with eight binary places.
const FULL: f64 = 255.0 * 256.0;

/// Edges from one point to another, in the target's pixels.
pub type Edges = Vec<[Point; 2]>;

/// The edges that join the points and close the loop.
pub fn ring(points: &[Point]) -> impl Iterator<Item = [Point; 2]> {
    points.iter().zip(points.iter().cycle().skip(1)).map(|(&from, &to)| [from, to])
}

/// Coverage from 0 to 255 for each pixel of a rectangle.
#[derive(Clone)]
pub struct Mask {
    pub bounds: Bounds,
    /// Row by row, and then enough spare for a vector to be read from the last pixel.
    pub values: Vec<u8>,
}

impl Mask {
    pub fn empty(bounds: Bounds) -> Self {
        Self { bounds, values: vec![0; bounds.area() + 16] }
    }

    #[inline(always)]
    pub fn index(&self, x: i32, y: i32) -> usize {
        (y - self.bounds.top) as usize * self.bounds.width() + (x - self.bounds.left) as usize
    }

    /// How much of each pixel of `bounds` the edges wind around.
    pub fn fill(edges: &[[Point; 2]], bounds: Bounds) -> Self {
        let width = bounds.width();
        let mut cells = vec![0i32; (width + 2) * bounds.height()];
        for &[from, to] in edges {
            let (upper, lower, sign) = if from[1] < to[1] { (from, to, FULL) } else { (to, from, -FULL) };
            let slope = (lower[0] - upper[0]) / (lower[1] - upper[1]);
            if !slope.is_finite() {
                continue;
            }
            let rows = first_pixel(upper[1] - 0.5).max(bounds.top)..first_pixel(lower[1] + 0.5).min(bounds.bottom);
            let (start, height_per_column) = (upper[0] - f64::from(bounds.left), sign / slope.abs());
            for y in rows {
                let (top, bottom) = (greater(upper[1], y.into()), lesser(lower[1], (y + 1).into()));
                if top < bottom {
                    let row = &mut cells[(y - bounds.top) as usize * (width + 2)..][..width + 2];
                    let ends = [start + (top - upper[1]) * slope, start + (bottom - upper[1]) * slope];
                    accumulate(row, ends, (bottom - top) * sign, height_per_column);
                }
            }
        }
        let mut mask = Self::empty(bounds);
        for (values, cells) in mask.values.chunks_exact_mut(width).zip(cells.chunks_exact(width + 2)) {
            let mut sum = 0i32;
            for (value, &cell) in values.iter_mut().zip(cells) {
                sum = sum.wrapping_add(cell);
                *value = (sum.wrapping_add(128) >> 8).unsigned_abs().min(255) as u8;
            }
        }
        mask
    }

    /// Removes whatever is within `width` of an edge.
    fn erode(&mut self, edges: &[[Point; 2]], width: f64) {
        let (bounds, reach) = (self.bounds, width + 0.5);
        for &[from, to] in edges {
            let Some(near) = Bounds::around(&[from, to], reach).intersect(bounds) else { continue };
            let (dx, dy) = (to[0] - from[0], to[1] - from[1]);
            let inverse_square = 1.0 / (dx * dx + dy * dy).max(1e-12);
            // How far along a row the stroke reaches either side of the edge's line.
            let spread = reach * length(dx, dy) / dy.abs();
            for y in near.rows() {
                let py = f64::from(y) + 0.5 - from[1];
                let mut columns = near.columns();
                if spread.is_finite() {
                    let crossing = from[0] + py * dx / dy;
                    columns =
                        first_pixel(crossing - spread).max(near.left)..first_pixel(crossing + spread).min(near.right);
                }
                for x in columns {
                    let px = f64::from(x) + 0.5 - from[0];
                    let t = ((px * dx + py * dy) * inverse_square).clamp(0.0, 1.0);
                    let beyond = length(px - t * dx, py - t * dy) - width + 0.5;
                    let index = self.index(x, y);
                    self.values[index] = self.values[index].min((beyond * 255.0 + 0.5) as u8);
                }
            }
        }
    }

    fn harden(&mut self) {
        self.values.iter_mut().for_each(|value| *value = if *value >= 128 { 255 } else { 0 });
    }
}

/// Unlike `f64::min`, which must also pass over a NaN, this is one instruction.
#[inline]
fn lesser(a: f64, b: f64) -> f64 {
    if a < b { a } else { b }
}

#[inline]
fn greater(a: f64, b: f64) -> f64 {
    if a > b { a } else { b }
}

/// Adds the piece of an edge that crosses the row between two x. `height` is its signed height.
#[inline]
fn accumulate(row: &mut [i32], [x0, x1]: [f64; 2], height: f64, height_per_column: f64) {
    let (left, right) = (lesser(x0, x1), greater(x0, x1));
    let width = row.len() as i32 - 2;
    let cell_of = |x: f64| (first_pixel(x + 0.5) - 1).clamp(0, width);
    let (first, last) = (cell_of(left), cell_of(right));
    let mut added = 0;
    for x in first..last + 1 {
        // The area of this pixel that is right of the piece: a trapezium, and then a rectangle.
        let (start, end) = (f64::from(x), f64::from(x + 1));
        let (from, to) = (lesser(greater(left, start), end), lesser(greater(right, start), end));
        let crossing = if to > from { (to - from) * ((from + to) * 0.5 - left) * height_per_column } else { 0.0 };
        let total = (crossing + (end - to) * height) as i32;
        row[x as usize] = row[x as usize].wrapping_add(total.wrapping_sub(added));
        added = total;
    }
    row[last as usize + 1] = row[last as usize + 1].wrapping_add((height as i32).wrapping_sub(added));
}

/// A filled outline with a stroke inside it, in the target's pixels.
#[derive(Clone)]
pub struct Path {
    pub edges: Edges,
    pub fill: Pixel,
    pub stroke: Pixel,
    pub stroke_width: f64,
    pub smooth: bool,
}

impl Path {
    pub fn bytes(&self) -> usize {
        const OWN_BYTES: usize = 48;
        OWN_BYTES + size_of_val(&self.edges[..])
    }

    /// Each edge costs the box along it that its stroke reaches.
    pub fn work(&self, bounds: Bounds) -> u64 {
        const SLOWDOWN: f64 = 8.0;
        let (area, across) = (bounds.area() as f64, 2.0 * self.stroke_width + 1.0);
        let longest = (bounds.width() + bounds.height()) as f64;
        let along = |[from, to]: &[Point; 2]| lesser((to[0] - from[0]).abs() + (to[1] - from[1]).abs(), longest);
        let edges: f64 = self.edges.iter().map(|edge| lesser((along(edge) + across) * across, area)).sum();
        ((edges + area) * SLOWDOWN) as u64
    }

    /// The coverage of the whole path within `area`, and of its fill if it has a stroke.
    pub fn masks(&self, area: Bounds) -> (Mask, Option<Mask>) {
        let mut outer = Mask::fill(&self.edges, area);
        let mut inner = (self.stroke_width > 0.0).then(|| outer.clone());
        if let Some(inner) = &mut inner {
            inner.erode(&self.edges, self.stroke_width);
        }
        if !self.smooth {
            outer.harden();
            inner.iter_mut().for_each(Mask::harden);
        }
        (outer, inner)
    }
}
