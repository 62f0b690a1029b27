//! Kernels for plain colour: fills, shapes and coverage masks.

use std::ops::Range;

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch, i32x8, u8x32, u16x16, u64x4};

use super::lanes::{self, LANES, Packed, Weights, Wide};
use super::{Band, Job};
use crate::render::Blend;
use crate::render::color::Pixel;
use crate::render::geometry::{first_pixel, length};
use crate::render::path::{Mask, Path};
use crate::render::shape::{Edge, Form, Shape};

/// In a shape narrower than this, finding each row's solid and empty parts costs more than it saves.
const WIDE_SHAPE: usize = 48;

pub fn fill(level: Level, band: &mut Band, job: &Job, color: Pixel) {
    dispatch!(level, simd => {
        for y in job.area.rows() {
            fill_span(simd, band, job.blend, y, job.area.columns(), color);
        }
    });
}

#[inline(always)]
fn fill_span<S: Simd>(
    simd: S,
    band: &mut Band,
    mode: Blend,
    y: i32,
    span: Range<i32>,
    color: Pixel,
) {
    if color >> 24 == 255 && mode == Blend::Normal {
        let start = band.index(span.start, y);
        band.pixels[start..start + span.len()].fill(color);
    } else if color != 0 {
        band.blend_span(
            simd,
            mode,
            y,
            span,
            #[inline(always)]
            |_| Packed::splat(simd, color),
        );
    }
}

pub fn shape(level: Level, band: &mut Band, job: &Job, shape: &Shape) {
    // A constant form lets each copy of the loop drop the other formulas.
    match shape.form {
        Form::Circle => dispatch!(level, simd => shape_rows(simd, band, job, shape, Form::Circle)),
        form => dispatch!(level, simd => shape_rows(simd, band, job, shape, form)),
    }
}

#[inline(always)]
fn shape_rows<S: Simd>(simd: S, band: &mut Band, job: &Job, shape: &Shape, form: Form) {
    let (outer, inner) = (shape.edge(shape.outer), shape.edge(shape.inner));
    let (fill, stroke) = (Wide::splat(simd, shape.fill), Wide::splat(simd, shape.stroke));
    let Job { area, bounds, blend, .. } = *job;
    let stroked = shape.stroked;
    for y in area.rows() {
        let row = (y - bounds.top) as f32;
        let mut parts = [area.columns(), 0..0];
        if area.width() > WIDE_SHAPE {
            let within = |span: Range<i32>, of: &Range<i32>| {
                (span.start + bounds.left).max(of.start)..(span.end + bounds.left).min(of.end)
            };
            let touched = within(row_span(&outer, form, row, 1.0), &parts[0]);
            let solid = within(row_span(&inner, form, row, -1.0), &touched);
            parts[0] = touched.clone();
            if solid.len() >= 2 * LANES {
                parts = [touched.start..solid.start, solid.end..touched.end];
                fill_span(simd, band, blend, y, solid, shape.fill);
            }
        }
        for part in parts {
            band.blend_span(
                simd,
                blend,
                y,
                part,
                #[inline(always)]
                |x| {
                    let x = lanes::columns(simd, x - bounds.left);
                    let all = lanes::weights(outer.coverage(form, x, row).to_int::<i32x8<S>>());
                    if stroked {
                        let filled =
                            lanes::weights(inner.coverage(form, x, row).to_int::<i32x8<S>>())
                                .min(all);
                        fill.times(filled).plus(stroke.times(all - filled)).pack()
                    } else {
                        fill.times(all).pack()
                    }
                },
            );
        }
    }
}

/// With a `side` of 1, a span outside which the edge covers nothing of the row. With -1, a span
/// that it covers wholly. Both err on the safe side.
fn row_span(edge: &Edge, form: Form, y: f32, side: f64) -> Range<i32> {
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

/// Eight values of a mask, as weights.
#[inline(always)]
fn coverage<S: Simd>(simd: S, values: &[u8; LANES]) -> Weights<S> {
    const SPREAD: [u8; 32] = [
        0, 0, 0, 0, 1, 1, 1, 1, 2, 2, 2, 2, 3, 3, 3, 3, 4, 4, 4, 4, 5, 5, 5, 5, 6, 6, 6, 6, 7, 7,
        7, 7,
    ];
    let repeated = u64x4::splat(simd, u64::from_ne_bytes(*values));
    let spread: u16x16<S> =
        repeated.swizzle_dyn_within_blocks(u8x32::load_array(simd, SPREAD)).bitcast();
    (spread >> 8) + (spread >> 15)
}

/// Draws a mask whose own `(0, 0)` is at `offset` on the target.
pub fn mask(level: Level, band: &mut Band, job: &Job, mask: &Mask, offset: [i32; 2], color: Pixel) {
    let Job { area, blend, .. } = *job;
    dispatch!(level, simd => {
        let color = Wide::splat(simd, color);
        let len = area.width().next_multiple_of(LANES);
        for y in area.rows() {
            let values = mask.values[mask.index(area.left - offset[0], y - offset[1])..][..len].as_chunks::<LANES>().0;
            let start = band.index(area.left, y);
            let targets = band.pixels[start..start + len].as_chunks_mut::<LANES>().0;
            let last = values.len() - 1;
            for (target, values) in targets.iter_mut().zip(&values[..last]) {
                lanes::blend(blend, color.times(coverage(simd, values)).pack(), target);
            }
            let tail = lanes::first(simd, (area.width() - last * LANES) as i32);
            lanes::blend(blend, color.times(coverage(simd, &values[last])).pack() & tail, &mut targets[last]);
        }
    });
}

pub fn stroked_mask(
    level: Level,
    band: &mut Band,
    job: &Job,
    [outer, inner]: [&Mask; 2],
    path: &Path,
) {
    dispatch!(level, simd => {
        let (fill, stroke) = (Wide::splat(simd, path.fill), Wide::splat(simd, path.stroke));
        for y in job.area.rows() {
            band.blend_span(simd, job.blend, y, job.area.columns(), #[inline(always)] |x| {
                let index = outer.index(x, y);
                let all = coverage(simd, &outer.values[index..].as_chunks().0[0]);
                let filled = coverage(simd, &inner.values[index..].as_chunks().0[0]);
                fill.times(filled).plus(stroke.times(all - filled)).pack()
            });
        }
    });
}
