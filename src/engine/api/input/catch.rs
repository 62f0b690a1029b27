//! `input.catch`: the next button goes to a function of the game's, and to no action.

use mlua::Function;

use super::Input;
use crate::engine::api::{Api, Runtime};
use crate::engine::input::Event;
use crate::engine::script::Result;

/// The registry's key for that function.
const CATCHER: &str = "sconce.catcher";

pub fn install(api: &Api) -> Result<()> {
    api.function("input.catch", |call| {
        let catcher = if call.is_nil(1) { None } else { Some(call.function(1)?) };
        call.state::<Input>().is_catching = catcher.is_some();
        Ok(call.lua.set_named_registry_value(CATCHER, catcher)?)
    })
}

/// Applies an event to the state of the input, and hands over the button that it presses if one is being waited for.
pub fn apply(runtime: &Runtime, event: &Event) -> Result<()> {
    let mut input = runtime.state::<Input>();
    if !input.is_catching {
        input.state.apply(event);
        return Ok(());
    }
    let Some((button, gamepad)) = input.state.catch(event) else { return Ok(()) };
    input.is_catching = false;
    drop(input);
    let catcher: Function = runtime.lua.named_registry_value(CATCHER)?;
    runtime.lua.unset_named_registry_value(CATCHER)?;
    runtime.call(catcher, (button.name(), gamepad))
}
