//! Takes back a frame that failed, so that a game that has been mended has nothing half done.
//!
//! A game that can be reloaded keeps a recent snapshot and the input since. The moment before any frame is a restore and
//! a short replay away.

use std::rc::Rc;

use super::{Game, Snapshot};
use crate::engine::api::input::Feed;
use crate::engine::api::sound::Player;
use crate::engine::input::Event;

/// Frames between snapshots, and how many more for each megabyte of heap, which makes one costlier.
const INTERVAL: usize = 30;
const INTERVAL_PER_MB: usize = 2;
/// A game with a larger heap is not copied.
const MAX_HEAP_MB: usize = 256;

#[derive(Clone, Default)]
pub(super) struct Past {
    /// It has no past of its own.
    snapshot: Option<Rc<Snapshot>>,
    /// Whether something has happened since that a replay might not repeat.
    is_stale: bool,
    files_read: usize,
    /// The input of each frame since.
    frames: Vec<Vec<Event>>,
    /// How many of the last of those have failed.
    failures: usize,
    /// What has been typed at a console since they did.
    lines: Vec<String>,
}

impl Past {
    pub fn hear(&mut self, events: &[Event]) {
        if self.snapshot.is_some() {
            self.frames.push(events.to_vec());
        }
    }
}

impl Game {
    /// Says that the game has been changed by something other than its input.
    pub fn note_change(&mut self) {
        self.past.is_stale = true;
    }

    /// If the last frames failed, makes the game what it was before them, with their input waiting again. Whatever has
    /// been typed at a console since is done again.
    pub fn undo_failed_frames(&mut self) {
        if self.past.failures == 0 {
            return;
        }
        let Past { snapshot, mut frames, failures, lines, .. } = std::mem::take(&mut self.past);
        let Some(snapshot) = snapshot else { return };
        let mut waiting = frames.split_off(frames.len() - failures).concat();
        waiting.extend(self.runtime.state::<Feed>().take_queued());
        let error = self.run.error.clone();
        self.restore(&snapshot).expect("the snapshot is this game's");
        self.runtime.state::<Feed>().take_queued();

        let speakers = self.runtime.state::<Player>().speakers.take();
        self.output.is_muted.set(true);
        for events in frames {
            events.into_iter().for_each(|event| self.send(event));
            let result = super::lifecycle::step(self);
            let _ = self.settle(result);
        }
        lines.iter().for_each(|line| drop(self.evaluate(line, |_, _| Ok(()))));
        self.output.is_muted.set(false);
        self.runtime.state::<Player>().speakers = speakers;

        waiting.into_iter().for_each(|event| self.send(event));
        self.run.error = error;
    }

    /// Undoes the failed frames if a line has been typed since, which may have mended them. With nothing changed they
    /// could only fail again, and so the game goes on from where it stopped.
    pub fn undo_if_mended(&mut self) {
        if !self.past.lines.is_empty() {
            self.undo_failed_frames();
        }
    }

    pub(super) fn note_line(&mut self, code: &str) {
        self.note_change();
        if self.past.failures > 0 {
            self.past.lines.push(code.into());
        }
    }

    pub(super) fn before_frame(&mut self) {
        let (past, megabytes) = (&self.past, self.runtime.lua_bytes() >> 20);
        // A replay would read a file as it is by then.
        let files_read = self.runtime.files.count_read();
        let is_due = past.snapshot.is_none()
            || past.is_stale
            || past.files_read != files_read
            || past.frames.len() >= INTERVAL + INTERVAL_PER_MB * megabytes;
        if self.options.reloadable && past.failures == 0 && is_due {
            // The last one lasts until this has shared what it can with it.
            let _last = std::mem::take(&mut self.past);
            let snapshot = (megabytes <= MAX_HEAP_MB).then(|| Rc::new(self.snapshot()));
            self.past = Past { snapshot, files_read, ..Past::default() };
        }
    }

    pub(super) fn after_frame(&mut self, has_succeeded: bool) {
        let past = &mut self.past;
        past.is_stale |= past.failures > 0;
        past.failures = if has_succeeded { 0 } else { past.frames.len().min(past.failures + 1) };
    }
}
