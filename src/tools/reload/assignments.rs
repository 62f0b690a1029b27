//! Decides whether a file-level assignment runs, and what its targets hold if it does not.

use mlua::{Result, Value};

use super::classes::as_class;
use super::deletions::is_now_set_in_function;
use super::journal::{Change, Place, same};
use super::places::When;
use super::reuse::Rewound;
use super::session::Session;
use super::statements::Step;
use super::syntax::emit::Fragment;
use super::syntax::{Path, Read, Target};

impl Session<'_> {
    /// Returns whether the assignment ran.
    pub fn visit_assignment(&self, step: Step, rewound: &[Rewound]) -> Result<bool> {
        let Step { file, statement, .. } = step;
        let places = self.target_places(step)?;
        let has_moved = self.carry_over(step, &places)?;
        if statement.code.span.is_empty() {
            self.declare_without_value(step, &places)?;
            return Ok(false);
        }
        let is_definition = statement.targets().iter().all(|target| target.path.is_some());
        let runs = if step.is_new_or_edited() {
            is_definition || file.is_latest
        } else if is_definition && !statement.accumulates() {
            self.follows(file.after(), &statement.code)?
        } else {
            self.effect_follows(step, &places, rewound)?
        };
        if runs {
            self.assign(step, &places)?;
        } else if !has_moved && !statement.accumulates() {
            for place in places.iter().flatten() {
                self.reassert(step, place)?;
            }
        }
        Ok(runs)
    }

    fn target_places(&self, step: Step) -> Result<Vec<Option<Place>>> {
        let place = |target: &Target| match &target.path {
            Some(path) => self.place(step.file.after(), path, When::Now),
            None => Ok(None),
        };
        step.statement.targets().iter().map(place).collect()
    }

    /// When a target is no longer where it was, because it became a local or its table or key changed, its value
    /// goes along. Returns whether any did.
    fn carry_over(&self, step: Step, places: &[Option<Place>]) -> Result<bool> {
        let Some(found) = step.counterpart else { return Ok(false) };
        let old_places = self.old_places((step.file_index, found.old))?.unwrap_or_default();
        let mut has_moved = false;
        for ((old, new), target) in old_places.iter().zip(places).zip(step.statement.targets()) {
            let (Some(old), Some(new), Some(path)) = (old, new, &target.path) else { continue };
            if old.spot() == new.spot() {
                continue;
            }
            has_moved = true;
            self.journal.put(new, &self.journal.original(old)?)?;
            self.journal.unmark(new);
            let is_shared = self.definers(old)?.iter().any(|other| other.0 != step.file_index);
            let is_left_behind = old.holder.is_table() && (path.is_variable() || same(&old.holder, &new.holder));
            // Two keys may have changed places, and the other may be here already.
            let is_taken = !same(&old.get()?, &self.journal.original(old)?);
            if is_left_behind && !is_shared && !is_taken {
                self.journal.put(old, &Value::Nil)?;
            }
        }
        Ok(has_moved)
    }

    /// `local player`, where functions give it its value: it takes over what the game has.
    fn declare_without_value(&self, step: Step, places: &[Option<Place>]) -> Result<()> {
        let Step { file, statement, .. } = step;
        let (Some(Some(place)), [target]) = (places.first(), statement.targets()) else {
            return Ok(());
        };
        let name = file.new.outline.source(&target.span);
        match step.counterpart {
            None if place.get()?.is_nil() && file.old.outline.assignments_in_functions(name) > 0 => {
                self.journal.put(place, &self.lua.globals().raw_get(self.lua.create_string(name)?)?)
            }
            Some(found) if found.edited && !is_now_set_in_function(file, name) => self.write(place, &Value::Nil),
            _ => Ok(()),
        }
    }

    /// An unedited `total = total + BONUS` can follow only if it can start from what `total` was before it.
    fn effect_follows(&self, step: Step, places: &[Option<Place>], rewound: &[Rewound]) -> Result<bool> {
        let (site, code) = (step.file.after(), &step.statement.code);
        let is_own = |read: &&Read| step.statement.defined_paths().any(|path| *path == read.path);
        let start = if let [Some(place)] = places { self.journal.change(place) } else { None };
        if start == Some(Change::Defined) {
            return self.follows(site, code);
        }
        if !self.follows_any(site, code, code.reads.iter().filter(|read| !is_own(read)))? {
            return Ok(false);
        }
        let can_restart = matches!(step.statement.targets(), [Target { path: Some(path), .. }]
            if rewound.iter().any(|each| each.variable == *path));
        if !can_restart {
            self.note_not_repeated(site, code);
        }
        Ok(can_restart)
    }

    /// An unedited definition still overrides those before it, and holds again once those after it are deleted.
    fn reassert(&self, step: Step, place: &Place) -> Result<()> {
        let (site, code) = (step.file.after(), &step.statement.code);
        if self.vacated.borrow().contains(&place.spot()) {
            if let Some(value) = self.recorded_value(site, step.index)? {
                return self.write(place, &value);
            }
            if self.can_repeat(site, code) {
                return self.assign(step, &self.target_places(step)?);
            }
        }
        if self.journal.change(place).is_some() {
            self.write(place, &self.journal.original(place)?)?;
            self.journal.unmark(place);
        }
        Ok(())
    }

    fn assign(&self, step: Step, places: &[Option<Place>]) -> Result<()> {
        let Step { file, statement, .. } = step;
        let current = if let [Some(place)] = places { place.get()? } else { Value::Nil };
        let mut values = self.evaluate(file, file.after(), &statement.code, &current)?;
        if let (Value::Table(class), Some(value)) = (&current, values.front_mut())
            && self.redefines_class(step)
            && let Some(fresh) = as_class(value)?.filter(|fresh| *fresh != class)
        {
            self.graft(class, fresh.clone())?;
            *value = current.clone();
        }
        for (target, place) in statement.targets().iter().zip(places) {
            let value = values.pop_front().unwrap_or(Value::Nil);
            match place {
                // A game's own guard against stray globals does not stop a definition, as `strict` does not.
                Some(place) if target.path.as_ref().is_some_and(Path::is_variable) => self.write(place, &value)?,
                _ => drop(self.run(file.after(), &target.span, Fragment::Target, value.clone())?),
            }
            if let Some(place) = place
                && step.is_new_or_edited()
                && statement.accumulates()
                && self.journal.change(place).is_some()
            {
                self.journal.mark(place, Change::Accumulated);
            }
            if places.len() == 1 && target.path.as_ref().is_some_and(|path| file.new.reused.contains_key(path)) {
                self.record_value(file, step.index, &value)?;
            }
        }
        Ok(())
    }

    /// Whether an edit makes a class where the statement made a class or a table before.
    fn redefines_class(&self, step: Step) -> bool {
        let Step { file, statement, .. } = step;
        let is_reused = statement.defined_paths().any(|path| file.new.reused.contains_key(path));
        let old = step.counterpart.map(|found| &file.old.outline.statements[found.old].code);
        !is_reused
            && file.new.outline.makes_class(&statement.code)
            && old
                .is_some_and(|old| file.old.outline.makes_class(old) || file.old.outline.principal_table(old).is_some())
    }
}
