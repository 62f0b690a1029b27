//! `soundbuffer`: a sound made of a script's own samples.

use std::sync::Arc;

use mlua::Value;

use crate::engine::api::carry::{Carry, Digest};
use crate::engine::api::{Api, Call, Held, Runtime, World};
use crate::engine::audio::Clip;
use crate::engine::payload::Payload;
use crate::engine::script::{Fault, Object, Part, Result};

/// Each format's name and number, which is OpenAL's, and whether it is 16-bit and stereo.
const FORMATS: [(&str, i64, bool, bool); 4] = [
    ("FORMAT_MONO8", 0x1100, false, false),
    ("FORMAT_MONO16", 0x1101, true, false),
    ("FORMAT_STEREO8", 0x1102, false, true),
    ("FORMAT_STEREO16", 0x1103, true, true),
];

#[derive(Clone)]
pub struct SoundBuffer {
    pub clip: Arc<Clip>,
    format: i64,
}

impl SoundBuffer {
    /// One that no script sees, to pay for a clip while a source has it.
    pub fn paying_for<'a>(runtime: &'a Runtime, clip: &Arc<Clip>) -> Result<Held<'a, SoundBuffer>> {
        runtime.reserve(clip.bytes())?;
        runtime.add(SoundBuffer { clip: clip.clone(), format: 0 })
    }
}

impl Part<World> for SoundBuffer {
    fn bytes(&self) -> usize {
        self.clip.bytes()
    }

    fn payload(&self) -> Payload {
        Payload::of([&self.clip], self.bytes())
    }
}

impl Object<World> for SoundBuffer {
    const NAME: &'static str = "soundbuffer";
}

impl Carry for SoundBuffer {
    fn describe(&self, digest: &mut Digest) {
        digest.add(self.format);
        self.clip.samples().iter().for_each(|frame| digest.add(frame.map(f32::to_bits)));
    }
}

pub fn install(api: &Api) -> Result<()> {
    for (name, number, ..) in FORMATS {
        api.value(name, number)?;
    }
    api.function("soundbuffer", create)?;
    api.function("soundBufferSize", |_| Ok((0, 0)))?;
    api.class::<SoundBuffer>()?
        .getter("format", |_, buffer| Ok(buffer.format))
        .getter("frequency", |_, buffer| Ok(buffer.clip.rate()))
        .getter("channels", |_, buffer| Ok(buffer.clip.channels()))
        .getter("duration", |_, buffer| Ok(buffer.clip.duration()))
        .finish()?;
    Ok(())
}

fn create(call: &Call) -> Result<Value> {
    let samples = call.bytes(1)?;
    let wanted = call.opt_integer(2)?.unwrap_or(FORMATS[0].1);
    let (_, format, wide, stereo) = FORMATS
        .into_iter()
        .find(|(_, number, ..)| *number == wanted)
        .ok_or_else(|| Fault::argument(2, format!("a format such as FORMAT_MONO16 expected, got {wanted}")))?;
    let rate = call.opt_integer(3)?.unwrap_or(44_100).clamp(0, u32::MAX.into()) as u32;

    let frames = samples.len() / (1 + usize::from(wide)) / (1 + usize::from(stereo));
    call.runtime.reserve(frames.saturating_mul(size_of::<[f32; 2]>()))?;
    let clip = Clip::from_pcm(&samples, wide, stereo, rate).map_err(|problem| Fault::argument(3, problem))?;
    call.runtime.userdata(SoundBuffer { clip: Arc::new(clip), format })
}
