//! A run's whole past, and moving about in it. `docs/debugging.md` says what an author can do with that.
//!
//! Any frame is the checkpoint before it and a silent replay of the input since. From the first move back until the author
//! takes over, the game is only [visiting](Game::begin_visit).

mod gif;
pub mod keep;
mod moments;

use std::collections::BTreeMap;

pub use self::gif::Clip;
use self::moments::Moments;
use crate::engine::api::input::{Feed, Turn};
use crate::engine::game::{Game, Snapshot};

/// A long replay leaves a checkpoint this often, and one this near its end, so that the next step back is quick.
const STRIDE: u64 = 300;
const NEAR: u64 = 30;
/// How many of the latter are kept.
const MOST_PASSING: usize = 3;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Mark {
    Reload,
    Error,
}

/// A position is a number of frames from the start of the run.
#[derive(Default)]
pub struct Timeline {
    moments: Moments,
    /// The positions of those that are kept only for being near where the author has been.
    passing: Vec<u64>,
    /// The input that leads to each position, where there was any.
    turns: BTreeMap<u64, Turn>,
    pub marks: BTreeMap<u64, Mark>,
    end: u64,
    /// During a visit: the game as it was left, and whether the end of the input still leads there.
    present: Option<(Snapshot, bool)>,
}

impl Timeline {
    /// The earliest position that can be reached, and the latest.
    pub fn span(&self) -> (u64, u64) {
        (self.moments.first().unwrap_or(self.end), self.end)
    }

    pub fn is_visiting(&self) -> bool {
        self.present.is_some()
    }

    /// What the history takes, roughly.
    pub fn bytes(&self) -> usize {
        self.moments.bytes()
    }

    /// Takes in the frame that has just been run. Whatever was kept of later frames is no longer known to be true.
    pub fn observe(&mut self, game: &mut Game) {
        let (position, progress) = (game.position(), game.take_progress());
        let Some(before) = position.checked_sub(1) else { return };
        self.moments.forget_after(before);
        self.marks.split_off(&position);
        match &mut self.present {
            Some((_, is_reached)) => *is_reached = false,
            None => {
                self.turns.split_off(&position);
                self.turns.extend((progress.turn != Turn::default()).then_some((position, progress.turn)));
                self.end = position;
            }
        }
        if game.error().is_some() {
            self.marks.insert(position, Mark::Error);
        }
        for checkpoint in progress.checkpoints {
            self.moments.add(checkpoint, game);
            let first = self.moments.first().unwrap_or(0);
            (self.turns, self.marks) = (self.turns.split_off(&first), self.marks.split_off(&first));
        }
        self.moments.pack_some();
        if !game.has_checkpoint() {
            *self = Timeline { end: self.end, present: self.present.take(), ..Timeline::default() };
        }
    }

    pub fn mark_reload(&mut self, game: &Game) {
        self.marks.entry(game.position()).or_insert(Mark::Reload);
    }

    /// Makes the game what it was at a position, or at the nearest that is kept. It stops early at an error that is new.
    pub fn seek(&mut self, game: &mut Game, position: u64) -> Result<(), String> {
        if self.moments.first().is_none() {
            let why = if game.position() == 0 { "no frame has run yet" } else { "this game keeps no history" };
            return Err(format!("there is nothing to go back to: {why}"));
        }
        let (present, is_reached) = self.present.get_or_insert_with(|| {
            // A frame that failed may have been undone since.
            self.end = game.position();
            self.moments.forget_after(self.end);
            let present = game.snapshot();
            game.begin_visit();
            (present, true)
        });
        let (first, end) = (self.moments.first().unwrap_or(self.end), self.end);
        let position = position.clamp(first, end);
        match self.moments.at_or_before(position).filter(|_| position < end || !*is_reached) {
            Some(snapshot) => game.go_back(&snapshot),
            None => return game.restore(present).map_err(|error| error.to_string()),
        }
        let mut last = game.position();
        while game.position() < position {
            let (since, left) = (game.position() - last, position - game.position());
            if (since >= STRIDE || since >= NEAR && left == NEAR) && game.error().is_none() {
                last = game.position();
                game.checkpoint().into_iter().for_each(|checkpoint| self.moments.add(checkpoint, game));
                self.passing.extend((since < STRIDE).then_some(last));
                let stale = self.passing.drain(..self.passing.len().saturating_sub(MOST_PASSING));
                stale.for_each(|position| self.moments.forget(position));
            }
            if !self.replay_frame(game) {
                break;
            }
        }
        Ok(())
    }

    /// After [`Timeline::replay_frame`], takes in any reload or console line that came after that frame.
    pub fn follow_break(&self, game: &mut Game) {
        self.moments.break_at(game.position()).iter().for_each(|snapshot| game.go_back(snapshot));
    }

    /// During a visit, runs the next frame again, silently. Says whether it went as it did before.
    pub fn replay_frame(&mut self, game: &mut Game) -> bool {
        let turn = self.turns.get(&(game.position() + 1)).cloned().unwrap_or_default();
        game.quietly(|game| game.repeat_frame(turn)).is_ok()
            || self.marks.insert(game.position(), Mark::Error) == Some(Mark::Error)
    }

    /// Has the next frame take the input that it took before, if there is any left.
    pub fn feed(&self, game: &Game) -> bool {
        let next = game.position() + 1;
        let has_more = self.is_visiting() && next <= self.end;
        if has_more {
            game.runtime().state::<Feed>().repeat(self.turns.get(&next).cloned().unwrap_or_default());
        }
        has_more
    }

    /// Ends a visit where it is, and forgets what followed.
    pub fn take_over(&mut self, game: &mut Game) {
        if self.present.take().is_some() {
            // At the end, a recording that was being played goes on.
            if game.position() < self.end || !game.is_replaying() {
                game.let_go();
            }
            self.end = game.position();
            self.moments.forget_after(self.end);
            self.turns.split_off(&(self.end + 1));
            self.marks.split_off(&(self.end + 1));
            game.end_visit();
        }
    }

    /// Ends a visit with the game as it was before that.
    pub fn return_to_present(&mut self, game: &mut Game) {
        if let Some((present, is_reached)) = self.present.take() {
            game.end_visit_at(&present);
            if !is_reached {
                // What has been played since is another past, which does not lead here.
                game.note_change();
            }
        }
    }
}
