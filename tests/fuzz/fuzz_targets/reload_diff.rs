//! Takes the input as the old and the new text of a file, on either side of a `$`.

#![no_main]
#![allow(dead_code, reason = "the engine uses the rest")]

#[path = "../../../src/tools/reload/syntax/mod.rs"]
mod syntax;

use sconce::engine;
// The checks sit in `syntax` for its unit tests, and look for its parts in their parent.
use syntax::{Outline, pairing, renames};
#[path = "../../../src/tools/reload/syntax/check.rs"]
mod check;

thread_local!(static LUA: mlua::Lua = mlua::Lua::new());

fn compiles(text: &[u8]) -> bool {
    LUA.with(|lua| lua.load(text).set_mode(mlua::chunk::ChunkMode::Text).into_function().is_ok())
}

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let mut texts = input.splitn(2, |byte| *byte == b'$');
    check::check_edit(
        texts.next().unwrap_or_default(),
        texts.next().unwrap_or_default(),
        &compiles,
    );
});
