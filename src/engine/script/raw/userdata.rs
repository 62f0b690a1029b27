//! The engine's two kinds of userdata: packed floats, and shared Rust objects.
//!
//! A script can reach and change their metatables, so a type is told by the block itself: its length and a tag in its
//! first word, neither of which a script can write.

use std::any::Any;
use std::ffi::{c_int, c_void};
use std::rc::Rc;

use mlua::{Function, Lua, Table, Value, ffi};

use super::Stack;
use crate::engine::script::{Kind, Packed};

const OBJECT_TAG: u64 = 0x5c0e_ce00_0b1e_c700;
const PACKED_TAG: u64 = 0x5c0e_ce00_7ac4_ed00;

/// Their addresses are the registry's keys for the value types' metatables.
static METATABLE_KEYS: [u8; 5] = [0; 5];

#[repr(C)]
pub(super) struct ObjectBlock {
    tag: u64,
    /// Empty once finalised.
    pub(super) object: Option<Rc<dyn Any>>,
    unwound: fn(&dyn Any),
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
    pub fn object<T: 'static>(self, position: usize) -> Option<Rc<T>> {
        let block = self.block(position, OBJECT_TAG, size_of::<ObjectBlock>())?;
        // SAFETY: only `create_object` writes this tag.
        unsafe { (*block.cast::<ObjectBlock>()).object.clone() }?.downcast().ok()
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

/// A userdata that keeps `object` alive and has one user value. The metatable's `__gc` should be [`object_finaliser`].
/// `unwound` is as [`crate::engine::script::Object::unwound`].
pub fn create_object(lua: &Lua, object: Rc<dyn Any>, unwound: fn(&dyn Any), metatable: &Table) -> mlua::Result<Value> {
    let mut object = Some(object);
    // SAFETY: the closure borrows the object, and takes it only after the one call that can raise.
    unsafe {
        lua.exec_raw(metatable, |state| {
            let block = ffi::lua_newuserdatauv(state, size_of::<ObjectBlock>(), 1);
            block.cast::<ObjectBlock>().write(ObjectBlock { tag: OBJECT_TAG, object: object.take(), unwound });
            ffi::lua_insert(state, -2);
            ffi::lua_setmetatable(state, -2);
        })
    }
}

pub fn object_finaliser(lua: &Lua) -> mlua::Result<Function> {
    unsafe extern "C-unwind" fn release(state: *mut ffi::lua_State) -> c_int {
        // SAFETY: Lua called this with its stack. Whoever is using the object holds a count of their own.
        unsafe {
            if let Some(block) = Stack::of(state).block(1, OBJECT_TAG, size_of::<ObjectBlock>()) {
                drop((*block.cast::<ObjectBlock>()).object.take());
            }
        }
        0
    }
    // SAFETY: `release` checks its argument.
    unsafe { lua.create_c_function(release) }
}

/// Lua calls this with each userdata that an error is unwinding past.
#[unsafe(no_mangle)]
unsafe extern "C" fn sconce_unwound(block: *const c_void, length: usize) {
    // SAFETY: the block is live and of this length, and only `create_object` writes the tag.
    let block = unsafe {
        if length != size_of::<ObjectBlock>() || *block.cast::<u64>() != OBJECT_TAG {
            return;
        }
        &*block.cast::<ObjectBlock>()
    };
    block.object.iter().for_each(|object| (block.unwound)(&**object));
}
