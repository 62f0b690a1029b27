//! The engine's two kinds of userdata: packed floats, and the ids of what the runtime keeps.
//!
//! A script can reach and change their metatables, so a type is told by the block itself: its length and a tag in its
//! first word, neither of which a script can write.

use std::any::TypeId;
use std::ffi::{c_int, c_void};
use std::marker::PhantomData;
use std::panic::{AssertUnwindSafe, catch_unwind};

use mlua::{Function, Lua, Table, Value, ffi};

use super::Stack;
use crate::engine::script::{Id, Kind, Object, Packed, Runtime, World, vm};

const OBJECT_TAG: u64 = 0x5c0e_ce00_0b1e_c700;
const PACKED_TAG: u64 = 0x5c0e_ce00_7ac4_ed00;

/// Their addresses are the registry's keys for the value types' metatables.
static METATABLE_KEYS: [u8; 5] = [0; 5];

/// Plain data, since the heap that holds it is copied byte for byte.
#[repr(C)]
#[derive(Clone, Copy)]
pub(super) struct ObjectBlock {
    tag: u64,
    kind: TypeId,
    /// Empty once finalised.
    pub(super) index: Option<usize>,
    unwound: Option<unsafe fn(*mut ffi::lua_State, usize)>,
}

/// Whether a userdata that starts with this word is a vector, a colour or a matrix.
pub fn is_packed_tag(word: u64) -> bool {
    word.wrapping_sub(PACKED_TAG) < METATABLE_KEYS.len() as u64
}

fn metatable_key(kind: Kind) -> *const c_void {
    (&raw const METATABLE_KEYS[kind as usize]).cast()
}

impl Stack<'_> {
    #[inline]
    fn block(self, position: usize, tag: u64, length: usize) -> Option<*mut u64> {
        let slot = self.slot(position)?;
        // SAFETY: the slot exists. A light userdata has length 0, so the tag is read only from a block that holds one.
        unsafe {
            let block = ffi::lua_touserdata(self.state, slot).cast::<u64>();
            (!block.is_null() && ffi::lua_rawlen(self.state, slot) == length && *block == tag).then_some(block)
        }
    }

    #[inline]
    fn floats(self, position: usize, kind: Kind) -> Option<*mut f64> {
        self.block(position, PACKED_TAG + kind as u64, 8 + 8 * kind.size()).map(|block| block.wrapping_add(1).cast())
    }

    #[inline]
    pub fn packed<T: Packed>(self, position: usize) -> Option<T> {
        let floats = self.floats(position, T::KIND)?;
        // SAFETY: the block holds `size` floats after its tag.
        let floats = unsafe { std::slice::from_raw_parts(floats, T::KIND.size()) };
        Some(T::from_fn(|index| floats[index]))
    }

    /// Changes one component in place. Gives false if the value is of another kind.
    #[inline]
    pub fn set_component(self, position: usize, kind: Kind, index: usize, value: f64) -> bool {
        let floats = self.floats(position, kind).filter(|_| index < kind.size());
        // SAFETY: the index is inside the block, to which no reference is held.
        floats.map(|floats| unsafe { floats.add(index).write(value) }).is_some()
    }

    #[inline]
    pub fn object<T: 'static>(self, position: usize) -> Option<Id<T>> {
        // SAFETY: the block is live, and no reference to it is held.
        unsafe { (*self.object_block::<T>(position)?).index }.map(|index| Id(index, PhantomData))
    }

    /// Empties a userdata of this kind, and gives what it held.
    pub(super) fn finalise<T: 'static>(self, position: usize) -> Option<usize> {
        // SAFETY: as in `object`.
        unsafe { (*self.object_block::<T>(position)?).index.take() }
    }

    #[inline]
    fn object_block<T: 'static>(self, position: usize) -> Option<*mut ObjectBlock> {
        let block = self.block(position, OBJECT_TAG, size_of::<ObjectBlock>())?.cast::<ObjectBlock>();
        // SAFETY: only `create_block` writes this tag.
        (unsafe { (*block).kind } == TypeId::of::<T>()).then_some(block)
    }

    /// The Lua value that an object's userdata keeps beside it.
    pub fn user_value<T: 'static>(self, lua: &Lua, position: usize) -> Value {
        // SAFETY: the slot holds a userdata with one user value, for which there is room. `take_top` removes it.
        unsafe {
            if self.object_block::<T>(position).is_none() || ffi::lua_checkstack(self.state, 1) == 0 {
                return Value::Nil;
            }
            ffi::lua_getiuservalue(self.state, position as c_int, 1);
            super::stack::take_top(lua, self.state)
        }
    }

    pub fn set_user_value<T: 'static>(self, lua: &Lua, position: usize, value: &Value) -> mlua::Result<()> {
        // SAFETY: as in `user_value`. Setting pops the value, and cannot raise.
        unsafe {
            if self.object_block::<T>(position).is_none() || ffi::lua_checkstack(self.state, 1) == 0 {
                return Err(mlua::Error::StackError);
            }
            super::stack::push(lua, self.state, value)?;
            ffi::lua_setiuservalue(self.state, position as c_int, 1);
        }
        Ok(())
    }
}

/// # Safety
/// May raise a Lua error. Needs two free slots, and at least `kind.size()` components.
#[inline]
pub(super) unsafe fn push_packed(state: *mut ffi::lua_State, kind: Kind, components: &[f64]) {
    // SAFETY: the new block has room for the tag and the floats.
    unsafe {
        let block = ffi::lua_newuserdatauv(state, 8 + 8 * kind.size(), 0).cast::<u64>();
        block.write(PACKED_TAG + kind as u64);
        for (index, component) in components.iter().enumerate().take(kind.size()) {
            block.add(1 + index).cast::<f64>().write(*component);
        }
        ffi::lua_rawgetp(state, ffi::LUA_REGISTRYINDEX, metatable_key(kind));
        ffi::lua_setmetatable(state, -2);
    }
}

pub fn create_packed(lua: &Lua, kind: Kind, components: &[f64]) -> mlua::Result<Value> {
    assert_eq!(components.len(), kind.size());
    // SAFETY: the closure owns nothing that needs dropping.
    unsafe { lua.exec_raw((), |state| push_packed(state, kind, components)) }
}

/// Sets the metatable that values of this kind are made with from now on.
pub fn set_packed_metatable(lua: &Lua, kind: Kind, metatable: &Table) -> mlua::Result<()> {
    // SAFETY: the table is on top, and the closure owns nothing that needs dropping.
    unsafe { lua.exec_raw(metatable, |state| ffi::lua_rawsetp(state, ffi::LUA_REGISTRYINDEX, metatable_key(kind))) }
}

/// The registry's name for the metatable of a class.
pub fn metatable_name(class: &str) -> String {
    format!("sconce.class.{class}")
}

/// The runtime that a state belongs to, unless that is closing.
///
/// # Safety
/// `state` must be open, and be of a runtime with this world.
#[inline]
pub(super) unsafe fn runtime_of<'a, W: World>(state: *mut ffi::lua_State) -> Option<&'a Runtime<W>> {
    // SAFETY: the pointer is null or that of the live runtime.
    unsafe { vm::runtime_of(state).cast::<Runtime<W>>().as_ref() }
}

/// A userdata of the kind `T`, with one user value.
pub(super) fn create_block<T: 'static>(
    lua: &Lua,
    index: usize,
    unwound: Option<unsafe fn(*mut ffi::lua_State, usize)>,
    metatable: &Table,
) -> mlua::Result<Value> {
    let contents = ObjectBlock { tag: OBJECT_TAG, kind: TypeId::of::<T>(), index: Some(index), unwound };
    // SAFETY: the closure owns nothing that needs dropping.
    unsafe {
        lua.exec_raw(metatable, |state| {
            ffi::lua_newuserdatauv(state, size_of::<ObjectBlock>(), 1).cast::<ObjectBlock>().write(contents);
            ffi::lua_insert(state, -2);
            ffi::lua_setmetatable(state, -2);
        })
    }
}

/// A userdata that unlinks the object when it is finalised. The caller must link it.
pub fn create_object<W: World, T: Object<W>>(runtime: &Runtime<W>, id: Id<T>) -> mlua::Result<Value> {
    unsafe fn unwound<W: World, T: Object<W>>(state: *mut ffi::lua_State, index: usize) {
        // SAFETY: the block that holds this function was made in a runtime with this world.
        if let Some(runtime) = unsafe { runtime_of::<W>(state) } {
            runtime.get::<T>(Id(index, PhantomData)).unwound(runtime);
        }
    }
    let metatable = runtime.lua.named_registry_value(&metatable_name(T::NAME))?;
    create_block::<T>(&runtime.lua, id.0, Some(unwound::<W, T>), &metatable)
}

/// The `__gc` of the userdata that [`create_object`] makes.
pub fn object_finaliser<W: World, T: Object<W>>(runtime: &Runtime<W>) -> mlua::Result<Function> {
    unsafe extern "C-unwind" fn release<W: World, T: Object<W>>(state: *mut ffi::lua_State) -> c_int {
        // SAFETY: Lua called this with its stack, in the runtime that made it.
        if let (Some(runtime), Some(index)) = unsafe { (runtime_of::<W>(state), Stack::of(state).finalise::<T>(1)) } {
            let _ = catch_unwind(AssertUnwindSafe(|| runtime.unlink::<T>(Id(index, PhantomData))));
        }
        0
    }
    // SAFETY: `release` checks its argument.
    unsafe { runtime.lua.create_c_function(release::<W, T>) }
}

/// Lua calls this with each userdata that an error is unwinding past.
#[unsafe(no_mangle)]
unsafe extern "C" fn sconce_unwound(state: *mut ffi::lua_State, block: *const c_void, length: usize) {
    // SAFETY: the block is live and of this length, only `create_block` writes the tag, and the state is its own.
    unsafe {
        if length == size_of::<ObjectBlock>()
            && *block.cast::<u64>() == OBJECT_TAG
            && let ObjectBlock { index: Some(index), unwound: Some(unwound), .. } = *block.cast()
        {
            let _ = catch_unwind(|| unwound(state, index));
        }
    }
}
