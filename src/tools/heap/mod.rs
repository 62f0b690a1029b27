//! Reaches into Lua's heap, through its private structures, for reloads and for `play`.
//!
//! The C functions trust their arguments. They are reached only through here, and no game can see them.

#[cfg(feature = "tools")]
mod code;
#[cfg(feature = "tools")]
mod objects;
#[cfg(feature = "tools")]
mod threads;

use std::ffi::c_int;

use mlua::{Function, Lua, Result, Value, lua_State};

#[cfg(feature = "tools")]
pub use self::{
    code::{Label, Role, callers, compile},
    objects::{Heap, Kind, Raw, collect_garbage},
    threads::{Frame, Stack},
};

unsafe extern "C-unwind" {
    fn sconce_heap_redirect(state: *mut lua_State) -> c_int;
    fn sconce_heap_hasrun(state: *mut lua_State) -> c_int;
}

/// Makes every variable and field that holds the first of a pair hold the second. That includes the caller's handles.
///
/// A pair is two tables, or two Lua functions of which the first is not being run. Any other is ignored.
pub fn redirect(lua: &Lua, pairs: impl IntoIterator<Item = [Value; 2]>) -> Result<()> {
    // SAFETY: it keeps to Lua's protocol, given a list.
    unsafe { lua.create_c_function(sconce_heap_redirect) }?.call(lua.create_sequence_from(pairs.into_iter().flatten())?)
}

/// Whether any closure of a Lua function has been called.
pub fn has_run(lua: &Lua, function: &Function) -> Result<bool> {
    // SAFETY: it keeps to Lua's protocol, given one argument.
    unsafe { lua.create_c_function(sconce_heap_hasrun) }?.call(function)
}
