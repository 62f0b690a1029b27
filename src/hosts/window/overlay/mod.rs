//! What floats over the game, and has first refusal of the keyboard and the mouse.
//!
//! Nothing here knows of winit or Lua: reports and gestures come in, and commands and a `Sketch` go out.

mod gesture;
mod notices;
mod paint;
mod player;
pub mod sketch;

use std::time::{Duration, Instant};

pub use self::gesture::{Edit, Gesture, Stroke};
pub use self::notices::Notices;
pub use self::paint::{Layer, Painter};
pub use self::player::PlayerOverlay;
use self::sketch::Sketch;
use crate::hosts::session::{Command, Parcel};

/// The F-key that the window takes itself, so that it works in a stuck game.
pub const FULLSCREEN_KEY: u8 = 11;

/// A window has one: the [`PlayerOverlay`], or a tool's in its place.
pub trait Overlay {
    fn report(&mut self, report: Report, now: Instant);

    /// Returns whether the overlay took the gesture, which the game then does not get.
    fn offer(&mut self, gesture: Gesture) -> bool;

    /// What it has asked of the game since the last call.
    fn take_commands(&mut self) -> Vec<Command>;

    /// Lets time pass, and says when that next changes anything.
    fn expire(&mut self, now: Instant) -> Option<Instant>;

    /// Lays everything out for a window of this size in points.
    fn sketch(&mut self, width: f32, height: f32) -> &Sketch;

    /// Whether typing goes to the overlay.
    fn has_keyboard(&self) -> bool;

    /// Whether the mouse must be visible, even if the game has hidden it.
    fn needs_cursor(&self) -> bool {
        self.has_keyboard()
    }
}

/// Something for an overlay to show.
pub enum Report {
    /// A warning about the saves.
    Notice(String),
    /// The game has stopped on an error. The advice says where its log is.
    Failed {
        message: String,
        advice: String,
    },
    Shown(Sample),
    Tool(Parcel),
}

/// What one shown frame cost.
#[derive(Clone, Copy)]
pub struct Sample {
    pub at: Instant,
    /// Time in the script, the rasteriser and the presenter.
    pub stages: [Duration; 3],
    pub lua_bytes: usize,
}
