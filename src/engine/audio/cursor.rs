//! Reads a clip's frames in order, whatever it is made of, at any speed.

use std::sync::Arc;

use super::Frame;
use super::clip::{Clip, Data};
use super::decode::Decoder;
use super::effect::Synth;

const SILENCE: Frame = [0.0; 2];

/// Resamples with a cubic curve through the four frames around the play position.
pub struct Resampler {
    cursor: Cursor,
    /// The position lies `fraction` of the way from the second to the third. `None` is past the end.
    around: [Option<Frame>; 4],
    fraction: f64,
}

impl Resampler {
    pub fn new(clip: Arc<Clip>, seconds: f64, looping: bool) -> Resampler {
        let position = (seconds * f64::from(clip.rate())).round() as u64;
        let mut cursor = Cursor::new(clip, position);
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
    reader: Reader,
}

enum Reader {
    /// Nothing to keep: the samples are in the clip, or the file has no more.
    Direct,
    File {
        decoder: Box<Decoder>,
        packet: Vec<Frame>,
        used: usize,
    },
    Effect(Box<Synth>),
}

impl Cursor {
    fn new(clip: Arc<Clip>, position: u64) -> Cursor {
        Cursor { reader: Reader::open(&clip, position), clip, position }
    }

    /// Gives exactly the clip's stated number of frames, so that both clocks agree on its length.
    fn next(&mut self, looping: bool) -> Option<Frame> {
        if self.position >= self.clip.frames {
            if !looping || self.clip.frames == 0 {
                return None;
            }
            self.position = 0;
            self.reader = Reader::open(&self.clip, 0);
        }
        let frame = match &self.clip.data {
            Data::Samples(samples) => samples.get(self.position as usize).copied(),
            _ => self.reader.next(),
        };
        self.position += 1;
        Some(frame.unwrap_or(SILENCE))
    }
}

impl Reader {
    fn open(clip: &Clip, position: u64) -> Reader {
        match &clip.data {
            Data::Samples(_) => Reader::Direct,
            Data::Encoded(bytes) => Decoder::open(Arc::clone(bytes)).map_or(Reader::Direct, |mut decoder| {
                let mut packet = Vec::new();
                if position > 0 {
                    decoder.skip(position, &mut packet);
                }
                Reader::File { decoder: Box::new(decoder), packet, used: 0 }
            }),
            Data::Effect(settings) => {
                let mut synth = Box::new(Synth::new(settings));
                synth.skip_to(position);
                Reader::Effect(synth)
            }
        }
    }

    fn next(&mut self) -> Option<Frame> {
        match self {
            Reader::Direct => None,
            Reader::Effect(synth) => Some([synth.next_sample(); 2]),
            Reader::File { decoder, packet, used } => {
                while *used == packet.len() {
                    packet.clear();
                    *used = 0;
                    if !decoder.read(packet) {
                        *self = Reader::Direct;
                        return None;
                    }
                }
                *used += 1;
                Some(packet[*used - 1])
            }
        }
    }
}
