//! Moves a box among the solid tiles of an orthogonal map.
//!
//! The box follows its true line, and each row or column of cells that a leading edge enters is tested at that moment.
//! A solid one stops that axis while the other carries on, which is the slide. No step is skipped, so nothing tunnels;
//! and cells that the box starts in are never tested, so a box that is stuck in a wall can always leave.
//! Where layers have grids of their own, the box crosses the lines of them all in one order.

use std::ops::RangeInclusive;

use super::{Layout, Rect, Solidity, Terrain};
use crate::engine::grid::Cell;

/// An overlap of less than this part of a cell is rounding error, and counts as touching.
const SLACK: f64 = 1e-7;

/// The box's movement along one axis, over a time from 0 to 1.
struct Sweep {
    start: f64,
    length: f64,
    distance: f64,
    /// Where cell 0 starts.
    origin: f64,
    cell: f64,
    cells: i32,
    /// The cell that the leading edge enters next. Counting it, rather than finding it from the position, keeps the two
    /// axes in agreement when the box meets a corner exactly.
    next: i32,
    hit: bool,
}

impl Sweep {
    fn new(start: f64, length: f64, distance: f64, origin: f64, cell: f64, cells: i32) -> Self {
        // A box with no thickness would slip along the line between two tiles.
        let length = length.max(4.0 * SLACK * cell);
        let mut sweep = Self { start, length, distance, origin, cell, cells, next: 0, hit: false };
        let (first, last) = sweep.touched(0.0);
        sweep.next = if distance > 0.0 { (last + 1).max(0) } else { (first - 1).min(cells - 1) };
        sweep
    }

    /// The first and last cells under the box at a time, going at most one beyond the map.
    fn touched(&self, time: f64) -> (i32, i32) {
        let low = self.start + self.distance * time - self.origin;
        let clamp = |index: f64| index.clamp(-1.0, f64::from(self.cells)) as i32;
        (clamp((low / self.cell + SLACK).floor()), clamp(((low + self.length) / self.cell - SLACK).floor()))
    }

    /// The map's cells that the box is in at a time, with any that its leading edge has only just entered.
    fn span(&self, time: f64) -> RangeInclusive<i32> {
        let (mut first, mut last) = self.touched(time);
        if self.distance > 0.0 {
            last = self.next - 1;
        } else if self.distance < 0.0 {
            first = self.next + 1;
        }
        first.max(0)..=last.min(self.cells - 1)
    }

    /// Where the box is when it touches the next cell.
    fn contact(&self) -> f64 {
        let low_side = self.origin + f64::from(self.next) * self.cell;
        if self.distance > 0.0 { low_side - self.length } else { low_side + self.cell }
    }

    /// When the box enters the next cell; infinity if it never does.
    fn entry_time(&self) -> f64 {
        if self.distance == 0.0 || !(0..self.cells).contains(&self.next) {
            return f64::INFINITY;
        }
        ((self.contact() - self.start) / self.distance).max(0.0)
    }

    fn enter(&mut self) {
        self.next += if self.distance > 0.0 { 1 } else { -1 };
    }

    fn stop_at(&mut self, place: f64) {
        (self.start, self.distance, self.hit) = (place, 0.0, true);
    }
}

impl Terrain<'_> {
    /// Where the box's corner ends up, and whether a tile stopped it on each axis. The numbers must be finite.
    pub fn slide(&self, body: Rect, [dx, dy]: [f64; 2]) -> ([f64; 2], [bool; 2]) {
        let sweeps = |layout: &Layout| {
            let (bounds, size, [width, height]) = (layout.bounds, layout.size, layout.tile.map(f64::from));
            let across = Sweep::new(body.x, body.width, dx, bounds.x, width, size.width());
            [across, Sweep::new(body.y, body.height, dy, bounds.y, height, size.height())]
        };
        // The terrain's own grid comes last.
        let mut grids: Vec<_> = self.odd.iter().map(|layer| layer.layout).chain([self.layout]).map(sweeps).collect();
        loop {
            let (mut time, mut grid, mut axis) = (1.0, 0, 0);
            for each_axis in [0, 1] {
                for (each_grid, sweeps) in grids.iter().enumerate() {
                    let entry = sweeps[each_axis].entry_time();
                    if entry < time {
                        (time, grid, axis) = (entry, each_grid, each_axis);
                    }
                }
            }
            let [across, up] = &grids[grid];
            if time == 1.0 {
                return ([across.start + across.distance, up.start + up.distance], [across.hit, up.hit]);
            }
            let solidity =
                |cell| self.odd.get(grid).map_or_else(|| self.plain_solidity(cell), |layer| layer.solidity(cell));
            let is_blocked = if axis == 0 {
                up.span(time).any(|y| solidity(Cell::new(across.next, y)) == Solidity::Solid)
            } else {
                let stopper = if dy < 0.0 { Solidity::Platform } else { Solidity::Solid };
                across.span(time).any(|x| solidity(Cell::new(x, up.next)) >= stopper)
            };
            if is_blocked {
                let contact = grids[grid][axis].contact();
                grids.iter_mut().for_each(|sweeps| sweeps[axis].stop_at(contact));
            } else {
                grids[grid][axis].enter();
            }
        }
    }
}
