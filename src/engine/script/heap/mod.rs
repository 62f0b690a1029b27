//! A Lua state whose heap can be copied, and put back at the same addresses.
//!
//! One thing in a state is not the game's: the stack on which mlua keeps the values that Rust holds, whose free slots
//! it lists on Rust's side. That stack is kept out of the heap and out of the collector's sums, and a copy is made or put
//! back only while Rust holds nothing new.

mod arena;
mod block;
mod page;
#[cfg(test)]
mod tests;

use std::cell::{Cell, UnsafeCell};
use std::ffi::{c_int, c_void};
use std::mem::ManuallyDrop;
use std::rc::Rc;

use mlua::{Lua, ffi};

use self::arena::Arena;
use crate::engine::payload::Payload;

unsafe extern "C" {
    fn sconce_adoptreferences(state: *mut ffi::lua_State) -> c_int;
    fn sconce_countreferences(state: *mut ffi::lua_State) -> c_int;
    fn sconce_overwrite(state: *mut ffi::lua_State, write: unsafe extern "C" fn(*const c_void), data: *const c_void);
}

pub struct Heap {
    lua: ManuallyDrop<Lua>,
    state: *mut ffi::lua_State,
    /// Lua changes it, so no reference to it may outlive a statement.
    arena: Rc<UnsafeCell<Arena>>,
    /// How many values Rust holds for good.
    lasting: Cell<c_int>,
}

/// A heap as it was.
#[derive(Clone)]
pub struct Copy {
    of: Rc<UnsafeCell<Arena>>,
    arena: arena::Copy,
}

impl Copy {
    /// The memory that dropping it would free, roughly.
    pub fn unshared_bytes(&self) -> usize {
        self.arena.unshared_bytes()
    }

    /// Makes up to so many of its pages smaller, and slower to put back. Says whether none is left to do.
    pub fn pack(&self, most: usize) -> bool {
        self.arena.pack(most)
    }

    pub fn payloads(&self, payloads: &mut Vec<Payload>) {
        self.arena.payloads(payloads);
    }
}

unsafe extern "C" fn allocate(arena: *mut c_void, old: *mut c_void, old_size: usize, size: usize) -> *mut c_void {
    // SAFETY: the arena outlives the state, and Lua keeps to `lua_Alloc`'s terms.
    unsafe { (*arena.cast::<Arena>()).reallocate(old.cast(), old_size, size).cast() }
}

impl Heap {
    /// A state with no libraries, and no limit.
    pub fn new() -> Heap {
        let arena = Rc::new(UnsafeCell::new(Arena::new()));
        // SAFETY: `drop` lets go of `lua`, and closes the state, before the arena goes.
        unsafe {
            let state = ffi::lua_newstate(allocate, arena.get().cast());
            assert!(!state.is_null(), "there is memory for a Lua state");
            let lua = ManuallyDrop::new(Lua::get_or_init_from_ptr(state).clone());
            assert!(sconce_adoptreferences(state) != 0, "mlua keeps its references on a thread in the registry");
            Heap { lua, state, arena, lasting: Cell::new(0) }
        }
    }

    /// No clone of it may outlive the heap.
    #[inline]
    pub fn lua(&self) -> &Lua {
        &self.lua
    }

    pub fn used(&self) -> usize {
        // SAFETY: the allocator calls nothing that leads here.
        unsafe { (*self.arena.get()).used }
    }

    pub fn set_limit(&self, bytes: usize) {
        // SAFETY: as in `used`.
        unsafe { (*self.arena.get()).limit = bytes }
    }

    /// Lets Rust keep, through copies, the values that it holds now.
    ///
    /// # Safety
    /// It must keep all of them until the heap is dropped, and no copy may have been made yet.
    pub unsafe fn keep_references(&self) {
        // SAFETY: the state is open.
        self.lasting.set(unsafe { sconce_countreferences(self.state) });
    }

    /// # Panics
    /// If Lua is running, or Rust holds one of its values.
    pub fn copy(&self) -> Copy {
        self.check_at_rest();
        // SAFETY: Lua is not running, and the one other writer, the watchdog, is held by the caller.
        Copy { of: self.arena.clone(), arena: unsafe { (*self.arena.get()).copy() } }
    }

    /// # Panics
    /// As [`Heap::copy`], and if the copy is of another heap.
    pub fn put_back(&self, copy: &Copy) {
        unsafe extern "C" fn write(copy: *const c_void) {
            // SAFETY: the pointer is the one passed below, where the checks are made.
            unsafe {
                let copy = &*copy.cast::<Copy>();
                (*copy.of.get()).put_back(&copy.arena);
            }
        }
        self.check_at_rest();
        assert!(Rc::ptr_eq(&self.arena, &copy.of), "the copy is of this heap");
        // SAFETY: nothing outside the heap points into it, but to the state and the lasting values, which the copy has.
        unsafe { sconce_overwrite(self.state, write, std::ptr::from_ref(copy).cast()) }
    }

    fn check_at_rest(&self) {
        // SAFETY: the state is open.
        let held = unsafe { sconce_countreferences(self.state) };
        assert!(held >= 0, "Lua is running");
        assert!(held == self.lasting.get(), "Rust holds a Lua value, which belongs in the registry");
    }
}

impl Drop for Heap {
    fn drop(&mut self) {
        // SAFETY: neither is used again. Closing frees mlua's side too, after which the values that Rust holds are inert.
        unsafe {
            ManuallyDrop::drop(&mut self.lua);
            ffi::lua_close(self.state);
        }
    }
}
