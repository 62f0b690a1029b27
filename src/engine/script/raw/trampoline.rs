//! The one C function through which Lua calls every binding.
//!
//! mlua's own callbacks cost twice as much and raise userdata, where Lua code expects its errors to be strings.

use std::cell::RefCell;
use std::ffi::c_int;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::rc::{Rc, Weak};

use mlua::{Function, IntoLuaMulti, Lua, Table, ffi};

use super::userdata::{ObjectBlock, create_object, push_packed};
use super::{Stack, stack};
use crate::engine::script::{Call, Fast, Fault, Result, Runtime};

thread_local! {
    /// Holds an error's text while it is copied into Lua, which may itself raise.
    static MESSAGE: RefCell<String> = const { RefCell::new(String::new()) };
}

pub type Body = Box<dyn Fn(&Call) -> Result<Outcome>>;

pub struct Binding {
    pub name: String,
    pub runtime: Weak<Runtime>,
    pub body: Body,
}

/// What is left for the trampoline to do once every Rust value has been dropped.
#[derive(Clone, Copy)]
pub struct Outcome(Finish);

#[derive(Clone, Copy)]
enum Finish {
    Pushed(c_int),
    Push(Fast),
    Raise,
}

/// What a binding may return: anything that mlua converts, or a [`Fast`].
pub trait Returns {
    fn finish(self, lua: &Lua, stack: Stack) -> Result<Outcome>;
}

impl Returns for Fast {
    #[inline]
    fn finish(self, _: &Lua, _: Stack) -> Result<Outcome> {
        Ok(Outcome(Finish::Push(self)))
    }
}

impl<T: IntoLuaMulti> Returns for T {
    #[inline]
    fn finish(self, lua: &Lua, stack: Stack) -> Result<Outcome> {
        if size_of::<T>() == 0 && std::any::type_name::<T>() == "()" {
            return Ok(Outcome(Finish::Pushed(0)));
        }
        let values = self.into_lua_multi(lua)?;
        let count = c_int::try_from(values.len()).unwrap_or(c_int::MAX);
        // SAFETY: `lua_checkstack` reports failure without raising, and makes room for every push.
        unsafe {
            if count >= ffi::LUA_MINSTACK && ffi::lua_checkstack(stack.state, count) == 0 {
                return Err("too many results".into());
            }
            values.iter().try_for_each(|value| stack::push(lua, stack.state, value))?;
        }
        Ok(Outcome(Finish::Pushed(count)))
    }
}

/// `holder` is the metatable of the userdata that owns the binding, which only the function can reach.
pub fn create_function(lua: &Lua, binding: Binding, holder: &Table) -> mlua::Result<Function> {
    let binding = create_object(lua, Rc::new(binding), |_| {}, holder)?;
    // SAFETY: the userdata is on top, where it becomes the upvalue that `trampoline` expects.
    unsafe { lua.exec_raw(binding, |state| ffi::lua_pushcclosure(state, trampoline, 1)) }
}

unsafe extern "C-unwind" fn trampoline(state: *mut ffi::lua_State) -> c_int {
    // SAFETY: Lua called this closure, so the stack is a fresh frame with 20 free slots. From `run`'s return on,
    // nothing here needs dropping, so Lua may raise.
    unsafe {
        match run(state) {
            Finish::Pushed(count) => return count,
            Finish::Push(Fast::Nil) => ffi::lua_pushnil(state),
            Finish::Push(Fast::Boolean(boolean)) => ffi::lua_pushboolean(state, boolean.into()),
            Finish::Push(Fast::Number(number)) => ffi::lua_pushnumber(state, number),
            Finish::Push(Fast::Integer(integer)) => ffi::lua_pushinteger(state, integer),
            Finish::Push(Fast::Small(kind, components)) => push_packed(state, kind, &components),
            Finish::Push(Fast::Member) => {
                ffi::lua_settop(state, 2);
                if ffi::lua_getmetatable(state, 1) == 0 {
                    return 0;
                }
                ffi::lua_insert(state, 2);
                ffi::lua_rawget(state, 2);
            }
            Finish::Raise => {
                let (start, length) = MESSAGE.with_borrow(|message| (message.as_ptr(), message.len()));
                ffi::lua_settop(state, 0);
                ffi::lua_pushlstring(state, start.cast(), length);
                ffi::lua_error(state);
            }
        }
    }
    1
}

/// # Safety
/// `state` must be running a closure made by [`create_function`].
#[inline(always)]
unsafe fn run(state: *mut ffi::lua_State) -> Finish {
    // SAFETY: the upvalue is the block that `create_function` made, and scripts have no way to replace it.
    let (stack, object) = unsafe {
        let block = ffi::lua_touserdata(state, ffi::lua_upvalueindex(1)).cast::<ObjectBlock>();
        (Stack::of(state), (*block).object.clone())
    };
    // SAFETY: `create_function` stores nothing but a `Binding`.
    let binding = object.map(|object| unsafe { Rc::from_raw(Rc::into_raw(object).cast::<Binding>()) });
    let Some((runtime, binding)) = binding.and_then(|binding| Some((binding.runtime.upgrade()?, binding))) else {
        return raise("the game has closed".into());
    };
    let outer = runtime.caller.replace(state);
    let call = Call::new(&runtime, stack, &binding.name);
    let result = catch_unwind(AssertUnwindSafe(|| (binding.body)(&call)));
    runtime.caller.replace(outer);
    match result {
        Ok(Ok(Outcome(finish))) => finish,
        Ok(Err(fault)) => raise(call.describe(fault)),
        Err(_) => raise(call.describe(Fault::from("this is a bug in Sconce: please report it"))),
    }
}

#[cold]
fn raise(message: String) -> Finish {
    MESSAGE.set(message);
    Finish::Raise
}
