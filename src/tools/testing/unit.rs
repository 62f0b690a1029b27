//! Running one spec file, or the game's own tests, in a Lua state that has nothing in it but the API.

use std::io::IsTerminal;
use std::rc::Rc;
use std::time::Instant;

#[cfg(feature = "tools")]
use super::api::busted::Style;
use super::api::{Listener, runner, tests};
use super::{Coverage, Options, Outcome, Snapshots, Suite, coverage, declarations};
use crate::engine::api::{Api, Runtime, World};
use crate::engine::game::lifecycle;
use crate::engine::host::Host;
use crate::engine::project::{GamePath, Layout, Project, Reading, Root};
use crate::engine::script::{Fault, Mode, Result, Settings, Snapshot, loader};

pub struct Unit {
    pub suite: Suite,
    pub coverage: Coverage,
    /// Whether the game's top-level code ran.
    pub loaded: bool,
    /// The files that it read. There are none if it could not begin.
    pub reading: Option<Reading>,
}

/// Runs units one after another. Each starts from a snapshot, which is far quicker than installing the API again.
pub struct Bench<'a> {
    project: &'a Project,
    options: &'a Options,
    host: Host,
    prepared: Option<(Rc<Runtime>, Snapshot<World>)>,
}

impl<'a> Bench<'a> {
    pub fn new(project: &'a Project, options: &'a Options, host: Host) -> Self {
        Bench { project, options, host, prepared: None }
    }

    pub fn run(&mut self, spec: Option<&GamePath>) -> Unit {
        self.run_heard(spec, None)
    }

    /// The listener hears the first of the unit's outcomes, in order. An error that ends the unit is not among them.
    pub fn run_heard(&mut self, spec: Option<&GamePath>, listener: Option<Listener>) -> Unit {
        let name = unit_name(spec);
        let (mut outcomes, mut output, mut loaded, mut reading) = (Vec::new(), String::new(), false, None);
        let result = self.fresh_runtime(&name).and_then(|runtime| {
            tests(&runtime).borrow_mut().spec = spec.map(GamePath::to_string);
            if self.options.coverage {
                coverage::begin(&runtime, spec.is_none());
            }
            let result = if is_library(self.project) { Ok(()) } else { lifecycle::load(&runtime) };
            loaded = result.is_ok();
            let result = result.and_then(|()| {
                begin(&runtime, spec.is_some(), listener);
                run_tests(&runtime, spec)
            });
            outcomes = std::mem::take(&mut tests(&runtime).borrow_mut().outcomes);
            tests(&runtime).borrow_mut().listener = None;
            (output, reading) = (runtime.output.take_captured(), Some(runtime.files.reading()));
            result
        });
        if let Err(fault) = result {
            let what = if loaded { "(running the tests)" } else { "(loading the game)" };
            outcomes.push(Outcome::error(what, fault.into_script_error(), output));
        }
        Unit { suite: Suite { name, outcomes }, coverage: coverage::end(), loaded, reading }
    }

    /// The one that the units run in, as they find it.
    pub fn runtime(&mut self) -> Result<Rc<Runtime>> {
        let prepared = self.prepared.take().map_or_else(|| self.prepare(), Ok)?;
        let (runtime, snapshot) = self.prepared.insert(prepared);
        runtime.restore(snapshot);
        Ok(runtime.clone())
    }

    fn fresh_runtime(&mut self, name: &str) -> Result<Rc<Runtime>> {
        let runtime = self.runtime()?;
        runtime.output.set_warned(Default::default());
        runtime.add_tool(Snapshots::new(self.project, name, self.options.update_snapshots));
        tests(&runtime).borrow_mut().last_report = Instant::now();
        let stuck = name.to_string();
        runtime.watchdog.on_stuck(move |reason| {
            let new_line = if std::io::stdout().is_terminal() { "\n" } else { "" };
            println!(
                "{new_line}FAIL {stuck}: {reason}\n  It is inside a call that cannot be interrupted, so no more tests can run."
            );
            std::process::exit(1);
        });
        Ok(runtime)
    }

    fn prepare(&self) -> Result<(Rc<Runtime>, Snapshot<World>)> {
        let Options { seed, size, timeout, ref selection, .. } = *self.options;
        let (date, size) = (lifecycle::date_for_seed(seed), size.unwrap_or(self.project.config.size));
        let settings =
            Settings { mode: Mode::Test, seed, date, size, reloadable: false, is_rehearsal: false, as_shipped: false };
        let runtime = super::bare_runtime(self.project, settings, self.host)?;
        loader::set_spec_environment(&runtime, runner(&runtime, "specEnvironment", ())?)?;
        tests(&runtime).borrow_mut().timeout = timeout;
        tests(&runtime).borrow_mut().selection = selection.clone();
        let snapshot = runtime.snapshot();
        Ok((runtime, snapshot))
    }
}

/// What a report calls a spec file, or the game's own tests.
pub fn unit_name(spec: Option<&GamePath>) -> String {
    spec.map_or("game".into(), GamePath::to_string)
}

/// Whether there are only modules and their specs, with no game to load.
fn is_library(project: &Project) -> bool {
    project.layout == Layout::Modules && Layout::of(&project.source).is_none()
}

fn begin(runtime: &Runtime, is_spec: bool, listener: Option<Listener>) {
    let tests = tests(runtime);
    let mut tests = tests.borrow_mut();
    // Tests that the game ran as it loaded are reported once, as the game's.
    if is_spec {
        tests.outcomes.clear();
    }
    if let Some(listener) = &listener {
        tests.outcomes.iter().for_each(|outcome| listener(outcome));
    }
    (tests.listener, tests.last_report) = (listener, Instant::now());
}

/// Whether a spec is one of busted's. `None` if it only looked so, and is a file of the game's that calls the game.
#[cfg(feature = "tools")]
fn is_busted(runtime: &Runtime, spec: &GamePath) -> Option<bool> {
    let style = Style::of(&runtime.files.read_lua(spec).unwrap_or_default());
    let is_spec = spec.root() == Root::Specs || style.has_codea_tests || style.needs_busted(runtime);
    is_spec.then(|| style.is_busted(runtime))
}

#[cfg(not(feature = "tools"))]
fn is_busted(_: &Runtime, _: &GamePath) -> Option<bool> {
    Some(false)
}

fn run_tests(runtime: &Runtime, spec: Option<&GamePath>) -> Result<()> {
    let api = Api::new(runtime);
    let timeout = tests(runtime).borrow().timeout;
    // Tests have limits of their own. This one is for what a script can make the runner do between them.
    runtime.watchdog.limit("the test runner", timeout.max(crate::engine::script::FRAME_LIMIT), || {
        let Some(spec) = spec.cloned() else {
            if runtime.project().specs.is_none() && runtime.project().folder.is_some() {
                return Err(Fault::plain("spec is a link that leads out of the game's folder: move the specs in"));
            }
            let setup = api.native("setup", |call| lifecycle::setup(call.runtime))?;
            let project = runtime.project();
            let needs_setup = project.layout.is_codea()
                || !is_library(project)
                    && declarations::declares_in_setup(&runtime.files.read_lua(&project.entry_file())?);
            return runner(runtime, "runGame", needs_setup.then_some(setup));
        };
        let (name, must_declare) = (spec.to_string(), declarations::is_named_as_spec(&spec));
        if spec.root() == Root::Project && runtime.loader.borrow().position(&name).is_some() {
            return Ok(());
        }
        let Some(is_busted) = is_busted(runtime, &spec) else { return Ok(()) };
        let load = api.native("spec", move |call| {
            let chunk = loader::compile_file(call.runtime, &spec)?;
            if let Some(environment) = call.opt_table(1)? {
                chunk.set_environment(environment)?;
            }
            call.runtime.call::<()>(chunk, ())
        })?;
        runner(runtime, "runSpec", (name, load, must_declare, is_busted))
    })
}
