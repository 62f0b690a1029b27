//! Compiling code so that it can be reloaded, reading what Lua made of it, and giving closures other code.

use std::ffi::{c_int, c_uint, c_void};

use mlua::chunk::ChunkMode;
use mlua::{Function, Lua, Result, Value, lua_State};

use super::objects::{Heap, Kind, Raw, Visit, visited};

/// What a function does to leave traces of its run. `vm/traces.c` has the rest.
#[repr(u8)]
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Role {
    #[default]
    Plain,
    /// Stamps its first argument, if that is an object with no fields.
    MayInitialise,
    /// Stamps its first argument.
    Initialises,
    /// Stamps a local as it returns.
    ReturnsObject,
    /// Lists its locals as it returns.
    File,
}

/// What a function's code is marked with.
#[derive(Default)]
pub struct Label<'a> {
    /// Names this version of it, unless it is 0.
    pub serial: u32,
    pub role: Role,
    pub stamp: u32,
    /// The register of the local that it stamps.
    pub subject: u8,
    /// The number of each of its constructors.
    pub tables: &'a [u32],
}

#[repr(C)]
struct Traces {
    stamp: c_uint,
    role: Role,
    subject: u8,
    ran: u8,
    watched: [c_uint; 2],
}

#[repr(C)]
#[derive(Clone, Copy)]
pub struct About {
    pub serial: c_uint,
    ran: c_int,
    pub upvalues: c_int,
    pub parameters: c_int,
    pub is_vararg: c_int,
    pub registers: c_int,
}

impl About {
    pub fn has_run(self) -> bool {
        self.ran != 0
    }

    /// Whether it has run while a file's top-level code did.
    pub fn has_run_loading(self) -> bool {
        self.ran & 2 != 0
    }

    /// Whether it has run since [`Heap::begin_play`].
    pub fn has_run_playing(self) -> bool {
        self.ran & 4 != 0
    }
}

/// An instruction that calls a function.
#[derive(Clone, Copy)]
pub struct Call {
    pub pc: i32,
    /// Holds the function. The registers below it are in use.
    pub register: usize,
    /// How many it wants, or -1 for all.
    pub results: i32,
}

type Writer = unsafe extern "C" fn(*mut lua_State, *const u8, usize, *mut c_void) -> c_int;

unsafe extern "C" {
    fn sconce_raw_code<'h>(closure: Raw) -> Raw<'h>;
    fn sconce_raw_about(code: Raw) -> About;
    fn sconce_raw_beginplay(state: *mut lua_State);
    fn sconce_raw_markran(code: Raw, ran: c_int);
    fn sconce_raw_upvalue<'h>(code: Raw, index: c_int, is_spare: &mut c_int) -> Raw<'h>;
    fn sconce_raw_label(code: Raw, serial: c_uint, traces: Traces, tables: *const c_uint, count: usize);
    fn sconce_raw_calls(code: Raw, visit: Visit, context: *mut c_void);
    fn sconce_raw_locals(code: Raw, pc: c_int, visit: Visit, context: *mut c_void);
    fn sconce_raw_sameinstructions(one: Raw, other: Raw) -> c_int;
    fn sconce_raw_dump(state: *mut lua_State, code: Raw, writer: Writer, context: *mut c_void);
    fn sconce_raw_newclosure<'h>(state: *mut lua_State, code: Raw) -> Raw<'h>;
    fn sconce_raw_recode(state: *mut lua_State, closure: Raw, code: Raw, cells: *const Raw) -> c_int;
    fn sconce_raw_forward(state: *mut lua_State, outgrown: *const Raw, count: usize);
    fn sconce_raw_callers(state: *mut lua_State, callers: *mut [c_uint; 2], most: c_int, counted: c_int) -> c_int;
    fn sconce_raw_countparts(raw: Raw) -> c_int;
    fn sconce_raw_part<'h>(state: *mut lua_State, raw: Raw, index: c_int) -> Raw<'h>;
    fn sconce_raw_pop<'h>(state: *mut lua_State) -> Raw<'h>;
}

unsafe extern "C-unwind" {
    fn sconce_raw_setreloadable(state: *mut lua_State, reloadable: c_int);
}

/// Compiles a chunk so that it can be reloaded. `labels` is asked about each of its functions, the chunk itself first, in
/// the order of the source.
pub fn compile<'a>(
    lua: &Lua,
    name: &str,
    text: &[u8],
    mut labels: impl Iterator<Item = Label<'a>>,
) -> Result<Function> {
    // SAFETY: the first call allocates, and so may raise. The closure owns nothing that needs dropping.
    let set = |reloadable| unsafe { lua.exec_raw::<()>((), |state| sconce_raw_setreloadable(state, reloadable)) };
    let chunk =
        set(1).and_then(|()| lua.load(text).set_name(format!("@{name}")).set_mode(ChunkMode::Text).into_function());
    let chunk = set(0).and(chunk)?;
    let mut closure = Raw::NIL;
    // SAFETY: `chunk` is a Lua closure, and keeps all of its code alive. None of these calls allocates.
    unsafe {
        lua.exec_raw::<()>(&chunk, |state| closure = sconce_raw_pop(state))?;
        let mut pending = vec![sconce_raw_code(closure)];
        while let Some(code) = pending.pop() {
            let Label { serial, role, stamp, subject, tables } = labels.next().unwrap_or_default();
            sconce_raw_label(
                code,
                serial,
                Traces { stamp, role, subject, ran: 0, watched: [0; 2] },
                tables.as_ptr(),
                tables.len(),
            );
            pending
                .extend((0..sconce_raw_countparts(code)).rev().map(|inner| sconce_raw_part(lua.state(), code, inner)));
        }
    }
    Ok(chunk)
}

/// The innermost few calls that led to a binding's. Each is a function's serial number with the place of the call in its
/// code or, if `counted`, with how many of its calls come before that one.
pub fn callers(call: &crate::engine::api::Call, counted: bool) -> [[u32; 2]; 6] {
    let mut callers = [[0; 2]; 6];
    // SAFETY: a binding is running, and there is room for that many.
    unsafe { sconce_raw_callers(call.lua.state(), callers.as_mut_ptr(), callers.len() as c_int, counted.into()) };
    callers
}

#[expect(clippy::undocumented_unsafe_blocks, reason = "the type has the one reason")]
impl<'h> Heap<'h> {
    pub fn code(&self, closure: Raw<'h>) -> Raw<'h> {
        unsafe { sconce_raw_code(closure.of(Kind::Closure)) }
    }

    pub fn about(&self, code: Raw<'h>) -> About {
        unsafe { sconce_raw_about(code.of(Kind::Code)) }
    }

    pub fn begin_play(&self) {
        unsafe { sconce_raw_beginplay(self.state) }
    }

    /// Has one function count as having run whenever another has.
    pub fn inherit_runs(&self, code: Raw<'h>, from: Raw<'h>) {
        unsafe { sconce_raw_markran(code.of(Kind::Code), self.about(from).ran) }
    }

    /// The name of each upvalue, and whether it is a spare.
    pub fn upvalues(&self, code: Raw<'h>) -> Vec<(&'h [u8], bool)> {
        let upvalue = |index| {
            let mut is_spare = 0;
            (self.bytes(unsafe { sconce_raw_upvalue(code, index, &mut is_spare) }), is_spare != 0)
        };
        (0..self.about(code).upvalues).map(upvalue).collect()
    }

    /// Some code and all that is inside it, in the order of the source.
    pub fn nested(&self, code: Raw<'h>) -> Vec<Raw<'h>> {
        let (mut all, mut pending) = (Vec::new(), vec![code.of(Kind::Code)]);
        while let Some(code) = pending.pop() {
            all.push(code);
            pending.extend((0..self.count_parts(code)).rev().map(|inner| self.part(code, inner)));
        }
        all
    }

    /// In the order of their closing brackets.
    pub fn calls(&self, code: Raw<'h>) -> Vec<Call> {
        let call = |(pc, about): (Raw, Raw)| Call {
            pc: pc.bits() as i32,
            register: about.bits() as usize & 0xff,
            results: (about.bits() >> 8) as i32 - 1,
        };
        visited(|visit, list| unsafe { sconce_raw_calls(code.of(Kind::Code), visit, list) })
            .into_iter()
            .map(call)
            .collect()
    }

    /// The name of the local in each register, at an instruction. A loop's own start with a bracket.
    pub fn locals(&self, code: Raw<'h>, pc: i32) -> Vec<&'h [u8]> {
        let locals = visited(|visit, list| unsafe { sconce_raw_locals(code.of(Kind::Code), pc, visit, list) });
        locals.into_iter().map(|(name, _)| self.bytes(name)).collect()
    }

    /// Whether a call that is anywhere in one could go on in the other. Constants and lines may differ.
    pub fn have_same_instructions(&self, one: Raw<'h>, other: Raw<'h>) -> bool {
        unsafe { sconce_raw_sameinstructions(one.of(Kind::Code), other.of(Kind::Code)) != 0 }
    }

    pub fn dump(&self, code: Raw<'h>) -> Vec<u8> {
        unsafe extern "C" fn write(_: *mut lua_State, bytes: *const u8, length: usize, dump: *mut c_void) -> c_int {
            unsafe { (*dump.cast::<Vec<u8>>()).extend(std::slice::from_raw_parts(bytes, length)) };
            0
        }
        let mut dump = Vec::new();
        unsafe { sconce_raw_dump(self.state, code.of(Kind::Code), write, (&raw mut dump).cast()) };
        dump
    }

    /// From what [`Heap::dump`] has given, in any heap.
    pub fn undump(&self, dump: &[u8]) -> Raw<'h> {
        let chunk = self.runtime.lua.load(dump).set_mode(ChunkMode::Binary).into_function();
        self.code(self.raw(&Value::Function(chunk.expect("Lua reads its own dumps"))))
    }

    /// Each cell that it uses must be set before a script can reach it.
    pub fn new_closure(&self, code: Raw<'h>) -> Raw<'h> {
        unsafe { sconce_raw_newclosure(self.state, code.of(Kind::Code)) }
    }

    /// Gives closures other code, with a cell for each of its upvalues, and leaves each the same value to a script. No
    /// call of one may be under way, unless it is then rewritten.
    ///
    /// One that needs more room is replaced throughout the heap, so none of their addresses may be used again.
    pub fn recode<'c>(&self, changes: impl IntoIterator<Item = (Raw<'h>, Raw<'h>, &'c [Raw<'h>])>)
    where
        'h: 'c,
    {
        let outgrows = |(closure, code, cells): (Raw<'h>, Raw<'h>, &[Raw])| {
            assert_eq!(cells.len(), self.about(code).upvalues as usize);
            let has_outgrown =
                unsafe { sconce_raw_recode(self.state, closure.of(Kind::Closure), code, cells.as_ptr()) };
            (has_outgrown != 0).then_some(closure)
        };
        let outgrown: Vec<Raw> = changes.into_iter().filter_map(outgrows).collect();
        if !outgrown.is_empty() {
            unsafe { sconce_raw_forward(self.state, outgrown.as_ptr(), outgrown.len()) }
        }
    }
}
