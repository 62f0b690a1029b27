//! `tween`, which is written in Lua, and the call that advances it on each frame.

use mlua::{IntoLua, Table, Value};

use crate::engine::api::{Api, Call};
use crate::engine::script::{Color, Hook, Packed, Result, Vec2, Vec3, Vec4};

pub fn install(api: &Api) -> Result<()> {
    let easing = api.script("easing.lua", include_str!("easing.lua"), ())?;
    let tracks = api.script("tracks.lua", include_str!("tracks.lua"), api.native("tween", copy_value)?)?;
    let tween = api.script("tween.lua", include_str!("tween.lua"), (easing, tracks))?;
    api.value("tween", &tween)?;

    api.on(Hook::Update, |runtime| {
        // Libraries wrap `tween.update` to be called on each frame, so it is looked up every time,
        // but in the engine's own table: a game that brings its own `tween` advances that itself.
        match runtime.builtins()?.raw_get::<Table>("tween")?.raw_get("update")? {
            Value::Nil => Ok(()),
            update => runtime.call(update, runtime.delta_time()),
        }
    });
    Ok(())
}

/// A copy of a vector or colour, and the name of its type.
fn copy_value(call: &Call) -> Result<(Value, Option<&'static str>)> {
    fn copy<T: Packed>(call: &Call) -> Option<(mlua::Result<Value>, &'static str)> {
        call.as_packed::<T>(1).map(|value| (IntoLua::into_lua(value, call.lua), T::KIND.name()))
    }
    match [copy::<Vec2>, copy::<Color>, copy::<Vec3>, copy::<Vec4>].iter().find_map(|copy| copy(call)) {
        Some((value, kind)) => Ok((value?, Some(kind))),
        None => Ok((Value::Nil, None)),
    }
}
