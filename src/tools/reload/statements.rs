//! Visits every file-level statement in the order of the first run, and runs those that have to.

use std::ops::ControlFlow::{self, Break, Continue};

use mlua::{MultiValue, Result, Value};

use super::journal::{Identity, Place};
use super::session::{File, Session};
use super::syntax::emit::Fragment;
use super::syntax::pairing::Counterpart;
use super::syntax::{Action, Code, Constructor, Key, Path, Root, Statement, Usage};

/// A statement of the new source.
#[derive(Clone, Copy)]
pub struct Step<'a> {
    pub file_index: usize,
    pub file: &'a File,
    pub index: usize,
    pub statement: &'a Statement,
    /// What it was, if that has run.
    pub counterpart: Option<Counterpart>,
}

impl Step<'_> {
    pub fn is_new_or_edited(&self) -> bool {
        self.counterpart.is_none_or(|found| found.edited)
    }
}

impl Session<'_> {
    pub fn visit_files(&self) -> Result<()> {
        (0..self.files.len()).try_for_each(|file| self.visit_file(file))
    }

    fn visit_file(&self, file_index: usize) -> Result<()> {
        let file = &self.files[file_index];
        if !self.visited.borrow_mut().insert(file_index) {
            return Ok(());
        }
        let finished = file.chunk.records("finished")?;
        let chunk_counts: Vec<Option<usize>> =
            file.old.ids.statements.iter().map(|id| finished.raw_get(*id)).collect::<Result<_>>()?;
        let stop = chunk_counts.iter().position(Option::is_none);
        if stop.is_some_and(|stop| !file.old.outline.statements[..=stop].iter().any(|each| each.may_return)) {
            return Ok(()); // An error ended its run, and `require` will run it afresh.
        }

        let mut loaded = file.chunk.serial + 1;
        let mut has_written = false;
        for (index, statement) in file.new.outline.statements.iter().enumerate() {
            let found = file.pairing.statements[index];
            let returned_here =
                found.is_some_and(|found| Some(found.old) == stop && !found.edited) && statement.may_return;
            let count = found.and_then(|found| chunk_counts[found.old]);
            if let Some(count) = count.filter(|count| *count > loaded && found.is_some_and(|found| !found.moved)) {
                let inside = |other: &usize| (loaded..count).contains(&self.files[*other].chunk.serial);
                (0..self.files.len()).filter(inside).try_for_each(|other| self.visit_file(other))?;
                loaded = count;
            }
            if file.is_edited() || matches!(statement.action, Action::Return) {
                self.visit_required_files(statement)?;
            }

            let counterpart = found.filter(|_| count.is_some() || returned_here);
            let step = Step { file_index, file, index, statement, counterpart };
            let writes = self.journal.length();
            let is_affected = file.is_edited() || has_written || self.may_be_affected(step);
            if is_affected && self.visit(step)?.is_break() || returned_here {
                break;
            }
            has_written |= self.journal.length() > writes;
            if count.is_none() {
                let id = Value::Integer(file.new.ids.statements[index].into());
                self.journal.put(&Place::field(&finished, id), &Value::Integer(0))?;
            }
            if matches!(statement.action, Action::Return) {
                break;
            }
        }
        Ok(())
    }

    /// A `require` that is new may name a module that was first loaded later on.
    fn visit_required_files(&self, statement: &Statement) -> Result<()> {
        for read in &statement.code.reads {
            if let Root::Module(name) = &read.path.root
                && let Some(file) = self.module_file(name)
            {
                self.visit_file(file)?;
            }
        }
        Ok(())
    }

    /// A quick test, by names alone, for a statement in a file that was not edited and whose locals have not changed.
    fn may_be_affected(&self, Step { file, statement, .. }: Step) -> bool {
        let in_key = |key: &Key| match key {
            Key::String(name) => self.journal.has_changed_key(&Identity::String(name.clone())),
            Key::Integer(index) => self.journal.has_changed_key(&Identity::Integer(*index)),
            Key::Path(_) | Key::Computed(_) => true,
        };
        let in_path = |path: &Path| {
            path.keys.iter().any(in_key) || matches!(path.root, Root::Module(_)) && self.has_changed_module.get()
        };
        let in_code = |code: &Code| code.reads.iter().any(|read| read.usage == Usage::Contents || in_path(&read.path));
        let in_table =
            |table: &Constructor| table.values().any(in_code) || table.fields.iter().any(|field| in_key(&field.key));
        let outline = &file.new.outline;
        self.journal.has_changes()
            && (in_code(&statement.code)
                || statement.defined_paths().any(in_path)
                || outline.tables[outline.tables_in(&statement.code.span)].iter().any(in_table))
    }

    fn visit(&self, step: Step) -> Result<ControlFlow<()>> {
        let rewound = self.rewind(step.file.after(), step.index, step.is_new_or_edited())?;
        self.patch_tables(step.file, &step.statement.code)?;
        let (mut flow, mut assigned) = (Continue(()), false);
        match step.statement.action {
            Action::Assign { .. } => assigned = self.visit_assignment(step, &rewound)?,
            Action::Return => self.visit_return(step)?,
            Action::Other if !step.is_new_or_edited() => {
                // It never follows, but the author is told if it would have.
                self.follows(step.file.after(), &step.statement.code)?;
            }
            Action::Other if step.file.is_latest => flow = self.run_statement(step)?,
            Action::Other => {}
        }
        for each in rewound {
            if !(assigned && step.statement.defined_paths().any(|path| *path == each.variable)) {
                self.journal.put(&each.place, &each.live)?;
            }
        }
        Ok(flow)
    }

    fn run_statement(&self, step: Step) -> Result<ControlFlow<()>> {
        let Step { file, statement, .. } = step;
        for local in &statement.writes {
            self.journal.expect_write(&Place::cell(file.chunk.cell(self.kit, file.new.ids.locals[*local])?))?;
        }
        file.chunk.recorder()?.raw_set("returned", false)?;
        self.run(file.after(), &statement.code.span, Fragment::Statement, Value::Nil)?;
        Ok(if file.chunk.recorder()?.raw_get("returned")? { Break(()) } else { Continue(()) })
    }

    /// A module's value is what `require` gives from now on.
    fn visit_return(&self, step: Step) -> Result<()> {
        let Step { file, statement, .. } = step;
        if !step.is_new_or_edited() && !self.follows(file.after(), &statement.code)? {
            return Ok(());
        }
        let value = first(self.evaluate(file, file.after(), &statement.code, &Value::Nil)?);
        self.has_changed_module.set(true);
        let value = if value.is_nil() { Value::Boolean(true) } else { value };
        self.module_places(step.file_index)?.iter().try_for_each(|place| self.write(place, &value))
    }
}

pub fn first(mut values: MultiValue) -> Value {
    values.pop_front().unwrap_or(Value::Nil)
}
