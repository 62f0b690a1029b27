//! A value for each cell of a grid, in square pages made on first write, so that a short search on a huge map is cheap.

use super::{Cell, Size};

const SHIFT: i32 = 4;
const SIDE: i32 = 1 << SHIFT;
const PAGE: usize = (SIDE * SIDE) as usize;

/// Every cell holds `T::default()` until it is written.
pub struct Paged<T> {
    size: Size,
    pages_across: usize,
    pages: Vec<Option<Box<[T; PAGE]>>>,
}

impl<T: Copy + Default> Paged<T> {
    pub fn new(size: Size) -> Self {
        let pages = |cells: i32| (cells as usize).div_ceil(SIDE as usize);
        let pages_across = pages(size.width());
        Self { size, pages_across, pages: vec![None; pages_across * pages(size.height())] }
    }

    /// A cell's value; the default outside the grid.
    #[inline]
    pub fn get(&self, cell: Cell) -> T {
        if !self.size.contains(cell) {
            return T::default();
        }
        let (page, slot) = self.place(cell);
        self.pages[page].as_ref().map_or_else(T::default, |page| page[slot])
    }

    /// The value of a cell, which must be inside the grid.
    #[inline]
    pub fn at(&mut self, cell: Cell) -> &mut T {
        debug_assert!(self.size.contains(cell));
        let (page, slot) = self.place(cell);
        &mut self.pages[page].get_or_insert_with(Self::new_page)[slot]
    }

    pub fn bytes(&self) -> usize {
        size_of_val(&self.pages[..]) + self.pages.iter().flatten().count() * size_of::<[T; PAGE]>()
    }

    #[cold]
    fn new_page() -> Box<[T; PAGE]> {
        Box::new([T::default(); PAGE])
    }

    #[inline]
    fn place(&self, cell: Cell) -> (usize, usize) {
        let page = (cell.y >> SHIFT) as usize * self.pages_across + (cell.x >> SHIFT) as usize;
        (page, ((cell.y & (SIDE - 1)) * SIDE + (cell.x & (SIDE - 1))) as usize)
    }
}
