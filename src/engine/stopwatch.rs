//! The real time that passes between a frame's calls of `os.clock`, which is input as a key press is: a recording holds it.

use std::time::{Duration, SystemTime};

/// The number of a call in its frame, from 1, with the microseconds that had passed since the reading before. A call that
/// is left out found that none had. The frame's last call is always there.
pub type Readings = Vec<(u32, u32)>;

/// After so many readings in a frame, the watch moves only by this much. That keeps a recording short.
const GRAINS: [(usize, Duration); 3] =
    [(32, Duration::from_millis(1)), (16, Duration::from_micros(100)), (0, Duration::from_micros(1))];

#[derive(Clone, Default)]
pub struct Stopwatch {
    /// The host's clock. With none, only readings that are given count.
    pub now: Option<fn() -> Option<SystemTime>>,
    /// Stand in for the clock in this frame, the next one last.
    given: Option<Readings>,
    taken: Readings,
    calls: u32,
    /// The last of those that was timed.
    timed: u32,
    since: Option<SystemTime>,
}

impl Stopwatch {
    pub fn begin_frame(&mut self, given: Option<&Readings>) {
        let given = given.map(|given| given.iter().rev().copied().collect());
        *self = Stopwatch { now: self.now, given, ..Stopwatch::default() };
    }

    /// The frame's readings so far.
    pub fn readings(&self) -> Readings {
        let is_missing = self.timed > self.taken.last().map_or(0, |(call, _)| *call);
        self.taken.iter().copied().chain(is_missing.then_some((self.timed, 0))).collect()
    }

    /// The microseconds since the frame's last reading, or `None` if this call is not timed.
    pub fn read(&mut self) -> Option<u32> {
        self.calls = self.calls.checked_add(1)?;
        let passed = match &mut self.given {
            Some(given) if given.is_empty() => return None,
            Some(given) => given.pop_if(|(call, _)| *call <= self.calls).map_or(0, |(_, passed)| passed),
            None => self.measure()?,
        };
        self.timed = self.calls;
        self.taken.extend((passed > 0).then_some((self.calls, passed)));
        Some(passed)
    }

    fn measure(&mut self) -> Option<u32> {
        let now = self.now?()?;
        let since = self.since.get_or_insert(now);
        let passed = now.duration_since(*since).unwrap_or_default();
        let grain = GRAINS.iter().find(|(count, _)| self.taken.len() >= *count).map(|(_, grain)| *grain)?;
        let micros = if passed < grain { 0 } else { u32::try_from(passed.as_micros()).unwrap_or(u32::MAX) };
        // The date may have been set back.
        *since = now.min(*since + Duration::from_micros(micros.into()));
        Some(micros)
    }
}
