//! Breakpoints, by file and line, so that they hold for whatever code a reload brings.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use mlua::Lua;
use serde_json::{Value, json};
use similar::{Algorithm, DiffOp, capture_diff_slices};

use crate::engine::script::vm::lines;
use crate::engine::text;

#[derive(Default)]
pub struct Breakpoints {
    /// By a file's real path.
    files: BTreeMap<PathBuf, File>,
    last_id: u64,
}

struct File {
    /// What the lines are lines of.
    text: String,
    points: Vec<Point>,
}

pub struct Point {
    pub id: u64,
    pub line: u32,
    pub condition: Option<String>,
}

/// The path that a file goes by, whichever links lead to it.
pub fn real_path(path: &Path) -> PathBuf {
    path.canonicalize().unwrap_or_else(|_| path.into())
}

impl Breakpoints {
    pub fn is_empty(&self) -> bool {
        self.files.values().all(|file| file.points.is_empty())
    }

    pub fn of(&self, path: &Path) -> &[Point] {
        self.files.get(path).map_or(&[], |file| &file.points)
    }

    /// Replaces a file's. One on a line with no code goes on the next that has some. `first_line` is 0 or 1.
    pub fn set(&mut self, arguments: &Value, first_line: u32) -> Result<Value, String> {
        let path = real_path(Path::new(arguments["source"]["path"].as_str().ok_or("the source has no path")?));
        let text = read(&path);
        let (with_code, mut points) = (text.as_deref().and_then(lines_with_code), Vec::new());
        let mut add = |asked: &Value| {
            let line = u32::try_from(asked["line"].as_u64().unwrap_or(0))
                .unwrap_or(u32::MAX)
                .saturating_add(1 - first_line)
                .max(1);
            let found = with_code.as_ref().map_or(Some(line), |lines| lines.iter().copied().find(|it| *it >= line));
            let condition = asked["condition"].as_str().filter(|text| !text.trim().is_empty()).map(String::from);
            self.last_id += 1;
            match (&text, found) {
                (Some(_), Some(line)) => {
                    points.push(Point { id: self.last_id, line, condition });
                    json!({ "id": self.last_id, "verified": true, "line": line + first_line - 1, "source": arguments["source"] })
                }
                (Some(_), None) => {
                    json!({ "id": self.last_id, "verified": false, "message": "no code follows this line" })
                }
                (None, _) => json!({ "id": self.last_id, "verified": false, "message": "the file cannot be read" }),
            }
        };
        let answers: Vec<Value> = arguments["breakpoints"].as_array().into_iter().flatten().map(&mut add).collect();
        self.files.insert(path, File { text: text.unwrap_or_default(), points });
        Ok(json!({ "breakpoints": answers }))
    }

    /// Moves each with its line, in the files that have been saved. Gives the id and the line of those that have moved.
    /// The `other` line moves too, if its file has any.
    pub fn follow_edits(&mut self, mut other: Option<(PathBuf, &mut u32)>) -> Vec<(u64, u32)> {
        let mut moved = Vec::new();
        for (path, file) in self.files.iter_mut().filter(|(_, file)| !file.points.is_empty()) {
            let Some(text) = read(path).filter(|text| *text != file.text) else { continue };
            // The game keeps its old code until the file compiles.
            let Some(with_code) = lines_with_code(&text).filter(|lines| !lines.is_empty()) else { continue };
            let [old, new]: [Vec<&str>; 2] = [&file.text, &text].map(|text| text.lines().map(str::trim).collect());
            let changes = capture_diff_slices(Algorithm::Patience, &old, &new);
            let follow = |line: u32| {
                let index = line as usize - 1;
                let follow = |change: &DiffOp| {
                    let (old, new) = (change.old_range(), change.new_range());
                    old.contains(&index).then(|| new.start + (index - old.start).min(new.len().saturating_sub(1)))
                };
                let line = changes.iter().find_map(follow).map_or(line, |index| index as u32 + 1);
                with_code.iter().copied().find(|it| *it >= line).unwrap_or(line)
            };
            for Point { id, line, .. } in &mut file.points {
                let was = std::mem::replace(line, follow(*line));
                moved.extend((was != *line).then_some((*id, *line)));
            }
            other.iter_mut().filter(|(other, _)| other == path).for_each(|(_, line)| **line = follow(**line));
            file.text = text;
        }
        moved
    }
}

fn read(path: &Path) -> Option<String> {
    std::fs::read(path).ok().map(|bytes| text::lossy_lines(&bytes))
}

/// In order, or `None` if it does not compile.
fn lines_with_code(source: &str) -> Option<Vec<u32>> {
    let lua = Lua::new();
    let chunk = lua.load(text::skip_preamble(source.into())).into_function().ok()?;
    lines::begin(&lua);
    let listed = lines::watch(&lua, "", &chunk);
    let mut files = lines::end();
    listed.ok().and(files.pop_first()).map(|(_, lines)| lines.into_keys().collect())
}
