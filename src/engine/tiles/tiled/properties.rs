//! Reads custom properties, with the types and defaults that the game's `.tiled-project` gives their classes.

use std::collections::BTreeMap;
use std::rc::Rc;

use serde_json::Value;

use super::Loader;
use crate::engine::tiles::files::resolve;
use crate::engine::tiles::tile::color;
use crate::engine::tiles::{Properties, Property};

/// Tiled lets no class hold itself, but a file could say so.
const MAX_DEPTH: usize = 64;

pub struct Class {
    /// The project that defines it.
    file: String,
    /// Each has a name, a type and a default, as a property does.
    members: BTreeMap<String, Value>,
}

pub type Classes = BTreeMap<String, Rc<Class>>;

impl Loader<'_> {
    /// The defaults of a class, and over those each list of properties in turn, with the file that it was written in.
    pub(super) fn properties(&mut self, class: &str, lists: &[(&Value, &str)]) -> Result<Properties, String> {
        let mut properties = self.defaults(class, 0)?;
        lists.iter().try_for_each(|(list, file)| self.overlay(&mut properties, list, file, "", 0))?;
        Ok(properties)
    }

    fn defaults(&mut self, class: &str, depth: usize) -> Result<Properties, String> {
        let mut properties = Properties::new();
        if let Some(class) = self.class(class)? {
            for (name, member) in &class.members {
                self.put(&mut properties, name, member, &member["value"], &class.file, depth)?;
            }
        }
        Ok(properties)
    }

    /// Takes a list of named, typed values, or a plain object of values, as JSON has the members of `class`.
    fn overlay(
        &mut self,
        under: &mut Properties,
        own: &Value,
        file: &str,
        class: &str,
        depth: usize,
    ) -> Result<(), String> {
        for entry in own.as_array().into_iter().flatten() {
            self.put(under, entry["name"].as_str().unwrap_or_default(), entry, &entry["value"], file, depth)?;
        }
        for (name, value) in own.as_object().into_iter().flatten() {
            let class = self.class(class)?;
            let member = class.as_ref().and_then(|class| class.members.get(name));
            // A member whose type was changed after the map was saved keeps the value that it had.
            let member = member.filter(|member| plain(member, value, file).is_ok()).unwrap_or(&Value::Null);
            self.put(under, name, member, value, file, depth)?;
        }
        Ok(())
    }

    /// Sets a property to a value of the type that `entry` states. A class is changed member by member.
    fn put(
        &mut self,
        under: &mut Properties,
        name: &str,
        entry: &Value,
        value: &Value,
        file: &str,
        depth: usize,
    ) -> Result<(), String> {
        let property = self.convert(under.remove(name), entry, value, file, depth + 1);
        self.property_budget.spend(name.len())?;
        let property =
            property.map_err(|cause| if depth > 3 { cause } else { format!("property \"{name}\": {cause}") })?;
        under.extend(property.map(|property| (name.to_owned(), property)));
        Ok(())
    }

    fn convert(
        &mut self,
        old: Option<Property>,
        entry: &Value,
        value: &Value,
        file: &str,
        depth: usize,
    ) -> Result<Option<Property>, String> {
        if depth > MAX_DEPTH {
            return Err(format!("classes are nested more than {MAX_DEPTH} deep"));
        }
        self.property_budget.spend(Property::Bool(false).bytes() + value.as_str().map_or(0, str::len))?;
        if entry["type"] == "class" || value.is_object() {
            // Projects and maps spell it differently.
            let class = entry["propertytype"].as_str().or(entry["propertyType"].as_str()).unwrap_or_default();
            let mut members =
                if let Some(Property::Class(members)) = old { members } else { self.defaults(class, depth)? };
            self.overlay(&mut members, value, file, class, depth)?;
            return Ok(Some(Property::Class(members)));
        }
        let Some(items) = value.as_array() else { return plain(entry, value, file) };
        let items =
            items.iter().filter_map(|item| self.convert(None, item, &item["value"], file, depth + 1).transpose());
        Ok(Some(Property::List(items.collect::<Result<_, _>>()?)))
    }

    fn class(&mut self, name: &str) -> Result<Option<Rc<Class>>, String> {
        if name.is_empty() {
            return Ok(None);
        }
        if self.classes.is_none() {
            self.classes = Some(self.read_classes()?);
        }
        Ok(self.classes.as_ref().and_then(|classes| classes.get(name).cloned()))
    }

    /// A map does not name its project, so that is the one in the map's folder, or in the nearest above it.
    fn read_classes(&mut self) -> Result<Classes, String> {
        let mut classes = Classes::new();
        let folders = self.map_path.rmatch_indices('/').map(|(end, _)| &self.map_path[..end]);
        for inside in std::iter::once(self.map_path).chain(folders) {
            let mut names = self.files.beside(inside);
            names.retain(|name| name.ends_with(".tiled-project") && !name.starts_with('.'));
            for file in names.iter().map(|name| resolve(inside, name)) {
                let project: Value = serde_json::from_str(&self.files.text(&file)?)
                    .map_err(|error| format!("{file}: it is not valid JSON: {error}"))?;
                for kind in project["propertyTypes"].as_array().into_iter().flatten() {
                    let name = |named: &Value| named["name"].as_str().unwrap_or_default().to_owned();
                    let members = kind["members"].as_array().into_iter().flatten();
                    let members = members.map(|member| (name(member), member.clone())).collect();
                    classes.entry(name(kind)).or_insert(Rc::new(Class { file: file.clone(), members }));
                }
            }
            if !names.is_empty() {
                break;
            }
        }
        Ok(classes)
    }
}

/// A value that holds no others. XML gives each as text. Nothing for a colour that is not set.
fn plain(entry: &Value, value: &Value, file: &str) -> Result<Option<Property>, String> {
    let kind = entry["type"].as_str().unwrap_or("string");
    let text = value.as_str().map_or_else(|| value.to_string(), str::to_owned);
    let wrong = || format!("\"{text:.40}\" is not of the type {kind}");
    Ok(Some(match (kind, value) {
        ("bool", _) => Property::Bool(text == "1" || text != "0" && text.parse().map_err(|_| wrong())?),
        ("int" | "object", _) => Property::Integer(text.trim().parse().map_err(|_| wrong())?),
        ("float", _) => Property::Number(text.trim().parse().map_err(|_| wrong())?),
        ("color", _) if text.is_empty() => return Ok(None),
        ("color", _) => Property::Color(color(&text)?),
        ("file", _) if !text.is_empty() => Property::Text(resolve(file, &text)),
        (_, Value::Bool(flag)) => Property::Bool(*flag),
        (_, Value::Number(number)) => {
            number.as_i64().map_or(Property::Number(number.as_f64().unwrap_or_default()), Property::Integer)
        }
        (_, Value::String(_)) => Property::Text(text),
        _ => return Ok(None),
    }))
}
