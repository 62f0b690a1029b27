//! Packs the web's player into a custom section of the small program that unpacks it, which is `src/unpack.rs`.

use std::fs;

use super::{cache, cached_file, keep};
use crate::tools::ship::target::Target;

/// The levels below it lose most of the gain.
const LEVEL: i32 = 19;
const SECTION: &[u8] = b"engine";

/// Packing takes seconds, so the result is kept for the next time where that can be done.
pub fn carried(unpacker: &[u8], program: &[u8]) -> Vec<u8> {
    let name = format!("{:08x}.zst", crc32fast::hash(program));
    let file = cache().ok().map(|cache| cached_file(&cache, Target::Web).with_file_name(name));
    let is_right = |packed: &Vec<u8>| zstd::bulk::decompress(packed, program.len()).is_ok_and(|all| all == program);
    let packed = file.as_ref().and_then(|file| fs::read(file).ok()).filter(is_right).unwrap_or_else(|| {
        let packed = zstd::bulk::compress(program, LEVEL).expect("anything can be compressed");
        file.inspect(|file| drop(keep(file, &packed)));
        packed
    });
    let section = [&[SECTION.len() as u8], SECTION, &(program.len() as u32).to_le_bytes(), &packed].concat();
    // A custom section's number is 0. Its length is in LEB128, which may be padded.
    let length: [u8; 5] = std::array::from_fn(|at| (section.len() >> (7 * at)) as u8 & 0x7f | u8::from(at < 4) << 7);
    [unpacker, &[0], &length, &section].concat()
}
