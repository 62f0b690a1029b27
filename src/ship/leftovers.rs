//! What lies in a game's folder but is no part of the game.

use std::path::Path;

use globset::{GlobBuilder, GlobSet, GlobSetBuilder};

use super::{archive, output, package, report};
use crate::project::strip_extension;

/// What editors, systems and `sconce test` leave about, in lower case.
const NAMES: [&str; 5] = ["thumbs.db", "desktop.ini", "__macosx", "lcov.info", "4913"];
const ENDINGS: [&str; 20] = [
    "~",
    "___",
    ".swp",
    ".swo",
    ".swx",
    ".tmp",
    ".bak",
    ".orig",
    ".rej",
    ".crswap",
    ".kate-swp",
    ".tiled-session",
    ".tiled-project",
    ".sublime-project",
    ".sublime-workspace",
    ".code-workspace",
    ".iml",
    ".blend1",
    ".actual.png",
    ".diff.png",
];

/// Whether the entry at `path`, under the folder `top`, is left out of every game.
pub fn is_leftover(top: &Path, path: &str, is_folder: bool) -> bool {
    let name = path.rsplit('/').next().unwrap_or(path).to_lowercase();
    let file = top.join(path);
    if name.starts_with('.') || NAMES.contains(&name.as_str()) {
        return true;
    }
    if is_folder {
        return path == "spec"
            || output::is_shipped_folder(&file)
            || is_save_folder(&file)
            || is_saved_by_game(top, path);
    }
    name.starts_with('#') && name.ends_with('#')
        || ENDINGS.iter().any(|ending| name.ends_with(ending))
        || strip_extension(&name, "sav").is_some() && package::starts_with(&file, "sconce save ")
        || strip_extension(&name, "zip").is_some() && archive::is_ours(&file)
        || name == report::LOG
        || name == report::RECORDING
}

/// Whether `--save-dir` has pointed here. The store makes its lock before it writes anything else.
fn is_save_folder(folder: &Path) -> bool {
    let saves = ["local.sav", "project.sav", "global.sav", "info.sav", "files", "documents"];
    folder.join(".lock").is_file() && saves.iter().any(|name| folder.join(name).exists())
}

/// For a game whose own folder has been its save folder.
fn is_saved_by_game(top: &Path, path: &str) -> bool {
    ["files", "documents"].contains(&path) && is_save_folder(top)
}

/// The `exclude` patterns of `game.toml`, read as in a `.gitignore`.
pub struct Excluded(GlobSet);

impl Excluded {
    pub fn new(patterns: &[String]) -> Result<Excluded, String> {
        let problem = |error: globset::Error| format!("game.toml: exclude: {error}");
        let mut set = GlobSetBuilder::new();
        for pattern in patterns {
            if pattern.starts_with('!') {
                return Err(format!("game.toml: exclude: '{pattern}': a pattern cannot be negated"));
            }
            let pattern = pattern.replace('\\', "/");
            let pattern = pattern.trim_end_matches('/');
            let from_top = pattern.trim_start_matches("./").trim_start_matches('/');
            let glob = if pattern.contains('/') { from_top.into() } else { format!("**/{pattern}") };
            set.add(GlobBuilder::new(&glob).literal_separator(true).build().map_err(problem)?);
        }
        set.build().map(Excluded).map_err(problem)
    }

    pub fn holds(&self, path: &str) -> bool {
        self.0.is_match(path)
    }
}
