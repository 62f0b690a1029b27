//! Reads tilesets, cut from one image or gathered from many, into a map's tiles.

use super::objects::Space;
use super::{Loader, document, read, resolve};
use crate::engine::tiles::tileset::{MAX_TILESETS, Notes, Tiles};
use crate::engine::tiles::{Animation, Properties, Property, Solidity, Source, Tileset};

impl Loader<'_> {
    pub(super) fn tiles(&mut self, entries: &[document::Tileset], map_path: &str) -> Result<Tiles, String> {
        if entries.len() > MAX_TILESETS {
            return Err(format!("a map may have at most {MAX_TILESETS} tilesets"));
        }
        let mut entries: Vec<&document::Tileset> = entries.iter().collect();
        entries.sort_by_key(|entry| entry.firstgid);
        let mut tiles = Tiles::default();
        for (index, entry) in entries.iter().enumerate() {
            // An image that has grown since the map was saved must not take the next tileset's numbers.
            let numbers = entry.firstgid..entries.get(index + 1).map_or(u32::MAX, |next| next.firstgid);
            self.add_tileset(&mut tiles, entry, numbers, map_path)?;
        }
        Ok(tiles)
    }

    /// Adds a tileset that the file `from` holds, or refers to.
    pub(super) fn add_tileset(
        &mut self,
        tiles: &mut Tiles,
        entry: &document::Tileset,
        numbers: std::ops::Range<u32>,
        from: &str,
    ) -> Result<(), String> {
        let Some(source) = &entry.source else {
            return self
                .tileset(tiles, entry, numbers, from)
                .map_err(|cause| format!("tileset \"{}\": {cause}", entry.name));
        };
        let (path, first) = (resolve(from, source), numbers.start);
        let external = read(self.files, &path, "tileset").map_err(|cause| format!("its tileset: {cause}"))?;
        self.tileset(tiles, &external, numbers, &path).map_err(|cause| format!("{path}: {cause}"))?;
        self.tilesets.insert(path, first);
        Ok(())
    }

    fn tileset(
        &mut self,
        tiles: &mut Tiles,
        set: &document::Tileset,
        numbers: std::ops::Range<u32>,
        path: &str,
    ) -> Result<(), String> {
        tiles.begin_set(Tileset {
            name: set.name.clone(),
            first: numbers.start,
            offset: [set.tileoffset.x, -set.tileoffset.y],
            anchor: anchor(&set.objectalignment),
            fills_cell: set.tilerendersize == "grid",
            keeps_aspect: set.fillmode == "preserve-aspect-fit",
        });
        let ids = 0..numbers.end - numbers.start;
        if !set.image.is_empty() {
            let image = self.image(path, &set.image, set.transparentcolor.as_deref())?;
            for (id, source) in ids.clone().zip(cut(set, image)?) {
                tiles.add(id, source)?;
            }
        }
        for tile in set.tiles.iter().filter(|tile| ids.contains(&tile.id)) {
            self.tile(tiles, tile, numbers.start, path).map_err(|cause| format!("tile {}: {cause}", tile.id))?;
        }
        Ok(())
    }

    fn tile(&mut self, tiles: &mut Tiles, tile: &document::Tile, first: u32, path: &str) -> Result<(), String> {
        if !tile.image.is_empty() {
            let source = part_of(self.image(path, &tile.image, None)?, tile)?;
            tiles.add(tile.id, source)?;
        }
        let number = first + tile.id;
        // Tiled keeps the notes on tiles that a smaller image no longer holds.
        let Some(height) = tiles.get(number).map(|known| known.source.height) else {
            return Ok(());
        };

        let frames = tile.animation.iter();
        let frames = frames.map(|frame| (first.saturating_add(frame.tileid), f64::from(frame.duration) / 1000.0));
        tiles.set_animation(number, Animation::new(frames));

        let class = tile.class.clone().or_else(|| tile.kind.clone()).unwrap_or_default();
        let properties = self.properties(&class, &[(&tile.properties, path)])?;
        self.tile_properties.insert(number, (tile.properties.clone(), path.to_owned()).into());
        tiles.set_solidity(number, solidity_of(&properties).unwrap_or_default());
        // A game may mean something else by `cost`, such as a price, so one that is no use for paths is no error.
        match properties.get("cost") {
            Some(&Property::Integer(cost)) if cost > 0 => tiles.set_cost(number, cost as f64),
            Some(&Property::Number(cost)) if cost > 0.0 && cost.is_finite() => tiles.set_cost(number, cost),
            _ => {}
        }

        let space = Space::upright([0.0, height.into()]);
        let shapes = tile.objectgroup.iter().flat_map(|group| &group.objects);
        let objects = shapes.map(|object| self.object(object, &space, tiles, path)).collect::<Result<_, _>>()?;
        *tiles.notes_mut(number) = Notes { class, properties, objects, data: None };
        Ok(())
    }
}

/// What the property `solid` says, if it is there. Old versions of Tiled had only text properties.
pub fn solidity_of(properties: &Properties) -> Option<Solidity> {
    Some(match properties.get("solid")? {
        Property::Bool(true) => Solidity::Solid,
        Property::Text(text) if text == "true" => Solidity::Solid,
        Property::Text(text) if text == "top" => Solidity::Platform,
        _ => Solidity::Open,
    })
}

/// The cells of a tileset's image, in reading order.
fn cut(set: &document::Tileset, image: Source) -> Result<impl Iterator<Item = Source>, String> {
    let (width, height) = (set.tilewidth, set.tileheight);
    if width == 0 || height == 0 {
        return Err(format!("its tiles must be at least 1 by 1, got {width} by {height}"));
    }
    let starts = |tile: u32, whole: u32| {
        (set.margin..(whole + 1).saturating_sub(tile)).step_by(tile.saturating_add(set.spacing) as usize)
    };
    let columns = starts(width, image.width);
    let rows = starts(height, image.height);
    Ok(rows.flat_map(move |y| columns.clone().map(move |x| Source { x, y, width, height, ..image })))
}

/// The part of its image that a tile of a collection shows.
fn part_of(image: Source, tile: &document::Tile) -> Result<Source, String> {
    let part = image.part(tile.x, tile.y, tile.width.unwrap_or(u32::MAX), tile.height.unwrap_or(u32::MAX));
    part.ok_or_else(|| format!("its rectangle holds none of {}", tile.image))
}

fn anchor(alignment: &str) -> Option<[f64; 2]> {
    Some(match alignment {
        "bottomleft" => [0.0, 0.0],
        "bottom" => [0.5, 0.0],
        "bottomright" => [1.0, 0.0],
        "left" => [0.0, 0.5],
        "center" => [0.5, 0.5],
        "right" => [1.0, 0.5],
        "topleft" => [0.0, 1.0],
        "top" => [0.5, 1.0],
        "topright" => [1.0, 1.0],
        _ => return None,
    })
}
