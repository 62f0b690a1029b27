//! The tiles that a map's cells refer to by number: their pictures, animations and rules.

use std::collections::{BTreeMap, BTreeSet};

use super::{Object, Properties, Source};

/// The highest tile number. Tiles are looked up in arrays, so this bounds their memory.
pub const MAX_TILE: u32 = 1 << 20;
pub const MAX_TILESETS: usize = 1024;

/// What the tiles cut from one sheet, or gathered in one collection, have in common.
#[derive(Clone, Debug, Default)]
pub struct Tileset {
    pub name: String,
    /// The number of the tile whose own id is 0.
    pub first: u32,
    /// Shifts each tile's picture.
    pub offset: [f64; 2],
    /// The point of a tile object's box that Tiled stores as its position, in fractions from the bottom left.
    pub anchor: Option<[f64; 2]>,
    /// Whether tiles are drawn at the size of a cell rather than their own.
    pub fills_cell: bool,
    /// Whether a tile drawn at another size keeps its proportions.
    pub keeps_aspect: bool,
}

#[derive(Clone, Copy, Debug)]
pub struct Tile {
    pub source: Source,
    pub(super) set: u32,
    /// Spares the other tiles a search of the animations.
    animated: bool,
}

/// What an author wrote about a tile.
#[derive(Clone, Debug, Default)]
pub struct Notes {
    pub class: String,
    pub properties: Properties,
    /// Collision shapes, from the tile's bottom-left corner.
    pub objects: Vec<Object>,
    /// LDtk's custom data.
    pub data: Option<String>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Solidity {
    #[default]
    Open,
    /// Stops only what comes down on it.
    Platform,
    Solid,
}

/// Tiles shown in turn, for ever.
#[derive(Clone, Debug, PartialEq)]
pub struct Animation {
    /// Each tile and the time at which it ends.
    frames: Vec<(u32, f64)>,
}

impl Animation {
    /// From tiles and their seconds. Nothing, if they take no time.
    pub fn new(frames: impl IntoIterator<Item = (u32, f64)>) -> Option<Self> {
        let mut end = 0.0;
        let frames = frames.into_iter().map(|(tile, seconds)| {
            end += seconds;
            (tile, end)
        });
        let frames = frames.collect();
        (end > 0.0).then_some(Self { frames })
    }

    fn tile_at(&self, time: f64) -> u32 {
        // Six sixtieths of a second must count as a whole tenth, however each was rounded.
        const SLACK: f64 = 1e-7;
        let last = self.frames.len() - 1;
        let time = (time + SLACK).rem_euclid(self.frames[last].1);
        self.frames[self.frames.partition_point(|&(_, end)| end <= time).min(last)].0
    }
}

/// Every tile of a map, by number.
#[derive(Clone, Debug, Default)]
pub struct Tiles {
    sets: Vec<Tileset>,
    tiles: Vec<Option<Tile>>,
    solidities: Vec<Solidity>,
    costs: BTreeMap<u32, f64>,
    animations: BTreeMap<u32, Animation>,
    notes: BTreeMap<u32, Notes>,
    /// The tiles that have each of LDtk's enum tags.
    pub tags: BTreeMap<String, BTreeSet<u32>>,
    /// Whether any tile has ever been solid, or a platform.
    has_solids: bool,
    /// How far any tileset shifts its tiles: in pixels, and in cells.
    furthest_shift: [f64; 2],
    /// The longest side of any tile's picture.
    longest_side: f64,
}

impl Tiles {
    /// Starts a tileset, which the tiles added next belong to.
    pub(super) fn begin_set(&mut self, set: Tileset) {
        let furthest = &mut self.furthest_shift[usize::from(set.fills_cell)];
        *furthest = furthest.max(set.offset[0].abs()).max(set.offset[1].abs());
        self.sets.push(set);
    }

    /// Adds a tile to the latest set, by its id there, and gives its number.
    pub(super) fn add(&mut self, id: u32, source: Source) -> Result<u32, String> {
        let set = self.sets.len() - 1;
        let number = self.sets[set].first.saturating_add(id);
        if number == 0 || number > MAX_TILE {
            return Err(format!("tiles must be numbered from 1 to {MAX_TILE}, but one is {number}"));
        }
        let index = number as usize;
        if self.tiles.len() <= index {
            self.tiles.resize(index + 1, None);
            self.solidities.resize(index + 1, Solidity::Open);
        }
        self.tiles[index] = Some(Tile { source, set: set as u32, animated: false });
        self.longest_side = self.longest_side.max(source.width.max(source.height).into());
        Ok(number)
    }

    #[inline]
    pub fn get(&self, number: u32) -> Option<&Tile> {
        self.tiles.get(number as usize)?.as_ref()
    }

    pub fn highest(&self) -> u32 {
        self.tiles.len().saturating_sub(1) as u32
    }

    #[inline]
    pub fn set_of(&self, tile: &Tile) -> &Tileset {
        &self.sets[tile.set as usize]
    }

    /// The picture that a tile shows at a time.
    #[inline]
    pub fn source_at(&self, number: u32, time: f64) -> Option<Source> {
        let tile = self.get(number)?;
        let shown = if tile.animated { self.get(self.animations[&number].tile_at(time))? } else { tile };
        Some(shown.source)
    }

    pub fn notes(&self, number: u32) -> Option<&Notes> {
        self.notes.get(&number)
    }

    #[inline]
    pub fn solidity(&self, number: u32) -> Solidity {
        self.solidities.get(number as usize).copied().unwrap_or_default()
    }

    pub(super) fn solidities(&self) -> &[Solidity] {
        &self.solidities
    }

    pub(super) fn has_solids(&self) -> bool {
        self.has_solids
    }

    pub(super) fn costs(&self) -> &BTreeMap<u32, f64> {
        &self.costs
    }

    /// How far any tile's picture can lie from the corner of a cell of this size, flipped or turned.
    pub(super) fn reach(&self, cell: [f64; 2]) -> f64 {
        let cell_side = cell[0].max(cell[1]);
        self.longest_side.max(cell_side) + self.furthest_shift[0].max(self.furthest_shift[1] * cell_side)
    }

    pub(super) fn notes_mut(&mut self, number: u32) -> &mut Notes {
        self.notes.entry(number).or_default()
    }

    pub(super) fn set_solidity(&mut self, number: u32, solidity: Solidity) {
        if let Some(slot) = self.solidities.get_mut(number as usize) {
            *slot = solidity;
            self.has_solids |= solidity != Solidity::Open;
        }
    }

    pub(super) fn set_cost(&mut self, number: u32, cost: f64) {
        self.costs.insert(number, cost);
    }

    pub(super) fn set_animation(&mut self, number: u32, animation: Option<Animation>) {
        let Some(Some(tile)) = self.tiles.get_mut(number as usize) else { return };
        tile.animated = animation.is_some();
        match animation {
            Some(animation) => self.animations.insert(number, animation),
            None => self.animations.remove(&number),
        };
    }

    pub(super) fn bytes(&self) -> usize {
        let data: usize = self.notes.values().flat_map(|notes| &notes.data).map(String::len).sum();
        size_of_val(&self.tiles[..]) + self.solidities.len() + data
    }
}
