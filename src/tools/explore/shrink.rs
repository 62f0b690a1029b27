//! Shortens the input that leads to an error, for as long as it still does.

use std::mem::{Discriminant, discriminant};
use std::ops::Range;

use super::place_of;
use crate::engine::error::{Error, ScriptError};
use crate::engine::game::{Game, Snapshot};
use crate::engine::input::{Button, Event};
use crate::engine::recording::{Recorder, Start};

/// How many frames one error's tries may take in all, and what one that has to wait for the time limit counts as.
const BUDGET: u64 = 80_000;
const TIMED_OUT: u64 = BUDGET / 4;

/// A run's input.
#[derive(Clone, Default, PartialEq)]
pub struct Script {
    /// Each with its frame, from 1.
    pub events: Vec<(u64, Event)>,
    pub frames: u64,
}

impl Script {
    pub fn add_frame(&mut self, events: &[Event]) {
        self.frames += 1;
        self.events.extend(events.iter().map(|event| (self.frames, event.clone())));
    }

    fn events_of(&self, frame: u64) -> impl Iterator<Item = Event> {
        let start = self.events.partition_point(|(at, _)| *at < frame);
        self.events[start..].iter().take_while(move |(at, _)| *at == frame).map(|(_, event)| event.clone())
    }

    pub fn to_recording(&self, start: &Start) -> Result<String, String> {
        let mut recorder = Recorder::new(start, None)?;
        (1..=self.frames).try_for_each(|frame| recorder.add_frame(&self.events_of(frame).collect::<Vec<_>>()))?;
        recorder.text().ok_or_else(|| "the run is too long to record".into())
    }

    /// With no more than `gap` frames before each of these events.
    fn hurried(&self, events: Range<usize>, gap: u64) -> Script {
        let (mut script, mut last, mut saved) = (self.clone(), 0, 0);
        for (index, (frame, _)) in script.events.iter_mut().enumerate() {
            let wait = *frame - std::mem::replace(&mut last, *frame);
            saved += if events.contains(&index) { wait.saturating_sub(gap) } else { 0 };
            *frame -= saved;
        }
        Script { frames: script.frames - saved, ..script }
    }

    /// What was let go in those frames is let go in the one after.
    fn without_frames(&self, cut: Range<u64>) -> Script {
        let length = cut.end - cut.start;
        let moved = |(frame, event): &(u64, Event)| match cut.contains(frame) {
            true => matches!(event, Event::Up(_) | Event::Lift(_)).then(|| (cut.start, event.clone())),
            false => Some((if *frame < cut.start { *frame } else { frame - length }, event.clone())),
        };
        Script { events: self.events.iter().filter_map(moved).collect(), frames: self.frames - length }
    }

    /// Takes out each release of a button that is not down.
    fn tidy(&mut self) {
        let mut held = Vec::new();
        self.events.retain(|(_, event)| match event {
            Event::Up(button) => held.extract_if(.., |held| held == button).count() > 0,
            _ => {
                held.extend(control_of(event));
                true
            }
        });
    }
}

/// The same for the events of one button, and for any others of one kind.
fn control_of(event: &Event) -> Result<Button, Discriminant<Event>> {
    if let Event::Down(button) | Event::Up(button) = event { Ok(*button) } else { Err(discriminant(event)) }
}

struct Shrinker<'a> {
    game: &'a mut Game,
    start: &'a Snapshot,
    /// The game partway through the best script, after this many frames.
    partway: Option<(u64, Snapshot)>,
    best: Script,
    error: ScriptError,
    spent: u64,
}

/// `start` is the game before its first frame. It is left at no moment in particular.
pub fn shrink(game: &mut Game, start: &Snapshot, script: Script, error: ScriptError) -> (Script, ScriptError) {
    let mut shrinker = Shrinker { game, start, partway: None, best: script, error, spent: 0 };
    shrinker.tries(Script { events: Vec::new(), ..shrinker.best.clone() }, 0);
    while shrinker.spent < BUDGET {
        let before = shrinker.best.clone();
        let _ = [1, 4, 16].into_iter().any(|gap| shrinker.tries(shrinker.best.hurried(0..usize::MAX, gap), 0));
        shrinker.cut_controls();
        shrinker.cut_waits();
        shrinker.cut_frames();
        shrinker.cut_events();
        if shrinker.best == before {
            break;
        }
    }
    (shrinker.best, shrinker.error)
}

/// Half of `whole`, then half of that, and so on down to 1.
fn halves(whole: u64) -> impl Iterator<Item = u64> {
    std::iter::successors(Some(whole.div_ceil(2).max(1)), |size| (*size > 1).then(|| size.div_ceil(2)))
}

impl Shrinker<'_> {
    fn cut_controls(&mut self) {
        let mut tried = Vec::new();
        while let Some((frame, event)) = self.best.events.iter().find(|(_, event)| !tried.contains(&control_of(event)))
        {
            let (mut script, alike, control) = (self.best.clone(), frame - 1, control_of(event));
            tried.push(control);
            script.events.retain(|(_, event)| control_of(event) != control);
            self.tries(script, alike);
        }
    }

    /// It is coarse, since it is only to make the other tries cheaper.
    fn cut_waits(&mut self) {
        for size in halves(self.best.events.len() as u64).take(5).map(|size| size as usize) {
            for first in (0..self.best.events.len()).step_by(size) {
                let alike = self.best.events.get(first.wrapping_sub(1)).map_or(0, |(frame, _)| frame - 1);
                self.tries(self.best.hurried(first..first + size, 1), alike);
            }
        }
    }

    fn cut_frames(&mut self) {
        for size in halves(self.best.frames) {
            let mut first = 1;
            while first + size <= self.best.frames && self.spent < BUDGET {
                if !self.tries(self.best.without_frames(first..first + size), first - 1) {
                    first += size;
                }
            }
        }
    }

    fn cut_events(&mut self) {
        for size in halves(self.best.events.len() as u64).map(|size| size as usize) {
            let mut first = 0;
            while first < self.best.events.len() && self.spent < BUDGET {
                let mut script = self.best.clone();
                script.events.drain(first..(first + size).min(script.events.len()));
                if !self.tries(script, self.best.events[first].0 - 1) {
                    first += size;
                }
            }
        }
    }

    /// Makes a script the best if it fails in the same place. It is like the best for its first `alike` frames.
    fn tries(&mut self, mut script: Script, alike: u64) -> bool {
        script.tidy();
        self.partway.take_if(|(frames, _)| *frames > alike);
        let (first, snapshot) = self.partway.as_ref().map_or((0, self.start), |(frames, snapshot)| (*frames, snapshot));
        if script == self.best || self.spent >= BUDGET || self.game.restore(snapshot).is_err() {
            return false;
        }
        for frame in first + 1..=script.frames {
            if frame == alike + 1 && alike > first {
                self.partway = Some((alike, self.game.snapshot()));
            }
            script.events_of(frame).for_each(|event| self.game.send(event));
            self.spent += 1;
            let watchdog = self.game.remote().watchdog;
            match self.game.step() {
                Ok(()) if !self.game.wants_to_close() => {}
                Err(Error::Script(error)) => {
                    self.spent += if watchdog.take_has_overrun() { TIMED_OUT } else { 0 };
                    if place_of(&error) != place_of(&self.error) {
                        break;
                    }
                    script.events.retain(|(at, _)| *at <= frame);
                    (self.best, self.error) = (Script { frames: frame, ..script }, *error);
                    return true;
                }
                _ => break,
            }
        }
        false
    }
}
