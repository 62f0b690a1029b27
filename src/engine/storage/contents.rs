//! What a store holds, in memory, and the limits on its size.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::{Arc, LazyLock};

use super::format::Entries;
use super::{Value, names};
use crate::engine::payload::Payload;

/// The most that one saved file or value may take.
pub const MAX_FILE_BYTES: usize = 64 << 20;
const MAX_TOTAL_BYTES: u64 = 256 << 20;
const MAX_FILES: usize = 4096;

/// A set of keys and values that is saved as one file.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Shelf {
    Local,
    Project,
    Global,
    ProjectInfo,
    /// The engine's own: for each saved file that hides one of the game's, the checksum that the game's had then.
    Originals,
}

impl Shelf {
    pub const ALL: [Shelf; 5] = [Shelf::Local, Shelf::Project, Shelf::Global, Shelf::ProjectInfo, Shelf::Originals];

    pub fn file_name(self) -> &'static str {
        match self {
            Shelf::Local => "local.sav",
            Shelf::Project => "project.sav",
            Shelf::Global => "global.sav",
            Shelf::ProjectInfo => "info.sav",
            Shelf::Originals => "originals.sav",
        }
    }

    pub fn named(file_name: &str) -> Option<Shelf> {
        Shelf::ALL.into_iter().find(|shelf| shelf.file_name() == file_name)
    }
}

pub type Bytes = Arc<Vec<u8>>;

#[derive(Clone)]
pub enum File {
    /// In the save folder since before this run, and read from there when it is wanted.
    OnDisk {
        size: u64,
    },
    InMemory(Bytes),
    /// Made by whichever thread first needs the bytes. Until then, `size` is the most that they can take.
    Later {
        bytes: Arc<LazyLock<Bytes, Box<dyn FnOnce() -> Bytes + Send>>>,
        size: usize,
    },
}

impl File {
    pub fn later(size: usize, make: impl FnOnce() -> Vec<u8> + Send + 'static) -> File {
        File::Later { bytes: Arc::new(LazyLock::new(Box::new(|| make().into()))), size }
    }

    /// Unless they are only on the disk.
    pub fn bytes(&self) -> Option<Bytes> {
        match self {
            File::OnDisk { .. } => None,
            File::InMemory(bytes) => Some(bytes.clone()),
            File::Later { bytes, .. } => Some(Bytes::clone(bytes)),
        }
    }

    /// Whether it is the very same, and so has not been written since one was cloned from the other.
    pub fn is(&self, other: &File) -> bool {
        match (self, other) {
            (File::Later { bytes, .. }, File::Later { bytes: others, .. }) => Arc::ptr_eq(bytes, others),
            _ => self.bytes().map(|bytes| Arc::as_ptr(&bytes)) == other.bytes().map(|bytes| Arc::as_ptr(&bytes)),
        }
    }

    fn size(&self) -> u64 {
        match self {
            File::InMemory(bytes) => bytes.len() as u64,
            File::OnDisk { size } => *size,
            File::Later { size, .. } => *size as u64,
        }
    }
}

#[derive(Clone, Default)]
pub struct Contents {
    shelves: BTreeMap<Shelf, Entries>,
    files: BTreeMap<String, File>,
    /// Each file's name in lower case, and as it is.
    folded: BTreeSet<(String, String)>,
    /// The sum of every entry's weight and every file's size.
    total: u64,
}

impl Contents {
    pub fn payloads(&self, payloads: &mut Vec<Payload>) {
        const BYTES_PER_NAME: usize = 96;
        let values = || self.shelves.values().flat_map(Entries::values);
        let in_shelves = self.total - self.files.values().map(File::size).sum::<u64>();
        payloads.push(Payload::of(values(), in_shelves as usize));
        payloads.push(Payload::own(BYTES_PER_NAME * (values().count() + 2 * self.files.len())));
        payloads.extend(self.files.values().filter_map(|file| match file {
            File::OnDisk { .. } => None,
            File::InMemory(bytes) => Some(Payload::of([bytes], bytes.len())),
            File::Later { bytes, size } => Some(Payload::of([bytes], *size)),
        }));
    }

    /// `None` until something has been saved on the shelf, which differs from its being emptied.
    pub fn shelf(&self, shelf: Shelf) -> Option<&Entries> {
        self.shelves.get(&shelf)
    }

    /// Gives what was there.
    pub fn replace_shelf(&mut self, shelf: Shelf, entries: Option<Entries>) -> Option<Entries> {
        let weight = |entries: &Entries| entries.iter().map(|(key, value)| entry_weight(key, value)).sum::<u64>();
        let old = self.shelves.remove(&shelf);
        self.total = self.total + entries.as_ref().map_or(0, weight) - old.as_ref().map_or(0, weight);
        self.shelves.extend(entries.map(|entries| (shelf, entries)));
        old
    }

    /// Sets or deletes a key.
    pub fn set(&mut self, shelf: Shelf, key: &[u8], value: Option<Value>) -> Result<(), String> {
        let weight = |value: Option<&Value>| value.map_or(0, |value| entry_weight(key, value));
        let new_weight = weight(value.as_ref());
        self.make_room(new_weight);
        let old = self.shelf(shelf).and_then(|entries| entries.get(key)).map(Arc::as_ref);
        self.total = self.total_after(weight(old), new_weight)?;
        let entries = self.shelves.entry(shelf).or_default();
        match value {
            Some(value) => entries.insert(key.to_vec(), Arc::new(value)),
            None => entries.remove(key),
        };
        Ok(())
    }

    pub fn file(&self, name: &str) -> Option<&File> {
        self.files.get(name)
    }

    /// Checks that a file of this name and size may be stored.
    pub fn admit(&mut self, name: &str, size: usize) -> Result<(), String> {
        names::check(name)?;
        let size = size as u64;
        self.make_room(size.saturating_sub(self.file(name).map_or(0, File::size)));
        self.total_after(self.file(name).map_or(0, File::size), size)?;
        if self.files.contains_key(name) {
            return Ok(());
        }
        if self.files.len() >= MAX_FILES {
            return Err(format!("a game may save at most {MAX_FILES} files"));
        }
        match self.near(name).find_map(|other| Some((other, names::clash(name, other)?))) {
            Some((other, cause)) => Err(format!("it cannot be saved beside '{other}': {cause}")),
            None => Ok(()),
        }
    }

    /// For `name` and each folder above it, a file that is called so in any letter case, and one in such a folder.
    pub fn near<'a>(&'a self, name: &str) -> impl Iterator<Item = &'a str> + use<'a> {
        let folded = names::folded(name) + "/";
        let starts = folded.match_indices('/').flat_map(|(end, _)| [&folded[..end], &folded[..=end]]);
        let first_from = |start: &str| self.folded.range((start.to_owned(), String::new())..).next();
        let found: Vec<&str> = starts.filter_map(first_from).map(|(_, other)| other.as_str()).collect();
        found.into_iter()
    }

    /// Gives what was there.
    pub fn insert_file(&mut self, name: &str, file: File) -> Option<File> {
        self.total += file.size();
        let old = self.files.insert(name.into(), file);
        match &old {
            Some(old) => self.total -= old.size(),
            None => drop(self.folded.insert((names::folded(name), name.into()))),
        }
        old
    }

    pub fn remove_file(&mut self, name: &str) -> Option<File> {
        self.folded.remove(&(names::folded(name), name.into()));
        self.files.remove(name).inspect(|file| self.total -= file.size())
    }

    /// Changes a file that is in memory.
    pub fn edit_file(&mut self, name: &str, edit: impl FnOnce(&mut Vec<u8>)) {
        if let Some(File::InMemory(bytes)) = self.files.get_mut(name) {
            self.total -= bytes.len() as u64;
            edit(Arc::make_mut(bytes));
            self.total += bytes.len() as u64;
        }
    }

    pub fn files(&self) -> impl Iterator<Item = (&String, &File)> {
        self.files.iter()
    }

    pub fn names(&self) -> Vec<String> {
        let shelves = self.shelves.keys().map(|shelf| shelf.file_name().to_owned());
        let mut names: Vec<String> = self.files.keys().cloned().chain(shelves).collect();
        names.sort();
        names
    }

    /// Counts every file at its true size, if `wanted` more bytes would not fit otherwise. So a save is never refused on
    /// account of an estimate.
    fn make_room(&mut self, wanted: u64) {
        if self.total + wanted <= MAX_TOTAL_BYTES {
            return;
        }
        for file in self.files.values_mut() {
            if let File::Later { bytes, size } = file {
                self.total = self.total - std::mem::replace(size, bytes.len()) as u64 + bytes.len() as u64;
            }
        }
    }

    fn total_after(&self, old: u64, new: u64) -> Result<u64, String> {
        let total = self.total - old + new;
        if new > MAX_FILE_BYTES as u64 {
            Err(format!("it is over the limit of {} MB for one save", MAX_FILE_BYTES >> 20))
        } else if new > old && total > MAX_TOTAL_BYTES {
            Err(format!("the game's saves would be over their limit of {} MB", MAX_TOTAL_BYTES >> 20))
        } else {
            Ok(total)
        }
    }
}

fn entry_weight(key: &[u8], value: &Value) -> u64 {
    (key.len() + value.weight()) as u64
}
