//! Reading a coroutine's calls, and writing them again.

use std::ffi::{c_int, c_void};

use mlua::{ffi, lua_State};

use super::objects::{Heap, Kind, Raw, Visit, visited};

/// One call. Places count from the start of the stack.
#[repr(C)]
#[derive(Clone, Copy, PartialEq)]
pub struct Frame {
    /// The place of its function, which its registers follow.
    pub func: c_int,
    pub top: c_int,
    /// The instruction that is under way, or -1 in a C function.
    pub pc: c_int,
    extra_arguments: c_int,
    /// How many its caller wants, or -1 for all.
    pub results: c_int,
    status: c_int,
    callee: c_int,
    handler: c_int,
    continuation: usize,
    context: isize,
}

/// A coroutine that is not running, with a `V` for each value and cell.
#[derive(Clone)]
pub struct Stack<V> {
    pub values: Vec<V>,
    /// The outermost first. One that has not begun or has ended has none.
    pub frames: Vec<Frame>,
    /// The cells whose variables are on the stack, with their places.
    pub cells: Vec<(usize, V)>,
    /// Whether it has a `<close>` variable, and so cannot be written.
    pub must_close: bool,
    handler: c_int,
}

impl<V: Copy> Stack<V> {
    pub fn map<U>(&self, mut convert: impl FnMut(V) -> U) -> Stack<U> {
        Stack {
            values: self.values.iter().map(|value| convert(*value)).collect(),
            cells: self.cells.iter().map(|(place, cell)| (*place, convert(*cell))).collect(),
            frames: self.frames.clone(),
            must_close: self.must_close,
            handler: self.handler,
        }
    }

    /// Only its values, which a thread can hold until its calls can be written.
    pub fn without_calls(&self) -> Stack<V> {
        Stack { values: self.values.clone(), frames: Vec::new(), cells: Vec::new(), must_close: false, handler: 0 }
    }

    /// Replaces the `count` registers that a call has in use. Each new one is one of the old, or else `blank`.
    pub fn reframe(&mut self, depth: usize, count: usize, origins: &[Option<usize>], blank: V) {
        let start = self.frames[depth].func as usize + 1;
        let (end, growth) = (start + count, origins.len() as c_int - count as c_int);
        let value = |origin: &Option<usize>| origin.map_or(blank, |origin| self.values[start + origin]);
        self.values.splice(start..end, origins.iter().map(value).collect::<Vec<_>>());
        self.cells.retain_mut(|(place, _)| {
            let moved = match *place {
                below if below < start => Some(below),
                above if above >= end => above.checked_add_signed(growth as isize),
                within => origins.iter().position(|origin| *origin == Some(within - start)).map(|to| start + to),
            };
            moved.map(|moved| *place = moved).is_some()
        });
        let shift = |place: &mut c_int| *place += if *place >= end as c_int { growth } else { 0 };
        shift(&mut self.handler);
        for frame in &mut self.frames[depth + 1..] {
            [&mut frame.func, &mut frame.top, &mut frame.handler].into_iter().for_each(shift);
            if frame.pc < 0 {
                shift(&mut frame.callee);
            }
        }
    }
}

unsafe extern "C" {
    fn sconce_raw_newthread<'h>(state: *mut lua_State) -> Raw<'h>;
    fn sconce_raw_frames(
        thread: Raw,
        frames: *mut Frame,
        status: &mut c_int,
        handler: &mut c_int,
        must_close: &mut c_int,
    ) -> c_int;
    fn sconce_raw_opencells(thread: Raw, visit: Visit, context: *mut c_void);
    fn sconce_raw_rewrite(
        state: *mut lua_State,
        thread: Raw,
        values: *const Raw,
        height: c_int,
        frames: *const Frame,
        count: c_int,
        handler: c_int,
    );
    fn sconce_raw_opencell(state: *mut lua_State, thread: Raw, place: c_int, cell: Raw);
    fn sconce_raw_movecall(thread: Raw, depth: c_int, pc: c_int);
}

#[expect(clippy::undocumented_unsafe_blocks, reason = "the type has the one reason")]
impl<'h> Heap<'h> {
    pub fn new_thread(&self) -> Raw<'h> {
        unsafe { sconce_raw_newthread(self.state) }
    }

    /// Whether it is a thread, and not the main one.
    pub fn is_coroutine(&self, raw: Raw<'h>) -> bool {
        raw.kind() == Kind::Thread && raw.bits() != self.state.addr() as u64
    }

    /// With whether it is alive: one that an error has ended keeps its calls, for a traceback.
    pub fn stack(&self, thread: Raw<'h>) -> (Stack<Raw<'h>>, bool) {
        let (thread, [mut status, mut handler, mut must_close]) = (thread.of(Kind::Thread), [0; 3]);
        let mut read =
            |frames| unsafe { sconce_raw_frames(thread, frames, &mut status, &mut handler, &mut must_close) };
        let count = read(std::ptr::null_mut()) as usize;
        let mut frames = Vec::with_capacity(count);
        read(frames.as_mut_ptr());
        unsafe { frames.set_len(count) };
        let cells = visited(|visit, list| unsafe { sconce_raw_opencells(thread, visit, list) });
        let stack = Stack {
            values: (0..self.count_parts(thread)).map(|place| self.part(thread, place)).collect(),
            cells: cells.into_iter().map(|(cell, place)| (place.bits() as usize, cell)).collect(),
            must_close: must_close != 0,
            frames,
            handler,
        };
        (stack, status <= ffi::LUA_YIELD)
    }

    /// Makes a coroutine that is new or suspended into `stack`, whose calls must fit their functions' code.
    pub fn rewrite(&self, thread: Raw<'h>, stack: &Stack<Raw<'h>>) {
        let Stack { values, frames, cells, must_close, handler } = stack;
        assert!(!must_close && !values.is_empty());
        let (height, count, mut cells) = (values.len() as c_int, frames.len() as c_int, cells.clone());
        cells.sort_by_key(|(place, _)| *place);
        unsafe {
            sconce_raw_rewrite(
                self.state,
                thread.of(Kind::Thread),
                values.as_ptr(),
                height,
                frames.as_ptr(),
                count,
                *handler,
            );
            for (place, cell) in cells {
                sconce_raw_opencell(self.state, thread, place as c_int, cell.of(Kind::Cell));
            }
        }
    }

    /// Has a call go on from an instruction in the code that its closure now has, which must fit its registers.
    pub fn move_call(&self, thread: Raw<'h>, depth: usize, pc: i32) {
        unsafe { sconce_raw_movecall(thread.of(Kind::Thread), depth as c_int, pc) }
    }
}
