//! The small program that a page downloads in the player's place, and that carries the player compressed.
//!
//! Zstandard makes the download a seventh smaller than gzip does, and a third of what a host that compresses nothing
//! would send. `tools/ship/players/packing.rs` packs it, and `hosts/web/page/unpack.js` calls this.

#![no_main]

use ruzstd::decoding::FrameDecoder;

/// Memory that is never given back, since the page drops the whole program.
#[unsafe(no_mangle)]
extern "C" fn sconce_room(length: usize) -> *mut u8 {
    vec![0; length].leak().as_mut_ptr()
}

/// Says whether the packed bytes filled the room exactly.
///
/// # Safety
/// Each pointer must be from its own call of [`sconce_room`], with that length.
#[unsafe(no_mangle)]
unsafe extern "C" fn sconce_unpack(packed: *const u8, packed_length: usize, room: *mut u8, length: usize) -> bool {
    // SAFETY: by the caller's promise, these are two live blocks that nothing else refers to.
    let (packed, room) =
        unsafe { (std::slice::from_raw_parts(packed, packed_length), std::slice::from_raw_parts_mut(room, length)) };
    FrameDecoder::new().decode_all(packed, room).is_ok_and(|written| written == length)
}
