//! `wait`, and the coroutines that the engine resumes on each frame.

use mlua::Value;

use crate::engine::api::Api;
use crate::engine::script::{Fast, Hook, Result};

/// The registry's name for the function that resumes them.
const RESUME: &str = "sconce.resumeCoroutines";

pub fn install(api: &Api) -> Result<()> {
    let now = api.native("wait", |call| Ok(Fast::Number(call.runtime.elapsed_time())))?;
    api.lua.set_named_registry_value(RESUME, api.script("tasks.lua", include_str!("tasks.lua"), now)?)?;
    api.on(Hook::Update, |runtime| runtime.call(runtime.lua.named_registry_value::<Value>(RESUME)?, ()));
    Ok(())
}
