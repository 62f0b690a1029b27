//! Takes away what deleted statements defined.

use mlua::{Result, Value};

use super::classes;
use super::journal::{Place, same};
use super::places::When;
use super::session::{File, Position, Session};
use super::syntax::emit::Id;
use super::syntax::pairing::deleted;
use super::syntax::{Action, Key, Part, Path, Statement};
use crate::tools::heap;

fn deleted_statements(file: &File) -> Vec<usize> {
    deleted(file.old.ids.statements.len(), file.pairing.statements.iter().flatten().map(|found| found.old))
}

/// The index in the new source of the first statement that is kept from after an old one.
fn successor(file: &File, old: usize) -> usize {
    let mut statements = file.pairing.statements.iter();
    statements
        .position(|found| found.is_some_and(|found| !found.moved && found.old > old))
        .unwrap_or(file.pairing.statements.len())
}

/// Whether a new statement with effects stands where a deleted one did, so that the author only edited it.
fn is_rewritten(file: &File, old: usize) -> bool {
    let end = successor(file, old);
    let mut added = (0..end).rev().take_while(|new| file.pairing.statements[*new].is_none());
    added.any(|new| file.new.outline.statements[new].defined_paths().next().is_none())
}

fn only_prints(statement: &Statement) -> bool {
    statement.code.reads.last().and_then(|read| read.path.global_name()).is_some_and(|name| name == b"print")
}

/// Whether the edit added an assignment to a variable inside a function, as when its first value moves to `setup`.
pub fn is_now_set_in_function(file: &File, name: &[u8]) -> bool {
    file.new.outline.assignments_in_functions(name) > file.old.outline.assignments_in_functions(name)
}

impl Session<'_> {
    pub fn delete(&self) -> Result<()> {
        for (index, file) in self.files.iter().enumerate().filter(|(_, file)| file.is_edited()) {
            self.delete_block_functions(file)?;
            // The tables whose definitions are deleted. The objects made from a class still need its methods.
            let mut abandoned = Vec::new();
            for old in deleted_statements(file) {
                let Some(places) = self.old_places((index, old))? else { continue };
                let statement = &file.old.outline.statements[old];
                let is_effect = matches!(statement.action, Action::Other) || places.iter().any(Option::is_none);
                if is_effect || statement.accumulates() {
                    if !self.take_back_insertion(file, old)? && !is_rewritten(file, old) && !only_prints(statement) {
                        self.note_deleted(file, old, "what the statement deleted here did is not undone");
                    }
                    continue;
                }
                for (place, target) in places.iter().flatten().zip(statement.targets()) {
                    if abandoned.iter().any(|table| same(table, &place.holder)) {
                        if classes::as_class(&place.holder)?.is_some() {
                            self.note_deleted(file, old, "objects of the class deleted here keep their old code");
                        }
                        continue;
                    }
                    let is_reused = target.path.as_ref().is_some_and(|path| file.old.reused.contains_key(path));
                    let value = place.get()?;
                    if value.is_table()
                        && !is_reused
                        && (statement.code.has_effects || !statement.code.parts.is_empty())
                    {
                        abandoned.push(value);
                    }
                    self.undefine((index, old), statement, place, target.path.as_ref())?;
                }
            }
        }
        Ok(())
    }

    fn delete_block_functions(&self, file: &File) -> Result<()> {
        for old in deleted(file.old.ids.functions.len(), file.pairing.functions.iter().flatten().copied()) {
            let function = &file.old.outline.functions[old];
            if let Some(path) = &function.block_target
                && let Some(place) = self.place(file.before(), path, When::Now)?
            {
                self.remove(file, Some(Part::Function(old)), &place)?;
            }
        }
        Ok(())
    }

    fn undefine(&self, position: Position, statement: &Statement, place: &Place, path: Option<&Path>) -> Result<()> {
        let file = &self.files[position.0];
        let definers = self.definers(place)?;
        let is_overridden = definers.iter().any(|other| other.0 == position.0 && other.1 > position.1);
        let has_moved = match path.filter(|path| path.is_variable()).and_then(|path| path.keys.last()) {
            Some(Key::String(name)) => is_now_set_in_function(file, name),
            _ => false,
        };
        if is_overridden || has_moved || statement.declares() || definers.is_empty() && place.holder.is_function() {
            return Ok(());
        }
        if self.remove(file, file.old.outline.sole_part(&statement.code), place)? {
            self.vacated.borrow_mut().insert(place.spot());
        }
        Ok(())
    }

    /// Takes away what deleted code put in a place, unless that was a function and play has put another there.
    pub fn remove(&self, file: &File, part: Option<Part>, place: &Place) -> Result<bool> {
        if let Some(Part::Function(function)) = part
            && heap::function_id(self.lua, &place.get()?)? != file.old.ids.functions[function]
        {
            return Ok(false);
        }
        let is_global = same(&place.holder, &Value::Table(self.lua.globals()));
        let fallback = if is_global { self.builtins.raw_get(&place.key)? } else { classes::inherited(place)? };
        self.write(place, &fallback).map(|()| true)
    }

    /// Removes the table or function that a deleted `table.insert(list, ...)` or `list[#list + 1] = ...` added.
    fn take_back_insertion(&self, file: &File, old: usize) -> Result<bool> {
        let outline = &file.old.outline;
        let Some((list, part)) = outline.insertion(&outline.statements[old]) else {
            return Ok(false);
        };
        let Some(place) = self.old_place(file, old, &list)? else { return Ok(false) };
        let Value::Table(list) = place.get()? else { return Ok(false) };
        let is_inserted = |entry: &Value| match part {
            Part::Function(function) => Ok(heap::function_id(self.lua, entry)? == file.old.ids.functions[function]),
            Part::Table(table) => self.was_built_by(file, file.old.ids.tables[table], entry),
        };
        let mut entries: Vec<Value> = (1..=list.raw_len()).map(|index| list.raw_get(index)).collect::<Result<_>>()?;
        for index in 0..entries.len() {
            if is_inserted(&entries[index])? {
                let length = entries.len();
                entries.remove(index);
                return self.write_list(&list, &entries, length).map(|()| true);
            }
        }
        Ok(true)
    }

    fn was_built_by(&self, file: &File, constructor: Id, value: &Value) -> Result<bool> {
        Ok(self.builds(file, constructor)?.iter().any(|build| value.as_table() == Some(&build.table)))
    }

    /// One note for a run of deleted statements, at the line that now follows them.
    fn note_deleted(&self, file: &File, old: usize, text: &str) {
        let statements = &file.new.outline.statements;
        let next = statements.get(successor(file, old)).or(statements.last());
        self.note(&file.chunk, next.map_or(1, |statement| statement.line), text);
    }
}
