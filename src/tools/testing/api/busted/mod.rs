//! busted's style of spec, with luassert's assertions and spies.
//!
//! None of it is compiled until a spec asks for it, and its names are never among the game's globals: a busted spec's
//! file has an environment of its own. `style.rs` says which files those are.

mod style;

use std::time::Instant;

use mlua::{Table, Value};

pub use style::{Style, TEST_FOLDERS, is_own_spec, without_helpers};

use super::tests;
use crate::engine::api::{Api, Call};
use crate::engine::project::Volume;
use crate::engine::script::{Fault, Result, strict};
use crate::engine::text;

/// Describes busted's names to an editor.
pub const STUB: &str = include_str!("stub.lua");
/// busted's settings, beside `spec/`.
pub const SETTINGS: &str = ".busted";

/// Takes the runner's natives, suite, comparisons and what it shares of specs. Gives what `names.lua` returns.
pub fn load(call: &Call) -> Result<Value> {
    let (api, began) = (Api::new(call.runtime), Instant::now());
    let (native, suite, compare, specs) = (call.table(1)?, call.value(2), call.value(3), call.value(4));
    native.raw_set("bustedSettings", api.native("busted", settings)?)?;
    native.raw_set("isGamesGlobal", api.native("busted", is_games_global)?)?;
    let excludes = |call: &Call| Ok(tests(call.runtime).borrow().selection.excludes(&call.string(1)?));
    native.raw_set("excludes", api.native("busted", excludes)?)?;
    native.raw_set("defaultTags", api.native("busted", default_tags)?)?;
    native.raw_set("loadedModules", api.native("busted", loaded_modules)?)?;

    macro_rules! script {
        ($name:literal, $arguments:expr) => {
            api.script($name, include_str!($name), $arguments)?
        };
    }
    let values = script!("values.lua", ());
    let chains = script!("chain.lua", &values);
    let checks = script!("assert.lua", (&native, &suite, &values, &chains));
    script!("assertions.lua", (&compare, &values, &chains, &checks));
    let matchers = script!("match.lua", (&values, &chains, &checks));
    let calls = script!("calls.lua", (&compare, &values, &chains, &checks, &matchers));
    let spies = script!("spies.lua", (&values, &checks, calls, strict::CALLBACKS));
    let blocks = script!("blocks.lua", (&native, &suite, &values, &checks));
    let busted = script!("names.lua", (native, specs, values, checks, matchers, spies, blocks));
    tests(call.runtime).borrow_mut().last_report += began.elapsed();
    Ok(busted)
}

fn settings(call: &Call) -> Result<Option<mlua::LuaString>> {
    let folder = call.runtime.project().folder.as_deref().filter(|folder| folder.join(SETTINGS).exists());
    let Some(folder) = folder else { return Ok(None) };
    let refuse = |why: String| Fault::plain(format!("{SETTINGS} {why}"));
    let bytes = Volume::folder(folder).read(SETTINGS).map_err(|error| refuse(error.to_string()))?;
    let source = text::lua_source(&bytes).map_err(|cause| refuse(cause.to_string()))?;
    Ok(Some(call.lua.create_string(text::skip_preamble(source))?))
}

fn default_tags(call: &Call) -> Result<()> {
    tests(call.runtime).borrow_mut().selection.default_to(&call.string(1)?, &call.string(2)?);
    Ok(())
}

fn loaded_modules(call: &Call) -> Result<Table> {
    Ok(call.lua.named_registry_value("_LOADED")?)
}

/// Whether a global has a value that is neither Lua's nor the API's.
fn is_games_global(call: &Call) -> Result<bool> {
    let value: Value = call.lua.globals().raw_get(call.value(1))?;
    let builtin: Value = call.runtime.builtins()?.raw_get(call.value(1))?;
    // The engine has its own copy of each standard library.
    let is_library = builtin.is_table() && value == loaded_modules(call)?.raw_get(call.value(1))?;
    Ok(!value.is_nil() && value != builtin && !is_library)
}
