//! A* for the commonest case: four ways, over cells that all cost 1.
//!
//! A step then either nears the goal, leaving the estimated total as it was, or adds exactly 2 to it. So two stacks can
//! stand in for the priority queue. Whether a step is taken decides no branch, since a maze's walls cannot be predicted.

use super::exits::Exits;
use super::steps::{Moves, Step, Steps};
use super::{Area, Cell, Paged};

/// Cells to visit, each with the step that leads to it.
struct Pending {
    slots: Vec<(Cell, Step)>,
    len: usize,
}

impl Pending {
    /// Puts the four steps from `cell` on the stack in turn, keeping those whose bits are in `wanted`.
    #[inline(always)]
    fn push(&mut self, cell: Cell, wanted: u8) {
        if self.slots.len() < self.len + 4 {
            self.slots.resize(2 * self.len + 4, (cell, Step::STRAIGHT[0]));
        }
        let slots: &mut [_; 4] = self.slots[self.len..].first_chunk_mut().expect("room was made");
        let mut kept = 0;
        for step in Step::STRAIGHT {
            slots[kept & 3] = (step.from(cell), step);
            kept += usize::from(wanted & step.bit() != 0);
        }
        self.len += kept;
    }

    #[inline(always)]
    fn pop(&mut self) -> Option<(Cell, Step)> {
        self.len = self.len.checked_sub(1)?;
        Some(self.slots[self.len])
    }
}

/// A shortest path, as the cells after `start`, which must be inside the area.
pub(super) fn path(area: &mut impl Area, start: Cell, goal: Cell, moves: &Moves) -> Option<Vec<Cell>> {
    let mut arrivals = Paged::<Option<Step>>::new(area.size());
    let mut exits = Exits::new(area, moves);
    // The start's step is never followed back; it only marks the cell as reached.
    let mut now = Pending { slots: vec![(start, Step::STRAIGHT[0])], len: 1 };
    let mut later = Pending { slots: Vec::new(), len: 0 };
    let mut estimate = moves.least_length(start, goal);
    while estimate <= moves.max_cost && now.len > 0 {
        while let Some((cell, arrival)) = now.pop() {
            let slot = arrivals.at(cell);
            if slot.is_some() {
                continue;
            }
            *slot = Some(arrival);
            if cell == goal {
                return Some(trace(&arrivals, start, goal));
            }
            let back = if cell == start { 0 } else { arrival.opposite().bit() };
            let steps = exits.of(area, cell).0 & !back;
            let nearer = Steps::nearing(cell, goal).0;
            now.push(cell, steps & nearer);
            later.push(cell, steps & !nearer);
        }
        std::mem::swap(&mut now, &mut later);
        estimate += 2.0;
    }
    None
}

fn trace(arrivals: &Paged<Option<Step>>, start: Cell, goal: Cell) -> Vec<Cell> {
    let back = std::iter::successors(Some(goal), |&cell| Some(arrivals.get(cell)?.back_from(cell)));
    let mut cells: Vec<Cell> = back.take_while(|&cell| cell != start).collect();
    cells.reverse();
    cells
}
