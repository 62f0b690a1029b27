//! A WAV's chunks. Their sizes are often wrong, as when the writer could not go back to fill them in, and the decoder
//! refuses a file for a fault in a chunk that it has no use for. So it is given a new file with only the two that matter.

use super::{Marks, has, number};

const PCM: u16 = 1;
const FLOAT: u16 = 3;
const MP3: u16 = 0x55;
/// Both kinds of ADPCM, A-law, µ-law, and the extensible format.
const OTHER_ENCODINGS: [u16; 5] = [2, 0x11, 6, 7, 0xfffe];

pub fn is_wav(file: &[u8]) -> bool {
    (has(file, 0, b"RIFF") || has(file, 0, b"RF64")) && has(file, 8, b"WAVE")
}

/// A file with the same sound, and the first loop of the `smpl` chunk.
pub fn simplify(file: &[u8]) -> Result<(Vec<u8>, Marks), String> {
    let chunk = |name: &[u8]| chunks(file).find(|(id, _)| *id == name).map(|(_, body)| body);
    let format = chunk(b"fmt ").filter(|format| format.len() >= 16).ok_or("its 'fmt' chunk is missing or cut short")?;
    let samples = chunk(b"data").ok_or("it has no 'data' chunk")?;
    let marks = chunk(b"smpl").and_then(first_loop).unwrap_or_default();

    let mut format = format.to_vec();
    match u16::from_le_bytes([format[0], format[1]]) {
        PCM | FLOAT => {
            format.truncate(16);
            // Samples of 12 or 20 bits lie at the top of whole bytes.
            format[14] = format[14].wrapping_add(7) & !7;
        }
        MP3 => return Ok((samples.to_vec(), marks)),
        encoding if OTHER_ENCODINGS.contains(&encoding) => format.truncate(format.len() & !1),
        encoding => {
            return Err(format!("its samples have encoding {encoding:#x}, and not PCM, floating point or ADPCM"));
        }
    }
    let [whole, format_size, size] =
        [20 + format.len() + samples.len(), format.len(), samples.len()].map(|size| (size as u32).to_le_bytes());
    Ok(([b"RIFF".as_slice(), &whole, b"WAVEfmt ", &format_size, &format, b"data", &size, samples].concat(), marks))
}

/// Each chunk's name and as much of it as there is.
fn chunks(file: &[u8]) -> impl Iterator<Item = (&[u8], &[u8])> {
    let mut rest = &file[12..];
    std::iter::from_fn(move || {
        let (size, id, body) = (number(rest, 4)?, &rest[..4], &rest[8..]);
        let size = match size {
            0 if id == b"data" && !is_chunk(body) => u32::MAX,
            // RF64 keeps the size in its first chunk.
            u32::MAX if has(file, 12, b"ds64") => number(file, 28).filter(|size| *size > 0).unwrap_or(size),
            _ => size,
        };
        let (body, after) = body.split_at(body.len().min(size as usize));
        // An odd size should be followed by a byte of padding, which some writers leave out.
        rest = if size % 2 == 0 || is_chunk(after) { after } else { after.get(1..).unwrap_or_default() };
        Some((id, body))
    })
}

fn is_chunk(bytes: &[u8]) -> bool {
    let fits = number(bytes, 4).is_some_and(|size| size as usize <= bytes.len() - 8 || has(bytes, 0, b"data"));
    fits && bytes[..4].iter().all(|byte| byte.is_ascii_alphanumeric() || *byte == b' ')
}

/// The chunk gives the last frame that is played, and not the one after it.
fn first_loop(sampler: &[u8]) -> Option<Marks> {
    let (count, start, last) = (number(sampler, 28)?, number(sampler, 44)?, number(sampler, 48)?);
    (count > 0 && last > 0).then(|| Marks { start: Some(start.into()), end: Some(u64::from(last) + 1) })
}
