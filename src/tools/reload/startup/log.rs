//! What start-up does besides building things: what it prints, plays and saves, and the random numbers that it draws.

use std::cell::RefCell;
use std::collections::BTreeSet;
use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};

use crate::engine::api::assets::AssetKey;
use crate::engine::api::{Call, Runtime, World};
use crate::engine::script::{Observer, Place};
use crate::tools::heap;
use crate::tools::reload::program::{Id, Program};
use crate::tools::reload::syntax::words::{Word, chain, plain_word};

/// Of prints, and of other effects.
const MAX_ENTRIES: usize = 10_000;

/// The seed that the game has chosen, if any, and the calls that lead to a draw.
type Drawer = (Word, Vec<Id>);

/// The random bits that each drawer has had, in order.
pub type Draws = FxHashMap<Drawer, Vec<u64>>;

/// A call that a reload must not make.
pub struct Effect {
    pub name: String,
    pub place: Option<Place>,
}

#[derive(Default)]
pub struct Log {
    pub prints: Vec<Vec<u8>>,
    /// By the word of their names and arguments.
    pub effects: FxHashMap<Word, Effect>,
    pub draws: Arc<Draws>,
    pub chunks: BTreeSet<String>,
}

impl Log {
    /// What this has printed and `earlier` has not.
    pub fn new_prints<'a>(&'a self, earlier: &'a Log) -> impl Iterator<Item = &'a [u8]> {
        let mut counts: FxHashMap<&[u8], isize> = FxHashMap::default();
        earlier.prints.iter().for_each(|text| *counts.entry(text).or_default() += 1);
        self.prints.iter().map(Vec::as_slice).filter(move |text| {
            let count = counts.entry(text).or_default();
            *count -= 1;
            *count < 0
        })
    }

    pub fn change_ids(&mut self, aliases: &FxHashMap<Id, Id>) {
        let alias = |((seed, calls), bits): (Drawer, Vec<u64>)| {
            ((seed, calls.iter().map(|id| *aliases.get(id).unwrap_or(id)).collect()), bits)
        };
        self.draws = Arc::new(Arc::unwrap_or_clone(std::mem::take(&mut self.draws)).into_iter().map(alias).collect());
    }
}

/// Keeps the log of a start-up as it runs, and gives each drawer the bits that it had in an earlier one.
pub struct Recorder(RefCell<State>, Source);

/// Gives the program that a game is running.
type Source = fn(&Runtime) -> Arc<Program>;

#[derive(Default)]
struct State {
    log: Log,
    seed: Word,
    /// The bits of each drawer so far, which start as those that it had before, and how many of them it has had.
    drawers: Vec<(Drawer, Vec<u64>, usize)>,
    by_drawer: FxHashMap<Drawer, usize>,
    by_callers: FxHashMap<(Word, [[u32; 2]; 6]), usize>,
    /// All that were had before.
    taken: FxHashSet<u64>,
}

impl Recorder {
    /// The drawers of `earlier` whose calls are no longer in `program` give up their bits.
    pub fn new(earlier: &Draws, program: &Program, source: Source) -> Recorder {
        let (mut state, calls) = (State::default(), program.calls());
        for (drawer, bits) in earlier.iter().filter(|((_, path), _)| path.iter().all(|call| calls.contains(call))) {
            state.taken.extend(bits);
            state.by_drawer.insert(drawer.clone(), state.drawers.len());
            state.drawers.push((drawer.clone(), bits.clone(), 0));
        }
        Recorder(RefCell::new(state), source)
    }

    pub fn finish(&self) -> Log {
        let State { log, drawers, .. } = self.0.take();
        Log { draws: Arc::new(drawers.into_iter().map(|(drawer, bits, _)| (drawer, bits)).collect()), ..log }
    }
}

impl Observer<World> for Recorder {
    fn hear(&self, call: &Call) {
        let arguments = || {
            let word = |position| match (call.as_bytes(position), call.as_object::<AssetKey>(position)) {
                (Some(text), _) => plain_word(text),
                (_, Some(key)) => plain_word(key.0.relative().as_bytes()),
                _ => call.as_number(position).map_or(call.truthy(position).into(), f64::to_bits),
            };
            chain((1..=call.count()).map(word).chain([plain_word(call.name().as_bytes())]))
        };
        let State { log, seed, .. } = &mut *self.0.borrow_mut();
        match call.name() {
            "print" if log.prints.len() < MAX_ENTRIES => log.prints.extend(call.as_bytes(1).map(Vec::from)),
            "math.randomseed" if call.count() > 0 => *seed = arguments(),
            name if has_effect(name) && log.effects.len() < MAX_ENTRIES => {
                log.effects.entry(arguments()).or_insert_with(|| Effect { name: name.into(), place: call.place() });
            }
            _ => {}
        }
    }

    fn chance(&self, call: &Call, drawn: u64) -> u64 {
        let State { seed, drawers, by_drawer, by_callers, taken, .. } = &mut *self.0.borrow_mut();
        let index = *by_callers.entry((*seed, heap::callers(call, false))).or_insert_with(|| {
            let program = (self.1)(call.runtime);
            let id = |[serial, call]: [u32; 2]| program.place(serial)?.ids().calls.get(call as usize).copied();
            let drawer = (*seed, heap::callers(call, true).into_iter().filter_map(id).collect());
            *by_drawer.entry(drawer).or_insert_with_key(|drawer| {
                drawers.push((drawer.clone(), Vec::new(), 0));
                drawers.len() - 1
            })
        });
        let (_, bits, count) = &mut drawers[index];
        if *count == bits.len() {
            // A new draw gets what a fresh start would give it, unless that would make it another's twin.
            let unused = std::iter::successors(Some(drawn), |bits| Some(chain([*bits, bits >> 32, 1]).rotate_left(32)));
            bits.extend({ unused }.find(|bits| !taken.contains(bits)));
        }
        *count += 1;
        bits[*count - 1]
    }
}

fn has_effect(binding: &str) -> bool {
    matches!(binding, "sound" | "music" | "file:write" | "os.remove" | "os.rename")
        || binding.starts_with("save")
        || binding.starts_with("clear") && binding.ends_with("Data")
}
