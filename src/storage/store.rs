//! The handle through which everything reads and changes a game's saves.
//!
//! A change takes effect in memory at once and marks its file as pending. A background thread,
//! alive only while there is work, writes what is pending and then rests, so that a game which
//! saves on every frame costs a few writes a second and never waits for the disk.

use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Duration;
use std::{fs, io, mem, thread};

use super::contents::{Bytes, Contents, File, MAX_FILE_BYTES, Shelf};
use super::disk::Disk;
use super::{Value, format, names};

const REST_BETWEEN_WRITES: Duration = Duration::from_millis(200);

/// Every file of a store, by name.
pub type Snapshot = BTreeMap<String, Vec<u8>>;

/// A game's saves. Clones share them, and dropping the last one flushes.
///
/// A name is either a shelf's file name or a path below `files/` or `documents/`, with forward slashes.
#[derive(Clone)]
pub struct Store(Arc<Owner>);

/// What the handles share and the writer does not, so that its drop marks the last handle's.
struct Owner(Arc<Shared>);

impl Drop for Owner {
    fn drop(&mut self) {
        self.0.write_pending();
    }
}

struct Shared {
    state: Mutex<State>,
    disk: Option<Disk>,
    /// Held for a whole round of writing, so that a flush also waits for the round under way.
    writing: Mutex<()>,
}

#[derive(Default)]
struct State {
    contents: Contents,
    pending: BTreeSet<String>,
    /// Names whose last write failed and was reported. Each round tries them again.
    failed: BTreeSet<String>,
    writer_alive: bool,
    notices: Vec<String>,
}

impl Store {
    /// The saves in `dir`, which need not exist yet. Damage is reported by [`Store::take_notices`].
    pub fn on_disk(dir: impl Into<PathBuf>) -> Store {
        let mut notices = Vec::new();
        let (disk, contents) = Disk::open(dir.into(), &mut notices);
        Store::new(State { contents, notices, ..State::default() }, Some(disk))
    }

    /// Saves that start as `snapshot` and never reach a disk.
    pub fn in_memory(snapshot: Snapshot) -> Store {
        let store = Store::new(State::default(), None);
        for (name, bytes) in snapshot {
            if let Err(cause) = store.write(&name, bytes) {
                store.state().notices.push(format!("the save {name} was left out: {cause}"));
            }
        }
        store
    }

    fn new(state: State, disk: Option<Disk>) -> Store {
        Store(Arc::new(Owner(Arc::new(Shared { state: Mutex::new(state), disk, writing: Mutex::new(()) }))))
    }

    pub fn snapshot(&self) -> Snapshot {
        self.list().into_iter().filter_map(|name| self.read(&name).map(|bytes| (name, bytes))).collect()
    }

    /// The names of all files, sorted.
    pub fn list(&self) -> Vec<String> {
        self.state().contents.names()
    }

    pub fn read(&self, name: &str) -> Option<Vec<u8>> {
        if let Some(shelf) = Shelf::named(name) {
            return self.state().contents.shelf(shelf).map(format::encode);
        }
        let file = self.state().contents.file(name)?.clone();
        let path = self.shared().disk.as_ref().map(|disk| disk.path(name)).unwrap_or_default();
        let read = match file {
            File::InMemory { bytes, .. } => Ok(bytes.to_vec()),
            File::OnDisk { size } if size > MAX_FILE_BYTES => Err(io::ErrorKind::FileTooLarge.into()),
            File::OnDisk { .. } => fs::read(&path),
        };
        read.inspect_err(|error| self.notice(format!("cannot read the save {}: {error}", path.display()))).ok()
    }

    /// Replaces a file. An error is about the name or the size; the disk's come later, as notices.
    pub fn write(&self, name: &str, bytes: impl Into<Vec<u8>>) -> Result<(), String> {
        let bytes = bytes.into();
        let mut state = self.state();
        if let Some(shelf) = Shelf::named(name) {
            let entries = format::decode(&bytes).map_err(|fault| format!("it {fault}"))?;
            state.contents.replace_shelf(shelf, entries);
        } else {
            state.contents.admit(name, bytes.len())?;
            state.contents.insert_file(name.to_owned(), File::later(bytes.len(), || bytes));
        }
        self.changed(state, name);
        Ok(())
    }

    /// As [`Store::write`], for a file that is not a shelf and whose bytes, at most `most` of them, are slow to make. The
    /// writer's thread makes them, and only if the file has not been replaced by then.
    pub fn write_later(
        &self,
        name: &str,
        most: usize,
        make: impl FnOnce() -> Vec<u8> + Send + 'static,
    ) -> Result<(), String> {
        let mut state = self.state();
        if state.contents.admit(name, most).is_err() {
            drop(state);
            return self.write(name, make());
        }
        state.contents.insert_file(name.to_owned(), File::later(most, make));
        self.changed(state, name);
        Ok(())
    }

    /// Deletes a file that is not a shelf, and says whether there was one.
    pub fn remove(&self, name: &str) -> bool {
        let mut state = self.state();
        let removed = state.contents.remove_file(name);
        if removed {
            self.changed(state, name);
        }
        removed
    }

    /// Whether anything has ever been saved on `shelf`.
    pub fn has_shelf(&self, shelf: Shelf) -> bool {
        self.state().contents.shelf(shelf).is_some()
    }

    pub fn get(&self, shelf: Shelf, key: &[u8]) -> Option<Arc<Value>> {
        self.state().contents.shelf(shelf)?.get(key).cloned()
    }

    /// The keys on a shelf, sorted.
    pub fn keys(&self, shelf: Shelf) -> Vec<Vec<u8>> {
        self.state().contents.shelf(shelf).map(|entries| entries.keys().cloned().collect()).unwrap_or_default()
    }

    /// Sets a key, or deletes it. After an error the old value is still there.
    pub fn set(&self, shelf: Shelf, key: &[u8], value: Option<Value>) -> Result<(), String> {
        let mut state = self.state();
        if state.contents.set(shelf, key, value)? {
            self.changed(state, shelf.file_name());
        }
        Ok(())
    }

    /// Replaces everything on a shelf in one step.
    pub fn replace(&self, shelf: Shelf, entries: impl IntoIterator<Item = (Vec<u8>, Value)>) {
        let entries = entries.into_iter().map(|(key, value)| (key, Arc::new(value))).collect();
        let mut state = self.state();
        state.contents.replace_shelf(shelf, entries);
        self.changed(state, shelf.file_name());
    }

    /// Returns once every change so far is on the disk or has failed with a notice. Any thread may
    /// call it, even while the game's is stuck: no lock is ever held while a script runs.
    pub fn flush(&self) {
        self.shared().write_pending();
    }

    /// What the player should be told: saves that were damaged or could not be written.
    pub fn take_notices(&self) -> Vec<String> {
        mem::take(&mut self.state().notices)
    }

    fn notice(&self, notice: String) {
        let mut state = self.state();
        if !state.notices.contains(&notice) {
            state.notices.push(notice);
        }
    }

    fn changed(&self, mut state: MutexGuard<State>, name: &str) {
        if self.shared().disk.is_none() {
            return;
        }
        state.pending.insert(name.to_owned());
        if !state.writer_alive {
            let shared = Arc::clone(self.shared());
            // If no thread can start, the change waits for the next one or for a flush.
            state.writer_alive = thread::Builder::new().name("saves".into()).spawn(move || shared.run_writer()).is_ok();
        }
    }

    fn shared(&self) -> &Arc<Shared> {
        &self.0.0
    }

    fn state(&self) -> MutexGuard<'_, State> {
        lock(&self.shared().state)
    }
}

impl Shared {
    fn run_writer(&self) {
        loop {
            self.write_pending();
            thread::sleep(REST_BETWEEN_WRITES);
            let mut state = lock(&self.state);
            if state.pending.is_empty() {
                state.writer_alive = false;
                return;
            }
        }
    }

    fn write_pending(&self) {
        let Some(disk) = &self.disk else { return };
        let _writing = lock(&self.writing);
        for (name, change) in self.take_changes() {
            let written = match change {
                Change::Shelf(shelf, entries) => disk.write_shelf(shelf, &entries),
                Change::File(bytes) => disk.write_file(&name, &bytes),
                Change::Removal => disk.remove_file(&name),
            };
            let mut state = lock(&self.state);
            if let Err(error) = written {
                if state.failed.insert(name.clone()) {
                    state.notices.push(format!("cannot save {}: {error}", disk.path(&name).display()));
                }
            } else {
                state.failed.remove(&name);
            }
        }
    }

    /// What is pending, as of one moment, in an order that is safe to be killed in: a removal comes
    /// after the writes, as one of them may be the same file renamed, unless it is in their way.
    fn take_changes(&self) -> Vec<(String, Change)> {
        let mut state = lock(&self.state);
        let pending = mem::take(&mut state.pending);
        let (mut writes, mut removals) = (Vec::new(), Vec::new());
        for name in pending.union(&state.failed).cloned() {
            let shelf = Shelf::named(&name).and_then(|shelf| Some((shelf, state.contents.shelf(shelf)?)));
            match (shelf, state.contents.file(&name)) {
                (Some((shelf, entries)), _) => writes.push((name, Change::Shelf(shelf, entries.clone()))),
                (None, Some(File::InMemory { bytes, .. })) => writes.push((name, Change::File(Arc::clone(bytes)))),
                (None, Some(File::OnDisk { .. })) => {}
                (None, None) => removals.push((name, Change::Removal)),
            }
        }
        drop(state);
        let (first, last): (Vec<_>, Vec<_>) = removals
            .into_iter()
            .partition(|(removed, _)| writes.iter().any(|(written, _)| names::clash(removed, written).is_some()));
        first.into_iter().chain(writes).chain(last).collect()
    }
}

enum Change {
    Shelf(Shelf, format::Entries),
    File(Bytes),
    Removal,
}

/// A panic elsewhere must not stop the saves from being flushed.
fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
