//! The steps of a game's life. Every command, and `play` in a spec, goes through these.

use std::hash::{BuildHasher, RandomState};
use std::rc::Rc;
use std::time::{Duration, SystemTime};

use crate::engine::api;
use crate::engine::input::Event;
use crate::engine::script::{Api, FRAME_LIMIT, Hook, Result, Runtime, START_LIMIT, Settings, loader, strict, vm};

/// Installs the API into a new or reset runtime.
pub fn install(runtime: &Rc<Runtime>) -> Result<()> {
    let api = Api::new(runtime);
    runtime.with_headroom(|| api::install(&api))?;
    strict::install(&api)
}

/// Runs the game's top-level code.
pub fn load(runtime: &Rc<Runtime>) -> Result<()> {
    // Whatever was installed before, the game's own objects are numbered from the same place.
    vm::swap_serial(&runtime.lua, vm::GAME_SERIALS);
    turn(runtime, "loading the game", START_LIMIT, || {
        let chunks = loader::entry_chunks(runtime)?;
        if runtime.project().layout.is_codea() {
            api::codea::yield_names(runtime, &chunks)?;
        }
        chunks.iter().try_for_each(|source| runtime.call(loader::compile(runtime, source)?, ()))
    })
}

pub fn setup(runtime: &Rc<Runtime>) -> Result<()> {
    within_frame(runtime, "setup", START_LIMIT, || runtime.callback("setup", ()))?;
    strict::enforce(runtime);
    Ok(runtime.loader.reloader().map_or(Ok(()), |reloader| reloader.setup_finished(&runtime.lua))?)
}

/// One frame: the events, then tweens and the like, then `draw`.
pub fn frame(runtime: &Rc<Runtime>, events: &[Event]) -> Result<()> {
    runtime.advance_clock();
    within_frame(runtime, "the frame", FRAME_LIMIT, || {
        // An error in one callback must not lose a later event, or a key would stay down.
        let delivered: Vec<Result<()>> = events.iter().map(|event| runtime.deliver(event)).collect();
        delivered.into_iter().collect::<Result<()>>()?;
        runtime.run_hooks(Hook::Update)?;
        runtime.callback("draw", ())
    })
}

/// Tells the game that it is about to end.
pub fn close(runtime: &Runtime) -> Result<()> {
    turn(runtime, "willClose", FRAME_LIMIT, || runtime.callback("willClose", ()))
}

fn within_frame(
    runtime: &Rc<Runtime>,
    what: &'static str,
    limit: Duration,
    work: impl FnOnce() -> Result<()>,
) -> Result<()> {
    turn(runtime, what, limit, || {
        let result = runtime.run_hooks(Hook::FrameStart).and_then(|()| work());
        result.and(runtime.run_hooks(Hook::FrameEnd))
    })
}

/// Runs the game's code under a time limit, and then settles the files that it has left open.
fn turn(runtime: &Runtime, what: &'static str, limit: Duration, work: impl FnOnce() -> Result<()>) -> Result<()> {
    let result = runtime.watchdog.limit(what, limit, work);
    if result.is_err() {
        let collect = || drop(runtime.watchdog.limit("a finaliser", FRAME_LIMIT, || runtime.lua.gc_collect()));
        runtime.files.open_files(|open| open.fail_turn(collect));
    }
    runtime.files.end_turn();
    result
}

/// For a game that has restarted itself: another seed, but one that follows from the first.
pub fn settings_for_restart(runtime: &Runtime) -> Settings {
    let settings = runtime.settings();
    Settings { seed: settings.seed.wrapping_add(1), date: settings.date + runtime.elapsed_time() as i64, ..settings }
}

/// A seed short enough to read out and type back in.
pub fn fresh_seed() -> i64 {
    (RandomState::new().hash_one(SystemTime::now()) % 1_000_000_000) as i64
}

pub fn real_date() -> i64 {
    SystemTime::UNIX_EPOCH.elapsed().map_or(0, |since| since.as_secs() as i64)
}

/// Some time in 2025, so that a game that seeds itself from `os.time` still follows the seed.
pub fn date_for_seed(seed: i64) -> i64 {
    const NEW_YEAR: i64 = 1_735_689_600;
    NEW_YEAR + seed.wrapping_mul(86_413).rem_euclid(365 * 86_400)
}
