//! Rust's side of the additions to Lua that `sconce.h` declares.

pub mod lines;

use std::ffi::{CStr, c_char, c_int, c_void};
use std::ptr::NonNull;
use std::sync::atomic::{AtomicI32, AtomicPtr, Ordering};

use mlua::{Lua, Table, ffi};

#[repr(C)]
struct SconceState {
    interrupted: AtomicI32,
    serial: u32,
    /// A profiler's thread reads whether it is null.
    caller: AtomicPtr<ffi::lua_State>,
    runtime: *const c_void,
    references: *mut ffi::lua_State,
    cause: c_int,
    next_cause: c_int,
    variable_cause: c_int,
    variable: [c_char; 64],
    memory_line: c_int,
    memory_depth: c_int,
    memory_file: [c_char; 256],
    functions: [*const c_void; 256],
}

unsafe extern "C" {
    fn sconce_state(state: *mut ffi::lua_State) -> NonNull<SconceState>;
}

unsafe extern "C-unwind" {
    fn sconce_pushcells(state: *mut ffi::lua_State, pairs: *const [c_int; 2], count: c_int);
}

/// The list of `{ x =, y = }` tables, counted from 1, that a path or a field of view is given as.
pub fn cell_list(lua: &Lua, cells: &[[c_int; 2]]) -> mlua::Result<Table> {
    let count = c_int::try_from(cells.len()).expect("a grid has few enough cells");
    // SAFETY: `exec_raw` runs this as a protected C function, with room for the three values
    // pushed. Running out of memory jumps out of the closure, which owns nothing that needs dropping.
    unsafe { lua.exec_raw((), |state| sconce_pushcells(state, cells.as_ptr(), count)) }
}

fn state_of(lua: &Lua) -> NonNull<SconceState> {
    // SAFETY: `lua` is open, and the call only takes the address of a field.
    unsafe { sconce_state(lua.state()) }
}

/// Where the numbers of a game's own objects start, and those of the engine's tools and of specs.
pub const GAME_SERIALS: u32 = 1 << 16;
pub const TOOL_SERIALS: u32 = 1 << 30;

/// Sets the last number given to an object used as a key, and returns what it was.
pub fn swap_serial(lua: &Lua, serial: u32) -> u32 {
    // SAFETY: only Lua's own thread, which this is, touches the field.
    unsafe { std::ptr::replace(&raw mut (*state_of(lua).as_ptr()).serial, serial) }
}

/// The file and line that were running when memory last ran out, and how deep the calls were.
pub fn take_out_of_memory_place(lua: &Lua) -> Option<(String, u32, i32)> {
    let state = state_of(lua).as_ptr();
    // SAFETY: only Lua's own thread touches these fields, and `snprintf` always ends the name with a zero.
    unsafe {
        let line = u32::try_from(std::ptr::replace(&raw mut (*state).memory_line, 0)).ok().filter(|line| *line > 0)?;
        let file = CStr::from_ptr((&raw const (*state).memory_file).cast()).to_string_lossy().into_owned();
        Some((file, line, (*state).memory_depth))
    }
}

/// Why Lua raised an error.
pub enum Raised {
    /// A stack has overflowed.
    TooDeep,
    /// The global of this name was used, and is nil.
    NilGlobal(String),
    /// The local of this name has a value of the wrong type.
    MisusedLocal(String),
    /// A field of this name was used, and is nil.
    NilField(String),
    Other,
}

pub fn last_raised(lua: &Lua) -> Raised {
    let state = state_of(lua).as_ptr();
    // SAFETY: only Lua's own thread touches these fields, and `snprintf` always ends the name with a zero.
    unsafe {
        let name = || CStr::from_ptr((&raw const (*state).variable).cast()).to_string_lossy().into();
        match (*state).cause {
            1 => Raised::TooDeep,
            2 => Raised::NilGlobal(name()),
            3 => Raised::MisusedLocal(name()),
            4 => Raised::NilField(name()),
            _ => Raised::Other,
        }
    }
}

/// The thread whose call of a binding is running, which is null while Lua code runs.
pub struct Caller(NonNull<SconceState>);

impl Caller {
    /// # Safety
    /// It must not be used once `lua` is closed.
    pub unsafe fn of(lua: &Lua) -> Self {
        Self(state_of(lua))
    }

    #[inline]
    pub(super) fn replace(&self, thread: *mut ffi::lua_State) -> *mut ffi::lua_State {
        // SAFETY: the state is open, by the promise made to `of`, and only Lua's own thread writes the field.
        let caller = unsafe { &(*self.0.as_ptr()).caller };
        let outer = caller.load(Ordering::Relaxed);
        caller.store(thread, Ordering::Relaxed);
        outer
    }

    /// Whether a profiler has time to charge to the binding that is running.
    #[inline]
    pub(super) fn owes_sample(&self) -> bool {
        // SAFETY: the state is open, by the promise made to `of`.
        unsafe { (*self.0.as_ptr()).interrupted.load(Ordering::Relaxed) & SAMPLE_ENGINE != 0 }
    }
}

/// Tells the state's C functions whose it is. Null stops them from using the runtime.
///
/// # Safety
/// The pointer must stay valid until it is replaced.
pub(super) unsafe fn set_runtime(lua: &Lua, runtime: *const c_void) {
    // SAFETY: only Lua's own thread, which this is, touches the field.
    unsafe { (*state_of(lua).as_ptr()).runtime = runtime }
}

/// # Safety
/// `state` must be open.
#[inline]
pub(super) unsafe fn runtime_of(state: *mut ffi::lua_State) -> *const c_void {
    // SAFETY: as in `set_runtime`.
    unsafe { (*sconce_state(state).as_ptr()).runtime }
}

/// The bits of an [`InterruptFlag`], as in `sconce.h`.
pub const STOP: i32 = 1;
pub const SAMPLE_LUA: i32 = 2;
pub const SAMPLE_ENGINE: i32 = 4;
pub const ROUND_SHIFT: u32 = 3;

/// The flag that makes Lua code raise an error, or attend to a tool, for use from any thread.
#[derive(PartialEq)]
pub struct InterruptFlag(NonNull<SconceState>);

// SAFETY: only the atomic fields are reached through the pointer.
unsafe impl Send for InterruptFlag {}

impl InterruptFlag {
    /// # Safety
    /// The flag must be dropped before `lua` is closed.
    pub unsafe fn of(lua: &Lua) -> Self {
        Self(state_of(lua))
    }

    pub fn set(&self, bits: i32) {
        // SAFETY: the state is open, by the promise made to `of`.
        unsafe { (*self.0.as_ptr()).interrupted.store(bits, Ordering::Relaxed) }
    }

    pub fn is_in_binding(&self) -> bool {
        // SAFETY: as in `set`.
        !unsafe { (*self.0.as_ptr()).caller.load(Ordering::Relaxed) }.is_null()
    }
}

macro_rules! export_libm {
    ($($name:ident($($argument:ident),+)),+ $(,)?) => {$(
        #[unsafe(export_name = concat!("sconce_", stringify!($name)))]
        extern "C" fn $name($($argument: f64),+) -> f64 {
            libm::$name($($argument),+)
        }
    )+};
}

export_libm!(sin(x), cos(x), tan(x), asin(x), acos(x), atan2(y, x), sinh(x), cosh(x), tanh(x));
export_libm!(exp(x), pow(x, y), log(x), log2(x), log10(x));

#[cfg(test)]
mod tests {
    #[test]
    fn keys_stay_when_their_numbers_wrap() {
        let lua = mlua::Lua::new();
        super::swap_serial(&lua, u32::MAX - 5);
        let count = "local keys, set, found = {}, {}, 0
            for i = 1, 200 do keys[i] = {}; set[keys[i]] = true end
            for _, key in ipairs(keys) do found = found + (set[key] and 1 or 0); local _ = tostring(key) end
            for _, key in ipairs(keys) do found = found + (set[key] and 1 or 0) end
            return found";
        assert_eq!(lua.load(count).eval::<u32>().unwrap(), 400);
    }
}
