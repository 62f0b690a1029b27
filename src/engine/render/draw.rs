//! The settings that drawing calls take, and the calls that draw shapes.

use super::disc::Disc;
use super::geometry::{Bounds, length, snap, within_reach};
use super::list::Kind;
use super::path::{Path, ring};
use super::shape::{Form, Shape};
use super::{Affine, Blend, Canvas, Color, Point, Rect};

/// What every drawing call is subject to.
#[derive(Clone, Copy, Debug)]
pub struct Pen {
    /// From the call's coordinates to the canvas's points.
    pub matrix: Affine,
    /// In the canvas's points, whatever the matrix.
    pub clip: Option<Rect>,
    pub blend: Blend,
    /// Antialiased shapes and filtered images, rather than hard pixels.
    pub smooth: bool,
    /// Within a frame, a greater depth is drawn over a lesser, whichever call came first.
    pub depth: f32,
}

impl Default for Pen {
    fn default() -> Self {
        Self { matrix: Affine::IDENTITY, clip: None, blend: Blend::Normal, smooth: true, depth: 0.0 }
    }
}

/// The colours of a shape. The stroke lies inside the edge, and replaces the fill there.
#[derive(Clone, Copy, Debug)]
pub struct Paint {
    pub fill: Color,
    pub stroke: Color,
    pub stroke_width: f64,
}

impl Paint {
    pub const fn fill(fill: Color) -> Self {
        Self { fill, stroke: Color::CLEAR, stroke_width: 0.0 }
    }

    /// The stroke's width, with NaN and negative widths as none.
    pub(super) fn inset(&self) -> f64 {
        if self.stroke_width > 0.0 { self.stroke_width.min(1e12) } else { 0.0 }
    }
}

/// How a line ends.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Cap {
    Round,
    /// Flat, at the end point.
    Square,
    /// Flat, half the width past the end point.
    Project,
}

impl Canvas {
    pub fn rect(&mut self, pen: &Pen, rect: Rect, paint: &Paint) {
        let matrix = self.to_pixels(&pen.matrix);
        let corners = rect.corners().map(|corner| matrix.apply(corner).map(snap));
        let upright = matrix.b == 0.0 && matrix.c == 0.0;
        let on_grid = || corners.as_flattened().iter().all(|&v| v == f64::from(v as i32));
        if upright && paint.inset() == 0.0 && within_reach(&corners) && (!pen.smooth || on_grid()) {
            let clip = self.clip_bounds(pen.clip);
            if let Some(bounds) = clip.and_then(|clip| Bounds::around(&corners, 0.0).intersect(clip)) {
                self.push(pen, bounds, Kind::Fill(paint.fill.to_pixel()));
            }
        } else {
            self.shape(pen, &matrix, Form::Box, rect, paint);
        }
    }

    /// A radius over half the shorter side counts as half.
    pub fn rounded_rect(&mut self, pen: &Pen, rect: Rect, radius: f64, paint: &Paint) {
        if radius > 0.0 {
            self.shape(pen, &self.to_pixels(&pen.matrix), Form::Rounded(radius as f32), rect, paint);
        } else {
            self.rect(pen, rect, paint);
        }
    }

    /// The ellipse that fits in `rect`.
    pub fn ellipse(&mut self, pen: &Pen, rect: Rect, paint: &Paint) {
        let matrix @ Affine { a, b, c, d, .. } = self.to_pixels(&pen.matrix);
        let keeps_circles = (a == -d && b == c) || (a == d && b == -c);
        if pen.smooth && keeps_circles && rect.width.abs() == rect.height.abs() {
            let scale = length(a, b);
            let centre @ [x, y] = matrix.apply([rect.x + rect.width / 2.0, rect.y + rect.height / 2.0]);
            let radius = rect.width.abs() / 2.0 * scale;
            let clip = self.clip_bounds(pen.clip).filter(|_| within_reach(&[centre]));
            let around = Bounds::around(&[[x - radius, y - radius], [x + radius, y + radius]], 0.5);
            let Some(bounds) = clip.and_then(|clip| around.intersect(clip)) else { return };
            if let Some(disc) = Disc::new(centre, radius, bounds, paint, scale) {
                return self.push(pen, bounds, Kind::Disc(disc));
            }
        }
        self.shape(pen, &matrix, Form::Ellipse, rect, paint);
    }

    /// Without smoothing, a line is at least a pixel wide, so that it has no gaps.
    pub fn line(&mut self, pen: &Pen, [from, to]: [Point; 2], width: f64, cap: Cap, color: Color) {
        if width.is_nan() || width <= 0.0 {
            return;
        }
        let (dx, dy) = (to[0] - from[0], to[1] - from[1]);
        let span = length(dx, dy);
        let (cos, sin) = if span > 0.0 { (dx / span, dy / span) } else { (1.0, 0.0) };
        let along = Affine { a: cos, b: sin, c: -sin, d: cos, tx: from[0], ty: from[1] };
        let matrix = along.then(&self.to_pixels(&pen.matrix));
        let one_pixel = length(matrix.a, matrix.b) / matrix.determinant().abs();
        let width = if pen.smooth { width } else { width.max(one_pixel) };
        let overhang = if cap == Cap::Square { 0.0 } else { width / 2.0 };
        let rect = Rect::new(-overhang, -width / 2.0, span + 2.0 * overhang, width);
        let form = if cap == Cap::Round { Form::Capsule } else { Form::Box };
        self.shape(pen, &matrix, form, rect, &Paint::fill(color));
    }

    /// A closed outline, which may be concave or cross itself. Gives false, and draws nothing, if
    /// its edges and stroke would take seconds to rasterise, which nothing could interrupt.
    pub fn polygon(&mut self, pen: &Pen, points: &[Point], paint: &Paint) -> bool {
        const MAX_WORK: u64 = 1 << 32;
        let matrix = self.to_pixels(&pen.matrix);
        let points: Vec<Point> = points.iter().map(|&point| matrix.apply(point).map(snap)).collect();
        if points.len() < 3 || !within_reach(&points) {
            return true;
        }
        let clip = self.clip_bounds(pen.clip);
        let Some(bounds) = clip.and_then(|clip| Bounds::around(&points, 0.5).intersect(clip)) else {
            return true;
        };
        let path = Path {
            edges: ring(&points).collect(),
            fill: paint.fill.to_pixel(),
            stroke: paint.stroke.to_pixel(),
            stroke_width: (paint.inset() * matrix.determinant().abs().sqrt()).min(1e12),
            smooth: pen.smooth,
        };
        let affordable = path.work(bounds) <= MAX_WORK;
        if affordable {
            self.push(pen, bounds, Kind::Path(Box::new(path)));
        }
        affordable
    }

    fn shape(&mut self, pen: &Pen, matrix: &Affine, form: Form, rect: Rect, paint: &Paint) {
        let corners = rect.corners().map(|corner| matrix.apply(corner));
        if !within_reach(&corners) {
            return;
        }
        let clip = self.clip_bounds(pen.clip);
        let Some(bounds) = clip.and_then(|clip| Bounds::around(&corners, 0.5).intersect(clip)) else {
            return;
        };
        if let Some(shape) = Shape::new(form, rect, matrix, bounds, paint, pen.smooth) {
            self.push(pen, bounds, Kind::Shape(shape));
        }
    }
}
