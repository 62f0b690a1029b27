//! The groups of open cells that can be walked between.

use super::exits::Exits;
use super::{Area, Cell, Moves, Paged};

/// Regions are numbered from 1, in the order of their first cells.
pub struct Regions {
    /// Zero for a blocked cell.
    numbers: Paged<u32>,
    sizes: Vec<u32>,
}

impl Regions {
    pub fn new(area: &mut impl Area, moves: &Moves) -> Self {
        let mut regions = Self { numbers: Paged::new(area.size()), sizes: Vec::new() };
        let mut exits = Exits::new(area, moves);
        for cell in area.size().cells() {
            if regions.numbers.get(cell) == 0 && area.open(cell) {
                regions.flood(area, cell, &mut exits);
            }
        }
        regions
    }

    fn flood(&mut self, area: &mut impl Area, first: Cell, exits: &mut Exits) {
        let number = self.sizes.len() as u32 + 1;
        let mut size = 0;
        let mut pending = vec![first];
        *self.numbers.at(first) = number;
        while let Some(cell) = pending.pop() {
            size += 1;
            for step in exits.of(area, cell) {
                let next = step.from(cell);
                if self.numbers.get(next) == 0 {
                    *self.numbers.at(next) = number;
                    pending.push(next);
                }
            }
        }
        self.sizes.push(size);
    }

    pub fn count(&self) -> usize {
        self.sizes.len()
    }

    pub fn get(&self, cell: Cell) -> Option<u32> {
        Some(self.numbers.get(cell)).filter(|&number| number != 0)
    }

    /// Each cell's region.
    pub fn all(&self) -> impl Iterator<Item = Option<u32>> {
        self.numbers.size().cells().map(|cell| self.get(cell))
    }

    /// The number of cells in a region; zero if there is no such region.
    pub fn size(&self, number: usize) -> u32 {
        number.checked_sub(1).and_then(|index| self.sizes.get(index)).copied().unwrap_or(0)
    }

    pub fn bytes(&self) -> usize {
        self.numbers.bytes() + size_of_val(&self.sizes[..])
    }
}
