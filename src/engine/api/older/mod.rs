//! What Lua 5.1, LuaJIT, LÖVE and LuaFileSystem have, and libraries that were written for them use.

use crate::engine::api::{Api, Call, modules};
use crate::engine::project::GamePath;
use crate::engine::script::Result;

pub fn install(api: &Api) -> Result<()> {
    api.script("names.lua", include_str!("names.lua"), ())?;
    let built_in = modules::built_in(api.runtime)?;
    api.script("luajit.lua", include_str!("luajit.lua"), &built_in)?;
    api.script("love.lua", include_str!("love.lua"), &built_in)?;
    let natives = (api.native("lfs.attributes", mode_of)?, api.native("lfs.dir", names_in)?);
    api.script("lfs.lua", include_str!("lfs.lua"), (built_in, natives.0, natives.1)).map(drop)
}

fn mode_of(call: &Call) -> Result<Option<&'static str>> {
    let (files, Ok(path)) = (&call.runtime.files, GamePath::parse(&call.string(1)?)) else { return Ok(None) };
    Ok(if files.is_file(&path) { Some("file") } else { files.is_folder(&path).then_some("directory") })
}

fn names_in(call: &Call) -> Result<Vec<String>> {
    let entries = call.runtime.files.list(&GamePath::parse(&call.string(1)?)?);
    Ok(entries.iter().map(|entry| entry.name.to_string()).collect())
}
