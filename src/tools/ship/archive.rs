//! `--zip`: a shipped folder as one archive, whose bytes depend on nothing but the files.

use std::fs::File;
use std::io::{Cursor, Write};
use std::path::Path;

use zip::result::ZipResult;
use zip::write::SimpleFileOptions;
use zip::{CompressionMethod, DateTime, System, ZipArchive, ZipWriter};

use super::bundle::Member;

/// Tells an archive that may be replaced, and must not be packed, from any other.
const COMMENT: &str = "Made by sconce ship";
/// A file of more bytes than this is compressed at a level that takes half the time, and gives 2% more.
const LARGE: usize = 16 << 20;
const QUICK_LEVEL: i64 = 4;

/// `folder` starts each name.
pub fn build(folder: &str, members: &[Member]) -> ZipResult<Vec<u8>> {
    let options = SimpleFileOptions::DEFAULT
        .compression_method(CompressionMethod::Deflated)
        .last_modified_time(DateTime::DEFAULT)
        // Only an archive from Unix has run bits, whatever system makes it.
        .system(System::Unix);
    let mut archive = ZipWriter::new(Cursor::new(Vec::new()));
    archive.set_comment(COMMENT)?;
    for member in members {
        let options = options
            .compression_level((member.bytes.len() > LARGE).then_some(QUICK_LEVEL))
            .unix_permissions(if member.runs { 0o755 } else { 0o644 })
            .large_file(u32::try_from(member.bytes.len()).is_err());
        archive.start_file(format!("{folder}{}", member.name), options)?;
        archive.write_all(&member.bytes)?;
    }
    Ok(archive.finish()?.into_inner())
}

/// Whether [`build`] made this file.
pub fn is_ours(file: &Path) -> bool {
    let open = || ZipArchive::new(File::open(file).ok()?).ok();
    file.is_file() && open().is_some_and(|archive| archive.comment() == COMMENT.as_bytes())
}
