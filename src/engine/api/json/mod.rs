//! `json`, with dkjson's interface: reading is native, and writing, which calls the game's hooks, is Lua.

mod decode;

use crate::engine::api::Api;
use crate::engine::script::Result;

/// How many arrays and objects may enclose one another.
const MAX_DEPTH: usize = 200;

pub fn install(api: &Api) -> Result<()> {
    let decode = api.native("json.decode", decode::decode)?;
    api.value("json", api.script("json.lua", include_str!("json.lua"), (decode, MAX_DEPTH))?)
}
