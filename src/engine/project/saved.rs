//! The files that a game has saved, by the paths that it knows them by.

use std::collections::HashMap;

use super::listing::Listing;
use super::open_file::OpenFiles;
use super::{Entry, GamePath, Root};
use crate::engine::storage::{Bytes, Store};

const FOLDERS: [(Root, &str); 2] = [(Root::Project, "files/"), (Root::Documents, "documents/")];

/// Every change to the store's files goes through here, which keeps the listings and the open files true to it.
#[derive(Clone)]
pub struct Saved {
    store: Store,
    listings: HashMap<GamePath, Listing>,
    /// Goes up whenever a listing changes.
    version: u64,
    pub(super) open: OpenFiles,
}

impl Saved {
    pub fn new(store: Store) -> Saved {
        let (listings, version, open) = Default::default();
        let mut saved = Saved { store, listings, version, open };
        saved.paths().iter().for_each(|path| saved.list(path));
        saved
    }

    /// For a new game. The last one's open files are saved, and then write to nothing.
    pub(super) fn begin_again(&mut self, store: Store) {
        self.end_turn();
        self.open.detach_all();
        *self = Saved { open: std::mem::take(&mut self.open), ..Saved::new(store) };
    }

    pub fn store(&self) -> &Store {
        &self.store
    }

    /// Goes on in another store, which must hold the same files.
    pub fn move_to(&mut self, store: Store) {
        self.store = store;
    }

    pub fn paths(&self) -> Vec<GamePath> {
        let path = |name: &String| {
            FOLDERS.iter().find_map(|(root, folder)| Some(GamePath::top(*root).child(name.strip_prefix(folder)?)))
        };
        self.store().list().iter().filter_map(path).collect()
    }

    pub(super) fn listing(&self, folder: &GamePath) -> Option<&Listing> {
        self.listings.get(folder)
    }

    pub(super) fn version(&self) -> u64 {
        self.version
    }

    pub fn has(&self, path: &GamePath) -> bool {
        self.listing(&path.parent())
            .is_some_and(|listing| listing.get(path.name()).is_some_and(|entry| !entry.is_folder))
    }

    pub fn read(&self, path: &GamePath) -> Option<Vec<u8>> {
        self.store().read(&key(path).ok()?)
    }

    /// As [`Saved::read`], with no copy made now or next time.
    pub(super) fn load(&self, path: &GamePath) -> Result<Option<Bytes>, String> {
        key(path).map_or(Ok(None), |key| self.store().load(&key))
    }

    /// Has `write` make or change the file, which it is given the store's name for.
    pub(super) fn change(
        &mut self,
        path: &GamePath,
        write: impl FnOnce(&Store, &str) -> Result<(), String>,
    ) -> Result<(), String> {
        write(&self.store, &key(path)?).map(|()| self.list(path))
    }

    /// Handles that are open on it keep its bytes.
    pub fn remove(&mut self, path: &GamePath) {
        if self.has(path) {
            let bytes = self.open.is_open(path).then(|| self.load(path).ok().flatten());
            self.open.detach(path, bytes.flatten());
            self.erase(path);
        }
    }

    /// Handles that are open on it stay with the path.
    pub(super) fn erase(&mut self, path: &GamePath) {
        key(path).iter().for_each(|key| self.store().remove(key));
        self.unlist(path);
    }

    pub(super) fn rename(&mut self, from: &GamePath, to: &GamePath) -> Result<(), String> {
        let replaced = self.load(to)?;
        self.store().rename(&key(from)?, &key(to)?)?;
        self.unlist(from);
        self.list(to);
        self.open.renamed(from, to, replaced);
        Ok(())
    }

    fn list(&mut self, file: &GamePath) {
        if !self.has(file) {
            for (folder, entry) in steps_up(file) {
                self.listings.entry(folder).or_default().insert(entry);
            }
            self.version += 1;
        }
    }

    /// A folder goes with its last file.
    fn unlist(&mut self, file: &GamePath) {
        self.version += 1;
        let listings = &mut self.listings;
        for (folder, entry) in steps_up(file) {
            let Some(listing) = listings.get_mut(&folder) else { return };
            listing.remove(entry);
            if !listing.entries().is_empty() {
                return;
            }
            listings.remove(&folder);
        }
    }
}

/// Each folder above a file, innermost first, with its entry that leads there.
fn steps_up(file: &GamePath) -> impl Iterator<Item = (GamePath, Entry)> {
    let paths = std::iter::successors(Some(file.clone()), |path| Some(path.parent()));
    let paths = paths.take_while(|path| !path.relative().is_empty());
    paths.enumerate().map(|(step, path)| (path.parent(), Entry { name: path.name().into(), is_folder: step > 0 }))
}

/// The store's name for what is written to `path`.
pub(super) fn key(path: &GamePath) -> Result<String, String> {
    let folder = FOLDERS.iter().find(|(root, _)| *root == path.root() && !path.relative().is_empty());
    folder
        .map(|(_, folder)| format!("{folder}{}", path.relative()))
        .ok_or_else(|| "a game writes only its own files".into())
}
