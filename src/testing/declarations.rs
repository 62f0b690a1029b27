//! The tests that a file's name and source declare, found without running it.

use crate::lexer::{self, Kind, Token};
use crate::project::GamePath;

/// As `doors_spec.lua`, `doors.test.lua`, `DoorsSpec.lua` and `test_doors.lua` are.
pub fn is_named_as_spec(file: &GamePath) -> bool {
    let words: Vec<String> = file.stem().split(['_', '.', '-']).map(str::to_lowercase).collect();
    let ends_so =
        |end: &&str| words.last().is_some_and(|last| last.eq_ignore_ascii_case(end)) || file.stem().ends_with(end);
    ["Spec", "Specs", "Test", "Tests"].iter().any(ends_so)
        || words[0] == "test" && !words.iter().any(|word| word.starts_with("helper") || word.starts_with("util"))
}

fn words(source: &[u8]) -> Vec<(Token, &[u8])> {
    lexer::tokens(source).map(|token| (token.clone(), &source[token.bytes()])).collect()
}

/// The name and line of each `function test…()` that is global and outside any other function or `if`.
pub fn test_functions(source: &[u8]) -> Vec<(String, u32)> {
    let (words, mut depth, mut found) = (words(source), 0, Vec::new());
    for (at, (token, _)) in words.iter().enumerate() {
        if let [_, (name, text), (_, b"("), (_, b")"), ..] = &words[at..]
            && (token.fixed(), depth, name.kind) == ("function", 0, Kind::Name)
            && text.starts_with(b"test")
            && at.checked_sub(1).is_none_or(|before| words[before].0.fixed() != "local")
        {
            found.push((String::from_utf8_lossy(text).into(), token.line));
        }
        depth += i32::from(matches!(token.fixed(), "function" | "if" | "do")) - i32::from(token.fixed() == "end");
    }
    found
}

/// Whether it calls `_:describe` or `_:test`.
pub fn uses_framework(source: &[u8]) -> bool {
    words(source).windows(3).any(|words| matches!(words, [(_, b"_"), (_, b":" | b"."), (_, b"describe" | b"test")]))
}
