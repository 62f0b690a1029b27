//! The standard libraries that a game gets, less what would let it reach outside.

use mlua::{Lua, Table, Value};

use super::{Result, raw};

/// All that is kept of these libraries. The API adds its own `os.time`, `os.remove` and so on.
const KEPT: [(&str, &[&str]); 2] = [("debug", DEBUG), ("os", &["date", "difftime", "time"])];
/// `vm/guarded.h` makes these safe.
#[rustfmt::skip]
const DEBUG: &[&str] = &[
    "gethook", "getinfo", "getlocal", "getmetatable", "getupvalue", "getuservalue", "sethook", "setlocal",
    "setmetatable", "setupvalue", "setuservalue", "traceback", "upvalueid", "upvaluejoin",
];
/// The API replaces these with ones that read through the game's files.
const REMOVED: [&str; 2] = ["dofile", "loadfile"];

/// Empties the globals and fills them with fresh libraries. Gives the engine's own copy of them.
pub fn reset_globals(lua: &Lua) -> Result<Table> {
    let globals = lua.globals();
    globals.set_metatable(None)?;
    globals.clear()?;

    let libraries = raw::open_libraries(lua)?;
    for (name, kept) in KEPT {
        let library: Table = globals.raw_get(name)?;
        let functions = kept.iter().map(|name| Ok((*name, library.raw_get(*name)?)));
        globals.raw_set(name, lua.create_table_from(functions.collect::<mlua::Result<Vec<(&str, Value)>>>()?)?)?;
    }
    for name in REMOVED {
        globals.raw_remove(name)?;
    }

    let builtins = copy(lua, &globals)?;
    for (name, _) in libraries.iter().filter(|(name, _)| *name != "_G") {
        builtins.raw_set(*name, copy(lua, &globals.raw_get(*name)?)?)?;
    }
    Ok(builtins)
}

fn copy(lua: &Lua, table: &Table) -> Result<Table> {
    let copy = lua.create_table()?;
    table.for_each(|key: Value, value: Value| copy.raw_set(key, value))?;
    Ok(copy)
}
