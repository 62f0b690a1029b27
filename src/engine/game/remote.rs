//! What another thread may do to a game, even a stuck one.

use std::sync::{Arc, OnceLock};
use std::time::{Duration, SystemTime};

use crate::engine::host::Host;
use crate::engine::script::{FRAME_LIMIT, Watchdog};
use crate::engine::storage::Store;

/// The longest that closing can rightly take: the rest of a frame, and then `willClose`.
pub const TIME_TO_CLOSE: Duration = FRAME_LIMIT.saturating_mul(2).saturating_add(Duration::from_secs(1));
/// Requests closer together than this count as one, since tools such as `timeout` send each signal twice.
const SAME_REQUEST: Duration = Duration::from_millis(300);

/// It outlasts restarts.
#[derive(Clone)]
pub struct Remote {
    pub watchdog: Watchdog,
    /// The saves on disk. A replay runs on a copy instead.
    pub(super) saves: Store,
    now: fn() -> Option<SystemTime>,
    asked_to_close: Arc<OnceLock<Option<SystemTime>>>,
}

impl Remote {
    pub(super) fn new(host: Host, saves: Store) -> Self {
        saves.write_with(host.start_writer);
        Self { watchdog: host.watchdog(), saves, now: host.now, asked_to_close: Arc::default() }
    }

    /// Writes the saves that are waiting, and reports any that could not be written.
    pub fn flush_saves(&self) {
        self.saves.flush();
        self.saves.take_notices().iter().for_each(|notice| eprintln!("warning: {notice}"));
    }

    /// Asks the game to end once its frame has. Says whether this repeats an earlier request, and so insists.
    pub fn ask_to_close(&self) -> bool {
        let (first, now) = (*self.asked_to_close.get_or_init(self.now), (self.now)());
        self.watchdog.hurry();
        first.zip(now).is_some_and(|(first, now)| now > first + SAME_REQUEST)
    }

    pub fn is_closing(&self) -> bool {
        self.asked_to_close.get().is_some()
    }
}
