//! The steps that a walker may take from one cell to the next.

use super::{Area, Cell};

/// Straight steps come first, so that they win ties. The order decides which of several equal paths a game gets.
const OFFSETS: [(i32, i32); 8] = [(1, 0), (0, 1), (-1, 0), (0, -1), (1, 1), (-1, 1), (-1, -1), (1, -1)];

/// One of the eight directions.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Step(u8);

impl Step {
    /// Up, right, left and down.
    pub const STRAIGHT: [Self; 4] = [Self(1), Self(0), Self(2), Self(3)];
    pub const DIAGONAL: [Self; 4] = [Self(4), Self(5), Self(6), Self(7)];

    #[inline]
    pub fn from(self, cell: Cell) -> Cell {
        let (dx, dy) = OFFSETS[usize::from(self.0 & 7)];
        Cell::new(cell.x + dx, cell.y + dy)
    }

    #[inline]
    pub fn back_from(self, cell: Cell) -> Cell {
        let (dx, dy) = OFFSETS[usize::from(self.0 & 7)];
        Cell::new(cell.x - dx, cell.y - dy)
    }

    #[inline]
    pub fn opposite(self) -> Self {
        Self(self.0 ^ 2)
    }

    /// Its bit in [`Steps`].
    #[inline]
    pub fn bit(self) -> u8 {
        1 << self.0
    }

    #[inline]
    fn is_diagonal(self) -> bool {
        self.0 >= 4
    }
}

/// A set of steps, a bit for each, which come out in their order.
#[derive(Clone, Copy)]
pub(super) struct Steps(pub u8);

impl Steps {
    /// The straight steps that bring `from` nearer to `to`.
    #[inline]
    pub fn nearing(from: Cell, to: Cell) -> Self {
        let bit = |is_nearer: bool, step: u8| u8::from(is_nearer) << step;
        Self(bit(to.x > from.x, 0) | bit(to.y > from.y, 1) | bit(to.x < from.x, 2) | bit(to.y < from.y, 3))
    }
}

impl Iterator for Steps {
    type Item = Step;

    #[inline(always)]
    fn next(&mut self) -> Option<Step> {
        let step = Step(std::num::NonZero::new(self.0)?.trailing_zeros() as u8);
        self.0 &= self.0 - 1;
        Some(step)
    }
}

impl FromIterator<Step> for Steps {
    fn from_iter<I: IntoIterator<Item = Step>>(steps: I) -> Self {
        Self(steps.into_iter().fold(0, |bits, step| bits | step.bit()))
    }
}

/// The rules of walking.
#[derive(Clone, Copy, Debug)]
pub struct Moves {
    pub diagonal: bool,
    /// What a diagonal step multiplies a cell's cost by. From 1 to 2, or `least_length` would overestimate.
    pub diagonal_cost: f64,
    /// Whether a diagonal step may pass a blocked cell.
    pub cut_corners: bool,
    /// Cells that cost more than this to reach count as unreachable.
    pub max_cost: f64,
}

impl Default for Moves {
    fn default() -> Self {
        Self { diagonal: false, diagonal_cost: std::f64::consts::SQRT_2, cut_corners: false, max_cost: f64::MAX }
    }
}

impl Moves {
    #[inline]
    pub(super) fn steps(&self) -> impl Iterator<Item = Step> + use<> {
        (0..if self.diagonal { 8 } else { 4 }).map(Step)
    }

    /// Whether a step from `cell` leads to an open cell, past no forbidden corner.
    #[inline]
    pub(super) fn allows(&self, area: &mut impl Area, cell: Cell, step: Step) -> bool {
        let next = step.from(cell);
        let corners = [Cell::new(next.x, cell.y), Cell::new(cell.x, next.y)];
        area.open(next) && (!self.needs_corners(step) || corners.into_iter().all(|corner| area.open(corner)))
    }

    /// Whether the two cells that a step passes between must be open.
    #[inline]
    pub(super) fn needs_corners(&self, step: Step) -> bool {
        step.is_diagonal() && !self.cut_corners
    }

    #[inline]
    pub(super) fn length(&self, step: Step) -> f64 {
        if step.is_diagonal() { self.diagonal_cost } else { 1.0 }
    }

    /// The length of the shortest walk between two cells of an empty grid.
    #[inline]
    pub(super) fn least_length(&self, a: Cell, b: Cell) -> f64 {
        let (dx, dy) = ((a.x - b.x).abs(), (a.y - b.y).abs());
        if self.diagonal {
            f64::from((dx - dy).abs()) + f64::from(dx.min(dy)) * self.diagonal_cost
        } else {
            f64::from(dx + dy)
        }
    }
}
