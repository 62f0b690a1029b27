//! Visiting earlier moments of a run while its saves and its recording on disk stay as they are.

use super::{Game, Snapshot};
use crate::engine::api::input::{Feed, Input};
use crate::engine::storage::Store;

impl Game {
    /// From now on the game saves to a copy, and records only to memory.
    pub fn begin_visit(&mut self) {
        let copy = Store::in_memory(Default::default());
        copy.go_back(&self.runtime.files.store().checkpoint());
        self.runtime.files.saved_mut().move_to(copy.clone());
        self.recorder.iter_mut().for_each(|recorder| recorder.is_held = true);
        self.visit = Some(copy);
    }

    /// Makes the moment that the game is at the present. If that changes its saves, they are first set aside.
    pub fn end_visit(&mut self) {
        if self.visit.take().is_some() {
            (self.run.resumes_saves, self.run.is_on_copy) = (self.run.resumes_saves || !self.run.is_on_copy, true);
            self.record(|recorder| recorder.release());
            self.follow_saves();
        }
    }

    /// Goes back to the snapshot that was taken as the visit began.
    pub fn end_visit_at(&mut self, present: &Snapshot) {
        self.visit = None;
        self.recorder.iter_mut().for_each(|recorder| recorder.is_held = false);
        self.restore(present).expect("the snapshot is this game's");
    }

    /// Drops the input that is waiting, the rest of a replay too, and lets go of whatever the game takes to be held.
    pub fn let_go(&mut self) {
        self.runtime.state::<Feed>().cut_off();
        let releases = self.runtime.state::<Input>().releases();
        releases.into_iter().for_each(|event| self.send(event));
    }
}
