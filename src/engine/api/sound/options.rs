//! How a sound or a track is to be played: arguments in a row, or a table of options in their place.

use mlua::{Table, Value};

use super::is_codea;
use crate::engine::api::Call;
use crate::engine::audio::{Control, Source};
use crate::engine::script::{Fault, Result};
use crate::engine::suggest;

const MAX_GROUP_NAME: usize = 64;
const NAMES: [&str; 8] = ["volume", "pitch", "pan", "loop", "loopStart", "loopEnd", "fade", "group"];

/// An argument that may follow the sound.
#[derive(Clone, Copy)]
pub enum Argument {
    Control(Control),
    Loop,
}

/// Sets up `source` from the arguments at `first` and after. Gives the seconds that it fades in over.
pub fn apply(call: &Call, source: &mut Source, first: usize, arguments: &[Argument]) -> Result<f64> {
    // Codea lets anything pass in place of these arguments, so only a table that names an option is taken for ours.
    if let Value::Table(options) = call.value(first)
        && (!is_codea(call) || NAMES.iter().any(|name| options.raw_get(*name).is_ok_and(|it: Value| !it.is_nil())))
    {
        return from_table(source, &options).map_err(|problem| Fault::argument(first, problem));
    }
    for (position, argument) in (first..).zip(arguments) {
        match *argument {
            Argument::Loop => source.looping = call.truthy(position),
            Argument::Control(control) => {
                let value = if is_codea(call) { call.as_number(position) } else { call.opt_number(position)? };
                value.into_iter().for_each(|value| source.set(control, value));
            }
        }
    }
    Ok(0.0)
}

fn from_table(source: &mut Source, options: &Table) -> Result<f64, String> {
    let (mut points, mut looping, mut fade) = ([None; 2], None, 0.0);
    for (key, value) in options.pairs::<Value, Value>().flatten() {
        let name = key.as_string().ok_or("options have names, as in { volume = 0.5 }")?.to_string_lossy();
        let wrong = |kind: &str| format!("the option '{name}' must be {kind}");
        let number = || value.as_f64().or(value.as_integer().map(|it| it as f64)).ok_or_else(|| wrong("a number"));
        match name.as_str() {
            "volume" => source.set(Control::Volume, number()?),
            "pitch" => source.set(Control::Pitch, number()?),
            "pan" => source.set(Control::Pan, number()?),
            "loop" => looping = Some(value.as_boolean().ok_or_else(|| wrong("true or false"))?),
            "loopStart" => points[0] = Some(number()?),
            "loopEnd" => points[1] = Some(number()?),
            "fade" => fade = number()?,
            "group" => source.group = group_name(&value.as_string().ok_or_else(|| wrong("a name"))?.to_string_lossy())?,
            _ => return Err(format!("there is no option called '{name}'{}", suggest::hint(&name, NAMES))),
        }
    }
    let has_points = points != [None; 2];
    let duration = source.clip().duration();
    // The silence that stands in for a missing sound has no length.
    if has_points && !source.set_loop_points(points) && duration > 0.0 {
        return Err(format!("loopStart must come before loopEnd, in seconds, and the sound lasts {duration:.3}"));
    }
    source.looping = looping.unwrap_or(has_points);
    source.fade_in(fade);
    Ok(fade)
}

pub fn group_name(name: &str) -> Result<String, String> {
    if name.len() > MAX_GROUP_NAME {
        return Err(format!("a group's name may have at most {MAX_GROUP_NAME} bytes"));
    }
    Ok(name.to_owned())
}
