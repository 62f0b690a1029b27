//! Tells one version of the engine's source from another. `build.rs` uses this too.

use std::fs;
use std::path::Path;

use walkdir::WalkDir;

/// Of the code in a file or folder. It is the same for any copy, whatever its line ends and whatever an editor has left.
pub fn checksum(path: impl AsRef<Path>) -> u32 {
    let mut sum = crc32fast::Hasher::new();
    for entry in WalkDir::new(path).sort_by_file_name().into_iter().flatten() {
        let is_hidden = entry.file_name().as_encoded_bytes().starts_with(b".");
        let extension = entry.path().extension().and_then(|extension| extension.to_str());
        if !is_hidden && matches!(extension, Some("rs" | "c" | "h" | "lua" | "wgsl")) {
            sum.update(fs::read_to_string(entry.path()).unwrap_or_default().replace('\r', "").as_bytes());
        }
    }
    sum.finalize()
}
