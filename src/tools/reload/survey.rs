//! Where each definition had put its value before the reload.
//!
//! Most edits touch few statements of the files that were not edited, so those are surveyed only when asked about.

use std::collections::HashMap;

use mlua::{Result, Value};

use super::journal::{Place, Spot};
use super::places::When;
use super::session::{File, Position, Session};
use super::syntax::Path;

impl Session<'_> {
    /// Surveys the edited files, before any of their statements runs.
    pub fn survey(&self) -> Result<()> {
        for (index, file) in self.files.iter().enumerate().filter(|(_, file)| file.is_edited()) {
            for old in 0..file.old.ids.statements.len() {
                self.old_places((index, old))?;
            }
            self.record_newly_reused(index)?;
        }
        Ok(())
    }

    /// The place of each of a statement's targets, or `None` if it never ran.
    pub fn old_places(&self, position: Position) -> Result<Option<Vec<Option<Place>>>> {
        if let Some(places) = self.surveyed.borrow().get(&position) {
            return Ok(Some(places.clone()));
        }
        let (file, old) = (&self.files[position.0], position.1);
        let id = Value::Integer(file.old.ids.statements[old].into());
        if self.journal.original(&Place::field(&file.chunk.records("finished")?, id))?.is_nil() {
            return Ok(None);
        }
        let paths = file.old.outline.statements[old].targets().iter().map(|target| target.path.as_ref());
        let places = paths.map(|path| path.map_or(Ok(None), |path| self.old_place(file, old, path)));
        let places: Vec<Option<Place>> = places.collect::<Result<_>>()?;
        self.surveyed.borrow_mut().insert(position, places.clone());
        Ok(Some(places))
    }

    pub fn old_place(&self, file: &File, statement: usize, path: &Path) -> Result<Option<Place>> {
        let (site, variable) = (file.before(), path.variable());
        if !path.is_variable()
            && site.version.is_reset_after(&variable, statement)
            && let Some(value) = self.earlier_value(site, &variable, statement)?
            && let Some(place) = self.place(site, &variable, When::BeforeReload)?
        {
            return self.place(site, path, When::With(&place, &value));
        }
        self.place(site, path, When::BeforeReload)
    }

    /// The statements, still in the source, that gave a place a value.
    pub fn definers(&self, place: &Place) -> Result<&[Position]> {
        if self.definers.get().is_none() {
            let _ = self.definers.set(self.find_definers()?);
        }
        Ok(self.definers.get().and_then(|all| all.get(&place.spot())).map_or(&[], Vec::as_slice))
    }

    fn find_definers(&self) -> Result<HashMap<Spot, Vec<Position>>> {
        let mut definers: HashMap<Spot, Vec<Position>> = HashMap::new();
        for (index, file) in self.files.iter().enumerate() {
            let kept = file.pairing.statements.iter().flatten().map(|found| found.old);
            for old in kept.filter(|old| file.old.outline.statements[*old].defined_paths().next().is_some()) {
                for place in self.old_places((index, old))?.into_iter().flatten().flatten() {
                    definers.entry(place.spot()).or_default().push((index, old));
                }
            }
        }
        Ok(definers)
    }

    /// A variable with one definition has no recorded value. When it gains a second, its live value will do.
    fn record_newly_reused(&self, index: usize) -> Result<()> {
        let file = &self.files[index];
        for &statement in file.new.reused.values().flatten() {
            if let Some(found) = file.pairing.statements[statement]
                && self.recorded_value(file.after(), statement)?.is_none()
                && let Some([Some(place)]) = self.old_places((index, found.old))?.as_deref()
            {
                self.record_value(file, statement, &place.get()?)?;
            }
        }
        Ok(())
    }
}
