//! Kernels that colour a coverage mask: text and polygons.

use fearless_simd::prelude::*;
use fearless_simd::{u8x32, u16x16, u64x4};

use super::dispatch::{specialised, vectorised};
use super::lanes::{self, Colors, LANES, Weights};
use super::{Band, Job};
use crate::engine::render::color::Pixel;
use crate::engine::render::path::{Mask, Path};

/// Eight values of a mask, as weights.
#[inline(always)]
fn coverage<S: Simd>(simd: S, values: &[u8; LANES]) -> Weights<S> {
    const SPREAD: [u8; 32] =
        [0, 0, 0, 0, 1, 1, 1, 1, 2, 2, 2, 2, 3, 3, 3, 3, 4, 4, 4, 4, 5, 5, 5, 5, 6, 6, 6, 6, 7, 7, 7, 7];
    let repeated = u64x4::splat(simd, u64::from_ne_bytes(*values));
    let spread: u16x16<S> = repeated.swizzle_dyn_within_blocks(u8x32::load_array(simd, SPREAD)).bitcast();
    (spread >> 8) + (spread >> 15)
}

/// Draws a mask whose own `(0, 0)` is at `offset` on the target.
pub fn mask(band: &mut Band, job: &Job, mask: &Mask, offset: [i32; 2], color: Pixel) {
    specialised!(job, |simd, finish| {
        let (area, colors) = (job.area, Colors::new(simd, color, 0));
        let last = area.width().div_ceil(LANES) - 1;
        let (len, tail) = ((last + 1) * LANES, lanes::first(simd, (area.width() - last * LANES) as i32));
        for (row, y) in band.rows_from(area.left, area, len).zip(area.rows()) {
            let values = mask.values[mask.index(area.left - offset[0], y - offset[1])..][..len].as_chunks::<LANES>().0;
            let targets = row.as_chunks_mut::<LANES>().0;
            for (target, values) in targets.iter_mut().zip(&values[..last]) {
                lanes::blend(finish, colors.filled(coverage(simd, values)), target);
            }
            lanes::blend(finish, colors.filled(coverage(simd, &values[last])) & tail, &mut targets[last]);
        }
    });
}

pub fn stroked_mask(band: &mut Band, job: &Job, [outer, inner]: [&Mask; 2], path: &Path) {
    vectorised!(job, |simd| {
        let colors = Colors::new(simd, path.fill, path.stroke);
        for y in job.area.rows() {
            band.blend_span(
                simd,
                job.finish,
                y,
                job.area.columns(),
                #[inline(always)]
                |x| {
                    let index = outer.index(x, y);
                    let all = coverage(simd, &outer.values[index..].as_chunks().0[0]);
                    colors.stroked(all, coverage(simd, &inner.values[index..].as_chunks().0[0]))
                },
            );
        }
    });
}
