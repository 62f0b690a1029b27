//! The input that is waiting for its frame.

use std::sync::Arc;

use crate::engine::api::World;
use crate::engine::input::Event;
use crate::engine::recording::Recording;
use crate::engine::script::Part;

/// It outlasts `viewer.restart`, which is part of the run that is being recorded or replayed.
#[derive(Clone, Default)]
pub struct Feed {
    queued: Vec<Event>,
    /// The frames of the run so far.
    frames: u64,
    replay: Option<Arc<Recording>>,
}

impl Part<World> for Feed {}

impl Feed {
    pub fn replaying(replay: Option<Arc<Recording>>) -> Feed {
        Feed { replay, ..Feed::default() }
    }

    /// While it is, [`Feed::send`] is ignored.
    pub fn is_replaying(&self) -> bool {
        self.replay.as_ref().is_some_and(|replay| self.frames < replay.frames)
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

    /// The events of the next frame.
    pub fn advance(&mut self) -> Vec<Event> {
        self.frames += 1;
        let mut events = self.take_queued();
        events.extend(self.replay.iter().flat_map(|replay| replay.events_of(self.frames)).cloned());
        events
    }
}
