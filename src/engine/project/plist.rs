//! Codea's property lists, in any of their formats.

use std::io::{self, Cursor, Read, Seek, SeekFrom};

use plist::{Dictionary, Value};

use super::{Files, GamePath};
use crate::engine::text;

/// How many bytes may be read beyond twice a plist's length.
const SPARE_BYTES: usize = 1 << 20;

/// A file's keys and values. One that is missing has none.
pub fn read(files: &Files, path: &GamePath) -> Result<Dictionary, String> {
    match files.read(path) {
        Ok(bytes) => parse(&bytes).map_err(|cause| format!("'{path}' {cause}")),
        Err(error) if error.is_missing() => Ok(Dictionary::new()),
        Err(error) => Err(error.to_string()),
    }
}

/// An error goes on from the file's name. The crate refuses deep nesting, so the result is safe to recurse into.
pub fn parse(bytes: &[u8]) -> Result<Dictionary, String> {
    // The crate reads text only as UTF-8. What is not text may yet be a binary plist.
    let text = text::decode_lines(bytes);
    let input = text.as_ref().map_or(bytes, String::as_bytes);
    let mut metered = Metered { input: Cursor::new(input), left: 2 * input.len() + SPARE_BYTES };
    // Reading from memory fails only past the end.
    let fault = |error: plist::Error| if error.is_io() { "it is cut short".into() } else { error.to_string() };
    match (Value::from_reader(&mut metered).map_err(fault), &text) {
        (Ok(value), _) => value.into_dictionary().ok_or_else(|| "is not a plist of keys and values".into()),
        (Err(_), _) if metered.left == 0 => Err("repeats its values too many times".into()),
        (Err(error), Ok(_)) => Err(format!("is a damaged plist: {error}")),
        (Err(error), Err(cause)) => Err(format!("is not a valid binary plist ({error}), and {cause}")),
    }
}

/// A binary plist may refer to a part of itself again and again, so that a small file would fill the memory.
struct Metered<'a> {
    input: Cursor<&'a [u8]>,
    left: usize,
}

impl Read for Metered<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let count = (&mut self.input).take(self.left as u64).read(buffer)?;
        self.left -= count;
        Ok(count)
    }
}

impl Seek for Metered<'_> {
    fn seek(&mut self, to: SeekFrom) -> io::Result<u64> {
        self.input.seek(to)
    }
}

#[cfg(test)]
mod tests {
    use super::parse;

    #[test]
    fn deep_nesting_is_refused() {
        let (open, close) = ("<array>".repeat(200_000), "</array>".repeat(200_000));
        let cause = parse(format!("<plist><dict><key>a</key>{open}{close}</dict></plist>").as_bytes()).unwrap_err();
        assert!(cause.contains("DepthLimit"), "{cause}");
    }

    #[test]
    fn a_small_file_cannot_unfold_without_end() {
        // Each of 60 arrays holds the next one twice.
        let mut file = b"bplist00".to_vec();
        file.extend((1..=60).flat_map(|next| [0xa2, next, next]).chain([0x09]));
        let table = file.len() as u64;
        file.extend((0..=60).map(|object| 8 + 3 * object).chain([0, 0, 0, 0, 0, 0, 1, 1]));
        file.extend([61, 0, table].map(u64::to_be_bytes).concat());
        assert_eq!(parse(&file).unwrap_err(), "repeats its values too many times");
    }
}
