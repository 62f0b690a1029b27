//! Numbers the tiles of a project's tilesets, and loads those tilesets that a level uses.

use std::collections::BTreeMap;

use serde_json::Value;

use super::Builder;
use super::document::{list, number, text};
use crate::engine::tiles::files::resolve;
use crate::engine::tiles::tileset::{MAX_TILE, MAX_TILESETS};
use crate::engine::tiles::values::means_solid;
use crate::engine::tiles::{Picture, Solidity, Source, Tileset};

pub struct Tilesets<'a> {
    /// By uid. One that has no image file, such as LDtk's own icons, is not here.
    sheets: BTreeMap<i64, Sheet<'a>>,
    /// Tiles that are not one cell of a sheet are numbered from here, as they are met.
    next: u32,
    cutouts: BTreeMap<[u32; 5], u32>,
}

#[derive(Clone, Copy)]
pub struct Sheet<'a> {
    def: &'a Value,
    /// The number of its first tile, which is the same in every level.
    first: u32,
    pub side: u32,
    padding: u32,
    pitch: u32,
    columns: u32,
    rows: u32,
    /// Once it is loaded.
    image: Option<Source>,
}

impl<'a> Tilesets<'a> {
    pub fn new(defs: &'a [Value]) -> Result<Self, String> {
        if defs.len() > MAX_TILESETS {
            return Err(format!("a project may have at most {MAX_TILESETS} tilesets"));
        }
        let mut sets = Self { sheets: BTreeMap::new(), next: 1, cutouts: BTreeMap::new() };
        for def in defs.iter().filter(|def| def["relPath"].is_string()) {
            let [side, padding, spacing] = ["tileGridSize", "padding", "spacing"].map(|key| number(&def[key]) as u32);
            let side = side.max(1);
            let pitch = side + spacing;
            let count = |key: &str| (number(&def[key]) as u32).saturating_sub(2 * padding).div_ceil(pitch);
            let (columns, rows) = (count("pxWid"), count("pxHei"));
            let sheet = Sheet { def, first: sets.next, side, padding, pitch, columns, rows, image: None };
            sets.next = sets.next.saturating_add(columns.saturating_mul(rows));
            if sets.next > MAX_TILE {
                return Err(format!("a project's tilesets may have at most {MAX_TILE} tiles in all"));
            }
            sets.sheets.insert(def["uid"].as_i64().unwrap_or(-1), sheet);
        }
        Ok(sets)
    }
}

impl Sheet<'_> {
    /// The tile whose top-left corner is at a pixel of the image.
    pub fn tile_at(&self, pixel: [i32; 2]) -> Option<u32> {
        let index = |pixel: i32, count: u32| {
            let along = u32::try_from(pixel).ok()?.checked_sub(self.padding)?;
            Some(along / self.pitch).filter(|&index| index < count && along % self.pitch == 0)
        };
        Some(self.first + index(pixel[1], self.rows)? * self.columns + index(pixel[0], self.columns)?)
    }
}

impl<'a> Builder<'a> {
    /// A tileset, which is loaded the first time.
    pub(super) fn sheet(&mut self, uid: &Value) -> Result<Option<Sheet<'a>>, String> {
        let Some(sheet) = uid.as_i64().and_then(|uid| self.tilesets.sheets.get_mut(&uid)) else { return Ok(None) };
        if sheet.image.is_some() {
            return Ok(Some(*sheet));
        }
        let (name, picture) =
            (text(&sheet.def["identifier"]), Picture::File(resolve(self.path, text(&sheet.def["relPath"])), None));
        let image = self.images.whole(picture, self.files).map_err(|cause| format!("tileset \"{name}\": {cause}"))?;
        sheet.image = Some(image);

        let (sheet, tiles) = (*sheet, &mut self.map.tiles);
        tiles.begin_set(Tileset { name: name.to_owned(), first: sheet.first, ..Tileset::default() });
        let count = sheet.columns * sheet.rows;
        for id in 0..count {
            let [x, y] = [id % sheet.columns, id / sheet.columns].map(|index| sheet.padding + index * sheet.pitch);
            if let Some(source) = image.part(x, y, sheet.side, sheet.side) {
                tiles.add(id, source)?;
            }
        }
        let tile = |id: &Value| id.as_u64().filter(|&id| id < count.into()).map(|id| sheet.first + id as u32);
        for entry in list(&sheet.def["customData"]) {
            if let Some(number) = tile(&entry["tileId"]) {
                tiles.notes_mut(number).data = Some(text(&entry["data"]).to_owned());
            }
        }
        for entry in list(&sheet.def["enumTags"]) {
            let (tag, tagged) = (text(&entry["enumValueId"]), list(&entry["tileIds"]).iter().filter_map(tile));
            if means_solid(tag) {
                tagged.clone().for_each(|number| tiles.set_solidity(number, Solidity::Solid));
            }
            tiles.tags.entry(tag.to_owned()).or_default().extend(tagged);
        }
        Ok(Some(sheet))
    }

    /// The tile that shows a rectangle of a tileset, as entities and fields have them.
    pub(super) fn cutout(&mut self, rectangle: &Value) -> Result<Option<(u32, Source)>, String> {
        let Some(sheet) = self.sheet(&rectangle["tilesetUid"])? else { return Ok(None) };
        // Before LDtk 1.0 the four were a list.
        let [x, y, width, height] = [("x", 0), ("y", 1), ("w", 2), ("h", 3)]
            .map(|(key, index)| number(rectangle.get(key).unwrap_or(&rectangle["srcRect"][index])) as u32);
        let Some(source) = sheet.image.and_then(|image| image.part(x, y, width, height)) else { return Ok(None) };
        if let Some(number) = sheet.tile_at([x as i32, y as i32]).filter(|_| [width, height] == [sheet.side; 2]) {
            return Ok(Some((number, source)));
        }
        let (sets, tiles) = (&mut self.tilesets, &mut self.map.tiles);
        let number = *sets.cutouts.entry([source.image, x, y, width, height]).or_insert(sets.next);
        if number == sets.next {
            let name = text(&sheet.def["identifier"]).to_owned();
            self.budget.spend(name.len())?;
            tiles.begin_set(Tileset { name, first: number, ..Tileset::default() });
            sets.next = tiles.add(0, source)? + 1;
        }
        Ok(Some((number, source)))
    }
}
