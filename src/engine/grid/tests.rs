//! Properties of sight, paths and regions, on seeded random grids.

use std::collections::BTreeSet;

use rand_xoshiro::Xoshiro256PlusPlus;
use rand_xoshiro::rand_core::{Rng, SeedableRng};

use super::*;

/// Each cell's cost, or `None` for a wall.
struct Field {
    size: Size,
    costs: Vec<Option<f64>>,
}

impl Field {
    fn random(seed: u64) -> Self {
        let mut generator = Xoshiro256PlusPlus::seed_from_u64(seed);
        let mut below = |limit: u32| generator.next_u32() % limit;
        let size = Size::new(i64::from(1 + below(20)), i64::from(1 + below(20))).unwrap();
        let walls = below(45);
        let is_level = seed.is_multiple_of(3);
        let costs = size
            .cells()
            .map(|_| (below(100) >= walls).then(|| if is_level { 1.0 } else { f64::from(1 + below(6)) / 2.0 }))
            .collect();
        Self { size, costs }
    }

    fn open_cells(&self) -> Vec<Cell> {
        self.size.cells().zip(&self.costs).filter(|(_, cost)| cost.is_some()).map(|(cell, _)| cell).collect()
    }

    /// What a step costs by the documented rules, written apart from the search's own.
    fn step_cost(&mut self, from: Cell, to: Cell, moves: &Moves) -> Option<f64> {
        let squeezed = !self.open(Cell::new(from.x, to.y)) || !self.open(Cell::new(to.x, from.y));
        let length = match ((from.x - to.x).abs(), (from.y - to.y).abs()) {
            (0, 1) | (1, 0) => 1.0,
            (1, 1) if moves.diagonal && (moves.cut_corners || !squeezed) => moves.diagonal_cost,
            _ => return None,
        };
        Some(self.costs[self.size.index(to)?]? * length)
    }
}

impl Area for Field {
    const IS_STORED: bool = true;

    fn size(&self) -> Size {
        self.size
    }

    fn blocked(&mut self, cell: Cell) -> bool {
        self.costs[self.size.index(cell).expect("asked about a cell outside the area")].is_none()
    }

    fn cost(&mut self, cell: Cell) -> f64 {
        self.costs[self.size.index(cell).unwrap()].expect("asked for the cost of a wall")
    }

    fn is_level(&self) -> bool {
        self.costs.iter().flatten().all(|&cost| cost == 1.0)
    }

    fn least_cost(&self) -> f64 {
        0.5
    }
}

fn each_kind_of_moves() -> [Moves; 4] {
    let diagonal = Moves { diagonal: true, ..Moves::default() };
    [Moves::default(), diagonal, Moves { cut_corners: true, ..diagonal }, Moves { diagonal_cost: 1.0, ..diagonal }]
}

#[test]
fn sight_is_symmetric() {
    for seed in 0..40 {
        let mut field = Field::random(seed);
        let open = field.open_cells();
        let radius = if seed % 2 == 0 { f64::INFINITY } else { 6.5 };
        let views: Vec<BTreeSet<Cell>> =
            open.iter().map(|&eye| field_of_view(&mut field, eye, radius).into_iter().collect()).collect();
        for (a, from_a) in open.iter().zip(&views) {
            for (b, from_b) in open.iter().zip(&views) {
                assert_eq!(from_a.contains(b), from_b.contains(a), "seed {seed}: {a:?} and {b:?}");
            }
        }
    }
}

#[test]
fn line_of_sight_agrees_with_the_field_of_view() {
    for seed in 0..40 {
        let mut field = Field::random(seed);
        for eye in field.size.cells().step_by(7) {
            let view = field_of_view(&mut field, eye, f64::INFINITY);
            let distinct: BTreeSet<Cell> = view.iter().copied().collect();
            assert_eq!(view.len(), distinct.len(), "seed {seed}: a cell is listed twice");
            for target in field.size.cells() {
                let seen = line_of_sight(&mut field, eye, target);
                assert_eq!(seen, distinct.contains(&target), "seed {seed}: {eye:?} to {target:?}");
            }
        }
    }
}

#[test]
fn a_star_agrees_with_the_distance_map() {
    for seed in 0..40 {
        let mut field = Field::random(seed);
        let Some(&start) = field.open_cells().first() else { continue };
        for moves in each_kind_of_moves() {
            let distances = Distances::new(&mut field, &[start], &moves);
            for goal in field.size.cells().step_by(5) {
                let Some((cells, cost)) = path(&mut field, start, goal, &moves) else {
                    assert_eq!(distances.get(goal), None, "seed {seed}: no path to {goal:?}");
                    continue;
                };
                let (mut here, mut walked) = (start, 0.0);
                for next in cells {
                    walked += field.step_cost(here, next, &moves).expect("an illegal step");
                    here = next;
                }
                assert_eq!((here, walked), (goal, cost), "seed {seed}");
                assert!((cost - distances.get(goal).unwrap()).abs() < 1e-9, "seed {seed}: to {goal:?}");
            }
        }
    }
}

#[test]
fn no_step_improves_on_the_distance_map() {
    for seed in 0..20 {
        let mut field = Field::random(seed);
        let open = field.open_cells();
        let starts: Vec<Cell> = open.iter().copied().step_by(90).collect();
        for moves in each_kind_of_moves() {
            let distances = Distances::new(&mut field, &starts, &moves);
            for &from in &open {
                let Some(so_far) = distances.get(from) else { continue };
                for &to in &open {
                    if let Some(step) = field.step_cost(from, to, &moves) {
                        assert!(distances.get(to).unwrap() <= so_far + step, "seed {seed}: {from:?} to {to:?}");
                    }
                }
            }
        }
    }
}

#[test]
fn a_region_is_what_can_be_reached() {
    for seed in 0..40 {
        let mut field = Field::random(seed);
        for moves in each_kind_of_moves() {
            let regions = Regions::new(&mut field, &moves);
            for start in field.open_cells().into_iter().step_by(40) {
                let distances = Distances::new(&mut field, &[start], &moves);
                let reached: Vec<Cell> = field.size.cells().filter(|&cell| distances.get(cell).is_some()).collect();
                let number = regions.get(start).unwrap();
                let region: Vec<Cell> = field.size.cells().filter(|&cell| regions.get(cell) == Some(number)).collect();
                assert_eq!(reached, region, "seed {seed}");
                assert_eq!(regions.size(number as usize) as usize, region.len());
            }
        }
    }
}

/// The same cells, for a search that must ask about each as it comes to it.
struct Asked(Field);

impl Area for Asked {
    const IS_STORED: bool = false;

    fn size(&self) -> Size {
        self.0.size()
    }

    fn blocked(&mut self, cell: Cell) -> bool {
        self.0.blocked(cell)
    }

    fn cost(&mut self, cell: Cell) -> f64 {
        self.0.cost(cell)
    }

    fn is_level(&self) -> bool {
        self.0.is_level()
    }

    fn least_cost(&self) -> f64 {
        self.0.least_cost()
    }
}

#[test]
fn reading_a_page_at_a_time_gives_the_path_that_asking_does() {
    for seed in 0..60 {
        let (mut stored, mut asked) = (Field::random(seed), Asked(Field::random(seed)));
        let cells: Vec<Cell> = stored.size.cells().step_by(11).collect();
        for (moves, ends) in each_kind_of_moves()
            .iter()
            .flat_map(|moves| cells.iter().zip(cells.iter().rev()).map(move |ends| (moves, ends)))
        {
            assert_eq!(
                path(&mut stored, *ends.0, *ends.1, moves),
                path(&mut asked, *ends.0, *ends.1, moves),
                "seed {seed}"
            );
        }
    }
}

#[test]
fn the_longest_grid_can_be_walked_and_seen_along() {
    let size = Size::new(i64::from(MAX_SIDE), 1).unwrap();
    let mut field = Field { size, costs: vec![Some(1.0); size.count()] };
    let (first, last) = (Cell::new(0, 0), Cell::new(MAX_SIDE - 1, 0));
    assert_eq!(path(&mut field, last, first, &Moves::default()).unwrap().1, f64::from(MAX_SIDE - 1));
    assert_eq!(field_of_view(&mut field, first, f64::INFINITY).len(), size.count());
}
