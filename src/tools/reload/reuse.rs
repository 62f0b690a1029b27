//! Variables that file-level code assigns more than once, as in `m = { ... }; m.level = 2; m = { ... }`.
//!
//! A statement between two assignments meant the earlier value, so that is recorded, and put back while it is visited.

use mlua::{Result, Table, Value};

use super::chunk::Version;
use super::journal::Place;
use super::places::When;
use super::session::{File, Session, Site};
use super::syntax::{Action, Constructor, Path};

impl Version {
    fn definitions(&self, variable: &Path) -> &[usize] {
        self.reused.get(variable).map_or(&[], Vec::as_slice)
    }

    /// Whether a later statement gives a variable a value that owes nothing to the one before.
    pub fn is_reset_after(&self, variable: &Path, statement: usize) -> bool {
        let mut later = self.definitions(variable).iter().rev().take_while(|definition| **definition > statement);
        later.any(|definition| !self.outline.statements[*definition].accumulates())
    }
}

/// A variable that has been given an earlier value, and the value that it had.
pub struct Rewound {
    pub variable: Path,
    pub place: Place,
    pub live: Value,
}

impl Session<'_> {
    /// What a statement gave its variable, if that is a reused one.
    pub fn recorded_value(&self, site: Site, statement: usize) -> Result<Option<Value>> {
        let record: Option<Table> = site.chunk.records("values")?.raw_get(site.version.ids.statements[statement])?;
        record.map(|record| record.raw_get(1)).transpose()
    }

    pub fn record_value(&self, file: &File, statement: usize, value: &Value) -> Result<()> {
        let id = Value::Integer(file.new.ids.statements[statement].into());
        let record = Value::Table(self.lua.create_sequence_from([value])?);
        self.journal.put(&Place::field(&file.chunk.records("values")?, id), &record)
    }

    /// What a reused variable held when a statement first ran.
    pub fn earlier_value(&self, site: Site, variable: &Path, statement: usize) -> Result<Option<Value>> {
        let definitions = site.version.definitions(variable);
        match definitions[..definitions.partition_point(|definition| *definition < statement)].last() {
            Some(definition) => self.recorded_value(site, *definition),
            None => Ok(None),
        }
    }

    /// Gives the variables that a statement reads the values that it meant.
    pub fn rewind(&self, site: Site, index: usize, is_edited: bool) -> Result<Vec<Rewound>> {
        let (version, mut rewound) = (site.version, Vec::<Rewound>::new());
        if version.reused.is_empty() {
            return Ok(rewound);
        }
        let statement = &version.outline.statements[index];
        let tables = &version.outline.tables[version.outline.tables_in(&statement.code.span)];
        let in_tables = tables.iter().flat_map(Constructor::values);
        let in_tables = in_tables.flat_map(|code| &code.reads).map(|read| read.path.variable());
        for variable in statement.variables_read().chain(in_tables) {
            let definitions = version.definitions(&variable);
            // An edited `n = n + 1` is an effect, which runs once on the live value.
            let is_computed = matches!(statement.action, Action::Assign { .. })
                && definitions.last().is_some_and(|last| *last >= index)
                && !(is_edited && definitions.binary_search(&index).is_ok());
            if (is_computed || version.is_reset_after(&variable, index))
                && rewound.iter().all(|done| done.variable != variable)
                && let Some(value) = self.earlier_value(site, &variable, index)?
                && let Some(place) = self.place(site, &variable, When::Now)?
            {
                let live = place.get()?;
                self.journal.put(&place, &value)?;
                rewound.push(Rewound { variable, place, live });
            }
        }
        Ok(rewound)
    }
}
