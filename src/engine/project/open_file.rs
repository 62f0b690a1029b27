//! Open files, which behave as C's do, but for one thing: an error before `close` leaves the last good file.
//!
//! A handle buffers what is written until it is flushed, closed, read or moved, or the game's turn ends. A turn is a
//! frame, or anything else that the engine runs. A file that is being rewritten is a draft in the store until then, so
//! the disk never holds half of a turn's work, and what it held before is remembered until `flush` or `close`.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::mem;
use std::sync::Arc;

use slab::Slab;

use super::GamePath;
use super::saved::{self, Saved};
use crate::engine::storage::{Bytes, MAX_FILE_BYTES, overwrite};

/// A file that has been left alone for this many turns counts as finished, closed or not, when an error occurs elsewhere.
const TURNS_TO_FINISH: u64 = 60;

/// The most that handles keep of files that have been removed. A file beyond it becomes empty.
const MAX_REMOVED_BYTES: usize = 4 * MAX_FILE_BYTES;

#[derive(Clone, Copy, Default)]
pub struct Access {
    pub read: bool,
    pub write: bool,
    pub append: bool,
    pub truncate: bool,
}

/// Names a handle until [`Saved::close`].
#[derive(Clone, Copy)]
pub struct OpenFile {
    id: u64,
    node: usize,
    pub access: Access,
}

/// One file, whatever it comes to be called, as all the handles on it share it.
#[derive(Clone, Default)]
struct Node {
    /// `None` once the file has been removed or replaced, or its game has ended.
    path: Option<GamePath>,
    /// What it holds while there is no saved file at `path`.
    unsaved: Bytes,
    /// The last handle to have begun rewriting it.
    rewriter: u64,
    /// While that one is at work: the saved file as it was before, if there was one.
    last_good: Option<Option<Bytes>>,
    handles: usize,
}

#[derive(Clone)]
struct Handle {
    file: OpenFile,
    opened_in: u64,
    /// The length of the saved file when it was opened, which the handle may come to keep.
    first_length: usize,
    /// Where the buffer starts, unless the handle appends. A seek may take it far past what a file can hold.
    position: u64,
    buffer: Vec<u8>,
    /// Set from an error until the handle is next used: the file as the handle had left it, if that has been taken back.
    abandoned: Option<Option<Bytes>>,
    /// The game has let go of it, and it waits only for the end of the turn.
    is_closed: bool,
}

/// The open files of one game.
#[derive(Clone, Default)]
pub(super) struct OpenFiles {
    nodes: Slab<Node>,
    by_path: HashMap<GamePath, usize>,
    handles: BTreeMap<u64, Handle>,
    /// The handles that have been used to write in this turn.
    busy: BTreeSet<u64>,
    /// Those that earlier turns have left part-way through a rewrite, each with the last such turn.
    unfinished: BTreeMap<u64, u64>,
    turn: u64,
    last_id: u64,
}

impl OpenFiles {
    pub fn is_open(&self, path: &GamePath) -> bool {
        self.by_path.contains_key(path)
    }

    /// The file has been removed or replaced, and its handles keep `bytes`.
    pub fn detach(&mut self, path: &GamePath, bytes: Option<Bytes>) {
        let Some(node) = self.by_path.remove(path) else { return };
        let removed = self.nodes.iter().filter(|(_, node)| node.path.is_none());
        let kept: usize = removed.map(|(_, node)| node.unsaved.len()).sum();
        let node = &mut self.nodes[node];
        (node.path, node.last_good) = (None, None);
        if let Some(bytes) = bytes {
            node.unsaved = if kept + bytes.len() <= MAX_REMOVED_BYTES { bytes } else { Bytes::default() };
        }
    }

    /// The handles stay open, and write to nothing.
    pub fn detach_all(&mut self) {
        self.unfinished.clear();
        self.by_path.clear();
        self.nodes.iter_mut().for_each(|(_, node)| (node.path, node.last_good) = (None, None));
    }

    pub fn renamed(&mut self, from: &GamePath, to: &GamePath, replaced: Option<Bytes>) {
        self.detach(to, replaced.clone());
        if let Some(node) = self.by_path.remove(from) {
            self.nodes[node].path = Some(to.clone());
            self.nodes[node].last_good.iter_mut().for_each(|last_good| last_good.clone_from(&replaced));
            self.by_path.insert(to.clone(), node);
        }
    }

    /// The file has been written whole, and so is good as it is.
    pub fn replaced(&mut self, path: &GamePath) {
        self.by_path.get(path).into_iter().for_each(|node| self.nodes[*node].last_good = None);
    }

    fn handle(&mut self, file: OpenFile) -> &mut Handle {
        self.handles.get_mut(&file.id).expect("the file is open")
    }

    fn is_rewriting(&self, file: OpenFile) -> bool {
        self.nodes[file.node].rewriter == file.id && self.nodes[file.node].last_good.is_some()
    }

    fn begin_rewrite(&mut self, file: OpenFile, old: Option<Bytes>) {
        let node = &mut self.nodes[file.node];
        let other = mem::replace(&mut node.rewriter, file.id);
        // What another handle has begun in this turn is no good file yet.
        if !self.busy.contains(&other) || node.last_good.is_none() {
            node.last_good = Some(old);
        }
    }

    fn forget(&mut self, file: OpenFile) {
        self.handles.remove(&file.id);
        self.unfinished.remove(&file.id);
        self.nodes[file.node].handles -= 1;
        if self.nodes[file.node].handles == 0 {
            self.nodes.remove(file.node).path.map(|path| self.by_path.remove(&path));
        }
    }
}

/// Turns.
impl Saved {
    /// Saves what the turn has written.
    pub fn end_turn(&mut self) {
        let turn = self.open.turn;
        self.open.turn += 1;
        self.open.unfinished.retain(|_, last| turn - *last < TURNS_TO_FINISH);
        for id in mem::take(&mut self.open.busy) {
            let Handle { file, is_closed, ref abandoned, .. } = self.open.handles[&id];
            let is_overtaken = file.access.truncate && self.open.nodes[file.node].rewriter != id;
            if !is_overtaken && abandoned.is_none() {
                if let Err(cause) = self.drain(file) {
                    self.store().notice(format!("cannot save {}: {cause}", self.name(file)));
                }
                self.settle(file);
                if self.open.is_rewriting(file) {
                    self.open.unfinished.insert(id, turn);
                }
            }
            if is_closed {
                self.open.forget(file);
            }
        }
    }

    /// Whether an earlier turn has left a file part-way through a rewrite.
    pub fn has_unfinished(&self) -> bool {
        !self.open.unfinished.is_empty()
    }

    /// Takes back what a turn that has failed was writing. The handles that the game can no longer reach should have
    /// been closed, since it had finished with those.
    pub fn fail_turn(&mut self) {
        let ids = mem::take(&mut self.open.unfinished).into_keys().chain(self.open.busy.iter().copied());
        let files: Vec<OpenFile> = ids.map(|id| self.open.handles[&id].file).collect();
        for file in &files {
            if self.open.is_rewriting(*file) || self.open.handles[&file.id].opened_in == self.open.turn {
                self.abandon(*file);
            }
        }
        files.into_iter().for_each(|file| self.keep_aside(file));
    }
}

/// Handles.
impl Saved {
    /// `original` is the game's own file, which shows if there is no saved one.
    pub(super) fn open(
        &mut self,
        path: &GamePath,
        access: Access,
        original: Option<Vec<u8>>,
    ) -> Result<OpenFile, String> {
        let old = self.load(path)?;
        if access.truncate {
            self.change(path, |store, name| store.draft(name, Bytes::default()))?;
        } else if old.is_none() && original.is_none() {
            self.change(path, |store, name| store.create(name))?;
        }
        let first_length = old.as_ref().map_or(0, |old| old.len());
        let length = if access.truncate { 0 } else { original.as_ref().map_or(first_length, Vec::len) };

        let open = &mut self.open;
        let new_node = || open.nodes.insert(Node { path: Some(path.clone()), ..Node::default() });
        let node = *open.by_path.entry(path.clone()).or_insert_with(new_node);
        open.nodes[node].handles += 1;
        open.last_id += 1;
        let file = OpenFile { id: open.last_id, node, access };
        let position = if access.append && !access.read { length as u64 } else { 0 };
        let (buffer, abandoned, is_closed) = Default::default();
        let handle = Handle { file, opened_in: open.turn, first_length, position, buffer, abandoned, is_closed };
        open.handles.insert(file.id, handle);
        if access.truncate {
            open.begin_rewrite(file, old);
            open.busy.insert(file.id);
        } else if let Some(original) = original {
            open.nodes[node].unsaved = original.into();
        }
        Ok(file)
    }

    /// Lets go of a handle. What it has not flushed is saved at the end of the turn, unless that fails.
    pub fn close(&mut self, file: OpenFile) {
        if self.open.busy.contains(&file.id) {
            self.open.handle(file).is_closed = true;
        } else {
            self.open.forget(file);
        }
    }

    pub fn name(&self, file: OpenFile) -> String {
        self.path(file).map_or("a removed file".into(), |path| path.to_string())
    }

    /// The memory that the handle may hold.
    pub fn weight(&self, file: OpenFile) -> usize {
        let Handle { buffer, first_length, .. } = &self.open.handles[&file.id];
        // Not the buffer's capacity, which differs in a copy.
        buffer.len().next_power_of_two() + self.open.nodes[file.node].unsaved.len().max(*first_length)
    }

    /// The file's bytes and the handle's position, for a read that [`Saved::advance`] ends.
    pub fn look(&mut self, file: OpenFile) -> Result<(Bytes, u64), String> {
        self.catch_up(file)?;
        Ok((self.bytes(file)?, self.open.handle(file).position))
    }

    pub fn advance(&mut self, file: OpenFile, bytes: usize) {
        self.open.handle(file).position += bytes as u64;
    }

    pub fn write(&mut self, file: OpenFile, text: &[u8]) -> Result<(), String> {
        self.resume(file)?;
        let start = if file.access.append { self.bytes(file)?.len() as u64 } else { self.open.handle(file).position };
        let buffer = &mut self.open.handle(file).buffer;
        if start.saturating_add((buffer.len() + text.len()) as u64) > MAX_FILE_BYTES as u64 {
            return Err(format!("a saved file may hold at most {} MB", MAX_FILE_BYTES >> 20));
        }
        buffer.extend_from_slice(text);
        Ok(())
    }

    /// Moves to where `target` says, which is given the position and the length. It may refuse.
    pub fn seek(
        &mut self,
        file: OpenFile,
        target: impl FnOnce(u64, u64) -> Option<u64>,
    ) -> Result<Option<u64>, String> {
        let (bytes, position) = self.look(file)?;
        Ok(target(position, bytes.len() as u64).inspect(|position| self.open.handle(file).position = *position))
    }

    /// Makes the file, as it now is, the last good one.
    pub fn flush(&mut self, file: OpenFile) -> Result<(), String> {
        if !file.access.write {
            return Ok(());
        }
        self.catch_up(file).inspect_err(|_| self.abandon(file))?;
        self.settle(file);
        if self.open.is_rewriting(file) {
            self.open.nodes[file.node].last_good = None;
        }
        self.open.busy.remove(&file.id);
        Ok(())
    }

    /// Takes back what the handle has not flushed, unless and until it is used again.
    pub fn abandon(&mut self, file: OpenFile) {
        let Some(path) = self.path(file).filter(|_| self.open.handle(file).abandoned.is_none()) else { return };
        let is_new = self.open.handle(file).opened_in == self.open.turn;
        let last_good = self.open.is_rewriting(file).then(|| self.open.nodes[file.node].last_good.take());
        let Some(last_good) = last_good.flatten() else {
            // A log that has been open for a while keeps its last lines, which are the ones that explain the error.
            return self.open.handle(file).abandoned = is_new.then_some(None);
        };
        self.open.handle(file).abandoned = Some(self.bytes(file).ok());
        match last_good {
            // It fitted before. If it does not now, the file is at least still there.
            Some(bytes) => drop(self.change(&path, |store, name| store.write(name, bytes.to_vec()))),
            None => self.erase(&path),
        }
        if !is_new {
            self.keep_aside(file);
        }
    }

    /// Keeps what was taken back, where the author can find it.
    fn keep_aside(&self, file: OpenFile) {
        let Handle { abandoned, buffer, position, .. } = &self.open.handles[&file.id];
        let (Some(path), Some(Some(bytes))) = (self.path(file), abandoned) else { return };
        let mut bytes = bytes.to_vec();
        if !buffer.is_empty() {
            overwrite(&mut bytes, *position as usize, buffer);
        }
        let (store, name) = (self.store(), saved::key(&path).unwrap_or_default());
        if let Some(Ok(Some(kept))) = (!bytes.is_empty()).then(|| store.keep_aside(Some("unfinished"), &name, &bytes)) {
            let kept = kept.display();
            store.notice(format!(
                "{path} was still open at the error, so it is as it was before; what was written is in {kept}"
            ));
        }
    }

    /// Called before each use.
    fn resume(&mut self, file: OpenFile) -> Result<(), String> {
        if !file.access.write {
            return Ok(());
        }
        self.open.busy.insert(file.id);
        if let Some(Some(bytes)) = self.open.handle(file).abandoned.take()
            && let Some(path) = self.path(file)
        {
            self.open.begin_rewrite(file, self.load(&path)?);
            self.change(&path, |store, name| store.draft(name, bytes))?;
        }
        Ok(())
    }

    fn catch_up(&mut self, file: OpenFile) -> Result<(), String> {
        self.resume(file).and_then(|()| self.drain(file))
    }

    fn drain(&mut self, file: OpenFile) -> Result<(), String> {
        let text = mem::take(&mut self.open.handle(file).buffer);
        if text.is_empty() {
            return Ok(());
        }
        let (length, position) = (self.bytes(file)?.len(), &mut self.open.handle(file).position);
        let start = if file.access.append { length } else { *position as usize };
        *position = (start + text.len()) as u64;
        let Some(path) = self.path(file) else {
            overwrite(Arc::make_mut(&mut self.open.nodes[file.node].unsaved), start, &text);
            return Ok(());
        };
        let (old, node) = (self.load(&path)?, &self.open.nodes[file.node]);
        let unsaved = old.is_none().then(|| node.unsaved.clone());
        if (start != length || old.is_none() && !file.access.append) && node.last_good.is_none() {
            self.open.begin_rewrite(file, old);
        } else {
            drop(old);
        }
        self.change(&path, |store, name| {
            unsaved.into_iter().try_for_each(|unsaved| store.draft(name, unsaved))?;
            store.write_at(name, start, &text)
        })
    }

    fn settle(&self, file: OpenFile) {
        self.path(file).iter().flat_map(saved::key).for_each(|name| self.store().settle(&name));
    }

    fn bytes(&self, file: OpenFile) -> Result<Bytes, String> {
        let node = &self.open.nodes[file.node];
        let saved = node.path.as_ref().map(|path| self.load(path)).transpose()?.flatten();
        Ok(saved.unwrap_or_else(|| node.unsaved.clone()))
    }

    fn path(&self, file: OpenFile) -> Option<GamePath> {
        self.open.nodes[file.node].path.clone()
    }
}
