//! Cheapest paths. One best-first search serves as A* (with a goal) and as Dijkstra's algorithm (without).

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::exits::Exits;
use super::steps::{Moves, Step};
use super::{Area, Cell, Paged, level};

#[derive(Clone, Copy, Default, PartialEq)]
enum Progress {
    #[default]
    Unseen,
    Queued,
    /// Its cost is the least there is.
    Settled,
}

#[derive(Clone, Copy, Default)]
struct Node {
    cost: f64,
    /// The step that led here; none at a start.
    arrival: Option<Step>,
    progress: Progress,
}

/// A cell in the queue, packed so that one comparison orders it: by estimated total, then by the estimate of what is
/// left (so that ties run straight for the goal), then by place (so that the result is the same everywhere).
/// Floats that are not negative sort as their bits do.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Ranked(u128);

impl Ranked {
    #[inline]
    fn new(cell: Cell, cost: f64, left: f64) -> Self {
        let place = (cell.y as u32) << 16 | cell.x as u32;
        let ties = u64::from((left as f32).to_bits()) << 32 | u64::from(place);
        Self(u128::from((cost + left).to_bits()) << 64 | u128::from(ties))
    }

    #[inline]
    fn cell(self) -> Cell {
        Cell::new(i32::from(self.0 as u16), i32::from((self.0 >> 16) as u16))
    }
}

/// The cost of reaching cells from the nearest start.
pub struct Distances(Paged<Node>);

impl Distances {
    /// Starts may be blocked. Those outside the area are ignored.
    pub fn new(area: &mut impl Area, starts: &[Cell], moves: &Moves) -> Self {
        search(area, starts, None, moves)
    }

    pub fn get(&self, cell: Cell) -> Option<f64> {
        let node = self.0.get(cell);
        (node.progress == Progress::Settled).then_some(node.cost)
    }

    /// Each cell's distance.
    pub fn all(&self) -> impl Iterator<Item = Option<f64>> {
        self.0.size().cells().map(|cell| self.get(cell))
    }

    /// The cell one step nearer to a start.
    pub fn nearer(&self, cell: Cell) -> Option<Cell> {
        self.0.get(cell).arrival.map(|step| step.back_from(cell))
    }

    pub fn bytes(&self) -> usize {
        self.0.bytes()
    }
}

/// A cheapest path, as the cells after `start`, and its cost.
pub fn path(area: &mut impl Area, start: Cell, goal: Cell, moves: &Moves) -> Option<(Vec<Cell>, f64)> {
    if !area.size().contains(start) || start != goal && !area.open(goal) {
        return None;
    }
    if area.is_level() && !moves.diagonal {
        let cells = level::path(area, start, goal, moves)?;
        let cost = cells.len() as f64;
        return Some((cells, cost));
    }
    let distances = search(area, &[start], Some(goal), moves);
    let cost = distances.get(goal)?;
    let mut cells: Vec<Cell> = std::iter::successors(Some(goal), |&cell| distances.nearer(cell)).collect();
    cells.pop();
    cells.reverse();
    Some((cells, cost))
}

fn search(area: &mut impl Area, starts: &[Cell], goal: Option<Cell>, moves: &Moves) -> Distances {
    let size = area.size();
    let least_cost = area.least_cost();
    let mut nodes = Paged::<Node>::new(size);
    let mut exits = Exits::new(area, moves);
    let mut queue = BinaryHeap::new();
    for &start in starts.iter().filter(|&&start| size.contains(start)) {
        nodes.at(start).progress = Progress::Queued;
        queue.push(Reverse(Ranked::new(start, 0.0, 0.0)));
    }

    while let Some(Reverse(ranked)) = queue.pop() {
        let cell = ranked.cell();
        let node = nodes.at(cell);
        if std::mem::replace(&mut node.progress, Progress::Settled) == Progress::Settled {
            continue;
        }
        if goal == Some(cell) {
            break;
        }
        let so_far = node.cost;
        for step in exits.of(area, cell) {
            let next = step.from(cell);
            let node = nodes.at(next);
            if node.progress == Progress::Settled {
                continue;
            }
            let cost = so_far + area.cost(next) * moves.length(step);
            if cost <= moves.max_cost && (node.progress == Progress::Unseen || cost < node.cost) {
                *node = Node { cost, arrival: Some(step), progress: Progress::Queued };
                let left = goal.map_or(0.0, |goal| moves.least_length(next, goal) * least_cost);
                queue.push(Reverse(Ranked::new(next, cost, left)));
            }
        }
    }
    Distances(nodes)
}
