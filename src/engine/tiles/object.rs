//! The objects placed on a map, and the custom properties that anything in a map may have.

use std::collections::BTreeMap;

use super::{Patch, Placed, Rect, Rgba};

// Fixed, so that every machine refuses the same maps.
const OBJECT_BYTES: usize = 176;
const NAME_BYTES: usize = 24;
const PROPERTY_BYTES: usize = 32;
const ENTITY_BYTES: usize = 96;
const PATCH_BYTES: usize = 88;

/// Each object copies what it inherits, so a small file could otherwise take any amount of memory.
const MAX_OBJECT_BYTES: usize = 64 << 20;

pub type Properties = BTreeMap<String, Property>;

#[derive(Clone, Debug, PartialEq)]
pub enum Property {
    Bool(bool),
    Integer(i64),
    Number(f64),
    Text(String),
    Color(Rgba),
    Point([f64; 2]),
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
    pub entity: Option<Box<Entity>>,
}

/// What an object from LDtk has besides.
#[derive(Clone, Debug, PartialEq)]
pub struct Entity {
    pub iid: String,
    pub tags: Vec<String>,
    /// The point that it was placed by, in fractions of its box from the bottom left.
    pub pivot: [f64; 2],
    pub color: Option<Rgba>,
    /// Its tile, fitted to its box.
    pub(super) patches: Vec<Patch>,
}

/// Counts the memory that a map's objects take as they are read.
#[derive(Default)]
pub(super) struct Budget(usize);

impl Budget {
    pub fn spend(&mut self, bytes: usize) -> Result<(), String> {
        self.0 = self.0.saturating_add(bytes);
        if self.0 > MAX_OBJECT_BYTES {
            return Err(format!("a map's objects and their properties may take at most {} MB", MAX_OBJECT_BYTES >> 20));
        }
        Ok(())
    }
}

impl Object {
    /// Roughly the memory that it holds.
    pub(super) fn bytes(&self) -> usize {
        let text = if let Shape::Text(text) = &self.shape { text.len() } else { 0 };
        let words = self.name.len() + self.class.len() + text;
        let entity = self.entity.as_ref().map_or(0, |entity| {
            let tags: usize = entity.tags.iter().map(|tag| NAME_BYTES + tag.len()).sum();
            ENTITY_BYTES + entity.iid.len() + tags + PATCH_BYTES * entity.patches.len()
        });
        OBJECT_BYTES + entity + words + size_of_val(&self.points[..]) + properties_bytes(&self.properties)
    }
}

fn properties_bytes(properties: &Properties) -> usize {
    properties.iter().map(|(name, value)| NAME_BYTES + name.len() + value.bytes()).sum()
}

impl Property {
    pub(super) fn bytes(&self) -> usize {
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
