//! Reads a clip's frames in order, round its loop, at any speed.

use std::ops::Range;
use std::sync::Arc;

use super::Frame;
use super::clip::{Clip, Data};
use super::reader::Reader;

const SILENCE: Frame = [0.0; 2];
/// A loop of up to this many frames is kept as it is read, since finding its start again would cost too much.
const SHORT_LOOP: u64 = 1 << 17;
/// The reader for a longer loop's next pass moves on by a packet for each so many frames that are played.
const FRAMES_PER_STEP: u64 = 16;

/// Resamples with a cubic curve through the four frames around the play position.
pub struct Resampler {
    cursor: Cursor,
    /// The position lies `fraction` of the way from the second to the third. `None` is past the end.
    around: [Option<Frame>; 4],
    fraction: f64,
}

impl Resampler {
    /// Starts at the frame `position`. While it is looping, the end of `looped` leads to its start.
    pub fn new(clip: Arc<Clip>, position: u64, looped: Range<u64>, looping: bool) -> Resampler {
        let reader = Reader::open(&clip, position);
        let mut cursor = Cursor { clip, position, looped, reader, kept: Vec::new(), next_pass: None };
        let around = [None, cursor.next(looping), cursor.next(looping), cursor.next(looping)];
        Resampler { cursor, around, fraction: 0.0 }
    }

    /// The frame at the position, which then moves on by `step` frames. `None` at the end.
    pub fn next(&mut self, step: f64, looping: bool) -> Option<Frame> {
        self.around[1]?;
        let [a, b, c, d] = self.around.map(|frame| frame.unwrap_or(SILENCE));
        let t = self.fraction as f32;
        let frame = [0, 1].map(|side| catmull_rom(a[side], b[side], c[side], d[side], t));
        self.fraction += step;
        while self.fraction >= 1.0 {
            self.fraction -= 1.0;
            self.around = [self.around[1], self.around[2], self.around[3], self.cursor.next(looping)];
        }
        Some(frame)
    }
}

fn catmull_rom(a: f32, b: f32, c: f32, d: f32, t: f32) -> f32 {
    b + 0.5 * t * (c - a + t * (2.0 * a - 5.0 * b + 4.0 * c - d + t * (3.0 * (b - c) + d - a)))
}

struct Cursor {
    clip: Arc<Clip>,
    position: u64,
    looped: Range<u64>,
    /// It is at `position`, or at the end of `kept` while that is being played.
    reader: Reader,
    /// A short loop's frames, from its start.
    kept: Vec<Frame>,
    /// On its way to a long loop's start, so that the device never waits at the seam.
    next_pass: Option<Reader>,
}

impl Cursor {
    /// Gives exactly the clip's stated number of frames, so that both clocks agree on its length.
    fn next(&mut self, looping: bool) -> Option<Frame> {
        let Range { start, end } = self.looped;
        let is_at_end = self.position >= self.clip.frames;
        if looping && start < end && (self.position == end || is_at_end) {
            if self.position != end || self.kept.len() as u64 != end - start {
                self.reader = self.next_pass.take().unwrap_or_else(|| Reader::open(&self.clip, start));
                self.kept.clear();
            }
            self.position = start;
        } else if is_at_end {
            return None;
        }
        let frame = match &self.clip.data {
            Data::Samples(samples) => samples[self.position as usize],
            _ => self.read(looping),
        };
        self.position += 1;
        Some(frame)
    }

    fn read(&mut self, looping: bool) -> Frame {
        let Range { start, end } = self.looped;
        let is_short = end - start <= SHORT_LOOP;
        let index = (is_short && self.looped.contains(&self.position)).then(|| (self.position - start) as usize);
        if let Some(frame) = index.and_then(|index| self.kept.get(index)) {
            return *frame;
        }
        let frame = self.reader.next().unwrap_or(SILENCE);
        if looping && index == Some(self.kept.len()) {
            self.kept.push(frame);
        } else if looping && !is_short && self.position.is_multiple_of(FRAMES_PER_STEP) {
            self.next_pass.get_or_insert_with(|| Reader::open(&self.clip, start)).prepare();
        }
        frame
    }
}
