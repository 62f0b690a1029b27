//! The writes that a reload makes: kept to be undone, and to tell which values changed.

use std::cell::{Cell, RefCell};
use std::collections::{HashMap, HashSet};

use mlua::{Function, Lua, ObjectLike, Result, Table, Value};

use super::chunk::Kit;
use crate::tools::heap;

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

/// Whether a table keeps a key somewhere else, as the classes of some libraries keep their methods.
fn is_diverted(table: &Table, key: &Value) -> Result<bool> {
    let Some(metatable) = table.metatable() else { return Ok(false) };
    Ok(!metatable.raw_get::<Value>("__newindex")?.is_nil() && table.raw_get::<Value>(key)?.is_nil())
}

impl Place {
    pub fn field(table: &Table, key: Value) -> Self {
        Self { holder: Value::Table(table.clone()), key }
    }

    pub fn cell(cell: Function) -> Self {
        Self { holder: Value::Function(cell), key: Value::Nil }
    }

    pub fn get(&self) -> Result<Value> {
        match &self.holder {
            Value::Table(table) if is_diverted(table, &self.key)? => table.get(&self.key).or(Ok(Value::Nil)),
            Value::Table(table) => table.raw_get(&self.key),
            Value::UserData(object) => object.get(&self.key).or(Ok(Value::Nil)),
            Value::Function(cell) => cell.call(()),
            _ => Ok(Value::Nil),
        }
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

/// Runs no Lua of its own to undo, because the watchdog may be what ended the reload, and would stop that too.
pub struct Journal {
    /// Three slots for each write: the holder, the key and the value before. `n` counts the slots.
    entries: Table,
    lua_side: Table,
    set_cell: Function,
    /// How many slots of `entries` have been looked at.
    seen: Cell<usize>,
    /// The slot that has the value from before the reload.
    originals: RefCell<HashMap<Spot, usize>>,
    changes: RefCell<HashMap<Spot, Change>>,
    /// The keys of all places that have changed; nil for a cell.
    changed_keys: RefCell<HashSet<Identity>>,
    /// The addresses of tables that gained or lost a key.
    reshaped: RefCell<HashSet<usize>>,
    metatables: RefCell<Vec<(Table, Option<Table>)>>,
}

/// Adds what a place holds to a journal's entries.
pub fn note(entries: &Table, place: &Place) -> Result<()> {
    let at: usize = entries.raw_get("n")?;
    entries.raw_set(at + 1, &place.holder)?;
    entries.raw_set(at + 2, &place.key)?;
    entries.raw_set(at + 3, place.get()?)?;
    entries.raw_set("n", at + 3)
}

impl Journal {
    pub fn new(lua: &Lua, kit: &Kit) -> Result<Self> {
        let entries = lua.create_table_from([("n", 0)])?;
        kit.lua_side()?.raw_set("journal", &entries)?;
        Ok(Self {
            entries,
            lua_side: kit.lua_side()?,
            set_cell: heap::cell_setter(lua)?,
            seen: Cell::new(0),
            originals: RefCell::default(),
            changes: RefCell::default(),
            changed_keys: RefCell::default(),
            reshaped: RefCell::default(),
            metatables: RefCell::default(),
        })
    }

    fn store(&self, Place { holder, key }: &Place, value: &Value) -> Result<()> {
        match holder {
            Value::Table(table) if is_diverted(table, key)? && table.set(key, value).is_ok() => Ok(()),
            Value::Table(table) => table.raw_set(key, value),
            // A field that refuses a value cannot have been given another.
            Value::UserData(object) => object.set(key, value).or(Ok(())),
            cell => self.set_cell.call((cell, value)),
        }
    }

    /// What a place held before the reload.
    pub fn original(&self, place: &Place) -> Result<Value> {
        match self.originals.borrow().get(&place.spot()) {
            Some(slot) => self.entries.raw_get(*slot),
            None => place.get(),
        }
    }

    /// Writes a value without counting it as a change. Writes that Lua noted must have been taken first.
    pub fn put(&self, place: &Place, value: &Value) -> Result<()> {
        note(&self.entries, place)?;
        self.store(place, value)?;
        self.next_write().map(drop)
    }

    /// Notes a place that Lua code is about to write, perhaps.
    pub fn expect_write(&self, place: &Place) -> Result<()> {
        note(&self.entries, place)
    }

    /// Takes the next write that has not been looked at: its place, and the value before it.
    pub fn next_write(&self) -> Result<Option<(Place, Value)>> {
        let at = self.seen.get();
        if at == self.entries.raw_get::<usize>("n")? {
            return Ok(None);
        }
        self.seen.set(at + 3);
        let place = self.place_at(at)?;
        self.originals.borrow_mut().entry(place.spot()).or_insert(at + 3);
        Ok(Some((place, self.entries.raw_get(at + 3)?)))
    }

    fn place_at(&self, at: usize) -> Result<Place> {
        Ok(Place { holder: self.entries.raw_get(at + 1)?, key: self.entries.raw_get(at + 2)? })
    }

    pub fn set_metatable(&self, table: &Table, metatable: Option<Table>) -> Result<()> {
        self.metatables.borrow_mut().push((table.clone(), table.metatable()));
        table.set_metatable(metatable)
    }

    pub fn mark(&self, place: &Place, change: Change) {
        self.changed_keys.borrow_mut().insert(place.spot().1);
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

    pub fn has_changed_key(&self, key: &Identity) -> bool {
        self.changed_keys.borrow().contains(key)
    }

    /// Grows with every write.
    pub fn length(&self) -> usize {
        self.seen.get()
    }

    pub fn is_reshaped(&self, table: &Value) -> bool {
        self.reshaped.borrow().contains(&table.to_pointer().addr())
    }

    /// Whether anything has changed so far. Most reloads change only functions, and skip much work by this.
    pub fn has_changes(&self) -> bool {
        !self.changes.borrow().is_empty()
    }

    pub fn undo(&self) -> Result<()> {
        self.metatables.take().into_iter().rev().try_for_each(|(table, metatable)| table.set_metatable(metatable))?;
        for at in (0..self.entries.raw_get::<usize>("n")?).step_by(3).rev() {
            self.store(&self.place_at(at)?, &self.entries.raw_get(at + 3)?)?;
        }
        Ok(())
    }
}

impl Drop for Journal {
    fn drop(&mut self) {
        let _ = self.lua_side.raw_set("journal", Value::Nil);
    }
}
