//! Source written for the Luas that Codea used to have, mended so that Lua 5.4 reads it the same way.
//!
//! No line break is added or removed, so errors keep their line numbers.

use crate::engine::lexer::{self, Token};

/// What an iPad's keyboard and web forums put in place of a space.
const ODD_SPACES: [&str; 4] = ["\u{a0}", "\u{202f}", "\u{200b}", "\u{feff}"];
const DECLARE_ARG: &str = " local arg = {n = select('#', ...), ...};";

/// Makes odd spaces in code plain, drops the backslash of an unknown escape, and gives a vararg function its `arg`.
pub fn modernise(source: &[u8]) -> Vec<u8> {
    let tokens: Vec<Token> = lexer::tokens(source).collect();
    // A token that is not UTF-8 is a string or a stray byte, and so none of the words that are looked for.
    let words: Vec<&str> = tokens.iter().map(|token| str::from_utf8(&source[token.bytes()]).unwrap_or("")).collect();
    let declarations = implicit_args(&words);
    let mut mended = Vec::with_capacity(source.len());
    let mut copied = 0;
    for (index, token) in tokens.iter().map(Token::bytes).enumerate() {
        mended.extend(&source[copied..token.start]);
        copied = token.end;
        match &source[token] {
            _ if ODD_SPACES.contains(&words[index]) => mended.push(b' '),
            literal @ [b'"' | b'\'', ..] => mended.extend(without_unknown_escapes(literal)),
            other => mended.extend(other),
        }
        if declarations.binary_search(&index).is_ok() {
            mended.extend(DECLARE_ARG.as_bytes());
        }
    }
    mended
}

fn without_unknown_escapes(literal: &[u8]) -> Vec<u8> {
    let mut mended = Vec::new();
    let mut rest = literal;
    while let Some(backslash) = rest.iter().position(|byte| *byte == b'\\') {
        let after = &rest[backslash + 1..];
        let known = match after {
            [b'x', digits @ ..] => digits.get(..2).is_some_and(|digits| digits.iter().all(u8::is_ascii_hexdigit)),
            [b'u', next, ..] => *next == b'{',
            [letter, ..] => b"abfnrtvz\\\"'\n0123456789".contains(letter),
            [] => true,
        };
        mended.extend(&rest[..backslash + usize::from(known)]);
        mended.extend(after.first());
        rest = after.get(1..).unwrap_or_default();
    }
    mended.extend(rest);
    mended
}

/// The positions, in order, of the `)` after the `...` of each function that uses an `arg` that nothing declares.
fn implicit_args(tokens: &[&str]) -> Vec<usize> {
    #[derive(Clone, Copy, PartialEq)]
    enum Arg {
        Unbound,
        Declared,
        /// A vararg function's, with the position of its `)`.
        Implicit(usize),
    }
    let word = |index: usize| tokens.get(index).copied().unwrap_or("");
    let mut found = Vec::new();
    // What `arg` means in each open block, outermost first.
    let mut blocks = vec![Arg::Unbound];
    // Inside a list of new names: parameters, locals or loop variables.
    let mut naming = false;
    for index in 0..tokens.len() {
        let (previous, current) = (word(index.wrapping_sub(1)), *blocks.last().unwrap_or(&Arg::Unbound));
        let mut mean = |meaning| blocks.last_mut().map(|arg| *arg = meaning);
        match word(index) {
            "arg"
                if [".", ":"].contains(&previous)
                    || ["{", ","].contains(&previous) && word(index + 1) == "=" && !naming => {}
            "arg" if naming && ["local", "for", "(", ","].contains(&previous) => drop(mean(Arg::Declared)),
            "arg" => found.extend(if let Arg::Implicit(position) = current { Some(position) } else { None }),
            ")" if naming => {
                // An `arg` that the program declares itself, even outside this function, is left alone.
                if previous == "..." && current != Arg::Declared {
                    mean(Arg::Implicit(index));
                }
                naming = false;
            }
            "local" | "for" => naming = true,
            opener @ ("function" | "if" | "do" | "repeat") => {
                blocks.push(current);
                naming = opener == "function";
            }
            "end" | "until" => drop(blocks.pop()),
            "(" if naming && is_header(tokens, index) => {}
            "=" | "in" | "(" | "return" | "while" => naming = false,
            _ => {}
        }
    }
    found.sort_unstable();
    found.dedup();
    found
}

/// Whether the `(` at `index` opens a function's parameters.
fn is_header(tokens: &[&str], index: usize) -> bool {
    let mut before = tokens[..index].iter().rev().copied();
    loop {
        match (before.next(), before.next()) {
            (Some("function"), _) | (_, Some("function")) => return true,
            (_, Some("." | ":")) => {}
            _ => return false,
        }
    }
}
