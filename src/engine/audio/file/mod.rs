//! Sound files as tools write them. This finds the streams in one, in a form that the decoder takes.

mod decode;
mod loops;
mod wav;

use std::ops::Range;
use std::sync::Arc;

pub use self::decode::Decoder;
pub use self::loops::Marks;

/// Formats that are refused by name: a signature, where it lies, and what it means. Left to itself, the decoder would
/// search these for something like an MP3's frame, and might find one.
const FOREIGN: [(&[u8], usize, &str); 10] = [
    (b"ftyp", 4, "it is M4A or MP4"),
    (b"FORM", 0, "it is AIFF"),
    (b"caff", 0, "it is CAF"),
    (b"MThd", 0, "it is MIDI"),
    (b"RIFX", 0, "it is a big-endian WAV"),
    (b"OpusHead", 28, "it is Opus"),
    (b"\x1a\x45\xdf\xa3", 0, "it is WebM or Matroska"),
    (b"\x30\x26\xb2\x75", 0, "it is WMA"),
    (b"\xff\xf1", 0, "it is AAC"),
    (b"version https://git-lfs", 0, "it is a Git LFS pointer: run 'git lfs pull'"),
];

/// Each costs a decoder to open, while loading and again while playing.
const MAX_STREAMS: usize = 1024;

/// A part of a file that is one run of sound.
#[derive(Clone)]
pub struct Stream {
    file: Arc<[u8]>,
    range: Range<usize>,
}

impl AsRef<[u8]> for Stream {
    fn as_ref(&self) -> &[u8] {
        &self.file[self.range.clone()]
    }
}

impl Stream {
    /// The memory that it shares with the file's other streams.
    pub fn file_bytes(&self) -> usize {
        self.file.len()
    }
}

/// The streams of a file, which play one after another, and any loop that is marked outside them.
pub fn split(mut file: Arc<[u8]>) -> Result<(Vec<Stream>, Marks), String> {
    let (mut start, mut marks) = (after_tags(&file, 0), Marks::default());
    if wav::is_wav(&file[start..]) {
        let plain;
        (plain, marks) = wav::simplify(&file[start..]).map_err(unplayable)?;
        (file, start) = (plain.into(), 0);
    }
    let mut streams = Vec::new();
    while streams.is_empty() || start < file.len() {
        let rest = &file[start..];
        if let Some((.., cause)) = FOREIGN.iter().find(|(signature, at, _)| has(rest, *at, signature)) {
            return Err(unplayable(cause));
        }
        if streams.len() == MAX_STREAMS {
            return Err(unplayable(format!("it chains more than {MAX_STREAMS} streams")));
        }
        let (length, tail) = match rest.get(..4) {
            None if streams.is_empty() => return Err(unplayable("it is empty")),
            Some(b"RIFF") => (rest.len(), 0),
            Some(b"OggS") => (ogg_link(rest), 0),
            start => {
                let length = if start == Some(b"fLaC") { flac_length(rest) } else { mp3_length(rest) };
                length.map_or((rest.len(), trailing_tags(rest)), |length| (length, 0))
            }
        };
        streams.push(Stream { file: Arc::clone(&file), range: start..start + length - tail });
        start = after_tags(&file, start + length);
        if ![b"OggS".as_slice(), b"fLaC", b"\xff"].iter().any(|signature| has(&file, start, signature)) {
            break;
        }
    }
    Ok((streams, marks))
}

fn unplayable(cause: impl std::fmt::Display) -> String {
    format!("it is not a WAV, Ogg Vorbis, MP3 or FLAC file that can be played ({cause})")
}

fn has(bytes: &[u8], at: usize, signature: &[u8]) -> bool {
    bytes.get(at..).is_some_and(|rest| rest.starts_with(signature))
}

/// The little-endian number at a place.
fn number(bytes: &[u8], at: usize) -> Option<u32> {
    bytes.get(at..)?.first_chunk().map(|bytes| u32::from_le_bytes(*bytes))
}

/// Passes over ID3 tags, whose pictures may be of any size and may look like sound.
fn after_tags(file: &[u8], mut at: usize) -> usize {
    loop {
        let length = match file[at..] {
            [b'I', b'D', b'3', _, _, flags, a, b, c, d, ..] => {
                let footer = if flags & 0x10 == 0 { 0 } else { 10 };
                10 + footer + [a, b, c, d].iter().fold(0, |size, byte| size << 7 | usize::from(byte & 0x7f))
            }
            [b'T', b'A', b'G', ..] => 128,
            _ => return at,
        };
        at = at.saturating_add(length).min(file.len());
    }
}

/// The length of the APE and ID3 tags at the end.
fn trailing_tags(stream: &[u8]) -> usize {
    let before =
        |length: usize, signature: &[u8]| stream.len().checked_sub(length).filter(|at| has(stream, *at, signature));
    let id3 = before(128, b"TAG").map_or(0, |_| 128);
    let ape = before(id3 + 32, b"APETAGEX").and_then(|footer| {
        // The size leaves out the tag's header, which it has if the top bit of its flags is set.
        Some(number(stream, footer + 12)?.saturating_add(32 * (number(stream, footer + 20)? >> 31)))
    });
    id3.saturating_add(ape.unwrap_or(0) as usize).min(stream.len())
}

/// The length that an MP3's Xing header states, if another MP3 has been joined on there.
fn mp3_length(stream: &[u8]) -> Option<usize> {
    let header = (4..40).find(|at| has(stream, *at, b"Xing") || has(stream, *at, b"Info"))?;
    // Its flags say whether it has a count of frames, and after that one of bytes.
    let length = number(stream, header + 12).filter(|_| stream[header + 7] & 3 == 3)?.swap_bytes() as usize;
    let next = after_tags(stream, Some(length).filter(|length| (header..stream.len()).contains(length))?);
    has(stream, next, b"\xff").then_some(length)
}

/// The length of a FLAC, if another has been joined on.
fn flac_length(stream: &[u8]) -> Option<usize> {
    stream.windows(8).skip(1).position(|start| start == b"fLaC\0\0\0\x22").map(|index| index + 1)
}

/// The length of the first link of a chained Ogg: up to a page that begins a stream, after one that does not.
fn ogg_link(file: &[u8]) -> usize {
    let (mut at, mut is_under_way) = (0, false);
    while let Some(header) = file.get(at..at + 27) {
        if !header.starts_with(b"OggS") {
            at += 1;
            continue;
        }
        let begins = header[5] & 2 != 0;
        if begins && is_under_way {
            return at;
        }
        is_under_way |= !begins;
        let sizes = file[at + 27..].iter().take(header[26].into());
        at += 27 + sizes.map(|size| 1 + usize::from(*size)).sum::<usize>();
    }
    file.len()
}
