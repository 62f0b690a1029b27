//! A console's lines of Lua: their values as text, whether they are whole, and how a name in them may go on.

use std::rc::Rc;

use mlua::Table;

use super::scope::{self, Witness};
use crate::engine::error::Error;
use crate::engine::game::Game;
use crate::engine::script::inspect;
use crate::engine::script::probe::Attached;
use crate::engine::{lexer, suggest};

/// Classes can be made to inherit from each other in a circle.
const MAX_INHERITANCE: usize = 8;

/// It sees the locals of a function that fails only if it is made before that.
pub struct Console {
    /// The one whose locals come first.
    file: Option<String>,
    _witness: Attached<Witness>,
}

impl Console {
    pub fn new(game: &Game) -> Console {
        Console { file: None, _witness: Attached::new(Witness, &game.remote().watchdog) }
    }

    /// Gives a line's values as `print` would show them, or with tables spelt out if `readable`.
    pub fn eval(&self, game: &mut Game, code: &str, readable: bool) -> Result<Option<String>, Error> {
        let needs_failed_scope = scope::needs_failed_scope(game, code);
        let failing = game.error().and_then(|error| error.traceback.first()).map(|frame| frame.file.clone());
        let (line, file) = (code.to_owned(), self.file.clone().or(failing));
        let texts = game.evaluate(
            || scope::compile(game, code, file.as_deref()),
            |runtime, value| match value {
                mlua::Value::Table(_) if readable => Ok(inspect::readable(runtime, value)),
                _ => runtime.tostring(value),
            },
        );
        game.note_line(Rc::new(move |game, failed| {
            if needs_failed_scope {
                scope::recall_failed_scope(game, failed);
            }
            let _ = game.evaluate(|| scope::compile(game, &line, file.as_deref()), |_, _| Ok(()));
        }));
        texts.map(|texts| (!texts.is_empty()).then(|| texts.join("\t")))
    }

    /// Puts a file's locals before the globals and other files' locals, or with none ends that.
    pub fn choose_file(&mut self, game: &Game, name: Option<&str>) -> Result<(), String> {
        let files = scope::files(game);
        let find = |name: &str| {
            let is_it = |file: &&String| {
                let is_tab = file.split_once('#').is_some_and(|(_, tab)| tab == name);
                is_tab || [name.into(), format!("{}.lua", name.replace('.', "/"))].contains(*file)
            };
            let hint = || suggest::hint(name, files.iter().map(String::as_str));
            files.iter().find(is_it).cloned().ok_or_else(|| format!("the game has run no file {name}{}", hint()))
        };
        self.file = name.map(find).transpose()?;
        Ok(())
    }

    /// Where the name that `line` ends with starts, and the names that it could become. Runs no Lua.
    pub fn completions(&self, game: &Game, line: &str) -> (usize, Vec<String>) {
        complete(scope::visible(game, self.file.as_deref()), line)
    }
}

/// Whether more lines could make `code` compile.
pub fn is_unfinished(game: &Game, code: &str) -> bool {
    matches!(game.compile(code), Err(mlua::Error::SyntaxError { incomplete_input: true, .. }))
}

fn complete(variables: Table, line: &str) -> (usize, Vec<String>) {
    let path = &line[line.trim_end_matches(|c: char| c.is_ascii_alphanumeric() || "_.:".contains(c)).len()..];
    let mut names: Vec<&str> = path.rsplit("..").next().unwrap_or_default().split(['.', ':']).collect();
    let partial = names.pop().unwrap_or_default();
    let member =
        |holder: Table, name: &&str| with_ancestors(holder).find_map(|table| table.raw_get::<Table>(*name).ok());
    let mut found = Vec::new();
    for table in names.iter().try_fold(variables, member).into_iter().flat_map(with_ancestors) {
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
