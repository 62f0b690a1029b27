//! Why a game's file could not be read, and what the author may have meant.

use std::cell::Cell;
use std::fmt;

use super::volume::ReadError;
use super::{Entry, GamePath, Volume, strip_extension};
use crate::engine::suggest;
use crate::engine::text::NotText;

/// A single file's source folder may be a whole home folder.
const MAX_SEARCHED: usize = 5000;

pub enum FileError {
    /// Holds where to look for the nearest name, which is done only if the error is shown.
    Missing(GamePath, Option<Volume>),
    Unreadable(GamePath, ReadError),
    NotText(GamePath, NotText),
}

impl FileError {
    pub fn is_missing(&self) -> bool {
        matches!(self, FileError::Missing(..))
    }
}

impl fmt::Display for FileError {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let (path, volume) = match self {
            FileError::Unreadable(path, error) => return write!(f, "'{path}' {error}"),
            FileError::NotText(path, cause) => return write!(f, "'{path}' {cause}"),
            FileError::Missing(path, volume) => (path, volume),
        };
        write!(f, "there is no file '{path}'")?;
        let is_private = |name: &str| matches!(volume, Some(Volume::Folder(folder)) if !folder.shows(name.as_ref()));
        if path.relative().split('/').any(is_private) {
            return f.write_str(" (a game of one file reads no hidden file beside it)");
        }
        let wanted = stem(path.relative());
        let files = volume.as_ref().map(searchable_files).unwrap_or_default();
        if let Some(file) = files.iter().find(|file| differs_in_accents(stem(file), wanted)) {
            let cause = "one of the two names has its accents as separate characters, as macOS may write them";
            return write!(f, " ('{file}' only looks the same: {cause}. Rename the file)");
        }
        match nearest_file(files, path) {
            Some(file) if stem(&file).eq_ignore_ascii_case(wanted) && !file.starts_with(wanted) => {
                write!(f, " (did you mean '{file}'? Letter case counts on every system)")
            }
            Some(file) => write!(f, " (the nearest is '{file}')"),
            None => Ok(()),
        }
    }
}

impl fmt::Debug for FileError {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

/// The files that a suggestion may name.
pub fn searchable_files(volume: &Volume) -> Vec<String> {
    let searched = Cell::new(0);
    volume.walk(&|_, entry: &Entry| searched.replace(searched.get() + 1) < MAX_SEARCHED && !entry.name.starts_with('.'))
}

/// Prefers a file of the same kind, and among those one of the same name in another folder.
fn nearest_file(mut files: Vec<String>, path: &GamePath) -> Option<String> {
    let extension = path.extension();
    let same_kind = |file: &String| strip_extension(file, &extension).is_some();
    if files.iter().any(same_kind) {
        files.retain(same_kind);
    } else {
        files.retain(|file| !["lua", "toml", "plist", "md"].iter().any(|code| strip_extension(file, code).is_some()));
    }
    let moved = files.iter().find(|file| stem(file).rsplit('/').next() == Some(stem(path.name())));
    let misspelt = || {
        let closest = suggest::closest(stem(path.relative()), files.iter().map(|file| stem(file)))?;
        files.iter().find(|file| stem(file) == closest)
    };
    moved.or_else(misspelt).cloned()
}

/// Whether two names are alike but for one having `é` where the other has `e` and a combining accent.
fn differs_in_accents(a: &str, b: &str) -> bool {
    let is_accent = |c: char| matches!(c, '\u{300}'..='\u{36f}' | '\u{3099}' | '\u{309a}');
    let outline = |name: &str| {
        let mut letters = Vec::new();
        for c in name.chars() {
            letters.truncate(letters.len().saturating_sub(is_accent(c).into()));
            letters.push(Some(c).filter(char::is_ascii));
        }
        letters
    };
    a.contains(is_accent) != b.contains(is_accent) && outline(a) == outline(b)
}

fn stem(file: &str) -> &str {
    file.rsplit_once('.').filter(|(_, extension)| !extension.contains('/')).map_or(file, |(stem, _)| stem)
}
