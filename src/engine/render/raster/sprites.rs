//! Kernels for upright textures, from the plain copy of an unscaled sprite to filtered stretching.

use fearless_simd::i32x8;
use fearless_simd::prelude::*;

use super::dispatch::{Finish, specialised, vectorised};
use super::gather::Texels;
use super::lanes::{self, LANES, Packed, Weights, Wide};
use super::{Band, Job, patches};
use crate::engine::render::color::WHITE;
use crate::engine::render::geometry::Bounds;
use crate::engine::render::mesh::Shading;
use crate::engine::render::sprite::{ONE, Texture};

/// An upright texture over one area of a band.
#[derive(Clone, Copy)]
struct Upright<'a> {
    texture: &'a Texture,
    texels: Texels<'a>,
    area: Bounds,
    /// At the area's first pixel.
    u: i32,
    v: i32,
}

/// Draws a texture that covers the job's area, with the cheapest kernel that can.
#[inline]
pub fn sprite(band: &mut Band, job: &Job, texture: &Texture) {
    if texture.step_x[1] != 0 || texture.step_y[0] != 0 {
        return patches::textured(band, job, texture, &Shading::Flat(texture.tint), None);
    }
    let (area, [across, down]) = (job.area, [texture.step_x[0], texture.step_y[1]]);
    let [u, v] = texture.at(area.left - job.bounds.left, area.top - job.bounds.top);
    let sprite = Upright { texture, texels: Texels::new(&job.images[texture.image as usize]), area, u, v };
    // Whether `count` steps of one texel from `first` end in or before the last texel.
    let ends_inside =
        |first: i32, count: usize, limit: i32| i64::from(first >> 16) + count as i64 - 1 <= i64::from(limit >> 16);
    let contiguous = across == ONE && u >= -ONE && ends_inside(u, area.width(), texture.limit[0]);
    let between_texels = texture.smooth && (u | v) & 0xFF00 != 0;
    if contiguous && down == ONE && (u | v) >= 0 && !between_texels && ends_inside(v, area.height(), texture.limit[1]) {
        if job.finish.is_plain() && texture.tint == WHITE {
            // With a constant width, the loop along a row is unrolled.
            vectorised!(job, |simd| match area.width().div_ceil(LANES) {
                1 => sprite.copy(simd, band, Finish::PLAIN, false, 1),
                2 => sprite.copy(simd, band, Finish::PLAIN, false, 2),
                4 => sprite.copy(simd, band, Finish::PLAIN, false, 4),
                vectors => sprite.copy(simd, band, Finish::PLAIN, false, vectors),
            });
        } else {
            specialised!(job, |simd, finish| sprite.copy(simd, band, finish, true, area.width().div_ceil(LANES)));
        }
    } else if !texture.smooth {
        specialised!(job, |simd, finish| sprite.stretch(simd, band, finish));
    } else if contiguous && down == ONE && v >= -ONE && ends_inside(v, area.height(), texture.limit[1]) {
        specialised!(job, |simd, finish| sprite.shift(simd, band, finish));
    } else {
        specialised!(job, |simd, finish| sprite.filter(simd, band, finish));
    }
}

impl Upright<'_> {
    /// One texel to each pixel.
    #[inline(always)]
    fn copy<S: Simd>(self, simd: S, band: &mut Band, finish: Finish, tinted: bool, vectors: usize) {
        let Self { texture: &texture, texels, area, u, v } = self;
        let tint = Wide::splat(simd, texture.tint).factors();
        let (len, last) = (vectors * LANES, vectors - 1);
        let tail = lanes::first(simd, (area.width() - last * LANES) as i32);
        let mut from = texture.start as usize + (v >> 16) as usize * texels.stride() + (u >> 16) as usize;
        for row in band.rows_from(area.left, area, len) {
            let sources = texels.pixels()[from..from + len].as_chunks::<LANES>().0;
            let targets = row.as_chunks_mut::<LANES>().0;
            for index in 0..vectors {
                let source = Packed::load_array(simd, sources[index]);
                let source = if tinted { Wide::new(source).tinted(tint) } else { source };
                let source = if index == last { source & tail } else { source };
                lanes::blend(finish, source, &mut targets[index]);
            }
            from += texels.stride();
        }
    }

    /// The clamped u of the eight columns from `x`.
    #[inline(always)]
    fn columns<S: Simd>(&self, simd: S, x: i32) -> i32x8<S> {
        let (step, limit) = (self.texture.step_x[0], self.texture.limit[0]);
        ((lanes::steps(simd) + (x - self.area.left)) * step + self.u).max(0).min(limit)
    }

    /// The tint of the eight columns from `x`, which clears those past the area.
    #[inline(always)]
    fn tint<S: Simd>(&self, simd: S, x: i32) -> Wide<S> {
        Wide::new(lanes::first(simd, self.area.right - x) & self.texture.tint).factors()
    }

    /// Nearest sampling. It goes down strips of eight columns, so a strip's columns are found
    /// once, and a row of texels is fetched once however far it is stretched.
    #[inline(always)]
    fn stretch<S: Simd>(self, simd: S, band: &mut Band, finish: Finish) {
        let Self { texture: &texture, texels, area, .. } = self;
        for x in area.columns().step_by(LANES) {
            let (columns, tint) = ((self.columns(simd, x) >> 16) + texture.start as i32, self.tint(simd, x));
            let (mut v, mut fetched, mut source) = (self.v, -1, Packed::splat(simd, 0));
            for target in band.rows_from(x, area, LANES) {
                let row = v.max(0).min(texture.limit[1]) >> 16;
                if row != fetched {
                    source = Wide::new(texels.at(columns + row * texels.stride() as i32).singles(simd)).tinted(tint);
                    fetched = row;
                }
                lanes::blend(finish, source, target);
                v = v.wrapping_add(texture.step_y[1]);
            }
        }
    }

    /// Bilinear sampling of an unscaled texture, whose texels are side by side and whose weights
    /// are the same all over. Each row is filtered across once, for the rows of pixels either side.
    #[inline(always)]
    fn shift<S: Simd>(self, simd: S, band: &mut Band, finish: Finish) {
        let Self { texture: &texture, texels, area, u, v } = self;
        let down = Weights::splat(simd, (v >> 8) as u16 & 255);
        // Outside the region a row is replaced by the nearest one, which is what clamping comes to.
        let row_start = |row: i32| row.max(0).min(texture.limit[1] >> 16) as usize * texels.stride();
        for x in area.columns().step_by(LANES) {
            // A contiguous load cannot be clamped. Instead, a pixel left of the region gives all its
            // weight to the texel on its right.
            let (column, tint) = ((u >> 16) + x - area.left, self.tint(simd, x));
            let across = lanes::weights((self.columns(simd, x) >> 8) - ((lanes::steps(simd) + column) << 8));
            let strip = &texels.pixels()[(texture.start as i32 + column) as usize..];
            let mut row = v >> 16;
            let mut upper = filter_across(&strip[row_start(row)..], across);
            for target in band.rows_from(x, area, LANES) {
                row += 1;
                let lower = filter_across(&strip[row_start(row)..], across);
                lanes::blend(finish, upper.lerp(lower, down).tinted(tint), target);
                upper = lower;
            }
        }
    }

    /// Bilinear sampling at any scale, in strips, keeping the last two rows of texels filtered across.
    #[inline(always)]
    fn filter<S: Simd>(self, simd: S, band: &mut Band, finish: Finish) {
        let Self { texture: &texture, texels, area, .. } = self;
        for x in area.columns().step_by(LANES) {
            let (u, tint) = (self.columns(simd, x), self.tint(simd, x));
            let (columns, across) = ((u >> 16) + texture.start as i32, lanes::weights((u >> 8) & 255));
            let (mut v, mut fetched, mut upper, mut lower) = (self.v, -2, tint, tint);
            for target in band.rows_from(x, area, LANES) {
                let clamped = v.max(0).min(texture.limit[1]);
                let row = clamped >> 16;
                if row != fetched {
                    let spots = texels.at(columns + row * texels.stride() as i32);
                    upper = if row == fetched + 1 { lower } else { lanes::lerp_pair(spots.pairs(simd, false), across) };
                    (lower, fetched) = (lanes::lerp_pair(spots.pairs(simd, true), across), row);
                }
                let down = Weights::splat(simd, (clamped >> 8) as u16 & 255);
                lanes::blend(finish, upper.lerp(lower, down).tinted(tint), target);
                v = v.wrapping_add(texture.step_y[1]);
            }
        }
    }
}

/// Mixes each of the first eight texels with the next.
#[inline(always)]
fn filter_across<S: Simd>(texels: &[u32], across: Weights<S>) -> Wide<S> {
    let run = &texels[..=LANES];
    lanes::lerp_pair(
        (Packed::from_slice(across.simd, &run[..LANES]), Packed::from_slice(across.simd, &run[1..])),
        across,
    )
}
