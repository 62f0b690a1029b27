//! Running one spec file, or the game's own tests, in a fresh Lua state.

use std::rc::Rc;

use super::{Coverage, Options, Outcome, Snapshots, Suite, coverage, declarations};
use crate::engine::api::testing::{Tests, runner};
use crate::engine::game::lifecycle;
use crate::engine::project::{Files, GamePath, Project, Root};
use crate::engine::script::{Api, Fault, Mode, Output, Result, Runtime, Settings, Watchdog, loader};
use crate::engine::storage::Store;

pub struct Unit {
    pub suite: Suite,
    pub coverage: Coverage,
    /// Whether the game's top-level code ran.
    pub loaded: bool,
}

pub fn run(project: &Project, options: &Options, spec: Option<&GamePath>) -> Unit {
    let name = spec.map_or("game".into(), GamePath::to_string);
    let output = Rc::new(Output::capturing());
    let mut outcomes = Vec::new();
    let mut loaded = false;
    let result = prepare(project, options, &name, output.clone()).and_then(|runtime| {
        runtime.state::<Tests>().spec = spec.map(GamePath::to_string);
        if options.coverage {
            coverage::begin(&runtime, spec.is_none());
        }
        let result = lifecycle::load(&runtime).inspect(|()| loaded = true).and_then(|()| run_tests(&runtime, spec));
        outcomes = std::mem::take(&mut runtime.state::<Tests>().outcomes);
        result
    });
    if let Err(fault) = result {
        let what = if loaded { "(running the tests)" } else { "(loading the game)" };
        outcomes.push(Outcome::error(what, fault.into_script_error(), output.take_captured()));
    }
    Unit { suite: Suite { name, outcomes }, coverage: coverage::end(), loaded }
}

fn prepare(project: &Project, options: &Options, name: &str, output: Rc<Output>) -> Result<Rc<Runtime>> {
    let watchdog = Watchdog::start();
    let stuck = name.to_string();
    watchdog.on_stuck(move |reason| {
        println!("FAIL {stuck}: {reason}\n  It is inside a call that cannot be interrupted, so no more tests can run.");
        std::process::exit(1);
    });
    let settings = Settings {
        mode: Mode::Test,
        seed: options.seed,
        date: lifecycle::date_for_seed(options.seed),
        size: options.size.unwrap_or(project.config.size),
        reloadable: false,
        has_window: false,
    };
    let files = Files::new(project.clone(), Store::in_memory(Default::default()));
    let runtime = Runtime::new(files, settings, output, watchdog)?;
    lifecycle::install(&runtime)?;
    Api::new(&runtime).state(Snapshots::new(project, name, options.update_snapshots));
    runtime.loader.set_spec_environment(runner(&runtime, "specEnvironment", ())?);
    let mut tests = runtime.state::<Tests>();
    tests.timeout = options.timeout;
    tests.filter = options.filter.as_ref().map(|filter| filter.to_lowercase());
    drop(tests);
    Ok(runtime)
}

fn run_tests(runtime: &Rc<Runtime>, spec: Option<&GamePath>) -> Result<()> {
    let api = Api::new(runtime);
    let timeout = runtime.state::<Tests>().timeout;
    // Tests have limits of their own. This one is for what a script can make the runner do between them.
    runtime.watchdog.limit("the test runner", timeout.max(crate::engine::script::FRAME_LIMIT), || {
        let Some(spec) = spec.cloned() else {
            if runtime.project().specs.is_none() && runtime.project().folder.is_some() {
                return Err(Fault::plain("spec is a link that leads out of the game's folder: move the specs in"));
            }
            let setup = api.native("setup", |call| lifecycle::setup(call.runtime))?;
            let project = runtime.project();
            let needs_setup = project.layout.is_codea()
                || declarations::declares_in_setup(&runtime.files.read_lua(&project.entry_file())?);
            return runner(runtime, "runGame", needs_setup.then_some(setup));
        };
        let (name, must_declare) = (spec.to_string(), declarations::is_named_as_spec(&spec));
        // Tests that the game ran as it loaded are reported once, as the game's.
        runtime.state::<Tests>().outcomes.clear();
        if spec.root() == Root::Project && runtime.loader.position(&name).is_some() {
            return Ok(());
        }
        let load =
            api.native("spec", move |call| call.runtime.call::<()>(loader::compile_file(call.runtime, &spec)?, ()))?;
        runner(runtime, "runSpec", (name, load, must_declare))
    })
}
