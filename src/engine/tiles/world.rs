//! The levels of a world: their names, where they lie, and which of them touch.

use std::collections::BTreeMap;

use super::Rect;
use crate::engine::suggest;

pub const MAX_LEVELS: usize = 4096;
const MAX_NAME_BYTES: usize = 512;

#[derive(Clone, Debug, Default)]
pub struct Level {
    /// No other level in the file has it.
    pub name: String,
    /// With its world or its folders, for when the short name is not enough.
    pub(super) full_name: String,
    /// LDtk's lasting name for it, or "".
    pub iid: String,
    /// The name of its world, if the file has several.
    pub world: String,
    pub bounds: Rect,
    pub depth: i32,
}

/// Where a map lies in its world.
#[derive(Clone, Debug)]
pub struct Site {
    pub level: Level,
    pub neighbours: Vec<(Level, &'static str)>,
}

impl Site {
    /// A world places a map by a point of its picture, `origin`, and may be out of date about its size.
    pub(super) fn new(levels: &[Level], index: usize, origin: [f64; 2], [width, height]: [f64; 2]) -> Self {
        let stated = levels[index].bounds;
        let bounds = Rect::new(stated.x - origin[0], stated.top() - origin[1], width, height);
        let neighbours = neighbours(levels, index).map(|(level, side)| (level.clone(), side)).collect();
        Self { level: Level { bounds, ..levels[index].clone() }, neighbours }
    }

    pub(super) fn bytes(&self) -> usize {
        const LEVEL_BYTES: usize = 152;
        self.neighbours.iter().map(|(level, _)| LEVEL_BYTES + level.words()).sum()
    }
}

impl Level {
    fn words(&self) -> usize {
        self.name.len() + self.full_name.len() + self.iid.len() + self.world.len()
    }

    /// Adds it to a list, within the limits.
    pub(super) fn add_to(self, levels: &mut Vec<Level>) -> Result<(), String> {
        if levels.len() == MAX_LEVELS || self.full_name.len() + self.iid.len() > MAX_NAME_BYTES {
            return Err(format!("a file may have at most {MAX_LEVELS} levels, with names of {MAX_NAME_BYTES} bytes"));
        }
        levels.push(self);
        Ok(())
    }

    /// Where another level is, if the two touch.
    fn side_of(&self, other: &Level) -> Option<&'static str> {
        const COMPASS: [[&str; 3]; 3] =
            [["southwest", "south", "southeast"], ["west", "overlap", "east"], ["northwest", "north", "northeast"]];
        let way = |[low, high]: [f64; 2], [from, to]: [f64; 2]| {
            (from <= high && low <= to).then_some(if to == low { 0 } else { 1 + usize::from(from == high) })
        };
        let (here, there) = (self.bounds, other.bounds);
        let across = way([here.x, here.right()], [there.x, there.right()])?;
        let up = way([here.y, here.top()], [there.y, there.top()])?;
        match (other.depth.saturating_sub(self.depth), across, up) {
            _ if self.world != other.world => None,
            (0, ..) => Some(COMPASS[up][across]),
            (1, 1, 1) => Some("above"),
            (-1, 1, 1) => Some("below"),
            _ => None,
        }
    }
}

/// The levels that touch one, each with the side that it is on.
pub fn neighbours(levels: &[Level], index: usize) -> impl Iterator<Item = (&Level, &'static str)> {
    let others = levels[..index].iter().chain(&levels[index + 1..]);
    others.filter_map(move |other| Some((other, levels[index].side_of(other)?)))
}

/// Gives their full names to the levels that share a short one.
pub(super) fn tell_apart(levels: &mut [Level]) {
    let mut counts = BTreeMap::<String, u32>::new();
    levels.iter().for_each(|level| *counts.entry(level.name.clone()).or_default() += 1);
    for level in levels.iter_mut().filter(|level| counts[&level.name] > 1) {
        level.name = level.full_name.clone();
    }
}

pub(super) fn find(levels: &[Level], name: &str) -> Result<usize, String> {
    const LISTED: usize = 12;
    let is_it =
        |level: &Level| !name.is_empty() && [&level.name, &level.full_name, &level.iid].iter().any(|own| *own == name);
    levels.iter().position(is_it).ok_or_else(|| {
        let names: Vec<&str> = levels.iter().map(|level| level.name.as_str()).collect();
        let (listed, more) =
            (names[..names.len().min(LISTED)].join(", "), if names.len() > LISTED { ", ..." } else { "" });
        format!("there is no level '{name}'{}; it has {}: {listed}{more}", suggest::hint(name, &names), names.len())
    })
}
