//! Text as editors save it.

use encoding_rs::{Encoding, UTF_16BE, UTF_16LE, WINDOWS_1252};

/// Decodes UTF-8 or UTF-16, with or without a byte-order mark. Bytes that are not UTF-8 are read as Latin-1
/// (Windows-1252). Line ends are left as they are.
pub fn decode(bytes: &[u8]) -> String {
    let (encoding, bytes) = match (Encoding::for_bom(bytes), bytes) {
        (Some((encoding, mark)), _) => (Some(encoding), &bytes[mark..]),
        (None, [1..=127, 0, 1..=127, 0, ..]) => (Some(UTF_16LE), bytes),
        (None, [0, 1..=127, 0, 1..=127, ..]) => (Some(UTF_16BE), bytes),
        (None, _) => (None, bytes),
    };
    if let Some(encoding) = encoding.filter(|encoding| [UTF_16LE, UTF_16BE].contains(encoding)) {
        return encoding.decode_without_bom_handling(bytes).0.into_owned();
    }
    let mut text = String::with_capacity(bytes.len());
    for chunk in bytes.utf8_chunks() {
        text.push_str(chunk.valid());
        text.push_str(&WINDOWS_1252.decode_without_bom_handling(chunk.invalid()).0);
    }
    text
}

/// Decodes as [`decode`] does, and makes every line end `\n`.
pub fn decode_lines(bytes: &[u8]) -> String {
    let text = decode(bytes);
    if text.contains('\r') { text.replace("\r\n", "\n").replace('\r', "\n") } else { text }
}

/// Decodes Lua source, leaving an empty line in place of a shebang line.
pub fn decode_lua(bytes: &[u8]) -> String {
    let mut text = decode_lines(bytes);
    if text.starts_with('#') {
        text.drain(..text.find('\n').unwrap_or(text.len()));
    }
    text
}
