//! A console's lines of Lua: their values as text, whether they are whole, and how a name in them may go on.

use mlua::Table;

use crate::engine::error::Error;
use crate::engine::game::Game;
use crate::engine::lexer;
use crate::engine::script::inspect;

/// Classes can be made to inherit from each other in a circle.
const MAX_INHERITANCE: usize = 8;

/// As [`Game::eval`], giving the values as `print` would show them, or with tables spelt out if `readable`.
pub fn eval_to_text(game: &mut Game, code: &str, readable: bool) -> Result<Option<String>, Error> {
    let texts = game.evaluate(code, |runtime, value| match value {
        mlua::Value::Table(_) if readable => Ok(inspect::readable(runtime, value)),
        _ => runtime.tostring(value),
    })?;
    Ok((!texts.is_empty()).then(|| texts.join("\t")))
}

/// Whether more lines could make `code` compile.
pub fn is_unfinished(game: &Game, code: &str) -> bool {
    matches!(game.compile(code), Err(mlua::Error::SyntaxError { incomplete_input: true, .. }))
}

/// Where the name that `line` ends with starts, and the names that it could become. Runs no Lua.
pub fn completions(game: &Game, line: &str) -> (usize, Vec<String>) {
    let path = &line[line.trim_end_matches(|c: char| c.is_ascii_alphanumeric() || "_.:".contains(c)).len()..];
    let mut names: Vec<&str> = path.rsplit("..").next().unwrap_or_default().split(['.', ':']).collect();
    let partial = names.pop().unwrap_or_default();
    let member =
        |holder: Table, name: &&str| with_ancestors(holder).find_map(|table| table.raw_get::<Table>(*name).ok());
    let mut found = Vec::new();
    for table in names.iter().try_fold(game.runtime().lua.globals(), member).into_iter().flat_map(with_ancestors) {
        let keys = table
            .pairs::<mlua::Value, mlua::Value>()
            .flatten()
            .filter_map(|(key, _)| Some(key.as_string()?.to_string_lossy()));
        found.extend(keys.filter(|key| key.starts_with(partial) && lexer::is_identifier(key.as_bytes())));
    }
    found.retain(|key| !key.starts_with("__") || partial.starts_with('_'));
    found.sort();
    found.dedup();
    (line.len() - partial.len(), found)
}

/// A table, then the tables that it inherits from through `__index`.
fn with_ancestors(table: Table) -> impl Iterator<Item = Table> {
    std::iter::successors(Some(table), |table| table.metatable()?.raw_get("__index").ok()).take(MAX_INHERITANCE)
}
