//! Kernels for triangles and turned sprites, whose textures may lie at any angle.

use fearless_simd::prelude::*;
use fearless_simd::{i16x16, i32x8};

use super::dispatch::{specialised, vectorised};
use super::gather::{Spots, Texels};
use super::lanes::{self, LANES, Packed, Weights, Wide};
use super::{Band, Job};

use crate::render::convex::Convex;
use crate::render::mesh::{Patch, Shading};
use crate::render::sprite::Texture;

/// How many vectors of pixels go through each stage of sampling together.
const BATCH: usize = 24;

pub fn patch(band: &mut Band, job: &Job, patch: &Patch) {
    let Job { area, bounds, finish, .. } = *job;
    match &patch.texture {
        Some(texture) => textured(band, job, texture, &patch.shading, Some(&patch.outline)),
        None => vectorised!(job, |simd| {
            for y in area.rows() {
                let span = patch.outline.span(y, area);
                band.blend_span(
                    simd,
                    finish,
                    y,
                    span,
                    #[inline(always)]
                    |x| shade(simd, &patch.shading, x - bounds.left, y - bounds.top),
                );
            }
        }),
    }
}

/// Draws a texture within an outline, or over the job's whole area.
///
/// From a coordinate to a blended pixel is a chain of dependent steps too long for the processor to
/// overlap with the next one. So each stage is run over a batch before the next stage starts.
pub fn textured(
    band: &mut Band,
    job: &Job,
    texture: &Texture,
    shading: &Shading,
    outline: Option<&Convex>,
) {
    specialised!(job, |simd, finish| {
        let Job { area, bounds, images, .. } = *job;
        let mut batch = Batch::new(simd, texture, Texels::new(&images[texture.image as usize]));
        let (mut y, mut span) = (area.top - 1, 0..0);
        while y < area.bottom {
            batch.len = 0;
            while batch.len < BATCH && y < area.bottom {
                if span.is_empty() {
                    y += 1;
                    span = outline.map_or(
                        area.columns(),
                        #[inline(always)]
                        |outline| outline.span(y, area),
                    );
                } else {
                    batch.locate(Run {
                        x: span.start - bounds.left,
                        y: y - bounds.top,
                        len: span.end - span.start,
                    });
                    span.start += LANES as i32;
                }
            }
            batch.sample(simd);
            for (run, sampled) in batch.runs.iter().zip(&batch.sampled).take(batch.len) {
                let tint = shade(simd, shading, run.x, run.y) & lanes::first(simd, run.len);
                let index = band.index(run.x + bounds.left, run.y + bounds.top);
                lanes::blend(
                    finish,
                    sampled.tinted(Wide::new(tint).factors()),
                    &mut band.pixels[index..index + LANES],
                );
            }
        }
    });
}

#[inline(always)]
fn shade<S: Simd>(simd: S, shading: &Shading, x: i32, y: i32) -> Packed<S> {
    match shading {
        Shading::Flat(color) => Packed::splat(simd, *color),
        Shading::Gradient(planes) => {
            let mut pixels = i32x8::splat(simd, 0);
            for plane in planes.iter().rev() {
                pixels = (pixels << 8)
                    | plane.at(lanes::columns(simd, x), y as f32).to_int::<i32x8<S>>();
            }
            pixels.bitcast()
        }
    }
}

/// Eight pixels of a row, from the command's first pixel, of which only the first `len` are drawn.
#[derive(Clone, Copy, Default)]
struct Run {
    x: i32,
    y: i32,
    len: i32,
}

struct Batch<'a, S: Simd> {
    texture: Texture,
    /// How far each lane's u and v are from the first lane's.
    spread: [i32x8<S>; 2],
    /// One and the stride, which take a column and a row to an index. All fit in sixteen bits.
    strides: i16x16<S>,
    len: usize,
    runs: [Run; BATCH],
    spots: Spots<'a, BATCH>,
    /// Across and down.
    weights: [[Weights<S>; 2]; BATCH],
    sampled: [Wide<S>; BATCH],
}

impl<'a, S: Simd> Batch<'a, S> {
    #[inline(always)]
    fn new(simd: S, texture: &Texture, texels: Texels<'a>) -> Self {
        Self {
            texture: *texture,
            spread: [
                lanes::steps(simd) * texture.step_x[0],
                lanes::steps(simd) * texture.step_x[1],
            ],
            strides: i32x8::splat(simd, 1 | (texels.stride() as i32) << 16).bitcast(),
            len: 0,
            runs: [Run::default(); BATCH],
            spots: Spots::new(texels),
            weights: [[Weights::splat(simd, 0); 2]; BATCH],
            sampled: [Wide::splat(simd, 0); BATCH],
        }
    }

    /// Adds a run, and finds where its pixels fall in the texture.
    #[inline(always)]
    fn locate(&mut self, run: Run) {
        let ([u, v], limit) = (self.texture.at(run.x, run.y), self.texture.limit);
        let (u, v) =
            ((self.spread[0] + u).max(0).min(limit[0]), (self.spread[1] + v).max(0).min(limit[1]));
        let column_and_row: i16x16<S> = ((u >> 16) | (v & !0xFFFF)).bitcast();
        self.spots.set(
            self.len,
            column_and_row.pairwise_dot_product(self.strides) + self.texture.start as i32,
        );
        self.weights[self.len] = [lanes::weights((u >> 8) & 255), lanes::weights((v >> 8) & 255)];
        self.runs[self.len] = run;
        self.len += 1;
    }

    #[inline(always)]
    fn sample(&mut self, simd: S) {
        for set in 0..self.len.min(BATCH) {
            let [across, down] = self.weights[set];
            self.sampled[set] = if self.texture.smooth {
                let upper = lanes::lerp_pair(self.spots.pairs(simd, set, false), across);
                upper.lerp(lanes::lerp_pair(self.spots.pairs(simd, set, true), across), down)
            } else {
                Wide::new(self.spots.singles(simd, set))
            };
        }
    }
}
