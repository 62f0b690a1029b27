//! A property list's keys and values, as saved data.

use std::collections::BTreeMap;
use std::time::SystemTime;

use plist::{Dictionary, Value as Item};

use crate::engine::project::{self, Files, GamePath};
use crate::engine::storage::{MAX_DEPTH, Value};

/// The entries of a file, which need not exist, and what to tell the author if it cannot be read.
pub fn entries(files: &Files, path: &GamePath) -> (BTreeMap<Vec<u8>, Value>, Option<String>) {
    match project::plist::read(files, path) {
        Ok(top) => (fields(top, 0).collect(), None),
        Err(cause) => (BTreeMap::new(), Some(format!("{cause}. None of its values is read"))),
    }
}

fn fields(dictionary: Dictionary, depth: usize) -> impl Iterator<Item = (Vec<u8>, Value)> {
    dictionary.into_iter().filter_map(move |(key, item)| Some((key.into(), value(item, depth)?)))
}

/// `None` for what a save cannot hold.
fn value(item: Item, depth: usize) -> Option<Value> {
    Some(match item {
        _ if depth >= MAX_DEPTH => return None,
        Item::Boolean(boolean) => Value::Boolean(boolean),
        Item::Integer(integer) => Value::Integer(integer.as_signed()?),
        // Codea stores every number as a real, and a whole one should not be shown as "3.0".
        Item::Real(real) if real.fract() == 0.0 && real.abs() < i64::MAX as f64 => Value::Integer(real as i64),
        Item::Real(real) => Value::Float(real),
        // Early versions of Codea stored booleans as these strings.
        Item::String(text) if text == "§" || text == "§§" => Value::Boolean(text == "§"),
        Item::String(text) => Value::String(text.into()),
        Item::Date(date) => Value::String(date_text(date)?.into()),
        Item::Data(bytes) => Value::String(bytes),
        Item::Array(items) => {
            let list = items.into_iter().filter_map(|item| value(item, depth + 1)).collect();
            Value::Table { list, fields: Vec::new() }
        }
        Item::Dictionary(dictionary) => {
            let fields = fields(dictionary, depth + 1).map(|(key, item)| (Value::String(key), item)).collect();
            Value::Table { list: Vec::new(), fields }
        }
        _ => return None,
    })
}

/// As XML spells it. The crate panics at a year before 0, which a binary plist can hold.
fn date_text(date: plist::Date) -> Option<String> {
    let earliest_on_windows = plist::Date::from_xml_format("1601-01-01T00:00:00Z").ok()?;
    (SystemTime::from(date) >= SystemTime::from(earliest_on_windows)).then(|| date.to_xml_format())
}
