//! What a store holds, in memory, and the limits on its size.

use std::collections::BTreeMap;
use std::sync::{Arc, LazyLock};

use super::format::Entries;
use super::{Value, names};

/// The most that one saved file or value may take.
pub const MAX_FILE_BYTES: usize = 64 << 20;
const MAX_TOTAL_BYTES: usize = 256 << 20;
const MAX_FILES: usize = 4096;

/// A set of keys and values that is saved as one file.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Shelf {
    Local,
    Project,
    Global,
    ProjectInfo,
}

impl Shelf {
    pub const ALL: [Shelf; 4] = [Shelf::Local, Shelf::Project, Shelf::Global, Shelf::ProjectInfo];

    pub fn file_name(self) -> &'static str {
        match self {
            Shelf::Local => "local.sav",
            Shelf::Project => "project.sav",
            Shelf::Global => "global.sav",
            Shelf::ProjectInfo => "info.sav",
        }
    }

    pub fn named(file_name: &str) -> Option<Shelf> {
        Shelf::ALL.into_iter().find(|shelf| shelf.file_name() == file_name)
    }
}

#[derive(Clone)]
pub enum File {
    /// In the save folder since before this run, and read from there when it is wanted.
    OnDisk { size: usize },
    InMemory {
        bytes: Bytes,
        /// Until the bytes are made, the most that they can take.
        size: usize,
    },
}

/// A file's bytes, made by whichever thread first needs them.
pub type Bytes = Arc<LazyLock<Vec<u8>, Box<dyn FnOnce() -> Vec<u8> + Send>>>;

impl File {
    pub fn later(size: usize, make: impl FnOnce() -> Vec<u8> + Send + 'static) -> File {
        File::InMemory { bytes: Arc::new(LazyLock::new(Box::new(make))), size }
    }

    fn size(&self) -> usize {
        let (File::OnDisk { size } | File::InMemory { size, .. }) = self;
        *size
    }
}

#[derive(Default)]
pub struct Contents {
    shelves: BTreeMap<Shelf, Entries>,
    files: BTreeMap<String, File>,
    /// The sum of every entry's weight and every file's size.
    total: usize,
}

impl Contents {
    /// `None` until something has been saved on the shelf, which differs from its being emptied.
    pub fn shelf(&self, shelf: Shelf) -> Option<&Entries> {
        self.shelves.get(&shelf)
    }

    pub fn replace_shelf(&mut self, shelf: Shelf, entries: Entries) {
        let weight = |entries: &Entries| entries.iter().map(|(key, value)| entry_weight(key, value)).sum::<usize>();
        self.total += weight(&entries);
        self.total -= self.shelves.insert(shelf, entries).as_ref().map_or(0, weight);
    }

    /// Sets or deletes a key, and says whether that changed anything.
    pub fn set(&mut self, shelf: Shelf, key: &[u8], value: Option<Value>) -> Result<bool, String> {
        let weight = |value: Option<&Value>| value.map_or(0, |value| entry_weight(key, value));
        let new_weight = weight(value.as_ref());
        self.make_room(new_weight);
        let old = self.shelf(shelf).and_then(|entries| entries.get(key)).map(Arc::as_ref);
        if old == value.as_ref() {
            return Ok(false);
        }
        self.total = self.total_after(weight(old), new_weight)?;
        let entries = self.shelves.entry(shelf).or_default();
        match value {
            Some(value) => entries.insert(key.to_vec(), Arc::new(value)),
            None => entries.remove(key),
        };
        Ok(true)
    }

    pub fn file(&self, name: &str) -> Option<&File> {
        self.files.get(name)
    }

    /// Checks that a file of this name and size may be stored.
    pub fn admit(&mut self, name: &str, size: usize) -> Result<(), String> {
        names::check(name)?;
        self.make_room(size);
        self.total_after(self.file(name).map_or(0, File::size), size)?;
        if self.files.contains_key(name) {
            return Ok(());
        }
        if self.files.len() >= MAX_FILES {
            return Err(format!("a game may save at most {MAX_FILES} files"));
        }
        match self.files.keys().find_map(|other| Some((other, names::clash(name, other)?))) {
            Some((other, cause)) => Err(format!("it cannot be saved beside '{other}': {cause}")),
            None => Ok(()),
        }
    }

    pub fn insert_file(&mut self, name: String, file: File) {
        self.total += file.size();
        self.total -= self.files.insert(name, file).as_ref().map_or(0, File::size);
    }

    pub fn remove_file(&mut self, name: &str) -> bool {
        self.files.remove(name).inspect(|file| self.total -= file.size()).is_some()
    }

    pub fn names(&self) -> Vec<String> {
        let shelves = self.shelves.keys().map(|shelf| shelf.file_name().to_owned());
        let mut names: Vec<String> = self.files.keys().cloned().chain(shelves).collect();
        names.sort();
        names
    }

    /// Counts every file at its true size, if `wanted` more bytes would not fit otherwise. So a save is never refused on
    /// account of an estimate.
    fn make_room(&mut self, wanted: usize) {
        if self.total + wanted <= MAX_TOTAL_BYTES {
            return;
        }
        for file in self.files.values_mut() {
            if let File::InMemory { bytes, size } = file {
                self.total = self.total - std::mem::replace(size, bytes.len()) + bytes.len();
            }
        }
    }

    fn total_after(&self, old: usize, new: usize) -> Result<usize, String> {
        let total = self.total - old + new;
        if new > MAX_FILE_BYTES {
            Err(format!("it is over the limit of {} MB for one save", MAX_FILE_BYTES >> 20))
        } else if new > old && total > MAX_TOTAL_BYTES {
            Err(format!("the game's saves would be over their limit of {} MB", MAX_TOTAL_BYTES >> 20))
        } else {
            Ok(total)
        }
    }
}

fn entry_weight(key: &[u8], value: &Value) -> usize {
    key.len() + value.weight()
}
