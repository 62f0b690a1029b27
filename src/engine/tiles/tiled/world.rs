//! Reads Tiled's worlds: a list of maps with their places, and patterns that find both in the names of files.

use std::collections::BTreeSet;

use regex_lite::Regex;
use serde_json::Value;

use super::extent::Extent;
use super::{document, read as read_document};
use crate::engine::tiles::files::resolve;
use crate::engine::tiles::{Files, Level, Rect};

const MAX_PATTERNS: usize = 64;
const MAX_PATTERN_BYTES: usize = 1 << 16;

/// Each level's file, and the levels.
pub fn read(json: &str, path: &str, files: &mut dyn Files) -> Result<(Vec<String>, Vec<Level>), String> {
    let world: Value = serde_json::from_str(json).map_err(|error| format!("it is not valid JSON: {error}"))?;
    let [maps, patterns] = ["maps", "patterns"].map(|key| world[key].as_array().map_or(&[][..], Vec::as_slice));
    if patterns.len() > MAX_PATTERNS {
        return Err(format!("a world may have at most {MAX_PATTERNS} patterns"));
    }
    let mut places = Vec::new();
    for map in maps {
        let name = map["fileName"].as_str().ok_or("one of its maps has no fileName")?;
        places.push((name.replace('\\', "/"), ["x", "y", "width", "height"].map(|key| number(map, key, 0.0))));
    }
    for pattern in patterns {
        let source = pattern["regexp"].as_str().unwrap_or_default();
        let found = matches(source, pattern, &files.beside(path));
        places.extend(found.map_err(|cause| format!("the pattern \"{source:.80}\": {cause}"))?);
    }

    let (mut paths, mut levels, mut seen) = (Vec::new(), Vec::new(), BTreeSet::new());
    for (full_name, [x, down, mut width, mut height]) in places {
        let file = resolve(path, &full_name);
        if !seen.insert(file.clone()) {
            continue;
        }
        // A world that was written by hand need not give sizes.
        if width <= 0.0 || height <= 0.0 {
            let map: document::Map = read_document(files, &file, "map")?;
            [width, height] = Extent::of(&map).map_err(|cause| format!("{file}: {cause}"))?.picture;
        }
        let name = full_name.rsplit('/').next().unwrap_or_default();
        let name = name.rsplit_once('.').map_or(name, |(stem, _)| stem).to_owned();
        let bounds = Rect::new(x, 0.0 - down - height, width, height);
        Level { name, full_name, bounds, ..Level::default() }.add_to(&mut levels)?;
        paths.push(file);
    }
    Ok((paths, levels))
}

/// The names that a pattern matches, each with its box from the top left.
fn matches(source: &str, pattern: &Value, names: &[String]) -> Result<Vec<(String, [f64; 4])>, String> {
    let regex: Regex = regex_lite::RegexBuilder::new(source)
        .size_limit(MAX_PATTERN_BYTES)
        .build()
        .map_err(|error| error.to_string())?;
    if regex.captures_len() != 3 {
        return Err("it must capture two numbers, for x and y".into());
    }
    let [across, down] = ["multiplierX", "multiplierY"].map(|key| number(pattern, key, 1.0));
    let size = [number(pattern, "mapWidth", across.abs()), number(pattern, "mapHeight", down.abs())];
    let place = |name: &String| {
        let captures = regex.captures(name)?;
        let at =
            |group| f64::from(captures.get(group).and_then(|digits| digits.as_str().parse::<i32>().ok()).unwrap_or(0));
        let [x, y] = [at(1) * across + number(pattern, "offsetX", 0.0), at(2) * down + number(pattern, "offsetY", 0.0)];
        Some((name.clone(), [x, y, size[0], size[1]]))
    };
    // A pattern need not reach the end of a name, so it may match a map's picture, or a copy that an editor left.
    let is_map = |name: &&String| {
        ["tmx", "tmj", "json", "xml"]
            .iter()
            .any(|extension| crate::engine::project::strip_extension(name, extension).is_some())
    };
    Ok(names.iter().filter(is_map).filter_map(place).collect())
}

fn number(holder: &Value, key: &str, usual: f64) -> f64 {
    holder[key].as_f64().map_or(usual, |number| number.clamp(-1e9, 1e9).round())
}
