//! What `sconce ship` says about the files that it has packed and left out.

use std::collections::BTreeMap;

use crate::engine::project::GamePath;
use crate::tools::ship::gather::{Gathered, Private, Remark};

/// Each file if `each_file`, or else each kind, largest first. Those with a remark are named in any case.
pub fn packed(gathered: &Gathered, each_file: bool) -> String {
    let Gathered { files, remarks, .. } = gathered;
    let mut groups: BTreeMap<String, Vec<(&GamePath, usize)>> = BTreeMap::new();
    let mut remarked: BTreeMap<Remark, Vec<String>> = BTreeMap::new();
    for (path, bytes) in files {
        match remarks.get(path) {
            Some(remark) => remarked.entry(*remark).or_default().push(row(bytes.len(), &shown(path))),
            None => groups
                .entry(if each_file { shown(path) } else { path.extension() })
                .or_default()
                .push((path, bytes.len())),
        }
    }
    let describe = |(extension, group): (&String, &Vec<(&GamePath, usize)>)| {
        let label = match group.as_slice() {
            [(only, _)] => shown(only),
            _ => format!("{} .{extension} files", group.len()),
        };
        (group.iter().map(|(_, bytes)| bytes).sum(), label)
    };
    let mut rows: Vec<(usize, String)> = groups.iter().map(describe).collect();
    if !each_file {
        rows.sort_by_key(|(bytes, _)| std::cmp::Reverse(*bytes));
    }
    let mut lines = vec![format!("Packed {}", counted(files.len(), "file"))];
    lines.extend(rows.iter().map(|(bytes, label)| row(*bytes, label)));
    for (remark, rows) in remarked {
        lines.push(match remark {
            Remark::Guessed => "  On a guess at what the code means (exclude in game.toml leaves one out):".into(),
            Remark::UsedThough(private) => format!("  Used by the code, though {}:", reason(private)),
            Remark::UnknownKind => "  Neither code nor a known kind of asset:".into(),
        });
        lines.extend(rows);
    }
    lines.join("\n")
}

/// A line for each entry that was left out for being private.
pub fn withheld(gathered: &Gathered) -> impl Iterator<Item = String> {
    gathered.withheld.iter().map(|(path, private)| {
        let rest = gathered.files.range(path.child("")..).next().is_some_and(|(file, _)| file.is_under(path));
        let subject = format!("{}'{}'", if rest { "the rest of " } else { "" }, shown(path));
        format!("{subject} is left out, since it is {} (include in game.toml packs it)", reason(*private))
    })
}

fn reason(private: Private) -> &'static str {
    match private {
        Private::Ignored => "ignored by git",
        Private::LinkToHidden => "linked to a hidden file",
        Private::Recording => "a recording",
    }
}

/// A name cannot hide, or pass for another line.
fn shown(path: &GamePath) -> String {
    path.to_string().chars().map(|c| if c.is_control() { c.escape_default().to_string() } else { c.into() }).collect()
}

pub fn row(bytes: usize, label: &str) -> String {
    format!("{:>10}  {label}", size(bytes))
}

pub fn size(bytes: usize) -> String {
    match bytes {
        ..1000 => format!("{bytes} B"),
        1000..999_950 => format!("{:.1} kB", bytes as f64 / 1e3),
        _ => format!("{:.1} MB", bytes as f64 / 1e6),
    }
}

pub fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}
