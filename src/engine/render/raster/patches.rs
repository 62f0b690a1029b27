//! Kernels for triangles and turned sprites, whose textures may lie at any angle.

use fearless_simd::prelude::*;
use fearless_simd::{i16x16, i32x8};

use super::dispatch::{Finish, vectorised};
use super::gather::{SpotList, Texels};
use super::lanes::{self, LANES, Packed, Weights, Wide};
use super::{Band, Job};
use crate::engine::render::color::WHITE;
use crate::engine::render::convex::Convex;
use crate::engine::render::mesh::{Patch, Shading};
use crate::engine::render::sprite::Texture;

/// How many vectors of pixels wait to be fetched. They must stay in the nearest cache.
const QUEUE: usize = 32;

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
            // Each usual case has a copy of the kernel in which its choices are constants.
            macro_rules! plain {
                ($smooth:expr, $tint:expr) => {{
                    vectorised!(job, |simd| {
                        let texture = Texture { smooth: $smooth, ..*texture };
                        rows(simd, band, job, Finish::PLAIN, &texture, &Shading::Flat($tint), outline)
                    })
                }};
            }
            match (texture.smooth, tint) {
                (true, WHITE) => plain!(true, WHITE),
                (true, _) => plain!(true, tint),
                (false, _) => plain!(false, tint),
            }
        }
        _ => vectorised!(job, |simd| rows(simd, band, job, job.finish, texture, shading, outline)),
    }
}

/// Room for the pixels that wait for their texels. A band keeps it, since to clear it for each small sprite would show.
#[derive(Default)]
#[repr(C, align(32))]
pub struct Queue {
    indices: [[u32; LANES]; QUEUE],
    waiting: [Waiting; QUEUE],
}

/// Eight pixels of a row.
#[derive(Default)]
#[repr(C, align(32))]
struct Waiting {
    across: [u16; 2 * LANES],
    down: [u16; 2 * LANES],
    /// All ones in the lanes that are inside the outline.
    inside: [u32; LANES],
    /// Where they start, in the band and in the command's bounds.
    index: usize,
    x: i32,
    y: i32,
}

/// Finds the texels for a queue of pixels, and only then fetches and blends them. Done in one loop, each step would wait
/// on the one before it, and the processor would stand half idle.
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
    let texels = Texels::new(&images[texture.image as usize]);
    let mut walk = Walk::new(simd, texture, texels.stride());
    let (corner, stride) = (band.index(area.left, area.top), band.stride);
    let (pixels, Queue { indices, waiting }) = (&mut *band.pixels, &mut band.queue);
    // A row that does not fit in the queue goes on from `resume`.
    let (mut y, mut resume) = (area.top, i32::MIN);
    while y < area.bottom {
        let mut spots = SpotList::new(texels, indices);
        while y < area.bottom && spots.len() < QUEUE {
            let span = match outline {
                Some(outline) => outline.span(y, area),
                None => area.columns(),
            };
            let mut x = span.start.max(resume);
            if x < span.end {
                walk.seek(x - bounds.left, y - bounds.top);
                let mut index = corner + (y - area.top) as usize * stride + (x - area.left) as usize;
                let mut past_end = lanes::steps(simd) + (x - span.end);
                while x < span.end && spots.len() < QUEUE {
                    let (texels, across, down) = walk.next();
                    let next = &mut waiting[spots.len()];
                    across.store_array(&mut next.across);
                    down.store_array(&mut next.down);
                    (past_end >> 31).bitcast::<Packed<S>>().store_array(&mut next.inside);
                    (next.index, next.x, next.y) = (index, x - bounds.left, y - bounds.top);
                    spots.push(texels);
                    (x, index, past_end) = (x + LANES as i32, index + LANES, past_end + LANES as i32);
                }
            }
            (y, resume) = if x < span.end { (y, x) } else { (y + 1, i32::MIN) };
        }
        for (place, next) in waiting[..spots.len()].iter().enumerate() {
            let spots = spots.get(place);
            let source = if texture.smooth {
                let (across, down) = (Weights::load_array(simd, next.across), Weights::load_array(simd, next.down));
                let upper = lanes::lerp_pair(spots.pairs(simd, false), across);
                upper.mix(lanes::lerp_pair(spots.pairs(simd, true), across), down, lanes::complement(down)).pack()
            } else {
                spots.singles(simd)
            };
            let source = match shading {
                Shading::Flat(WHITE) => source,
                _ => Wide::new(source).tinted(Wide::new(shade(simd, shading, next.x, next.y)).factors()),
            };
            let target = &mut pixels[next.index..next.index + LANES];
            lanes::blend(finish, source & Packed::load_array(simd, next.inside), target);
        }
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
struct Walk<S: Simd> {
    texture: Texture,
    stride: usize,
    /// How far each lane's u and v are from the first lane's.
    spread: [i32x8<S>; 2],
    u: i32x8<S>,
    v: i32x8<S>,
}

impl<S: Simd> Walk<S> {
    #[inline(always)]
    fn new(simd: S, texture: &Texture, stride: usize) -> Self {
        let (u, v) = (lanes::steps(simd) * texture.step_x[0], lanes::steps(simd) * texture.step_x[1]);
        Self { texture: *texture, stride, spread: [u, v], u, v }
    }

    #[inline(always)]
    fn seek(&mut self, x: i32, y: i32) {
        let [u, v] = self.texture.at(x, y);
        (self.u, self.v) = (self.spread[0] + u, self.spread[1] + v);
    }

    /// The index of each pixel's texel, and how far across and down from it the pixel lies.
    #[inline(always)]
    fn next(&mut self) -> (i32x8<S>, Weights<S>, Weights<S>) {
        let (texture, simd) = (&self.texture, self.u.simd);
        let (u, v) = (self.u.max(0).min(texture.limit[0]), self.v.max(0).min(texture.limit[1]));
        self.u += texture.step_x[0].wrapping_mul(LANES as i32);
        self.v += texture.step_x[1].wrapping_mul(LANES as i32);
        // The column times one plus the row times the stride, all of which fit in sixteen bits.
        let column_and_row: i16x16<S> = ((u >> 16) | (v & !0xFFFF)).bitcast();
        let factors: i16x16<S> = i32x8::splat(simd, 1 | (self.stride as i32) << 16).bitcast();
        let indices = column_and_row.pairwise_dot_product(factors) + texture.start as i32;
        (indices, lanes::weights((u >> 8) & 255), lanes::weights((v >> 8) & 255))
    }
}
