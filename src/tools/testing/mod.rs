//! `sconce test`: running a game's tests, each spec file in a fresh Lua state, and reporting them.
//!
//! What a spec sees is in `api/`.

pub mod api;
pub mod coverage;
pub mod declarations;
mod junit;
mod outcome;
mod snapshots;
mod unit;

use std::collections::BTreeMap;
use std::rc::Rc;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::mpsc;
use std::time::Duration;

pub use coverage::Coverage;
pub use junit::junit_xml;
pub use outcome::{Outcome, Problem, Totals, Verdict};
pub use snapshots::Snapshots;
#[cfg(feature = "tools")]
pub use {snapshots::write_in_specs, unit::Bench};

use crate::engine::api::Runtime;
use crate::engine::game::lifecycle;
use crate::engine::host::Host;
use crate::engine::project::{Files, GamePath, Layout, Project, Root, Volume};
use crate::engine::script::{self, GAME_STACK, Output, Settings};
use crate::engine::storage::Store;
use crate::engine::{render, text};

#[derive(Clone)]
pub struct Options {
    pub seed: i64,
    pub size: Option<(u32, u32)>,
    pub filter: Option<String>,
    pub timeout: Duration,
    pub coverage: bool,
    pub update_snapshots: bool,
}

impl Default for Options {
    fn default() -> Self {
        let timeout = api::DEFAULT_TIMEOUT;
        Options { seed: 1, size: None, filter: None, timeout, coverage: false, update_snapshots: false }
    }
}

/// The outcomes of one spec file, or of the tests in the game's own files.
pub struct Suite {
    pub name: String,
    pub outcomes: Vec<Outcome>,
}

#[derive(Default)]
pub struct Results {
    pub suites: Vec<Suite>,
    pub coverage: Coverage,
}

impl Results {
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

/// Runs every test, on all cores if the host has several. `finished` gets each suite, in the same order on every run.
pub fn run(project: &Project, options: &Options, host: Host, mut finished: impl FnMut(&Suite)) -> Results {
    let specs = spec_files(project);
    let units: Vec<Option<&GamePath>> = std::iter::once(None).chain(specs.iter().map(Some)).collect();
    let next = AtomicUsize::new(0);
    let (sender, receiver) = mpsc::channel();
    let mut results = Results::default();

    std::thread::scope(|scope| {
        let mut workers = Vec::new();
        for _ in 0..std::thread::available_parallelism().map_or(1, usize::from).min(units.len()) {
            let (sender, next, units) = (sender.clone(), &next, &units);
            let work = move || {
                let mut bench = unit::Bench::new(project, options, host);
                let claimed = std::iter::repeat_with(|| next.fetch_add(1, Ordering::Relaxed));
                for (index, spec) in claimed.map_while(|index| Some((index, *units.get(index)?))) {
                    let _ = sender.send((index, bench.run(spec)));
                }
            };
            if host.spread.is_none() {
                work();
                break;
            }
            let worker = std::thread::Builder::new().stack_size(GAME_STACK).spawn_scoped(scope, work);
            workers.push(worker.expect("a thread can start"));
        }
        drop(sender);

        let mut early = BTreeMap::new();
        let mut game_is_broken = false;
        for (index, unit) in receiver {
            early.insert(index, unit);
            while let Some(mut unit) = early.remove(&results.suites.len()) {
                // Every spec loads the game, but one report that it cannot be loaded is enough.
                if !unit.loaded && std::mem::replace(&mut game_is_broken, true) {
                    unit.suite.outcomes.clear();
                }
                finished(&unit.suite);
                results.suites.push(unit.suite);
                results.coverage.merge(unit.coverage);
            }
        }
        // A scope waits only for its threads' work. Under Wine, a process that exits while a thread is ending can crash.
        for worker in workers {
            worker.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic));
        }
    });
    results
}

/// Those under `spec/`, and then any among the game's own files, which are run only if the game does not load them.
pub fn spec_files(project: &Project) -> Vec<GamePath> {
    let scripts = |volume: &Volume, root: Root, enter: &dyn Fn(&str) -> bool| -> Vec<GamePath> {
        let files = volume.walk(&|path, entry| !entry.name.starts_with('.') && (!entry.is_folder || enter(path)));
        files.iter().map(|file| GamePath::top(root).child(file)).filter(|file| file.extension() == "lua").collect()
    };
    let mut files: Vec<_> = project.specs.iter().flat_map(|specs| scripts(specs, Root::Specs, &|_| true)).collect();
    files.retain(|file| !file.relative().starts_with("support/") || file.stem().ends_with("_spec"));
    if project.layout == Layout::Modules {
        let is_specs = |folder: &str| folder == "spec" && project.folder.as_deref() == project.source.location();
        let is_other_game =
            |folder: &str| project.source.location().is_some_and(|top| Project::is_game(&top.join(folder)));
        let is_own =
            |folder: &str| !is_specs(folder) && !folder.ends_with("/lib") && folder != "lib" && !is_other_game(folder);
        let has_tests = |file: &GamePath| {
            let source = text::lossy_lines(&project.source.read(file.relative()).unwrap_or_default()).into_bytes();
            declarations::uses_framework(&source)
                || declarations::is_named_as_spec(file) && !declarations::test_functions(&source).is_empty()
        };
        files.extend(scripts(&project.source, Root::Project, &is_own).into_iter().filter(has_tests));
    }
    files
}
