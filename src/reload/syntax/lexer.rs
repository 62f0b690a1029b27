//! Splits Lua source into tokens, dropping comments and layout.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::ops::Range;

/// What a token means, whatever its spelling: `'a'` and `"a"` are one word, and so are `.5` and `0.5`.
pub type Word = u64;

/// The word of a token that is only layout, such as a trailing comma.
pub const LAYOUT: Word = 0;

/// Longer symbols come before their prefixes.
const SYMBOLS: [&str; 33] = [
    ",", "(", ")", "{", "}", "]", "[", "==", "=", "...", "..", ".", "::", ":", "~=", "<=", ">=", "<<", ">>", "//", "+",
    "-", "*", "/", "%", "^", "#", "&", "~", "|", "<", ">", ";",
];

const KEYWORDS: [&str; 22] = [
    "and", "break", "do", "else", "elseif", "end", "false", "for", "function", "goto", "if", "in", "local", "nil",
    "not", "or", "repeat", "return", "then", "true", "until", "while",
];

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Kind {
    Name,
    Number,
    String,
    /// A keyword or a symbol.
    Fixed(&'static &'static str),
    End,
}

#[derive(Clone, Debug)]
pub struct Token {
    pub kind: Kind,
    pub word: Word,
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

pub fn word(of: impl Hash) -> Word {
    let mut hasher = DefaultHasher::new();
    of.hash(&mut hasher);
    hasher.finish()
}

/// The word of a name, keyword or symbol. These are most tokens, so the hash is the quick FNV-1a.
pub fn plain_word(text: &[u8]) -> Word {
    text.iter().fold(0xcbf2_9ce4_8422_2325, |hash, byte| (hash ^ Word::from(*byte)).wrapping_mul(0x100_0000_01b3))
}

/// The tokens of `text`, closed by one of kind `End`; `None` if it is not Lua.
pub fn tokenize(text: &[u8]) -> Option<Vec<Token>> {
    u32::try_from(text.len()).ok()?;
    let mut tokens: Vec<Token> = Vec::with_capacity(text.len() / 6);
    let (mut line, mut counted) = (1, 0);
    let mut start = skip_layout(text, 0)?;
    loop {
        line += count_lines(&text[counted..start]);
        counted = start;
        let (kind, length, word) = scan(&text[start..])?;
        if kind == Kind::Fixed(&"}")
            && let Some(last) = tokens.last_mut().filter(|last| last.fixed() == ",")
        {
            last.word = LAYOUT;
        }
        tokens.push(Token { kind, word, line, start: start as u32, end: (start + length) as u32 });
        if kind == Kind::End {
            return Some(tokens);
        }
        start = skip_layout(text, start + length)?;
    }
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

fn run_length(text: &[u8], belongs: impl Fn(u8) -> bool) -> usize {
    text.iter().take_while(|byte| belongs(**byte)).count()
}

fn skip_layout(text: &[u8], mut at: usize) -> Option<usize> {
    loop {
        at += run_length(&text[at..], is_space);
        let Some(comment) = text[at..].strip_prefix(b"--") else { return Some(at) };
        at += 2 + match bracket_length(comment) {
            Some(_) => long_string(comment)?.0,
            None => run_length(comment, |byte| byte != b'\n' && byte != b'\r'),
        };
    }
}

fn scan(text: &[u8]) -> Option<(Kind, usize, Word)> {
    let fixed = |known: &'static &'static str| {
        (Kind::Fixed(known), known.len(), if *known == ";" { LAYOUT } else { plain_word(known.as_bytes()) })
    };
    Some(match text {
        [] => (Kind::End, 0, LAYOUT),
        [b'a'..=b'z' | b'A'..=b'Z' | b'_', ..] => {
            let name = &text[..run_length(text, |byte| byte.is_ascii_alphanumeric() || byte == b'_')];
            let keyword = KEYWORDS.iter().find(|keyword| keyword.as_bytes() == name);
            keyword.map_or_else(|| (Kind::Name, name.len(), plain_word(name)), fixed)
        }
        [b'0'..=b'9', ..] | [b'.', b'0'..=b'9', ..] => {
            let length = numeral_length(text);
            (Kind::Number, length, numeral_word(&text[..length]))
        }
        [b'"' | b'\'', ..] | [b'[', b'[' | b'=', ..] => {
            let (length, value) = string(text)?;
            (Kind::String, length, word(value))
        }
        _ => fixed(SYMBOLS.iter().find(|symbol| text.starts_with(symbol.as_bytes()))?),
    })
}

fn numeral_length(text: &[u8]) -> usize {
    let exponent = if matches!(text, [b'0', b'x' | b'X', ..]) { b'p' } else { b'e' };
    let continues = |pair: &&[u8]| match pair[1] {
        b'+' | b'-' => pair[0].to_ascii_lowercase() == exponent,
        byte => byte.is_ascii_alphanumeric() || byte == b'.',
    };
    1 + text.windows(2).take_while(continues).count()
}

fn numeral_word(numeral: &[u8]) -> Word {
    let text = str::from_utf8(numeral).unwrap_or_default();
    let integer = match numeral {
        [b'0', b'x' | b'X', ..] => i64::from_str_radix(&text[2..], 16),
        _ => text.parse(),
    };
    match (integer, text.parse::<f64>()) {
        (Ok(integer), _) => word(("integer", integer)),
        (_, Ok(float)) => word(("float", float.to_bits())),
        _ => plain_word(&numeral.to_ascii_lowercase()),
    }
}

/// The length and the value of the string literal that `text` starts with.
pub fn string(text: &[u8]) -> Option<(usize, Vec<u8>)> {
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
            _ if byte == quote => return Some((at, value)),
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

fn long_string(text: &[u8]) -> Option<(usize, Vec<u8>)> {
    let bracket = bracket_length(text)?;
    let close = [b"]", &text[1..bracket - 1], b"]"].concat();
    let (mut at, mut value) = (bracket + line_break(&text[bracket..]), Vec::new());
    while !text[at..].starts_with(&close) {
        let length = line_break(&text[at..]);
        value.push(if length > 0 { b'\n' } else { *text.get(at)? });
        at += length.max(1);
    }
    Some((at + bracket, value))
}
