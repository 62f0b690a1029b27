//! The standard library's gaps, filled so that a run depends only on its seed and input: output, time and chance.

mod random;

pub use self::random::{Chance, Stream};
use crate::engine::api::{Api, Call, Runtime, World};
use crate::engine::script::{Fault, Hook, Part, Result};
use crate::engine::time_zone::Zone;

/// What each call of `os.clock` adds, so that a loop that waits on it ends.
const CLOCK_TICK: f64 = 1e-6;

/// The calls of `os.clock` so far.
#[derive(Clone, Default)]
pub struct ClockReads(u64);

impl Part<World> for ClockReads {}

pub fn install(api: &Api) -> Result<()> {
    let (width, height) = api.runtime.settings().size;
    api.value("WIDTH", width)?;
    api.value("HEIGHT", height)?;
    api.value("ContentScaleFactor", 1)?;
    set_time(api.runtime)?;
    api.on(Hook::FrameStart, set_time);

    api.state(ClockReads::default());
    api.function("os.clock", |call| {
        let mut reads = call.state::<ClockReads>();
        reads.0 += 1;
        Ok(call.runtime.elapsed_time() + reads.0 as f64 * CLOCK_TICK)
    })?;
    let write = api.native("print", |call| call.bytes(1).map(|text| call.runtime.print(&text)))?;
    api.script("base.lua", include_str!("base.lua"), write)?;
    api.script(
        "dates.lua",
        include_str!("dates.lua"),
        (api.native("os.date", find_zone)?, api.runtime.settings().date),
    )?;
    api.script("class.lua", include_str!("class.lua"), ())?;
    random::install(api)
}

fn find_zone(call: &Call) -> Result<(i64, bool, String)> {
    let (time, time_zone) = (call.integer(1)?, &call.runtime.time_zone);
    let known = time_zone.borrow_mut().at(time);
    let zone = known.map(Ok::<_, Fault>).unwrap_or_else(|| {
        let (offset, is_summer, name): (_, _, mlua::LuaString) = call.runtime.call(call.value(2), time)?;
        let zone = Zone { offset, is_summer, name: name.to_string_lossy() };
        time_zone.borrow_mut().learn(time, zone.clone());
        Ok(zone)
    })?;
    Ok((zone.offset, zone.is_summer, zone.name))
}

fn set_time(runtime: &Runtime) -> Result<()> {
    let globals = runtime.lua.globals();
    globals.raw_set("DeltaTime", runtime.delta_time())?;
    Ok(globals.raw_set("ElapsedTime", runtime.elapsed_time())?)
}
