//! A heap that is standing still, so that any object in it can be read and changed by its address.

use std::ffi::{c_int, c_uint, c_void};
use std::marker::PhantomData;

use mlua::{Result, Value, lua_State};

use crate::engine::api::Runtime;
use crate::engine::script::is_packed_tag;

#[expect(dead_code, reason = "some are made only in C")]
#[repr(C)]
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Kind {
    Nil,
    Boolean,
    Integer,
    Float,
    Pointer,
    CFunction,
    String,
    Table,
    Closure,
    CClosure,
    Userdata,
    Thread,
    /// A variable that closures share.
    Cell,
    /// A function's code, which its closures share.
    Code,
}

/// Any value, or any other object in a heap. Two are equal if they are the same, which two long strings need not be.
#[repr(C)]
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Raw<'h> {
    bits: u64,
    kind: Kind,
    heap: PhantomData<&'h ()>,
}

impl Raw<'_> {
    pub const NIL: Self = Raw { bits: 0, kind: Kind::Nil, heap: PhantomData };

    pub fn integer(number: usize) -> Self {
        Self::plain(Kind::Integer, number as u64)
    }

    /// What another's [`Raw::kind`] and [`Raw::bits`] have given, from any heap.
    ///
    /// # Panics
    /// If that is an object.
    pub fn plain(kind: Kind, bits: u64) -> Self {
        assert!(kind < Kind::String);
        Raw { bits, kind, heap: PhantomData }
    }

    pub fn kind(self) -> Kind {
        self.kind
    }

    /// An object's address, or else the value itself.
    pub fn bits(self) -> u64 {
        self.bits
    }

    pub fn is_nil(self) -> bool {
        self.kind == Kind::Nil
    }

    pub fn found(self) -> Option<Self> {
        Some(self).filter(|raw| !raw.is_nil())
    }

    /// Panics unless it is of this kind.
    pub(super) fn of(self, kind: Kind) -> Self {
        assert_eq!(self.kind, kind);
        self
    }
}

pub(super) type Visit = unsafe extern "C" fn(*mut c_void, Raw, Raw);

unsafe extern "C" {
    fn sconce_raw_push(state: *mut lua_State, raw: Raw);
    fn sconce_raw_pop<'h>(state: *mut lua_State) -> Raw<'h>;
    fn sconce_raw_stop(state: *mut lua_State, pace: *mut [i64; 2]);
    fn sconce_raw_go(state: *mut lua_State, pace: *const [i64; 2]);
    fn sconce_raw_endloading(state: *mut lua_State);
    fn sconce_raw_holdspares(state: *mut lua_State, holds: c_int);
    fn sconce_raw_registry<'h>(state: *mut lua_State) -> Raw<'h>;
    fn sconce_raw_all(state: *mut lua_State, kinds: c_uint, visit: Visit, context: *mut c_void);
    fn sconce_raw_newstring<'h>(state: *mut lua_State, bytes: *const u8, length: usize) -> Raw<'h>;
    fn sconce_raw_newuserdata<'h>(state: *mut lua_State, bytes: *const u8, length: usize) -> Raw<'h>;
    fn sconce_raw_bytes(raw: Raw, length: &mut usize) -> *mut u8;
    fn sconce_raw_newtable<'h>(state: *mut lua_State, entries: c_uint, fields: c_uint) -> Raw<'h>;
    fn sconce_raw_get<'h>(state: *mut lua_State, table: Raw, key: Raw) -> Raw<'h>;
    fn sconce_raw_set(state: *mut lua_State, table: Raw, key: Raw, value: Raw);
    fn sconce_raw_pairs(state: *mut lua_State, table: Raw, visit: Visit, context: *mut c_void);
    fn sconce_raw_metatable<'h>(state: *mut lua_State, raw: Raw) -> Raw<'h>;
    fn sconce_raw_setmetatable(state: *mut lua_State, raw: Raw, metatable: Raw);
    fn sconce_raw_lineage(table: Raw) -> *mut c_uint;
    fn sconce_raw_ascend(state: *mut lua_State, lineage: &mut c_uint, is_first: &mut c_int) -> c_uint;
    fn sconce_descend(state: *mut lua_State, lineage: c_uint, stamp: c_uint) -> c_uint;
    fn sconce_raw_countparts(raw: Raw) -> c_int;
    fn sconce_raw_part<'h>(state: *mut lua_State, raw: Raw, index: c_int) -> Raw<'h>;
    fn sconce_raw_setpart(state: *mut lua_State, raw: Raw, index: c_int, part: Raw);
    fn sconce_raw_newcell<'h>(state: *mut lua_State) -> Raw<'h>;
    fn sconce_raw_cfunction<'h>(closure: Raw) -> Raw<'h>;
    fn sconce_raw_newcclosure<'h>(state: *mut lua_State, function: Raw) -> Raw<'h>;
}

/// The largest number that an instruction has room for.
const MAX_CONSTRUCTOR: u32 = (1 << 25) - 1;

/// A full collection that lets go of no spare upvalue.
pub fn collect_garbage(runtime: &Runtime) -> Result<()> {
    // SAFETY: it only sets a flag in the open state.
    let hold = |holds| unsafe { sconce_raw_holdspares(runtime.lua.state(), holds) };
    hold(1);
    let result = runtime.lua.gc_collect();
    hold(0);
    result
}

/// Collects the pairs that a C function gives to its visitor.
pub(super) fn visited<'h>(walk: impl FnOnce(Visit, *mut c_void)) -> Vec<(Raw<'h>, Raw<'h>)> {
    unsafe extern "C" fn add<'h>(list: *mut c_void, first: Raw<'h>, second: Raw<'h>) {
        // SAFETY: the context is the list below.
        unsafe { (*list.cast::<Vec<(Raw<'h>, Raw<'h>)>>()).push((first, second)) }
    }
    unsafe extern "C" fn visit(list: *mut c_void, first: Raw, second: Raw) {
        // SAFETY: as in `add`.
        unsafe { add(list, first, second) }
    }
    let mut list = Vec::new();
    walk(visit, (&raw mut list).cast());
    list
}

/// While this lasts nothing is collected and no allocation is refused, so every [`Raw`] stays good and no call fails. No
/// script may run meanwhile.
///
/// Each `unsafe` block in its methods rests on that, and on the check of kinds beside it.
pub struct Heap<'h> {
    pub runtime: &'h Runtime,
    pub(super) state: *mut lua_State,
    pace: [i64; 2],
}

impl Drop for Heap<'_> {
    fn drop(&mut self) {
        // SAFETY: `still` stopped the collector, and kept its pace.
        unsafe { sconce_raw_go(self.state, &self.pace) };
        self.runtime.lift_memory_limit(false);
    }
}

#[expect(clippy::undocumented_unsafe_blocks, reason = "the type has the one reason")]
impl<'h> Heap<'h> {
    /// Lua must not be running.
    pub fn still<T>(runtime: &Runtime, work: impl for<'a> FnOnce(&'a Heap<'a>) -> T) -> T {
        let (state, mut pace) = (runtime.lua.state(), [0; 2]);
        runtime.lift_memory_limit(true);
        unsafe {
            sconce_raw_stop(state, &mut pace);
            sconce_raw_endloading(state);
        }
        work(&Heap { runtime, state, pace })
    }

    pub fn raw(&self, value: &Value) -> Raw<'h> {
        let mut raw = Raw::NIL;
        let taken = unsafe { self.runtime.lua.exec_raw::<()>(value, |state| raw = sconce_raw_pop(state)) };
        taken.map(|()| raw).expect("there is room for one value")
    }

    /// A handle that lasts. It cannot be of a cell or of code.
    pub fn value(&self, raw: Raw<'h>) -> Value {
        assert!(raw.kind < Kind::Cell);
        unsafe { self.runtime.lua.exec_raw((), |state| sconce_raw_push(state, raw)) }
            .expect("there is room for one value")
    }

    pub fn registry(&self) -> Raw<'h> {
        unsafe { sconce_raw_registry(self.state) }
    }

    /// Every object of these kinds, garbage included.
    pub fn all(&self, kinds: &[Kind]) -> impl Iterator<Item = Raw<'h>> + use<'h> {
        let kinds = kinds.iter().map(|kind| 1 << *kind as u32).sum();
        visited(|visit, list| unsafe { sconce_raw_all(self.state, kinds, visit, list) }).into_iter().map(|pair| pair.0)
    }

    pub fn string(&self, bytes: impl AsRef<[u8]>) -> Raw<'h> {
        unsafe { sconce_raw_newstring(self.state, bytes.as_ref().as_ptr(), bytes.as_ref().len()) }
    }

    pub fn bytes(&self, string: Raw<'h>) -> &'h [u8] {
        let mut length = 0;
        unsafe { std::slice::from_raw_parts(sconce_raw_bytes(string.of(Kind::String), &mut length), length) }
    }

    /// The words of a vector, a colour or a matrix: the tag of its type, then its numbers. No other userdata has any.
    pub fn packed(&self, userdata: Raw<'h>) -> Option<Vec<u64>> {
        let mut length = 0;
        let start = unsafe { sconce_raw_bytes(userdata.of(Kind::Userdata), &mut length) };
        let is_packed = length >= 8 && is_packed_tag(unsafe { *start.cast() });
        is_packed.then(|| unsafe { std::slice::from_raw_parts(start.cast(), length / 8) }.into())
    }

    /// From what [`Heap::packed`] has given. It has no metatable yet.
    pub fn new_packed(&self, words: &[u64]) -> Raw<'h> {
        unsafe { sconce_raw_newuserdata(self.state, words.as_ptr().cast(), size_of_val(words)) }
    }

    /// Changes one of its numbers, counted from 1.
    pub fn set_component(&self, userdata: Raw<'h>, index: usize, bits: u64) {
        assert!(self.packed(userdata).is_some_and(|words| (1..words.len()).contains(&index)));
        unsafe { sconce_raw_bytes(userdata, &mut 0).cast::<u64>().add(index).write(bits) }
    }

    pub fn new_table(&self, entries: usize, fields: usize) -> Raw<'h> {
        unsafe { sconce_raw_newtable(self.state, entries as c_uint, fields as c_uint) }
    }

    pub fn new_list(&self, entries: &[Raw<'h>], is_weak: bool) -> Raw<'h> {
        let list = self.new_table(entries.len(), 0);
        entries.iter().zip(1..).for_each(|(entry, index)| self.set(list, Raw::integer(index), *entry));
        if is_weak {
            self.set_metatable(list, self.new_table(0, 1));
            self.set(self.metatable(list), self.string("__mode"), self.string("v"));
        }
        list
    }

    /// Gives nil if `table` is none.
    pub fn get(&self, table: Raw<'h>, key: Raw<'h>) -> Raw<'h> {
        if table.kind == Kind::Table { unsafe { sconce_raw_get(self.state, table, key) } } else { Raw::NIL }
    }

    pub fn field(&self, table: Raw<'h>, name: impl AsRef<[u8]>) -> Raw<'h> {
        self.get(table, self.string(name))
    }

    pub fn set(&self, table: Raw<'h>, key: Raw<'h>, value: Raw<'h>) {
        assert!(!(key.is_nil() || key.kind == Kind::Float && f64::from_bits(key.bits).is_nan()));
        unsafe { sconce_raw_set(self.state, table.of(Kind::Table), key, value) }
    }

    pub fn pairs(&self, table: Raw<'h>) -> Vec<(Raw<'h>, Raw<'h>)> {
        visited(|visit, list| unsafe { sconce_raw_pairs(self.state, table.of(Kind::Table), visit, list) })
    }

    /// Of a table, a userdata or a string.
    pub fn metatable(&self, raw: Raw<'h>) -> Raw<'h> {
        unsafe { sconce_raw_metatable(self.state, raw) }
    }

    pub fn set_metatable(&self, raw: Raw<'h>, metatable: Raw<'h>) {
        assert!(matches!((raw.kind, metatable.kind), (Kind::Table | Kind::Userdata, Kind::Table | Kind::Nil)));
        unsafe { sconce_raw_setmetatable(self.state, raw, metatable) }
    }

    /// The same for tables that were made in the same way, and 0 for those that no reloadable code has made or set up.
    pub fn lineage(&self, table: Raw<'h>) -> u32 {
        unsafe { *sconce_raw_lineage(table.of(Kind::Table)) }
    }

    /// What a table's lineage stands for: the number of its constructor or 0, then the stamp of each function that set
    /// it up.
    pub fn makers(&self, table: Raw<'h>) -> Vec<u32> {
        let (mut lineage, mut is_first, mut makers) = (self.lineage(table), 0, Vec::new());
        while is_first == 0 {
            makers.insert(0, unsafe { sconce_raw_ascend(self.state, &mut lineage, &mut is_first) });
        }
        makers
    }

    /// Some reloadable code must have been compiled.
    pub fn set_makers(&self, table: Raw<'h>, makers: &[u32]) {
        let first = makers.first().copied().filter(|first| *first <= MAX_CONSTRUCTOR).unwrap_or(0);
        let descend = |lineage, stamp: &u32| unsafe { sconce_descend(self.state, lineage, *stamp) };
        unsafe { *sconce_raw_lineage(table.of(Kind::Table)) = makers.iter().skip(1).fold(first, descend) }
    }

    /// The parts of a cell are its value; of a closure, its cells, with nil for a spare that has been let go; of a C
    /// closure or a userdata, the values that it keeps; of a thread, its stack; and of code, the code inside it.
    pub fn count_parts(&self, raw: Raw<'h>) -> usize {
        unsafe { sconce_raw_countparts(raw) as usize }
    }

    /// Gives nil if there is no such part.
    pub fn part(&self, raw: Raw<'h>, index: usize) -> Raw<'h> {
        if index < self.count_parts(raw) {
            unsafe { sconce_raw_part(self.state, raw, index as c_int) }
        } else {
            Raw::NIL
        }
    }

    /// A C function trusts the values that it keeps, and a call those that are not its locals.
    pub fn set_part(&self, raw: Raw<'h>, index: usize, part: Raw<'h>) {
        assert!(index < self.count_parts(raw) && raw.kind != Kind::Code);
        assert!(part.is_nil() || (raw.kind == Kind::Closure) == (part.kind == Kind::Cell));
        unsafe { sconce_raw_setpart(self.state, raw, index as c_int, part) }
    }

    pub fn new_cell(&self, value: Raw<'h>) -> Raw<'h> {
        let cell = unsafe { sconce_raw_newcell(self.state) };
        self.set_part(cell, 0, value);
        cell
    }

    pub fn c_function(&self, closure: Raw<'h>) -> Raw<'h> {
        unsafe { sconce_raw_cfunction(closure.of(Kind::CClosure)) }
    }

    /// One with a single part, which must be set before a script can reach it.
    pub fn new_c_closure(&self, function: Raw<'h>) -> Raw<'h> {
        unsafe { sconce_raw_newcclosure(self.state, function.of(Kind::CFunction)) }
    }
}
