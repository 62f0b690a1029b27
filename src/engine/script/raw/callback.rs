//! Calling Lua from the engine.
//!
//! mlua would make the call on the main thread. It belongs on the coroutine that called the engine, where Lua's limit on
//! nesting and `coroutine.running` are right.

use std::ffi::c_int;

use mlua::{Error, Function, Lua, MultiValue, Value, ffi};

use super::stack;
use crate::engine::script::vm::Caller;

/// As `xpcall`: gives whether the callee returned, with its results or else what the handler made of its error.
pub fn protected_call(
    lua: &Lua,
    caller: &Caller,
    handler: &Function,
    callee: &Value,
    arguments: &MultiValue,
) -> mlua::Result<(bool, MultiValue)> {
    let count = c_int::try_from(arguments.len()).map_err(|_| Error::StackError)?;
    let outer = caller.replace(std::ptr::null_mut());
    let state = if outer.is_null() { lua.state() } else { outer };
    // SAFETY: the thread is in a C function, or is the idle main one. Room is made before the pushes, none of these
    // calls raises, and the stack is left as it was found.
    let outcome = unsafe {
        let base = ffi::lua_gettop(state);
        let call = || {
            if ffi::lua_checkstack(state, count.saturating_add(2)) == 0 {
                return Err(Error::StackError);
            }
            let handler = Value::Function(handler.clone());
            [&handler, callee].into_iter().chain(arguments).try_for_each(|value| stack::push(lua, state, value))?;
            let returned = match ffi::lua_pcall(state, count, ffi::LUA_MULTRET, base + 1) {
                ffi::LUA_ERRMEM => return Err(Error::MemoryError(String::new())),
                status => status == ffi::LUA_OK,
            };
            let mut results = MultiValue::new();
            (base + 1..ffi::lua_gettop(state)).for_each(|_| results.push_front(stack::take_top(lua, state)));
            Ok((returned, results))
        };
        let outcome = call();
        ffi::lua_settop(state, base);
        outcome
    };
    caller.replace(outer);
    outcome
}
