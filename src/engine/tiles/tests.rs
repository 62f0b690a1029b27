//! Properties of layouts, culling and sliding, on seeded random maps.

use rand_xoshiro::Xoshiro256PlusPlus;
use rand_xoshiro::rand_core::{Rng, SeedableRng};

use super::layout::{Layout, Stagger};
use super::*;
use crate::engine::grid::{Cell, Size};

struct Dice(Xoshiro256PlusPlus);

impl Dice {
    fn new(seed: u64) -> Self {
        Self(Xoshiro256PlusPlus::seed_from_u64(seed))
    }

    fn between(&mut self, low: f64, high: f64) -> f64 {
        low + (high - low) * f64::from(self.0.next_u32()) / f64::from(u32::MAX)
    }
}

fn sheet_map(width: i64, height: i64) -> Map {
    let cells = (0..4).map(|index| Source { image: 0, x: index * 16, y: 0, width: 16, height: 16 });
    let mut map = Map::from_sheet(Size::new(width, height).unwrap(), [16, 16], cells).unwrap();
    map.set_solidity(Subject::Tile(1), Solidity::Solid);
    map
}

fn put(map: &mut Map, cell: Cell, tile: u32) {
    map.layers[0].grid_mut().unwrap().set(cell, Placed::new(tile, Flips::default()));
}

fn every_layout() -> Vec<Layout> {
    let mut orientations = vec![Orientation::PLAIN, Orientation::Isometric];
    orientations.push(Orientation::Orthogonal { leftwards: true, upwards: true });
    for (columns, even) in [(false, false), (false, true), (true, false), (true, true)] {
        orientations.push(Orientation::Staggered(Stagger { columns, even, side: 0 }));
        orientations.push(Orientation::Hexagonal(Stagger { columns, even, side: 10 }));
    }
    orientations.into_iter().map(|orientation| Layout::new(orientation, Size::new(9, 7).unwrap(), [32, 20])).collect()
}

#[test]
fn the_cell_under_any_point_near_a_centre_is_that_cell() {
    for layout in every_layout() {
        for cell in layout.size.cells().chain([Cell::new(-3, -2), Cell::new(12, 9)]) {
            let [x, y] = layout.center(cell);
            // These lie just inside a diamond, and so inside the other shapes too.
            for [dx, dy] in [[0.0, 0.0], [15.0, 0.0], [-15.0, 0.0], [0.0, 9.0], [0.0, -9.0], [7.5, 4.5], [-7.5, -4.5]] {
                assert_eq!(layout.cell_at([x + dx, y + dy]), cell, "{:?} at {dx}, {dy}", layout.orientation);
            }
        }
    }
}

#[test]
fn culling_keeps_every_cell_in_view_in_its_order() {
    let mut dice = Dice::new(1);
    for layout in every_layout() {
        let visited = |area: Rect| {
            let mut cells = Vec::new();
            layout.each_cell_in(area, |cell| cells.push(cell));
            cells
        };
        let all = visited(Rect::new(-1e6, -1e6, 2e6, 2e6));
        assert_eq!(all.len(), layout.size.count(), "{:?}", layout.orientation);
        for _ in 0..200 {
            let area = Rect::new(dice.between(-60.0, 300.0), dice.between(-60.0, 160.0), 70.0, 50.0);
            let inside = |cell: &&Cell| {
                let [x, y] = layout.corner(**cell);
                area.overlaps(&Rect::new(x, y, 0.0, 0.0))
            };
            let culled = visited(area);
            assert!(culled.iter().filter(inside).eq(all.iter().filter(inside)), "{:?} in {area:?}", layout.orientation);
        }
    }
}

#[test]
fn a_huge_map_paints_no_more_than_a_small_one() {
    let stamps = |side: i64| {
        let mut map = sheet_map(side, side);
        map.layers[0].grid_mut().unwrap().fill(Cell::new(0, 0), Cell::new(9999, 9999), Placed::new(2, Flips::X));
        let mut stamps = Vec::new();
        map.paint(0..1, Rect::new(160.5, 160.5, 1024.0, 768.0), 0.0, |stamp| stamps.push(stamp));
        stamps
    };
    assert_eq!(stamps(100).len(), 65 * 49);
    assert_eq!(stamps(100), stamps(1000));
}

#[test]
fn a_moving_box_never_ends_in_a_wall_and_stops_only_against_one() {
    for seed in 0..30 {
        let mut dice = Dice::new(seed);
        let mut map = sheet_map(20, 20);
        let is_border = |cell: Cell| cell.x % 19 == 0 || cell.y % 19 == 0;
        let is_start = |cell: Cell| (9..13).contains(&cell.x) && (9..13).contains(&cell.y);
        let cells = map.layout.size.cells();
        let walls: Vec<Cell> =
            cells.filter(|&c| is_border(c) || !is_start(c) && dice.between(0.0, 1.0) < 0.1).collect();
        walls.iter().for_each(|&cell| put(&mut map, cell, 1));
        let in_wall = |body: Rect| {
            let inner =
                |cell: &Cell| Rect::new(f64::from(cell.x * 16) + 1e-4, f64::from(cell.y * 16) + 1e-4, 15.9998, 15.9998);
            walls.iter().any(|cell| inner(cell).overlaps(&body))
        };

        let mut body = Rect::new(150.0, 150.0, dice.between(0.0, 40.0), dice.between(0.0, 40.0));
        for step in 0..500 {
            let reach = [3.0, 40.0, 1e9][step % 3];
            let by = [dice.between(-reach, reach), dice.between(-reach, reach)];
            let ([x, y], hit) = map.terrain(0..1, false).slide(body, by);
            assert!(hit[0] || x == body.x + by[0], "seed {seed}, step {step}");
            assert!(hit[1] || y == body.y + by[1], "seed {seed}, step {step}");
            body = Rect { x, y, ..body };
            assert!(!in_wall(body), "seed {seed}, step {step}: {body:?} is in a wall");
            assert!((15.9..305.0).contains(&x) && (15.9..305.0).contains(&y), "seed {seed}: {body:?} left the room");
        }
    }
}

#[test]
fn a_box_cannot_slip_between_tiles_that_meet_at_their_corners() {
    let mut map = sheet_map(10, 10);
    (0..10).for_each(|index| put(&mut map, Cell::new(index, 9 - index), 1));
    for side in [0.0, 1.0, 16.0] {
        let ([x, y], hit) = map.terrain(0..1, false).slide(Rect::new(16.0, 16.0, side, side), [500.0, 500.0]);
        assert!(x + side < 80.001 && y + side < 80.001 && hit == [true, true], "a box of {side} reached {x}, {y}");
    }
}
