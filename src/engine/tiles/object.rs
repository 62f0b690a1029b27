//! The objects placed on a map, and the custom properties that anything in a map may have.

use std::collections::BTreeMap;

use super::{Placed, Rect, Rgba};

// Fixed, so that every machine refuses the same maps.
const OBJECT_BYTES: usize = 176;
const NAME_BYTES: usize = 24;
const PROPERTY_BYTES: usize = 32;

pub type Properties = BTreeMap<String, Property>;

#[derive(Clone, Debug, PartialEq)]
pub enum Property {
    Bool(bool),
    Integer(i64),
    Number(f64),
    Text(String),
    Color(Rgba),
    List(Vec<Property>),
    Class(Properties),
}

#[derive(Clone, Debug, PartialEq)]
pub enum Shape {
    Rectangle,
    Ellipse,
    Capsule,
    Point,
    Polygon,
    Polyline,
    Tile(Placed),
    Text(String),
}

#[derive(Clone, Debug, PartialEq)]
pub struct Object {
    pub id: u32,
    pub name: String,
    pub class: String,
    pub shape: Shape,
    /// Before its layer's offset is added.
    pub bounds: Rect,
    /// Degrees anticlockwise about the bottom-left corner of `bounds`.
    pub rotation: f64,
    /// The corners of a shape that is no upright box: a polygon, a polyline, or a box on an isometric map's ground.
    pub points: Vec<[f64; 2]>,
    pub visible: bool,
    pub opacity: f64,
    pub properties: Properties,
}

impl Object {
    /// Roughly the memory that it holds.
    pub(super) fn bytes(&self) -> usize {
        let text = if let Shape::Text(text) = &self.shape { text.len() } else { 0 };
        let words = self.name.len() + self.class.len() + text;
        OBJECT_BYTES + words + size_of_val(&self.points[..]) + properties_bytes(&self.properties)
    }
}

fn properties_bytes(properties: &Properties) -> usize {
    properties.iter().map(|(name, value)| NAME_BYTES + name.len() + value.bytes()).sum()
}

impl Property {
    fn bytes(&self) -> usize {
        let held = match self {
            Self::Text(text) => text.len(),
            Self::List(items) => items.iter().map(Self::bytes).sum(),
            Self::Class(members) => properties_bytes(members),
            _ => 0,
        };
        PROPERTY_BYTES + held
    }
}

impl Shape {
    pub fn name(&self) -> &'static str {
        match self {
            Self::Rectangle => "rectangle",
            Self::Ellipse => "ellipse",
            Self::Capsule => "capsule",
            Self::Point => "point",
            Self::Polygon => "polygon",
            Self::Polyline => "polyline",
            Self::Tile(_) => "tile",
            Self::Text(_) => "text",
        }
    }
}
