//! Reads the projects that LDtk saves, from its version 0.6 on. Each level becomes a map.
//!
//! LDtk saves the tiles that its rules make, so the rules themselves are never read.

mod document;
mod entities;
mod fields;
mod layers;
mod looks;
#[cfg(test)]
mod tests;
mod tilesets;

use std::collections::BTreeMap;

use serde_json::Value;

use self::document::{list, text};
use super::files::{Images, resolve};
use super::layout::Layout;
use super::object::Budget;
use super::{Files, Level, Map, Orientation, Rect};
use crate::engine::grid::Size;

/// Each layer may have a grid of its own, and a moving box is tested against them all at each line that it crosses.
const MAX_LAYERS: usize = 128;

pub struct Project {
    pub path: String,
    pub listed: Vec<Level>,
    defs: Value,
    usual_grid: i32,
    /// Those of all its worlds.
    levels: Vec<document::Level>,
}

impl Project {
    pub fn read(json: &str, path: &str) -> Result<Self, String> {
        let mut root: document::World = document::parse(json, "project")?;
        if !root.defs["layers"].is_array() {
            return Err("this is not an LDtk project: it defines no layers".into());
        }
        let usual_grid = document::number_or(&root.default_grid_size, 16.0) as i32;
        let mut project =
            Self { path: path.to_owned(), defs: root.defs.take(), usual_grid, levels: Vec::new(), listed: Vec::new() };
        let worlds = std::mem::take(&mut root.worlds);
        for world in std::iter::once(root).chain(worlds) {
            // LDtk gives the levels of a row or a column no places. Here they are end to end.
            let mut end = [0.0; 2];
            for level in &world.levels {
                let [width, height] = [level.px_wid, level.px_hei].map(f64::from);
                let [x, down] = match text(&world.world_layout) {
                    "LinearHorizontal" => [end[0], 0.0],
                    "LinearVertical" => [0.0, end[1]],
                    _ => [level.world_x, level.world_y].map(f64::from),
                };
                end = [x + width, down + height];
                let name = level.identifier.clone();
                Level {
                    full_name: if world.identifier.is_empty() {
                        name.clone()
                    } else {
                        format!("{}/{name}", world.identifier)
                    },
                    name,
                    iid: level.iid.clone(),
                    world: world.identifier.clone(),
                    bounds: Rect::new(x, 0.0 - end[1], width, height),
                    depth: level.world_depth,
                }
                .add_to(&mut project.listed)?;
            }
            project.levels.extend(world.levels);
        }
        Ok(project)
    }

    pub fn load(&self, index: usize, levels: &[Level], files: &mut dyn Files) -> Result<Map, String> {
        let (mut level, mut separate) = (&self.levels[index], None);
        if let (None, Some(reference)) = (&level.layer_instances, level.external_rel_path.as_str()) {
            let path = resolve(&self.path, reference);
            level = separate
                .insert(document::parse(&files.text(&path)?, "level").map_err(|cause| format!("{path}: {cause}"))?);
        }
        let layers = level.layer_instances.as_ref().ok_or("it has no layers, and no file of its own that has them")?;
        if layers.len() > MAX_LAYERS {
            return Err(format!("a level may have at most {MAX_LAYERS} layers"));
        }
        let extent = [level.px_wid, level.px_hei].map(f64::from);

        // The map's own cells are those of the layer that its `get` and `set` mean.
        let lowest = |is_fit: fn(&str) -> bool| layers.iter().rposition(|layer| is_fit(&layer.kind));
        let main = lowest(|kind| kind == "IntGrid").or_else(|| lowest(|kind| kind != "Entities"));
        let layout = match main.map(|main| &layers[main]) {
            Some(layer) => layout(extent, layer.grid, [layer.right, layer.down]),
            None => layout(extent, self.usual_grid, [0, 0]),
        };
        let mut map = Map::new(layout?, Default::default());
        map.extent = extent;
        map.parallax_origin = extent.map(|length| length / 2.0);
        map.background = document::color(&level.color)?;

        let by_uid =
            |kind: &str| list(&self.defs[kind]).iter().filter_map(|def| Some((def["uid"].as_i64()?, def))).collect();
        let mut builder = Builder {
            path: &self.path,
            files,
            images: Images::default(),
            tilesets: tilesets::Tilesets::new(list(&self.defs["tilesets"]))?,
            layer_defs: by_uid("layers"),
            entity_defs: by_uid("entities"),
            level_names: levels.iter().map(|level| (level.iid.as_str(), level.name.as_str())).collect(),
            budget: Budget::default(),
            entity_count: 0,
            copies: 0.0,
            map,
        };
        builder.backdrop(level)?;
        for (index, layer) in layers.iter().enumerate().rev() {
            if main == Some(index) {
                builder.map.main_layer = builder.map.layers.len();
            }
            builder.layer(layer).map_err(|cause| format!("layer \"{}\": {cause}", layer.name))?;
        }
        let grid = fields::Grid { corner: [0.0, extent[1]], side: self.usual_grid.into() };
        builder.map.properties = builder.fields(&level.field_instances, grid)?;
        Ok(builder.map)
    }
}

/// Builds one level's map.
struct Builder<'a> {
    /// The project's file, which all its paths are relative to.
    path: &'a str,
    files: &'a mut dyn Files,
    images: Images,
    tilesets: tilesets::Tilesets<'a>,
    layer_defs: BTreeMap<i64, &'a Value>,
    entity_defs: BTreeMap<i64, &'a Value>,
    /// By iid.
    level_names: BTreeMap<&'a str, &'a str>,
    budget: Budget,
    entity_count: u32,
    /// How many pieces the repeating pictures so far are drawn in.
    copies: f64,
    map: Map,
}

/// Cells start at a level's top-left corner, so the last column and row may stick out of it.
fn layout([width, height]: [f64; 2], grid: i32, [right, down]: [i32; 2]) -> Result<Layout, String> {
    if !(1..=16_384).contains(&grid) {
        return Err(format!("cells must be from 1 to 16384 pixels each way, got {grid}"));
    }
    let [columns, rows] = [width, height].map(|length| (length / f64::from(grid)).ceil() as i64);
    let mut layout = Layout::new(Orientation::PLAIN, Size::new(columns, rows)?, [grid as u32; 2]);
    (layout.bounds.x, layout.bounds.y) = (right.into(), height - f64::from(down) - layout.bounds.height);
    Ok(layout)
}
