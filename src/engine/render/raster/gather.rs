//! The renderer's unchecked memory access: fetching texels from eight places at once.
//!
//! Checking eight indices one by one takes as long as filtering their texels. Here one vector
//! instruction holds them all inside the storage, and the loads are then unchecked.

use fearless_simd::prelude::*;
use fearless_simd::{i32x8, u32x4, u32x8, u64x2};

use super::lanes::{LANES, Packed};
use crate::engine::render::Image;
use crate::engine::render::color::Pixel;

/// An image's padded storage.
#[derive(Clone, Copy)]
pub struct Texels<'a> {
    pixels: &'a [Pixel],
    stride: usize,
    /// The greatest index for which `index + stride + 1` is inside `pixels`.
    last: u32,
}

impl<'a> Texels<'a> {
    #[inline(always)]
    pub fn new(image: &'a Image) -> Self {
        let (pixels, stride) = (image.padded(), image.width() as usize);
        let last = pixels.len().checked_sub(stride + 2).expect("an image has a spare row");
        Self { pixels, stride, last: last as u32 }
    }

    #[inline(always)]
    pub fn pixels(self) -> &'a [Pixel] {
        self.pixels
    }

    #[inline(always)]
    pub fn stride(self) -> usize {
        self.stride
    }

    #[inline(always)]
    pub fn at<S: Simd>(self, indices: i32x8<S>) -> Spots<'a> {
        Spots { texels: self, indices: indices.bitcast::<u32x8<S>>().min(self.last).to_array() }
    }
}

/// Eight indices into an image, none of them past its `last`.
pub struct Spots<'a> {
    texels: Texels<'a>,
    indices: [u32; LANES],
}

impl Spots<'_> {
    /// `array::map` is not always inlined, and a call here makes rotated sprites three times as slow.
    #[inline(always)]
    fn fetch<T: Copy + Default>(&self, read: impl Fn(usize) -> T) -> [T; LANES] {
        let mut values = [T::default(); LANES];
        for (lane, value) in values.iter_mut().enumerate() {
            *value = read(self.indices[lane] as usize);
        }
        values
    }

    #[inline(always)]
    pub fn singles<S: Simd>(&self, simd: S) -> Packed<S> {
        // SAFETY: the index is at most `last`.
        let texels = self.fetch(|index| unsafe { *self.texels.pixels.get_unchecked(index) });
        Packed::load_array(simd, texels)
    }

    /// The texels, or those in the row below them, and the texels to the right of those.
    #[inline(always)]
    pub fn pairs<S: Simd>(&self, simd: S, below: bool) -> (Packed<S>, Packed<S>) {
        let offset = if below { self.texels.stride } else { 0 };
        // SAFETY: the index is at most `last`, so both texels are inside, a row further on too.
        let pairs = self.fetch(|index| unsafe {
            self.texels.pixels.as_ptr().add(offset).add(index).cast::<u64>().read_unaligned()
        });
        // Half by half, since a shuffle that crosses the middle of a vector is slow.
        let half = |at: usize| u64x2::from_slice(simd, &pairs[at..at + 2]).bitcast::<u32x4<S>>();
        let [a, b, c, d] = [half(0), half(2), half(4), half(6)];
        (a.unzip_low(b).combine(c.unzip_low(d)), a.unzip_high(b).combine(c.unzip_high(d)))
    }
}

/// Spots in one image, kept for later in borrowed room.
pub struct SpotList<'a> {
    texels: Texels<'a>,
    /// None of the first `len` is past `last`.
    room: &'a mut [[u32; LANES]],
    len: usize,
}

impl<'a> SpotList<'a> {
    #[inline(always)]
    pub fn new(texels: Texels<'a>, room: &'a mut [[u32; LANES]]) -> Self {
        Self { texels, room, len: 0 }
    }

    #[inline(always)]
    pub fn len(&self) -> usize {
        self.len
    }

    #[inline(always)]
    pub fn push<S: Simd>(&mut self, indices: i32x8<S>) {
        self.room[self.len] = self.texels.at(indices).indices;
        self.len += 1;
    }

    #[inline(always)]
    pub fn get(&self, place: usize) -> Spots<'a> {
        Spots { texels: self.texels, indices: self.room[..self.len][place] }
    }
}

/// Starts bringing a value of up to two cache lines into the cache.
#[inline(always)]
pub fn prefetch<T>(value: &T) {
    #[cfg(target_arch = "x86_64")]
    {
        use std::arch::x86_64::{_MM_HINT_T0, _mm_prefetch};
        let start = std::ptr::from_ref(value).cast::<i8>();
        // SAFETY: every x86-64 processor has the instruction, and it cannot fault.
        let fetch = |offset: usize| unsafe { _mm_prefetch::<_MM_HINT_T0>(start.wrapping_add(offset)) };
        fetch(0);
        fetch(size_of::<T>() / 2);
        fetch(size_of::<T>() - 1);
    }
    #[cfg(not(target_arch = "x86_64"))]
    let _ = value;
}
