//! Kernels for triangles and turned sprites, whose textures may lie at any angle.

use fearless_simd::prelude::*;
use fearless_simd::{i16x16, i32x8};

use super::dispatch::{Finish, vectorised};
use super::gather::Texels;
use super::lanes::{self, LANES, Packed, Wide};
use super::{Band, Job};

use crate::render::convex::Convex;
use crate::render::mesh::{Patch, Shading};
use crate::render::sprite::Texture;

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
pub fn textured(band: &mut Band, job: &Job, texture: &Texture, shading: &Shading, outline: Option<&Convex>) {
    match *shading {
        Shading::Flat(tint) if job.finish.is_plain() => {
            vectorised!(job, |simd| rows(simd, band, job, Finish::PLAIN, texture, &Shading::Flat(tint), outline));
        }
        _ => vectorised!(job, |simd| rows(simd, band, job, job.finish, texture, shading, outline)),
    }
}

#[inline(always)]
fn rows<S: Simd>(
    simd: S,
    band: &mut Band,
    job: &Job,
    finish: Finish,
    texture: &Texture,
    shading: &Shading,
    outline: Option<&Convex>,
) {
    let Job { area, bounds, images, .. } = *job;
    let mut sampler = Sampler::new(simd, texture, Texels::new(&images[texture.image as usize]));
    for y in area.rows() {
        let span = match outline {
            Some(outline) => outline.span(y, area),
            None => area.columns(),
        };
        sampler.seek(span.start.wrapping_sub(bounds.left), y - bounds.top);
        band.blend_span(
            simd,
            finish,
            y,
            span,
            #[inline(always)]
            |x| sampler.next().tinted(Wide::new(shade(simd, shading, x - bounds.left, y - bounds.top)).factors()),
        );
    }
}

#[inline(always)]
fn shade<S: Simd>(simd: S, shading: &Shading, x: i32, y: i32) -> Packed<S> {
    match shading {
        Shading::Flat(color) => Packed::splat(simd, *color),
        Shading::Gradient(planes) => {
            let mut pixels = i32x8::splat(simd, 0);
            for plane in planes.iter().rev() {
                pixels = (pixels << 8) | plane.at(lanes::columns(simd, x), y as f32).to_int::<i32x8<S>>();
            }
            pixels.bitcast()
        }
    }
}

/// Walks along a row of the target, eight pixels at a time.
struct Sampler<'a, S: Simd> {
    texture: Texture,
    texels: Texels<'a>,
    /// How far each lane's u and v are from the first lane's.
    spread: [i32x8<S>; 2],
    u: i32x8<S>,
    v: i32x8<S>,
}

impl<'a, S: Simd> Sampler<'a, S> {
    #[inline(always)]
    fn new(simd: S, texture: &Texture, texels: Texels<'a>) -> Self {
        let (u, v) = (lanes::steps(simd) * texture.step_x[0], lanes::steps(simd) * texture.step_x[1]);
        Self { texture: *texture, texels, spread: [u, v], u, v }
    }

    #[inline(always)]
    fn seek(&mut self, x: i32, y: i32) {
        let [u, v] = self.texture.at(x, y);
        (self.u, self.v) = (self.spread[0] + u, self.spread[1] + v);
    }

    #[inline(always)]
    fn next(&mut self) -> Wide<S> {
        let (Self { texture, texels, .. }, simd) = (&*self, self.u.simd);
        let (u, v) = (self.u.max(0).min(texture.limit[0]), self.v.max(0).min(texture.limit[1]));
        // The column times one plus the row times the stride, all of which fit in sixteen bits.
        let column_and_row: i16x16<S> = ((u >> 16) | (v & !0xFFFF)).bitcast();
        let factors: i16x16<S> = i32x8::splat(simd, 1 | (texels.stride() as i32) << 16).bitcast();
        let spots = texels.at(column_and_row.pairwise_dot_product(factors) + texture.start as i32);
        self.u += self.texture.step_x[0].wrapping_mul(LANES as i32);
        self.v += self.texture.step_x[1].wrapping_mul(LANES as i32);
        if !self.texture.smooth {
            return Wide::new(spots.singles(simd));
        }
        let (across, down) = (lanes::weights((u >> 8) & 255), lanes::weights((v >> 8) & 255));
        let upper = lanes::lerp_pair(spots.pairs(simd, false), across);
        upper.lerp(lanes::lerp_pair(spots.pairs(simd, true), across), down)
    }
}
