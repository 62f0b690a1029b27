//! The description of the Lua API, as LuaCATS annotations.

use include_dir::{Dir, include_dir};

static STUBS: Dir = include_dir!("$CARGO_MANIFEST_DIR/src/engine/stubs");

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
    let parameters = files().flat_map(|(_, text)| text.lines()).find_map(parameters)?;
    parameters.split(',').map(str::trim).nth(position.checked_sub(1)?).filter(|name| !["", "..."].contains(name))
}
