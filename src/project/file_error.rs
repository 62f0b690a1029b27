//! Why a game's file could not be read, and what the author may have meant.

use std::cell::Cell;
use std::fmt;

use super::volume::ReadError;
use super::{Entry, GamePath, Volume, strip_extension};
use crate::suggest;

/// A single file's source folder may be a whole home folder.
const MAX_SEARCHED: usize = 5000;

pub enum FileError {
    /// Holds where to look for the nearest name, which is done only if the error is shown.
    Missing(GamePath, Option<Volume>),
    Unreadable(GamePath, ReadError),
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
            FileError::Missing(path, volume) => (path, volume),
        };
        write!(f, "there is no file '{path}'")?;
        let wanted = stem(path.relative());
        match volume.as_ref().and_then(|volume| nearest_file(volume, path)) {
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
fn nearest_file(volume: &Volume, path: &GamePath) -> Option<String> {
    let mut files = searchable_files(volume);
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

fn stem(file: &str) -> &str {
    file.rsplit_once('.').filter(|(_, extension)| !extension.contains('/')).map_or(file, |(stem, _)| stem)
}
