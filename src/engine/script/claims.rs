//! Leaves to a game the globals that it uses for itself, where the API has one of the same name.

use mlua::Value;

use super::loader::Source;
use super::{Result, Runtime, World};
use crate::engine::scopes::Scopes;
use crate::engine::{lexer, stubs};

/// What some code does with one global.
#[derive(Clone, Copy, Default)]
struct Uses {
    assigns: bool,
    tests: bool,
    calls: bool,
    /// As in `shader = shader(...)`.
    replaces_with_result: bool,
}

/// Removes each of the API's names that this code expects to start as nil, as in `arc = arc or {}`.
pub fn yield_globals(runtime: &Runtime<impl World>, sources: &[Source]) -> Result<()> {
    let names = stubs::yielding_globals();
    let mut all = vec![Uses::default(); names.len()];
    for Source { text, .. } in sources.iter().filter(|source| !source.name.starts_with("spec/")) {
        let readable = String::from_utf8_lossy(text);
        if names.iter().any(|name| readable.contains(name)) {
            scan(text, names, &mut all);
        }
    }
    for (name, uses) in names.iter().zip(all) {
        let (globals, is_claimed) = (runtime.lua.globals(), uses.assigns && (uses.tests || !uses.calls));
        if is_claimed
            && !uses.replaces_with_result
            && globals.raw_get::<Value>(*name)? == runtime.builtins()?.raw_get(*name)?
        {
            globals.raw_remove(*name)?;
        }
    }
    Ok(())
}

fn scan(text: &[u8], names: &[&str], all: &mut [Uses]) {
    let tokens: Vec<_> = lexer::tokens(text).collect();
    let mut scopes = Scopes::new(text, &tokens);
    for at in 0..tokens.len() {
        scopes.step(at);
        let (before, after) = (scopes.fixed(at.wrapping_sub(1)), scopes.fixed(at + 1));
        let through_globals =
            || scopes.name(at).filter(|_| before == "." && scopes.name(at.wrapping_sub(2)) == Some("_G"));
        let name = scopes.global(at).or_else(through_globals);
        let Some(uses) = names.iter().position(|known| Some(*known) == name).map(|index| &mut all[index]) else {
            continue;
        };
        match after {
            "=" => {
                uses.assigns = true;
                uses.replaces_with_result |= scopes.name(at + 2) == name && scopes.fixed(at + 3) == "(";
            }
            "," if scopes.is_assigned_in_list(at) => uses.assigns = true,
            "(" if before == "function" => uses.assigns = true,
            "(" | "{" => uses.calls = true,
            "." => uses.calls |= scopes.fixed(at + 3) == "(",
            "then" | "or" | "and" | "==" | "~=" | "do" => uses.tests = true,
            _ => uses.tests |= before == "not",
        }
    }
}
