//! The description of the Lua API, as LuaCATS annotations.
//!
//! What the engine needs to know besides is in notes, which are plain comments that an editor does not show. A note
//! `-- @tag value` is about the declaration above it, and `-- name @tag value` about a name that is not declared.
//!
//! | Note | Says |
//! |---|---|
//! | `@file module`, `needed`, `tried` or `written` | The first argument is a file, and this is its [`FileUse`] |
//! | `@added` | The global is Sconce's own, and a Codea project may use its name for something else |
//! | `@yields` | The global gives way, in any layout, to a game that uses its name for something else |
//! | `@unsupported feature` | The global belongs to a feature of Codea's that Sconce does not have |
//! | `@unsupported-in-codea feature` | The same, but outside a Codea project the name is more likely the game's own |
//! | `@absent reason` | The global or field is nil on purpose, and an error that uses it gives the reason |

use std::collections::{BTreeMap, BTreeSet};
use std::sync::LazyLock;

use include_dir::{Dir, include_dir};

static STUBS: Dir = include_dir!("$CARGO_MANIFEST_DIR/src/engine/stubs");
/// The files less their annotations, which a player has no use for. `build.rs` makes it.
const DECLARATIONS: &str = include_str!(concat!(env!("OUT_DIR"), "/declarations.lua"));
static NOTES: LazyLock<Notes> = LazyLock::new(Notes::read);

/// What a function does with the file that its first argument names.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum FileUse {
    Module,
    /// The call fails without the file.
    Needed,
    /// The call says whether the file is there.
    Tried,
    Written,
}

/// One of Codea's globals that Sconce does not have.
pub struct Unsupported {
    pub global: &'static str,
    feature: &'static str,
    in_any_game: bool,
}

impl Unsupported {
    pub fn sentence(&self) -> String {
        format!("{} is unsupported: it is a part of Codea that Sconce does not have", self.feature)
    }
}

#[derive(Default)]
struct Notes {
    file_uses: BTreeMap<&'static str, FileUse>,
    added: BTreeSet<&'static str>,
    yielding: Vec<&'static str>,
    unsupported: Vec<Unsupported>,
    absent: BTreeMap<&'static str, &'static str>,
}

impl Notes {
    fn read() -> Notes {
        let (mut notes, mut code) = (Notes::default(), "");
        for line in DECLARATIONS.lines() {
            if !line.starts_with("--") {
                code = line;
            } else if let Some((name, note)) = line.strip_prefix("-- ").and_then(|comment| comment.split_once('@')) {
                let named = if name.is_empty() { code.trim_start_matches("function ") } else { name };
                let name = named.split([' ', '(']).next().filter(|name| !name.is_empty());
                name.and_then(|name| notes.add(name, note)).unwrap_or_else(|| panic!("cannot read the note {line}"));
            }
        }
        notes
    }

    fn add(&mut self, name: &'static str, note: &'static str) -> Option<()> {
        let unsupported = |feature, in_any_game| Unsupported { global: name, feature, in_any_game };
        match note.split_once(' ').unwrap_or((note, "")) {
            ("file", "module") => _ = self.file_uses.insert(name, FileUse::Module),
            ("file", "needed") => _ = self.file_uses.insert(name, FileUse::Needed),
            ("file", "tried") => _ = self.file_uses.insert(name, FileUse::Tried),
            ("file", "written") => _ = self.file_uses.insert(name, FileUse::Written),
            ("added", "") => _ = self.added.insert(name),
            ("yields", "") => self.yielding.push(name),
            ("unsupported", feature) => self.unsupported.push(unsupported(feature, true)),
            ("unsupported-in-codea", feature) => self.unsupported.push(unsupported(feature, false)),
            ("absent", reason) => _ = self.absent.insert(name, reason),
            _ => return None,
        }
        Some(())
    }
}

/// Each file's name and text.
pub fn files() -> impl Iterator<Item = (&'static str, &'static str)> {
    STUBS.files().filter_map(|file| Some((file.path().to_str()?, file.contents_utf8()?)))
}

/// What the description calls a parameter, from 1, of a function such as `rect` or `image:get`.
pub fn parameter_name(function: &str, position: usize) -> Option<&'static str> {
    let parameters = |line: &'static str| {
        let (name, rest) = line.strip_prefix("function ")?.split_once('(')?;
        name.eq_ignore_ascii_case(function).then(|| rest.split(')').next())?
    };
    let parameters = DECLARATIONS.lines().find_map(parameters)?;
    parameters.split(',').map(str::trim).nth(position.checked_sub(1)?).filter(|name| !["", "..."].contains(name))
}

/// What a function such as `sprite` or `io.open` does with its first argument, if that is a file.
pub fn file_use(function: &str) -> Option<FileUse> {
    NOTES.file_uses.get(function).copied()
}

/// Whether a global is one of Sconce's own, which a Codea project knows nothing of.
pub fn is_added(global: &str) -> bool {
    NOTES.added.contains(global)
}

/// The globals whose names any game may have for its own.
pub fn yielding_globals() -> &'static [&'static str] {
    &NOTES.yielding
}

/// All that a Codea project may look for in vain.
pub fn unsupported_globals() -> &'static [Unsupported] {
    &NOTES.unsupported
}

/// The fields of Lua's libraries that are nil on purpose, such as `os.exit`.
pub fn absent_fields() -> impl Iterator<Item = &'static str> {
    NOTES.absent.keys().copied().filter(|name| name.contains('.'))
}

/// What to tell any game that finds this name nil, if it is so on purpose or is one of Codea's best-known features.
pub fn unsupported(name: &str) -> Option<String> {
    let codeas = NOTES.unsupported.iter().find(|missing| missing.in_any_game && missing.global == name);
    let absent = || NOTES.absent.get(name).map(|reason| format!("Sconce has no {name}: {reason}"));
    codeas.map(Unsupported::sentence).or_else(absent)
}

/// Whether this is one of the API's global functions, and not one that other Luas or libraries have too.
pub fn is_own_function(global: &str) -> bool {
    let declares = |line: &str| line.strip_prefix("function ")?.split(['(', '.']).next().map(|name| name == global);
    !NOTES.yielding.contains(&global) && DECLARATIONS.lines().any(|line| declares(line) == Some(true))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_declarations_are_all_but_the_annotations() {
        let lines = files().flat_map(|(_, text)| text.lines()).filter(|line| !line.starts_with("---"));
        assert!(lines.eq(DECLARATIONS.lines()));
    }

    #[test]
    fn a_note_is_about_the_declaration_above_it_or_the_name_before_it() {
        for (function, used) in [
            ("spritesheet", Some(FileUse::Needed)),
            ("tilemap.load", Some(FileUse::Needed)),
            ("music", Some(FileUse::Needed)),
            ("saveText", Some(FileUse::Written)),
            ("io.open", Some(FileUse::Tried)),
            ("require", Some(FileUse::Module)),
            ("tilemap", None),
            ("text", None),
        ] {
            assert_eq!(file_use(function), used, "{function}");
        }
        assert_eq!(["spritesheet", "grid", "sprite"].map(is_added), [true, true, false]);
    }

    #[test]
    fn only_a_name_that_is_plainly_codeas_is_explained_in_any_game() {
        assert_eq!(
            unsupported("perspective").unwrap(),
            "3D drawing (perspective) is unsupported: it is a part of Codea that Sconce does not have"
        );
        assert_eq!(["camera", "sprite"].map(unsupported), [None, None]);
        assert!(unsupported_globals().iter().any(|missing| missing.global == "camera"));
    }
}
