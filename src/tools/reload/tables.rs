//! Patches the tables that a constructor built, writing only the fields whose source or inputs changed.

use mlua::{Function, MultiValue, Result, Table, Value};

use super::journal::{Identity, Place, same};
use super::places::When;
use super::session::{File, Session, Site};
use super::statements::first;
use super::syntax::emit::{Fragment, Id};
use super::syntax::pairing::{Counterpart, TablePairing, deleted};
use super::syntax::{Code, Constructor, Field, Key, Read, Usage};

/// One table that a constructor built and that is still alive.
pub struct Build {
    pub table: Table,
    /// The list that it started with, and that list's length as `n`.
    pub record: Table,
    /// Holds the locals of the blocks around the constructor.
    block: Option<Function>,
}

/// A constructor in both versions, and which of its values have to be computed.
pub struct Patch<'a> {
    pub file: &'a File,
    pub old: &'a Constructor,
    pub new: &'a Constructor,
    pub pairing: &'a TablePairing,
    fields: Vec<bool>,
    pub entries: Vec<bool>,
}

impl Patch<'_> {
    fn changes_list(&self) -> bool {
        self.old.entries.len() != self.new.entries.len()
            || self.entries.contains(&true)
            || self.pairing.entries.iter().flatten().any(|found| found.moved)
    }

    fn deleted_fields(&self) -> Vec<usize> {
        deleted(self.old.fields.len(), self.pairing.fields.iter().flatten().map(|found| found.old))
    }
}

impl Session<'_> {
    pub fn builds(&self, file: &File, constructor: Id) -> Result<Vec<Build>> {
        let mut builds = Vec::new();
        if let Some(list) = file.chunk.records("builds")?.raw_get::<Option<Table>>(constructor)? {
            for index in 1..=list.raw_len() as i64 {
                let record: Table = list.raw_get(index)?;
                if let Some(table) = record.raw_get("table")? {
                    builds.push(Build { table, record, block: list.raw_get(-index)? });
                }
            }
        }
        Ok(builds)
    }

    /// The values of some code. If its value is a constructor that has built a table, that table is kept.
    pub fn evaluate(&self, file: &File, site: Site, code: &Code, current: &Value) -> Result<MultiValue> {
        if code.span.is_empty() {
            return Ok(MultiValue::new());
        }
        if let Some(table) =
            file.new.outline.principal_table(code).filter(|table| file.pairing.tables[*table].is_some())
        {
            let builds = self.builds(file, file.new.ids.tables[table])?;
            if let Some(build) = builds.iter().find(|build| current.as_table() == Some(&build.table)).or(builds.last())
            {
                return self.run(
                    site,
                    &code.span,
                    Fragment::Values { keep: Some(table) },
                    Value::Table(build.table.clone()),
                );
            }
        }
        self.run(site, &code.span, Fragment::Values { keep: None }, Value::Nil)
    }

    /// Whether computing some code again would only give the value that it gave.
    pub fn can_repeat(&self, site: Site, code: &Code) -> bool {
        !code.has_effects && site.version.outline.tables_in(&code.span).is_empty()
    }

    /// Patches the constructors in a statement, inner ones first, so that no table is built and then patched.
    pub fn patch_tables(&self, file: &File, code: &Code) -> Result<()> {
        let outline = &file.new.outline;
        let mut tables: Vec<usize> = outline.tables_in(&code.span).collect();
        tables.sort_by_key(|table| outline.tables[*table].span.end);
        let values = tables.iter().flat_map(|table| outline.tables[*table].values());
        let has_calls = values.chain([code]).any(|code| code.has_effects && !code.parts.is_empty());
        for table in tables {
            let Some(pairing) = &file.pairing.tables[table] else { continue };
            let (old, new) = (&file.old.outline.tables[pairing.old], &outline.tables[table]);
            let is_stale = |(code, found): (&Code, &Option<Counterpart>)| match found {
                Some(found) if !found.edited => self.follows(file.after(), code),
                _ => Ok(true),
            };
            let fields = new.fields.iter().map(|field| &field.value).zip(&pairing.fields).map(is_stale);
            let entries = new.entries.iter().zip(&pairing.entries).map(is_stale);
            let (fields, entries) = (fields.collect::<Result<_>>()?, entries.collect::<Result<_>>()?);
            self.patch(&Patch { file, old, new, pairing, fields, entries }, file.new.ids.tables[table], has_calls)?;
        }
        Ok(())
    }

    fn patch(&self, patch: &Patch, id: Id, has_calls: bool) -> Result<()> {
        let file = patch.file;
        let changes_list = patch.changes_list();
        let is_changed = changes_list || patch.fields.contains(&true) || !patch.deleted_fields().is_empty();
        let mut is_affected = false;
        for field in patch.new.fields.iter().take_while(|_| self.journal.has_changes()) {
            is_affected |= self.has_key_changed(file.after(), field)? || self.may_be_vacated(field);
        }
        if !is_changed && !is_affected {
            return Ok(());
        }
        if is_changed && has_calls {
            self.collect()?; // A call may have copied what it wanted and dropped the table.
        }
        let builds = self.builds(file, id)?;
        let line = file.new.outline.line(&patch.new.span);
        match file.chunk.records("builds")?.raw_get::<Option<Table>>(id)? {
            Some(list) if list.raw_get("overflowed")? => {
                self.note(
                    &file.chunk,
                    line,
                    format!("only the first {} tables built here were changed", list.raw_len()),
                );
            }
            Some(_) if builds.is_empty() && is_changed => {
                self.note(&file.chunk, line, "the game no longer holds the table that was built here");
            }
            _ => {}
        }
        for build in &builds {
            let block = build.block.as_ref().map(|holder| (&patch.new.block_locals[..], holder));
            let site = Site { block, ..file.after() };
            self.patch_fields(patch, site, &build.table)?;
            if changes_list {
                self.patch_list(patch, site, build)?;
            }
        }
        Ok(())
    }

    fn has_key_changed(&self, site: Site, field: &Field) -> Result<bool> {
        match &field.key {
            Key::Path(path) => self.has_changed(site, &Read { path: path.clone(), usage: Usage::Value }),
            _ => Ok(false),
        }
    }

    fn may_be_vacated(&self, field: &Field) -> bool {
        let Key::String(name) = &field.key else { return false };
        self.vacated.borrow().iter().any(|spot| matches!(&spot.1, Identity::String(key) if key == name))
    }

    fn patch_fields(&self, patch: &Patch, site: Site, table: &Table) -> Result<()> {
        let file = patch.file;
        let old_site = Site { block: site.block, ..file.before() };
        for field in patch.deleted_fields().into_iter().map(|old| &patch.old.fields[old]) {
            let key = self.key(old_site, &field.key, When::BeforeReload)?;
            if !key.is_nil() {
                self.remove(file, file.old.outline.sole_part(&field.value), &Place::field(table, key))?;
            }
        }
        self.move_fields(patch, site, table)?;
        for (field, is_stale) in patch.new.fields.iter().zip(&patch.fields) {
            if !is_stale && !self.may_be_vacated(field) {
                continue;
            }
            let key = match &field.key {
                Key::Computed(span) => first(self.run(site, span, Fragment::Values { keep: None }, Value::Nil)?),
                key => self.key(site, key, When::Now)?,
            };
            if key.is_nil() {
                let line = file.new.outline.line(&field.value.span);
                return Err(mlua::Error::runtime(format!("{}:{line}: table index is nil", file.chunk.name)));
            }
            let place = Place::field(table, key);
            let is_vacated = self.vacated.borrow().contains(&place.spot());
            if *is_stale || is_vacated && self.can_repeat(site, &field.value) {
                let value = first(self.evaluate(file, site, &field.value, &place.get()?)?);
                self.write(&place, &value)?;
            } else if is_vacated {
                self.write(&place, &self.journal.original(&place)?)?;
            }
        }
        Ok(())
    }

    /// Moves the value of `[KEY] = value` when `KEY` has changed.
    fn move_fields(&self, patch: &Patch, site: Site, table: &Table) -> Result<()> {
        let mut moves = Vec::new();
        for (field, found) in patch.new.fields.iter().zip(&patch.pairing.fields) {
            if let Some(found) = found
                && self.has_key_changed(site, field)?
            {
                let from = self.key(patch.file.before(), &patch.old.fields[found.old].key, When::BeforeReload)?;
                let to = self.key(site, &field.key, When::Now)?;
                if !from.is_nil() && !to.is_nil() && !same(&from, &to) {
                    moves.push((table.raw_get::<Value>(&from)?, Place::field(table, from), Place::field(table, to)));
                }
            }
        }
        moves.iter().try_for_each(|(_, from, _)| self.write(from, &Value::Nil))?;
        moves.iter().try_for_each(|(value, _, to)| self.write(to, value))
    }
}
