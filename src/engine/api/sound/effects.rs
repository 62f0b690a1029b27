//! Generated effects as scripts ask for them: by preset, by a table of settings, or as encoded text.

use std::sync::Arc;

use mlua::{IntoLua, Table, Value};

use super::{Request, unplayable};
use crate::engine::api::{Api, Call, World};
use crate::engine::audio::{Clip, Preset, Settings, Waveform};
use crate::engine::script::{Fault, Part, Result};

const WAVEFORMS: [(&str, Waveform); 4] = [
    ("SOUND_SQUAREWAVE", Waveform::Square),
    ("SOUND_SAWTOOTH", Waveform::Sawtooth),
    ("SOUND_SINEWAVE", Waveform::Sine),
    ("SOUND_NOISE", Waveform::Noise),
];
const NOT_DATA: &str = "the text is not the encoded settings of an effect";

/// The seed of the next effect that is given none. Sounds never draw on `math.random`.
#[derive(Clone)]
pub struct NextSeed(i64);

impl Part<World> for NextSeed {}

pub fn install(api: &Api) -> Result<()> {
    api.state(NextSeed(api.runtime.settings().seed));
    for name in Preset::names() {
        api.value(&format!("SOUND_{}", name.to_uppercase()), name)?;
    }
    for (name, waveform) in WAVEFORMS {
        api.value(name, waveform as i64)?;
    }
    ["data", "encode", "decode"].into_iter().try_for_each(|word| api.value(&word.to_uppercase(), word))
}

pub fn from_preset(call: &Call, name: &str, preset: Preset) -> Result<Request<'static>> {
    // A table of options may take the place of the seed.
    let (seed, next_argument) = if call.value(2).is_table() { (None, 2) } else { (call.opt_integer(2)?, 3) };
    let seed = seed.unwrap_or_else(|| {
        let mut next = call.state::<NextSeed>();
        next.0 = next.0.wrapping_add(1);
        next.0
    });
    Ok(Request::new(name, Arc::new(Clip::effect(preset.settings(seed as u64))), next_argument))
}

pub fn from_table(table: &Table) -> Result<Request<'static>> {
    Ok(Request::new("effect", Arc::new(Clip::effect(read_settings(table)?)), 2))
}

pub fn from_data(call: &Call) -> Result<Request<'static>> {
    let clip = match Settings::decode(&call.bytes(2)?) {
        Some(settings) => Arc::new(Clip::effect(settings)),
        None => unplayable(call, NOT_DATA.into())?,
    };
    Ok(Request::new("effect", clip, 3))
}

pub fn encode(call: &Call) -> Result<Value> {
    Ok(read_settings(&call.table(2)?)?.encode().into_lua(call.lua)?)
}

pub fn decode(call: &Call) -> Result<Value> {
    let settings = Settings::decode(&call.bytes(2)?).ok_or(NOT_DATA)?;
    let waveform = settings.waveform as i64;
    let table = call.lua.create_table_from(settings.into_named())?;
    table.raw_set("Waveform", waveform)?;
    Ok(Value::Table(table))
}

fn read_settings(table: &Table) -> Result<Settings> {
    let number = |name: &str| {
        table.raw_get::<Option<f32>>(name).map_err(|_| Fault::from(format!("the setting {name} must be a number")))
    };
    let mut settings = Settings::from_named(number)?;
    if let Some(waveform) = number("Waveform")? {
        settings.waveform = Waveform::numbered(waveform as i64)
            .ok_or_else(|| format!("Waveform must be a constant such as SOUND_SINEWAVE, not {waveform}"))?;
    }
    Ok(settings)
}
