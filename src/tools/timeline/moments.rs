//! The checkpoints that a timeline keeps, within a budget of memory.

use std::rc::Rc;

use rustc_hash::FxHashMap;

use crate::engine::game::{Checkpoint, Game, Snapshot};
use crate::engine::payload::Payload;
use crate::tools::reload;

/// It leaves room under 256 MB for the input, and for what an estimate misses.
const BUDGET: usize = 208 << 20;
/// In seconds: what is kept densest, what is kept dense, and the longest stretch to be replayed.
const LATEST: u64 = 10;
const RECENT: u64 = 600;
const MAX_GAP: u64 = 60;

struct Moment {
    position: u64,
    checkpoint: Checkpoint,
    payloads: Vec<Payload>,
}

#[derive(Default)]
pub struct Moments {
    /// In order.
    list: Vec<Moment>,
    /// How many hold each shared payload, and its bytes.
    holders: FxHashMap<usize, (u32, usize)>,
    bytes: usize,
}

impl Moments {
    pub fn first(&self) -> Option<u64> {
        self.list.first().map(|moment| moment.position)
    }

    pub fn bytes(&self) -> usize {
        self.bytes
    }

    pub fn at_or_before(&self, position: u64) -> Option<Rc<Snapshot>> {
        let index = self.list.partition_point(|moment| moment.position <= position).checked_sub(1)?;
        Some(self.list[index].checkpoint.snapshot.clone())
    }

    /// The one at a position, if a replay might not lead to it.
    pub fn break_at(&self, position: u64) -> Option<Rc<Snapshot>> {
        let checkpoint =
            &self.list[self.list.binary_search_by_key(&position, |moment| moment.position).ok()?].checkpoint;
        (!checkpoint.follows).then(|| checkpoint.snapshot.clone())
    }

    pub fn forget_after(&mut self, position: u64) {
        while self.list.last().is_some_and(|last| last.position > position) {
            self.remove(self.list.len() - 1);
        }
    }

    /// `game` has run no more than a frame since.
    pub fn add(&mut self, mut checkpoint: Checkpoint, game: &Game) {
        let (position, mut payloads) = (checkpoint.snapshot.position(), checkpoint.snapshot.payloads());
        payloads.extend(reload::payload(game.runtime()));
        payloads.push(Payload::own(2 * size_of_val(&payloads[..])));
        for Payload { identity, bytes } in &payloads {
            let holders = identity.map(|identity| self.holders.entry(identity).or_insert((0, *bytes)));
            self.bytes += holders.as_ref().map_or(*bytes, |(count, bytes)| if *count == 0 { *bytes } else { 0 });
            holders.into_iter().for_each(|(count, _)| *count += 1);
        }
        let index = self.list.partition_point(|moment| moment.position < position);
        if self.list.get(index).is_some_and(|moment| moment.position == position) {
            checkpoint.follows &= self.list[index].checkpoint.follows;
            self.remove(index);
        }
        self.list.insert(index, Moment { position, checkpoint, payloads });
        while self.bytes > BUDGET && self.list.len() > 1 {
            self.remove(self.least_needed(position, game.fps().into()));
        }
    }

    /// The one whose loss leaves the shortest replay for its age, or else the oldest. It is not the one at `now`.
    fn least_needed(&self, now: u64, fps: u64) -> usize {
        let loss = |(index, [before, moment, after]): (usize, &[Moment; 3])| {
            let (gap, age) = (after.position - before.position, now.abs_diff(moment.position) as f64 / fps as f64);
            let weight = if age < LATEST as f64 { 0.25 } else { 1.0 + (age / RECENT as f64).powi(3) };
            let can_go = moment.checkpoint.follows && moment.position != now && gap <= MAX_GAP * fps;
            can_go.then_some((gap as f64 / weight, index + 1))
        };
        let least = self.list.array_windows().enumerate().filter_map(loss).min_by(|a, b| a.0.total_cmp(&b.0));
        least.map_or(if self.list[0].position == now { self.list.len() - 1 } else { 0 }, |(_, index)| index)
    }

    fn remove(&mut self, index: usize) {
        for Payload { identity, bytes } in self.list.remove(index).payloads {
            self.bytes -= match identity {
                Some(identity) => {
                    let (count, bytes) = self.holders.remove(&identity).expect("it is held");
                    self.holders.extend((count > 1).then_some((identity, (count - 1, bytes))));
                    if count > 1 { 0 } else { bytes }
                }
                None => bytes,
            };
        }
    }
}
