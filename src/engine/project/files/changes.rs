//! Following the author's edits: which originals have changed, and which saved copies they have overtaken.

use std::collections::BTreeMap;
use std::path::Path;

use super::{Files, Seen};
use crate::engine::project::listing::Listing;
use crate::engine::project::{GamePath, Root, saved};
use crate::engine::storage::{Shelf, Value};

/// The files that a game has read, and the folders that it has looked in.
pub struct Reading(BTreeMap<GamePath, Seen>, BTreeMap<GamePath, u32>);

impl Reading {
    pub fn includes(&self, path: &GamePath) -> bool {
        self.0.contains_key(path) || self.1.contains_key(path)
    }
}

/// Leaves out what editors put beside a file as they save it.
pub(super) fn checksum_names(listing: &Listing) -> u32 {
    let is_lasting = |name: &str| {
        let is_temporary = |end: &str| ["tmp", "bak", "swp"].contains(&end) || !end.chars().all(char::is_alphanumeric);
        name.rsplit_once('.').is_some_and(|(_, end)| !is_temporary(end))
    };
    let entries = listing.entries().iter().filter(|entry| !entry.name.starts_with('.'));
    let names = entries.filter(|entry| entry.is_folder || is_lasting(&entry.name)).map(|entry| entry.name.as_str());
    crc32fast::hash(names.collect::<Vec<_>>().join("/").as_bytes())
}

impl Files {
    pub fn reading(&self) -> Reading {
        Reading(self.seen.borrow().clone(), self.folders.borrow().clone())
    }

    /// Follows the changes to what another run of the game has read, too.
    pub fn follow_too(&self, Reading(seen, folders): &Reading) {
        for (path, other) in seen {
            self.seen.borrow_mut().entry(path.clone()).or_insert_with(|| other.clone());
        }
        for (path, other) in folders {
            self.folders.borrow_mut().entry(path.clone()).or_insert(*other);
        }
    }

    /// Goes up with each read that a replay could not repeat once the file has changed.
    pub fn count_read(&self) -> usize {
        self.seen.borrow().len() + self.rereads.borrow().surprises
    }

    /// The folders looked in so far where files have come or gone. It follows [`Files::take_changed`].
    pub fn take_changed_folders(&self) -> Vec<GamePath> {
        let known = self.folders.take();
        let has_changed = |(folder, checksum): &(GamePath, u32)| checksum_names(&self.originals(folder)) != *checksum;
        known.into_iter().filter(has_changed).map(|(folder, _)| folder).collect()
    }

    /// The files read so far whose contents are no longer what was read. Each change is reported once.
    pub fn take_changed(&self) -> Vec<GamePath> {
        self.project.forget_listings();
        self.listings.borrow_mut().clear();
        self.last_listed.take();
        let stamp = |path: &GamePath| self.locate(path).and_then(|(volume, file)| volume.stamp(&file));
        let doubtful = |(path, seen): (&GamePath, &Seen)| {
            (seen.stamp.is_none() || seen.stamp != stamp(path)).then(|| (path.clone(), seen.checksum))
        };
        let doubtful: Vec<_> = self.seen.borrow().iter().filter_map(doubtful).collect();
        let mut changed = Vec::new();
        for (path, checksum) in doubtful {
            // A file that is missing or empty is probably halfway through being saved.
            let Some((_, now)) = self.fetch(&path).ok().filter(|(bytes, _)| !bytes.is_empty()) else {
                continue;
            };
            if now.checksum != checksum {
                self.rereads.borrow_mut().set(&path, None);
                changed.push(path.clone());
            }
            self.seen.borrow_mut().insert(path, now);
        }
        changed
    }

    /// Whether the game has read, or tried to read, this file on disk.
    pub fn has_read(&self, file: &Path) -> bool {
        let is_it = |(volume, name): (&crate::engine::project::Volume, String)| {
            volume.location().is_some_and(|top| same_file::is_same_file(top.join(name), file).unwrap_or(false))
        };
        self.seen.borrow().keys().filter_map(|path| self.locate(path)).any(is_it)
    }

    /// Whether a change to this file of the source folder could matter: the game has read it, or it has come or gone in
    /// a folder where the game has looked.
    pub fn would_notice(&self, file: &Path) -> bool {
        let inside = self.project.source.location().and_then(|top| file.strip_prefix(top).ok());
        let Some(Ok(path)) = inside.map(|inside| GamePath::top(Root::Project).join(&inside.to_string_lossy())) else {
            return false;
        };
        let was_there = self.listings.borrow().get(&path.parent()).map(|listing| listing.get(path.name()).is_some());
        was_there.is_some_and(|was_there| was_there != file.exists())
            || path.relative() == self.project.config_file()
            || self.seen.borrow().contains_key(&path)
            || file.is_file() && self.seen.borrow().keys().any(|read| self.is_link_to(read, file))
    }

    /// Unlike [`Files::has_read`], this opens nothing: the watcher gets an event for each file that is opened.
    fn is_link_to(&self, path: &GamePath, file: &Path) -> bool {
        let real = self.locate(path).and_then(|(volume, name)| volume.location()?.join(name).canonicalize().ok());
        real.is_some_and(|real| real == file)
    }

    /// The saved files that are read in place of one of the game's own.
    pub fn hiding(&self) -> Vec<GamePath> {
        self.saved().paths().into_iter().filter(|path| self.has_original(path)).collect()
    }

    /// Whether the author has edited the original since the game saved over it.
    fn is_overtaken(&self, path: &GamePath) -> bool {
        let (store, Ok(name), Some(checksum)) = (self.store(), saved::key(path), self.checksum(path)) else {
            return false;
        };
        if let Some(noted) = store.get(Shelf::Originals, name.as_bytes()) {
            return *noted != checksum;
        }
        let edited = self.locate(path).and_then(|(volume, file)| volume.stamp(&file)).map(|(time, _)| time);
        edited > store.written_at(&name)
    }

    /// Sets aside each saved copy that an edit has overtaken, and gives their paths.
    pub fn yield_to_edits(&self) -> Vec<GamePath> {
        let store = self.store();
        let set_aside = |path: &GamePath| {
            let (Ok(name), Some(bytes)) = (saved::key(path), self.written(path)) else { return false };
            let has_news = self.read_original(path).is_ok_and(|original| original != bytes);
            let kept = if has_news { store.keep_aside(None, &name, &bytes) } else { Ok(None) };
            let edited = format!("{path} has been edited since the game saved it");
            match kept {
                Ok(kept) => kept.iter().for_each(|kept| {
                    store.notice(format!("{edited}, so the saved copy was set aside as {}", kept.display()));
                }),
                Err(error) => {
                    store.notice(format!("{edited}, but the saved copy cannot be set aside: {error}"));
                    return false;
                }
            }
            self.remove(path);
            true
        };
        let (overtaken, current): (Vec<_>, Vec<_>) =
            self.hiding().into_iter().partition(|path| self.is_overtaken(path));
        current.iter().for_each(|path| self.note_original(path));
        overtaken.into_iter().filter(set_aside).collect()
    }

    /// Makes the saved file at `path` count as newer than the original is now.
    pub fn note_original(&self, path: &GamePath) {
        let (store, Ok(name), checksum) = (self.store(), saved::key(path), self.checksum(path)) else { return };
        if store.get(Shelf::Originals, name.as_bytes()).as_deref() != checksum.as_ref() {
            // If the saves are full, the files' times decide.
            let _ = store.set(Shelf::Originals, name.as_bytes(), checksum);
        }
    }

    /// Of the original, as this game has seen it.
    fn checksum(&self, path: &GamePath) -> Option<Value> {
        if !self.has_original(path) {
            return None;
        }
        if !self.seen.borrow().contains_key(path) {
            self.read_original(path).ok()?;
        }
        self.seen.borrow().get(path).map(|seen| Value::Integer(seen.checksum.into()))
    }
}
