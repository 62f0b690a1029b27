//! When the next frame is due.

use std::time::Duration;

/// How many late frames are made up for. Time lost beyond that is forgotten, so a game never races after a stall.
const MOST_CATCH_UP: u32 = 3;
/// Or this much time, if that is more: a browser gives a game its turn only at the display's rate.
const LEAST_CATCH_UP: Duration = Duration::from_millis(50);

/// Deals out frames at a fixed rate. Deadlines follow from each other, not from the present, so they do not drift.
pub struct Pacer {
    period: Duration,
    /// None before the first frame, and after a rest.
    due: Option<Duration>,
}

impl Pacer {
    pub fn new(fps: u32) -> Self {
        Self { period: Duration::from_secs(1) / fps.max(1), due: None }
    }

    /// When the next frame may start: `now`, or later.
    pub fn due(&self, now: Duration) -> Duration {
        self.due.unwrap_or(now).max(now)
    }

    /// Notes that a frame starts.
    pub fn start_frame(&mut self, now: Duration) {
        let oldest = now.saturating_sub((self.period * MOST_CATCH_UP).max(LEAST_CATCH_UP));
        self.due = Some(self.due.unwrap_or(now).max(oldest) + self.period);
    }

    /// Forgets all lost time, as after a pause.
    pub fn rest(&mut self) {
        self.due = None;
    }
}
