//! Turns the fields of an entity or a level into properties.

use serde_json::Value;

use super::Builder;
use super::document::{self, list, number, text};
use crate::engine::tiles::files::resolve;
use crate::engine::tiles::{Properties, Property};

/// The cells that a point field counts in, from their top-left corner.
#[derive(Clone, Copy)]
pub struct Grid {
    pub corner: [f64; 2],
    pub side: f64,
}

impl Builder<'_> {
    pub(super) fn fields(&mut self, fields: &Value, grid: Grid) -> Result<Properties, String> {
        let mut properties = Properties::new();
        for field in list(fields) {
            let (name, kind) = (text(&field["__identifier"]), text(&field["__type"]));
            let kind = kind.strip_prefix("Array<").and_then(|kind| kind.strip_suffix('>')).unwrap_or(kind);
            let property =
                self.field(kind, &field["__value"], grid).map_err(|cause| format!("field \"{name}\": {cause}"))?;
            properties.extend(property.map(|property| (name.to_owned(), property)));
        }
        Ok(properties)
    }

    /// Nothing for a value that is not set.
    fn field(&mut self, kind: &str, value: &Value, grid: Grid) -> Result<Option<Property>, String> {
        Ok(match (kind, value) {
            (_, Value::Array(items)) => {
                let items = items.iter().filter_map(|item| self.field(kind, item, grid).transpose());
                Some(Property::List(items.collect::<Result<_, _>>()?))
            }
            (_, Value::Bool(flag)) => Some(Property::Bool(*flag)),
            ("Int", Value::Number(number)) if number.is_i64() => number.as_i64().map(Property::Integer),
            (_, Value::Number(number)) => number.as_f64().map(Property::Number),
            ("Color", _) => document::color(value)?.map(Property::Color),
            ("FilePath", Value::String(path)) if !path.is_empty() => Some(Property::Text(resolve(self.path, path))),
            (_, Value::String(text)) => Some(Property::Text(text.clone())),
            ("Point", Value::Object(_)) => {
                let [right, down] = ["cx", "cy"].map(|key| (number(&value[key]) + 0.5) * grid.side);
                Some(Property::Point([grid.corner[0] + right, grid.corner[1] - down]))
            }
            ("Tile", _) => self.cutout(value)?.map(|(number, _)| Property::Integer(number.into())),
            ("EntityRef", Value::Object(_)) => {
                let level = self.level_names.get(text(&value["levelIid"])).map(|name| ("level", *name));
                self.budget.spend(level.map_or(0, |(_, name)| name.len()))?;
                let members = level.into_iter().chain([("iid", text(&value["entityIid"]))]);
                Some(Property::Class(
                    members.map(|(key, text)| (key.to_owned(), Property::Text(text.to_owned()))).collect(),
                ))
            }
            _ => None,
        })
    }
}
