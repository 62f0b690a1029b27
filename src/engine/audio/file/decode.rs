//! Turns a stream of WAV, Ogg Vorbis, MP3 or FLAC into stereo frames, a packet at a time.

use std::f32::consts::FRAC_1_SQRT_2;
use std::io::Cursor;
use std::panic::{AssertUnwindSafe, catch_unwind};

use symphonia::core::audio::Channels;
use symphonia::core::codecs::audio::well_known::CODEC_ID_VORBIS;
use symphonia::core::codecs::audio::{AudioDecoder, AudioDecoderOptions};
use symphonia::core::errors::Error;
use symphonia::core::formats::probe::Hint;
use symphonia::core::formats::{FormatOptions, FormatReader, TrackType};
use symphonia::core::io::{MediaSource, MediaSourceStream, ReadOnlySource};
use symphonia::core::meta::{MetadataOptions, RawValue};
use symphonia::core::packet::Packet;

use super::{Marks, Stream, unplayable};
use crate::engine::audio::Frame;

/// A packet depends on those before it, so a seek decodes this many frames ahead of its target.
const WARM_UP_FRAMES: i64 = 16_384;
/// The speakers on the left and on the right, as a WAV's channel mask has them.
const SIDES: [u64; 2] = [0x9251, 0x244a2];

pub struct Decoder {
    reader: Box<dyn FormatReader>,
    codec: Box<dyn AudioDecoder>,
    track: u32,
    /// The length that the file states, where it also says how much of it is the encoder's padding.
    gapless_frames: Option<u64>,
    interleaved: Vec<f32>,
    /// How much of each channel goes to the left and to the right, if there are more than two.
    shares: Vec<Frame>,
    /// The frame that it is passing on to, until it gets there.
    target: Option<u64>,
    /// The time of the first frame.
    origin: Option<i64>,
    pub rate: u32,
    pub channels: usize,
}

impl Decoder {
    /// Its first frame will be `start`.
    pub fn open(stream: &Stream, start: u64) -> Result<Decoder, String> {
        guarded(|| Decoder::probe(stream, start)).unwrap_or(Err(Error::DecodeError("bad header"))).map_err(unplayable)
    }

    fn probe(stream: &Stream, start: u64) -> Result<Decoder, Error> {
        let bytes = Cursor::new(stream.clone());
        // An MP3 that can be sought in is cut to a guess at its length, and an Ogg that cannot keeps its padding.
        let source: Box<dyn MediaSource> =
            if stream.as_ref().starts_with(b"OggS") { Box::new(bytes) } else { Box::new(ReadOnlySource::new(bytes)) };
        let stream = MediaSourceStream::new(source, Default::default());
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
            shares: parameters.channels.as_ref().map(shares).unwrap_or_default(),
            target: (start > 0).then_some(start),
            origin: None,
            rate: parameters.sample_rate.unwrap_or(0),
            channels: parameters.channels.as_ref().map_or(1, |channels| channels.count()),
            reader,
        })
    }

    /// Symphonia 0.6 undoes Vorbis's coupling of channels in the wrong order, which matters only if there are over two.
    pub fn is_doubtful(&self) -> bool {
        self.channels > 2 && self.codec.codec_params().codec == CODEC_ID_VORBIS
    }

    /// The loop that its comments mark.
    pub fn marks(&mut self) -> Marks {
        let metadata = self.reader.metadata();
        let comments = metadata.current().into_iter().flat_map(|revision| &revision.media.tags).filter_map(|tag| {
            if let RawValue::String(value) = &tag.raw.value { Some((&*tag.raw.key, value.as_str())) } else { None }
        });
        Marks::from_comments(comments, self.rate)
    }

    /// The length, from the packets that are really there, which is far quicker than decoding them.
    pub fn count_frames(mut self) -> u64 {
        let stated = self.gapless_frames.unwrap_or(u64::MAX);
        std::iter::from_fn(|| self.next_packet())
            .map(|packet| packet.dur.get())
            .fold(0, u64::saturating_add)
            .min(stated)
    }

    /// Puts the next packet's frames in the empty `frames`. There may be none, as on the way to the start that it was
    /// opened with, so one call is never slow. False at the end of the stream.
    pub fn read(&mut self, frames: &mut Vec<Frame>) -> bool {
        let Some(packet) = self.next_packet() else { return false };
        let Some(target) = self.target else { return self.decode(&packet, frames) };
        let time = packet.pts.get().saturating_add_unsigned(packet.trim_start.get());
        let ahead = (target as i64).saturating_sub(time.saturating_sub(*self.origin.get_or_insert(time.max(0))));
        if ahead > WARM_UP_FRAMES.saturating_add_unsigned(packet.dur.get()) {
            return true;
        }
        let can_go_on = self.decode(&packet, frames);
        frames.drain(..frames.len().min(ahead.max(0) as usize));
        self.target = self.target.filter(|_| frames.is_empty());
        can_go_on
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
            frames.extend(self.interleaved.chunks_exact(channels).map(|samples| to_stereo(samples, &self.shares)));
        }
        decoded.is_some()
    }
}

/// A speaker at the side or the back stays on its side, and one in the middle is shared between both.
fn shares(channels: &Channels) -> Vec<Frame> {
    let mask = if let Channels::Positioned(speakers) = channels { speakers.bits() } else { 3 };
    let speakers = (0..64).map(|bit| mask & 1 << bit).filter(|speaker| *speaker != 0).chain(std::iter::repeat(0));
    let share = |(index, speaker): (usize, u64)| match SIDES.map(|side| side & speaker != 0) {
        [false, false] => [0.5; 2],
        sides => sides.map(|is_on_side| f32::from(is_on_side) * if index < 2 { 1.0 } else { FRAC_1_SQRT_2 }),
    };
    speakers.take(channels.count()).enumerate().map(share).collect()
}

fn to_stereo(samples: &[f32], shares: &[Frame]) -> Frame {
    let frame = match *samples {
        [both] => [both; 2],
        [left, right] => [left, right],
        _ => [0, 1].map(|side| samples.iter().zip(shares).map(|(sample, share)| sample * share[side]).sum()),
    };
    // Floating-point files can hold anything, and one NaN would silence the whole mix.
    frame.map(|sample| if sample.is_finite() { sample.clamp(-4.0, 4.0) } else { 0.0 })
}

/// A hostile file can trip an assertion in a decoder; that must not end the game.
fn guarded<T>(work: impl FnOnce() -> T) -> Option<T> {
    catch_unwind(AssertUnwindSafe(work)).ok()
}
