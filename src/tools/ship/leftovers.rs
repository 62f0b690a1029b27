//! What lies in a game's folder but is no part of the game.

use std::path::Path;

use super::{archive, output};
use crate::engine::project::package;
use crate::engine::project::strip_extension;
use crate::hosts::crash_report;

/// What editors, systems and `sconce test` leave about, in lower case.
const NAMES: [&str; 5] = ["thumbs.db", "desktop.ini", "__macosx", "lcov.info", "4913"];
const ENDINGS: [&str; 20] = [
    "~",
    "___",
    ".lua.save",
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
            || is_ldtk_backups(&file)
            || output::is_shipped_folder(&file)
            || is_save_folder(&file)
            || is_saved_by_game(top, path);
    }
    name.starts_with('#') && name.ends_with('#')
        || ENDINGS.iter().any(|ending| name.ends_with(ending))
        || strip_extension(&name, "sav").is_some() && package::starts_with(&file, "sconce save ")
        || strip_extension(&name, "zip").is_some() && archive::is_ours(&file)
        || name == crash_report::LOG
        || name == crash_report::RECORDING
}

/// LDtk keeps old copies of `world.ldtk` in `world/backups`.
fn is_ldtk_backups(folder: &Path) -> bool {
    folder.ends_with("backups") && folder.parent().is_some_and(|own| own.with_added_extension("ldtk").is_file())
}

/// Whether `--save-dir` has pointed here. The store makes its lock before it writes anything else.
fn is_save_folder(folder: &Path) -> bool {
    let saves = ["local.sav", "project.sav", "global.sav", "info.sav", "files", "documents", "set-aside"];
    folder.join(".lock").is_file() && saves.iter().any(|name| folder.join(name).exists())
}

/// For a game whose own folder has been its save folder.
fn is_saved_by_game(top: &Path, path: &str) -> bool {
    ["files", "documents", "set-aside"].contains(&path) && is_save_folder(top)
}

/// The `exclude` or `include` patterns of `game.toml`, read as in a `.gitignore`.
pub struct Patterns(Vec<String>);

impl Patterns {
    pub fn new(key: &str, patterns: &[String]) -> Result<Patterns, String> {
        let mut globs = Vec::new();
        for pattern in patterns {
            if pattern.starts_with('!') {
                return Err(format!("game.toml: {key}: '{pattern}': a pattern cannot be negated"));
            }
            let pattern = pattern.replace('\\', "/");
            let pattern = pattern.trim_end_matches('/');
            fast_glob::validate(pattern).map_err(|error| format!("game.toml: {key}: '{pattern}': {error}"))?;
            let from_top = pattern.trim_start_matches("./").trim_start_matches('/');
            // The leading slash keeps a name that starts with `!` from being read as a negation.
            globs.push(if pattern.contains('/') { format!("/{from_top}") } else { format!("/**/{pattern}") });
        }
        Ok(Patterns(globs))
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// Whether a pattern matches the entry, or a folder that it is in.
    pub fn holds(&self, path: &str) -> bool {
        let path = format!("/{path}/");
        let mut entries = path.match_indices('/').skip(1).map(|(end, _)| &path[..end]);
        entries.any(|entry| self.0.iter().any(|glob| fast_glob::glob_match(glob, entry)))
    }
}

#[cfg(test)]
mod tests {
    use super::Patterns;

    #[test]
    fn patterns_match_as_in_a_gitignore() {
        let cases: [(&str, &[&str], &[&str]); 8] = [
            ("*.psd", &["a.psd", "art/deep/é.psd"], &["a.psd.png", "a.PSD"]),
            ("/README.md", &["README.md"], &["lib/README.md"]),
            ("drafts/", &["drafts", "levels/drafts"], &["drafts.txt", "old-drafts"]),
            ("art/**/draft*", &["art/draft1", "art/a/b/draft.png"], &["x/art/draft1", "art/a/redraft"]),
            ("art/*.png", &["art/a.png"], &["art/deep/a.png"]),
            ("*.{psd,xcf}", &["a.psd", "b/a.xcf"], &["a.png"]),
            ("level[0-4]?.txt", &["level0a.txt"], &["level5a.txt", "level0.txt"]),
            (r".\!notes", &["!notes"], &["notes", "main.lua"]),
        ];
        for (pattern, matched, others) in cases {
            let excluded = Patterns::new("exclude", &[pattern.into()]).unwrap();
            assert!(matched.iter().all(|path| excluded.holds(path)), "{pattern}");
            assert!(!others.iter().any(|path| excluded.holds(path)), "{pattern}");
        }
        assert!(Patterns::new("exclude", &["a[".into()]).is_err_and(|fault| fault.contains("'a[': unclosed")));
    }
}
