//! `viewport`, `animation` and `emitter`. They are Lua; this gives them the clock, and their files.

mod clip;

use mlua::{Function, Table, Value};

use super::assets;
use super::graphics::{self, Cutout};
use crate::engine::api::{Api, Call, Runtime};
use crate::engine::project::GamePath;
use crate::engine::script::{Color, Fast, Hook, Result, Vec2};

/// The registry's names for what the Lua is given, and for the function that reads a changed file again.
const HOST: &str = "sconce.motion";
const REFRESH: &str = "sconce.refresh";

pub fn install(api: &Api) -> Result<()> {
    let host = api.lua.create_table_from([("reloads", 0)])?;
    host.raw_set("size", api.native("size", |call| Ok(graphics::Graphics::size(call.runtime)))?)?;
    api.lua.set_named_registry_value(HOST, &host)?;
    host.raw_set("deltaTime", api.runtime.delta_time())?;
    host.raw_set("time", api.native("time", |call| Ok(Fast::Number(call.runtime.elapsed_time())))?)?;
    host.raw_set("isColor", api.native("isColor", |call| Ok(call.as_packed::<Color>(1).is_some()))?)?;
    host.raw_set("isVec2", api.native("isVec2", |call| Ok(call.as_packed::<Vec2>(1).is_some()))?)?;
    let path_of = |call: &Call| Ok(assets::path_argument(call, 1, &clip::EXTENSIONS)?.absolute());
    host.raw_set("pathOf", api.native("animation.load", path_of)?)?;
    host.raw_set("read", api.native("animation.load", read)?)?;
    host.raw_set("cut", api.native("animation:slice", cut)?)?;

    let check = api.script("check.lua", include_str!("check.lua"), ())?;
    api.on(Hook::Reload, |runtime| {
        let host: Table = runtime.lua.named_registry_value(HOST)?;
        Ok(host.raw_set("reloads", host.raw_get::<i64>("reloads")? + 1)?)
    });
    let run = |name, source| api.script(name, source, (&check, &host));
    api.value("viewport", run("viewport.lua", include_str!("viewport.lua"))?)?;
    api.value("emitter", run("emitter.lua", include_str!("emitter.lua"))?)?;
    host.raw_set("slices", run("slices.lua", include_str!("slices.lua"))?)?;
    let animation: Table = api.lua.unpack(run("animation.lua", include_str!("animation.lua"))?)?;
    api.value("animation", animation.raw_get::<Table>("library")?)?;
    api.lua.set_named_registry_value(REFRESH, animation.raw_get::<Function>("refresh")?)?;
    api.on_file_changed(|runtime, path| {
        runtime.call(runtime.lua.named_registry_value::<Function>(REFRESH)?, path.absolute())
    });
    Ok(())
}

fn read(call: &Call) -> Result<Table> {
    let layer = call.as_bytes(2).map(String::from_utf8_lossy);
    clip::read(call.runtime, &GamePath::parse(&call.string(1)?)?, layer.as_deref())
}

fn cut(call: &Call) -> Result<Value> {
    let points = [call.number(2)?, call.number(3)?, call.number(4)?, call.number(5)?];
    clip::cut(call.runtime, &*call.object::<Cutout>(1)?, points)
}

/// Reads what `animation.load` would for a path, and says which file that is.
pub fn check_animation(runtime: &Runtime, path: &GamePath) -> Result<GamePath> {
    let file = assets::complete(&runtime.files, path, &clip::EXTENSIONS);
    clip::read(runtime, &file, None).map(|_| file)
}
