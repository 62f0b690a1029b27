//! Which names a saved file may have, and how they are spelled so that every OS accepts them.

use std::path::PathBuf;

/// The folders that hold every saved file that is not a shelf: what a game writes to its own
/// folder, and what it writes to Codea's Documents.
pub const FOLDERS: [&str; 2] = ["files", "documents"];

const MAX_PART_BYTES: usize = 200;
const MAX_PARTS: usize = 16;

/// Checks that `name` is a plain path below one of the [`FOLDERS`].
pub fn check(name: &str) -> Result<(), String> {
    let path = FOLDERS.iter().find_map(|folder| name.strip_prefix(folder)?.strip_prefix('/'));
    let path = path.ok_or_else(|| format!("'{name}' is not in a folder that holds saved files"))?;
    if path.split('/').any(|part| matches!(part, "" | "." | "..")) {
        Err(format!("'{path}' is not the name of a file inside the save folder"))
    } else if path.split('/').any(|part| escape(part).len() > MAX_PART_BYTES) {
        Err(format!("a file's name may have at most {MAX_PART_BYTES} bytes"))
    } else if path.split('/').count() > MAX_PARTS {
        Err(format!("'{path}' is more than {MAX_PARTS} folders deep"))
    } else {
        Ok(())
    }
}

/// Says why two different names cannot both exist on every OS, if they cannot.
pub fn clash(name: &str, other: &str) -> Option<&'static str> {
    match name.split('/').zip(other.split('/')).find(|(ours, theirs)| ours != theirs) {
        None => Some("one would be both a file and a folder"),
        Some((ours, theirs)) => (folded(ours) == folded(theirs)).then_some("the names differ only in case"),
    }
}

pub fn folded(name: &str) -> String {
    name.chars().flat_map(char::to_lowercase).collect()
}

/// Where `name` is, relative to the save folder.
pub fn to_path(name: &str) -> PathBuf {
    name.split('/').map(escape).collect()
}

/// Writes as `%XX` whatever Windows refuses in one part of a path.
pub fn escape(part: &str) -> String {
    let mut escaped = String::new();
    for (index, character) in part.char_indices() {
        let refused = character.is_ascii_control()
            || r#"%<>:"/\|?*"#.contains(character)
            || (index + 1 == part.len() && matches!(character, '.' | ' '))
            || (index == 0 && is_device(part));
        if refused {
            escaped += &format!("%{:02X}", character as u8);
        } else {
            escaped.push(character);
        }
    }
    escaped
}

/// The inverse of [`escape`], or `None` for a name that it would not have produced.
pub fn unescape(escaped: &str) -> Option<String> {
    let mut pieces = escaped.split('%');
    let mut part = pieces.next()?.to_owned();
    for piece in pieces {
        let (code, rest) = piece.split_at_checked(2)?;
        part.push(char::from(u8::from_str_radix(code, 16).ok()?));
        part.push_str(rest);
    }
    (escape(&part) == escaped && !part.contains('/')).then_some(part)
}

/// Whether Windows keeps the name for a device, with or without an extension.
pub fn is_device(part: &str) -> bool {
    let stem = part.split('.').next().unwrap_or_default().trim_end().to_ascii_uppercase();
    matches!(
        stem.as_bytes(),
        b"CON" | b"PRN" | b"AUX" | b"NUL" | [b'C', b'O', b'M', b'0'..=b'9'] | [b'L', b'P', b'T', b'0'..=b'9']
    )
}
