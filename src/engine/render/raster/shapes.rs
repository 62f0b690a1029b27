//! Kernels for plain colour: fills, and shapes of any form and size.

use std::ops::Range;

use fearless_simd::i32x8;
use fearless_simd::prelude::*;

use super::dispatch::{Finish, specialised, vectorised};
use super::lanes::{self, Colors, LANES, Packed};
use super::{Band, Job};
use crate::engine::render::Blend;
use crate::engine::render::color::Pixel;

use crate::engine::render::geometry::{first_pixel, length};

use crate::engine::render::shape::{Edge, Form, Shape};

/// In a shape narrower than this, finding each row's solid and empty parts costs more than it saves.
const WIDE_SHAPE: usize = 64;

pub fn fill(band: &mut Band, job: &Job, color: Pixel) {
    specialised!(job, |simd, finish| {
        let area = job.area;
        for y in area.rows() {
            fill_span(simd, band, finish, y, area.columns(), color);
        }
    });
}

#[inline(always)]
fn fill_span<S: Simd>(simd: S, band: &mut Band, finish: Finish, y: i32, span: Range<i32>, color: Pixel) {
    if color >> 24 == 255 && finish.blend == Blend::Normal {
        let start = band.index(span.start, y);
        band.pixels[start..start + span.len()].fill(color);
    } else if color != 0 {
        band.blend_span(
            simd,
            finish,
            y,
            span,
            #[inline(always)]
            |_| Packed::splat(simd, color),
        );
    }
}

/// A shape's colour at any pixel.
struct Painter<S: Simd> {
    outer: Edge,
    inner: Edge,
    stroked: bool,
    colors: Colors<S>,
}

impl<S: Simd> Painter<S> {
    #[inline(always)]
    fn new(simd: S, shape: &Shape) -> Self {
        let colors = Colors::new(simd, shape.fill, shape.stroke);
        Self { outer: shape.edge(shape.outer), inner: shape.edge(shape.inner), stroked: shape.stroked, colors }
    }

    #[inline(always)]
    fn at(&self, simd: S, form: Form, x: i32, y: i32) -> Packed<S> {
        let (x, y) = (lanes::columns(simd, x), y as f32);
        let all = lanes::weights(self.outer.coverage(form, x, y).to_int::<i32x8<S>>());
        if self.stroked {
            self.colors.stroked(all, lanes::weights(self.inner.coverage(form, x, y).to_int::<i32x8<S>>()))
        } else {
            self.colors.filled(all)
        }
    }
}

pub fn shape(band: &mut Band, job: &Job, shape: &Shape) {
    let upright = shape.axes[0][1] == 0.0 && shape.axes[1][0] == 0.0;
    if shape.form == Form::Box && upright && job.area.width() <= WIDE_SHAPE {
        specialised!(job, |simd, finish| small_box(simd, band, job, finish, shape));
    } else {
        vectorised!(job, |simd| shape_rows(simd, band, job, shape));
    }
}

/// An upright box goes down strips, whose pixels change only in the rows near its top and bottom.
#[inline(always)]
fn small_box<S: Simd>(simd: S, band: &mut Band, job: &Job, finish: Finish, shape: &Shape) {
    let (Job { area, bounds, .. }, painter) = (*job, Painter::new(simd, shape));
    let ([low, high], step) = (shape.inner[1], shape.axes[1][1]);
    let is_inside = |y: i32| low + 1.0 < y as f32 * step && y as f32 * step < high - 1.0;
    let mut rows = area.top - bounds.top..area.bottom - bounds.top;
    let first = rows.find(|&y| is_inside(y)).unwrap_or(i32::MAX - 1);
    let repeats = first + 1..=rows.rfind(|&y| is_inside(y)).unwrap_or(first);
    for x in area.columns().step_by(LANES) {
        let (tail, mut source) = (lanes::first(simd, area.right - x), Packed::splat(simd, 0));
        for (target, y) in band.rows_from(x, area, LANES).zip(area.top - bounds.top..) {
            if !repeats.contains(&y) {
                source = painter.at(simd, Form::Box, x - bounds.left, y) & tail;
            }
            lanes::blend(finish, source, target);
        }
    }
}

#[inline(always)]
fn shape_rows<S: Simd>(simd: S, band: &mut Band, job: &Job, shape: &Shape) {
    let (Job { area, bounds, finish, .. }, painter, form) = (*job, Painter::new(simd, shape), shape.form);
    for y in area.rows() {
        let row = y - bounds.top;
        let mut parts = [area.columns(), 0..0];
        if area.width() > WIDE_SHAPE {
            let within = |span: Range<i32>, of: &Range<i32>| {
                (span.start + bounds.left).max(of.start)..(span.end + bounds.left).min(of.end)
            };
            let touched = within(row_span(&painter.outer, form, row, 1.0), &parts[0]);
            parts[0] = touched.clone();
            let solid = if touched.len() > 2 * LANES {
                within(row_span(&painter.inner, form, row, -1.0), &touched)
            } else {
                0..0
            };
            if solid.len() >= 2 * LANES {
                parts = [touched.start..solid.start, solid.end..touched.end];
                fill_span(simd, band, finish, y, solid, shape.fill);
            }
        }
        for part in parts {
            band.blend_span(
                simd,
                finish,
                y,
                part,
                #[inline(always)]
                |x| painter.at(simd, form, x - bounds.left, row),
            );
        }
    }
}

/// With a `side` of 1, a span outside which the edge covers nothing of the row. With -1, a span
/// that it covers wholly. Both err on the safe side.
fn row_span(edge: &Edge, form: Form, y: i32, side: f64) -> Range<i32> {
    let (y, axes) = (f64::from(y), edge.axes.map(|axis| axis.map(f64::from)));
    let (centre, half) = (edge.centre.map(f64::from), edge.half.map(f64::from));
    // The formulas are in `f32`, whose error grows with the numbers.
    let margin = side * (1.0 + (half[0] + half[1] + centre[0].abs() + centre[1].abs()) * 1e-6);
    let (mut left, mut right) = (-1e6, 1e6);
    if matches!(form, Form::Circle | Form::Ellipse) {
        let radius = 1.0 + margin * length(1.0 / half[0], 1.0 / half[1]);
        let [du, dv] = [0, 1].map(|axis| axes[axis][0] / half[axis]);
        let [u, v] = [0, 1].map(|axis| (axes[axis][1] * y - centre[axis]) / half[axis]);
        let speed = du * du + dv * dv;
        let nearest = -(u * du + v * dv) / speed;
        let miss = length(u + nearest * du, v + nearest * dv);
        let room = radius * radius - miss * miss;
        if radius <= 0.0 || room <= 0.0 {
            return 0..0;
        }
        if speed > 0.0 {
            (left, right) = (nearest - (room / speed).sqrt(), nearest + (room / speed).sqrt());
        } else if side < 0.0 {
            return 0..0;
        }
    } else {
        for axis in 0..2 {
            let cap = if axis == 0 { f64::from(edge.corner) } else { 0.0 };
            // A squashed capsule's caps can be longer than its box.
            let reach = margin + if side < 0.0 { half[axis] - cap } else { half[axis].max(cap) };
            let (offset, step) = (centre[axis] - axes[axis][1] * y, axes[axis][0]);
            if reach <= 0.0 || (step == 0.0 && offset.abs() > reach) {
                return 0..0;
            }
            if step != 0.0 {
                let (middle, spread) = (offset / step, reach / step.abs());
                (left, right) = (f64::max(left, middle - spread), f64::min(right, middle + spread));
            }
        }
    }
    first_pixel(left + 0.5)..first_pixel(right + 0.5)
}
