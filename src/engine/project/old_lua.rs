//! Source written for the Luas that Codea used to have, mended so that Lua 5.4 reads it the same way.
//!
//! No line break is added or removed, so errors keep their line numbers.

use crate::engine::lexer;

/// What an iPad's keyboard and web forums put in place of a space.
const ODD_SPACES: [char; 4] = ['\u{a0}', '\u{202f}', '\u{200b}', '\u{feff}'];
const DECLARE_ARG: &str = " local arg = {n = select('#', ...), ...};";

/// Makes odd spaces in code plain, drops the backslash of an unknown escape, and gives a vararg function its `arg`.
pub fn modernise(source: &str) -> String {
    let tokens: Vec<(usize, &str)> = lexer::pieces(source).collect();
    let declarations = implicit_args(&tokens);
    let mut mended = String::with_capacity(source.len());
    let mut copied = 0;
    for (index, (start, token)) in tokens.into_iter().enumerate() {
        mended.push_str(&source[copied..start]);
        copied = start + token.len();
        match token {
            _ if token.starts_with(ODD_SPACES) => mended.push(' '),
            _ if token.starts_with(['"', '\'']) => mended.push_str(&without_unknown_escapes(token)),
            _ => mended.push_str(token),
        }
        if declarations.binary_search(&index).is_ok() {
            mended.push_str(DECLARE_ARG);
        }
    }
    mended + &source[copied..]
}

fn without_unknown_escapes(literal: &str) -> String {
    let mut mended = String::new();
    let mut rest = literal;
    while let Some((before, after)) = rest.split_once('\\') {
        let known = match after.as_bytes() {
            [b'x', digits @ ..] => digits.get(..2).is_some_and(|digits| digits.iter().all(u8::is_ascii_hexdigit)),
            [b'u', next, ..] => *next == b'{',
            [letter, ..] => b"abfnrtvz\\\"'\n0123456789".contains(letter),
            [] => true,
        };
        let length = after.chars().next().map_or(0, char::len_utf8);
        mended.extend([before, if known { "\\" } else { "" }, &after[..length]]);
        rest = &after[length..];
    }
    mended + rest
}

/// The positions, in order, of the `)` after the `...` of each function that uses an `arg` that nothing declares.
fn implicit_args(tokens: &[(usize, &str)]) -> Vec<usize> {
    #[derive(Clone, Copy, PartialEq)]
    enum Arg {
        Unbound,
        Declared,
        /// A vararg function's, with the position of its `)`.
        Implicit(usize),
    }
    let word = |index: usize| tokens.get(index).map_or("", |(_, token)| *token);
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
fn is_header(tokens: &[(usize, &str)], index: usize) -> bool {
    let mut before = tokens[..index].iter().rev().map(|(_, token)| *token);
    loop {
        match (before.next(), before.next()) {
            (Some("function"), _) | (_, Some("function")) => return true,
            (_, Some("." | ":")) => {}
            _ => return false,
        }
    }
}
