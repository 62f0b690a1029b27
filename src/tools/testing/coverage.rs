//! Which lines of the game's own files ran.

use std::collections::BTreeMap;
use std::fmt::Write;

use crate::engine::api::Runtime;
use crate::engine::project::{GamePath, Layout, Root, strip_extension};
use crate::engine::script::{loader, strict, vm::lines};

/// For each file, how often each line that has code was reached.
#[derive(Default)]
pub struct Coverage(BTreeMap<String, BTreeMap<u32, u64>>);

/// Starts counting on this thread. With `whole_game`, files that are never loaded are counted too.
pub fn begin(runtime: &Runtime, whole_game: bool) {
    lines::begin(&runtime.lua);
    let project = runtime.project();
    if whole_game && !matches!(project.layout, Layout::Single(_)) {
        let files =
            project.source.walk(&|_, entry| !(entry.name.starts_with('.') || entry.is_folder && entry.name == "spec"));
        for file in files.iter().filter(|file| strip_extension(file, "lua").is_some() && strict::is_game_code(file)) {
            // A file that does not compile has no lines to count.
            let _ = loader::count_lines(runtime, &GamePath::top(Root::Project).child(file));
        }
    }
}

pub fn end() -> Coverage {
    Coverage(lines::end())
}

impl Coverage {
    pub fn merge(&mut self, other: &Coverage) {
        for (file, lines) in &other.0 {
            let own = self.0.entry(file.clone()).or_default();
            lines.iter().for_each(|(line, hits)| *own.entry(*line).or_default() += hits);
        }
    }

    pub fn table(&self) -> String {
        let mut rows: Vec<(&str, usize, usize)> =
            self.0.iter().map(|(file, lines)| (file.as_str(), reached(lines), lines.len())).collect();
        rows.push(("Total", rows.iter().map(|row| row.1).sum(), rows.iter().map(|row| row.2).sum()));
        let width = rows.iter().map(|row| row.0.chars().count()).max().unwrap_or_default();
        let mut table = format!("{:width$}  {:>6}  {:>6}  {:>7}\n", "File", "Lines", "Run", "Covered");
        for (file, reached, lines) in rows {
            let percent = if lines == 0 { 100.0 } else { 100.0 * reached as f64 / lines as f64 };
            let _ = writeln!(table, "{file:width$}  {lines:>6}  {reached:>6}  {percent:>6.1}%");
        }
        table
    }

    /// `locate` gives the path to write for a file of the game's.
    pub fn lcov(&self, locate: &dyn Fn(&str) -> String) -> String {
        let mut text = String::new();
        for (file, lines) in &self.0 {
            let _ = writeln!(text, "TN:\nSF:{}", locate(file));
            text.extend(lines.iter().map(|(line, hits)| format!("DA:{line},{hits}\n")));
            let _ = writeln!(text, "LF:{}\nLH:{}\nend_of_record", lines.len(), reached(lines));
        }
        text
    }
}

fn reached(lines: &BTreeMap<u32, u64>) -> usize {
    lines.values().filter(|hits| **hits > 0).count()
}
