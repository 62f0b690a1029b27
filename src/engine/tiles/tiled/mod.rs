//! Reads the maps that Tiled saves.
//!
//! JSON is read straight into `document`, and `xml` first reshapes XML to look like that JSON, so all that follows is
//! written once for both formats.

mod data;
mod document;
mod extent;
mod layers;
mod objects;
mod properties;
#[cfg(test)]
mod tests;
mod tilesets;
pub mod world;
mod xml;

use std::collections::BTreeMap;
use std::rc::Rc;

use serde::de::DeserializeOwned;
use serde_json::Value;

pub(super) use self::tilesets::solidity_of;
use super::files::{Images, resolve};
use super::object::Budget;
use super::tile::color;
use super::{Files, Map, Picture, Source};

/// Reads the map at `path`, with its tilesets, templates and images. Also gives the point that a world places it by.
pub fn load(path: &str, files: &mut dyn Files) -> Result<(Map, [f64; 2]), String> {
    let document = read(files, path, "map")?;
    let mut loader = Loader {
        files,
        map_path: path,
        images: Images::default(),
        templates: BTreeMap::new(),
        tilesets: BTreeMap::new(),
        tile_properties: BTreeMap::new(),
        classes: None,
        object_budget: Budget::default(),
        property_budget: Budget::default(),
    };
    loader.map(&document, path).map_err(|cause| format!("{path}: {cause}"))
}

struct Loader<'a> {
    files: &'a mut dyn Files,
    map_path: &'a str,
    images: Images,
    templates: BTreeMap<String, Rc<document::Template>>,
    /// The first tile number of each tileset that is not in the map's own file.
    tilesets: BTreeMap<String, u32>,
    /// As they were written, and in which file, for objects to inherit.
    tile_properties: BTreeMap<u32, Rc<(Value, String)>>,
    /// Read once something has a class.
    classes: Option<properties::Classes>,
    object_budget: Budget,
    property_budget: Budget,
}

/// Reads a map, tileset or template. Its first character says which format it is in, whatever it is named.
fn read<T: DeserializeOwned>(files: &mut dyn Files, path: &str, kind: &str) -> Result<T, String> {
    let text = files.text(path)?;
    let document = if text.trim_start().starts_with('<') {
        xml::to_json(text.trim_start(), kind).and_then(|json| {
            serde_json::from_value(json).map_err(|error| format!("this is not a Tiled {kind}: {error}"))
        })
    } else {
        serde_json::from_str(&text).map_err(|error| match error.is_data() {
            true => format!("this is not a Tiled {kind}: {error}"),
            false => format!("it is neither XML nor valid JSON: {error}"),
        })
    };
    document.map_err(|cause| format!("{path}: {cause}"))
}

impl Loader<'_> {
    /// The whole of an image that the file `from` refers to.
    fn image(&mut self, from: &str, reference: &str, transparent: Option<&str>) -> Result<Source, String> {
        let transparent = transparent.map(color).transpose()?.map(|[r, g, b, _]| [r, g, b]);
        self.images.whole(Picture::File(resolve(from, reference), transparent), self.files)
    }
}
