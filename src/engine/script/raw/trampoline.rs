//! The one C function through which Lua calls every binding.
//!
//! mlua's own callbacks cost twice as much and raise userdata, where Lua code expects its errors to be strings.

use std::cell::RefCell;
use std::ffi::c_int;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::rc::Rc;

use mlua::{Function, IntoLuaMulti, Lua, Table, ffi};
use slab::Slab;

use super::userdata::{ObjectBlock, create_block, push_packed, runtime_of};
use super::{Stack, stack};
use crate::engine::script::{Call, Fast, Fault, Result, Runtime, World};

thread_local! {
    /// Holds an error's text while it is copied into Lua, which may itself raise.
    static MESSAGE: RefCell<String> = const { RefCell::new(String::new()) };
}

/// It writes its result in place: copying one that was just written stalls the processor.
type Body<W> = Box<dyn Fn(&Call<W>, &mut Finish) -> Result<()>>;

/// Never changes, so snapshots share it.
pub struct Binding<W: World> {
    name: String,
    body: Body<W>,
}

impl<W: World> Binding<W> {
    pub fn new(name: &str, body: impl Fn(&Call<W>) -> Result<Outcome> + 'static) -> Self {
        Self { name: name.into(), body: Box::new(move |call, finish| body(call).map(|outcome| *finish = outcome.0)) }
    }
}

impl<W: World> Runtime<W> {
    /// The name of the binding whose function keeps this userdata.
    pub fn binding_name(&self, block: &mlua::Value) -> Option<String> {
        let id = stack::with_value(&self.lua, block, |stack, position| stack.object::<Binding<W>>(position))??;
        Some(self.bindings.borrow()[id.0].name.clone())
    }
}

/// Those whose functions have not been collected.
pub type Bindings<W> = Slab<Rc<Binding<W>>>;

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

/// The metatable of the userdata that names a binding, which only its function can reach.
pub fn binding_metatable<W: World>(lua: &Lua) -> mlua::Result<Table> {
    unsafe extern "C-unwind" fn release<W: World>(state: *mut ffi::lua_State) -> c_int {
        // SAFETY: Lua called this with its stack, in the runtime that made it.
        let (runtime, index) = unsafe { (runtime_of::<W>(state), Stack::of(state).finalise::<Binding<W>>(1)) };
        drop(runtime.zip(index).and_then(|(runtime, index)| runtime.bindings.borrow_mut().try_remove(index)));
        0
    }
    // SAFETY: `release` checks its argument.
    lua.create_table_from([("__gc", unsafe { lua.create_c_function(release::<W>) }?)])
}

pub fn create_function<W: World>(runtime: &Runtime<W>, binding: Binding<W>) -> mlua::Result<Function> {
    let index = runtime.bindings.borrow_mut().insert(Rc::new(binding));
    let block = create_block::<Binding<W>>(&runtime.lua, index, None, &runtime.lasting.binding_metatable)?;
    // SAFETY: the userdata is on top, where it becomes the upvalue that `trampoline` expects.
    unsafe { runtime.lua.exec_raw(block, |state| ffi::lua_pushcclosure(state, trampoline::<W>, 1)) }
}

unsafe extern "C-unwind" fn trampoline<W: World>(state: *mut ffi::lua_State) -> c_int {
    // SAFETY: Lua called this closure, so the stack is a fresh frame with 20 free slots. From `run`'s return on,
    // nothing here needs dropping, so Lua may raise.
    unsafe {
        let mut finish = Finish::Raise;
        run::<W>(state, &mut finish);
        match finish {
            Finish::Pushed(count) => return count,
            Finish::Push(Fast::Nil) => ffi::lua_pushnil(state),
            Finish::Push(Fast::Boolean(boolean)) => ffi::lua_pushboolean(state, boolean.into()),
            Finish::Push(Fast::Number(number)) => ffi::lua_pushnumber(state, number),
            Finish::Push(Fast::Integer(integer)) => ffi::lua_pushinteger(state, integer),
            Finish::Push(Fast::Small(kind, ref components)) => push_packed(state, kind, components),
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

/// Leaves `finish` alone if the binding fails, and keeps the message.
///
/// # Safety
/// `state` must be running a closure made by [`create_function`].
#[inline(always)]
unsafe fn run<W: World>(state: *mut ffi::lua_State, finish: &mut Finish) {
    // SAFETY: the upvalue is the block that `create_function` made, and scripts have no way to replace it.
    let (stack, runtime, index) = unsafe {
        let block = ffi::lua_touserdata(state, ffi::lua_upvalueindex(1)).cast::<ObjectBlock>();
        (Stack::of(state), runtime_of::<W>(state), (*block).index)
    };
    let binding = runtime.zip(index).and_then(|(runtime, index)| runtime.bindings.borrow().get(index).cloned());
    let Some((runtime, binding)) = runtime.zip(binding) else {
        return MESSAGE.set("the game has closed".into());
    };
    let outer = runtime.caller.replace(state);
    let call = Call::new(runtime, stack, &binding.name);
    let result = catch_unwind(AssertUnwindSafe(|| {
        runtime.observer.borrow().iter().for_each(|observer| observer.hear(&call));
        (binding.body)(&call, finish)
    }));
    runtime.caller.replace(outer);
    if runtime.caller.owes_sample() {
        super::probe::sample(stack, super::probe::Leaf::Binding(&binding.name));
    }
    if let Err(fault) = result.unwrap_or_else(|_| Err(Fault::from("this is a bug in Sconce: please report it"))) {
        MESSAGE.set(call.describe(fault));
    }
}
