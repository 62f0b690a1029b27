//! Kernels for textures, from the plain copy of an unscaled sprite to filtering at any angle.

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch, i32x8, u64x4};

use super::lanes::{self, LANES, Packed, Weights, Wide};
use super::{Band, Job};
use crate::render::color::{Pixel, WHITE};
use crate::render::mesh::{Patch, Shading};
use crate::render::sprite::{ONE, Texture};

/// A texture's pixels, from wherever its image's storage starts.
#[derive(Clone, Copy)]
struct Texels<'a> {
    pixels: &'a [Pixel],
    stride: usize,
}

impl<'a> Texels<'a> {
    fn new(job: &Job<'a>, texture: &Texture) -> Self {
        let image = &job.images[texture.image as usize];
        Self { pixels: image.padded(), stride: image.width() as usize }
    }
}

/// Draws a texture that covers the job's area, with the cheapest kernel that can.
pub fn sprite(level: Level, band: &mut Band, job: &Job, texture: &Texture) {
    let texels = Texels::new(job, texture);
    let [u, v] = texture.at(job.area.left - job.bounds.left, job.area.top - job.bounds.top);
    if texture.step_x[1] != 0 || texture.step_y[0] != 0 {
        return dispatch!(level, simd => {
            let tint = Wide::splat(simd, texture.tint).factors();
            for y in job.area.rows() {
                band.blend_span(simd, job.blend, y, job.area.columns(), #[inline(always)] |x| {
                    let sampled = sample(simd, texture, texels, x - job.bounds.left, y - job.bounds.top);
                    lanes::flash(sampled.tinted(tint), texture.flash)
                });
            }
        });
    }
    let last_u = i64::from(u) + (job.area.width() as i64 - 1) * i64::from(ONE);
    let contiguous =
        texture.step_x[0] == ONE && u >= -ONE && last_u < i64::from(texture.limit[0] + ONE);
    let between_texels =
        texture.smooth && ((u | v) & 0xFF00 != 0 || texture.step_y[1] & 0xFFFF != 0);
    if contiguous && u >= 0 && !between_texels {
        dispatch!(level, simd => copy(simd, band, job, texture, texels, [u, v]));
    } else if !texture.smooth {
        dispatch!(level, simd => stretch(simd, band, job, texture, texels, [u, v]));
    } else if contiguous {
        dispatch!(level, simd => filter(simd, band, job, texture, texels, [u, v], true));
    } else {
        dispatch!(level, simd => filter(simd, band, job, texture, texels, [u, v], false));
    }
}

/// One texel to each pixel of a row.
#[inline(always)]
fn copy<S: Simd>(
    simd: S,
    band: &mut Band,
    job: &Job,
    texture: &Texture,
    texels: Texels,
    [u, mut v]: [i32; 2],
) {
    let Job { area, blend, .. } = *job;
    let Texture { start, limit, step_y, tint, flash, .. } = *texture;
    let plain = tint == WHITE && flash.a == 0;
    let tint = Wide::splat(simd, tint).factors();
    let len = area.width().next_multiple_of(LANES);
    let tail = lanes::first(simd, (area.width() + LANES - len) as i32);
    let mut index = band.index(area.left, area.top);
    for _ in area.rows() {
        let row = start as usize
            + (v.clamp(0, limit[1]) >> 16) as usize * texels.stride
            + (u >> 16) as usize;
        let sources = texels.pixels[row..row + len].as_chunks::<LANES>().0;
        let targets = band.pixels[index..index + len].as_chunks_mut::<LANES>().0;
        for (chunk, (target, source)) in targets.iter_mut().zip(sources).enumerate() {
            let mut source = Packed::load_array(simd, *source);
            if !plain {
                source = lanes::flash(Wide::new(source).tinted(tint), flash);
            }
            if chunk + 1 == sources.len() {
                source &= tail;
            }
            lanes::blend(blend, source, target);
        }
        index += band.stride;
        v = v.wrapping_add(step_y[1]);
    }
}

/// The clamped coordinate of eight pixels, from that of the first.
#[inline(always)]
fn coordinates<S: Simd>(simd: S, first: i32, step: i32, limit: i32) -> i32x8<S> {
    (lanes::steps(simd) * step + first).max(0).min(limit)
}

/// Nearest sampling of an upright texture. It goes down strips of eight columns, so a strip's
/// columns are found once, and a row of texels is fetched once however far it is stretched.
#[inline(always)]
fn stretch<S: Simd>(
    simd: S,
    band: &mut Band,
    job: &Job,
    texture: &Texture,
    texels: Texels,
    [mut u, top_v]: [i32; 2],
) {
    let Job { area, blend, .. } = *job;
    let tint = Wide::splat(simd, texture.tint).factors();
    for x in area.columns().step_by(LANES) {
        let columns = (coordinates(simd, u, texture.step_x[0], texture.limit[0]) >> 16)
            + texture.start as i32;
        let (mut index, mut v) = (band.index(x, area.top), top_v);
        let (mut fetched, mut source) = (-1, Packed::splat(simd, 0));
        for _ in area.rows() {
            let row = v.clamp(0, texture.limit[1]) >> 16;
            if row != fetched {
                let texels = gather(texels.pixels, columns + row * texels.stride as i32);
                source = lanes::flash(Wide::new(texels).tinted(tint), texture.flash)
                    & lanes::first(simd, area.right - x);
                fetched = row;
            }
            band.blend(blend, index, source);
            index += band.stride;
            v = v.wrapping_add(texture.step_y[1]);
        }
        u = u.wrapping_add(texture.step_x[0].wrapping_mul(LANES as i32));
    }
}

/// Bilinear sampling of an upright texture, in strips as `stretch` does. Each row of texels is
/// filtered across once, and serves first as the lower row and then as the upper.
#[inline(always)]
fn filter<S: Simd>(
    simd: S,
    band: &mut Band,
    job: &Job,
    texture: &Texture,
    texels: Texels,
    [mut u, top_v]: [i32; 2],
    contiguous: bool,
) {
    let Job { area, blend, .. } = *job;
    let Texture { start, limit, step_x, step_y, tint, flash, .. } = *texture;
    for x in area.columns().step_by(LANES) {
        let tint =
            Wide::new(Packed::splat(simd, tint) & lanes::first(simd, area.right - x)).factors();
        let clamped = coordinates(simd, u, step_x[0], limit[0]);
        // A contiguous load cannot be clamped. Instead, a pixel left of the region gives all its
        // weight to the texel on its right.
        let columns = if contiguous { lanes::steps(simd) + (u >> 16) } else { clamped >> 16 };
        let across = lanes::weights(((clamped >> 8) - (columns << 8)).max(0));
        let rest = lanes::complement(across);
        let strip = Strip { texels, columns: columns + start as i32, across, rest, contiguous };
        let (mut index, mut v) = (band.index(x, area.top), top_v);
        let mut fetched = -2;
        let (mut upper, mut lower) = (tint, tint);
        for _ in area.rows() {
            let clamped = v.max(0).min(limit[1]);
            let row = clamped >> 16;
            if row != fetched {
                upper = if row == fetched + 1 { lower } else { strip.row(row) };
                (lower, fetched) = (strip.row(row + 1), row);
            }
            let down = Weights::splat(simd, (clamped >> 8) as u16 & 255);
            band.blend(blend, index, lanes::flash(upper.lerp(lower, down).tinted(tint), flash));
            index += band.stride;
            v = v.wrapping_add(step_y[1]);
        }
        u = u.wrapping_add(step_x[0].wrapping_mul(LANES as i32));
    }
}

/// Where eight columns of pixels fall between the columns of a texture.
struct Strip<'a, S: Simd> {
    texels: Texels<'a>,
    columns: i32x8<S>,
    across: Weights<S>,
    rest: Weights<S>,
    contiguous: bool,
}

impl<S: Simd> Strip<'_, S> {
    #[inline(always)]
    fn row(&self, row: i32) -> Wide<S> {
        let (simd, offset) = (self.columns.simd, row as usize * self.texels.stride);
        let (left, right) = if self.contiguous {
            let index = self.columns[0] as u32 as usize + offset;
            let run = &self.texels.pixels[index..index + LANES + 1];
            (lanes::load(simd, run, 0), lanes::load(simd, run, 1))
        } else {
            gather_pairs(self.texels.pixels, self.columns + offset as i32)
        };
        Wide::new(left).mix(Wide::new(right), self.across, self.rest).reduce()
    }
}

pub fn patch(level: Level, band: &mut Band, job: &Job, patch: &Patch) {
    let Job { area, bounds, blend, .. } = *job;
    let texture = patch.texture.map(|texture| (texture, Texels::new(job, &texture)));
    if let (Some((texture, texels)), Shading::Flat(tint)) = (&texture, &patch.shading) {
        return dispatch!(level, simd => {
            let tint = Wide::splat(simd, *tint).factors();
            for y in area.rows() {
                band.blend_span(simd, blend, y, patch.outline.span(y, area), #[inline(always)] |x| {
                    let sampled = sample(simd, texture, *texels, x - bounds.left, y - bounds.top);
                    lanes::flash(sampled.tinted(tint), texture.flash)
                });
            }
        });
    }
    dispatch!(level, simd => {
        for y in area.rows() {
            band.blend_span(simd, blend, y, patch.outline.span(y, area), #[inline(always)] |x| {
                let (x, y) = (x - bounds.left, y - bounds.top);
                let shade = shade(simd, &patch.shading, x, y);
                match &texture {
                    Some((texture, texels)) => sample(simd, texture, *texels, x, y).tinted(Wide::new(shade).factors()),
                    None => shade,
                }
            });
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

/// Samples eight pixels of a row, under any mapping.
#[inline(always)]
fn sample<S: Simd>(simd: S, texture: &Texture, texels: Texels, x: i32, y: i32) -> Wide<S> {
    let [u, v] = texture.at(x, y);
    let u = coordinates(simd, u, texture.step_x[0], texture.limit[0]);
    let v = coordinates(simd, v, texture.step_x[1], texture.limit[1]);
    let indices = (v >> 16) * texels.stride as i32 + (u >> 16) + texture.start as i32;
    if !texture.smooth {
        return Wide::new(gather(texels.pixels, indices));
    }
    let (across, down) = (lanes::weights((u >> 8) & 255), lanes::weights((v >> 8) & 255));
    let (top_left, top_right) = gather_pairs(texels.pixels, indices);
    let (bottom_left, bottom_right) = gather_pairs(&texels.pixels[texels.stride..], indices);
    let upper = Wide::new(top_left).lerp(Wide::new(top_right), across);
    upper.lerp(Wide::new(bottom_left).lerp(Wide::new(bottom_right), across), down)
}

#[inline(always)]
fn gather<S: Simd>(pixels: &[Pixel], indices: i32x8<S>) -> Packed<S> {
    Packed::from_fn(
        indices.simd,
        #[inline(always)]
        |lane| pixels[indices[lane] as u32 as usize],
    )
}

/// The pixels at `indices`, and the ones after them.
#[inline(always)]
fn gather_pairs<S: Simd>(pixels: &[Pixel], indices: i32x8<S>) -> (Packed<S>, Packed<S>) {
    let mut pairs = [0u64; LANES];
    for (lane, pair) in pairs.iter_mut().enumerate() {
        let index = indices[lane] as u32 as usize;
        *pair = bytemuck::pod_read_unaligned(bytemuck::cast_slice(&pixels[index..index + 2]));
    }
    let (low, high) = (
        u64x4::from_slice(indices.simd, &pairs[..4]),
        u64x4::from_slice(indices.simd, &pairs[4..]),
    );
    low.bitcast::<Packed<S>>().deinterleave(high.bitcast::<Packed<S>>())
}
