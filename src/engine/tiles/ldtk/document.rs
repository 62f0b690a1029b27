//! LDtk's JSON as it is written. Only what a file has a great deal of is typed. The rest is read from `Value`s, which
//! suits the changes between LDtk's versions, and keeps the web player small.

use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::Value;

use crate::engine::tiles::Rgba;

/// A project has the members of a world, and may have other worlds in it.
#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct World {
    pub identifier: String,
    pub world_layout: Value,
    pub levels: Vec<Level>,
    pub worlds: Vec<World>,
    pub defs: Value,
    pub default_grid_size: Value,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Level {
    pub identifier: String,
    pub iid: String,
    pub world_x: i32,
    pub world_y: i32,
    pub world_depth: i32,
    pub px_wid: i32,
    pub px_hei: i32,
    #[serde(rename = "__bgColor")]
    pub color: Value,
    pub bg_rel_path: Value,
    pub bg_pos: Value,
    pub bg_pivot_x: Value,
    pub bg_pivot_y: Value,
    pub external_rel_path: Value,
    pub field_instances: Value,
    pub layer_instances: Option<Vec<Layer>>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Layer {
    #[serde(rename = "__identifier")]
    pub name: String,
    #[serde(rename = "__type")]
    pub kind: String,
    #[serde(rename = "__gridSize")]
    pub grid: i32,
    #[serde(rename = "__opacity")]
    pub opacity: Value,
    #[serde(rename = "__pxTotalOffsetX")]
    pub right: i32,
    #[serde(rename = "__pxTotalOffsetY")]
    pub down: i32,
    #[serde(rename = "__tilesetDefUid")]
    pub tileset: Value,
    pub layer_def_uid: i32,
    pub visible: Value,
    pub int_grid_csv: Option<Vec<i32>>,
    /// Before LDtk 0.8: the cells that hold something, with values from 0.
    pub int_grid: Value,
    pub auto_layer_tiles: Vec<Tile>,
    pub grid_tiles: Vec<Tile>,
    pub entity_instances: Value,
}

#[derive(Deserialize)]
pub struct Tile {
    /// In the layer, and in the tileset's image.
    pub px: [i32; 2],
    pub src: [i32; 2],
    /// Bit 0 flips it left to right, and bit 1 top to bottom.
    #[serde(default)]
    pub f: i32,
    pub a: Option<f64>,
}

/// Far outside any level, yet far from overflow.
const FAR: f64 = 1e8;

pub fn parse<T: DeserializeOwned>(text: &str, kind: &str) -> Result<T, String> {
    serde_json::from_str(text).map_err(|error| match error.is_data() {
        true => format!("this is not an LDtk {kind}: {error}"),
        false => format!("it is not valid JSON: {error}"),
    })
}

pub fn list(value: &Value) -> &[Value] {
    value.as_array().map_or(&[], Vec::as_slice)
}

pub fn text(value: &Value) -> &str {
    value.as_str().unwrap_or_default()
}

pub fn number(value: &Value) -> f64 {
    number_or(value, 0.0)
}

pub fn number_or(value: &Value, usual: f64) -> f64 {
    value.as_f64().map_or(usual, |number| number.clamp(-FAR, FAR))
}

pub fn fraction(value: &Value, usual: f64) -> f64 {
    number_or(value, usual).clamp(0.0, 1.0)
}

pub fn color(value: &Value) -> Result<Option<Rgba>, String> {
    value.as_str().map(crate::engine::tiles::tile::color).transpose()
}
