//! Stand-ins for the loops that hot code would otherwise leave to the optimiser.
//!
//! Release builds are optimised for size, which neither unrolls a loop nor vectorises it.

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch, u32x8};

/// `map`, written out for each element.
pub trait Each<T, const N: usize> {
    fn each<U>(self, change: impl FnMut(T) -> U) -> [U; N];
}

macro_rules! written_out {
    ($length:literal: $($element:ident)+) => {
        impl<T> Each<T, $length> for [T; $length] {
            #[inline(always)]
            fn each<U>(self, mut change: impl FnMut(T) -> U) -> [U; $length] {
                let [$($element),+] = self;
                [$(change($element)),+]
            }
        }
    };
}

written_out!(2: a b);
written_out!(4: a b c d);
written_out!(8: a b c d e f g h);

/// `pixels.fill(pixel)`, many at a time.
#[inline(always)]
pub fn fill(pixels: &mut [u32], pixel: u32) {
    dispatch!(Level::baseline(), simd => {
        let eight = u32x8::splat(simd, pixel);
        let Some(last) = pixels.last_chunk_mut() else { return pixels.fill(pixel) };
        eight.store_array(last);
        let (long, short) = pixels.as_chunks_mut().0.as_chunks_mut::<4>();
        long.iter_mut().for_each(|[a, b, c, d]| _ = [a, b, c, d].each(|to| eight.store_array(to)));
        short.iter_mut().for_each(|to| eight.store_array(to));
    });
}
