//! Which steps lead out of each cell.
//!
//! No processor can predict a maze's walls, so a search that tests them one by one spends its time on wrong guesses.
//! Where cells are stored, the exits of a whole page are worked out at once, a row to an instruction and with no branch.

use super::paged::{PAGE, SIDE};
use super::steps::{Moves, Step, Steps};
use super::{Area, Cell, Paged};

const WIDTH: usize = SIDE as usize;

pub(super) struct Exits {
    moves: Moves,
    known: Paged<u8>,
}

impl Exits {
    pub fn new(area: &impl Area, moves: &Moves) -> Self {
        Self { moves: *moves, known: Paged::new(area.size()) }
    }

    /// The steps allowed from a cell, which must be inside the area.
    #[inline(always)]
    pub fn of<A: Area>(&mut self, area: &mut A, cell: Cell) -> Steps {
        let moves = &self.moves;
        if !A::IS_STORED {
            return moves.steps().filter(|&step| moves.allows(area, cell, step)).collect();
        }
        Steps(*self.known.at_or(cell, |corner| page_from(area, corner, moves)))
    }
}

#[inline(never)]
fn page_from(area: &mut impl Area, corner: Cell, moves: &Moves) -> [u8; PAGE] {
    // The page and the cells around it: 1 where open.
    let mut open = [[0; WIDTH + 2]; WIDTH + 2];
    let size = area.size();
    let (left, right) = ((corner.x - 1).max(0), (corner.x + SIDE + 1).min(size.width()));
    for (y, row) in (corner.y - 1..size.height()).zip(&mut open).filter(|(y, _)| *y >= 0) {
        area.read_open(Cell::new(left, y), &mut row[(left - corner.x + 1) as usize..][..(right - left) as usize]);
    }

    let mut page = [0; PAGE];
    for (rows, exits) in open.array_windows().zip(page.as_chunks_mut::<WIDTH>().0) {
        let diagonal = if moves.diagonal { allowed(rows, Step::DIAGONAL, moves) } else { 0 };
        *exits = (allowed(rows, Step::STRAIGHT, moves) | diagonal).to_le_bytes();
    }
    page
}

/// Which of `steps` lead out of each cell of the middle row, a byte for each.
#[inline(always)]
fn allowed(rows: &[[u8; WIDTH + 2]; 3], steps: [Step; 4], moves: &Moves) -> u128 {
    let open =
        |x: i32, y: i32| u128::from_le_bytes(*rows[y as usize][x as usize..].first_chunk().unwrap_or(&[0; WIDTH]));
    let mut bits = 0;
    for step in steps {
        let Cell { x, y } = step.from(Cell::new(1, 1));
        let corners = if moves.needs_corners(step) { open(x, 1) & open(1, y) } else { u128::MAX };
        bits |= (open(x, y) & corners) << step.bit().trailing_zeros();
    }
    bits
}
