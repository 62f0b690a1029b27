//! `sconce test --explore`: plays a game at random, in search of errors.
//!
//! Each moment at which the game has reached a new line, or shown a new text, is kept as a snapshot. Play goes on from
//! those in short bursts, and most from the ones that have been tried least.

mod player;
mod shrink;

use std::cell::{Cell, RefCell};
use std::ops::RangeInclusive;
use std::rc::Rc;

use rand::{RngExt, SeedableRng};
use rand_xoshiro::Xoshiro256StarStar;
use rustc_hash::{FxHashMap, FxHashSet};

use self::player::Player;
pub use self::shrink::Script;
use crate::engine::api::graphics;
use crate::engine::error::{Error, ScriptError};
use crate::engine::game::{Game, Snapshot};
use crate::engine::script::probe::{Attached, Probe};
use crate::engine::script::{Stack, strict};

/// How many frames a burst has.
const BURST: RangeInclusive<u64> = 30..=400;
/// The chance that a burst goes on from the last, so that some runs get long.
const PERSISTENCE: f64 = 0.6;
/// The heaps of all the moments that are kept, if they shared nothing.
const MEMORY: usize = 512 << 20;
/// Each takes seconds, and so a game that keeps meeting the time limit is given up.
const MAX_TIME_OUTS: u32 = 4;
/// How many texts count as new that differ only in their digits.
const VARIANTS: usize = 8;

pub struct Finding {
    pub error: ScriptError,
    /// How many frames had been played in all, and how long the run was.
    pub found_at: u64,
    pub unshrunk: u64,
    pub script: Script,
}

/// The lines of the game's own files that have been reached.
#[derive(Default)]
struct Lines {
    files: RefCell<Vec<(String, Vec<bool>)>>,
    count: Cell<usize>,
}

impl Probe for Lines {
    fn watches(&self, file: &str, _: RangeInclusive<u32>) -> u32 {
        let mut files = self.files.borrow_mut();
        if strict::is_game_code(file) && files.iter().all(|(name, _)| name != file) {
            files.push((file.into(), Vec::new()));
        }
        files.iter().position(|(name, _)| name == file).map_or(0, |index| index as u32 + 1)
    }

    fn reached(&self, _: Stack, tag: u32, line: u32, _: bool) -> bool {
        let lines = &mut self.files.borrow_mut()[tag as usize - 1].1;
        lines.resize(lines.len().max(line as usize + 1), false);
        self.count.update(|count| count + usize::from(!std::mem::replace(&mut lines[line as usize], true)));
        false
    }
}

struct Moment {
    snapshot: Snapshot,
    script: Script,
    /// How often play has gone on from it, with a handicap if it was only a text that was new.
    tries: u32,
}

struct Explorer<'a> {
    game: &'a mut Game,
    chance: Xoshiro256StarStar,
    player: Rc<Player>,
    lines: Attached<Lines>,
    /// The texts that have been shown, by what they are without their digits.
    texts: FxHashMap<String, FxHashSet<String>>,
    moments: Vec<Moment>,
    /// The input that has led to where the game is.
    script: Script,
    played: u64,
}

/// Starts a game and plays so many frames of it, with each distinct error going to `found`. Gives how many frames
/// it has played, which are fewer if the game often meets the time limit, and how many lines it has reached.
pub fn explore(game: &mut Game, frames: u64, seed: i64, mut found: impl FnMut(Finding)) -> Result<(u64, usize), Error> {
    let watchdog = game.remote().watchdog;
    let (lines, chance) = (Attached::new(Lines::default(), &watchdog), Xoshiro256StarStar::seed_from_u64(seed as u64));
    game.output().is_muted.set(true);
    watchdog.watch_lines(true);
    game.start()?;
    let (start, player, mut places) = (game.snapshot(), Rc::new(Player::of(game)), FxHashSet::default());
    let (texts, moments, script, played) = Default::default();
    let mut explorer = Explorer { game, chance, player, lines, texts, moments, script, played };
    explorer.keep_moment(0);
    let mut time_outs = 0;
    while explorer.played < frames && time_outs < MAX_TIME_OUTS {
        let outcome = explorer.burst(frames);
        time_outs += u32::from(watchdog.take_has_overrun());
        if let Err(Error::Script(error)) = &outcome
            && places.insert(place_of(error))
        {
            watchdog.watch_lines(false);
            let (script, error) =
                shrink::shrink(explorer.game, &start, explorer.script.clone(), ScriptError::clone(error));
            found(Finding { error, found_at: explorer.played, unshrunk: explorer.script.frames, script });
            watchdog.watch_lines(true);
        }
        if outcome.is_err() || explorer.game.wants_to_close() || !explorer.chance.random_bool(PERSISTENCE) {
            explorer.go_elsewhere()?;
        }
    }
    Ok((explorer.played, explorer.lines.count.get()))
}

/// Errors are the same if this is. Their messages may differ by the values in them.
fn place_of(error: &ScriptError) -> String {
    error.file.as_ref().zip(error.line).map_or_else(|| error.message.clone(), |(file, line)| format!("{file}:{line}"))
}

impl Explorer<'_> {
    fn burst(&mut self, limit: u64) -> Result<(), Error> {
        let mut style = self.player.style(&mut self.chance, self.game);
        for _ in 0..self.chance.random_range(BURST).min(limit - self.played) {
            let (events, lines) = (self.player.act(&mut style, &mut self.chance), self.lines.count.get());
            self.script.add_frame(&events);
            events.into_iter().for_each(|event| self.game.send(event));
            self.game.runtime().observer.replace(Some(self.player.clone()));
            self.played += 1;
            self.game.step()?;
            if self.game.wants_to_close() {
                break;
            }
            let has_new_text = self.has_new_text();
            if self.lines.count.get() > lines || has_new_text {
                self.keep_moment(if self.lines.count.get() > lines { 0 } else { 2 });
            }
        }
        Ok(())
    }

    fn has_new_text(&mut self) -> bool {
        let is_new = |text: &String| {
            let variants = self.texts.entry(text.replace(|c: char| c.is_ascii_digit(), "")).or_default();
            variants.len() < VARIANTS && variants.insert(text.clone())
        };
        graphics::texts(self.game.runtime()).into_iter().filter(is_new).count() > 0
    }

    fn keep_moment(&mut self, tries: u32) {
        // The start is always kept.
        if self.moments.len() > (MEMORY / self.game.runtime().lua_bytes()).max(2) {
            let most_tried = (1..self.moments.len()).rev().max_by_key(|index| self.moments[*index].tries);
            self.moments.remove(most_tried.expect("there are several"));
        }
        self.moments.push(Moment { snapshot: self.game.snapshot(), script: self.script.clone(), tries });
    }

    /// Of a few moments, it takes the least tried, and of those the latest.
    fn go_elsewhere(&mut self) -> Result<(), Error> {
        let few = [(); 4].map(|()| self.chance.random_range(0..self.moments.len()));
        let index = few.into_iter().min_by_key(|index| (self.moments[*index].tries, !*index)).expect("there are four");
        let moment = &mut self.moments[index];
        moment.tries += 1;
        self.script.clone_from(&moment.script);
        self.game.restore(&moment.snapshot)
    }
}
