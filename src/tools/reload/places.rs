//! Finds the live place that a path in the source names, writes to it, and tells whether it has changed.

use mlua::{Result, Table, Value};

use super::journal::{Change, Place, same};
use super::session::{File, Session, Site};
use super::syntax::emit::Fragment;
use super::syntax::{Code, Key, Path, Read, Root, Usage};
use crate::engine::project::strip_extension;

/// How many `__index` tables a lookup goes through. The chain may be a cycle.
const MAX_INHERITANCE: usize = 32;

/// Which values a lookup sees.
#[derive(Clone, Copy)]
pub enum When<'a> {
    Now,
    BeforeReload,
    /// As before the reload, but with this variable holding this value.
    With(&'a Place, &'a Value),
}

impl Session<'_> {
    /// The place at the end of a path, if everything on the way is there.
    pub fn place(&self, site: Site, path: &Path, when: When) -> Result<Option<Place>> {
        self.trace(site, path, when, &mut |_| {})
    }

    /// Follows a path, showing `visit` each place that is read on the way to the last.
    fn trace(&self, site: Site, path: &Path, when: When, visit: &mut dyn FnMut(&Place)) -> Result<Option<Place>> {
        let mut place = match &path.root {
            Root::Local(local) => Place::cell(site.chunk.cell(self.kit, site.version.ids.locals[*local])?),
            Root::Module(name) => Place::field(&self.loaded_modules()?, self.module_key(name)?),
        };
        for key in &path.keys {
            let holder = self.read(place, when, visit)?;
            let key = self.key(site, key, when)?;
            if !matches!(holder, Value::Table(_) | Value::UserData(_)) || key.is_nil() {
                return Ok(None);
            }
            place = Place { holder, key };
        }
        Ok(Some(place))
    }

    /// Reads a place as Lua would, but calls no function.
    fn read(&self, mut place: Place, when: When, visit: &mut dyn FnMut(&Place)) -> Result<Value> {
        for _ in 0..MAX_INHERITANCE {
            visit(&place);
            let value = match when {
                When::With(variable, value) if variable.spot() == place.spot() => value.clone(),
                When::Now => place.get()?,
                _ => self.journal.original(&place)?,
            };
            let metatable = place.holder.as_table().filter(|_| value.is_nil()).and_then(Table::metatable);
            match metatable.map(|metatable| metatable.raw_get("__index")).transpose()? {
                Some(parent @ Value::Table(_)) => place.holder = parent,
                _ => return Ok(value),
            }
        }
        Ok(Value::Nil)
    }

    /// The value of a key, or nil if the game's present state gives it none.
    pub fn key(&self, site: Site, key: &Key, when: When) -> Result<Value> {
        Ok(match key {
            Key::String(string) => Value::String(self.lua.create_string(string)?),
            Key::Integer(integer) => Value::Integer(*integer),
            Key::Path(path) => match self.place(site, path, when)? {
                Some(place) => self.read(place, when, &mut |_| {})?,
                None => Value::Nil,
            },
            Key::Computed(span) => {
                let values = self.run(site, span, Fragment::Values { keep: None }, Value::Nil);
                values.ok().and_then(|mut values| values.pop_front()).unwrap_or(Value::Nil)
            }
        })
    }

    pub fn loaded_modules(&self) -> Result<Table> {
        self.lua.named_registry_value("_LOADED")
    }

    /// A module's key in `package.loaded`, which may be spelled with dots or with slashes.
    fn module_key(&self, name: &[u8]) -> Result<Value> {
        let loaded = self.loaded_modules()?;
        let respell = |from, to| name.iter().map(|byte| if *byte == from { to } else { *byte }).collect();
        let spellings = [name.to_vec(), respell(b'/', b'.'), respell(b'.', b'/')];
        for spelling in spellings {
            let key = Value::String(self.lua.create_string(spelling)?);
            if !loaded.raw_get::<Value>(&key)?.is_nil() {
                return Ok(key);
            }
        }
        Ok(Value::String(self.lua.create_string(name)?))
    }

    /// The index of the file that `require` loaded for a name. `package.path` may have led to one in any folder, but
    /// one at the top comes first.
    pub fn module_file(&self, name: &[u8]) -> Option<usize> {
        let path = String::from_utf8_lossy(name).replace('.', "/");
        let endings = [format!("/{path}"), format!("/{path}/init")];
        let rank = |file: &File| {
            let stem = strip_extension(&file.chunk.name, "lua").filter(|_| file.is_latest)?;
            let is_at_top = endings.iter().any(|ending| stem == &ending[1..]);
            (is_at_top || endings.iter().any(|ending| stem.ends_with(ending))).then_some((!is_at_top, stem.len()))
        };
        let ranked = self.files.iter().enumerate().filter_map(|(index, file)| Some((rank(file)?, index)));
        ranked.min().map(|(_, index)| index)
    }

    /// The entries of `package.loaded` that hold what a file returned.
    pub fn module_places(&self, file: usize) -> Result<Vec<Place>> {
        let loaded = self.loaded_modules()?;
        let mut found = Vec::new();
        loaded.for_each(|key: Value, module: Value| {
            let name = key.as_string().map(|name| name.as_bytes().to_vec()).unwrap_or_default();
            if self.module_file(&name) == Some(file) && !same(&module, &self.builtins.raw_get(&key)?) {
                found.push((name.len(), key, module));
            }
            Ok(())
        })?;
        // Both `rules.dice` and `dice` fit `rules/dice.lua`, but the shorter may be some other module's name.
        let own = found.iter().max_by_key(|(length, ..)| *length).map_or(Value::Nil, |(.., module)| module.clone());
        found.retain(|(.., module)| same(module, &own));
        Ok(found.into_iter().map(|(_, key, _)| Place::field(&loaded, key)).collect())
    }

    pub fn has_changed(&self, site: Site, read: &Read) -> Result<bool> {
        let mut changed = false;
        let mut visit = |place: &Place| changed |= self.journal.change(place).is_some();
        let Some(place) = self.trace(site, &read.path, When::Now, &mut visit)? else {
            return Ok(changed);
        };
        let value = self.read(place, When::Now, &mut visit)?;
        Ok(changed || read.usage == Usage::Contents && self.journal.is_reshaped(&value))
    }

    /// Whether unedited code must be computed again, because something that it reads has changed.
    pub fn follows(&self, site: Site, code: &Code) -> Result<bool> {
        self.follows_any(site, code, code.reads.iter())
    }

    pub fn follows_any<'r>(&self, site: Site, code: &Code, reads: impl Iterator<Item = &'r Read>) -> Result<bool> {
        for read in reads.take_while(|_| self.journal.has_changes()) {
            if self.has_changed(site, read)? {
                if code.has_effects {
                    self.note_not_repeated(site, code);
                }
                return Ok(!code.has_effects);
            }
        }
        Ok(false)
    }

    pub fn note_not_repeated(&self, site: Site, code: &Code) {
        let line = site.version.outline.line(&code.span);
        self.note(site.chunk, line, "this uses a value that changed, but it does not run again");
    }

    /// Gives a place a new value, which others may then follow.
    pub fn write(&self, place: &Place, value: &Value) -> Result<()> {
        let before = place.get()?;
        self.journal.put(place, value)?;
        self.wrote(place, &before)
    }

    /// Counts the writes that a fragment made as changes.
    pub fn take_in_writes(&self) -> Result<()> {
        // Passing a write on to subclasses adds to the journal, so that waits until it has all been read.
        let mut to_classes = Vec::new();
        while let Some((place, before)) = self.journal.next_write()? {
            if super::classes::as_class(&place.holder)?.is_some() {
                to_classes.push((place, before));
            } else {
                self.wrote(&place, &before)?;
            }
        }
        to_classes.iter().try_for_each(|(place, before)| self.wrote(place, before))
    }

    fn wrote(&self, place: &Place, before: &Value) -> Result<()> {
        let value = place.get()?;
        // `Enemy = Enemy or {}` and `self.__index = self` change nothing.
        if matches!(value, Value::Table(_) | Value::Function(_)) && same(before, &value) {
            return Ok(());
        }
        self.journal.mark(place, Change::Defined);
        if before.is_nil() != value.is_nil() {
            self.journal.mark_reshaped(&place.holder);
        }
        self.pass_to_subclasses(place, before, &value)
    }
}
