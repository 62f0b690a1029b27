//! The handle through which everything reads and changes a game's saves.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::sync::{Arc, MutexGuard};
use std::time::SystemTime;
use std::{fs, io, mem};

use super::contents::{Bytes, File, MAX_FILE_BYTES, Shelf};
use super::disk::Disk;
use super::format::Entries;
use super::writer::{Pending, Shared, StartWriter, State, cannot_save, lock};
use super::{Value, format};

/// Every file of a store, by name.
pub type Snapshot = BTreeMap<String, Vec<u8>>;

/// A game's saves. Clones share them, and dropping the last one flushes.
///
/// A name is either a shelf's file name or a path below `files/` or `documents/`, with forward slashes. An error is
/// about a name or a size: the disk's come later, as notices.
#[derive(Clone)]
pub struct Store(Arc<Owner>);

/// What the handles share and the writer does not, so that its drop marks the last handle's.
struct Owner(Arc<Shared>);

impl Drop for Owner {
    fn drop(&mut self) {
        self.0.write_pending();
    }
}

/// The store as a whole.
impl Store {
    /// The saves in `dir`, which need not exist yet. Damage is reported by [`Store::take_notices`].
    pub fn on_disk(dir: impl Into<PathBuf>) -> Store {
        let dir = dir.into();
        let store = Store::on_disk_later(|| dir);
        let mut notices = Vec::new();
        let contents = store.disk().map(|disk| disk.load(&mut notices)).unwrap_or_default();
        let mut state = store.state();
        (state.contents, state.notices) = (contents, notices);
        drop(state);
        store
    }

    /// No saves yet. `choose` gives their folder once one is needed.
    pub fn on_disk_later(choose: impl FnOnce() -> PathBuf + Send + 'static) -> Store {
        Store(Arc::new(Owner(Arc::new(Shared::new(Some(Disk::new(Box::new(choose))))))))
    }

    /// Saves that start as `snapshot` and never reach a disk.
    pub fn in_memory(snapshot: Snapshot) -> Store {
        let store = Store(Arc::new(Owner(Arc::new(Shared::new(None)))));
        store.write_all(snapshot);
        store
    }

    /// Until this is called, changes reach the disk only at a flush.
    pub fn write_with(&self, start: Option<StartWriter>) {
        self.state().start_writer = start;
    }

    pub fn folder(&self) -> Option<&Path> {
        self.disk().map(Disk::folder)
    }

    pub fn snapshot(&self) -> Snapshot {
        self.list().into_iter().filter_map(|name| self.read(&name).map(|bytes| (name, bytes))).collect()
    }

    /// Makes the store hold `snapshot`. If that changes it, gives the folder in which what it held is kept.
    pub fn restore(&self, snapshot: Snapshot) -> io::Result<Option<PathBuf>> {
        let old = self.snapshot();
        let is_lost = old.iter().any(|(name, bytes)| snapshot.get(name) != Some(bytes));
        let files = old.iter().map(|(name, bytes)| (name.as_str(), bytes.as_slice()));
        let kept = self.disk().filter(|_| is_lost).map(|disk| disk.keep(None, files)).transpose()?;
        for name in old.keys().filter(|name| !snapshot.contains_key(*name)) {
            match Shelf::named(name) {
                Some(shelf) => self.replace_shelf(shelf, None),
                None => self.remove(name),
            }
        }
        self.write_all(snapshot.into_iter().filter(|(name, bytes)| old.get(name) != Some(bytes)).collect());
        Ok(kept)
    }

    /// The names of all files, sorted.
    pub fn list(&self) -> Vec<String> {
        self.state().contents.names()
    }

    /// Returns once every change so far is on the disk or has failed with a notice. Any thread may
    /// call it, even while the game's is stuck: no lock is ever held while a script runs.
    pub fn flush(&self) {
        self.shared().write_pending();
    }

    /// Leaves a notice now if a write would fail.
    pub fn probe(&self) {
        if let Some((disk, Err(error))) = self.disk().map(|disk| (disk, disk.probe())) {
            self.notice(cannot_save(disk.folder(), &error));
        }
    }

    /// What the player should be told: saves that were damaged, set aside or could not be written.
    pub fn take_notices(&self) -> Vec<String> {
        mem::take(&mut self.state().notices)
    }

    pub fn notice(&self, notice: String) {
        let mut state = self.state();
        if !state.notices.contains(&notice) {
            state.notices.push(notice);
        }
    }

    fn write_all(&self, files: Snapshot) {
        for (name, bytes) in files {
            if let Err(cause) = self.write(&name, bytes) {
                self.notice(format!("the save {name} was left out: {cause}"));
            }
        }
    }

    fn disk(&self) -> Option<&Disk> {
        self.shared().disk.as_ref()
    }

    pub(super) fn shared(&self) -> &Arc<Shared> {
        &self.0.0
    }

    pub(super) fn state(&self) -> MutexGuard<'_, State> {
        lock(&self.shared().state)
    }
}

/// Files.
impl Store {
    pub fn read(&self, name: &str) -> Option<Vec<u8>> {
        if let Some(shelf) = Shelf::named(name) {
            return self.state().contents.shelf(shelf).map(format::encode);
        }
        self.fetch(name)
            .unwrap_or_else(|problem| {
                self.notice(problem);
                None
            })
            .map(Arc::unwrap_or_clone)
    }

    /// As [`Store::read`] for a file that is not a shelf, which stays in memory from now on.
    pub fn load(&self, name: &str) -> Result<Option<Bytes>, String> {
        let bytes = self.fetch(name)?;
        bytes.iter().for_each(|bytes| drop(self.state().contents.insert_file(name, File::InMemory(bytes.clone()))));
        Ok(bytes)
    }

    fn fetch(&self, name: &str) -> Result<Option<Bytes>, String> {
        let file = self.state().contents.file(name).cloned();
        let (Some(File::OnDisk { size }), Some(disk)) = (&file, self.disk()) else {
            return Ok(file.as_ref().and_then(File::bytes));
        };
        let path = disk.path(name);
        match if *size > MAX_FILE_BYTES as u64 { Err(io::ErrorKind::FileTooLarge.into()) } else { fs::read(&path) } {
            Ok(bytes) => Ok(Some(bytes.into())),
            // Another copy of the game has removed it.
            Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(None),
            Err(error) => Err(format!("cannot read the save {}: {error}", path.display())),
        }
    }

    /// When the disk's copy was written.
    pub fn written_at(&self, name: &str) -> Option<SystemTime> {
        fs::metadata(self.disk()?.path(name)).ok()?.modified().ok()
    }

    /// Replaces a file or a shelf.
    pub fn write(&self, name: &str, bytes: impl Into<Vec<u8>>) -> Result<(), String> {
        let bytes = bytes.into();
        let Some(shelf) = Shelf::named(name) else { return self.put(name, bytes.len(), File::InMemory(bytes.into())) };
        self.replace_shelf(shelf, Some(format::decode(&bytes).map_err(|fault| format!("it {fault}"))?));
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
        let fits = self.state().contents.admit(name, most).is_ok();
        if fits { self.put(name, most, File::later(most, make)) } else { self.write(name, make()) }
    }

    fn put(&self, name: &str, size: usize, file: File) -> Result<(), String> {
        let mut state = self.state();
        state.contents.admit(name, size)?;
        state.contents.insert_file(name, file);
        self.replaced(&mut state, name);
        Ok(())
    }

    fn replaced(&self, state: &mut State, name: &str) {
        state.drafts.remove(name);
        self.shared().changed(state, name, Pending::Whole);
    }

    /// Replaces a file for the game, but not on the disk until [`Store::settle`].
    pub fn draft(&self, name: &str, bytes: Bytes) -> Result<(), String> {
        let mut state = self.state();
        state.contents.admit(name, bytes.len())?;
        let old = state.contents.insert_file(name, File::InMemory(bytes));
        state.drafts.entry(name.into()).or_insert(old);
        Ok(())
    }

    pub fn settle(&self, name: &str) {
        let mut state = self.state();
        if state.drafts.contains_key(name) {
            self.replaced(&mut state, name);
        }
    }

    /// Makes an empty file that leaves alone any that another copy of the game has made.
    pub fn create(&self, name: &str) -> Result<(), String> {
        let mut state = self.state();
        state.contents.admit(name, 0)?;
        state.contents.insert_file(name, File::InMemory(Bytes::default()));
        self.shared().changed(&mut state, name, Pending::From(0));
        Ok(())
    }

    /// Writes into a file that [`Store::load`] has given. Anything but an addition to its end makes it a draft.
    pub fn write_at(&self, name: &str, start: usize, text: &[u8]) -> Result<(), String> {
        let mut state = self.state();
        let Some(File::InMemory(old)) = state.contents.file(name).cloned() else { return Err("it has gone".into()) };
        let length = old.len();
        state.contents.admit(name, length.max(start.saturating_add(text.len())))?;
        if start == length && !state.drafts.contains_key(name) {
            drop(old);
            self.shared().changed(&mut state, name, Pending::From(length));
        } else {
            state.drafts.entry(name.into()).or_insert(Some(File::InMemory(old)));
        }
        state.contents.edit_file(name, |bytes| overwrite(bytes, start, text));
        Ok(())
    }

    /// Moves a file that is not a shelf, or a draft, over any other of that name.
    pub fn rename(&self, from: &str, to: &str) -> Result<(), String> {
        let bytes = self.load(from)?.ok_or("it has gone")?;
        let mut state = self.state();
        state.contents.remove_file(from);
        let admitted = state.contents.admit(to, bytes.len());
        state.contents.insert_file(if admitted.is_ok() { to } else { from }, File::InMemory(bytes));
        admitted?;
        self.replaced(&mut state, to);
        state.drafts.remove(from);
        self.shared().changed(&mut state, from, Pending::Moved);
        Ok(())
    }

    /// Deletes a file that is not a shelf.
    pub fn remove(&self, name: &str) {
        let mut state = self.state();
        if state.contents.remove_file(name).is_some() {
            self.replaced(&mut state, name);
        }
    }

    /// Keeps `bytes` where the game does not see them, and gives that file if there is a disk. One with the same label and
    /// name is replaced.
    pub fn keep_aside(&self, label: Option<&str>, name: &str, bytes: &[u8]) -> io::Result<Option<PathBuf>> {
        let folder = self.disk().map(|disk| disk.keep(label, [(name, bytes)])).transpose()?;
        Ok(folder.map(|folder| folder.join(super::names::to_path(name))))
    }
}

/// Writes `text` from `start` on, filling any gap with zeros.
pub fn overwrite(bytes: &mut Vec<u8>, start: usize, text: &[u8]) {
    let end = start + text.len();
    bytes.resize(bytes.len().max(end), 0);
    bytes[start..end].copy_from_slice(text);
}

/// Shelves.
impl Store {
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
        if value.is_some() || state.contents.shelf(shelf).is_some() {
            state.contents.set(shelf, key, value)?;
            self.shared().changed(&mut state, shelf.file_name(), Pending::Keys([key.into()].into()));
        }
        Ok(())
    }

    /// Gives a shelf that has never been saved the keys that it starts with. They are written with its first change.
    pub fn seed(&self, shelf: Shelf, entries: impl IntoIterator<Item = (Vec<u8>, Value)>) {
        let entries = entries.into_iter().map(|(key, value)| (key, Arc::new(value))).collect();
        self.state().contents.replace_shelf(shelf, Some(entries));
    }

    pub fn clear(&self, shelf: Shelf) {
        self.replace_shelf(shelf, Some(Entries::new()));
    }

    fn replace_shelf(&self, shelf: Shelf, entries: Option<Entries>) {
        let mut keys: BTreeSet<Vec<u8>> = entries.iter().flat_map(Entries::keys).cloned().collect();
        let mut state = self.state();
        keys.extend(state.contents.replace_shelf(shelf, entries).into_iter().flat_map(Entries::into_keys));
        self.shared().changed(&mut state, shelf.file_name(), Pending::Keys(keys));
    }
}
