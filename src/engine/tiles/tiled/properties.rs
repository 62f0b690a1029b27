//! Reads custom properties and colours.

use serde_json::Value;

use super::resolve;
use crate::engine::tiles::{Properties, Property, Rgba};

/// Reads a list of named, typed values, or a plain object of them, as class members and very old maps are saved.
/// `file` is where they were written, which file properties are relative to.
pub fn read(value: &Value, file: &str) -> Result<Properties, String> {
    let mut properties = Properties::new();
    for entry in value.as_array().into_iter().flatten() {
        let name = entry["name"].as_str().unwrap_or_default();
        let property = typed(entry, file).map_err(|cause| format!("property \"{name}\": {cause}"))?;
        properties.extend(property.map(|property| (name.to_owned(), property)));
    }
    for (name, member) in value.as_object().into_iter().flatten() {
        properties.extend(untyped(member, file)?.map(|property| (name.clone(), property)));
    }
    Ok(properties)
}

/// Nothing for a colour that is not set.
fn typed(entry: &Value, file: &str) -> Result<Option<Property>, String> {
    let (kind, value) = (entry["type"].as_str().unwrap_or("string"), &entry["value"]);
    let text = value.as_str().map_or_else(|| value.to_string(), str::to_owned);
    let wrong = || format!("\"{text:.40}\" is not of the type {kind}");
    Ok(Some(match kind {
        "bool" => Property::Bool(text == "1" || text != "0" && text.parse().map_err(|_| wrong())?),
        "int" | "object" => Property::Integer(text.trim().parse().map_err(|_| wrong())?),
        "float" => Property::Number(text.trim().parse().map_err(|_| wrong())?),
        "color" if text.is_empty() => return Ok(None),
        "color" => Property::Color(color(&text)?),
        "file" if !text.is_empty() => Property::Text(resolve(file, &text)),
        "class" => Property::Class(read(value, file)?),
        _ => return untyped(value, file),
    }))
}

fn untyped(value: &Value, file: &str) -> Result<Option<Property>, String> {
    Ok(Some(match value {
        Value::Null => return Ok(None),
        Value::Bool(flag) => Property::Bool(*flag),
        Value::Number(number) => {
            number.as_i64().map_or(Property::Number(number.as_f64().unwrap_or_default()), Property::Integer)
        }
        Value::String(text) => Property::Text(text.clone()),
        Value::Array(items) => {
            Property::List(items.iter().filter_map(|item| typed(item, file).transpose()).collect::<Result<_, _>>()?)
        }
        Value::Object(_) => Property::Class(read(value, file)?),
    }))
}

/// Puts `own` over `inherited`, member by member within classes.
pub fn overlay(inherited: &mut Properties, own: Properties) {
    for (name, property) in own {
        match (inherited.get_mut(&name), property) {
            (Some(Property::Class(members)), Property::Class(own)) => overlay(members, own),
            (_, property) => drop(inherited.insert(name, property)),
        }
    }
}

/// `#RRGGBB` or `#AARRGGBB`, with or without the `#`.
pub fn color(text: &str) -> Result<Rgba, String> {
    let digits = text.trim_start_matches('#');
    match (u32::from_str_radix(digits, 16).map(u32::to_be_bytes), digits.len()) {
        (Ok([_, red, green, blue]), 6) => Ok([red, green, blue, 255]),
        (Ok([alpha, red, green, blue]), 8) => Ok([red, green, blue, alpha]),
        _ => Err(format!("\"{text:.40}\" is not a colour")),
    }
}
