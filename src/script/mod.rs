//! The Lua state.

pub mod vm;

#[unsafe(no_mangle)]
extern "C" fn sconce_coroutinefailed(_: *mut mlua::ffi::lua_State, _: *mut mlua::ffi::lua_State) {}
