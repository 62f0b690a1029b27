//! A value for each cell of a grid, in square pages made on first write, so that a short search on a huge map is cheap.

use super::{Cell, Size};

const SHIFT: i32 = 4;
pub(super) const SIDE: i32 = 1 << SHIFT;
pub(super) const PAGE: usize = (SIDE * SIDE) as usize;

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

    pub fn size(&self) -> Size {
        self.size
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
    #[inline(always)]
    pub fn at(&mut self, cell: Cell) -> &mut T {
        self.at_or(cell, |_| [T::default(); PAGE])
    }

    /// As [`Paged::at`], with a new page's rows made from its first cell.
    #[inline(always)]
    pub(super) fn at_or(&mut self, cell: Cell, rows: impl FnOnce(Cell) -> [T; PAGE]) -> &mut T {
        debug_assert!(self.size.contains(cell));
        let (page, slot) = self.place(cell);
        match &mut self.pages[page] {
            Some(page) => &mut page[slot],
            empty => &mut empty.insert(Self::new_page(cell, rows))[slot],
        }
    }

    pub fn bytes(&self) -> usize {
        size_of_val(&self.pages[..]) + self.pages.iter().flatten().count() * size_of::<[T; PAGE]>()
    }

    #[cold]
    fn new_page(cell: Cell, rows: impl FnOnce(Cell) -> [T; PAGE]) -> Box<[T; PAGE]> {
        Box::new(rows(Cell::new(cell.x & !(SIDE - 1), cell.y & !(SIDE - 1))))
    }

    #[inline(always)]
    fn place(&self, cell: Cell) -> (usize, usize) {
        let page = (cell.y >> SHIFT) as usize * self.pages_across + (cell.x >> SHIFT) as usize;
        (page, ((cell.y & (SIDE - 1)) * SIDE + (cell.x & (SIDE - 1))) as usize)
    }
}
