//! The values of an integer layer, and what a game says about them and about tiles by name.

use std::collections::BTreeMap;

use super::{Map, Rgba, Solidity, Source, TileGrid};

/// Values are looked up in arrays, so this bounds their memory.
pub(super) const MAX_VALUE: u32 = 4095;

#[derive(Debug)]
pub struct Values {
    /// LDtk's id for the layer, which lasts through edits.
    pub(super) layer: u32,
    pub meanings: BTreeMap<u32, Meaning>,
    /// One white pixel, to show a value's colour with.
    pub(super) white: Source,
    /// Whether rules turn the values into tiles, which are shown in place of the colours.
    pub(super) has_tiles: bool,
}

#[derive(Debug, Default)]
pub struct Meaning {
    pub name: String,
    pub(super) group: String,
    pub(super) color: Rgba,
}

/// What can be solid, or have a cost.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Subject {
    Tile(u32),
    Value { layer: u32, value: u32 },
}

/// LDtk has no properties for values or tiles, so this name stands for Tiled's property.
pub(super) fn means_solid(name: &str) -> bool {
    name.eq_ignore_ascii_case("solid")
}

impl Values {
    pub fn subject(&self, value: u32) -> Subject {
        Subject::Value { layer: self.layer, value }
    }

    pub(super) fn bytes(&self) -> usize {
        self.meanings.values().map(Meaning::bytes).sum()
    }
}

impl Meaning {
    pub(super) fn bytes(&self) -> usize {
        const MEANING_BYTES: usize = 64;
        MEANING_BYTES + self.name.len() + self.group.len()
    }
}

impl TileGrid {
    /// If it is an integer layer's.
    #[inline]
    pub fn values(&self) -> Option<&Values> {
        self.pile.as_ref()?.values.as_ref()
    }
}

impl Map {
    /// How solid each value of a layer is. Those that nothing was said of are solid if `all_solid`, or if the layer is
    /// asked `alone` and none of its values is solid otherwise.
    pub(super) fn solidities_of(&self, values: &Values, all_solid: bool, alone: bool) -> Vec<Solidity> {
        let said = |(&value, meaning): (&u32, &Meaning)| {
            let by_name = (means_solid(&meaning.name) || means_solid(&meaning.group)).then_some(Solidity::Solid);
            self.rules.solidities.get(&values.subject(value)).copied().or(by_name)
        };
        let is_usual = all_solid || alone && !values.meanings.iter().any(|entry| said(entry) == Some(Solidity::Solid));
        let usual = if is_usual { Solidity::Solid } else { Solidity::Open };
        let mut table = vec![Solidity::Open; values.meanings.keys().next_back().map_or(0, |&last| last as usize + 1)];
        values.meanings.iter().for_each(|entry| table[*entry.0 as usize] = said(entry).unwrap_or(usual));
        table
    }

    pub(super) fn costs_of(&self, values: &Values) -> BTreeMap<u32, f64> {
        let cost = |&value: &u32| Some((value, *self.rules.costs.get(&values.subject(value))?));
        values.meanings.keys().filter_map(cost).collect()
    }

    /// Each name of a value or of its group in some layers, and each tag of the tiles that those layers could hold,
    /// with what it stands for. A tag may stand for nothing.
    pub fn names(&self, layers: std::ops::Range<usize>) -> Vec<(&str, Option<Subject>)> {
        let (mut names, mut has_tiles) = (Vec::new(), false);
        for grid in self.layers[layers].iter().filter_map(|layer| layer.grid()) {
            let Some(values) = grid.values() else {
                has_tiles = true;
                continue;
            };
            for (&value, meaning) in &values.meanings {
                names.extend([&meaning.name, &meaning.group].map(|name| (name.as_str(), Some(values.subject(value)))));
            }
        }
        for (tag, tiles) in self.tiles.tags.iter().filter(|_| has_tiles) {
            names.push((tag, None));
            names.extend(tiles.iter().map(|&tile| (tag.as_str(), Some(Subject::Tile(tile)))));
        }
        names.retain(|(name, _)| !name.is_empty());
        names
    }
}
