//! Reading a Lua stack. Nothing here can raise a Lua error.

use std::ffi::{CStr, c_int};
use std::marker::PhantomData;

use mlua::{Lua, Table, Value, ffi};

unsafe extern "C-unwind" {
    fn lua_rawlen(state: *mut ffi::lua_State, slot: c_int) -> u64;
}

/// The slots from 1 to `len` of a C function's frame, which stay as they are for `'a`.
#[derive(Clone, Copy)]
pub struct Stack<'a> {
    pub(super) state: *mut ffi::lua_State,
    len: usize,
    frame: PhantomData<&'a ()>,
}

impl<'a> Stack<'a> {
    /// # Safety
    /// `state` must stay open for `'a`, with nothing taken off its stack.
    #[inline]
    pub(super) unsafe fn of(state: *mut ffi::lua_State) -> Self {
        // SAFETY: the caller vouches for `state`.
        Stack { state, len: unsafe { ffi::lua_gettop(state) } as usize, frame: PhantomData }
    }

    #[inline]
    pub fn count(self) -> usize {
        self.len
    }

    #[inline]
    pub(super) fn slot(self, position: usize) -> Option<c_int> {
        (1..=self.len).contains(&position).then_some(position as c_int)
    }

    #[inline]
    fn type_of(self, position: usize) -> c_int {
        // SAFETY: the slot exists.
        self.slot(position).map_or(ffi::LUA_TNONE, |slot| unsafe { ffi::lua_type(self.state, slot) })
    }

    #[inline]
    pub fn is_nil(self, position: usize) -> bool {
        self.type_of(position) <= ffi::LUA_TNIL
    }

    #[inline]
    pub fn is_number(self, position: usize) -> bool {
        self.type_of(position) == ffi::LUA_TNUMBER
    }

    /// As Lua's `type` gives it, or "no value".
    pub fn type_name(self, position: usize) -> &'static str {
        // SAFETY: the names are static.
        unsafe { CStr::from_ptr(ffi::lua_typename(self.state, self.type_of(position))) }.to_str().unwrap_or_default()
    }

    #[inline]
    pub fn truthy(self, position: usize) -> bool {
        // SAFETY: the slot exists.
        self.slot(position).is_some_and(|slot| unsafe { ffi::lua_toboolean(self.state, slot) } != 0)
    }

    /// A number, or a string that Lua would take for one.
    #[inline]
    pub fn number(self, position: usize) -> Option<f64> {
        let mut converted = 0;
        // SAFETY: the slot exists, and converting allocates nothing.
        let number = unsafe { ffi::lua_tonumberx(self.state, self.slot(position)?, &mut converted) };
        (converted != 0).then_some(number)
    }

    /// A number with an exact integer value.
    #[inline]
    pub fn integer(self, position: usize) -> Option<i64> {
        let mut converted = 0;
        // SAFETY: the slot exists, and converting allocates nothing.
        let integer = unsafe { ffi::lua_tointegerx(self.state, self.slot(position)?, &mut converted) };
        (converted != 0).then_some(integer)
    }

    /// A string, and not a number.
    #[inline]
    pub fn bytes(self, position: usize) -> Option<&'a [u8]> {
        (self.type_of(position) == ffi::LUA_TSTRING).then(|| {
            let mut length = 0;
            // SAFETY: the slot holds a string, which it keeps alive and in place for `'a`.
            unsafe {
                let start = ffi::lua_tolstring(self.state, position as c_int, &mut length);
                std::slice::from_raw_parts(start.cast(), length)
            }
        })
    }

    /// Whether the first argument's metatable holds something under the second argument.
    #[inline]
    pub fn has_member(self) -> bool {
        // SAFETY: both slots exist, a C function's frame has room for two more, and a raw read cannot raise.
        unsafe {
            if self.len < 2 || ffi::lua_getmetatable(self.state, 1) == 0 {
                return false;
            }
            ffi::lua_pushvalue(self.state, 2);
            let found = ffi::lua_rawget(self.state, -2) != ffi::LUA_TNIL;
            ffi::lua_pop(self.state, 2);
            found
        }
    }

    /// The `__name` in the value's metatable.
    pub fn class_name(self, lua: &Lua, position: usize) -> Option<String> {
        // SAFETY: the slot exists, room is made for the metatable, and `take_top` removes it.
        let metatable = unsafe {
            let found =
                ffi::lua_checkstack(self.state, 1) != 0 && ffi::lua_getmetatable(self.state, self.slot(position)?) != 0;
            found.then(|| take_top(lua, self.state))?
        };
        metatable.as_table()?.raw_get("__name").ok()
    }

    pub fn value(self, lua: &Lua, position: usize) -> Value {
        // SAFETY: the slot exists; there is room for the copy, which `take_top` removes.
        self.slot(position).map_or(Value::Nil, |slot| unsafe {
            if ffi::lua_checkstack(self.state, 1) == 0 {
                return Value::Nil;
            }
            ffi::lua_pushvalue(self.state, slot);
            take_top(lua, self.state)
        })
    }
}

/// Pops the top of `state`, which may be a coroutine that mlua does not know to be running.
///
/// # Safety
/// `state` must belong to `lua` and have a value on top.
pub(super) unsafe fn take_top(lua: &Lua, state: *mut ffi::lua_State) -> Value {
    // SAFETY: both stacks are of one Lua, and room is made before the move.
    lua.exec_raw_lua(|raw| unsafe {
        if ffi::lua_checkstack(raw.state(), 3) == 0 {
            ffi::lua_pop(state, 1);
            return Value::Nil;
        }
        ffi::lua_xmove(state, raw.state(), 1);
        raw.pop_value()
    })
}

/// Pushes onto `state`, which may be a coroutine that mlua does not know to be running.
///
/// # Safety
/// `state` must belong to `lua` and have room for one value.
#[inline]
pub(super) unsafe fn push(lua: &Lua, state: *mut ffi::lua_State, value: &Value) -> mlua::Result<()> {
    // SAFETY: there is room, and none of these calls raises.
    unsafe {
        match *value {
            Value::Nil => ffi::lua_pushnil(state),
            Value::Boolean(boolean) => ffi::lua_pushboolean(state, boolean.into()),
            Value::Integer(integer) => ffi::lua_pushinteger(state, integer),
            Value::Number(number) => ffi::lua_pushnumber(state, number),
            _ => lua.exec_raw_lua(|raw| {
                if ffi::lua_checkstack(raw.state(), 3) == 0 {
                    return Err(mlua::Error::StackError);
                }
                raw.push_value(value).map(|()| ffi::lua_xmove(raw.state(), state, 1))
            })?,
        }
    }
    Ok(())
}

/// `Table::raw_len` without its cut to a `usize`. A table of a few keys can have any length.
pub fn raw_length(lua: &Lua, table: &Table) -> u64 {
    // SAFETY: the table is in that slot.
    let read = |stack: Stack, position| unsafe { lua_rawlen(stack.state, position as c_int) };
    with_value(lua, &Value::Table(table.clone()), read).unwrap_or_else(|| table.raw_len() as u64)
}

/// Lets `read` see a value through a stack, at the position that it is given.
pub fn with_value<R>(lua: &Lua, value: &Value, read: impl for<'s> FnOnce(Stack<'s>, usize) -> R) -> Option<R> {
    let state = lua.state();
    // SAFETY: room is made first, and the value is popped only after `read` has let go of the stack.
    unsafe {
        if ffi::lua_checkstack(state, 1) == 0 || push(lua, state, value).is_err() {
            return None;
        }
        let stack = Stack::of(state);
        let result = read(stack, stack.count());
        ffi::lua_pop(state, 1);
        Some(result)
    }
}
