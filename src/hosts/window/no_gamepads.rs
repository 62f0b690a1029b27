//! Stands in for `gamepads.rs` on Linux without the `gamepad` feature.

use crate::engine::input::Event;

pub struct Gamepads;

impl Gamepads {
    pub fn open() -> Self {
        Self
    }

    pub fn poll(&mut self, _focused: bool, _game_is_new: bool) -> Vec<Event> {
        Vec::new()
    }
}
