//! A sound that can be played: samples, a file that is decoded as it plays, or an effect's settings.

use std::ops::{Range, RangeInclusive};
use std::sync::Arc;

use super::Frame;
use super::effect::{self, Settings};
use super::file::{self, Decoder, Marks, Stream};
use super::reader::Reader;

/// A file longer than this stays compressed, so that starting a track costs no time and little memory.
const MAX_DECODED_SECONDS: u64 = 3;
const RATES: RangeInclusive<u32> = 1..=384_000;

pub struct Clip {
    pub(super) data: Data,
    pub(super) frames: u64,
    rate: u32,
    channels: usize,
    /// The loop that its file marks.
    marks: Marks,
    /// Whether the decoder may have it wrong.
    is_doubtful: bool,
}

pub(super) enum Data {
    Samples(Vec<Frame>),
    Encoded(Stream),
    /// Encoded clips that follow each other. Each has a rate of its own.
    Chain(Arc<[Arc<Clip>]>),
    Effect(Settings),
}

impl Clip {
    /// Reads a WAV, Ogg Vorbis, MP3 or FLAC file. One that is cut short plays as far as it goes.
    pub fn decode(bytes: impl Into<Arc<[u8]>>) -> Result<Clip, String> {
        let (streams, marks) = file::split(bytes.into())?;
        let (count, mut links) = (streams.len(), Vec::new());
        for stream in streams {
            match Clip::encoded(stream) {
                Ok(link) => links.push(link),
                Err(_) if count > 1 && links.len() == count - 1 => {}
                Err(problem) => return Err(problem),
            }
        }
        let mut clip = if links.len() == 1 { links.remove(0) } else { Clip::chain(links) };
        if marks != Marks::default() {
            clip.marks = marks;
        }
        let limit = MAX_DECODED_SECONDS * u64::from(clip.rate);
        if clip.frames > limit {
            return Ok(clip);
        }
        let mut reader = Reader::open(&clip, 0);
        let samples: Vec<Frame> = std::iter::from_fn(|| reader.next()).take(limit as usize).collect();
        if samples.is_empty() {
            return Err("it holds no sound that can be decoded".to_owned());
        }
        Ok(Clip { frames: samples.len() as u64, data: Data::Samples(samples), ..clip })
    }

    fn encoded(stream: Stream) -> Result<Clip, String> {
        let mut decoder = Decoder::open(&stream, 0)?;
        let (rate, channels, marks) = (check_rate(decoder.rate)?, decoder.channels, decoder.marks());
        let is_doubtful = decoder.is_doubtful();
        Ok(Clip { frames: decoder.count_frames(), data: Data::Encoded(stream), rate, channels, marks, is_doubtful })
    }

    fn chain(links: Vec<Clip>) -> Clip {
        let Clip { rate, marks, is_doubtful, .. } = links[0];
        let frames = links.iter().map(|link| link.frames_at(rate)).fold(0, u64::saturating_add);
        let channels = links.iter().map(Clip::channels).fold(0, usize::max);
        Clip {
            data: Data::Chain(links.into_iter().map(Arc::new).collect()),
            frames,
            rate,
            channels,
            marks,
            is_doubtful,
        }
    }

    /// Its length when it is resampled.
    pub(super) fn frames_at(&self, rate: u32) -> u64 {
        self.frames.saturating_mul(rate.into()) / u64::from(self.rate)
    }

    /// The frames that a loop repeats: between the times given, or else the file's marks, or else its ends. `None` if
    /// there are none between those times.
    pub(super) fn looped(&self, [start, end]: [Option<f64>; 2]) -> Option<Range<u64>> {
        let whole = 0..self.frames;
        let marked = self.marks.within(self.frames, &whole).unwrap_or(whole);
        let [start, end] = [start, end].map(|seconds| seconds.map(|seconds| self.frame_at(seconds)));
        Marks { start, end }.within(self.frames, &marked)
    }

    /// Why it may not sound as its author meant.
    pub fn flaw(&self) -> Option<&'static str> {
        if self.marks != Marks::default() && self.marks.within(self.frames, &(0..self.frames)).is_none() {
            Some("its loop points mark no part of its sound, so a loop repeats all of it")
        } else {
            self.is_doubtful.then_some("Ogg Vorbis with more than two channels may be garbled; save it as stereo")
        }
    }

    pub(super) fn frame_at(&self, seconds: f64) -> u64 {
        (seconds * f64::from(self.rate)).round() as u64
    }

    /// Empty unless it is held decoded.
    pub fn samples(&self) -> &[Frame] {
        if let Data::Samples(samples) = &self.data { samples } else { &[] }
    }

    /// Reads raw samples: unsigned bytes, or signed little-endian pairs of them if `wide`.
    pub fn from_pcm(bytes: &[u8], wide: bool, stereo: bool, rate: u32) -> Result<Clip, String> {
        let (width, channels) = (1 + usize::from(wide), 1 + usize::from(stereo));
        let sample = |bytes: &[u8]| match *bytes {
            [low, high] => f32::from(i16::from_le_bytes([low, high])) / 32768.0,
            _ => (f32::from(bytes[0]) - 128.0) / 128.0,
        };
        let frames = bytes.chunks_exact(width * channels);
        let samples = frames.map(|frame| [sample(&frame[..width]), sample(&frame[frame.len() - width..])]).collect();
        Ok(Clip { channels, ..Clip::from_frames(samples, check_rate(rate)?) })
    }

    pub(super) fn from_frames(samples: Vec<Frame>, rate: u32) -> Clip {
        let (frames, marks) = (samples.len() as u64, Marks::default());
        Clip { frames, data: Data::Samples(samples), rate, channels: 2, marks, is_doubtful: false }
    }

    pub fn effect(settings: Settings) -> Clip {
        Clip { frames: effect::length(&settings), data: Data::Effect(settings), channels: 1, ..Clip::silence() }
    }

    /// What stands in for a sound that is missing.
    pub fn silence() -> Clip {
        Clip::from_frames(Vec::new(), effect::RATE)
    }

    /// In seconds.
    pub fn duration(&self) -> f64 {
        self.frames as f64 / f64::from(self.rate)
    }

    pub fn rate(&self) -> u32 {
        self.rate
    }

    pub fn channels(&self) -> usize {
        self.channels
    }

    /// The memory that the clip holds.
    pub fn bytes(&self) -> usize {
        match &self.data {
            Data::Samples(samples) => size_of_val(samples.as_slice()),
            Data::Encoded(stream) => stream.file_bytes(),
            Data::Chain(links) => links[0].bytes(),
            Data::Effect(_) => size_of::<Settings>(),
        }
    }
}

fn check_rate(rate: u32) -> Result<u32, String> {
    if RATES.contains(&rate) {
        Ok(rate)
    } else {
        Err(format!("its sample rate is {rate} Hz, and must be from {} to {}", RATES.start(), RATES.end()))
    }
}
