//! Reading the calls that are under way on a Lua thread.

use std::cell::RefCell;
use std::ffi::{CStr, c_char, c_int};
use std::panic::{AssertUnwindSafe, catch_unwind};

use mlua::{Lua, Value, ffi};

use super::{Stack, stack};
use crate::engine::error::ScriptError;
use crate::engine::script::report;

/// The start of the chunk name of the engine's own Lua.
pub const ENGINE_CHUNK: &str = "[sconce] ";

/// The text and report of an error that ended a coroutine.
pub type FailedCoroutine = (String, ScriptError);

thread_local! {
    /// The last, whose stack is gone when a handler sees its error.
    pub static FAILED_COROUTINE: RefCell<Option<FailedCoroutine>> = const { RefCell::new(None) };
}

/// A line of a chunk.
#[derive(Clone, Debug, PartialEq)]
pub struct Place {
    /// A file's path, or the name of a chunk that is not a file.
    pub file: String,
    pub line: u32,
    pub is_file: bool,
}

/// One call on a stack.
pub struct RawFrame<'a> {
    pub(super) stack: Stack<'a>,
    pub(super) info: ffi::lua_Debug,
}

impl<'a> Stack<'a> {
    /// The call `level` steps out from the running one.
    pub fn frame(self, level: usize) -> Option<RawFrame<'a>> {
        // SAFETY: `lua_Debug` is plain data, and these options allocate nothing and push nothing.
        unsafe {
            let mut info: ffi::lua_Debug = std::mem::zeroed();
            if ffi::lua_getstack(self.state, c_int::try_from(level).ok()?, &mut info) == 0 {
                return None;
            }
            ffi::lua_getinfo(self.state, c"Sln".as_ptr(), &mut info);
            Some(RawFrame { stack: self, info })
        }
    }

    /// The calls under way, innermost first. Finding each costs its depth, so there is a limit.
    pub fn frames(self) -> impl Iterator<Item = RawFrame<'a>> {
        (0..400).map_while(move |level| self.frame(level))
    }
}

fn text(pointer: *const c_char) -> Option<String> {
    // SAFETY: every caller passes null or a string that Lua keeps alive while its frame exists.
    (!pointer.is_null()).then(|| unsafe { CStr::from_ptr(pointer) }.to_string_lossy().into_owned())
}

impl RawFrame<'_> {
    /// Where the call has got to, unless it is native or the engine's own Lua.
    pub fn place(&self) -> Option<Place> {
        let line = u32::try_from(self.info.currentline).ok()?;
        let short = text(self.info.short_src.as_ptr()).filter(|short| !short.starts_with(ENGINE_CHUNK))?;
        // SAFETY: a Lua function's source has at least its final zero.
        let is_file = unsafe { *self.info.source } as u8 == b'@';
        Some(Place { file: if is_file { text(self.info.source.wrapping_add(1))? } else { short }, line, is_file })
    }

    /// The name that the caller knew the function by.
    pub fn name(&self) -> Option<String> {
        text(self.info.name)
    }

    /// The line of `function`, or 0 for a main chunk.
    pub fn line_defined(&self) -> i32 {
        self.info.linedefined
    }

    pub fn function(&mut self, lua: &Lua) -> Value {
        // SAFETY: the frame is live, room is made for the function, and `take_top` removes it.
        unsafe {
            if ffi::lua_checkstack(self.stack.state, 1) == 0 {
                return Value::Nil;
            }
            ffi::lua_getinfo(self.stack.state, c"f".as_ptr(), &mut self.info);
            stack::take_top(lua, self.stack.state)
        }
    }

    /// The locals in scope, Lua's own temporaries included.
    pub fn locals(&self, lua: &Lua) -> Vec<(String, Value)> {
        (1..).map_while(|number| self.local(lua, number)).collect()
    }

    pub(super) fn local(&self, lua: &Lua, number: c_int) -> Option<(String, Value)> {
        let state = self.stack.state;
        // SAFETY: the frame is live; a name comes with one pushed value, for which there is room.
        unsafe {
            let name = (ffi::lua_checkstack(state, 1) != 0).then(|| ffi::lua_getlocal(state, &self.info, number))?;
            text(name).map(|name| (name, stack::take_top(lua, state)))
        }
    }
}

/// Lua calls this when a resumed coroutine has failed, with the error on top of it.
#[unsafe(no_mangle)]
unsafe extern "C" fn sconce_coroutinefailed(state: *mut ffi::lua_State, coroutine: *mut ffi::lua_State) {
    // SAFETY: both threads are open during the call, and mlua made their state.
    let (lua, stack) = unsafe { (Lua::get_or_init_from_ptr(state), Stack::of(coroutine)) };
    // SAFETY: as above. A coroutine that could not be resumed at all has no error of its own.
    if unsafe { ffi::lua_status(coroutine) } != ffi::LUA_ERRRUN {
        return;
    }
    let capture = || {
        let message = String::from_utf8_lossy(stack.bytes(stack.count())?).into_owned();
        Some((message.clone(), report::capture(lua, stack, &message)))
    };
    FAILED_COROUTINE.set(catch_unwind(AssertUnwindSafe(capture)).ok().flatten());
}
