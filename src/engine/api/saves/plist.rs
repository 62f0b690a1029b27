//! Reads the keys and values of an XML property list.

use std::collections::BTreeMap;

use base64::Engine;
use roxmltree::{Document, Node};

use crate::engine::project::{Files, GamePath};
use crate::engine::storage::{MAX_DEPTH, Value};

/// The entries of a file, which need not exist, and what to tell the author if it cannot be read.
pub fn entries(files: &Files, path: &GamePath) -> (BTreeMap<Vec<u8>, Value>, Option<String>) {
    match files.read_text(path) {
        Ok(text) => (entries_in(&text), None),
        Err(error) => (BTreeMap::new(), (!error.is_missing()).then(|| error.to_string())),
    }
}

/// Real plists are often broken somewhere; then each key is read alone, and only the broken ones are lost.
fn entries_in(text: &str) -> BTreeMap<Vec<u8>, Value> {
    let body = text.split_once("<dict>").map_or("", |(_, rest)| rest);
    let body = body.rsplit_once("</dict>").map_or(body, |(body, _)| body);
    let one_by_one = || body.split("<key>").filter_map(|entry| parse(&format!("<key>{entry}"))).flatten().collect();
    parse(body).unwrap_or_else(one_by_one).into_iter().collect()
}

fn parse(body: &str) -> Option<Vec<(Vec<u8>, Value)>> {
    // The parser recurses, so the depth is checked before it is called.
    let mut depth = 0_usize;
    for tag in body.split('<').skip(1) {
        let tag = tag.split('>').next().unwrap_or(tag);
        if tag.starts_with('/') {
            depth = depth.saturating_sub(1);
        } else if !tag.starts_with(['!', '?']) && !tag.ends_with('/') {
            depth += 1;
        }
        if depth >= MAX_DEPTH {
            return None;
        }
    }
    Some(dictionary(Document::parse(&format!("<dict>{body}</dict>")).ok()?.root_element(), 0))
}

fn dictionary(node: Node, depth: usize) -> Vec<(Vec<u8>, Value)> {
    let keys = node.children().filter(|child| child.has_tag_name("key"));
    keys.filter_map(|key| Some((key.text()?.into(), value(key.next_sibling_element()?, depth)?))).collect()
}

fn value(node: Node, depth: usize) -> Option<Value> {
    let text = node.text().unwrap_or_default();
    match node.tag_name().name() {
        _ if depth >= MAX_DEPTH => None,
        "true" => Some(Value::Boolean(true)),
        "false" => Some(Value::Boolean(false)),
        "integer" => text.trim().parse().ok().map(Value::Integer),
        // Codea stores every number as a real, and a whole one should not be shown as "3.0".
        "real" => text.trim().parse().map(Value::Integer).or_else(|_| text.trim().parse().map(Value::Float)).ok(),
        // Early versions of Codea stored booleans as these strings.
        "string" if matches!(text, "§" | "§§") => Some(Value::Boolean(text == "§")),
        "string" | "date" => Some(Value::String(text.into())),
        "data" => {
            let digits: String = text.split_whitespace().collect();
            base64::engine::general_purpose::STANDARD.decode(digits).ok().map(Value::String)
        }
        "array" => {
            let list = node.children().filter_map(|child| value(child, depth + 1)).collect();
            Some(Value::Table { list, fields: Vec::new() })
        }
        "dict" => {
            let fields =
                dictionary(node, depth + 1).into_iter().map(|(key, item)| (Value::String(key), item)).collect();
            Some(Value::Table { list: Vec::new(), fields })
        }
        _ => None,
    }
}
