//! Builds a level's layers: those of tiles, of integers and of entities.

use std::collections::BTreeMap;

use serde_json::Value;

use super::document::{self, fraction, list, number, text};
use super::tilesets::Sheet;
use super::{Builder, layout};
use crate::engine::grid::Cell;
use crate::engine::tiles::layer::{Origin, Saved};
use crate::engine::tiles::layout::Layout;
use crate::engine::tiles::pile::{Piece, Pile};
use crate::engine::tiles::values::{MAX_VALUE, Meaning, Values};
use crate::engine::tiles::{Content, Flips, Picture, Placed, Rect, TileGrid};

impl Builder<'_> {
    pub(super) fn layer(&mut self, source: &document::Layer) -> Result<(), String> {
        let def = *self.layer_defs.get(&source.layer_def_uid.into()).ok_or("the project does not define it")?;
        let content = match source.kind.as_str() {
            "Entities" => self.entities(source)?,
            "IntGrid" | "Tiles" | "AutoLayer" => Content::Tiles(self.cells(source, def)?),
            other => return Err(format!("\"{other:.40}\" is not a type of layer")),
        };
        let origin = Origin::File((source.layer_def_uid as u32).wrapping_add(1));
        let layer = self.map.push_layer(&source.name, content, origin)?;
        layer.parallax = ["parallaxFactorX", "parallaxFactorY"].map(|key| 1.0 - number(&def[key]).clamp(-1.0, 1.0));
        layer.parallax_scales = def["parallaxScaling"] != false;
        layer.settings.visible = source.visible != false;
        layer.settings.opacity = fraction(&source.opacity, 1.0);
        layer.saved = layer.settings;
        Ok(())
    }

    fn cells(&mut self, source: &document::Layer, def: &Value) -> Result<TileGrid, String> {
        let layout = layout(self.map.extent, source.grid, [source.right, source.down])?;
        self.map.check_room_for_cells(layout.size)?;
        let mut grid = TileGrid::new(layout.size);
        let sheet = self.sheet(&source.tileset)?;
        let (pieces, overhang) = sheet.map(|sheet| self.pieces(source, def, sheet, &layout)).unwrap_or_default();
        let mut values = None;
        if source.kind == "IntGrid" {
            let mut meanings = self.meanings(def)?;
            read_integers(source, &mut grid, &mut meanings)?;
            let white = self.images.whole(Picture::White, self.files)?;
            values = Some(Values { layer: source.layer_def_uid as u32, meanings, white, has_tiles: sheet.is_some() });
        } else {
            let cells = grid.cells_mut();
            pieces.iter().for_each(|piece| cells[piece.cell as usize] = piece.placed);
        }
        grid.pile = Some(Pile::new(layout, self.level_box(), overhang, values, &pieces).into());
        grid.saved = Saved::Unchanged;
        Ok(grid)
    }

    pub(super) fn level_box(&self) -> Rect {
        Rect::new(0.0, 0.0, self.map.extent[0], self.map.extent[1])
    }

    /// A layer's tiles in drawing order, and how far any sticks out of its cell.
    fn pieces(&self, source: &document::Layer, def: &Value, sheet: Sheet, layout: &Layout) -> (Vec<Piece>, f64) {
        let (side, cell_side) = (f64::from(sheet.side), f64::from(source.grid));
        let pivot = ["tilePivotX", "tilePivotY"].map(|key| fraction(&def[key], 0.0));
        let (mut pieces, mut overhang) = (Vec::new(), 0.0_f64);
        for (tile, order) in source.auto_layer_tiles.iter().chain(&source.grid_tiles).zip(0..) {
            // LDtk keeps the tiles that a smaller image no longer holds.
            let Some(number) = sheet.tile_at(tile.src).filter(|&number| self.map.tiles.get(number).is_some()) else {
                continue;
            };
            let is_flipped = [tile.f & 1 != 0, tile.f & 2 != 0];
            let [right, down] = [0, 1].map(|axis| {
                let pivot = if is_flipped[axis] { 1.0 - pivot[axis] } else { pivot[axis] };
                f64::from(tile.px[axis]) + (pivot * (cell_side - side)).floor()
            });
            let place = Rect::new(layout.bounds.x + right, layout.bounds.top() - down - side, side, side);
            if !place.overlaps(&self.level_box()) && !place.overlaps(&layout.bounds) {
                continue;
            }
            let nearest =
                |axis: usize, count: i32| ((f64::from(tile.px[axis]) / cell_side).round() as i32).clamp(0, count - 1);
            let (columns, rows) = (layout.size.width(), layout.size.height());
            let cell = Cell::new(nearest(0, columns), rows - 1 - nearest(1, rows));
            let [x, y] = layout.corner(cell);
            let beyond = [x - place.x, y - place.y, place.right() - x - cell_side, place.top() - y - cell_side];
            overhang = beyond.into_iter().fold(overhang, f64::max);
            let flips = u8::from(is_flipped[0]) * Flips::X.bits() + u8::from(is_flipped[1]) * Flips::Y.bits();
            pieces.push(Piece {
                placed: Placed::new(number, Flips::from_bits(flips).unwrap_or_default()),
                corner: [place.x as i32, place.top() as i32],
                alpha: (tile.a.unwrap_or(1.0) * 255.0).round() as u8,
                cell: (cell.y * columns + cell.x) as u32,
                order,
            });
        }
        (pieces, overhang)
    }

    fn meanings(&mut self, def: &Value) -> Result<BTreeMap<u32, Meaning>, String> {
        let groups = list(&def["intGridValuesGroups"]).iter();
        let groups: BTreeMap<i64, &Value> = groups.filter_map(|group| Some((group["uid"].as_i64()?, group))).collect();
        let mut meanings = BTreeMap::new();
        // Before LDtk 0.8 a value was its place in the list.
        for (entry, place) in list(&def["intGridValues"]).iter().zip(1..) {
            let group = entry["groupUid"].as_i64().and_then(|uid| groups.get(&uid));
            let meaning = Meaning {
                name: text(&entry["identifier"]).to_owned(),
                group: group.map_or("", |group| text(&group["identifier"])).to_owned(),
                color: document::color(&entry["color"])?.unwrap_or_default(),
            };
            self.budget.spend(meaning.bytes())?;
            meanings.insert(value(entry["value"].as_i64().unwrap_or(place))?, meaning);
        }
        meanings.remove(&0);
        Ok(meanings)
    }
}

fn read_integers(
    source: &document::Layer,
    grid: &mut TileGrid,
    meanings: &mut BTreeMap<u32, Meaning>,
) -> Result<(), String> {
    let (size, columns) = (grid.size, i64::from(grid.size.width()));
    let mut put = |index: i64, number: i64| {
        if let (value @ 1.., true) = (value(number)?, (0..size.count() as i64).contains(&index)) {
            meanings.entry(value).or_default();
            grid.set(Cell::new((index % columns) as i32, size.height() - 1 - (index / columns) as i32), Placed(value));
        }
        Ok(())
    };
    match &source.int_grid_csv {
        Some(cells) if cells.len() != size.count() => {
            Err(format!("it has {} cells where its size needs {}", cells.len(), size.count()))
        }
        Some(cells) => cells.iter().zip(0..).try_for_each(|(&number, index)| put(index, number.into())),
        None => {
            let mut cells = list(&source.int_grid).iter();
            cells.try_for_each(|cell| put(number(&cell["coordId"]) as i64, number(&cell["v"]) as i64 + 1))
        }
    }
}

fn value(number: i64) -> Result<u32, String> {
    let value = u32::try_from(number).ok().filter(|&value| value <= MAX_VALUE);
    value.ok_or_else(|| format!("its values must be from 0 to {MAX_VALUE}, but one is {number}"))
}
