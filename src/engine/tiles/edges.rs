//! Merges a map's solids into the edges around them, with no seam for a sliding body to catch on.
//!
//! Corners are rounded to a fine grid, so that it can be said exactly which sides lie on one line. Where two solids
//! meet, their sides run opposite ways along it and cancel. What is left of a line is joined into long edges.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;

use super::solids::{Maker, Solid};
use super::{Map, Orientation, Rect};
use crate::engine::polygon::{self, Edge, Facing};

/// Grid steps to a point.
const FINE: f64 = 256.0;
/// In points. With this, no product of the grid's numbers overflows.
const REACH: f64 = 1e6;
const MAX_SIDES: usize = 1 << 20;
/// How far, in points, an edge stops short where it ends against the middle of another.
const SETBACK: f64 = 1.5;

type Corner = [i64; 2];
/// With its direction in lowest terms, and its distance.
type Line = (Facing, Corner, i64);
/// At a corner, in how many sides run along a line and how many against it.
type Change = (Corner, [i32; 2]);

#[derive(Default)]
struct Sides {
    lines: BTreeMap<Line, Vec<Change>>,
    count: usize,
    problem: Option<String>,
}

impl Map {
    /// The edges of [`Map::each_solid`].
    pub fn edges(&self, layers: Range<usize>, alone: bool) -> Result<Vec<Edge>, String> {
        let (mut sides, mut row) = (Sides::default(), None::<Solid>);
        let is_square = matches!(self.layout.orientation, Orientation::Orthogonal { .. });
        let everywhere = Rect::new(-1e9, -1e9, 2e9, 2e9);
        // Most of a large map is rows of whole cells, and those are added as one box each.
        self.each_solid(layers, alone, everywhere, |solid| match &mut row {
            _ if !is_square || !matches!(solid.maker, Maker::Whole(..)) => sides.add(&solid),
            Some(row)
                if row.is_platform == solid.is_platform
                    && [row.points[1], row.points[2]] == [solid.points[0], solid.points[3]] =>
            {
                row.points[1..3].copy_from_slice(&solid.points[1..3]);
            }
            _ => row.replace(solid).iter().for_each(|row| sides.add(row)),
        });
        row.iter().for_each(|row| sides.add(row));
        sides.problem.take().map_or_else(|| Ok(link(&sides.merge())), Err)
    }
}

impl Sides {
    fn add(&mut self, solid: &Solid) {
        self.count += solid.points.len();
        let what = || match solid.maker {
            Maker::Object(id) => format!("the map's object {id}"),
            Maker::Whole(_, tile) | Maker::Shaped(_, tile) => format!("a shape of the map's tile {tile}"),
        };
        self.problem = match self.problem.take() {
            Some(problem) => Some(problem),
            None if self.count > MAX_SIDES => Some(format!("the map's solids have more than {MAX_SIDES} sides")),
            None if !solid.points.as_flattened().iter().all(|part| part.abs() <= REACH) => {
                Some(format!("{} is more than {REACH} points from the map's corner", what()))
            }
            None if solid.is_closed && polygon::crosses_itself(&solid.points) => {
                Some(format!("{} is a polygon that crosses itself", what()))
            }
            None => None,
        };
        if self.problem.is_some() {
            return;
        }
        for ends in polygon::sides(&solid.points).take(solid.points.len() - usize::from(!solid.is_closed)) {
            let [from, to] = ends.map(|end| end.map(|part| (part * FINE).round() as i64));
            let (left, right) = (from.min(to), from.max(to));
            let faces_up = (right[1] - left[1]).abs() < 3 * (right[0] - left[0]);
            match (solid.is_platform, solid.is_closed) {
                _ if from == to => {}
                (false, true) => self.add_side(Facing::Outside, from, to),
                (false, false) => self.add_side(Facing::Both, right, left),
                (true, is_closed) if faces_up && (from == right || !is_closed) => {
                    self.add_side(Facing::Top, right, left)
                }
                (true, _) => {}
            }
        }
    }

    fn add_side(&mut self, facing: Facing, from: Corner, to: Corner) {
        let (first, last) = (from.min(to), from.max(to));
        let [dx, dy] = [last[0] - first[0], last[1] - first[1]];
        let common = greatest_divisor(dx, dy.abs());
        let direction = [dx / common, dy / common];
        let way = if from == first { [1, 0] } else { [0, 1] };
        let line = (facing, direction, direction[0] * first[1] - direction[1] * first[0]);
        self.lines.entry(line).or_default().extend([(first, way), (last, way.map(|count| -count))]);
    }

    fn merge(self) -> Vec<(Facing, [Corner; 2])> {
        let mut merged = Vec::new();
        for ((facing, ..), mut changes) in self.lines {
            changes.sort_unstable();
            let (mut counts, mut start) = ([0; 2], [0; 2]);
            for here in changes.chunk_by(|one, other| one.0 == other.0) {
                let (corner, before) = (here[0].0, counts.map(|count| count > 0));
                here.iter().for_each(|(_, change)| counts = [counts[0] + change[0], counts[1] + change[1]]);
                if counts.map(|count| count > 0) != before {
                    match before {
                        [true, false] => merged.push((facing, [start, corner])),
                        [false, true] => merged.push((facing, [corner, start])),
                        _ => {}
                    }
                    start = corner;
                }
            }
        }
        merged
    }
}

fn greatest_divisor(one: i64, other: i64) -> i64 {
    if other == 0 { one } else { greatest_divisor(other, one % other) }
}

/// Finds each edge's neighbours. Where several meet, the neighbour is the one that turns furthest outwards.
fn link(edges: &[(Facing, [Corner; 2])]) -> Vec<Edge> {
    let point = |corner: Corner| corner.map(|part| part as f64 / FINE);
    let meetings: BTreeSet<(Corner, Corner, bool, Facing)> =
        edges.iter().flat_map(|&(facing, [from, to])| [(from, to, true, facing), (to, from, false, facing)]).collect();
    let edge = |&(facing, ends): &(Facing, [Corner; 2])| {
        let neighbours = [0, 1].map(|end| {
            let (here, back, is_after) = (ends[end], ends[1 - end], end == 1);
            let others = meetings.range((here, [i64::MIN; 2], false, Facing::Both)..).take_while(|it| it.0 == here);
            let fits = |&&(_, far, leaves, other): &&(_, Corner, bool, Facing)| {
                let is_loose = facing == Facing::Both || other == Facing::Both;
                far != back && (is_loose || leaves == is_after) && (other != Facing::Top || facing == Facing::Top)
            };
            let bend = |far: &Corner| {
                let [[x, y], [u, v]] = [back, *far].map(|to| point([to[0] - here[0], to[1] - here[1]]));
                libm::atan2(y * u - x * v, -(x * u + y * v)) * if is_after { 1.0 } else { -1.0 }
            };
            others.filter(fits).map(|it| it.1).min_by(|one, other| bend(one).total_cmp(&bend(other))).map(point)
        });
        let mut ends = ends.map(point);
        let span = [ends[1][0] - ends[0][0], ends[1][1] - ends[0][1]];
        let setback = (SETBACK / libm::hypot(span[0], span[1])).min(0.4);
        for (end, inwards) in [(0, setback), (1, -setback)] {
            if facing == Facing::Outside && neighbours[end].is_none() {
                ends[end] = [0, 1].map(|axis| ends[end][axis] + inwards * span[axis]);
            }
        }
        Edge { ends, neighbours, facing }
    };
    edges.iter().map(edge).collect()
}
