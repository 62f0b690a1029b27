//! Splits Lua source into tokens, dropping comments and layout.
//!
//! It accepts any text, since source for an older Lua is scanned in order to be mended. Lua itself is the judge of
//! what is valid.

use std::ops::Range;

/// Longer symbols come before their prefixes.
const SYMBOLS: [&str; 33] = [
    ",", "(", ")", "{", "}", "]", "[", "==", "=", "...", "..", ".", "::", ":", "~=", "<=", ">=", "<<", ">>", "//", "+",
    "-", "*", "/", "%", "^", "#", "&", "~", "|", "<", ">", ";",
];

pub const KEYWORDS: [&str; 22] = [
    "and", "break", "do", "else", "elseif", "end", "false", "for", "function", "goto", "if", "in", "local", "nil",
    "not", "or", "repeat", "return", "then", "true", "until", "while",
];

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Kind {
    Name,
    Number,
    /// A quoted one may be malformed, or run to the end of the text: see [`string`].
    String,
    /// A keyword or a symbol.
    Fixed(&'static &'static str),
    /// A character that starts no token, or a long string or comment that is never closed.
    Stray,
    End,
}

#[derive(Clone, Debug)]
pub struct Token {
    pub kind: Kind,
    pub line: u32,
    start: u32,
    end: u32,
}

impl Token {
    pub fn bytes(&self) -> Range<usize> {
        self.start as usize..self.end as usize
    }

    /// The keyword or symbol that this is, or else the empty string.
    pub fn fixed(&self) -> &'static str {
        if let Kind::Fixed(text) = self.kind { text } else { "" }
    }
}

/// The tokens of `text`, closed by one of kind `End`. Offsets have 32 bits, which is far more than a game's file needs.
pub fn tokens(text: &[u8]) -> impl Iterator<Item = Token> {
    let after = |line: u32, counted: usize, end: usize| {
        let start = skip_layout(text, end);
        let (kind, length) = scan(&text[start..]);
        let line = line + count_lines(&text[counted..start]);
        Token { kind, line, start: start as u32, end: (start + length) as u32 }
    };
    std::iter::successors(Some(after(1, 0, 0)), move |last| {
        (last.kind != Kind::End).then(|| after(last.line, last.bytes().start, last.bytes().end))
    })
}

/// Each token of `source` as it is written, with its offset.
pub fn pieces(source: &str) -> impl Iterator<Item = (usize, &str)> {
    let written = tokens(source.as_bytes()).take_while(|token| token.kind != Kind::End);
    written.map(|token| (token.bytes().start, &source[token.bytes()]))
}

/// Whether `name` has the letters of a name. A keyword has too.
pub fn is_identifier(name: &[u8]) -> bool {
    name.first().is_some_and(|first| !first.is_ascii_digit()) && name.iter().copied().all(is_in_name)
}

/// Counts line breaks as Lua does: `\n`, `\r`, or one of each in either order.
pub fn count_lines(mut text: &[u8]) -> u32 {
    let mut lines = 0;
    while !text.is_empty() {
        let length = line_break(text);
        lines += u32::from(length > 0);
        text = &text[length.max(1)..];
    }
    lines
}

fn line_break(text: &[u8]) -> usize {
    match text {
        [b'\r', b'\n', ..] | [b'\n', b'\r', ..] => 2,
        [b'\r' | b'\n', ..] => 1,
        _ => 0,
    }
}

fn is_space(byte: u8) -> bool {
    byte.is_ascii_whitespace() || byte == 0x0b
}

fn is_in_name(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || byte == b'_'
}

fn run_length(text: &[u8], belongs: impl Fn(u8) -> bool) -> usize {
    text.iter().take_while(|byte| belongs(**byte)).count()
}

/// Stops at a long comment that is never closed.
fn skip_layout(text: &[u8], mut at: usize) -> usize {
    loop {
        at += run_length(&text[at..], is_space);
        let Some(comment) = text[at..].strip_prefix(b"--") else { return at };
        let length = match bracket_length(comment) {
            Some(_) => long_length(comment),
            None => Some(run_length(comment, |byte| byte != b'\n' && byte != b'\r')),
        };
        let Some(length) = length else { return at };
        at += 2 + length;
    }
}

/// The kind and length of the token that `text` starts with. It never ends inside a character.
fn scan(text: &[u8]) -> (Kind, usize) {
    match text {
        [] => (Kind::End, 0),
        [b'a'..=b'z' | b'A'..=b'Z' | b'_', ..] => {
            let name = &text[..run_length(text, is_in_name)];
            (KEYWORDS.iter().find(|keyword| keyword.as_bytes() == name).map_or(Kind::Name, Kind::Fixed), name.len())
        }
        [b'0'..=b'9', ..] | [b'.', b'0'..=b'9', ..] => (Kind::Number, numeral_length(text)),
        [b'"' | b'\'', ..] => (Kind::String, quoted_length(text)),
        [b'-', b'-', ..] => (Kind::Stray, text.len()),
        _ if bracket_length(text).is_some() => {
            long_length(text).map_or((Kind::Stray, text.len()), |length| (Kind::String, length))
        }
        [_, rest @ ..] => match SYMBOLS.iter().find(|symbol| text.starts_with(symbol.as_bytes())) {
            Some(symbol) => (Kind::Fixed(symbol), symbol.len()),
            None => (Kind::Stray, 1 + run_length(rest, |byte| matches!(byte, 0x80..0xc0))),
        },
    }
}

fn numeral_length(text: &[u8]) -> usize {
    let exponent = if matches!(text, [b'0', b'x' | b'X', ..]) { b'p' } else { b'e' };
    let continues = |pair: &&[u8]| match pair[1] {
        b'+' | b'-' => pair[0].to_ascii_lowercase() == exponent,
        byte => byte.is_ascii_alphanumeric() || byte == b'.',
    };
    1 + text.windows(2).take_while(continues).count()
}

/// The length up to the quote that closes the one that `text` starts with, or else all of it.
pub fn quoted_length(text: &[u8]) -> usize {
    let mut at = 1;
    while let Some(byte) = text.get(at) {
        if *byte == text[0] {
            return at + 1;
        }
        at += if *byte == b'\\' { 2 } else { 1 };
    }
    text.len()
}

/// The value of a string token; `None` if it is malformed.
pub fn string(text: &[u8]) -> Option<Vec<u8>> {
    let quote = *text.first()?;
    if quote == b'[' {
        return long_string(text);
    }
    let (mut at, mut value) = (1, Vec::new());
    loop {
        let byte = *text.get(at)?;
        at += 1;
        match byte {
            b'\\' => at += escape(&text[at..], &mut value)?,
            b'\n' | b'\r' => return None,
            _ if byte == quote => return Some(value),
            _ => value.push(byte),
        }
    }
}

/// Decodes what follows a backslash, and returns its length.
fn escape(text: &[u8], value: &mut Vec<u8>) -> Option<usize> {
    let number = |digits: &[u8], radix| u32::from_str_radix(str::from_utf8(digits).ok()?, radix).ok();
    let (length, byte) = match *text.first()? {
        b'z' => return Some(1 + run_length(&text[1..], is_space)),
        b'u' => {
            let close = text.iter().position(|byte| *byte == b'}')?;
            match char::from_u32(number(text.get(2..close)?, 16)?) {
                Some(character) => value.extend(character.encode_utf8(&mut [0; 4]).bytes()),
                None => value.extend(&text[..close]), // Not a character, so only its identity matters.
            }
            return Some(close + 1);
        }
        b'x' => (3, number(text.get(1..3)?, 16)? as u8),
        b'0'..=b'9' => {
            let length = run_length(text, |byte| byte.is_ascii_digit()).min(3);
            (length, number(&text[..length], 10)? as u8)
        }
        b'\n' | b'\r' => (line_break(text), b'\n'),
        letter => (1, b"\x07\x08\x0c\n\r\t\x0b\\\"'"[b"abfnrtv\\\"'".iter().position(|known| *known == letter)?]),
    };
    value.push(byte);
    Some(length)
}

/// The length of the opening long bracket, such as `[==[`, that `text` starts with.
fn bracket_length(text: &[u8]) -> Option<usize> {
    let level = run_length(text.strip_prefix(b"[")?, |byte| byte == b'=');
    (text.get(level + 1) == Some(&b'[')).then_some(level + 2)
}

/// The length of the `[==[ … ]==]` that `text` starts with, if it is closed.
fn long_length(text: &[u8]) -> Option<usize> {
    let bracket = bracket_length(text)?;
    let close = [b"]", &text[1..bracket - 1], b"]"].concat();
    Some(text[bracket..].windows(bracket).position(|window| window == close)? + 2 * bracket)
}

fn long_string(text: &[u8]) -> Option<Vec<u8>> {
    let bracket = bracket_length(text)?;
    let body = &text[bracket..long_length(text)? - bracket];
    let (mut at, mut value) = (line_break(body), Vec::new());
    while let Some(byte) = body.get(at) {
        let length = line_break(&body[at..]);
        value.push(if length > 0 { b'\n' } else { *byte });
        at += length.max(1);
    }
    Some(value)
}

#[cfg(test)]
mod tests {
    use super::*;

    const AWKWARD: &str = "a.b..1e-3 --[=[ ]] ]=] ...'it\\'s' -- é\n[==[\r\nx]]\r\n]==]~=\u{a0}\"\\é\" --[[ open";

    #[test]
    fn text_that_is_not_lua_is_split_too() {
        let split: Vec<&str> = pieces(AWKWARD).map(|(_, piece)| piece).collect();
        let long = "[==[\r\nx]]\r\n]==]";
        assert_eq!(
            split,
            ["a", ".", "b", "..", "1e-3", "...", "'it\\'s'", long, "~=", "\u{a0}", "\"\\é\"", "--[[ open"]
        );
        let strays = tokens(AWKWARD.as_bytes()).filter(|token| token.kind == Kind::Stray);
        assert_eq!(strays.map(|token| token.line).collect::<Vec<_>>(), [4, 4]);
    }

    #[test]
    fn only_a_well_formed_string_has_a_value() {
        assert_eq!(string(b"[==[\r\nx]]\r\n]==]").unwrap(), b"x]]\n");
        assert_eq!(string(br"'\65\x42\u{43}\z  \''").unwrap(), b"ABC'");
        for malformed in [r"'\q'", "'open", "'two\nlines'", "[[open"] {
            assert_eq!(string(malformed.as_bytes()), None, "{malformed}");
        }
    }

    #[test]
    fn no_token_ends_inside_a_character_wherever_the_text_is_cut() {
        for (cut, _) in AWKWARD.char_indices() {
            let (start, end) = AWKWARD.split_at(cut);
            assert!(pieces(start).chain(pieces(end)).all(|(_, piece)| !piece.is_empty()));
        }
    }
}
