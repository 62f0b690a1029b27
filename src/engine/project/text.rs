//! Text as editors save it. A crate for encodings would add 200 KB of tables to every shipped game.

/// Where Windows-1252 differs from Latin-1: the bytes from 0x80 to 0x9F.
const WINDOWS_1252: &str = "€\u{81}‚ƒ„…†‡ˆ‰Š‹Œ\u{8d}Ž\u{8f}\u{90}‘’“”•–—˜™š›œ\u{9d}žŸ";

/// Decodes UTF-8 or UTF-16, with or without a byte-order mark. Bytes that are not UTF-8 are read as Latin-1
/// (Windows-1252). Line ends are left as they are.
pub fn decode(bytes: &[u8]) -> String {
    let bytes = match bytes {
        [0xEF, 0xBB, 0xBF, rest @ ..] => rest,
        [0xFF, 0xFE, rest @ ..] | rest @ [1..=127, 0, 1..=127, 0, ..] => return utf16(rest, u16::from_le_bytes),
        [0xFE, 0xFF, rest @ ..] | rest @ [0, 1..=127, 0, 1..=127, ..] => return utf16(rest, u16::from_be_bytes),
        _ => bytes,
    };
    let mut text = String::with_capacity(bytes.len());
    for chunk in bytes.utf8_chunks() {
        text.push_str(chunk.valid());
        let special = |byte: u8| WINDOWS_1252.chars().nth(usize::from(byte.wrapping_sub(0x80)));
        text.extend(chunk.invalid().iter().map(|&byte| special(byte).unwrap_or(byte.into())));
    }
    text
}

fn utf16(bytes: &[u8], unit: fn([u8; 2]) -> u16) -> String {
    let (pairs, odd) = bytes.as_chunks();
    let characters =
        char::decode_utf16(pairs.iter().copied().map(unit)).map(Result::ok).chain(odd.iter().map(|_| None));
    characters.map(|character| character.unwrap_or(char::REPLACEMENT_CHARACTER)).collect()
}

/// Decodes as [`decode`] does, and makes every line end `\n`.
pub fn decode_lines(bytes: &[u8]) -> String {
    let text = decode(bytes);
    if text.contains('\r') { text.replace("\r\n", "\n").replace('\r', "\n") } else { text }
}

/// Drops what Lua's own `loadfile` skips: a byte-order mark, and the text of a first line that starts with `#`.
pub fn skip_preamble(mut source: Vec<u8>) -> Vec<u8> {
    let mut rest = source.strip_prefix("\u{feff}".as_bytes()).unwrap_or(&source);
    if rest.starts_with(b"#") {
        rest = &rest[rest.iter().position(|byte| *byte == b'\n').unwrap_or(rest.len())..];
    }
    source.drain(..source.len() - rest.len());
    source
}

#[cfg(test)]
mod tests {
    use super::decode;

    #[test]
    fn every_encoding_gives_the_same_text() {
        let text = "-- €5 “Žoë” Ÿ";
        let utf16 =
            |mark: &str, bytes: fn(u16) -> [u8; 2]| format!("{mark}{text}").encode_utf16().flat_map(bytes).collect();
        let files: [Vec<u8>; 6] = [
            format!("\u{feff}{text}").into(),
            b"-- \x805 \x93\x8eo\xeb\x94 \x9f".into(),
            utf16("", u16::to_le_bytes),
            utf16("", u16::to_be_bytes),
            utf16("\u{feff}", u16::to_le_bytes),
            utf16("\u{feff}", u16::to_be_bytes),
        ];
        files.iter().for_each(|file| assert_eq!(decode(file), text, "{file:x?}"));
        assert_eq!(decode(b"\xff\xfea\0\0\xd8b\0c"), "a\u{fffd}b\u{fffd}");
    }
}
