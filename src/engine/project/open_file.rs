//! Open files, which behave as C's do, but for one thing: an error before `close` leaves the last good file.
//!
//! A handle buffers what is written until it is flushed, closed, read or moved, or the game's turn ends. A turn is a
//! frame, or anything else that the engine runs. A file that is being rewritten is a draft in the store until then, so
//! the disk never holds half of a turn's work, and what it held before is remembered until `flush` or `close`.

use std::cell::{Cell, RefCell};
use std::collections::{BTreeMap, HashMap};
use std::mem;
use std::rc::{Rc, Weak};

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

/// One file, whatever it comes to be called, as all the handles on it share it.
struct Node {
    /// `None` once the file has been removed or replaced.
    path: RefCell<Option<GamePath>>,
    /// What it holds while there is no saved file at `path`.
    unsaved: RefCell<Bytes>,
    /// The last handle to have begun rewriting it.
    rewriter: Cell<u64>,
    /// While that one is at work: the saved file as it was before, if there was one.
    last_good: RefCell<Option<Option<Bytes>>>,
}

/// The open files of one game.
#[derive(Default)]
pub struct OpenFiles {
    nodes: RefCell<HashMap<GamePath, Weak<Node>>>,
    removed: RefCell<Vec<Weak<Node>>>,
    /// The handles that have been used to write in this turn, in the order of their opening.
    busy: RefCell<BTreeMap<u64, Rc<OpenFile>>>,
    /// Those that earlier turns have left part-way through a rewrite, each with the last such turn.
    unfinished: RefCell<BTreeMap<u64, (u64, Weak<OpenFile>)>>,
    turn: Cell<u64>,
    last_id: Cell<u64>,
}

impl OpenFiles {
    fn take_node(&self, path: &GamePath) -> Option<Rc<Node>> {
        self.nodes.borrow_mut().remove(path)?.upgrade()
    }

    /// The file has been removed or replaced, and its handles keep what `bytes` gives.
    pub(super) fn detach(&self, path: &GamePath, bytes: impl FnOnce() -> Option<Bytes>) {
        let Some(node) = self.take_node(path) else { return };
        node.path.take();
        node.last_good.take();
        let Some(bytes) = bytes() else { return };
        let mut removed = self.removed.borrow_mut();
        removed.retain(|node| node.strong_count() > 0);
        let kept: usize = removed.iter().filter_map(Weak::upgrade).map(|node| node.unsaved.borrow().len()).sum();
        node.unsaved.replace(if kept + bytes.len() <= MAX_REMOVED_BYTES { bytes } else { Bytes::default() });
        removed.push(Rc::downgrade(&node));
    }

    pub(super) fn renamed(&self, from: &GamePath, to: &GamePath, replaced: Option<Bytes>) {
        self.detach(to, || replaced.clone());
        if let Some(node) = self.take_node(from) {
            node.path.replace(Some(to.clone()));
            node.last_good.borrow_mut().iter_mut().for_each(|last_good| last_good.clone_from(&replaced));
            self.nodes.borrow_mut().insert(to.clone(), Rc::downgrade(&node));
        }
    }

    /// The file has been written whole, and so is good as it is.
    pub(super) fn replaced(&self, path: &GamePath) {
        self.nodes.borrow().get(path).and_then(Weak::upgrade).iter().for_each(|node| drop(node.last_good.take()));
    }

    /// Saves what the turn has written, and gives what could not be saved.
    pub fn end_turn(&self) -> Vec<String> {
        let turn = self.turn.replace(self.turn.get() + 1);
        self.unfinished.borrow_mut().retain(|_, (last, _)| turn - *last < TURNS_TO_FINISH);
        let end = |file: Rc<OpenFile>| {
            let is_overtaken = file.access.truncate && file.node.rewriter.get() != file.id;
            if is_overtaken || file.abandoned.borrow().is_some() {
                return None;
            }
            let failure = file.drain().err();
            file.settle();
            if file.is_rewriting() {
                self.unfinished.borrow_mut().insert(file.id, (turn, Rc::downgrade(&file)));
            }
            Some(format!("cannot save {}: {}", file.name(), failure?))
        };
        self.busy.take().into_values().filter_map(end).collect()
    }

    /// Ends a turn that has failed. `collect` must drop the handles that the game can no longer reach, since it had
    /// finished with those.
    pub fn fail_turn(&self, collect: impl FnOnce()) {
        if !self.unfinished.borrow().is_empty() {
            collect();
        }
        let earlier = self.unfinished.take().into_values().filter_map(|(_, file)| file.upgrade());
        let files: Vec<_> = earlier.chain(self.busy.borrow().values().cloned()).collect();
        files
            .iter()
            .filter(|file| file.is_rewriting() || file.opened_in == self.turn.get())
            .for_each(|file| file.abandon());
        files.iter().for_each(|file| file.keep_aside());
    }
}

/// A handle.
pub struct OpenFile {
    saved: Weak<Saved>,
    node: Rc<Node>,
    id: u64,
    opened_in: u64,
    /// The length of the saved file when it was opened, which the handle may come to keep.
    first_length: usize,
    pub access: Access,
    /// Where the buffer starts, unless the handle appends.
    position: Cell<usize>,
    buffer: RefCell<Vec<u8>>,
    /// Set from an error until the handle is next used: the file as the handle had left it, if that has been taken back.
    abandoned: RefCell<Option<Option<Bytes>>>,
}

impl OpenFile {
    /// `original` is the game's own file, which shows if there is no saved one.
    pub(super) fn open(
        saved: &Rc<Saved>,
        path: &GamePath,
        access: Access,
        original: Option<Vec<u8>>,
    ) -> Result<Rc<Self>, String> {
        let (files, old) = (&saved.open, saved.load(path)?);
        let first_length = old.as_ref().map_or(0, |old| old.len());
        let mut nodes = files.nodes.borrow_mut();
        let node = nodes.get(path).and_then(Weak::upgrade).unwrap_or_else(|| {
            let (unsaved, rewriter, last_good) = Default::default();
            Rc::new(Node { path: RefCell::new(Some(path.clone())), unsaved, rewriter, last_good })
        });
        if nodes.len() == nodes.capacity() {
            nodes.retain(|_, node| node.strong_count() > 0);
        }
        nodes.insert(path.clone(), Rc::downgrade(&node));
        drop(nodes);
        files.last_id.update(|id| id + 1);
        let (position, buffer, abandoned) = Default::default();
        let (id, opened_in) = (files.last_id.get(), files.turn.get());
        let file = Rc::new(Self {
            saved: Rc::downgrade(saved),
            node,
            id,
            opened_in,
            first_length,
            access,
            position,
            buffer,
            abandoned,
        });

        if access.truncate {
            saved.change(path, |store, name| store.draft(name, Bytes::default()))?;
            file.begin_rewrite(old);
            files.busy.borrow_mut().insert(id, file.clone());
        } else if let Some(original) = original {
            file.node.unsaved.replace(original.into());
        } else if old.is_none() {
            saved.change(path, |store, name| store.create(name))?;
        }
        if access.append && !access.read {
            file.position.set(file.bytes()?.len());
        }
        Ok(file)
    }

    pub fn name(&self) -> String {
        self.node.path.borrow().as_ref().map_or("a removed file".into(), GamePath::to_string)
    }

    /// The memory that the handle may hold.
    pub fn weight(&self) -> usize {
        self.buffer.borrow().capacity() + self.node.unsaved.borrow().len().max(self.first_length)
    }

    /// Lets `read` take from the front of the bytes that follow the position.
    pub fn read<T>(self: &Rc<Self>, read: impl FnOnce(&mut &[u8]) -> T) -> Result<T, String> {
        self.catch_up()?;
        let bytes = self.bytes()?;
        let mut rest = bytes.get(self.position.get()..).unwrap_or_default();
        let available = rest.len();
        let result = read(&mut rest);
        self.position.update(|position| position + available - rest.len());
        Ok(result)
    }

    pub fn write(self: &Rc<Self>, text: &[u8]) -> Result<(), String> {
        self.resume()?;
        let start = if self.access.append { self.bytes()?.len() } else { self.position.get() };
        let mut buffer = self.buffer.borrow_mut();
        if start.saturating_add(buffer.len() + text.len()) > MAX_FILE_BYTES {
            return Err(format!("a saved file may hold at most {} MB", MAX_FILE_BYTES >> 20));
        }
        buffer.extend_from_slice(text);
        Ok(())
    }

    /// Moves to where `target` says, which is given the position and the length. It may refuse.
    pub fn seek(self: &Rc<Self>, target: impl FnOnce(usize, usize) -> Option<usize>) -> Result<Option<usize>, String> {
        self.catch_up()?;
        Ok(target(self.position.get(), self.bytes()?.len()).inspect(|position| self.position.set(*position)))
    }

    /// Makes the file, as it now is, the last good one. Closing is no more than this.
    pub fn flush(self: &Rc<Self>) -> Result<(), String> {
        if !self.access.write {
            return Ok(());
        }
        self.catch_up().inspect_err(|_| self.abandon())?;
        self.settle();
        if self.is_rewriting() {
            self.node.last_good.take();
        }
        self.saved.upgrade().iter().for_each(|saved| drop(saved.open.busy.borrow_mut().remove(&self.id)));
        Ok(())
    }

    /// Takes back what the handle has not flushed, unless and until it is used again.
    pub fn abandon(&self) {
        let Some((saved, path)) = self.place().filter(|_| self.abandoned.borrow().is_none()) else { return };
        let Some(last_good) = self.is_rewriting().then(|| self.node.last_good.take()).flatten() else {
            // A log that has been open for a while keeps its last lines, which are the ones that explain the error.
            let is_new = self.opened_in == saved.open.turn.get();
            return drop(self.abandoned.replace(is_new.then_some(None)));
        };
        self.abandoned.replace(Some(self.bytes().ok()));
        match last_good {
            // It fitted before. If it does not now, the file is at least still there.
            Some(bytes) => drop(saved.change(&path, |store, name| store.write(name, bytes.to_vec()))),
            None => saved.erase(&path),
        }
        if self.opened_in != saved.open.turn.get() {
            self.keep_aside();
        }
    }

    /// Keeps what was taken back, where the author can find it.
    fn keep_aside(&self) {
        let (Some((saved, path)), Some(Some(bytes))) = (self.place(), self.abandoned.borrow().clone()) else { return };
        let (mut bytes, buffer) = (bytes.to_vec(), self.buffer.borrow());
        if !buffer.is_empty() {
            overwrite(&mut bytes, self.position.get(), &buffer);
        }
        let (store, name) = (saved.store(), saved::key(&path).unwrap_or_default());
        if let Some(Ok(Some(kept))) = (!bytes.is_empty()).then(|| store.keep_aside(Some("unfinished"), &name, &bytes)) {
            let kept = kept.display();
            store.notice(format!(
                "{path} was still open at the error, so it is as it was before; what was written is in {kept}"
            ));
        }
    }

    /// Called before each use.
    fn resume(self: &Rc<Self>) -> Result<(), String> {
        let Some(saved) = self.saved.upgrade().filter(|_| self.access.write) else { return Ok(()) };
        saved.open.busy.borrow_mut().insert(self.id, self.clone());
        if let (Some(Some(bytes)), Some((_, path))) = (self.abandoned.take(), self.place()) {
            self.begin_rewrite(saved.load(&path)?);
            saved.change(&path, |store, name| store.draft(name, bytes))?;
        }
        Ok(())
    }

    fn catch_up(self: &Rc<Self>) -> Result<(), String> {
        self.resume().and_then(|()| self.drain())
    }

    fn drain(&self) -> Result<(), String> {
        let text = mem::take(&mut *self.buffer.borrow_mut());
        if text.is_empty() {
            return Ok(());
        }
        let length = self.bytes()?.len();
        let start = if self.access.append { length } else { self.position.get() };
        self.position.set(start + text.len());
        let Some((saved, path)) = self.place() else {
            overwrite(std::sync::Arc::make_mut(&mut self.node.unsaved.borrow_mut()), start, &text);
            return Ok(());
        };
        let old = saved.load(&path)?;
        let is_saved = old.is_some();
        if (start != length || !is_saved && !self.access.append) && self.node.last_good.borrow().is_none() {
            self.begin_rewrite(old);
        } else {
            drop(old);
        }
        saved.change(&path, |store, name| {
            if !is_saved {
                store.draft(name, self.node.unsaved.borrow().clone())?;
            }
            store.write_at(name, start, &text)
        })
    }

    fn settle(&self) {
        if let Some((saved, path)) = self.place() {
            saved::key(&path).iter().for_each(|name| saved.store().settle(name));
        }
    }

    fn begin_rewrite(&self, old: Option<Bytes>) {
        let other = self.node.rewriter.replace(self.id);
        // What another handle has begun in this turn is no good file yet.
        let is_under_way = self.saved.upgrade().is_some_and(|saved| saved.open.busy.borrow().contains_key(&other));
        let mut last_good = self.node.last_good.borrow_mut();
        if !is_under_way || last_good.is_none() {
            *last_good = Some(old);
        }
    }

    fn is_rewriting(&self) -> bool {
        self.node.rewriter.get() == self.id && self.node.last_good.borrow().is_some()
    }

    fn bytes(&self) -> Result<Bytes, String> {
        let saved = self.place().map(|(saved, path)| saved.load(&path)).transpose()?.flatten();
        Ok(saved.unwrap_or_else(|| self.node.unsaved.borrow().clone()))
    }

    /// There is none for a file that was removed, or that belongs to a game which has ended.
    fn place(&self) -> Option<(Rc<Saved>, GamePath)> {
        self.saved.upgrade().zip(self.node.path.borrow().clone())
    }
}
