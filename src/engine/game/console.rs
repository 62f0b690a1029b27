//! Evaluating a line of Lua in a running game.

use std::rc::Rc;

use mlua::chunk::ChunkMode;
use mlua::{Function, MultiValue, Table};

use super::{Game, Value};
use crate::engine::error::Error;
use crate::engine::lexer;
use crate::engine::script::{Result, Runtime, inspect};

/// Classes can be made to inherit from each other in a circle.
const MAX_INHERITANCE: usize = 8;

impl Game {
    /// Runs statements, or evaluates expressions and gives their values, in the game's globals.
    pub fn eval(&mut self, code: &str) -> Result<Vec<Value>, Error> {
        self.evaluate(code, |runtime, value| Value::from_lua(&runtime.lua, value))
    }

    /// As [`Game::eval`], giving the values as `print` would show them, or with tables spelt out if `readable`.
    pub(crate) fn eval_to_text(&mut self, code: &str, readable: bool) -> Result<Option<String>, Error> {
        let texts = self.evaluate(code, |runtime, value| match value {
            mlua::Value::Table(_) if readable => Ok(inspect::readable(runtime, value)),
            _ => runtime.tostring(value),
        })?;
        Ok((!texts.is_empty()).then(|| texts.join("\t")))
    }

    /// Whether more lines could make `code` compile.
    pub(crate) fn is_unfinished(&self, code: &str) -> bool {
        matches!(compile(self.runtime(), code), Err(mlua::Error::SyntaxError { incomplete_input: true, .. }))
    }

    /// Where the name that `line` ends with starts, and the names that it could become. Runs no Lua.
    pub(crate) fn completions(&self, line: &str) -> (usize, Vec<String>) {
        let path = &line[line.trim_end_matches(|c: char| c.is_ascii_alphanumeric() || "_.:".contains(c)).len()..];
        let mut names: Vec<&str> = path.rsplit("..").next().unwrap_or_default().split(['.', ':']).collect();
        let partial = names.pop().unwrap_or_default();
        let member =
            |holder: Table, name: &&str| with_ancestors(holder).find_map(|table| table.raw_get::<Table>(*name).ok());
        let mut found = Vec::new();
        for table in names.iter().try_fold(self.runtime().lua.globals(), member).into_iter().flat_map(with_ancestors) {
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

    fn evaluate<T>(
        &mut self,
        code: &str,
        convert: impl Fn(&Rc<Runtime>, &mlua::Value) -> Result<T>,
    ) -> Result<Vec<T>, Error> {
        self.guarded("this line", |runtime| {
            // The console must work in a game that has run out of memory, so that it can free some.
            runtime.with_headroom(|| {
                let values: MultiValue = runtime.call(compile(runtime, code)?, ())?;
                values.iter().map(|value| convert(runtime, value)).collect()
            })
        })
    }
}

fn compile(runtime: &Runtime, code: &str) -> mlua::Result<Function> {
    let compile = |code: &str| runtime.lua.load(code).set_name("=console").set_mode(ChunkMode::Text).into_function();
    compile(&format!("return {code}")).or_else(|_| compile(code))
}

/// A table, then the tables that it inherits from through `__index`.
fn with_ancestors(table: Table) -> impl Iterator<Item = Table> {
    std::iter::successors(Some(table), |table| table.metatable()?.raw_get("__index").ok()).take(MAX_INHERITANCE)
}
