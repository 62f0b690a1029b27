//! A tree of files, in a folder or in memory, that answers the same way on every system.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::SystemTime;
use std::{fmt, fs};

const MAX_FILE_MB: u64 = 256;
/// Links can make a folder hold itself.
const MAX_DEPTH: usize = 32;

/// Paths into a volume are relative, with `/` between their names and no `..`. Letter case always counts.
#[derive(Clone)]
pub enum Volume {
    Folder(Arc<Path>),
    Memory(Arc<BTreeMap<String, Cow<'static, [u8]>>>),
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
            ReadError::NotAFile => f.write_str("is not a file"),
            ReadError::TooLarge => write!(f, "is larger than the limit of {MAX_FILE_MB} MB"),
            ReadError::Io(error) => write!(f, "cannot be read: {error}"),
        }
    }
}

impl Volume {
    pub fn folder(folder: &Path) -> Volume {
        Volume::Folder(folder.canonicalize().unwrap_or_else(|_| folder.into()).into())
    }

    pub fn memory(files: impl IntoIterator<Item = (String, Cow<'static, [u8]>)>) -> Volume {
        Volume::Memory(Arc::new(files.into_iter().collect()))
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
            Volume::Folder(folder) => Some(folder),
            Volume::Memory(_) => None,
        }
    }

    pub fn read(&self, path: &str) -> Result<Vec<u8>, ReadError> {
        match self {
            Volume::Memory(files) => files.get(path).map(|bytes| bytes.to_vec()).ok_or(ReadError::Missing),
            Volume::Folder(top) => {
                let file = locate(top, path)?;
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
            Volume::Memory(files) => entries_under(files.keys(), folder),
            Volume::Folder(top) => {
                let listing = locate(top, folder).ok().and_then(|folder| fs::read_dir(folder).ok());
                let named = |entry: fs::DirEntry| {
                    Some(Entry { name: entry.file_name().into_string().ok()?, is_folder: entry.path().is_dir() })
                };
                listing.into_iter().flatten().flatten().filter_map(named).collect()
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
pub fn entries_under(paths: impl Iterator<Item = impl AsRef<str>>, folder: &str) -> Vec<Entry> {
    let prefix = if folder.is_empty() { String::new() } else { format!("{folder}/") };
    let entry = |rest: &str| match rest.split_once('/') {
        Some((name, _)) => Entry { name: name.into(), is_folder: true },
        None => Entry { name: rest.into(), is_folder: false },
    };
    paths.filter_map(|path| path.as_ref().strip_prefix(&prefix).map(entry)).collect()
}

/// The real path of an entry, checked to be spelt exactly so and to lie under `top`.
fn locate(top: &Path, path: &str) -> Result<PathBuf, ReadError> {
    let mut found = top.to_path_buf();
    for name in path.split('/').filter(|name| !name.is_empty()) {
        // Windows and macOS would open the file under another case, so ask the folder what it is called.
        let mut listing = fs::read_dir(&found).map_err(|_| ReadError::Missing)?.flatten();
        if !listing.any(|entry| entry.file_name() == name) {
            return Err(ReadError::Missing);
        }
        found = found.join(name).canonicalize().map_err(|_| ReadError::Missing)?;
        if !found.starts_with(top) {
            return Err(ReadError::LinkLeadsOut);
        }
    }
    Ok(found)
}
