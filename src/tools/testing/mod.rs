//! `sconce test`: running a game's tests, each spec file in a fresh Lua state, and reporting them.
//!
//! What a spec sees is in `api/`.

pub mod api;
pub mod coverage;
pub mod declarations;
mod finding;
mod junit;
mod outcome;
mod schedule;
mod selection;
mod snapshots;
mod unit;

use std::rc::Rc;
use std::time::Duration;

pub use coverage::Coverage;
pub use finding::all_units;
pub use junit::junit_xml;
pub use outcome::{Outcome, Problem, Totals, Verdict};
pub use schedule::{News, run_units};
pub use selection::Selection;
pub use snapshots::Snapshots;
pub use unit::{Bench, Unit, unit_name};
#[cfg(feature = "tools")]
pub use {
    finding::{open_library, spec_files, split_at_specs},
    snapshots::write_in_specs,
};

use crate::engine::api::Runtime;
use crate::engine::game::lifecycle;
use crate::engine::host::Host;
use crate::engine::project::{Files, Project};
use crate::engine::render;
use crate::engine::script::{self, Output, Settings};
use crate::engine::storage::Store;

#[derive(Clone)]
pub struct Options {
    pub seed: i64,
    pub size: Option<(u32, u32)>,
    pub selection: Selection,
    pub timeout: Duration,
    pub coverage: bool,
    pub update_snapshots: bool,
}

impl Default for Options {
    fn default() -> Self {
        let timeout = api::DEFAULT_TIMEOUT;
        Options {
            seed: 1,
            size: None,
            selection: Selection::default(),
            timeout,
            coverage: false,
            update_snapshots: false,
        }
    }
}

/// The outcomes of one spec file, or of the tests in the game's own files.
pub struct Suite {
    pub name: String,
    pub outcomes: Vec<Outcome>,
}

#[derive(Default)]
pub struct Results<'a> {
    pub suites: Vec<&'a Suite>,
    pub coverage: Coverage,
}

impl<'a> Results<'a> {
    pub fn of(units: impl IntoIterator<Item = &'a Unit>) -> Self {
        let mut results = Results::default();
        for unit in units {
            results.suites.push(&unit.suite);
            results.coverage.merge(&unit.coverage);
        }
        results
    }

    pub fn totals(&self) -> Totals {
        Totals::of(self.suites.iter().flat_map(|suite| &suite.outcomes))
    }
}

/// The API of a game that has run none of its code. Its output is captured, and its saves are in memory.
pub fn bare_runtime(project: &Project, settings: Settings, host: Host) -> script::Result<Rc<Runtime>> {
    host.spread.into_iter().for_each(render::spread_with);
    let (files, output) = (Files::new(project.clone(), Store::in_memory(Default::default())), Output::capturing());
    let runtime = Runtime::new(files, settings, output.into(), host.watchdog(), vec![Rc::new(api::install)])?;
    lifecycle::install(&runtime).map(|()| runtime)
}
