//! The true shapes of what is solid in a map: whole cells, the collision shapes of tiles, and objects.

use std::f64::consts::PI;
use std::ops::Range;

use super::tiled::solidity_of;
use super::{Content, Flips, Layout, Map, Object, Placed, Rect, Shape, Solidity, Stamp, Subject, TileGrid, Turn};
use crate::engine::grid::Cell;
use crate::engine::polygon;
use crate::engine::render::Point;

/// The sides that stand for half of an ellipse.
const HALF_ROUND: usize = 16;

/// A tile's shape that was drawn within this many pixels of the tile's edge was meant to reach it.
const SNAP: f64 = 0.5;

/// An anticlockwise polygon, or a line through some points.
pub struct Solid {
    pub points: Vec<Point>,
    pub is_closed: bool,
    pub is_platform: bool,
    pub maker: Maker,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Maker {
    /// A tile with no shapes, which fills its cell.
    Whole(Cell, u32),
    Shaped(Cell, u32),
    Object(u32),
}

impl Solid {
    fn new((mut points, is_closed): Outline, solidity: Solidity, maker: Maker) -> Option<Solid> {
        if is_closed {
            polygon::tidy(&mut points)
        } else {
            points.dedup()
        }
        let is_something = solidity != Solidity::Open && points.len() >= if is_closed { 3 } else { 2 };
        is_something.then_some(Solid { points, is_closed, is_platform: solidity == Solidity::Platform, maker })
    }

    /// Convex polygons, or the pairs of points along a line.
    pub fn into_pieces(self) -> Vec<Vec<Point>> {
        match self.is_closed {
            true => polygon::convex_parts(self.points),
            false => self.points.windows(2).map(<[_]>::to_vec).collect(),
        }
    }
}

/// Points, and whether the last is joined to the first.
type Outline = (Vec<Point>, bool);

impl Map {
    /// Visits the solids of some layers that touch `area`. In a layer that is asked `alone`, an object
    /// needs no property to be one, and nor does a value.
    pub fn each_solid(&self, layers: Range<usize>, alone: bool, area: Rect, mut visit: impl FnMut(Solid)) {
        let mut visit = |solid: Solid| {
            let bounds = Rect::around(&solid.points);
            if bounds.x <= area.right() && area.x <= bounds.right() && bounds.y <= area.top() && area.y <= bounds.top()
            {
                visit(solid);
            }
        };
        for index in layers {
            let settings = self.effective(index);
            match &self.layers[index].content {
                Content::Tiles(grid) => match (grid.values(), self.layout_of(index)) {
                    (Some(values), layout) => {
                        solid_values(
                            grid,
                            layout,
                            &self.solidities_of(values, settings.solid, alone),
                            area,
                            &mut visit,
                        );
                    }
                    (None, layout) => self.solid_cells(grid, layout, settings.solid, area, &mut visit),
                },
                Content::Objects { objects, .. } => {
                    let usual = if settings.solid || alone { Solidity::Solid } else { Solidity::Open };
                    objects.iter().for_each(|object| self.solid_object(object, usual, settings.offset, &mut visit));
                }
                Content::Image { .. } | Content::Backdrop(_) | Content::Group => {}
            }
        }
    }

    fn solid_cells(
        &self,
        grid: &TileGrid,
        layout: &Layout,
        all_solid: bool,
        area: Rect,
        visit: &mut impl FnMut(Solid),
    ) {
        let cell_size = layout.tile.map(f64::from);
        // Only Tiled's tiles have shapes, which can lie outside their cells.
        let reach = match grid.pile {
            Some(_) if !all_solid && !self.tiles.has_solids() => return,
            Some(_) => cell_size[0],
            None => self.tiles.reach(cell_size),
        };
        layout.each_cell_in(area.grown(reach), |cell| {
            let placed = grid.size.index(cell).map(|index| grid.most_solid(index, &self.tiles)).unwrap_or_default();
            let tile = placed.tile();
            if tile == 0 {
                return;
            }
            let notes = self.tiles.notes(tile);
            let is_shaped = notes.is_some_and(|notes| notes.objects.iter().any(is_drawn_shape));
            let is_let_through = self.rules.solidities.contains_key(&Subject::Tile(tile))
                || notes.is_some_and(|notes| solidity_of(&notes.properties).is_some());
            let solidity = match self.tiles.solidity(tile) {
                Solidity::Open if all_solid || is_shaped && !is_let_through => Solidity::Solid,
                Solidity::Open => return,
                own => own,
            };
            match self.stamp_of_cell(cell, placed).filter(|_| is_shaped) {
                Some(stamp) => self.shapes(placed, &stamp, solidity, Maker::Shaped(cell, tile)).for_each(&mut *visit),
                None => {
                    let outline = (layout.outline(cell), true);
                    Solid::new(outline, solidity, Maker::Whole(cell, tile)).into_iter().for_each(&mut *visit);
                }
            }
        });
    }

    fn solid_object(&self, object: &Object, usual: Solidity, offset: [f64; 2], visit: &mut impl FnMut(Solid)) {
        let (solidity, maker) = (solidity_of(&object.properties).unwrap_or(usual), Maker::Object(object.id));
        if solidity == Solidity::Open {
            return;
        }
        if let Shape::Tile(placed) = object.shape
            && self.tiles.notes(placed.tile()).is_some_and(|notes| notes.objects.iter().any(is_drawn_shape))
            && let Some(stamp) = self.stamp_of_object(object, offset)
        {
            return self.shapes(placed, &stamp, solidity, maker).for_each(visit);
        }
        let (mut points, is_closed) = outline(object);
        points.iter_mut().for_each(|point| *point = [point[0] + offset[0], point[1] + offset[1]]);
        Solid::new((points, is_closed), solidity, maker).into_iter().for_each(visit);
    }

    /// A tile's collision shapes, where its picture is.
    fn shapes(&self, placed: Placed, stamp: &Stamp, usual: Solidity, maker: Maker) -> impl Iterator<Item = Solid> {
        let size = self.tiles.get(placed.tile()).map_or([1.0; 2], |tile| tile.source.size());
        let place = move |point: Point| {
            let snap = |at: f64, end: f64| [0.0, end].into_iter().find(|edge| (at - edge).abs() < SNAP).unwrap_or(at);
            let [mut u, mut v] = [0, 1].map(|axis| snap(point[axis], size[axis]) / size[axis]);
            if stamp.flips.has(Flips::DIAGONAL) {
                (u, v) = (1.0 - v, 1.0 - u);
            }
            let flipped = |flip, part: f64| if stamp.flips.has(flip) { 1.0 - part } else { part };
            let Rect { x, y, width, height } = stamp.place;
            let point = [x + flipped(Flips::X, u) * width, y + flipped(Flips::Y, v) * height];
            stamp.turn.map_or(point, |turn| turn.apply(point))
        };
        self.tiles.notes(placed.tile()).into_iter().flat_map(|notes| &notes.objects).filter_map(move |shape| {
            let ((points, is_closed), solidity) = (outline(shape), solidity_of(&shape.properties).unwrap_or(usual));
            Solid::new((points.into_iter().map(place).collect(), is_closed), solidity, maker)
        })
    }
}

fn solid_values(grid: &TileGrid, layout: &Layout, solidities: &[Solidity], area: Rect, visit: &mut impl FnMut(Solid)) {
    layout.each_cell_in(area.grown(layout.tile[0].into()), |cell| {
        let value = grid.get(cell).tile();
        if let Some(&solidity) = solidities.get(value as usize).filter(|&&solidity| solidity != Solidity::Open) {
            Solid::new((layout.outline(cell), true), solidity, Maker::Whole(cell, value))
                .into_iter()
                .for_each(&mut *visit);
        }
    });
}

fn is_drawn_shape(object: &Object) -> bool {
    !matches!(object.shape, Shape::Point | Shape::Text(_))
}

fn outline(object: &Object) -> Outline {
    let Rect { width, height, .. } = object.bounds;
    let radii = match object.shape {
        _ if !is_drawn_shape(object) => return (Vec::new(), false),
        Shape::Polygon | Shape::Polyline => return (object.points.clone(), object.shape == Shape::Polygon),
        Shape::Ellipse => [0.5; 2],
        Shape::Capsule if width > 0.0 && height > 0.0 => [width, height].map(|side| width.min(height) / side / 2.0),
        _ => [0.0; 2],
    };
    let [origin, across, up] = match object.points[..] {
        [origin, across, _, up] => [origin, across, up],
        _ => {
            let turn = Turn { pivot: [object.bounds.x, object.bounds.y], degrees: object.rotation };
            [[0.0, 0.0], [width, 0.0], [0.0, height]].map(|[x, y]| turn.apply([turn.pivot[0] + x, turn.pivot[1] + y]))
        }
    };
    let place = |[u, v]: Point| [0, 1].map(|at| origin[at] + u * (across[at] - origin[at]) + v * (up[at] - origin[at]));
    (rounded_square(radii).map(place).collect(), true)
}

/// The unit square, with its corners rounded.
fn rounded_square([across, up]: [f64; 2]) -> impl Iterator<Item = Point> {
    let centres = [[1.0 - across, 1.0 - up], [across, 1.0 - up], [across, up], [1.0 - across, up]];
    let steps = if across == 0.0 { 0 } else { HALF_ROUND / 2 };
    centres.into_iter().zip(0..).flat_map(move |([x, y], quarter)| {
        (0..=steps).map(move |step| {
            let (sin, cos) = libm::sincos((quarter * steps + step) as f64 * PI / HALF_ROUND as f64);
            // Rounding makes the ends of neighbouring quarters the same point.
            [x + across * cos, y + up * sin].map(|part| f64::from(part as f32 + 1.0) - 1.0)
        })
    })
}
