//! Some layers of a map seen as one surface: what is solid, and what it costs to cross.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::ops::Range;

use super::layout::Layout;
use super::tileset::Tiles;
use super::{Map, Placed, Solidity, TileGrid};
use crate::engine::grid::{Area, Cell, Size};

pub struct Terrain<'a> {
    pub(super) layout: &'a Layout,
    /// The layers that have one number in each of the terrain's own cells.
    plain: Vec<Stratum<'a>>,
    /// Those that have a grid of their own, or stacked tiles.
    pub(super) odd: Vec<Stratum<'a>>,
    is_level: bool,
}

/// One layer.
pub(super) struct Stratum<'a> {
    pub layout: &'a Layout,
    grid: &'a TileGrid,
    cells: &'a [Placed],
    tiles: &'a Tiles,
    /// By a cell's number.
    solidities: Cow<'a, [Solidity]>,
    costs: Cow<'a, BTreeMap<u32, f64>>,
    all_solid: bool,
}

impl Map {
    /// Hidden layers count too: a layer of collision tiles is usually hidden. `alone` is for a layer that was asked by
    /// itself, whose cells the terrain then has.
    pub fn terrain(&self, layers: Range<usize>, alone: bool) -> Terrain<'_> {
        let layout = if alone { self.layout_of(layers.start) } else { &self.layout };
        let mut terrain = Terrain { layout, plain: Vec::new(), odd: Vec::new(), is_level: true };
        for index in layers {
            let Some(grid) = self.layers[index].grid() else { continue };
            let (tiles, all_solid) = (&self.tiles, self.lineage(index).any(|layer| layer.settings.solid));
            let (solidities, costs, all_solid) = match grid.values() {
                Some(values) => {
                    (self.solidities_of(values, all_solid, alone).into(), Cow::Owned(self.costs_of(values)), false)
                }
                None => (tiles.solidities().into(), Cow::Borrowed(tiles.costs()), all_solid),
            };
            terrain.is_level &= costs.is_empty();
            let stratum = Stratum {
                layout: self.layout_of(index),
                grid,
                cells: &grid.cells,
                tiles,
                solidities,
                costs,
                all_solid,
            };
            let is_stacked = grid.pile.is_some() && grid.values().is_none();
            if !is_stacked && (stratum.layout.tile, stratum.layout.bounds) == (layout.tile, layout.bounds) {
                terrain.plain.push(stratum);
            } else if !is_stacked || all_solid || tiles.has_solids() || !stratum.costs.is_empty() {
                terrain.odd.push(stratum);
            }
        }
        terrain
    }
}

impl Stratum<'_> {
    #[inline(always)]
    fn solidity_of(&self, placed: Placed, all_solid: bool) -> Solidity {
        let own = self.solidities.get(placed.tile() as usize).copied().unwrap_or_default();
        let is_made_solid = all_solid & (placed.tile() != 0) & (own == Solidity::Open);
        std::hint::select_unpredictable(is_made_solid, Solidity::Solid, own)
    }

    /// Of one of its own cells.
    pub fn solidity(&self, cell: Cell) -> Solidity {
        let placed = self.layout.size.index(cell).map(|index| self.grid.most_solid(index, self.tiles));
        self.solidity_of(placed.unwrap_or_default(), self.all_solid)
    }

    /// The most solid of its cells that overlap one of another layout.
    fn solidity_under(&self, layout: &Layout, cell: Cell) -> Solidity {
        let ([x, y], [width, height], size) = (layout.corner(cell), layout.tile.map(f64::from), self.layout.size);
        let (first, last) =
            (self.layout.cell_at([x + 0.5, y + 0.5]), self.layout.cell_at([x + width - 0.5, y + height - 0.5]));
        let row = |y| (first.x.max(0)..=last.x.min(size.width() - 1)).map(move |x| self.solidity(Cell::new(x, y)));
        (first.y.max(0)..=last.y.min(size.height() - 1)).flat_map(row).max().unwrap_or_default()
    }
}

impl Terrain<'_> {
    /// Outside the map, every cell is open.
    #[inline]
    pub fn solidity(&self, cell: Cell) -> Solidity {
        let plain = self.plain_solidity(cell);
        if self.odd.is_empty() { plain } else { plain.max(self.odd_solidity(cell)) }
    }

    #[inline]
    pub(super) fn plain_solidity(&self, cell: Cell) -> Solidity {
        let Some(index) = self.layout.size.index(cell) else { return Solidity::Open };
        let mut most = Solidity::Open;
        for layer in &self.plain {
            most = most.max(layer.solidity_of(layer.cells[index], layer.all_solid));
        }
        most
    }

    #[inline(never)]
    fn odd_solidity(&self, cell: Cell) -> Solidity {
        self.odd.iter().map(|layer| layer.solidity_under(self.layout, cell)).max().unwrap_or_default()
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
        for layer in &self.plain {
            let cells = row.iter_mut().zip(&layer.cells[start..]);
            let is_open =
                |placed: &Placed, all_solid| u8::from(layer.solidity_of(*placed, all_solid) != Solidity::Solid);
            match layer.all_solid {
                true => cells.for_each(|(open, placed)| *open &= is_open(placed, true)),
                false => cells.for_each(|(open, placed)| *open &= is_open(placed, false)),
            }
        }
        if !self.odd.is_empty() {
            for (open, x) in row.iter_mut().zip(first.x..) {
                *open &= u8::from(self.odd_solidity(Cell::new(x, first.y)) != Solidity::Solid);
            }
        }
    }

    /// The top layer that has a cost decides, with the integer layers of the terrain's own grid before any others.
    #[inline]
    fn cost(&mut self, cell: Cell) -> f64 {
        let Some(index) = self.layout.size.index(cell).filter(|_| !self.is_level) else {
            return 1.0;
        };
        let plain = self.plain.iter().rev().find_map(|layer| layer.costs.get(&layer.cells[index].tile()));
        let under = |layer: &Stratum| layer.grid.get(layer.layout.cell_at(self.layout.center(cell))).tile();
        plain.or_else(|| self.odd.iter().rev().find_map(|layer| layer.costs.get(&under(layer)))).copied().unwrap_or(1.0)
    }

    fn is_level(&self) -> bool {
        self.is_level
    }

    fn least_cost(&self) -> f64 {
        self.plain.iter().chain(&self.odd).flat_map(|layer| layer.costs.values()).copied().fold(1.0, f64::min)
    }
}
