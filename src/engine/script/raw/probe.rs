//! How a tool looks at a script as it runs: at a sample, at a line or at an error. `vm/probe.c` calls it.
//!
//! The [`Watchdog`](crate::engine::script::Watchdog) says when, through the flag that Lua reads anyway. So a script that no
//! tool is looking at pays nothing.

use std::cell::RefCell;
use std::ffi::{CStr, c_char, c_int, c_uint};
use std::ops::RangeInclusive;
use std::rc::Rc;
use std::time::Duration;

use mlua::{Lua, Value, ffi};

use super::{RawFrame, Stack, stack};
use crate::engine::script::Watchdog;

/// Coroutines nest no deeper than C calls do.
const MAX_THREADS: usize = 200;

unsafe extern "C" {
    fn sconce_resumed(state: *mut ffi::lua_State) -> *mut ffi::lua_State;
    fn sconce_mainthread(state: *mut ffi::lua_State) -> *mut ffi::lua_State;
    fn sconce_countcalls(state: *mut ffi::lua_State) -> c_int;
    fn sconce_upvaluekind(state: *mut ffi::lua_State, index: c_int) -> c_int;
}

/// What the time of a sample was spent in, besides the calls that are under way.
#[derive(Clone, Copy)]
pub enum Leaf<'a> {
    /// The innermost call.
    Running,
    /// The caller of that.
    Caller,
    /// The function that starts at this line of this source, and has returned.
    Left(&'a str, u32),
    Binding(&'a str),
}

/// Only `halted` and `failed` may use Lua.
pub trait Probe {
    fn sample(&self, _: Stack, _: Leaf, _: Duration) {}

    /// A tag other than 0, to hear of each line that a function of a file reaches. It is asked once in each round.
    fn watches(&self, _file: &str, _lines: RangeInclusive<u32>) -> u32 {
        0
    }

    /// Says whether to halt there. A line `is_entry` if a call begins with it.
    fn reached(&self, _: Stack, _tag: u32, _line: u32, _is_entry: bool) -> bool {
        false
    }

    fn halted(&self, _: &Lua, _: Stack) {}

    /// An error that nothing in its thread catches has been raised on this stack.
    fn failed(&self, _: &Lua, _: Stack, _message: &str) {}
}

thread_local! {
    static PROBES: RefCell<Vec<(Rc<dyn Probe>, Watchdog)>> = const { RefCell::new(Vec::new()) };
}

/// A probe that looks at this thread's scripts until it is dropped.
pub struct Attached<P: Probe + 'static>(Rc<P>);

impl<P: Probe> Attached<P> {
    /// `watchdog` is the one that asks for its samples.
    pub fn new(probe: P, watchdog: &Watchdog) -> Self {
        let probe = Rc::new(probe);
        PROBES.with_borrow_mut(|probes| probes.push((probe.clone(), watchdog.clone())));
        Attached(probe)
    }
}

impl<P: Probe> std::ops::Deref for Attached<P> {
    type Target = P;

    fn deref(&self) -> &P {
        &self.0
    }
}

impl<P: Probe> Drop for Attached<P> {
    fn drop(&mut self) {
        PROBES
            .with_borrow_mut(|probes| probes.retain(|(it, _)| !std::ptr::addr_eq(Rc::as_ptr(it), Rc::as_ptr(&self.0))));
    }
}

fn each(mut look: impl FnMut(&dyn Probe)) {
    PROBES.with_borrow(|probes| probes.iter().for_each(|(probe, _)| look(&**probe)));
}

#[cold]
pub(super) fn sample(stack: Stack, leaf: Leaf) {
    let take = |(_, watchdog): &(_, Watchdog)| watchdog.take_sample(matches!(leaf, Leaf::Binding(_)));
    let time = PROBES.with_borrow(|probes| probes.iter().map(take).sum());
    each(|probe| probe.sample(stack, leaf, time));
}

pub fn failed(lua: &Lua, stack: Stack, message: &str) {
    each(|probe| probe.failed(lua, stack, message));
}

/// # Safety
/// It must be null, or a chunk's name that lasts for `'a`.
unsafe fn source<'a>(name: *const c_char) -> Option<&'a str> {
    // SAFETY: the caller's promise.
    (!name.is_null()).then(|| unsafe { CStr::from_ptr(name) }.to_str().ok())?
}

#[unsafe(no_mangle)]
unsafe extern "C" fn sconce_sample(state: *mut ffi::lua_State, skipped: c_int, left: *const c_char, line: c_int) {
    // SAFETY: the thread is running, and so the source is alive.
    let (stack, left) = unsafe { (Stack::of(state), source(left)) };
    let running = if skipped == 0 { Leaf::Running } else { Leaf::Caller };
    sample(stack, left.map_or(running, |source| Leaf::Left(source, line as u32)));
}

#[unsafe(no_mangle)]
unsafe extern "C" fn sconce_watch(name: *const c_char, first: c_int, last: c_int) -> c_uint {
    // SAFETY: the function is running.
    let (file, mut tag) = (unsafe { source(name) }.and_then(|name| name.strip_prefix('@')), 0);
    let lines = first as u32..=if first == 0 { u32::MAX } else { last as u32 };
    file.into_iter().for_each(|file| each(|probe| tag |= probe.watches(file, lines.clone())));
    tag
}

#[unsafe(no_mangle)]
unsafe extern "C" fn sconce_reached(state: *mut ffi::lua_State, tag: c_uint, line: c_int, is_entry: c_int) -> c_int {
    // SAFETY: the thread is running.
    let (stack, mut halts) = (unsafe { Stack::of(state) }, false);
    each(|probe| halts |= probe.reached(stack, tag, line as u32, is_entry != 0));
    halts.into()
}

#[unsafe(no_mangle)]
unsafe extern "C" fn sconce_halted(state: *mut ffi::lua_State, _: *mut ffi::lua_Debug) {
    // SAFETY: this is a hook of a state that mlua made.
    let (lua, stack) = unsafe { (Lua::get_or_init_from_ptr(state), Stack::of(state)) };
    each(|probe| probe.halted(lua, stack));
}

impl<'a> Stack<'a> {
    /// This thread, then the one that resumed it, and so on to the main thread.
    pub fn threads(self) -> Vec<Stack<'a>> {
        // SAFETY: a thread that is waiting for a coroutine stands still for as long as that runs.
        unsafe {
            let next = |thread: &*mut _| Some(sconce_resumed(*thread)).filter(|next| !next.is_null());
            let outer = std::iter::successors(Some(sconce_mainthread(self.state)), next).take(MAX_THREADS);
            let outer: Vec<_> = outer.take_while(|thread| *thread != self.state).map(|it| Stack::of(it)).collect();
            [self].into_iter().chain(outer.into_iter().rev()).collect()
        }
    }

    /// How many calls are under way.
    pub fn depth(self) -> usize {
        // SAFETY: the thread is open.
        unsafe { sconce_countcalls(self.state) as usize }
    }

    /// The same for as long as the thread lives.
    pub fn identity(self) -> usize {
        self.state.addr()
    }

    pub fn thread(self, lua: &Lua) -> Value {
        // SAFETY: room is made for the thread, and `take_top` removes it.
        unsafe {
            if ffi::lua_checkstack(self.state, 1) == 0 {
                return Value::Nil;
            }
            ffi::lua_pushthread(self.state);
            stack::take_top(lua, self.state)
        }
    }

    /// The calls of a coroutine that is not running, for as long as `thread` is held and is not resumed.
    pub fn of_thread(lua: &Lua, thread: &'a Value) -> Option<Stack<'a>> {
        // SAFETY: the position exists, and the thread lives for as long as the value is held.
        let state = stack::with_value(lua, thread, |stack, at| unsafe { ffi::lua_tothread(stack.state, at as c_int) })?;
        // SAFETY: as above.
        (!state.is_null()).then(|| unsafe { Stack::of(state) })
    }
}

/// A variable of a running function's makers.
pub struct Upvalue {
    pub number: c_int,
    pub name: String,
    pub value: Value,
    /// Whether the function has it only in case an edit comes to use it.
    pub is_spare: bool,
}

impl RawFrame<'_> {
    /// The name of its chunk, as Lua has it.
    pub fn source(&self) -> &str {
        // SAFETY: it lasts while the frame does.
        unsafe { source(self.info.source) }.unwrap_or_default()
    }

    pub fn is_native(&self) -> bool {
        self.info.linedefined < 0
    }

    /// The values of its `...`.
    pub fn varargs(&self, lua: &Lua) -> Vec<Value> {
        (1..).map_while(|number: c_int| self.local(lua, -number)).map(|(_, value)| value).collect()
    }

    /// By its number among [`RawFrame::locals`], from 1.
    pub fn set_local(&self, lua: &Lua, number: usize, value: &Value) -> mlua::Result<()> {
        let state = self.stack.state;
        // SAFETY: the frame is live and of a Lua function, there is room, and the value is popped either way.
        unsafe {
            if !self.is_native() && ffi::lua_checkstack(state, 1) != 0 {
                stack::push(lua, state, value)?;
                if ffi::lua_setlocal(state, &self.info, number as c_int).is_null() {
                    ffi::lua_pop(state, 1);
                }
            }
        }
        Ok(())
    }

    /// Less those that the collector has let go.
    pub fn upvalues(&mut self, lua: &Lua) -> Vec<Upvalue> {
        let state = self.stack.state;
        // SAFETY: the frame is live and of a Lua function. There is room for that and one value, and both are popped.
        unsafe {
            if self.is_native() || ffi::lua_checkstack(state, 2) == 0 {
                return Vec::new();
            }
            ffi::lua_getinfo(state, c"f".as_ptr(), &mut self.info);
            let upvalue = |number| {
                let name = source(ffi::lua_getupvalue(state, -1, number))?.to_owned();
                let (value, kind) = (stack::take_top(lua, state), sconce_upvaluekind(state, number - 1));
                Some((kind < 2 && !name.starts_with('(')).then_some(Upvalue {
                    number,
                    name,
                    value,
                    is_spare: kind == 1,
                }))
            };
            let upvalues = (1..).map_while(upvalue).flatten().collect();
            ffi::lua_pop(state, 1);
            upvalues
        }
    }

    pub fn set_upvalue(&mut self, lua: &Lua, upvalue: &Upvalue, value: &Value) -> mlua::Result<()> {
        let (state, function) = (self.stack.state, self.function(lua));
        // SAFETY: there is room, and the stack is left as it was. An `Upvalue` is only ever of a Lua function.
        unsafe {
            let top = ffi::lua_gettop(state);
            let has_room = !self.is_native() && ffi::lua_checkstack(state, 2) != 0;
            let pushed =
                [&function, value].into_iter().filter(|_| has_room).try_for_each(|it| stack::push(lua, state, it));
            if has_room && pushed.is_ok() {
                ffi::lua_setupvalue(state, -2, upvalue.number);
            }
            ffi::lua_settop(state, top);
            pushed
        }
    }
}
