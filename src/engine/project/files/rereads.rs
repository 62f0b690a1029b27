//! What a game got from the files that it has read more than once, so that a replay of its past gets the same.
//!
//! A first read needs no copy, since a checkpoint follows it.

use std::collections::HashMap;
use std::sync::Arc;

use crate::engine::payload::Payload;
use crate::engine::project::GamePath;

/// What a game does about a file that it reads again.
#[derive(Clone, Copy, Default, PartialEq)]
pub enum Rereading {
    /// It has no past to replay.
    #[default]
    Forgets,
    Keeps,
    /// It is replaying a frame, and gets what it got then.
    Repeats,
}

#[derive(Clone, Default)]
pub(super) struct Rereads {
    files: HashMap<GamePath, Arc<[u8]>>,
    /// How many times a read has given something other than what was kept.
    pub surprises: usize,
}

impl Rereads {
    pub fn get(&self, path: &GamePath) -> Option<&[u8]> {
        self.files.get(path).map(|bytes| &**bytes)
    }

    pub fn set(&mut self, path: &GamePath, bytes: Option<&[u8]>) {
        if self.get(path) == bytes {
            return;
        }
        self.surprises += 1;
        match bytes {
            Some(bytes) => drop(self.files.insert(path.clone(), bytes.into())),
            None => drop(self.files.remove(path)),
        }
    }

    pub fn payloads(&self) -> impl Iterator<Item = Payload> {
        self.files.values().map(|bytes| Payload::at(bytes.as_ptr().addr(), bytes.len()))
    }
}
