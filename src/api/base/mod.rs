//! The standard library's gaps, filled so that a run depends only on its seed and input: output, time and chance.

mod random;

use crate::script::{Api, Hook, Result, Runtime};

/// What each call of `os.clock` adds, so that a loop that waits on it ends.
const CLOCK_TICK: f64 = 1e-6;

/// The calls of `os.clock` so far.
#[derive(Default)]
struct ClockReads(u64);

pub fn install(api: &Api) -> Result<()> {
    let (width, height) = api.runtime.settings().size;
    api.value("WIDTH", width)?;
    api.value("HEIGHT", height)?;
    api.value("ContentScaleFactor", 1)?;
    set_time(api.runtime)?;
    api.on(Hook::FrameStart, |runtime| set_time(runtime));

    api.state(ClockReads::default());
    api.function("os.clock", |call| {
        let mut reads = call.state::<ClockReads>();
        reads.0 += 1;
        Ok(call.runtime.elapsed_time() + reads.0 as f64 * CLOCK_TICK)
    })?;
    let write = api.native("print", |call| call.bytes(1).map(|text| call.runtime.print(&text)))?;
    api.script("base.lua", include_str!("base.lua"), (write, api.runtime.settings().date))?;
    api.script("class.lua", include_str!("class.lua"), ())?;
    random::install(api)
}

fn set_time(runtime: &Runtime) -> Result<()> {
    let globals = runtime.lua.globals();
    globals.raw_set("DeltaTime", runtime.delta_time())?;
    Ok(globals.raw_set("ElapsedTime", runtime.elapsed_time())?)
}
