//! A* for the commonest case: four ways, over cells that all cost 1.
//!
//! A step then either nears the goal, leaving the estimated total as it was, or adds exactly 2 to it. So two stacks can
//! stand in for the priority queue.

use super::steps::{Moves, Step};
use super::{Area, Cell, Paged};

/// A shortest path, as the cells after `start`, which must be inside the area.
pub(super) fn path(area: &mut impl Area, start: Cell, goal: Cell, moves: &Moves) -> Option<Vec<Cell>> {
    let mut arrivals = Paged::<Option<Step>>::new(area.size());
    // The start's step is never followed back; it only marks the cell as reached.
    let (mut now, mut later) = (vec![(start, Step::STRAIGHT[0])], Vec::new());
    let mut estimate = moves.least_length(start, goal);
    while estimate <= moves.max_cost && !now.is_empty() {
        while let Some((cell, arrival)) = now.pop() {
            let slot = arrivals.at(cell);
            if slot.is_some() {
                continue;
            }
            *slot = Some(arrival);
            if cell == goal {
                return Some(trace(&arrivals, start, goal));
            }
            for step in Step::STRAIGHT {
                let next = step.from(cell);
                if area.open(next) && arrivals.get(next).is_none() {
                    let towards = (next.x - cell.x) * (goal.x - cell.x) + (next.y - cell.y) * (goal.y - cell.y);
                    if towards > 0 { &mut now } else { &mut later }.push((next, step));
                }
            }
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
