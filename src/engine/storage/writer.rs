//! Getting a store's changes to the disk.
//!
//! A change takes effect in memory at once and is noted as pending. A [`Writer`], which the host runs only while there is
//! work, writes what is pending, so that a game never waits for the disk.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::{io, mem};

use super::contents::{Contents, File, Shelf};
use super::disk::Disk;
use super::format::Entries;
use super::names;

/// Has [`Writer::write_news`] called, away from the game, until it gives false. Says whether it will be.
pub type StartWriter = fn(Writer) -> bool;

pub struct Writer(Arc<Shared>);

impl Writer {
    /// Writes what has changed. If nothing has, it gives false, and the next change starts another writer.
    pub fn write_news(&self) -> bool {
        let mut state = lock(&self.0.state);
        state.writer_alive = state.has_news;
        if !state.has_news {
            return false;
        }
        drop(state);
        self.0.write_pending();
        true
    }
}

/// How much of a file the disk lacks.
pub enum Pending {
    Whole,
    /// As `Whole`, for a name whose file has been given another. The disk's copy may be the only one.
    Moved,
    /// The bytes from here on.
    From(usize),
    Keys(BTreeSet<Vec<u8>>),
}

#[derive(Default)]
pub struct State {
    pub contents: Contents,
    /// The files that the game is part-way through changing, each with what the disk is to hold meanwhile.
    pub drafts: BTreeMap<String, Option<File>>,
    pending: BTreeMap<String, Pending>,
    /// Names whose last write failed and was reported. Each round tries them again.
    failed: BTreeSet<String>,
    has_news: bool,
    writer_alive: bool,
    pub start_writer: Option<StartWriter>,
    pub notices: Vec<String>,
}

impl State {
    fn add_pending(&mut self, name: &str, change: Pending) {
        let merged = match (self.pending.remove(name), change) {
            (None, change) | (_, change @ Pending::Moved) => change,
            (Some(Pending::From(a)), Pending::From(b)) => Pending::From(a.min(b)),
            (Some(Pending::Keys(mut keys)), Pending::Keys(more)) => {
                keys.extend(more);
                Pending::Keys(keys)
            }
            _ => Pending::Whole,
        };
        self.pending.insert(name.into(), merged);
    }

    pub fn settled(&self, name: &str) -> Option<&File> {
        self.drafts.get(name).map_or_else(|| self.contents.file(name), Option::as_ref)
    }

    /// What is pending, as of one moment, in an order that is safe to be killed in: a removal comes after the writes,
    /// as one of them may be the same file renamed, unless it is in their way.
    fn take_changes(&mut self) -> Vec<(String, Pending, Change)> {
        self.has_news = false;
        let change = |name: &str, pending: &Pending| {
            let shelf = Shelf::named(name).and_then(|shelf| Some((shelf, self.contents.shelf(shelf)?)));
            match (shelf, self.settled(name), pending) {
                (Some((shelf, entries)), ..) => Change::Shelf(shelf, entries.clone()),
                // Holding the whole file would make the game's next addition copy it.
                (_, Some(File::InMemory(bytes)), Pending::From(start)) => Change::Addition(bytes[*start..].to_vec()),
                (_, Some(file), _) => Change::File(file.clone()),
                (_, None, _) => Change::Removal,
            }
        };
        let changes: Vec<Change> = self.pending.iter().map(|(name, pending)| change(name, pending)).collect();
        let pending = mem::take(&mut self.pending).into_iter().zip(changes);
        let mut changes: Vec<_> = pending.map(|((name, pending), change)| (name, pending, change)).collect();
        let is_in_the_way = |name: &str| self.contents.near(name).any(|other| names::clash(name, other).is_some());
        changes.sort_by_cached_key(|(name, _, change)| match change {
            Change::Removal if is_in_the_way(name) => 0,
            Change::Removal => 2,
            _ => 1,
        });
        changes
    }
}

enum Change {
    Shelf(Shelf, Entries),
    File(File),
    Addition(Vec<u8>),
    Removal,
}

/// What a store's handles share with its writer.
pub struct Shared {
    pub state: Mutex<State>,
    pub disk: Option<Disk>,
    /// Held for a whole round of writing, so that a flush also waits for the round under way.
    writing: Mutex<()>,
}

impl Shared {
    pub fn new(disk: Option<Disk>) -> Shared {
        Shared { state: Mutex::default(), disk, writing: Mutex::new(()) }
    }

    pub fn changed(self: &Arc<Self>, state: &mut State, name: &str, change: Pending) {
        if self.disk.is_none() {
            return;
        }
        state.add_pending(name, change);
        state.has_news = true;
        if let Some(start) = state.start_writer.filter(|_| !state.writer_alive) {
            // If none can start, the change waits for the next one or for a flush.
            state.writer_alive = start(Writer(Arc::clone(self)));
        }
    }

    pub fn write_pending(&self) {
        let Some(disk) = &self.disk else { return };
        let _writing = lock(&self.writing);
        let changes = lock(&self.state).take_changes();
        let mut has_failed = false;
        for (name, pending, change) in changes {
            let mut notices = Vec::new();
            let written = match (change, &pending) {
                (Change::Shelf(shelf, entries), Pending::Keys(keys)) => {
                    disk.write_shelf(shelf, entries, keys, &mut notices)
                }
                (Change::Shelf(..), _) => unreachable!("a shelf changes only by its keys"),
                (Change::File(file), _) => file.bytes().map_or(Ok(()), |bytes| disk.write_file(&name, &bytes)),
                (Change::Addition(bytes), _) => self.append(disk, &name, &bytes),
                (Change::Removal, Pending::Moved) if has_failed => {
                    lock(&self.state).add_pending(&name, pending);
                    continue;
                }
                (Change::Removal, _) => disk.remove_file(&name),
            };
            let mut state = lock(&self.state);
            state.notices.append(&mut notices);
            if let Err(error) = written {
                has_failed = true;
                state.add_pending(&name, pending);
                if state.failed.insert(name.clone()) {
                    state.notices.push(cannot_save(&disk.path(&name), &error));
                }
            } else {
                state.failed.remove(&name);
            }
        }
    }

    /// A file that has gone from the disk is written whole.
    fn append(&self, disk: &Disk, name: &str, bytes: &[u8]) -> io::Result<()> {
        match disk.append(name, bytes) {
            Err(error) if error.kind() == io::ErrorKind::NotFound => {
                let mut state = lock(&self.state);
                let Some(whole) = state.settled(name).and_then(File::bytes) else { return Ok(()) };
                state.pending.remove(name);
                drop(state);
                disk.write_file(name, &whole).inspect_err(|_| lock(&self.state).add_pending(name, Pending::Whole))
            }
            result => result,
        }
    }
}

pub fn cannot_save(path: &Path, error: &io::Error) -> String {
    format!(
        "cannot save {}: {error}. Unless that is put right, your progress will be lost when the game closes",
        path.display()
    )
}

/// A panic elsewhere must not stop the saves from being flushed.
pub fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
