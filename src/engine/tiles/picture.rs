//! Turns the part of a map that is in view into the pieces of image that show it, in drawing order.

use std::ops::Range;

use super::masked::Masked;
use super::tile::multiply;
use super::tileset::Tile;
use super::{Content, Flips, Map, Object, Orientation, Placed, Rect, Rgba, Shape, Source, TileGrid, WHITE};
use crate::engine::grid::Cell;

/// The most copies of a repeating image along each axis, however far the view is zoomed out.
const MAX_REPEATS: f64 = 2048.0;

/// A piece of an image, flipped, then stretched over a box, then perhaps turned.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Stamp {
    pub source: Source,
    pub flips: Flips,
    pub place: Rect,
    pub turn: Option<Turn>,
    pub tint: Rgba,
}

/// Degrees anticlockwise about a point.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Turn {
    pub pivot: [f64; 2],
    pub degrees: f64,
}

impl Turn {
    pub fn apply(&self, point: [f64; 2]) -> [f64; 2] {
        let (sin, cos) = self.sin_cos();
        let [x, y] = [point[0] - self.pivot[0], point[1] - self.pivot[1]];
        [self.pivot[0] + x * cos - y * sin, self.pivot[1] + x * sin + y * cos]
    }

    /// Exact for quarter turns, so that those keep whole coordinates whole.
    pub fn sin_cos(&self) -> (f64, f64) {
        let (sin, cos) = libm::sincos(self.degrees.to_radians());
        if self.degrees % 90.0 == 0.0 { (sin.round(), cos.round()) } else { (sin, cos) }
    }
}

impl Map {
    /// Gives `stamp` what some layers show of `view` at a time. The cost depends on the view, not on the map's size.
    pub fn paint(&self, layers: Range<usize>, view: Rect, time: f64, mut stamp: impl FnMut(Stamp)) {
        if ![view.x, view.y, view.right(), view.top()].iter().all(|edge| edge.is_finite()) {
            return;
        }
        for index in layers {
            let settings = self.effective(index);
            let tint = faded(settings.tint, settings.opacity);
            if !settings.visible || tint[3] == 0 {
                continue;
            }
            let parallax = self.parallax_shift(index);
            let offset = [settings.offset[0] + parallax[0], settings.offset[1] + parallax[1]];
            let painter = Painter { map: self, view, time, offset, tint };
            let masked = Masked::new(self, index, view, time, offset, tint);
            match &self.layers[index].content {
                Content::Tiles(grid) => match &grid.pile {
                    Some(pile) => masked.pile(grid, pile, &mut stamp),
                    None => painter.tiles(grid, &mut stamp),
                },
                Content::Objects { objects, drawn } => {
                    for object in drawn.iter().map(|&index| &objects[index]) {
                        match &object.entity {
                            Some(entity) => masked.patches(&entity.patches, object.opacity, &mut stamp),
                            None if painter.shows(object) => painter.object(object).into_iter().for_each(&mut stamp),
                            None => {}
                        }
                    }
                }
                Content::Image { source: Some(source), corner, repeat } => {
                    painter.image(*source, *corner, *repeat, &mut stamp);
                }
                Content::Backdrop(patch) => masked.patches(&[*patch], 1.0, &mut stamp),
                Content::Image { source: None, .. } | Content::Group => {}
            }
        }
    }

    /// Where a cell's tile is drawn, but for its layer's offset.
    pub(super) fn stamp_of_cell(&self, cell: Cell, placed: Placed) -> Option<Stamp> {
        let painter = self.plain_painter([0.0; 2]);
        painter.tile(placed, painter.place(cell, self.tiles.get(placed.tile())?), WHITE)
    }

    pub(super) fn stamp_of_object(&self, object: &Object, offset: [f64; 2]) -> Option<Stamp> {
        self.plain_painter(offset).object(object)
    }

    fn plain_painter(&self, offset: [f64; 2]) -> Painter<'_> {
        Painter { map: self, view: Rect::default(), time: 0.0, offset, tint: WHITE }
    }

    fn parallax_shift(&self, index: usize) -> [f64; 2] {
        let Some(view) = self.parallax_view else { return [0.0; 2] };
        [0, 1].map(|axis| {
            let factor: f64 = self.lineage(index).map(|layer| layer.parallax[axis]).product();
            (1.0 - factor) * (view[axis] - self.parallax_origin[axis])
        })
    }
}

/// What all the stamps of one layer share.
struct Painter<'a> {
    map: &'a Map,
    view: Rect,
    time: f64,
    offset: [f64; 2],
    tint: Rgba,
}

impl Painter<'_> {
    fn tiles(&self, grid: &TileGrid, stamp: &mut impl FnMut(Stamp)) {
        let Map { layout, tiles, .. } = self.map;
        let cell_size = layout.tile.map(f64::from);
        // A turned tile reaches further than its longest side, but never half as far again.
        let reach = tiles.reach(cell_size) * 1.5;
        let Rect { x, y, width, height } = self.view.shifted(self.offset.map(|offset| -offset - reach));
        layout.each_cell_in(Rect::new(x, y, width + 2.0 * reach, height + 2.0 * reach), |cell| {
            let placed = grid.get(cell);
            let Some(tile) = tiles.get(placed.tile()) else { return };
            let tint = if self.tint == WHITE { grid.tint(cell) } else { multiply(self.tint, grid.tint(cell)) };
            if let Some(piece) = self.tile(placed, self.place(cell, tile), tint)
                && tint[3] > 0
                && (piece.turn.is_some() || piece.place.overlaps(&self.view))
            {
                stamp(piece);
            }
        });
    }

    #[inline(always)]
    fn place(&self, cell: Cell, tile: &Tile) -> Rect {
        let Map { layout, tiles, .. } = self.map;
        let (set, own_size, cell_size) = (tiles.set_of(tile), tile.source.size(), layout.tile.map(f64::from));
        let [x, y] = layout.corner(cell);
        let mut place = Rect::new(x + self.offset[0], y + self.offset[1], own_size[0], own_size[1]);
        let mut shift = set.offset;
        if set.fills_cell {
            [place.width, place.height] = cell_size;
            shift = [0, 1].map(|axis| set.offset[axis] * cell_size[axis] / own_size[axis]);
        }
        place.shifted(shift)
    }

    #[inline(always)]
    fn tile(&self, placed: Placed, mut place: Rect, tint: Rgba) -> Option<Stamp> {
        let tiles = &self.map.tiles;
        let source = tiles.source_at(placed.tile(), self.time)?;
        let (mut flips, mut turn) = (placed.flips(), None);
        if tiles.set_of(tiles.get(placed.tile())?).keeps_aspect {
            place = fitted(source.size(), place);
        }
        if let Orientation::Hexagonal(_) = self.map.layout.orientation {
            let sixths = u8::from(flips.has(Flips::DIAGONAL)) + 2 * u8::from(flips.has(Flips::HEX_TURN));
            turn = (sixths > 0).then(|| Turn { pivot: middle(place), degrees: -60.0 * f64::from(sixths) });
            flips = flips.without(Flips::DIAGONAL);
        } else if flips.has(Flips::DIAGONAL) {
            (place.width, place.height) = (place.height, place.width);
        }
        if turn.is_none() {
            place = place.shifted([tie_break(place.x), -tie_break(place.y)]);
        }
        Some(Stamp { source, flips: flips.without(Flips::HEX_TURN), place, turn, tint })
    }

    fn shows(&self, object: &Object) -> bool {
        let bounds = object.bounds.shifted(self.offset);
        let reach = 2.0 * (bounds.width.abs() + bounds.height.abs());
        object.visible && Rect::new(bounds.x - reach, bounds.y - reach, 2.0 * reach, 2.0 * reach).overlaps(&self.view)
    }

    fn object(&self, object: &Object) -> Option<Stamp> {
        let Shape::Tile(placed) = &object.shape else { return None };
        let bounds = object.bounds.shifted(self.offset);
        let mut stamp = self.tile(*placed, bounds, faded(self.tint, object.opacity))?;
        if object.rotation != 0.0 {
            // Two turns make one, about wherever the second carries the stamp's middle.
            let from = middle(stamp.place);
            let pivot = Turn { pivot: [bounds.x, bounds.y], degrees: object.rotation }.apply(from);
            stamp.place = stamp.place.shifted([pivot[0] - from[0], pivot[1] - from[1]]);
            stamp.turn = Some(Turn { pivot, degrees: object.rotation + stamp.turn.map_or(0.0, |turn| turn.degrees) });
        }
        Some(stamp)
    }

    fn image(&self, source: Source, corner: [f64; 2], repeat: [bool; 2], stamp: &mut impl FnMut(Stamp)) {
        let size = source.size();
        let seen = [(self.view.x, self.view.right()), (self.view.y, self.view.top())];
        let copies = |axis: usize| {
            let start = corner[axis] + self.offset[axis];
            let (mut first, mut count) = (0.0, 1.0);
            if repeat[axis] {
                first = ((seen[axis].0 - start) / size[axis]).floor();
                count = (((seen[axis].1 - start) / size[axis]).ceil() - first).min(MAX_REPEATS);
            }
            (0..count as u32).map(move |copy| start + (first + f64::from(copy)) * size[axis])
        };
        for y in copies(1) {
            for x in copies(0) {
                let place = Rect::new(x, y, size[0], size[1]);
                stamp(Stamp { source, flips: Flips::default(), place, turn: None, tint: self.tint });
            }
        }
    }
}

pub(super) fn faded([red, green, blue, alpha]: Rgba, opacity: f64) -> Rgba {
    [red, green, blue, (f64::from(alpha) * opacity).round() as u8]
}

/// Tiled draws a tile that lies exactly between two pixels at the one to the right, or below. This is the least nudge
/// that makes the renderer agree.
#[inline]
fn tie_break(position: f64) -> f64 {
    if (position - f64::from(position as i32)).abs() == 0.5 { 1.0 / 128.0 } else { 0.0 }
}

fn middle(place: Rect) -> [f64; 2] {
    [place.x + place.width / 2.0, place.y + place.height / 2.0]
}

/// The largest box of these proportions in the middle of `place`.
fn fitted([width, height]: [f64; 2], place: Rect) -> Rect {
    let scale = (place.width / width).min(place.height / height);
    let [x, y] = middle(place);
    Rect::new(x - width * scale / 2.0, y - height * scale / 2.0, width * scale, height * scale)
}
