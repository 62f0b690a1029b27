//! Scaling the picture into the window's pixels on the CPU, and laying the overlay on top.
//!
//! Enlarging treats each pixel as a square and blends only in the window pixels that straddle two of them. So a whole
//! multiple is exact, and any other is sharp without uneven pixel widths. Shrinking is bilinear.

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch, u16x32, u32x16};

use crate::engine::render::Image;
use crate::hosts::window::layout::{Area, Layout};

/// softbuffer wants the top byte of a pixel clear.
const RGB: u32 = 0x00FF_FFFF;
const EVEN_CHANNELS: u32 = 0x00FF_00FF;
const LANES: usize = 16;

/// Fills `window` with the picture and the black bars around it.
pub fn letterbox(window: &mut [u32], layout: &Layout, picture: &Image) {
    let Area { x, y, width, height } = layout.picture;
    let [stride, left, top, width, height] = [layout.window.0, x, y, width, height].map(|n| n as usize);
    let (above, rest) = window.split_at_mut(top * stride);
    let (middle, below) = rest.split_at_mut(height * stride);
    above.fill(0);
    below.fill(0);
    let rows = middle.chunks_exact_mut(stride).map(|row| {
        row[..left].fill(0);
        row[left + width..].fill(0);
        &mut row[left..left + width]
    });

    let (source_width, source_height) = (picture.width() as usize, picture.height() as usize);
    let source = |row: usize| &picture.pixels()[row * source_width..][..source_width];
    if (width, height) == (source_width, source_height) {
        for (index, row) in rows.enumerate() {
            copy_row(row, source(index));
        }
        return;
    }

    // Each source row is stretched once, and kept for as long as window rows use it: even ones here, odd ones there.
    let columns = taps(source_width, width);
    let mut stretched = [(None, vec![0; width]), (None, vec![0; width])];
    for (row, tap) in rows.zip(taps(source_height, height)) {
        for wanted in [tap.first, tap.second] {
            let (held, pixels) = &mut stretched[wanted % 2];
            if held.replace(wanted) != Some(wanted) {
                stretch(pixels, source(wanted), &columns);
            }
        }
        let (upper, lower) = (&stretched[tap.first % 2].1, &stretched[tap.second % 2].1);
        if tap.weight == 0 {
            row.copy_from_slice(upper);
        } else {
            mix_rows(row, upper, lower, tap.weight);
        }
    }
}

/// Blends premultiplied `overlay` onto `window`, passing quickly over the stretches that are empty.
pub fn cover(window: &mut [u32], overlay: &[u32]) {
    let ((window, window_rest), (overlay, overlay_rest)) = (window.as_chunks_mut::<LANES>(), overlay.as_chunks());
    dispatch!(Level::new(), simd => {
        for (under, over) in window.iter_mut().zip(overlay).filter(|(_, over)| **over != [0; LANES]) {
            let over = u32x16::load_array(simd, *over);
            let weights = (over >> 24) + (over >> 31);
            let faded = mix_lanes(u32x16::load_array(simd, *under), u32x16::splat(simd, 0), weights);
            ((over & RGB) + faded).store_array(under);
        }
    });
    for (under, over) in window_rest.iter_mut().zip(overlay_rest) {
        *under = (over & RGB) + mix(*under, 0, (over >> 24) + (over >> 31));
    }
}

fn copy_row(row: &mut [u32], source: &[u32]) {
    let ((row, rest), (source, source_rest)) = (row.as_chunks_mut::<LANES>(), source.as_chunks());
    dispatch!(Level::new(), simd => {
        for (to, from) in row.iter_mut().zip(source) {
            (u32x16::load_array(simd, *from) & RGB).store_array(to);
        }
    });
    rest.iter_mut().zip(source_rest).for_each(|(to, from)| *to = from & RGB);
}

fn mix_rows(row: &mut [u32], upper: &[u32], lower: &[u32], weight: u32) {
    let (row, rest) = row.as_chunks_mut::<LANES>();
    let ((upper, upper_rest), (lower, lower_rest)) = (upper.as_chunks(), lower.as_chunks());
    dispatch!(Level::new(), simd => {
        for (to, (a, b)) in row.iter_mut().zip(upper.iter().zip(lower)) {
            let (a, b) = (u32x16::load_array(simd, *a), u32x16::load_array(simd, *b));
            mix_lanes(a, b, u32x16::splat(simd, weight)).store_array(to);
        }
    });
    rest.iter_mut().zip(upper_rest.iter().zip(lower_rest)).for_each(|(to, (a, b))| *to = mix(*a, *b, weight));
}

/// The two source pixels behind one window pixel, and how much of the second there is, out of 256.
#[derive(Clone, Copy)]
struct Tap {
    first: usize,
    second: usize,
    weight: u32,
}

fn taps(source: usize, target: usize) -> Vec<Tap> {
    let scale = target as f64 / source as f64;
    let tap = |index: usize| {
        let position = ((index as f64 + 0.5) / scale - 0.5).clamp(0.0, source as f64 - 1.0);
        let first = position as usize;
        let share = ((position.fract() - 0.5) * scale.max(1.0) + 0.5).clamp(0.0, 1.0);
        match (share * 256.0).round() as u32 {
            0 => Tap { first, second: first, weight: 0 },
            256 => Tap { first: first + 1, second: first + 1, weight: 0 },
            weight => Tap { first, second: first + 1, weight },
        }
    };
    (0..target).map(tap).collect()
}

fn stretch(row: &mut [u32], source: &[u32], columns: &[Tap]) {
    if row.len().is_multiple_of(source.len()) {
        row.iter_mut().zip(columns).for_each(|(to, tap)| *to = source[tap.first] & RGB);
    } else {
        row.iter_mut().zip(columns).for_each(|(to, tap)| *to = mix(source[tap.first], source[tap.second], tap.weight));
    }
}

/// Goes from `a` to `b` as `weight` goes from 0 to 256, two channels to a multiplication, and clears the top byte.
#[inline]
fn mix(a: u32, b: u32, weight: u32) -> u32 {
    let blend = |mask: u32| (((a & mask) * (256 - weight) + (b & mask) * weight) >> 8) & mask;
    blend(EVEN_CHANNELS) | blend(0x0000_FF00)
}

/// [`mix`], on many pixels.
#[inline(always)]
fn mix_lanes<S: Simd>(a: u32x16<S>, b: u32x16<S>, weights: u32x16<S>) -> u32x16<S> {
    let (a, b, weights): (u16x32<S>, u16x32<S>, u16x32<S>) =
        (a.bitcast(), b.bitcast(), (weights | weights << 16).bitcast());
    let rest = u16x32::splat(a.simd, 256) - weights;
    let (even, odd) = ((a & 255) * rest + (b & 255) * weights, (a >> 8) * rest + (b >> 8) * weights);
    ((even >> 8) | (odd & 0xFF00)).bitcast::<u32x16<S>>() & RGB
}

#[cfg(test)]
mod tests {
    use super::*;

    const A: u32 = 0x10_2030;
    const B: u32 = 0x30_6090;

    fn shown(pixels: &[u32], game: (u32, u32), window: (u32, u32)) -> Vec<u32> {
        let mut picture = Image::new(game.0, game.1).unwrap();
        picture.pixels_mut().iter_mut().zip(pixels).for_each(|(to, from)| *to = from | !RGB);
        let mut buffer = vec![7; (window.0 * window.1) as usize];
        letterbox(&mut buffer, &Layout::fit(window, game, false), &picture);
        buffer
    }

    #[test]
    fn at_its_own_size_the_picture_is_copied_between_black_bars() {
        assert_eq!(shown(&[A, B], (2, 1), (4, 1)), [0, A, B, 0]);
        assert_eq!(shown(&[A, B], (2, 1), (2, 3)), [0, 0, A, B, 0, 0]);
    }

    #[test]
    fn whole_multiples_repeat_pixels_exactly() {
        let pixels: Vec<u32> = (0..35).map(|n| n * 0x07_0503).collect();
        for scale in 2..9 {
            let repeated = (0..5 * scale).flat_map(|y| (0..7 * scale).map(move |x| y / scale * 7 + x / scale));
            let expected: Vec<u32> = repeated.map(|index| pixels[index as usize]).collect();
            assert_eq!(shown(&pixels, (7, 5), (7 * scale, 5 * scale)), expected, "at {scale}");
        }
    }

    #[test]
    fn only_a_pixel_that_straddles_two_is_blended() {
        const HALF: u32 = 0x20_4060;
        assert_eq!(shown(&[A, B, A, B], (2, 2), (5, 5))[..5], [A, A, HALF, B, B]);
        assert_eq!(shown(&[A, A, B, B], (2, 2), (3, 3)), [A, A, A, HALF, HALF, HALF, B, B, B]);
        assert_eq!(shown(&[A, B, A, B], (2, 2), (1, 1)), [HALF]);
    }

    #[test]
    fn a_flat_colour_stays_flat_at_any_size() {
        for side in 1..40 {
            assert!(shown(&[RGB; 169], (13, 13), (side, side)).iter().all(|pixel| *pixel == RGB), "at {side}");
        }
    }

    #[test]
    fn whole_vectors_give_what_single_pixels_do() {
        let noise =
            |seed: u32| (0..2 * LANES as u32 + 3).map(|n| (n + seed).wrapping_mul(0x9E37_79B9)).collect::<Vec<_>>();
        let (upper, lower) = (noise(1), noise(100));
        for weight in 0..=256 {
            let mut row = noise(0);
            mix_rows(&mut row, &upper, &lower, weight);
            assert!((0..row.len()).all(|x| row[x] == mix(upper[x], lower[x], weight)), "at {weight}");
        }
        let overlay: Vec<u32> = lower.iter().map(|pixel| (pixel >> 24) * 0x0101_0001).collect();
        let (mut together, mut singly) = (upper.clone(), upper);
        cover(&mut together, &overlay);
        singly.chunks_mut(1).zip(overlay.chunks(1)).for_each(|(under, over)| cover(under, over));
        assert_eq!(together, singly);
    }

    #[test]
    fn the_overlay_never_overflows_a_channel() {
        for alpha in 0..=255 {
            let mut window = [RGB, A];
            cover(&mut window, &[alpha * 0x0101_0101, 0]);
            assert!([RGB, 0xFE_FEFE].contains(&window[0]), "{:x} at {alpha}", window[0]);
            assert_eq!(window[1], A);
        }
    }
}
