//! What every build of the engine holds, so that its file says which version it is and whether it is a game.

use std::ops::Range;

const LENGTH: usize = 64;
/// What comes before this identifies a stamp, and must never change.
const ROLE: usize = 24;
const LINKING: usize = 25;
const VERSION: Range<usize> = 26..LENGTH;
const GAME: u8 = b'G';
const NEEDS_DLL: u8 = b'D';

/// It is padded with spaces, since a WebAssembly file leaves out runs of zeros.
static STAMP: [u8; LENGTH] = {
    let text = concat!("\u{1}sconce\u{2}runtime\u{3}stamp\u{4}\u{5}\u{6}E\u{1}", env!("SCONCE_BUILD"));
    let mut stamp = [b' '; LENGTH];
    stamp.split_at_mut(text.len()).0.copy_from_slice(text.as_bytes());
    if cfg!(all(target_env = "msvc", not(target_feature = "crt-static"))) {
        stamp[LINKING] = NEEDS_DLL;
    }
    stamp
};

#[derive(Clone, Copy)]
pub struct Stamp {
    bytes: [u8; LENGTH],
    /// Where it is in the file that it was found in.
    start: usize,
}

impl Stamp {
    /// As it is in this program's file, and not as the compiler saw it.
    pub fn own() -> Stamp {
        // SAFETY: a static is valid and aligned for reads.
        Stamp { bytes: unsafe { std::ptr::read_volatile(&raw const STAMP) }, start: 0 }
    }

    pub fn find(file: &[u8]) -> Option<Stamp> {
        let own = Stamp::own().bytes;
        let start = file.windows(LENGTH).position(|found| found[0] == own[0] && found[..ROLE] == own[..ROLE])?;
        Some(Stamp { bytes: *file[start..].first_chunk()?, start })
    }

    /// The crate's version and, after a `+`, a checksum of its source.
    pub fn version(&self) -> String {
        self.bytes[VERSION].iter().take_while(|byte| byte.is_ascii_graphic()).map(|byte| char::from(*byte)).collect()
    }

    pub fn is_game(&self) -> bool {
        self.bytes[ROLE] == GAME
    }

    /// Whether it needs Visual C++'s runtime, which a clean Windows lacks.
    pub fn needs_dll(&self) -> bool {
        self.bytes[LINKING] == NEEDS_DLL
    }

    /// Changes the file that it was found in. That outlasts renaming, stripping and signing.
    pub fn make_game(&self, file: &mut [u8]) {
        file[self.start + ROLE] = GAME;
    }
}
