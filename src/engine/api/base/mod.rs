//! The standard library's gaps, filled so that a run depends only on its seed and input: output, time and chance.

mod clock;
mod random;

pub use self::clock::Clock;
pub use self::random::{Chance, Stream};
use crate::engine::api::{Api, Call, Runtime};
use crate::engine::script::{Fault, Hook, Result};
use crate::engine::time_zone::Zone;

pub fn install(api: &Api) -> Result<()> {
    let (width, height) = api.runtime.settings().size;
    api.value("WIDTH", width)?;
    api.value("HEIGHT", height)?;
    api.value("ContentScaleFactor", 1)?;
    set_time(api.runtime)?;
    api.on(Hook::FrameStart, set_time);

    let game_time = clock::install(api)?;
    let write = api.native("print", |call| call.bytes(1).map(|text| call.runtime.print(&text)))?;
    api.script("base.lua", include_str!("base.lua"), write)?;
    api.script(
        "dates.lua",
        include_str!("dates.lua"),
        (api.native("os.date", find_zone)?, api.runtime.settings().date, game_time),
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
