//! The tests that a file's name and source declare, found without running it.

use crate::engine::lexer::{self, Kind, Token};
use crate::engine::project::GamePath;

/// As `doors_spec.lua`, `doors.test.lua`, `DoorsSpec.lua` and `test_doors.lua` are.
pub fn is_named_as_spec(file: &GamePath) -> bool {
    let words: Vec<String> = file.stem().split(['_', '.', '-']).map(str::to_lowercase).collect();
    let ends_so =
        |end: &&str| words.last().is_some_and(|last| last.eq_ignore_ascii_case(end)) || file.stem().ends_with(end);
    ["Spec", "Specs", "Test", "Tests"].iter().any(ends_so)
        || words[0] == "test" && !words.iter().any(|word| word.starts_with("helper") || word.starts_with("util"))
}

/// A token, its text, and how many functions and blocks are around it.
type Word<'a> = (Token, &'a [u8], i32);

fn words(source: &[u8]) -> Vec<Word<'_>> {
    let mut depth = 0;
    let word = |token: Token| {
        let step = i32::from(matches!(token.fixed(), "function" | "if" | "do")) - i32::from(token.fixed() == "end");
        depth += step;
        (token.clone(), &source[token.bytes()], depth - step)
    };
    lexer::tokens(source).map(word).collect()
}

/// The name and line of each `function test…()` that is global and outside any other function or block.
pub fn test_functions(source: &[u8]) -> Vec<(String, u32)> {
    let words = words(source);
    let function_at = |at: usize| match &words[at..] {
        [(keyword, b"function", 0), (name, text, _), (_, b"(", _), (_, b")", _), ..]
            if name.kind == Kind::Name && text.starts_with(b"test") && (at == 0 || words[at - 1].1 != b"local") =>
        {
            Some((String::from_utf8_lossy(text).into(), keyword.line))
        }
        _ => None,
    };
    (0..words.len()).filter_map(function_at).collect()
}

/// Whether it calls `_:describe` or `_:test`.
pub fn uses_framework(source: &[u8]) -> bool {
    declares(&words(source))
}

/// Whether its `setup` does.
pub fn declares_in_setup(source: &[u8]) -> bool {
    let words = words(source);
    let start = words.windows(2).position(|words| matches!(words, [(_, b"function", 0), (_, b"setup", _)]));
    let rest = start.map_or(&[][..], |start| &words[start + 1..]);
    declares(&rest[..rest.iter().position(|(.., depth)| *depth == 0).unwrap_or(rest.len())])
}

fn declares(words: &[Word]) -> bool {
    words.windows(3).any(|words| matches!(words, [(_, b"_", _), (_, b":" | b".", _), (_, b"describe" | b"test", _)]))
}
