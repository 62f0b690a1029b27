//! A sound that can be played: samples, a file that is decoded as it plays, or an effect's settings.

use std::ops::RangeInclusive;
use std::sync::Arc;

use super::Frame;
use super::decode::Decoder;
use super::effect::{self, Settings};

/// A file longer than this stays compressed, so that starting a track costs no time and little memory.
const MAX_DECODED_SECONDS: u64 = 3;
const RATES: RangeInclusive<u32> = 1..=384_000;

pub struct Clip {
    pub(super) data: Data,
    pub(super) frames: u64,
    rate: u32,
    channels: usize,
}

pub(super) enum Data {
    Samples(Vec<Frame>),
    Encoded(Arc<[u8]>),
    Effect(Settings),
}

impl Clip {
    /// Reads a WAV, Ogg Vorbis or MP3 file. One that is cut short plays as far as it goes.
    pub fn decode(bytes: impl Into<Arc<[u8]>>) -> Result<Clip, String> {
        let bytes = bytes.into();
        let decoder = Decoder::open(Arc::clone(&bytes))?;
        let (rate, channels) = (check_rate(decoder.rate)?, decoder.channels);
        let frames = decoder.count_frames();
        let limit = MAX_DECODED_SECONDS * u64::from(rate);
        if frames > limit {
            return Ok(Clip { data: Data::Encoded(bytes), frames, rate, channels });
        }
        let mut decoder = Decoder::open(bytes)?;
        let mut samples = Vec::new();
        while samples.len() as u64 <= limit && decoder.read(&mut samples) {}
        if samples.is_empty() {
            return Err("it holds no sound that can be decoded".to_owned());
        }
        Ok(Clip { channels, ..Clip::from_frames(samples, rate) })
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
        Clip { frames: samples.len() as u64, data: Data::Samples(samples), rate, channels: 2 }
    }

    pub fn effect(settings: Settings) -> Clip {
        Clip { frames: effect::length(&settings), data: Data::Effect(settings), rate: effect::RATE, channels: 1 }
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
            Data::Encoded(bytes) => bytes.len(),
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
