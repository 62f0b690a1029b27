//! Turns entities into a map's objects.

use serde_json::Value;

use super::document::{self, fraction, list, number, number_or, text};
use super::fields::Grid;
use super::{Builder, looks};
use crate::engine::tiles::{Content, Entity, Object, Placed, Rect, Shape};

impl Builder<'_> {
    pub(super) fn entities(&mut self, layer: &document::Layer) -> Result<Content, String> {
        let corner = [layer.right.into(), self.map.extent[1] - f64::from(layer.down)];
        let grid = Grid { corner, side: layer.grid.into() };
        let read = |entity: &Value| {
            self.entity(entity, grid).map_err(|cause| format!("entity \"{}\": {cause}", text(&entity["__identifier"])))
        };
        let objects: Vec<Object> = list(&layer.entity_instances).iter().map(read).collect::<Result<_, _>>()?;
        let drawn = (0..objects.len()).filter(|&index| matches!(objects[index].shape, Shape::Tile(_))).collect();
        Ok(Content::Objects { objects, drawn })
    }

    fn entity(&mut self, own: &Value, grid: Grid) -> Result<Object, String> {
        let def = own["defUid"].as_i64().and_then(|uid| self.entity_defs.get(&uid));
        let def = *def.ok_or("the project does not define it")?;
        let [width, height] = ["width", "height"].map(|key| number_or(&own[key], number(&def[key])).max(0.0));
        let pivot = [fraction(&def["pivotX"], 0.0), 1.0 - fraction(&def["pivotY"], 0.0)];
        let [x, y] = [grid.corner[0] + number(&own["px"][0]), grid.corner[1] - number(&own["px"][1])];
        let bounds = Rect::new(x - pivot[0] * width, y - pivot[1] * height, width, height);

        let tile = self.cutout(&own["__tile"])?;
        let patches = tile.map(|(_, source)| looks::of_entity(def, source, bounds, pivot)).unwrap_or_default();
        self.count_copies(&patches)?;
        let entity = Entity {
            iid: text(&own["iid"]).to_owned(),
            tags: list(&def["tags"]).iter().map(|tag| text(tag).to_owned()).collect(),
            pivot,
            color: document::color(own.get("__smartColor").unwrap_or(&def["color"]))?,
            patches,
        };
        self.entity_count += 1;
        let object = Object {
            id: self.entity_count,
            name: text(&own["__identifier"]).to_owned(),
            class: text(&own["__identifier"]).to_owned(),
            shape: match tile {
                Some((number, _)) => Shape::Tile(Placed(number)),
                None if def["renderMode"] == "Ellipse" => Shape::Ellipse,
                None => Shape::Rectangle,
            },
            bounds,
            rotation: 0.0,
            points: Vec::new(),
            visible: true,
            opacity: fraction(&def["tileOpacity"], 1.0),
            properties: self.fields(&own["fieldInstances"], grid)?,
            entity: Some(entity.into()),
        };
        self.budget.spend(object.bytes()).map(|()| object)
    }
}
