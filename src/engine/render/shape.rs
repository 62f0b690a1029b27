//! Rectangles, ellipses and lines as formulas for how much of a pixel they cover.

use std::ops::{Add, Div, Mul, Sub};

use super::color::Pixel;
use super::geometry::{Bounds, length};
use super::{Affine, Paint, Rect};

/// How much steeper an edge is without smoothing: enough that coverage is all or nothing.
const HARD: f32 = 1_048_576.0;
/// Hard edges are tested this far past a pixel's centre, which breaks ties as sprites do.
const TIE_BREAK: [f64; 2] = [1.0 / 512.0, 1.0 / 700.0];
/// Half-sizes below this many pixels cover nothing visible, and would overflow when inverted.
const TINY: f64 = 1e-3;

/// One `f32` or a vector of them. Both round alike, so a formula written once gives the same
/// coverage in the reference path and in the kernels.
pub trait Real:
    Copy
    + Add<Output = Self>
    + Sub<Output = Self>
    + Mul<Output = Self>
    + Div<Output = Self>
    + Add<f32, Output = Self>
    + Sub<f32, Output = Self>
    + Mul<f32, Output = Self>
{
    fn root(self) -> Self;
    fn at_least(self, low: f32) -> Self;
    fn lesser(self, other: Self) -> Self;
    /// `value`, in the same type as `self`.
    fn constant(self, value: f32) -> Self;
}

impl Real for f32 {
    fn root(self) -> Self {
        self.sqrt()
    }

    fn at_least(self, low: f32) -> Self {
        self.max(low)
    }

    fn lesser(self, other: Self) -> Self {
        self.min(other)
    }

    fn constant(self, value: f32) -> Self {
        value
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Form {
    Box,
    /// A box with corners of this radius, which is in pixels once it is in a [`Shape`].
    Rounded(f32),
    /// A box whose left and right ends are half circles.
    Capsule,
    Circle,
    Ellipse,
}

/// The edges of a form, as `[low, high]` along the shape's two axes.
pub type Limits = [[f32; 2]; 2];

#[derive(Clone, Copy, Debug)]
pub struct Shape {
    pub form: Form,
    /// How far each of the shape's axes advances for a step in x and in y. Each is a unit vector, so
    /// distances along them are in pixels. They measure from the first pixel of the bounds, which
    /// keeps the visible edge of a huge shape precise.
    pub axes: [[f32; 2]; 2],
    pub outer: Limits,
    /// The inner edge of the stroke. It is `outer` for no stroke, and has no size for no fill.
    pub inner: Limits,
    pub stroked: bool,
    pub smooth: bool,
    pub fill: Pixel,
    pub stroke: Pixel,
}

impl Shape {
    /// `matrix` takes `rect` to the target's pixels. `None` if that leaves it no area.
    #[inline]
    pub fn new(form: Form, rect: Rect, matrix: &Affine, bounds: Bounds, paint: &Paint, smooth: bool) -> Option<Self> {
        let inverse = matrix.inverse()?;
        let [x, y] = bounds.first_centre();
        let origin = inverse.apply(if smooth { [x, y] } else { [x + TIE_BREAK[0], y + TIE_BREAK[1]] });
        let gradients = [[inverse.a, inverse.c], [inverse.b, inverse.d]];
        let sides = [(rect.x, rect.width), (rect.y, rect.height)];
        let (mut axes, mut outer, mut inner) = ([[0.0; 2]; 2], [[0.0; 2]; 2], [[0.0; 2]; 2]);
        let (mut halves, mut insets, mut hollow) = ([0.0; 2], [0.0; 2], true);
        for axis in 0..2 {
            let ([dx, dy], (start, size)) = (gradients[axis], sides[axis]);
            let pixels = 1.0 / length(dx, dy);
            let (centre, half) = ((start + size / 2.0 - origin[axis]) * pixels, size.abs() / 2.0 * pixels);
            if !(half > TINY && half + centre.abs() < 1e13) {
                return None;
            }
            let inset = (paint.inset() * pixels).min(half);
            axes[axis] = [(dx * pixels) as f32, (dy * pixels) as f32];
            outer[axis] = [(centre - half) as f32, (centre + half) as f32];
            inner[axis] = [(centre - half + inset) as f32, (centre + half - inset) as f32];
            hollow &= half - inset > TINY;
            (halves[axis], insets[axis]) = (half, inset);
        }
        let square = (axes[0][0] * axes[1][0] + axes[0][1] * axes[1][1]).abs() < 1e-6;
        let round = square && (halves[0] - halves[1]).abs() < TINY && (insets[0] - insets[1]).abs() < TINY;
        let form = match form {
            Form::Ellipse if round => Form::Circle,
            Form::Rounded(radius) => {
                let pixels = f64::from(radius) * matrix.determinant().abs().sqrt();
                Form::Rounded(pixels.min(halves[0]).min(halves[1]) as f32)
            }
            _ => form,
        };
        let (stroke, stroked) = (paint.stroke.to_pixel(), hollow && paint.inset() > 0.0);
        let fill = if hollow { paint.fill.to_pixel() } else { stroke };
        Some(Self { form, axes, outer, inner: if stroked { inner } else { outer }, stroked, smooth, fill, stroke })
    }

    /// The formula for one of the shape's two edges.
    #[inline(always)]
    pub fn edge(&self, limits: Limits) -> Edge {
        let centre = limits.map(|[low, high]| (low + high) * 0.5);
        let half = limits.map(|[low, high]| ((high - low) * 0.5).max(TINY as f32));
        let corner = match self.form {
            Form::Rounded(radius) => (radius - (limits[0][0] - self.outer[0][0])).max(0.0),
            Form::Capsule => half[1],
            _ => 0.0,
        };
        Edge { axes: self.axes, limits, centre, half, corner, steepness: if self.smooth { 1.0 } else { HARD } }
    }
}

/// An outline, with what its formula needs worked out beforehand.
#[derive(Clone, Copy)]
pub struct Edge {
    pub axes: [[f32; 2]; 2],
    pub limits: Limits,
    pub centre: [f32; 2],
    pub half: [f32; 2],
    /// The radius of a box's corners.
    pub corner: f32,
    steepness: f32,
}

impl Edge {
    /// How much of the pixels at `x` in row `y` is inside, from 0 to 256, plus a half for rounding.
    #[inline(always)]
    pub fn coverage<R: Real>(&self, form: Form, x: R, y: f32) -> R {
        let [[ux, uy], [vx, vy]] = self.axes;
        let [[u_low, u_high], [v_low, v_high]] = self.limits;
        let ([u_mid, v_mid], [u_half, v_half]) = (self.centre, self.half);
        let covered = match form {
            Form::Box => {
                let (u, v) = (x * ux + y * uy, x * vx + y * vy);
                (self.ramp(u - u_low) - self.ramp(u - u_high)) * (self.ramp(v - v_low) - self.ramp(v - v_high))
            }
            Form::Rounded(_) => {
                // How far inside the box through the corners' centres the pixel is, on each axis.
                let (u, v) = (x * ux + y * uy, x * vx + y * vy);
                let u = (u - u_low).lesser(u.constant(u_high) - u) - self.corner;
                let v = (v - v_low).lesser(v.constant(v_high) - v) - self.corner;
                let (u_out, v_out) = (u.lesser(u.constant(0.0)), v.lesser(v.constant(0.0)));
                let inside = u.lesser(v).at_least(0.0) - (u_out * u_out + v_out * v_out).root();
                self.ramp(inside + self.corner) * self.faintness()
            }
            Form::Capsule => {
                let (u, v) = (x * ux + y * uy, x * vx + (y * vy - v_mid));
                let before = (u.constant(u_low + v_half) - u).at_least(0.0);
                let past = before + (u - (u_high - v_half)).at_least(0.0);
                let inside = u.constant(v_half) - (past * past + v * v).root();
                // The second term is the far side, which a line under a pixel wide has in the same pixel.
                self.ramp(inside) - self.ramp(inside - 2.0 * v_half)
            }
            Form::Circle => {
                let (u, v) = (x * ux + (y * uy - u_mid), x * vx + (y * vy - v_mid));
                self.ramp(u.constant(u_half) - (u * u + v * v).root()) * self.faintness()
            }
            Form::Ellipse => {
                // The distance to the edge is about the shortfall in radius over its gradient.
                let (u_scale, v_scale) = (1.0 / u_half, 1.0 / v_half);
                let u = (x * ux + (y * uy - u_mid)) * u_scale;
                let v = (x * vx + (y * vy - v_mid)) * v_scale;
                let radius = (u * u + v * v).root().at_least(1e-6);
                let (du, dv) = (u / radius * u_scale, v / radius * v_scale);
                let (dx, dy) = (du * ux + dv * vx, du * uy + dv * vy);
                let gradient = (dx * dx + dy * dy).root().at_least(1e-15);
                self.ramp((u.constant(1.0) - radius) / gradient) * self.faintness()
            }
        };
        covered * 256.0 + 0.5
    }

    /// The share of a pixel that is past an edge, when its centre is `distance` past it.
    #[inline(always)]
    fn ramp<R: Real>(&self, distance: R) -> R {
        (distance * self.steepness + 0.5).at_least(0.0).lesser(distance.constant(1.0))
    }

    /// Makes a curved shape under a pixel across fade away as it shrinks.
    #[inline(always)]
    fn faintness(&self) -> f32 {
        (2.0 * self.half[0].min(self.half[1]) * self.steepness).min(1.0)
    }
}
