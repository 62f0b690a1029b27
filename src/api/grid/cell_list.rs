//! Makes the Lua list of `{ x =, y = }` tables that a path or a field of view is given as.
//!
//! It uses Lua's C API, since mlua protects each table separately, and that takes many times longer than the search.

use std::ffi::c_int;

use mlua::{Lua, Table, ffi};

use crate::grid::Cell;
use crate::script::Result;

pub fn cell_list(lua: &Lua, cells: &[Cell]) -> Result<Table> {
    let length = c_int::try_from(cells.len()).unwrap_or(0);
    // SAFETY: `exec_raw` runs this as a protected C function, whose frame holds the two keys at 1 and 2 and has room for
    // the four values pushed. Running out of memory jumps out of the closure, which owns nothing that needs dropping.
    let list = unsafe {
        lua.exec_raw(("x", "y"), |state| {
            ffi::lua_createtable(state, length, 0);
            for (index, cell) in (1..).zip(cells) {
                ffi::lua_createtable(state, 0, 2);
                for (key, coordinate) in [(1, cell.x), (2, cell.y)] {
                    ffi::lua_pushvalue(state, key);
                    ffi::lua_pushinteger(state, (coordinate + 1).into());
                    ffi::lua_rawset(state, -3);
                }
                ffi::lua_rawseti(state, -2, index);
            }
            ffi::lua_replace(state, 1);
            ffi::lua_settop(state, 1);
        })
    };
    Ok(list?)
}
