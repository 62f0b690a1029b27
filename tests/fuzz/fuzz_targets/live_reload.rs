//! Takes the input as a program and some edits to it, and reloads each edit in a real game.

#![no_main]

#[path = "../../engine/reload/histories.rs"]
mod histories;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| histories::play(bytes));
