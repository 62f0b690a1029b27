//! What a run has learnt of the local time zone, which is input as a key press is: a recording holds it.

use std::collections::BTreeMap;

/// Clocks change only on a quarter of an hour.
const PERIOD: i64 = 900;
/// A script can ask about any number of times.
const MAX_PERIODS: usize = 100_000;

/// The zone during one period.
#[derive(Clone, Debug, PartialEq)]
pub struct Zone {
    /// Seconds ahead of UTC.
    pub offset: i64,
    pub is_summer: bool,
    pub name: String,
}

/// By the time at which each period starts.
pub type Zones = BTreeMap<i64, Zone>;

#[derive(Clone, Default)]
pub struct TimeZone {
    /// If there are any, they stand in for the system's.
    replayed: Zones,
    known: Zones,
    unrecorded: Vec<i64>,
}

impl TimeZone {
    pub fn replaying(replayed: Zones) -> TimeZone {
        TimeZone { replayed, ..TimeZone::default() }
    }

    /// `None` if the system has to be asked, and its answer given to [`TimeZone::learn`].
    pub fn at(&mut self, time: i64) -> Option<Zone> {
        let start = period_of(time);
        if self.known.contains_key(&start) || self.known.len() >= MAX_PERIODS {
            return nearest(&self.known, start);
        }
        nearest(&self.replayed, start).inspect(|zone| self.learn(time, zone.clone()))
    }

    pub fn learn(&mut self, time: i64, zone: Zone) {
        self.known.insert(period_of(time), zone);
        self.unrecorded.push(period_of(time));
    }

    /// What has been learnt since the last call.
    pub fn take_news(&mut self) -> Zones {
        self.unrecorded.drain(..).map(|start| (start, self.known[&start].clone())).collect()
    }
}

fn period_of(time: i64) -> i64 {
    time.saturating_sub(time.rem_euclid(PERIOD))
}

fn nearest(zones: &Zones, start: i64) -> Option<Zone> {
    let around = zones.range(..=start).next_back().into_iter().chain(zones.range(start..).next());
    around.min_by_key(|(other, _)| other.abs_diff(start)).map(|(_, zone)| zone.clone())
}
