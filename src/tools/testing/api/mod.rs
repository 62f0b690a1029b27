//! CodeaUnit's `_`, and `play`.
//!
//! The runner is made once for a Lua state and outlasts `play.start`, which only sets its globals again.

#[cfg(feature = "tools")]
pub mod busted;
mod play;

use std::cell::RefCell;
use std::collections::HashMap;
use std::rc::Rc;
use std::time::{Duration, Instant};

use mlua::{Function, Table};

use super::{Outcome, Problem, Selection, Verdict, declarations};
use crate::engine::api::{Api, Call, Runtime};
use crate::engine::project::{GamePath, tabs};
use crate::engine::script::{Hook, Mode, Result, inspect, strict};
use crate::tools::heap;

const RUNNER: &str = "sconce.runner";
pub const DEFAULT_TIMEOUT: Duration = Duration::from_secs(60);

/// Hears of each test as it ends.
pub type Listener = Rc<dyn Fn(&Outcome)>;

/// The tests of one Lua state.
#[derive(Clone)]
pub struct Tests {
    pub timeout: Duration,
    pub selection: Selection,
    /// The spec file that is running, which may declare its tests through a helper.
    pub spec: Option<String>,
    pub outcomes: Vec<Outcome>,
    pub listener: Option<Listener>,
    /// Whether `_.execute()` has finished since the window last asked.
    pub executed: bool,
    reloads: u64,
    pub last_report: Instant,
}

pub fn tests(runtime: &Runtime) -> Rc<RefCell<Tests>> {
    runtime.tool().expect("the tests are installed")
}

pub fn install(api: &Api) -> Result<()> {
    if api.lua.named_registry_value::<Option<Table>>(RUNNER)?.is_none() {
        let timeout = DEFAULT_TIMEOUT;
        api.runtime.add_tool(Tests {
            timeout,
            selection: Selection::default(),
            spec: None,
            outcomes: Vec::new(),
            listener: None,
            executed: false,
            reloads: 0,
            last_report: Instant::now(),
        });
        api.lua.set_named_registry_value(RUNNER, make_runner(api)?)?;
    }
    api.on(Hook::Reload, |runtime| {
        tests(runtime).borrow_mut().reloads += 1;
        Ok(())
    });
    runner(api.runtime, "export", ())
}

/// Calls one of the functions that `runner.lua` returns.
pub fn runner<R: mlua::FromLuaMulti>(
    runtime: &Runtime,
    function: &str,
    arguments: impl mlua::IntoLuaMulti,
) -> Result<R> {
    runtime.call(runtime.lua.named_registry_value::<Table>(RUNNER)?.raw_get::<Function>(function)?, arguments)
}

fn make_runner(api: &Api) -> Result<mlua::Value> {
    let (lua, runtime) = (api.lua, api.runtime);
    let native = lua.create_table()?;
    let mode = runtime.settings().mode;
    native.raw_set("testing", mode == Mode::Test)?;
    native.raw_set("shipped", runtime.settings().as_shipped)?;
    native.raw_set("depended", tabs::dependency_names(runtime.project()).iter().any(|name| name == "CodeaUnit"))?;
    native.raw_set("guard", api.native("test", guard)?)?;
    native.raw_set("report", api.native("test", report)?)?;
    native.raw_set("show", api.native("test", |call| Ok(inspect::readable(call.runtime, &call.value(1))))?)?;
    native
        .raw_set("place", api.native("test", |call| Ok(call.place().map(|place| (place.file, place.line)).unzip()))?)?;
    native.raw_set("takeOutput", api.native("test", |call| Ok(call.runtime.output.take_captured()))?)?;
    native.raw_set("isGameCode", api.native("test", |call| Ok(strict::is_game_code(&call.string(1)?)))?)?;
    native.raw_set(
        "loadOrder",
        api.native("test", |call| Ok(call.runtime.loader.borrow().position(&call.string(1)?)))?,
    )?;
    let selects = |call: &Call| {
        let tests = tests(call.runtime);
        let tests = tests.borrow();
        Ok(tests.selection.takes(&call.string(1)?, tests.spec.as_deref()))
    };
    native.raw_set("selects", api.native("test", selects)?)?;
    let filtered = |call: &Call| Ok(!tests(call.runtime).borrow().selection.is_everything());
    native.raw_set("filtered", api.native("test", filtered)?)?;
    let turn = |call: &Call| Ok(format!("{} {}", call.runtime.frame(), tests(call.runtime).borrow().reloads));
    native.raw_set("turn", api.native("test", turn)?)?;
    native.raw_set("hasRun", api.native("test", |call| Ok(heap::has_run(call.lua, &call.function(1)?)?))?)?;
    native.raw_set("replacedTests", api.native("test", replaced_tests)?)?;
    let executing = |call: &Call| {
        let tests = tests(call.runtime);
        let mut tests = tests.borrow_mut();
        tests.executed = !call.truthy(1);
        if call.truthy(1) {
            tests.outcomes.clear();
        }
        Ok(())
    };
    native.raw_set("executing", api.native("test", executing)?)?;
    #[cfg(feature = "tools")]
    if mode == Mode::Test {
        native.raw_set("loadBusted", api.native("busted", busted::load)?)?;
    }

    let suite = api.script("suite.lua", include_str!("suite.lua"), &native)?;
    let compare = api.script("compare.lua", include_str!("compare.lua"), &native)?;
    let expect = api.script("expect.lua", include_str!("expect.lua"), (&native, &suite, &compare))?;
    let foreign = api.script("foreign.lua", include_str!("foreign.lua"), (&native, &suite))?;
    let functions = api.script("functions.lua", include_str!("functions.lua"), (&native, &suite))?;
    let specs = api.script("specs.lua", include_str!("specs.lua"), (&native, &suite, compare, &functions))?;
    let play = match mode {
        Mode::Test => api.script(
            "play.lua",
            include_str!("play.lua"),
            (play::natives(api)?, &suite, native.raw_get::<Function>("place")?),
        )?,
        _ => mlua::Value::Nil,
    };
    api.script("runner.lua", include_str!("runner.lua"), (native, suite, expect, foreign, functions, specs, play))
}

/// The test functions in the game's files that a later one of the same name has replaced.
fn replaced_tests(call: &Call) -> Result<Vec<Table>> {
    let runtime = call.runtime;
    let mut earlier = HashMap::new();
    let mut replaced = Vec::new();
    let files = runtime.loader.borrow().files();
    for file in files.into_iter().filter(|file| strict::is_game_code(file)) {
        let source = runtime.files.read_lua(&GamePath::parse(&file)?).unwrap_or_default();
        for (name, line) in declarations::test_functions(&source) {
            if let Some((old_file, old_line)) = earlier.insert(name.clone(), (file.clone(), line)) {
                let twin = call.lua.create_table_from([
                    ("name", name),
                    ("file", old_file),
                    ("by", format!("{file}:{line}")),
                ])?;
                twin.raw_set("line", old_line)?;
                replaced.push(twin);
            }
        }
    }
    Ok(replaced)
}

/// Calls a function under a test's time limit, and gives the problem if it fails.
fn guard(call: &Call) -> Result<Option<Table>> {
    let runtime = call.runtime;
    let timeout = tests(call.runtime).borrow().timeout;
    // The tests inside a `describe` have limits of their own, and do not use up its time.
    let Err(fault) = runtime.watchdog.limit_alone("the test", timeout, || runtime.call::<()>(call.value(1), ())) else {
        return Ok(None);
    };
    let problem = Problem::from(fault.into_script_error());
    runtime.with_headroom(|| {
        let table = call.lua.create_table_from([("message", problem.message), ("detail", problem.detail)])?;
        table.raw_set("file", problem.file)?;
        table.raw_set("line", problem.line)?;
        table.raw_set("isError", true)?;
        Ok(Some(table))
    })
}

/// Takes a finished test: its feature, name, file, line, and its problems, or nothing if it was ignored.
fn report(call: &Call) -> Result<()> {
    let text = |table: &Table, key: &str| {
        Ok::<_, mlua::Error>(table.raw_get::<Option<mlua::LuaString>>(key)?.map(|text| text.to_string_lossy()))
    };
    let read = |problem: mlua::Result<Table>| {
        let problem = problem?;
        Ok(Problem {
            file: text(&problem, "file")?,
            line: problem.raw_get("line")?,
            message: text(&problem, "message")?.unwrap_or_default(),
            detail: text(&problem, "detail")?.unwrap_or_default(),
            is_error: problem.raw_get("isError")?,
        })
    };
    let verdict = match call.opt_table(5)? {
        None => Verdict::Ignored,
        Some(problems) if problems.raw_len() == 0 => Verdict::Passed,
        Some(problems) => Verdict::Failed(problems.sequence_values().map(read).collect::<Result<_>>()?),
    };
    let output = call.opt_string(6)?.filter(|_| matches!(verdict, Verdict::Failed(_))).unwrap_or_default().into();
    let mut outcome = Outcome {
        feature: call.string(1)?.into(),
        name: call.string(2)?.into(),
        file: call.opt_string(3)?.map(String::from),
        line: call.opt_integer(4)?.and_then(|line| line.try_into().ok()),
        spec: tests(call.runtime).borrow().spec.clone(),
        verdict,
        output,
        time: Duration::ZERO,
    };
    if call.runtime.settings().mode != Mode::Test {
        outcome.failure(false).iter().for_each(|text| call.runtime.print(text.as_bytes()));
    }
    let tests = tests(call.runtime);
    let mut tests = tests.borrow_mut();
    outcome.time = std::mem::replace(&mut tests.last_report, Instant::now()).elapsed();
    tests.listener.iter().for_each(|listener| listener(&outcome));
    tests.outcomes.push(outcome);
    Ok(())
}
