//! Works out a map's layout, and where Tiled's coordinates fall in its picture.
//!
//! The picture is the one that Tiled exports: an infinite map is cut to the blocks of cells that hold something, and
//! there is room at the sides for every layer's offset.

use super::objects::Space;
use super::{data, document};
use crate::engine::grid::{Cell, Size};
use crate::engine::tiles::Orientation;
use crate::engine::tiles::layout::{Layout, Stagger};

/// Tiled grows an infinite map by blocks of this many cells. It is even, so cutting one keeps its stagger.
const BLOCK: i64 = 16;
const MAX_TILE_SIDE: u32 = 16_384;

pub struct Extent {
    pub layout: Layout,
    pub picture: [f64; 2],
    /// Tiled's column and row for the top-left cell.
    first: [i64; 2],
    /// Where the top-left corner of an image layer with no offset falls.
    pub screen_origin: [f64; 2],
    pub space: Space,
}

impl Extent {
    pub fn of(map: &document::Map) -> Result<Self, String> {
        let tile = [map.tilewidth, map.tileheight];
        if !tile.iter().all(|side| (1..=MAX_TILE_SIDE).contains(side)) {
            return Err(format!(
                "cells must be from 1 to {MAX_TILE_SIDE} pixels each way, got {} by {}",
                tile[0], tile[1]
            ));
        }
        let mut survey = Survey { infinite: map.infinite, ..Survey::default() };
        survey.layers(&map.layers, [0.0; 2])?;
        let (first, end) = match survey.used {
            Some(used) => used,
            None if map.infinite => ([0, 0], [1, 1]),
            None => ([0, 0], [map.width, map.height]),
        };
        let size = Size::new(end[0] - first[0], end[1] - first[1])?;
        let mut layout = Layout::new(orientation(map)?, size, tile);
        let [left, top, right, bottom] = survey.margins;
        (layout.bounds.x, layout.bounds.y) = (left, bottom);
        let picture = [layout.bounds.right() + right, layout.bounds.top() + top];

        let ([pitch_x, pitch_y], [column, row]) = (layout.pitch(), first.map(|index| index as f64));
        let (screen_origin, space);
        if layout.orientation == Orientation::Isometric {
            let origin_x = left + (f64::from(size.height()) - column + row) * pitch_x;
            let origin = [origin_x, layout.bounds.top() + (column + row) * pitch_y];
            screen_origin = [origin[0] - map.height as f64 * pitch_x, origin[1]];
            space = Space { origin, ground: Some([pitch_x / f64::from(tile[1]), 0.5]) };
        } else {
            screen_origin = [left - column * pitch_x, layout.bounds.top() + row * pitch_y];
            space = Space::upright(screen_origin);
        }
        Ok(Self { layout, picture, first, screen_origin, space })
    }

    /// The cell at one of Tiled's columns and rows, if the map has it.
    pub fn cell(&self, [column, row]: [i64; 2]) -> Option<Cell> {
        let y = i64::from(self.layout.size.height()) - 1 - (row - self.first[1]);
        let cell = Cell::new((column - self.first[0]).try_into().ok()?, y.try_into().ok()?);
        self.layout.size.contains(cell).then_some(cell)
    }
}

/// Visits the cells of a tile layer that hold something, by Tiled's column and row. `whole` is the size of a layer that
/// states none.
pub fn each_tile(
    layer: &document::Layer,
    whole: Option<Size>,
    mut visit: impl FnMut([i64; 2], u32) -> Result<(), String>,
) -> Result<(), String> {
    let mut block = |data: &document::Data, corner: [i32; 2], size: Size| {
        let cells = data::decode(data, &layer.compression, size.count())?;
        let start = [i64::from(corner[0]) + layer.x as i32 as i64, i64::from(corner[1]) + layer.y as i32 as i64];
        let mut filled = size.cells().zip(cells).filter(|&(_, gid)| gid != 0);
        filled.try_for_each(|(cell, gid)| visit([start[0] + i64::from(cell.x), start[1] + i64::from(cell.y)], gid))
    };
    if let (Some(data), Some(whole)) = (&layer.data, whole) {
        let size =
            Size::new(layer.width.unwrap_or(whole.width().into()), layer.height.unwrap_or(whole.height().into()));
        block(data, [0, 0], size?)?;
    }
    for chunk in &layer.chunks {
        Size::new(chunk.width, chunk.height)
            .and_then(|size| block(&chunk.data, [chunk.x, chunk.y], size))
            .map_err(|cause| format!("the chunk at {}, {}: {cause}", chunk.x, chunk.y))?;
    }
    Ok(())
}

/// What a first pass over the layers finds.
#[derive(Default)]
struct Survey {
    infinite: bool,
    /// The first column and row of an infinite map, and those just past its last.
    used: Option<([i64; 2], [i64; 2])>,
    /// Left, top, right and bottom.
    margins: [f64; 4],
    /// How many cells the layers claim to hold, which bounds the time spent unpacking them.
    stored: i64,
}

impl Survey {
    fn layers(&mut self, layers: &[document::Layer], offset: [f64; 2]) -> Result<(), String> {
        for layer in layers {
            let [right, down] = [offset[0] + layer.offsetx, offset[1] + layer.offsety];
            if layer.kind == "group" {
                self.layers(&layer.layers, [right, down])?;
                continue;
            }
            for (margin, needed) in self.margins.iter_mut().zip([-right, -down, right, down]) {
                if needed > *margin {
                    *margin = needed.ceil();
                }
            }
            self.cells(layer).map_err(|cause| format!("layer \"{}\": {cause}", layer.name))?;
        }
        Ok(())
    }

    fn cells(&mut self, layer: &document::Layer) -> Result<(), String> {
        let whole = layer.data.as_ref().map(|_| (layer.width.unwrap_or(0), layer.height.unwrap_or(0)));
        for (width, height) in layer.chunks.iter().map(|chunk| (chunk.width, chunk.height)).chain(whole) {
            self.stored = self.stored.saturating_add(width.saturating_mul(height).max(0));
        }
        let limit = crate::engine::tiles::map::MAX_TOTAL_CELLS;
        if self.stored > limit as i64 {
            return Err(format!("a map's layers may hold {limit} cells in all"));
        }
        if !self.infinite {
            return Ok(());
        }
        each_tile(layer, None, |place, _| {
            let block = place.map(|index| index.div_euclid(BLOCK) * BLOCK);
            let (first, end) = self.used.get_or_insert((block, block));
            for axis in [0, 1] {
                first[axis] = first[axis].min(block[axis]);
                end[axis] = end[axis].max(block[axis] + BLOCK);
            }
            Ok(())
        })
    }
}

fn orientation(map: &document::Map) -> Result<Orientation, String> {
    let stagger = |side| Stagger {
        columns: map.staggeraxis.as_deref() == Some("x"),
        even: map.staggerindex.as_deref() == Some("even"),
        side,
    };
    let order = map.renderorder.as_deref().unwrap_or_default();
    match map.orientation.as_str() {
        "orthogonal" => {
            Ok(Orientation::Orthogonal { leftwards: order.starts_with("left"), upwards: order.ends_with("up") })
        }
        "isometric" => Ok(Orientation::Isometric),
        "staggered" => Ok(Orientation::Staggered(stagger(0))),
        "hexagonal" => Ok(Orientation::Hexagonal(stagger(map.hexsidelength.unwrap_or(0)))),
        other => Err(format!("the orientation \"{other}\" is not orthogonal, isometric, staggered or hexagonal")),
    }
}
