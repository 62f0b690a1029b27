//! Some layers of a map seen as one surface: what is solid, and what it costs to cross.

use std::ops::Range;

use super::layout::Layout;
use super::tileset::Tiles;
use super::{Map, Placed, Solidity};
use crate::engine::grid::{Area, Cell, Size};

pub struct Terrain<'a> {
    pub(super) layout: &'a Layout,
    tiles: &'a Tiles,
    /// Each tile layer's cells, and whether all of its tiles are solid.
    layers: Vec<(&'a [Placed], bool)>,
}

impl Map {
    /// Hidden layers count too: a layer of collision tiles is usually hidden.
    pub fn terrain(&self, layers: Range<usize>) -> Terrain<'_> {
        let layers = layers.filter_map(|index| {
            Some((&self.layers[index].grid()?.cells[..], self.lineage(index).any(|layer| layer.settings.solid)))
        });
        Terrain { layout: &self.layout, tiles: &self.tiles, layers: layers.collect() }
    }
}

impl Terrain<'_> {
    /// Outside the map, every cell is open.
    #[inline]
    pub fn solidity(&self, cell: Cell) -> Solidity {
        let Some(index) = self.layout.size.index(cell) else { return Solidity::Open };
        let mut most = Solidity::Open;
        for &(cells, all_solid) in &self.layers {
            most = most.max(self.solidity_of(cells[index], all_solid));
        }
        most
    }

    #[inline(always)]
    fn solidity_of(&self, placed: Placed, all_solid: bool) -> Solidity {
        let own = self.tiles.solidity(placed.tile());
        let is_made_solid = all_solid & (placed.tile() != 0) & (own == Solidity::Open);
        std::hint::select_unpredictable(is_made_solid, Solidity::Solid, own)
    }
}

impl Area for Terrain<'_> {
    const IS_STORED: bool = true;

    #[inline]
    fn size(&self) -> Size {
        self.layout.size
    }

    #[inline]
    fn blocked(&mut self, cell: Cell) -> bool {
        self.solidity(cell) == Solidity::Solid
    }

    fn read_open(&mut self, first: Cell, row: &mut [u8]) {
        let start = self.layout.size.index(first).expect("the row is inside the map");
        row.fill(1);
        for &(cells, all_solid) in &self.layers {
            let cells = row.iter_mut().zip(&cells[start..]);
            let is_open =
                |placed: &Placed, all_solid| u8::from(self.solidity_of(*placed, all_solid) != Solidity::Solid);
            match all_solid {
                true => cells.for_each(|(open, placed)| *open &= is_open(placed, true)),
                false => cells.for_each(|(open, placed)| *open &= is_open(placed, false)),
            }
        }
    }

    #[inline]
    fn cost(&mut self, cell: Cell) -> f64 {
        let costs = self.tiles.costs();
        let Some(index) = self.layout.size.index(cell).filter(|_| !costs.is_empty()) else {
            return 1.0;
        };
        self.layers.iter().rev().find_map(|(cells, _)| costs.get(&cells[index].tile())).copied().unwrap_or(1.0)
    }

    fn is_level(&self) -> bool {
        self.tiles.costs().is_empty()
    }

    fn least_cost(&self) -> f64 {
        self.tiles.costs().values().copied().fold(1.0, f64::min)
    }
}
