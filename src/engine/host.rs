//! What the engine asks of whatever it runs on. It can do without each part.

use std::path::PathBuf;
use std::time::SystemTime;

use super::audio::OpenSpeakers;
use super::render::Spread;
use super::script::{Watchdog, Watched};
use super::storage::StartWriter;

#[derive(Clone, Copy)]
pub struct Host {
    /// The date. With none, a game's date follows from its seed.
    pub now: fn() -> Option<SystemTime>,
    /// Starts keeping a watchdog's time. If it does not, a script has no time limit.
    pub watch: fn(Watched),
    /// Where games keep their saves unless they are told.
    pub data_folder: fn() -> Option<PathBuf>,
    /// With none, saves are written at the end of each frame.
    pub start_writer: Option<StartWriter>,
    /// With none, drawing uses one core.
    pub spread: Option<Spread>,
    pub open_speakers: Option<OpenSpeakers>,
}

/// No clock, thread or device.
impl Default for Host {
    fn default() -> Host {
        Host { now: || None, watch: drop, data_folder: || None, start_writer: None, spread: None, open_speakers: None }
    }
}

impl Host {
    /// A new watchdog, whose time the host keeps.
    pub fn watchdog(self) -> Watchdog {
        let watchdog = Watchdog::default();
        (self.watch)(watchdog.watched());
        watchdog
    }
}
