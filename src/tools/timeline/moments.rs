//! The checkpoints that a timeline keeps, within a budget of memory.

use std::rc::Rc;

use rustc_hash::FxHashMap;

use crate::engine::game::{Checkpoint, Game, Snapshot};
use crate::engine::payload::Payload;
use crate::tools::reload;

/// It leaves room under 256 MB for the input, and for what an estimate misses.
const BUDGET: usize = 168 << 20;
/// How many pages are packed after a frame, which takes about a fiftieth of one.
const PAGES_PER_FRAME: usize = 32;
/// In seconds: what is kept densest, what is kept dense, and the longest stretch to be replayed.
const LATEST: u64 = 10;
const RECENT: u64 = 600;
const MAX_GAP: u64 = 60;

struct Moment {
    position: u64,
    checkpoint: Checkpoint,
    /// The start-up that it keeps for reloads.
    start_up: Option<Payload>,
    payloads: Vec<Payload>,
    is_packed: bool,
}

/// Counts each shared payload once.
#[derive(Default)]
struct Ledger {
    /// How many hold each, and its bytes.
    holders: FxHashMap<usize, (u32, usize)>,
    bytes: usize,
}

impl Ledger {
    /// Weighs a moment, in place of what it weighed before.
    fn enter(&mut self, moment: &mut Moment) {
        let mut payloads = moment.checkpoint.payloads();
        payloads.extend(moment.start_up);
        payloads.push(Payload::own(size_of_val(&payloads[..])));
        payloads.shrink_to_fit();
        for Payload { identity, bytes } in &payloads {
            self.bytes += bytes;
            if let Some((count, known)) = identity.map(|identity| self.holders.entry(identity).or_default()) {
                *count += 1;
                self.bytes -= std::mem::replace(known, *bytes);
            }
        }
        self.strike(&std::mem::replace(&mut moment.payloads, payloads));
    }

    fn strike(&mut self, payloads: &[Payload]) {
        for Payload { identity, bytes } in payloads {
            self.bytes -= identity.map_or(*bytes, |identity| {
                let (count, bytes) = self.holders.remove(&identity).expect("it is held");
                self.holders.extend((count > 1).then_some((identity, (count - 1, bytes))));
                if count > 1 { 0 } else { bytes }
            });
        }
    }
}

#[derive(Default)]
pub struct Moments {
    /// In order.
    list: Vec<Moment>,
    ledger: Ledger,
}

impl Moments {
    pub fn first(&self) -> Option<u64> {
        self.list.first().map(|moment| moment.position)
    }

    pub fn bytes(&self) -> usize {
        self.ledger.bytes
    }

    pub fn at_or_before(&self, position: u64) -> Option<Rc<Snapshot>> {
        let index = self.list.partition_point(|moment| moment.position <= position).checked_sub(1)?;
        Some(self.list[index].checkpoint.snapshot.clone())
    }

    /// The one at a position, if a replay might not lead to it.
    pub fn break_at(&self, position: u64) -> Option<Rc<Snapshot>> {
        let checkpoint = &self.list[self.list.binary_search_by_key(&position, |it| it.position).ok()?].checkpoint;
        (!checkpoint.follows).then(|| checkpoint.snapshot.clone())
    }

    /// Unless a replay might not lead to it.
    pub fn forget(&mut self, position: u64) {
        let found = self.list.iter().position(|moment| moment.position == position && moment.checkpoint.follows);
        found.filter(|index| *index > 0).into_iter().for_each(|index| self.remove(index));
    }

    pub fn forget_after(&mut self, position: u64) {
        while self.list.last().is_some_and(|last| last.position > position) {
            self.remove(self.list.len() - 1);
        }
    }

    /// `game` has run no more than a frame since.
    pub fn add(&mut self, checkpoint: Checkpoint, game: &Game) {
        let (position, start_up) = (checkpoint.position(), reload::payload(game.runtime()));
        let mut moment = Moment { position, checkpoint, start_up, payloads: Vec::new(), is_packed: false };
        self.ledger.enter(&mut moment);
        let index = self.list.partition_point(|moment| moment.position < position);
        if self.list.get(index).is_some_and(|moment| moment.position == position) {
            moment.checkpoint.follows &= self.list[index].checkpoint.follows;
            self.remove(index);
        }
        self.list.insert(index, moment);
        while self.ledger.bytes > BUDGET && self.list.len() > 1 {
            self.remove(self.least_needed(position, game.fps().into()));
        }
    }

    /// Goes on with the oldest that is not packed yet, once memory is getting short.
    pub fn pack_some(&mut self) {
        let earlier = self.list.split_last_mut().filter(|_| self.ledger.bytes > BUDGET / 8).map(|(_, earlier)| earlier);
        if let Some(moment) = earlier.and_then(|moments| moments.iter_mut().find(|moment| !moment.is_packed))
            && moment.checkpoint.pack(PAGES_PER_FRAME)
        {
            moment.is_packed = true;
            self.ledger.enter(moment);
        }
    }

    /// The one whose loss leaves the shortest replay for its age, or else the oldest. It is not the one at `now`.
    fn least_needed(&self, now: u64, fps: u64) -> usize {
        let loss = |(index, [before, moment, after]): (usize, &[Moment; 3])| {
            let (gap, age) = (after.position - before.position, now.abs_diff(moment.position) as f64 / fps as f64);
            let weight = if age < LATEST as f64 { 0.25 } else { (age / RECENT as f64).max(1.0).powi(4) };
            let can_go = moment.checkpoint.follows && moment.position != now && gap <= MAX_GAP * fps;
            can_go.then_some((gap as f64 / weight, index + 1))
        };
        let least = self.list.array_windows().enumerate().filter_map(loss).min_by(|a, b| a.0.total_cmp(&b.0));
        least.map_or(if self.list[0].position == now { self.list.len() - 1 } else { 0 }, |(_, index)| index)
    }

    fn remove(&mut self, index: usize) {
        self.ledger.strike(&self.list.remove(index).payloads);
    }
}
