//! Turns a WAV, Ogg Vorbis or MP3 file into stereo frames, a packet at a time.

use std::io::Cursor;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;

use symphonia::core::codecs::audio::{AudioDecoder, AudioDecoderOptions};
use symphonia::core::errors::Error;
use symphonia::core::formats::probe::Hint;
use symphonia::core::formats::{FormatOptions, FormatReader, TrackType};
use symphonia::core::io::MediaSourceStream;
use symphonia::core::meta::MetadataOptions;
use symphonia::core::packet::Packet;

use super::Frame;

/// A packet depends on those before it, so a seek decodes this many frames ahead of its target.
const WARM_UP_FRAMES: i64 = 16_384;

pub struct Decoder {
    reader: Box<dyn FormatReader>,
    codec: Box<dyn AudioDecoder>,
    track: u32,
    /// The length that the file states, where it also says how much of it is the encoder's padding.
    gapless_frames: Option<u64>,
    interleaved: Vec<f32>,
    pub rate: u32,
    pub channels: usize,
}

impl Decoder {
    pub fn open(bytes: Arc<[u8]>) -> Result<Decoder, String> {
        let opened = guarded(|| Decoder::probe(bytes)).unwrap_or(Err(Error::DecodeError("bad header")));
        opened.map_err(|error| format!("it is not a WAV, Ogg Vorbis or MP3 file that can be played ({error})"))
    }

    fn probe(bytes: Arc<[u8]>) -> Result<Decoder, Error> {
        let stream = MediaSourceStream::new(Box::new(Cursor::new(bytes)), Default::default());
        let reader = symphonia::default::get_probe().probe(
            &Hint::new(),
            stream,
            FormatOptions::default(),
            MetadataOptions::default(),
        )?;
        let no_track = || Error::DecodeError("no audio track");
        let track = reader.default_track(TrackType::Audio).ok_or_else(no_track)?;
        let parameters = track.codec_params.as_ref().and_then(|parameters| parameters.audio()).ok_or_else(no_track)?;
        Ok(Decoder {
            codec: symphonia::default::get_codecs().make_audio_decoder(parameters, &AudioDecoderOptions::default())?,
            track: track.id,
            gapless_frames: track.delay.and(track.num_frames),
            interleaved: Vec::new(),
            rate: parameters.sample_rate.unwrap_or(0),
            channels: parameters.channels.as_ref().map_or(1, |channels| channels.count()),
            reader,
        })
    }

    /// The length, from the packets that are really there, which is far quicker than decoding them.
    pub fn count_frames(mut self) -> u64 {
        let stated = self.gapless_frames.unwrap_or(u64::MAX);
        std::iter::from_fn(|| self.next_packet())
            .map(|packet| packet.dur.get())
            .fold(0, u64::saturating_add)
            .min(stated)
    }

    /// Appends the next packet's frames, which may be none. False at the end of the file.
    pub fn read(&mut self, frames: &mut Vec<Frame>) -> bool {
        self.next_packet().is_some_and(|packet| self.decode(&packet, frames))
    }

    /// On a decoder that has read nothing, passes over the frames before `target` and appends
    /// the rest of the packet that holds it.
    pub fn skip(&mut self, target: u64, frames: &mut Vec<Frame>) {
        let mut origin = None;
        while let Some(packet) = self.next_packet() {
            let time = packet.pts.get().saturating_add_unsigned(packet.trim_start.get());
            let start = time.saturating_sub(*origin.get_or_insert(time.max(0)));
            let ahead = (target as i64).saturating_sub(start);
            if ahead > WARM_UP_FRAMES {
                continue;
            }
            self.decode(&packet, frames);
            frames.drain(..frames.len().min(ahead.max(0) as usize));
            if !frames.is_empty() {
                return;
            }
        }
    }

    fn next_packet(&mut self) -> Option<Packet> {
        loop {
            let packet = guarded(|| self.reader.next_packet())?.ok()??;
            if packet.track_id == self.track {
                return Some(packet);
            }
        }
    }

    /// A damaged packet is skipped. False if the decoder can go no further.
    fn decode(&mut self, packet: &Packet, frames: &mut Vec<Frame>) -> bool {
        let decoded = guarded(|| {
            let buffer = self.codec.decode(packet).ok()?;
            buffer.copy_to_vec_interleaved(&mut self.interleaved);
            Some(buffer.num_planes().max(1))
        });
        if let Some(Some(channels)) = decoded {
            frames.extend(self.interleaved.chunks_exact(channels).map(to_stereo));
        }
        decoded.is_some()
    }
}

/// Channels after the first two are shared between both sides.
fn to_stereo(samples: &[f32]) -> Frame {
    let frame = match *samples {
        [left, right, ref others @ ..] => {
            let shared = 0.5 * others.iter().sum::<f32>();
            [left + shared, right + shared]
        }
        _ => [samples[0]; 2],
    };
    // Floating-point files can hold anything, and one NaN would silence the whole mix.
    frame.map(|sample| if sample.is_finite() { sample.clamp(-4.0, 4.0) } else { 0.0 })
}

/// A hostile file can trip an assertion in a decoder; that must not end the game.
fn guarded<T>(work: impl FnOnce() -> T) -> Option<T> {
    catch_unwind(AssertUnwindSafe(work)).ok()
}
