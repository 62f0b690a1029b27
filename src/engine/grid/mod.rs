//! Sight, paths and regions on any grid of square cells.

mod exits;
mod level;
mod paged;
mod regions;
mod search;
mod sight;
mod steps;
#[cfg(test)]
mod tests;

pub use paged::Paged;
pub use regions::Regions;
pub use search::{Distances, path};
pub use sight::{field_of_view, line_of_sight};
pub use steps::Moves;

/// The longest side of a grid or a map, in cells.
pub const MAX_SIDE: i32 = 1 << 16;
/// The most cells in a grid, or in one layer of a map.
pub const MAX_CELLS: i64 = 1 << 24;

/// A cell's place, counted from (0, 0).
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Cell {
    pub x: i32,
    pub y: i32,
}

impl Cell {
    pub const fn new(x: i32, y: i32) -> Self {
        Self { x, y }
    }
}

/// A grid's size in cells, within the limits.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Size {
    width: i32,
    height: i32,
}

impl Size {
    pub fn new(width: i64, height: i64) -> Result<Self, String> {
        let sides = 1..=i64::from(MAX_SIDE);
        if sides.contains(&width) && sides.contains(&height) && width * height <= MAX_CELLS {
            return Ok(Self { width: width as i32, height: height as i32 });
        }
        Err(format!(
            "the size must be from 1 to {MAX_SIDE} cells each way and at most {MAX_CELLS} in all, got {width} by {height}"
        ))
    }

    pub fn width(self) -> i32 {
        self.width
    }

    pub fn height(self) -> i32 {
        self.height
    }

    pub fn count(self) -> usize {
        self.width as usize * self.height as usize
    }

    #[inline]
    pub fn contains(self, cell: Cell) -> bool {
        (cell.x as u32) < self.width as u32 && (cell.y as u32) < self.height as u32
    }

    /// A cell's place in an array of rows.
    #[inline]
    pub fn index(self, cell: Cell) -> Option<usize> {
        self.contains(cell).then(|| cell.y as usize * self.width as usize + cell.x as usize)
    }

    /// Every cell, row by row.
    pub fn cells(self) -> impl Iterator<Item = Cell> {
        (0..self.height).flat_map(move |y| (0..self.width).map(move |x| Cell::new(x, y)))
    }
}

/// What the algorithms ask of a grid. They only ask about cells inside it, but may ask more than once.
pub trait Area {
    /// Whether asking only reads memory, so that a search may ask about cells that it will never need.
    const IS_STORED: bool;

    fn size(&self) -> Size;

    /// Whether a cell stops sight and walking.
    fn blocked(&mut self, cell: Cell) -> bool;

    /// What stepping onto an open cell costs: finite and above zero.
    fn cost(&mut self, cell: Cell) -> f64;

    /// No cell costs less than this. Zero is always safe; a closer bound makes paths quicker to find.
    fn least_cost(&self) -> f64;

    /// Whether every cell is known to cost 1, which allows a quicker search.
    fn is_level(&self) -> bool;

    /// Whether a cell is inside the grid and not blocked.
    #[inline]
    fn open(&mut self, cell: Cell) -> bool {
        self.size().contains(cell) && !self.blocked(cell)
    }

    /// Writes 1 for each open cell from `first` rightwards, and 0 for each blocked one. All are inside the grid.
    fn read_open(&mut self, first: Cell, row: &mut [u8]) {
        (first.x..).zip(row).for_each(|(x, open)| *open = (!self.blocked(Cell::new(x, first.y))).into());
    }
}
