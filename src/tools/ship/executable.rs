//! Turning a copy of the engine into a game's executable.
//!
//! Every build holds a stamp, one byte of which says whether it is `sconce` or a game. Changing that byte in the file
//! outlasts renaming, stripping and signing, and needs no other file to be present. A Mach-O file is signed as it is
//! linked, and Apple's processors refuse one that has been changed, so there the stamp is appended instead.

use std::env::consts::EXE_SUFFIX;
use std::fs::{self, File};
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::path::Path;

use super::{cannot, package};

const STAMP_BYTES: usize = 64;
type Stamp = [u8; STAMP_BYTES];

/// Where a stamp's fields are. What comes before them identifies it, and must never change.
const ROLE: usize = 24;
const FORMAT: usize = 25;
const VERSION: usize = 26;
const GAME: u8 = b'G';

static STAMP: Stamp = {
    let text = concat!("\u{1}sconce\u{2}runtime\u{3}stamp\u{4}\u{5}\u{6}E?", env!("CARGO_PKG_VERSION"));
    let mut stamp = [0; STAMP_BYTES];
    stamp.split_at_mut(text.len()).0.copy_from_slice(text.as_bytes());
    stamp[FORMAT] = package::FORMAT;
    stamp
};

/// The stamp as it is in this executable's file, and not as the compiler saw it.
fn own_stamp() -> Stamp {
    // SAFETY: a static is valid and aligned for reads.
    unsafe { std::ptr::read_volatile(&raw const STAMP) }
}

/// Whether this process is a shipped game.
pub fn is_game() -> bool {
    let mut stamp = own_stamp();
    if stamp[ROLE] == GAME {
        return true;
    }
    stamp[ROLE] = GAME;
    cfg!(target_os = "macos") && own_last_bytes().is_ok_and(|last| last == stamp)
}

fn own_last_bytes() -> io::Result<Stamp> {
    let (mut file, mut last) = (File::open(std::env::current_exe()?)?, [0; STAMP_BYTES]);
    file.seek(SeekFrom::End(-(STAMP_BYTES as i64)))?;
    file.read_exact(&mut last).map(|()| last)
}

/// A build of the engine, stamped as a game.
pub struct Executable {
    pub bytes: Vec<u8>,
    /// The version of Sconce that it is.
    pub version: String,
    suffix: &'static str,
}

impl Executable {
    /// A copy of the running program.
    pub fn own() -> Result<Executable, String> {
        let file = std::env::current_exe().map_err(|error| format!("cannot find this program's own file: {error}"))?;
        Ok(Executable { suffix: EXE_SUFFIX, ..Self::read(&file)? })
    }

    /// A copy of a `sconce` for any system.
    pub fn read(file: &Path) -> Result<Executable, String> {
        if !file.is_file() {
            return Err(format!("there is no file {}", file.display()));
        }
        let bytes = fs::read(file).map_err(cannot("read", file))?;
        let mut executable = Self::stamp(bytes).map_err(|fault| format!("{} {fault}", file.display()))?;
        if file.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("exe")) {
            executable.suffix = ".exe";
        }
        Ok(executable)
    }

    fn stamp(mut bytes: Vec<u8>) -> Result<Executable, &'static str> {
        let own = own_stamp();
        let is_stamp = |found: &[u8]| found[0] == own[0] && found[..ROLE] == own[..ROLE];
        let start = bytes.windows(STAMP_BYTES).position(is_stamp).ok_or("is not a Sconce executable")?;
        let mut stamp = bytes[start..][..STAMP_BYTES].to_vec();
        if stamp[FORMAT] < package::FORMAT {
            return Err("is a Sconce too old to read this one's games");
        }
        stamp[ROLE] = GAME;
        if is_mach_o(&bytes) {
            bytes.extend(&stamp);
        } else {
            bytes[start + ROLE] = GAME;
        }
        hide_windows_console(&mut bytes);
        let version = String::from_utf8_lossy(&stamp[VERSION..]).trim_end_matches('\0').into();
        let suffix = if bytes.starts_with(b"MZ") { ".exe" } else { "" };
        Ok(Executable { bytes, version, suffix })
    }

    pub fn file_name(&self, game: &str) -> String {
        format!("{game}{}", self.suffix)
    }

    /// Writes a new file that may be run.
    pub fn write(&self, file: &Path) -> Result<(), String> {
        let mut options = File::options();
        #[cfg(unix)]
        std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o777);
        let opened = options.write(true).create_new(true).open(file);
        opened.and_then(|mut opened| opened.write_all(&self.bytes)).map_err(cannot("write", file))
    }
}

/// For one processor, or for several.
fn is_mach_o(bytes: &[u8]) -> bool {
    matches!(bytes, [0xcf, 0xfa, 0xed, 0xfe, ..] | [0xca, 0xfe, 0xba, 0xbe | 0xbf, ..])
}

/// Windows opens a terminal beside any program whose header asks for one, as `sconce` must and a game must not.
fn hide_windows_console(bytes: &mut [u8]) -> Option<()> {
    const HEADER_OFFSET: usize = 0x3c;
    const SUBSYSTEM: usize = 92;
    const WINDOWED: u16 = 2;
    let offset = bytes.get(HEADER_OFFSET..)?.first_chunk().filter(|_| bytes.starts_with(b"MZ"))?;
    let offset = u32::from_le_bytes(*offset) as usize;
    let header = bytes.get_mut(offset..).filter(|header| header.starts_with(b"PE\0\0"))?;
    *header.get_mut(SUBSYSTEM..)?.first_chunk_mut()? = WINDOWED.to_le_bytes();
    Some(())
}
