//! Tiled's JSON format as it is written, with the defaults that Tiled gives to what is left out.

use serde::Deserialize;
use serde::de::{Deserializer, Error, SeqAccess, Visitor};
use serde_json::Value;

#[derive(Deserialize)]
pub struct Map {
    pub layers: Vec<Layer>,
    pub orientation: String,
    pub width: i64,
    pub height: i64,
    pub tilewidth: u32,
    pub tileheight: u32,
    #[serde(default)]
    pub tilesets: Vec<Tileset>,
    #[serde(default)]
    pub infinite: bool,
    #[serde(default)]
    pub class: String,
    #[serde(default)]
    pub properties: Value,
    pub renderorder: Option<String>,
    pub staggeraxis: Option<String>,
    pub staggerindex: Option<String>,
    pub hexsidelength: Option<u32>,
    pub backgroundcolor: Option<String>,
    pub parallaxoriginx: Option<f64>,
    pub parallaxoriginy: Option<f64>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Layer {
    #[serde(rename = "type")]
    pub kind: String,
    pub id: u32,
    pub name: String,
    pub class: String,
    pub properties: Value,
    pub visible: Option<bool>,
    pub opacity: Option<f64>,
    pub tintcolor: Option<String>,
    pub offsetx: f64,
    pub offsety: f64,
    pub parallaxx: Option<f64>,
    pub parallaxy: Option<f64>,
    pub x: f64,
    pub y: f64,

    pub width: Option<i64>,
    pub height: Option<i64>,
    pub compression: String,
    pub data: Option<Data>,
    pub chunks: Vec<Chunk>,

    pub objects: Vec<Object>,
    pub draworder: String,

    pub image: String,
    pub transparentcolor: Option<String>,
    pub repeatx: bool,
    pub repeaty: bool,

    pub layers: Vec<Layer>,
}

#[derive(Deserialize)]
pub struct Chunk {
    pub x: i32,
    pub y: i32,
    pub width: i64,
    pub height: i64,
    pub data: Data,
}

/// A layer's cells, from the top left. XML's CSV is marked by the layer's `compression` being `"csv"`.
pub enum Data {
    Numbers(Vec<u32>),
    Text(String),
}

// An untagged enum would first buffer every number at eight times its size, and give a vague error.
impl<'de> Deserialize<'de> for Data {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        struct Either;

        impl<'de> Visitor<'de> for Either {
            type Value = Data;

            fn expecting(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
                formatter.write_str("a list of tile numbers, or base64")
            }

            fn visit_str<E: Error>(self, text: &str) -> Result<Data, E> {
                Ok(Data::Text(text.to_owned()))
            }

            fn visit_seq<A: SeqAccess<'de>>(self, mut list: A) -> Result<Data, A::Error> {
                std::iter::from_fn(|| list.next_element().transpose()).collect::<Result<_, _>>().map(Data::Numbers)
            }
        }

        deserializer.deserialize_any(Either)
    }
}

/// Whatever is `None` may come from a template.
#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Object {
    pub id: u32,
    pub x: f64,
    pub y: f64,
    pub template: Option<String>,
    pub name: Option<String>,
    /// Tiled 1.9 wrote `class` where the other versions write `type`.
    pub class: Option<String>,
    #[serde(rename = "type")]
    pub kind: Option<String>,
    pub width: Option<f64>,
    pub height: Option<f64>,
    pub rotation: Option<f64>,
    pub opacity: Option<f64>,
    pub visible: Option<bool>,
    pub gid: Option<u32>,
    pub ellipse: bool,
    pub capsule: bool,
    pub point: bool,
    pub polygon: Option<Vec<Point>>,
    pub polyline: Option<Vec<Point>>,
    pub text: Option<Text>,
    pub properties: Value,
}

#[derive(Clone, Copy, Default, Deserialize)]
#[serde(default)]
pub struct Point {
    pub x: f64,
    pub y: f64,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Text {
    pub text: String,
}

#[derive(Deserialize)]
pub struct Template {
    pub object: Object,
    pub tileset: Option<Tileset>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Tileset {
    pub firstgid: u32,
    pub source: Option<String>,
    pub name: String,
    pub tilewidth: u32,
    pub tileheight: u32,
    pub margin: u32,
    pub spacing: u32,
    pub image: String,
    pub transparentcolor: Option<String>,
    pub tileoffset: Point,
    pub objectalignment: String,
    pub tilerendersize: String,
    pub fillmode: String,
    pub tiles: Vec<Tile>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Tile {
    pub id: u32,
    pub class: Option<String>,
    #[serde(rename = "type")]
    pub kind: Option<String>,
    pub properties: Value,
    pub animation: Vec<Frame>,
    pub objectgroup: Option<Layer>,
    pub image: String,
    pub x: u32,
    pub y: u32,
    pub width: Option<u32>,
    pub height: Option<u32>,
}

#[derive(Deserialize)]
pub struct Frame {
    pub tileid: u32,
    /// In milliseconds.
    pub duration: u32,
}
