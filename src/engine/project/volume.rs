//! A tree of files, in a folder or packed together, that answers the same way on every system.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::io::{Read, Seek, SeekFrom};
use std::ops::{Bound, Range};
use std::path::Path;
use std::sync::{Arc, Mutex, PoisonError};
use std::time::SystemTime;
use std::{fmt, fs};

use super::folder::Folder;

const MAX_FILE_MB: u64 = 256;
/// Links can make a folder hold itself.
const MAX_DEPTH: usize = 32;

/// Paths into a volume are relative, with `/` between their names and no `..`. Letter case always counts.
#[derive(Clone)]
pub enum Volume {
    Folder(Arc<Folder>),
    Packed(Arc<BTreeMap<String, Part>>),
}

/// A file that is not one of its own on the disk.
pub enum Part {
    Bytes(Cow<'static, [u8]>),
    /// Read when it is wanted.
    Within(Arc<Mutex<fs::File>>, Range<u64>),
}

impl Part {
    fn read(&self) -> std::io::Result<Vec<u8>> {
        match self {
            Part::Bytes(bytes) => Ok(bytes.to_vec()),
            Part::Within(file, range) => {
                let mut bytes = vec![0; (range.end - range.start) as usize];
                let mut file = file.lock().unwrap_or_else(PoisonError::into_inner);
                file.seek(SeekFrom::Start(range.start))?;
                file.read_exact(&mut bytes).map(|()| bytes)
            }
        }
    }
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Entry {
    pub name: String,
    pub is_folder: bool,
}

/// Reads as the rest of a sentence that starts with the file's name.
#[derive(Debug)]
pub enum ReadError {
    Missing,
    LinkLeadsOut,
    Hidden,
    NotAFile,
    TooLarge,
    Io(std::io::Error),
}

impl fmt::Display for ReadError {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            ReadError::Missing => f.write_str("does not exist"),
            ReadError::LinkLeadsOut => {
                f.write_str("is a link that leads out of the game's folder: move the file itself in")
            }
            ReadError::Hidden => f.write_str("is a link to a hidden file, and a game of one file reads none"),
            ReadError::NotAFile => f.write_str("is not a file"),
            ReadError::TooLarge => write!(f, "is larger than the limit of {MAX_FILE_MB} MB"),
            ReadError::Io(error) => write!(f, "cannot be read: {error}"),
        }
    }
}

impl Volume {
    pub fn folder(folder: &Path) -> Volume {
        Volume::Folder(Folder::new(folder).into())
    }

    /// A folder that holds more than the game, whose hidden files and folders are therefore private.
    pub fn shared_folder(folder: &Path) -> Volume {
        Volume::Folder(Folder::new(folder).without_hidden().into())
    }

    pub fn memory(files: impl IntoIterator<Item = (String, Cow<'static, [u8]>)>) -> Volume {
        Volume::Packed(Arc::new(files.into_iter().map(|(path, bytes)| (path, Part::Bytes(bytes))).collect()))
    }

    /// The files of a folder that was compiled into the executable.
    pub fn embedded(top: &'static include_dir::Dir) -> Volume {
        let (mut folders, mut files) = (vec![top], Vec::new());
        while let Some(folder) = folders.pop() {
            folders.extend(folder.dirs());
            files.extend(
                folder.files().map(|file| (file.path().to_string_lossy().replace('\\', "/"), file.contents().into())),
            );
        }
        Volume::memory(files)
    }

    /// The folder on disk, if the files are in one.
    pub fn location(&self) -> Option<&Path> {
        match self {
            Volume::Folder(folder) => Some(folder.top()),
            Volume::Packed(_) => None,
        }
    }

    pub(super) fn forget_listings(&self) {
        if let Volume::Folder(folder) = self {
            folder.forget_listings();
        }
    }

    pub fn read(&self, path: &str) -> Result<Vec<u8>, ReadError> {
        match self {
            Volume::Packed(files) => files.get(path).ok_or(ReadError::Missing)?.read().map_err(ReadError::Io),
            Volume::Folder(disk) => {
                let file = disk.locate(path)?;
                let metadata = fs::metadata(&file).map_err(ReadError::Io)?;
                if !metadata.is_file() {
                    return Err(ReadError::NotAFile);
                }
                if metadata.len() > MAX_FILE_MB << 20 {
                    return Err(ReadError::TooLarge);
                }
                fs::read(file).map_err(ReadError::Io)
            }
        }
    }

    /// The time and length that tell whether a file on disk has changed.
    pub fn stamp(&self, path: &str) -> Option<(SystemTime, u64)> {
        let metadata = fs::metadata(self.location()?.join(path)).ok()?;
        Some((metadata.modified().ok()?, metadata.len()))
    }

    /// A folder's entries, by name. A missing folder has none.
    pub fn list(&self, folder: &str) -> Vec<Entry> {
        let mut entries: Vec<Entry> = match self {
            Volume::Packed(files) => entries_under(paths_into(files, folder), folder),
            Volume::Folder(disk) => {
                let listing = disk.locate(folder).ok().and_then(|folder| fs::read_dir(folder).ok());
                let named = |entry: fs::DirEntry| {
                    Some(Entry { name: entry.file_name().into_string().ok()?, is_folder: entry.path().is_dir() })
                };
                listing
                    .into_iter()
                    .flatten()
                    .flatten()
                    .filter(|entry| disk.shows(&entry.file_name()))
                    .filter_map(named)
                    .collect()
            }
        };
        entries.sort();
        entries.dedup();
        entries
    }

    /// Every file at any depth, by path, less the files and folders whose path `keep` refuses.
    pub fn walk(&self, keep: &dyn Fn(&str, &Entry) -> bool) -> Vec<String> {
        let mut files = Vec::new();
        let mut folders = vec![(String::new(), 0)];
        let mut visited = std::collections::HashSet::new();
        while let Some((folder, depth)) = folders.pop() {
            let real = self.location().and_then(|top| top.join(&folder).canonicalize().ok());
            // A link back to a folder above is a loop. A second name for some other folder is not.
            let looped = real.is_some_and(|real| {
                let above = folder.match_indices('/').map(|(end, _)| &folder[..end]).chain([""]);
                let looped = above.into_iter().any(|above| visited.contains(&(above.to_string(), real.clone())));
                visited.insert((folder.clone(), real));
                looped
            });
            if looped || depth > MAX_DEPTH {
                continue;
            }
            for entry in self.list(&folder) {
                let path = if folder.is_empty() { entry.name.clone() } else { format!("{folder}/{}", entry.name) };
                match (keep(&path, &entry), entry.is_folder) {
                    (true, true) => folders.push((path, depth + 1)),
                    (true, false) => files.push(path),
                    (false, _) => {}
                }
            }
        }
        files.sort();
        files
    }
}

/// The entries of `folder` that a flat list of file paths implies.
fn entries_under(paths: impl Iterator<Item = impl AsRef<str>>, folder: &str) -> Vec<Entry> {
    let prefix = prefix_of(folder);
    let entry = |rest: &str| match rest.split_once('/') {
        Some((name, _)) => Entry { name: name.into(), is_folder: true },
        None => Entry { name: rest.into(), is_folder: false },
    };
    paths.filter_map(|path| path.as_ref().strip_prefix(&prefix).map(entry)).collect()
}

/// One path for each entry of `folder`, in a time that does not depend on what lies elsewhere or deeper.
fn paths_into<'a, T>(files: &'a BTreeMap<String, T>, folder: &str) -> impl Iterator<Item = &'a String> {
    let prefix = prefix_of(folder);
    let mut from = Bound::Included(prefix.clone());
    std::iter::from_fn(move || {
        let (path, _) = files.range((from.clone(), Bound::Unbounded)).next()?;
        from = match path.strip_prefix(&prefix)?.split_once('/') {
            // `0` is the character after `/`, so this is the first path past that subfolder.
            Some((name, _)) => Bound::Included(format!("{prefix}{name}0")),
            None => Bound::Excluded(path.clone()),
        };
        Some(path)
    })
}

fn prefix_of(folder: &str) -> String {
    if folder.is_empty() { String::new() } else { format!("{folder}/") }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_folder_in_memory_lists_the_neighbours_of_its_subfolders() {
        let paths = ["a", "a.lua", "a/b/c", "a/b/d", "a/b0", "a/b.png", "a0/e", "ab"];
        let volume = Volume::memory(paths.map(|path| (path.into(), Cow::default())));
        let listed = |folder: &str| {
            let shown = |entry: Entry| entry.name + if entry.is_folder { "/" } else { "" };
            volume.list(folder).into_iter().map(shown).collect::<Vec<_>>().join(" ")
        };
        assert_eq!(["", "a", "a/b", "ab", "z"].map(listed), ["a a/ a.lua a0/ ab", "b/ b.png b0", "c d", "", ""]);
    }
}
