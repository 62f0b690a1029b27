//! `parameter` and `output`: the controls that the window's panel shows, and the changes that come back from it.
//!
//! A value lives in the game's global and nowhere else. Callbacks live in a Lua table, where a reload can find them.

mod listing;

use mlua::{Function, IntoLua, Table, Value};

pub use self::listing::{Parameter, Setting, list};
use crate::engine::api::{Api, Call, Runtime, World};
use crate::engine::input::{Event, ParameterValue};
use crate::engine::script::{Color, Fault, Part, Result};
use crate::engine::suggest;

/// The registry's table of each control's function, by `Control::key`.
const CALLBACKS: &str = "sconce.parameters";
const MAX_CONTROLS: usize = 500;
const MAX_NAME_BYTES: usize = 1000;

#[derive(Clone, Copy, PartialEq)]
enum Kind {
    Number { min: f64, max: f64, whole: bool },
    Boolean,
    Text,
    Color,
    Action,
    Watch,
}

#[derive(Clone, PartialEq)]
struct Control {
    name: String,
    kind: Kind,
}

impl Control {
    /// What makes two controls the same. A value, an action and a watch may share a name.
    fn key(&self) -> String {
        match self.kind {
            Kind::Action => format!("action {}", self.name),
            Kind::Watch => format!("watch {}", self.name),
            _ => self.global(),
        }
    }

    fn global(&self) -> String {
        let legal = |(at, c): (usize, char)| c.is_ascii_alphabetic() || (at > 0 && c.is_ascii_digit());
        self.name.char_indices().map(|(at, c)| if legal((at, c)) { c } else { '_' }).collect()
    }

    fn callback(&self, runtime: &Runtime) -> Result<Option<Function>> {
        Ok(runtime.lua.named_registry_value::<Table>(CALLBACKS)?.raw_get(self.key())?)
    }

    /// Sets the global, even under `strict`, and tells the callback.
    fn assign(&self, runtime: &Runtime, value: impl IntoLua) -> Result<()> {
        let value = value.into_lua(&runtime.lua)?;
        if self.kind != Kind::Action {
            runtime.lua.globals().raw_set(self.global(), &value)?;
        }
        self.callback(runtime)?.map_or(Ok(()), |callback| runtime.call(callback, value))
    }
}

#[derive(Clone, Default)]
pub struct Panel {
    controls: Vec<Control>,
}

impl Part<World> for Panel {}

impl Panel {
    /// Follows the controls that start-up declares. Those that play has added or cleared stay so.
    pub fn follow(&mut self, old: &Panel, new: &Panel) {
        if old.controls == new.controls {
            return;
        }
        let has = |panel: &Panel, control: &Control| panel.controls.iter().any(|other| other.key() == control.key());
        let declared = new.controls.iter().filter(|control| has(self, control) || !has(old, control));
        let added = self.controls.iter().filter(|control| !has(old, control) && !has(new, control));
        self.controls = declared.chain(added).take(MAX_CONTROLS).cloned().collect();
    }
}

pub fn install(api: &Api) -> Result<()> {
    api.state(Panel::default());
    api.lua.set_named_registry_value(CALLBACKS, api.lua.create_table()?)?;

    api.function("parameter.number", |call| number(call, false))?;
    api.function("parameter.boolean", |call| {
        let initial = !is_callback(call, 2) && call.truthy(2);
        declare(call, Kind::Boolean, 2)?.assign(call.runtime, initial)
    })?;
    api.function("parameter.text", |call| {
        let initial = if is_given(call, 2) { call.bytes(2)? } else { Default::default() };
        declare(call, Kind::Text, 2)?.assign(call.runtime, call.lua.create_string(&*initial)?)
    })?;
    api.function("parameter.color", color)?;
    api.function("parameter.action", |call| declare(call, Kind::Action, 1).map(drop))?;
    for name in ["parameter.integer", "iparameter"] {
        api.function(name, |call| number(call, true))?;
    }
    for name in ["parameter.watch", "watch"] {
        api.function(name, |call| declare(call, Kind::Watch, 1).map(drop))?;
    }
    for name in ["parameter.clear", "clearParameters"] {
        api.function(name, |call| {
            call.state::<Panel>().controls.clear();
            Ok(call.lua.named_registry_value::<Table>(CALLBACKS)?.clear()?)
        })?;
    }
    for name in ["output.clear", "clearOutput"] {
        api.function(name, |call| {
            call.runtime.output.clear();
            Ok(())
        })?;
    }
    api.script("parameter.lua", include_str!("parameter.lua"), ())?;
    api.on_event(|runtime, event| match event {
        Event::Parameter(name, value) => change(runtime, name, value),
        _ => Ok(()),
    });
    Ok(())
}

fn number(call: &Call, whole: bool) -> Result<()> {
    let argument = |position: usize, default: f64| match optional_number(call, position)? {
        Some(number) if !number.is_finite() => Err(Fault::argument(position, "a finite number expected")),
        Some(number) if whole => Ok(number.floor()),
        given => Ok(given.unwrap_or(default)),
    };
    let min = argument(2, 0.0)?;
    let max = argument(3, if whole { 10.0 } else { 1.0 })?;
    let initial = argument(4, min)?;
    declare(call, Kind::Number { min, max, whole }, 4)?.assign(call.runtime, lua_number(initial, whole))
}

fn color(call: &Call) -> Result<()> {
    let initial = if call.is_number(2) {
        // The callback may follow any number of components, which `Call::color` would take for one more.
        let component = |position| optional_number(call, position);
        let (first, second, third) = (call.number(2)?, component(3)?, component(4)?);
        match second.zip(third) {
            Some((green, blue)) => Color([first, green, blue, component(5)?.unwrap_or(255.0)]),
            None => Color([first, first, first, second.unwrap_or(255.0)]),
        }
    } else if is_given(call, 2) {
        call.color(2)?
    } else {
        Color([255.0; 4])
    };
    declare(call, Kind::Color, if call.is_number(2) { 5 } else { 2 })?.assign(call.runtime, initial)
}

/// Adds the control that `call` names, or replaces it where it stands. Its callback follows the value at `last_value`,
/// or comes earlier as the last argument.
fn declare(call: &Call, kind: Kind, last_value: usize) -> Result<Control> {
    let name = call.string(1)?.into_owned();
    if name.is_empty() || name.len() > MAX_NAME_BYTES {
        return Err(Fault::argument(1, format!("a name of 1 to {MAX_NAME_BYTES} bytes expected")));
    }
    let position = (2..=last_value).find(|position| is_callback(call, *position)).unwrap_or(last_value + 1);
    let callback = if call.is_nil(position) { None } else { Some(call.function(position)?) };

    let control = Control { name, kind };
    let key = control.key();
    {
        let controls = &mut call.state::<Panel>().controls;
        match controls.iter().position(|other| other.key() == key) {
            Some(index) => controls[index] = control.clone(),
            None if controls.len() < MAX_CONTROLS => controls.push(control.clone()),
            None => {
                return Err(format!("the panel is full: it holds {MAX_CONTROLS} parameters").into());
            }
        }
    }
    call.lua.named_registry_value::<Table>(CALLBACKS)?.raw_set(key, callback)?;
    Ok(control)
}

/// Applies a change from the panel or a recording. One that fits no control is from before an edit, and is dropped.
fn change(runtime: &Runtime, name: &str, value: &ParameterValue) -> Result<()> {
    let controls = controls_for(runtime, name, value).unwrap_or_default();
    controls.iter().try_for_each(|control| match value {
        ParameterValue::Number(number) => {
            control.assign(runtime, lua_number(*number, matches!(control.kind, Kind::Number { whole: true, .. })))
        }
        ParameterValue::Boolean(on) => control.assign(runtime, *on),
        ParameterValue::Text(text) => control.assign(runtime, text.as_str()),
        ParameterValue::Color(channels) => control.assign(runtime, Color(*channels)),
        ParameterValue::Action => control.assign(runtime, name),
    })
}

/// Fails unless the game has a control of this name that takes such a value.
pub fn check(runtime: &Runtime, name: &str, value: &ParameterValue) -> Result<()> {
    controls_for(runtime, name, value).map(drop)
}

fn controls_for(runtime: &Runtime, name: &str, value: &ParameterValue) -> Result<Vec<Control>> {
    let (kind, fits): (&str, fn(Kind) -> bool) = match value {
        ParameterValue::Number(_) => ("number", |kind| matches!(kind, Kind::Number { .. })),
        ParameterValue::Boolean(_) => ("boolean", |kind| kind == Kind::Boolean),
        ParameterValue::Text(_) => ("text", |kind| kind == Kind::Text),
        ParameterValue::Color(_) => ("color", |kind| kind == Kind::Color),
        ParameterValue::Action => ("action", |kind| kind == Kind::Action),
    };
    let panel = runtime.state::<Panel>();
    let fitting = || panel.controls.iter().filter(|control| fits(control.kind));
    let named: Vec<Control> = fitting().filter(|control| control.name == name).cloned().collect();
    if named.is_empty() {
        let hint = suggest::hint(name, fitting().map(|control| control.name.as_str()));
        return Err(Fault::plain(format!("the game has no parameter.{kind} called '{name}'{hint}")));
    }
    Ok(named)
}

fn lua_number(number: f64, whole: bool) -> Value {
    if whole { Value::Integer(number.floor() as i64) } else { Value::Number(number) }
}

fn is_callback(call: &Call, position: usize) -> bool {
    position == call.count() && call.value(position).is_function()
}

/// Whether an optional value is there, and is not the callback come early.
fn is_given(call: &Call, position: usize) -> bool {
    !call.is_nil(position) && !is_callback(call, position)
}

fn optional_number(call: &Call, position: usize) -> Result<Option<f64>> {
    is_given(call, position).then(|| call.number(position)).transpose()
}
