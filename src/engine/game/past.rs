//! A game's recent past, with which a frame that failed is taken back, so that a mended game has nothing half done.
//!
//! A game that an author is at work on keeps a recent snapshot and the input since. The moment before any frame is a
//! restore and a short replay away. A tool that keeps all of these checkpoints and all of the input can go back to any
//! frame.

use std::rc::Rc;

use super::{Game, Snapshot};
use crate::engine::api::input::{Feed, Turn};
use crate::engine::api::sound::Player;
use crate::engine::audio::Speakers;
use crate::engine::error::Error;
use crate::engine::project::Rereading;
use crate::engine::script::Mode;

/// Frames between snapshots, and how many more for each megabyte of heap, which makes one costlier.
const INTERVAL: usize = 30;
const INTERVAL_PER_MB: usize = 2;
/// Beyond this, a snapshot takes so much of a frame's time that each further megabyte counts for more.
const LARGE_HEAP_MB: usize = 32;
const INTERVAL_PER_LARGE_MB: usize = 10;
/// A game with a larger heap is not copied.
const MAX_HEAP_MB: usize = 256;

/// Does again what a console has done since some frames failed. It is given their input.
pub type Redo = Rc<dyn Fn(&mut Game, &[Turn])>;

/// A snapshot with no past of its own.
#[derive(Clone)]
pub struct Checkpoint {
    pub snapshot: Rc<Snapshot>,
    /// Whether a replay from the one before leads here for certain.
    pub follows: bool,
}

#[derive(Clone, Default)]
pub(super) struct Past {
    snapshot: Option<Rc<Snapshot>>,
    /// Whether something has happened since that a replay might not repeat.
    is_stale: bool,
    files_read: usize,
    /// The input of each frame since.
    frames: Vec<Turn>,
    /// How many of the last of those have failed.
    failures: usize,
    lines: Vec<Redo>,
}

/// What the last step has added to the past.
#[derive(Default)]
pub struct Progress {
    pub turn: Turn,
    pub checkpoints: Vec<Checkpoint>,
}

impl Game {
    /// How many frames the run has had.
    pub fn position(&self) -> u64 {
        self.runtime.state::<Feed>().frames()
    }

    /// It has none unless an author is at work on it, or if its heap is too large.
    pub fn has_checkpoint(&self) -> bool {
        self.past.snapshot.is_some()
    }

    pub fn take_progress(&mut self) -> Progress {
        std::mem::take(&mut self.progress)
    }

    /// Says that the game has been changed by something other than its input.
    pub fn note_change(&mut self) {
        self.past.is_stale = true;
    }

    /// As [`Game::note_change`], for a line at a console, which may mend a frame that has failed.
    pub fn note_line(&mut self, redo: Redo) {
        self.note_change();
        self.past.lines.extend((self.past.failures > 0).then_some(redo));
    }

    /// If the last frames failed, makes the game what it was before them, with their input waiting again. Whatever has
    /// been typed at a console since is done again.
    pub fn undo_failed_frames(&mut self) {
        if self.past.failures == 0 {
            return;
        }
        let Past { snapshot, mut frames, failures, lines, .. } = std::mem::take(&mut self.past);
        let Some(snapshot) = snapshot else { return };
        let failed = frames.split_off(frames.len() - failures);
        let (queued, error) = (self.runtime.state::<Feed>().take_queued(), self.run.error.clone());
        self.go_back(&snapshot);
        self.quietly(|game| {
            frames.into_iter().for_each(|turn| drop(game.repeat_frame(turn)));
            lines.iter().for_each(|redo| redo(game, &failed));
        });
        failed.into_iter().flat_map(|turn| turn.events).chain(queued).for_each(|event| self.send(event));
        self.note_change();
        self.run.error = error;
    }

    /// Undoes the failed frames if a line has been typed since, which may have mended them. With nothing changed they
    /// could only fail again, and so the game goes on from where it stopped.
    pub fn undo_if_mended(&mut self) {
        if !self.past.lines.is_empty() {
            self.undo_failed_frames();
        }
    }

    /// Restores one of this game's checkpoints, with no input waiting.
    pub fn go_back(&mut self, checkpoint: &Rc<Snapshot>) {
        self.restore(checkpoint).expect("the checkpoint is this game's");
        self.runtime.state::<Feed>().take_queued();
        let files_read = self.runtime.files.count_read();
        self.past = Past { snapshot: Some(checkpoint.clone()), files_read, ..Past::default() };
    }

    /// Runs a frame on the input that it had before. It leaves no checkpoint.
    pub fn repeat_frame(&mut self, turn: Turn) -> Result<(), Error> {
        self.runtime.state::<Feed>().repeat(turn);
        self.runtime.files.rereading.set(Rereading::Repeats);
        let result = self.run_frame();
        self.runtime.files.rereading.set(Rereading::Keeps);
        result
    }

    /// Nothing that the game prints or plays during `work` is seen or heard.
    pub fn quietly<T>(&mut self, work: impl FnOnce(&mut Game) -> T) -> T {
        let was_muted = self.output.is_muted.replace(true);
        self.hear_on(None);
        let result = work(self);
        self.output.is_muted.set(was_muted);
        self.hear_on(self.speakers.clone());
        result
    }

    /// A restored or restarted game has the speakers unless it is running quietly.
    pub(super) fn hear_on(&self, speakers: Option<Speakers>) {
        self.runtime.state::<Player>().speakers = speakers.filter(|_| !self.output.is_muted.get());
    }

    /// Makes the game as it is now the start of its recent past, unless its heap is too large.
    pub fn checkpoint(&mut self) -> Option<Checkpoint> {
        // The last one lasts until this has shared what it can with it.
        let last = std::mem::take(&mut self.past);
        self.runtime.files.rereading.set(Rereading::Keeps);
        // A replay would read a file as it is by then.
        let files_read = self.runtime.files.count_read();
        let follows = last.snapshot.is_some() && !last.is_stale && last.files_read == files_read;
        let snapshot = (self.runtime.lua_bytes() >> 20 <= MAX_HEAP_MB).then(|| Rc::new(self.snapshot()))?;
        self.past = Past { snapshot: Some(snapshot.clone()), files_read, ..Past::default() };
        Some(Checkpoint { snapshot, follows })
    }

    /// After a frame, its picture is still a short list and not yet pixels, and so that is when one falls due.
    pub(super) fn checkpoint_if_due(&mut self) {
        let (past, megabytes) = (&self.past, self.runtime.lua_bytes() >> 20);
        let interval =
            INTERVAL + INTERVAL_PER_MB * megabytes + INTERVAL_PER_LARGE_MB * megabytes.saturating_sub(LARGE_HEAP_MB);
        let is_due = past.snapshot.is_none()
            || past.is_stale
            || past.files_read != self.runtime.files.count_read()
            || past.frames.len() >= interval;
        let is_authors = self.options.reloadable || self.options.has_window && self.options.mode != Mode::Shipped;
        if is_authors && past.failures == 0 && is_due {
            let checkpoint = self.checkpoint();
            self.progress.checkpoints.extend(checkpoint);
        }
    }

    pub(super) fn add_to_past(&mut self, has_succeeded: bool) {
        let past = &mut self.past;
        past.frames.extend(past.snapshot.is_some().then(|| self.progress.turn.clone()));
        past.is_stale |= past.failures > 0;
        past.failures = if has_succeeded { 0 } else { past.frames.len().min(past.failures + 1) };
    }
}
