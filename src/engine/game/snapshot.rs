//! A game as it was at one moment, and going back to that.

use std::rc::Rc;

use super::past::{Checkpoint, Past};
use super::{Game, Run};
use crate::engine::api::input::Feed;
use crate::engine::api::{Runtime, World};
use crate::engine::error::Error;
use crate::engine::payload::Payload;
use crate::engine::project::Project;
use crate::engine::recording::Tape;
use crate::engine::script::{self, Warned, World as _};

/// A game as it was at one moment, from `Game::snapshot`. It shares with other snapshots what did not change between
/// them, and can be restored any number of times.
pub struct Snapshot {
    /// A heap goes back to its own addresses, so the snapshot keeps its Lua state through a restart.
    runtime: Rc<Runtime>,
    state: script::Snapshot<World>,
    project: Project,
    run: Run,
    past: Past,
    tape: Option<Tape>,
    warned: Warned,
}

impl Snapshot {
    /// The bytes of Lua's heap that this snapshot alone holds.
    pub fn unshared_bytes(&self) -> usize {
        self.state.unshared_bytes()
    }
}

impl Checkpoint {
    /// How many frames the run had had.
    pub fn position(&self) -> u64 {
        self.snapshot.state.world().read::<Feed>().frames()
    }

    /// Makes up to so many pages of its heap smaller, and slower to restore. Says whether none is left to do.
    pub fn pack(&self, most: usize) -> bool {
        self.snapshot.state.pack(most)
    }

    /// All the memory that it holds, roughly, but for what the tools have put in it.
    pub fn payloads(&self) -> Vec<Payload> {
        self.snapshot.state.payloads()
    }
}

impl Game {
    pub fn snapshot(&self) -> Snapshot {
        Snapshot {
            runtime: self.runtime.clone(),
            state: self.runtime.snapshot(),
            project: self.project.clone(),
            run: self.run.clone(),
            past: self.past.clone(),
            tape: self.recorder.as_ref().map(|recorder| recorder.tape().clone()),
            warned: self.output.warned(),
        }
    }

    pub fn restore(&mut self, snapshot: &Snapshot) -> Result<(), Error> {
        if !Rc::ptr_eq(&snapshot.runtime.output, &self.output) {
            return Err(Error::Project("this snapshot is of another game".into()));
        }
        self.past = snapshot.past.clone();
        self.runtime = snapshot.runtime.clone();
        self.runtime.take_watchdog();
        // It may have been taken during a visit, on a copy of the saves that are real.
        let real = (!snapshot.run.is_on_copy).then_some(&self.remote.saves);
        self.runtime.restore_onto(&snapshot.state, self.visit.as_ref().or(real));
        self.hear_on(self.speakers.clone());
        (self.project, self.run) = (snapshot.project.clone(), snapshot.run.clone());
        self.output.set_warned(snapshot.warned.clone());
        self.silence();
        if let Some(tape) = &snapshot.tape {
            self.record(|recorder| recorder.wind_to(tape));
        }
        self.follow_saves();
        Ok(())
    }
}
