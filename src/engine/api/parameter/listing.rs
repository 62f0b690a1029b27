//! The parameters and their present values, as plain data for the panel.

use std::time::Duration;

use mlua::{FromLua, Value};

use super::{Control, Kind, Panel};
use crate::engine::api::Runtime;
use crate::engine::api::sound;
use crate::engine::script::{Color, Result, inspect};

/// A watch is evaluated several times a second, so one that never ends must be stopped sooner than a frame would be.
const WATCH_LIMIT: Duration = Duration::from_millis(100);
const MAX_WATCH_CHARACTERS: usize = 200;

#[derive(Clone, Debug, PartialEq)]
pub struct Parameter {
    pub name: String,
    pub setting: Setting,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Setting {
    Number {
        value: f64,
        min: f64,
        max: f64,
        whole: bool,
    },
    Boolean(bool),
    Text(String),
    Color([f64; 4]),
    Action,
    /// The value, or what went wrong, as text.
    Watch(String),
}

/// Every control, in the order in which the game made them. Evaluates the watches, and then takes back whatever they
/// did, so that looking at a game never changes it.
pub fn list(runtime: &Runtime) -> Vec<Parameter> {
    let controls = runtime.state::<Panel>().controls.clone();
    let before = controls.iter().any(|control| control.kind == Kind::Watch).then(|| runtime.snapshot());
    if before.is_some() {
        runtime.state::<sound::Player>().speakers = None;
    }
    let parameter = |control: Control| Parameter { setting: setting(runtime, &control), name: control.name };
    let parameters = controls.into_iter().map(parameter).collect();
    before.iter().for_each(|before| runtime.restore(before));
    parameters
}

/// The game may have put anything in the global, and the control stays usable whatever it is.
fn setting(runtime: &Runtime, control: &Control) -> Setting {
    let lua = &runtime.lua;
    let value = || lua.globals().raw_get(control.global()).unwrap_or(Value::Nil);
    match control.kind {
        Kind::Number { min, max, whole } => {
            Setting::Number { value: f64::from_lua(value(), lua).unwrap_or(f64::NAN), min, max, whole }
        }
        Kind::Boolean => Setting::Boolean(bool::from_lua(value(), lua).unwrap_or_default()),
        Kind::Text => Setting::Text(value().as_string().map(|text| text.to_string_lossy()).unwrap_or_default()),
        Kind::Color => Setting::Color(Color::from_lua(value(), lua).map_or([0.0; 4], |color| color.0)),
        Kind::Action => Setting::Action,
        Kind::Watch => {
            let text = runtime.watchdog.limit("the watch", WATCH_LIMIT, || watched(runtime, control));
            let text = text.unwrap_or_else(|fault| format!("error: {}", fault.into_script_error().message));
            Setting::Watch(text.chars().take(MAX_WATCH_CHARACTERS).collect())
        }
    }
}

fn watched(runtime: &Runtime, control: &Control) -> Result<String> {
    let read = match control.callback(runtime)? {
        Some(read) => read,
        None => runtime.lua.load(format!("return {}", control.name)).set_name("=watch").into_function()?,
    };
    Ok(match runtime.call(read, ())? {
        Value::String(text) => text.to_string_lossy(),
        // Seventeen digits that change ten times a second cannot be read.
        Value::Number(number) if number.abs() >= 0.01 && number.abs() < 1e9 => {
            format!("{:?}", (number * 1e4).round() / 1e4)
        }
        other => inspect::brief(&runtime.lua, &other),
    })
}
