//! The clock that says when the next frame is due.

use std::time::{Duration, Instant};

/// How many late frames are made up for. Time lost beyond that is forgotten, so a game never races after a stall.
const MOST_CATCH_UP: u32 = 3;

/// Deals out frames at a fixed rate. Deadlines follow from each other, not from the present, so they do not drift.
pub struct Pacer {
    period: Duration,
    due: Instant,
}

impl Pacer {
    /// A clock whose first frame is due at once.
    pub fn new(fps: f64, now: Instant) -> Self {
        Self { period: Duration::from_secs_f64(1.0 / fps.max(1.0)), due: now }
    }

    /// How long until the next frame; zero if it is due.
    pub fn wait(&self, now: Instant) -> Duration {
        self.due.saturating_duration_since(now)
    }

    /// Notes that a frame starts.
    pub fn start_frame(&mut self, now: Instant) {
        let oldest = now.checked_sub(self.period * MOST_CATCH_UP).unwrap_or(now);
        self.due = self.due.max(oldest) + self.period;
    }

    /// Forgets all lost time, as after a pause.
    pub fn skip_to(&mut self, now: Instant) {
        self.due = self.due.max(now);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn frames_due(pacer: &mut Pacer, now: Instant) -> u32 {
        let mut frames = 0;
        while pacer.wait(now).is_zero() {
            pacer.start_frame(now);
            frames += 1;
        }
        frames
    }

    #[test]
    fn late_wake_ups_do_not_slow_the_rate() {
        let start = Instant::now();
        let mut pacer = Pacer::new(60.0, start);
        let wake_ups = (0..10_000).step_by(7).map(|ms| start + Duration::from_millis(ms));
        assert_eq!(wake_ups.map(|now| frames_due(&mut pacer, now)).sum::<u32>(), 600);
    }

    #[test]
    fn an_hour_asleep_costs_a_few_frames() {
        let start = Instant::now();
        let mut pacer = Pacer::new(60.0, start);
        assert_eq!(frames_due(&mut pacer, start + Duration::from_secs(3600)), MOST_CATCH_UP + 1);
    }

    #[test]
    fn a_pause_is_not_made_up_for() {
        let start = Instant::now();
        let mut pacer = Pacer::new(60.0, start);
        let later = start + Duration::from_secs(5);
        pacer.skip_to(later);
        assert_eq!(frames_due(&mut pacer, later), 1);
    }
}
