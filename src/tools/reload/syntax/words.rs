//! Gives each token a word, so that two versions of a file compare by meaning and not by spelling.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::ops::Deref;

use crate::engine::lexer::{self, Kind};

/// What a token means, whatever its spelling: `'a'` and `"a"` are one word, and so are `.5` and `0.5`.
pub type Word = u64;

/// The word of a token that is only layout, such as a trailing comma.
pub const LAYOUT: Word = 0;

#[derive(Clone, Debug)]
pub struct Token {
    lexed: lexer::Token,
    pub word: Word,
    pub usage: Usage,
}

/// What a name stands for, with the index of a local.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Usage {
    /// It is no variable, or is being declared.
    None,
    Local(u32),
    /// A field of this `_ENV`.
    Global(u32),
}

impl Deref for Token {
    type Target = lexer::Token;

    fn deref(&self) -> &lexer::Token {
        &self.lexed
    }
}

fn word(of: impl Hash) -> Word {
    let mut hasher = DefaultHasher::new();
    of.hash(&mut hasher);
    hasher.finish()
}

/// The word of a name, keyword or symbol. These are most tokens, so the hash is the quick FNV-1a.
pub fn plain_word(text: &[u8]) -> Word {
    text.iter().fold(0xcbf2_9ce4_8422_2325, |hash, byte| (hash ^ Word::from(*byte)).wrapping_mul(0x100_0000_01b3))
}

/// One word for a sequence of them.
pub fn chain(words: impl IntoIterator<Item = Word>) -> Word {
    words.into_iter().fold(1, |chain, word| (chain.rotate_left(23) ^ word).wrapping_mul(0x9e37_79b9_7f4a_7c15))
}

/// The tokens of `text`, closed by one of kind `End`. A string's word is the complement of its text's.
pub fn tokenize(text: &[u8]) -> Vec<Token> {
    let mut tokens: Vec<Token> = Vec::with_capacity(text.len() / 6);
    for lexed in lexer::tokens(text) {
        let source = &text[lexed.bytes()];
        let word = match lexed.kind {
            Kind::End | Kind::Fixed(&";") => LAYOUT,
            Kind::Name | Kind::Fixed(_) | Kind::Stray => plain_word(source),
            Kind::Number => numeral_word(source),
            Kind::String => !plain_word(&lexer::string(source).unwrap_or_default()),
        };
        if lexed.fixed() == "}"
            && let Some(last) = tokens.last_mut().filter(|last| last.fixed() == ",")
        {
            last.word = LAYOUT;
        }
        tokens.push(Token { lexed, word, usage: Usage::None });
    }
    tokens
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
