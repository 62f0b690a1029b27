//! Keeps classes whole. `class(Base)` copies its base, so later changes to the base have to be passed on.

use mlua::{Result, Table, Value};

use super::journal::{Place, same};
use super::session::Session;
use crate::tools::heap;

/// A class is a table that is its own `__index`.
pub fn as_class(value: &Value) -> Result<Option<&Table>> {
    let Value::Table(table) = value else { return Ok(None) };
    Ok(same(&table.raw_get("__index")?, value).then_some(table))
}

/// What a class would have for a key if it had no definition of its own.
pub fn inherited(place: &Place) -> Result<Value> {
    match as_class(&place.holder)?.map(|class| class.raw_get("_base")).transpose()? {
        Some(Value::Table(base)) if !is_machinery(&place.key) => base.raw_get(&place.key),
        _ => Ok(Value::Nil),
    }
}

/// Whether a key is one that making a class sets, in Sconce's `class` or in the common libraries.
fn is_machinery(key: &Value) -> bool {
    key.as_string().is_some_and(|key| matches!(&key.as_bytes()[..], b"__index" | b"_base" | b"is_a" | b"super"))
}

impl Session<'_> {
    /// Repeats a write to a class in each subclass that had inherited the value before.
    pub fn pass_to_subclasses(&self, place: &Place, before: &Value, value: &Value) -> Result<()> {
        if as_class(&place.holder)?.is_none() || is_machinery(&place.key) || same(before, value) {
            return Ok(());
        }
        if self.subclasses.get().is_none() {
            let _ = self.subclasses.set(heap::subclasses(self.lua)?);
        }
        for subclass in self.subclasses.get().into_iter().flatten() {
            if same(&subclass.raw_get("_base")?, &place.holder) {
                let copy = Place::field(subclass, place.key.clone());
                if same(&copy.get()?, before) && self.definers(&copy)?.is_empty() {
                    self.write(&copy, value)?;
                }
            }
        }
        Ok(())
    }

    /// Makes `class` what the newly made class `fresh` is, keeping its identity and what it defines itself.
    pub fn graft(&self, class: &Table, fresh: Table) -> Result<()> {
        let mut keys = Vec::new();
        for table in [class, &fresh] {
            table.for_each(|key: Value, _: Value| {
                keys.push(key);
                Ok(())
            })?;
        }
        let mut writes = Vec::new();
        for key in keys {
            let place = Place::field(class, key);
            let value = place.get()?;
            let is_own = !value.is_nil() && !is_machinery(&place.key) && !same(&value, &inherited(&place)?);
            if !is_own && self.definers(&place)?.is_empty() {
                writes.push((fresh.raw_get::<Value>(&place.key)?, place));
            }
        }
        self.journal.set_metatable(class, fresh.metatable())?;
        // This also reaches the values in `writes`, and the closures of a library that hold the class.
        heap::redirect(self.lua, [[fresh, class.clone()].map(Value::Table)])?;
        writes.iter().try_for_each(|(value, place)| self.write(place, value))
    }
}
