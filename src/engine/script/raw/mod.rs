//! The audited layer over Lua's C API. Everything outside it is safe Rust.
//!
//! Lua raises errors with `longjmp`, which must never pass over a Rust value that needs dropping. So a call that can
//! raise is made in one of two places only: inside mlua's `exec_raw`, or at the very end of the trampoline.

mod callback;
mod frames;
pub mod probe;
mod stack;
mod trampoline;
mod userdata;

pub use callback::protected_call;
pub use frames::{ENGINE_CHUNK, FAILED_COROUTINE, FailedCoroutine, Place, RawFrame};
pub use stack::{Stack, raw_length, with_value};
pub use trampoline::{Binding, Bindings, Outcome, Returns, binding_metatable, create_function};
pub use userdata::{
    create_object, create_packed, is_packed_tag, metatable_name, object_finaliser, set_packed_metatable,
};

use mlua::{Lua, Table, ffi};

/// The standard libraries that a game starts from. `io` and `package` are the engine's own.
const LIBRARIES: [(&str, ffi::lua_CFunction); 8] = [
    ("_G", ffi::luaopen_base),
    ("coroutine", ffi::luaopen_coroutine),
    ("debug", ffi::luaopen_debug),
    ("math", ffi::luaopen_math),
    ("os", ffi::luaopen_os),
    ("string", ffi::luaopen_string),
    ("table", ffi::luaopen_table),
    ("utf8", ffi::luaopen_utf8),
];

/// Makes each standard library afresh and sets its global. The caller must remove what is unsafe before a game runs.
pub fn open_libraries(lua: &Lua) -> mlua::Result<Vec<(&'static str, Table)>> {
    unsafe extern "C-unwind" {
        fn sconce_undodebug(state: *mut ffi::lua_State) -> std::ffi::c_int;
    }
    // SAFETY: it takes no arguments, and raises nothing.
    unsafe { lua.create_c_function(sconce_undodebug) }?.call::<()>(())?;
    let open = |(name, opener)| {
        // SAFETY: the openers are Lua's own, and take no arguments.
        let library: Table = unsafe { lua.create_c_function(opener) }?.call(())?;
        lua.globals().raw_set(name, &library)?;
        Ok((name, library))
    };
    LIBRARIES.into_iter().map(open).collect()
}
