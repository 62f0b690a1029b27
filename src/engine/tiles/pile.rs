//! What a layer from LDtk has besides its cells: a grid of its own, and tiles that may be stacked or lie off that grid.
//!
//! A cell holds one number: an integer layer's value, or else its top tile. For as long as that is what the file said,
//! the cell shows the file's tiles. Once the game changes it, it shows only its number.

use std::hash::{Hash, Hasher};

use super::layer::Saved;
use super::layout::Layout;
use super::tileset::Tiles;
use super::values::Values;
use super::{Placed, Rect, TileGrid};

#[derive(Clone, Copy, Debug)]
pub(super) struct Piece {
    pub placed: Placed,
    /// Its top-left corner in the map's picture.
    pub corner: [i32; 2],
    pub alpha: u8,
    /// The index of the cell that it belongs to.
    pub cell: u32,
    /// Its place in the drawing order.
    pub order: u32,
}

#[derive(Debug)]
pub(super) struct Pile {
    pub layout: Layout,
    /// Nothing is drawn outside it.
    pub mask: Rect,
    /// How far a piece can lie outside its cell.
    pub overhang: f64,
    pub values: Option<Values>,
    /// Cell by cell, each from the bottom up.
    pieces: Vec<Piece>,
    /// Where each cell's pieces end. Empty if there are none.
    ends: Vec<u32>,
}

impl Pile {
    pub fn new(layout: Layout, mask: Rect, overhang: f64, values: Option<Values>, drawn: &[Piece]) -> Self {
        let mut ends = vec![0; if drawn.is_empty() { 0 } else { layout.size.count() }];
        drawn.iter().for_each(|piece| ends[piece.cell as usize] += 1);
        // Each count becomes its cell's start, which then moves on past the cell's pieces.
        ends.iter_mut().fold(0, |start, count| start + std::mem::replace(count, start));
        let mut pieces = drawn.to_vec();
        for piece in drawn {
            let end = &mut ends[piece.cell as usize];
            pieces[*end as usize] = *piece;
            *end += 1;
        }
        Self { layout, mask, overhang, values, pieces, ends }
    }

    #[inline]
    pub fn pieces_in(&self, cell: usize) -> &[Piece] {
        let Some(&end) = self.ends.get(cell) else { return &[] };
        &self.pieces[cell.checked_sub(1).map_or(0, |before| self.ends[before]) as usize..end as usize]
    }

    pub fn describe(&self, hasher: &mut impl Hasher) {
        format!("{:?}", (&self.layout, self.mask, &self.values)).hash(hasher);
        self.pieces.iter().for_each(|piece| (piece.placed.0, piece.corner, piece.alpha, piece.order).hash(hasher));
    }

    pub fn bytes(&self) -> usize {
        size_of_val(&self.pieces[..]) + size_of_val(&self.ends[..]) + self.values.as_ref().map_or(0, Values::bytes)
    }
}

impl TileGrid {
    /// Whether a cell holds what its file said.
    #[inline]
    pub(super) fn is_as_saved(&self, index: usize) -> bool {
        !matches!(&self.saved, Saved::Cells(saved) if saved[index] != self.cells[index])
    }

    /// What a cell holds, or the most solid of the tiles that are stacked in it.
    #[inline]
    pub(super) fn most_solid(&self, index: usize, tiles: &Tiles) -> Placed {
        let pile = self.pile.as_ref().filter(|pile| pile.values.is_none() && self.is_as_saved(index));
        let stacked = pile.into_iter().flat_map(|pile| pile.pieces_in(index)).map(|piece| piece.placed);
        stacked.max_by_key(|placed| tiles.solidity(placed.tile())).unwrap_or(self.cells[index])
    }
}
