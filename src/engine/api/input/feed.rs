//! The input that is waiting for its frame.

use std::sync::Arc;

use crate::engine::api::World;
use crate::engine::input::Event;
use crate::engine::recording::Recording;
use crate::engine::script::Part;
use crate::engine::stopwatch::{Readings, Stopwatch};

/// All that one frame has taken from outside the game.
#[derive(Clone, Default, PartialEq)]
pub struct Turn {
    pub events: Vec<Event>,
    pub readings: Readings,
}

/// It outlasts `viewer.restart`, which is part of the run that is being recorded or replayed.
#[derive(Clone, Default)]
pub struct Feed {
    queued: Vec<Event>,
    /// The frames of the run so far.
    frames: u64,
    replay: Option<Arc<Recording>>,
    /// What the next frame takes, in place of anything else.
    repeat: Option<Turn>,
    pub stopwatch: Stopwatch,
}

impl Part<World> for Feed {}

impl Feed {
    pub fn replaying(replay: Arc<Recording>) -> Feed {
        let mut stopwatch = Stopwatch::default();
        stopwatch.begin_frame(Some(replay.readings_of(0)));
        Feed { replay: Some(replay), stopwatch, ..Feed::default() }
    }

    pub fn frames(&self) -> u64 {
        self.frames
    }

    /// While it is, [`Feed::send`] is ignored.
    pub fn is_replaying(&self) -> bool {
        self.replay.as_ref().is_some_and(|replay| self.frames < replay.frames)
    }

    /// Leaves the next frame with no input: none that is queued, repeated or recorded.
    pub fn cut_off(&mut self) {
        (self.queued, self.replay, self.repeat) = Default::default();
    }

    pub fn has_queued(&self) -> bool {
        !self.queued.is_empty()
    }

    pub fn take_queued(&mut self) -> Vec<Event> {
        std::mem::take(&mut self.queued)
    }

    pub fn send(&mut self, event: Event) {
        if !self.is_replaying() {
            self.queued.push(event);
        }
    }

    pub fn repeat(&mut self, turn: Turn) {
        self.repeat = Some(turn);
    }

    /// The events of the next frame.
    pub fn advance(&mut self) -> Vec<Event> {
        let replay = self.replay.clone().filter(|_| self.is_replaying());
        self.frames += 1;
        let mut events = self.take_queued();
        if let Some(turn) = self.repeat.take() {
            self.stopwatch.begin_frame(Some(&turn.readings));
            return turn.events;
        }
        self.stopwatch.begin_frame(replay.as_ref().map(|replay| replay.readings_of(self.frames)));
        events.extend(self.replay.iter().flat_map(|replay| replay.events_of(self.frames)).cloned());
        events
    }
}
