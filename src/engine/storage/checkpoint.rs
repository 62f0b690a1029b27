//! A store as it was at one moment, which shares every value and file that has not changed since.

use std::collections::{BTreeMap, BTreeSet};
use std::mem;
use std::sync::Arc;

use super::Store;
use super::contents::{Contents, File, Shelf};
use super::format::Entries;
use super::writer::Pending;
use crate::engine::payload::Payload;

pub struct Checkpoint {
    contents: Contents,
    drafts: BTreeMap<String, Option<File>>,
}

impl Checkpoint {
    pub fn payloads(&self, payloads: &mut Vec<Payload>) {
        self.contents.payloads(payloads);
    }
}

impl Store {
    /// The first one reads the files that are only on the disk, where they may be replaced.
    pub fn checkpoint(&self) -> Checkpoint {
        let on_disk = |(name, file): (&String, &File)| matches!(file, File::OnDisk { .. }).then(|| name.clone());
        let unread: Vec<String> = self.state().contents.files().filter_map(on_disk).collect();
        // The game hears of one that cannot be read when it asks for it.
        unread.iter().for_each(|name| drop(self.load(name)));
        let state = self.state();
        Checkpoint { contents: state.contents.clone(), drafts: state.drafts.clone() }
    }

    /// Holds what it held then. The disk follows, in just the keys and files that differ.
    pub fn go_back(&self, checkpoint: &Checkpoint) {
        let mut state = self.state();
        let later = mem::replace(&mut state.contents, checkpoint.contents.clone());
        let later_drafts = mem::replace(&mut state.drafts, checkpoint.drafts.clone());
        for shelf in Shelf::ALL {
            let (then, now) = (checkpoint.contents.shelf(shelf), later.shelf(shelf));
            let keys = differing_keys(then, now);
            if !keys.is_empty() || then.is_some() != now.is_some() {
                self.shared().changed(&mut state, shelf.file_name(), Pending::Keys(keys));
            }
        }
        for name in checkpoint.contents.files().chain(later.files()).map(|(name, _)| name) {
            let on_disk = later_drafts.get(name).map_or_else(|| later.file(name), Option::as_ref);
            let is_same = match (state.settled(name), on_disk) {
                (Some(then), Some(now)) => then.is(now),
                (then, now) => then.is_none() && now.is_none(),
            };
            if !is_same {
                self.shared().changed(&mut state, name, Pending::Whole);
            }
        }
    }
}

fn differing_keys(one: Option<&Entries>, other: Option<&Entries>) -> BTreeSet<Vec<u8>> {
    let value = |entries: Option<&Entries>, key: &Vec<u8>| entries?.get(key).map(Arc::as_ptr);
    let keys = one.into_iter().chain(other).flat_map(Entries::keys);
    keys.filter(|key| value(one, key) != value(other, key)).cloned().collect()
}
