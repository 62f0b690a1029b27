//! The writes that a reload makes: kept to be undone, and to tell which values changed.

use std::cell::{Cell, RefCell};
use std::collections::{HashMap, HashSet};

use mlua::{Function, Result, Table, Value};

use super::chunk::Kit;

/// A field of a table or userdata, or a cell with no key.
#[derive(Clone)]
pub struct Place {
    pub holder: Value,
    pub key: Value,
}

/// What tells one value from another, as raw equality does.
#[derive(Clone, PartialEq, Eq, Hash)]
pub enum Identity {
    Nil,
    Boolean(bool),
    Integer(i64),
    Float(u64),
    String(Vec<u8>),
    Object(usize),
}

/// A place as a key for Rust's maps. Whoever keeps one must keep its holder alive.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Spot(usize, pub Identity);

pub fn identity(value: &Value) -> Identity {
    match value {
        Value::Nil => Identity::Nil,
        Value::Boolean(boolean) => Identity::Boolean(*boolean),
        Value::Integer(integer) => Identity::Integer(*integer),
        Value::Number(float) => Identity::Float(float.to_bits()),
        Value::String(string) => Identity::String(string.as_bytes().to_vec()),
        object => Identity::Object(object.to_pointer().addr()),
    }
}

pub fn same(a: &Value, b: &Value) -> bool {
    identity(a) == identity(b)
}

impl Place {
    pub fn field(table: &Table, key: Value) -> Self {
        Self { holder: Value::Table(table.clone()), key }
    }

    pub fn cell(cell: Function) -> Self {
        Self { holder: Value::Function(cell), key: Value::Nil }
    }

    pub fn spot(&self) -> Spot {
        let key = match self.key {
            Value::Number(float) if float as i64 as f64 == float => Identity::Integer(float as i64),
            _ => identity(&self.key),
        };
        Spot(self.holder.to_pointer().addr(), key)
    }
}

/// How a place came to change.
#[derive(Clone, Copy, PartialEq)]
pub enum Change {
    Defined,
    /// By a statement such as `n = n + 1`, from what play had made of it.
    Accumulated,
}

pub struct Journal {
    /// Three slots for each write; see `recorder.lua`.
    entries: Table,
    get: Function,
    note: Function,
    put: Function,
    undo: Function,
    reset: Function,
    /// How many slots of `entries` have been looked at.
    seen: Cell<usize>,
    /// The slot that has the value from before the reload.
    originals: RefCell<HashMap<Spot, usize>>,
    changes: RefCell<HashMap<Spot, Change>>,
    /// The addresses of tables that gained or lost a key.
    reshaped: RefCell<HashSet<usize>>,
    metatables: RefCell<Vec<(Table, Option<Table>)>>,
}

impl Journal {
    pub fn new(kit: &Kit) -> Result<Self> {
        Ok(Self {
            entries: kit.lua_side.raw_get("journal")?,
            get: kit.function("get")?,
            note: kit.function("note")?,
            put: kit.function("put")?,
            undo: kit.function("undo")?,
            reset: kit.function("newJournal")?,
            seen: Cell::new(0),
            originals: RefCell::default(),
            changes: RefCell::default(),
            reshaped: RefCell::default(),
            metatables: RefCell::default(),
        })
    }

    pub fn get(&self, place: &Place) -> Result<Value> {
        match &place.holder {
            Value::Table(table) => table.raw_get(&place.key),
            holder => self.get.call((holder, &place.key)),
        }
    }

    /// What a place held before the reload.
    pub fn original(&self, place: &Place) -> Result<Value> {
        match self.originals.borrow().get(&place.spot()) {
            Some(slot) => self.entries.raw_get(*slot),
            None => self.get(place),
        }
    }

    /// Writes a value without counting it as a change. Writes that Lua noted must have been taken first.
    pub fn put(&self, place: &Place, value: &Value) -> Result<()> {
        self.put.call::<()>((&place.holder, &place.key, value))?;
        self.next_write().map(drop)
    }

    /// Notes a place that Lua code is about to write, perhaps.
    pub fn expect_write(&self, place: &Place) -> Result<()> {
        self.note.call((&place.holder, &place.key))
    }

    /// Takes the next write that has not been looked at: its place, and the value before it.
    pub fn next_write(&self) -> Result<Option<(Place, Value)>> {
        let at = self.seen.get();
        if at == self.entries.raw_get::<usize>("n")? {
            return Ok(None);
        }
        self.seen.set(at + 3);
        let place =
            Place { holder: self.entries.raw_get(at + 1)?, key: self.entries.raw_get(at + 2)? };
        self.originals.borrow_mut().entry(place.spot()).or_insert(at + 3);
        Ok(Some((place, self.entries.raw_get(at + 3)?)))
    }

    pub fn set_metatable(&self, table: &Table, metatable: Option<Table>) -> Result<()> {
        self.metatables.borrow_mut().push((table.clone(), table.metatable()));
        table.set_metatable(metatable)
    }

    pub fn mark(&self, place: &Place, change: Change) {
        self.changes.borrow_mut().insert(place.spot(), change);
    }

    pub fn unmark(&self, place: &Place) {
        self.changes.borrow_mut().remove(&place.spot());
    }

    pub fn mark_reshaped(&self, table: &Value) {
        self.reshaped.borrow_mut().insert(table.to_pointer().addr());
    }

    pub fn change(&self, place: &Place) -> Option<Change> {
        self.changes.borrow().get(&place.spot()).copied()
    }

    pub fn is_reshaped(&self, table: &Value) -> bool {
        self.reshaped.borrow().contains(&table.to_pointer().addr())
    }

    /// Whether anything has changed so far. Most reloads change only functions, and skip much work by this.
    pub fn has_changes(&self) -> bool {
        !self.changes.borrow().is_empty()
    }

    pub fn undo(&self) -> Result<()> {
        self.metatables
            .take()
            .into_iter()
            .rev()
            .try_for_each(|(table, metatable)| table.set_metatable(metatable))?;
        self.undo.call(())
    }
}

impl Drop for Journal {
    fn drop(&mut self) {
        if self.reset.call::<()>(()).is_err() {
            // With no memory for a new list, empty this one: the next reload must not undo these writes.
            let _ = self.entries.raw_set("n", 0);
        }
    }
}
