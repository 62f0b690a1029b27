//! The object that `sound` returns.

use std::cell::RefCell;

use super::{Player, SoundBuffer, options};
use crate::engine::api::carry::{Carrier, Carry, Digest};
use crate::engine::api::{Api, Call, Held, Links, Runtime, World};
use crate::engine::audio::{Control, Source, Sources};
use crate::engine::script::{Id, Object, Part, Result};

#[derive(Clone)]
pub struct SoundSource {
    pub source: RefCell<Source>,
    /// What pays for a clip that the library does not keep.
    pub buffer: Option<Id<SoundBuffer>>,
}

impl Part<World> for SoundSource {
    fn links(&self, links: Links) {
        links.to(self.buffer);
    }
}

impl Object<World> for SoundSource {
    const NAME: &'static str = "soundsource";
}

impl Carry for SoundSource {
    fn describe(&self, digest: &mut Digest) {
        digest.add(&self.source.borrow().name);
    }

    fn relink(&mut self, carrier: &mut Carrier) -> Result<()> {
        self.source.get_mut().stop();
        self.buffer = self.buffer.map(|buffer| carrier.carry(buffer)).transpose()?;
        Ok(())
    }
}

impl Sources<Id<SoundSource>> for Runtime {
    fn with<R>(&self, id: Id<SoundSource>, act: impl FnOnce(&mut Source) -> R) -> R {
        act(&mut self.get(id).source.borrow_mut())
    }

    fn hold(&self, id: Id<SoundSource>, is_held: bool) {
        if is_held { self.link(id) } else { self.unlink(id) }
    }
}

impl Held<'_, SoundSource> {
    fn read<T>(&self, read: impl FnOnce(&Source) -> T) -> T {
        read(&self.source.borrow())
    }

    fn change(&self, call: &Call, change: impl FnOnce(&mut Source)) -> Result<()> {
        call.state::<Player>().change(call.runtime, self.id(), change);
        Ok(())
    }
}

const CONTROLS: [(&str, &str, Control); 3] =
    [("volume", "fadeTo", Control::Volume), ("pitch", "pitchTo", Control::Pitch), ("pan", "panTo", Control::Pan)];
const STOPS: [(&str, &[Control]); 4] = [
    ("stopFade", &[Control::Volume]),
    ("stopPitch", &[Control::Pitch]),
    ("stopPan", &[Control::Pan]),
    ("stopActions", &[Control::Volume, Control::Pitch, Control::Pan]),
];

pub fn install(api: &Api) -> Result<()> {
    let mut class = api.class::<SoundSource>()?;
    for (field, method, control) in CONTROLS {
        class = class
            .getter(field, move |_, this| Ok(this.read(|source| source.get(control))))
            .setter(field, move |call, this| {
                let value = call.number(3)?;
                this.change(call, |source| source.set(control, value))
            })
            .method(method, move |call, this| {
                let (target, seconds) = (call.number(2)?, call.opt_number(3)?.unwrap_or(0.0));
                this.change(call, |source| source.ramp(control, target, seconds))
            });
    }
    for (method, controls) in STOPS {
        class = class.method(method, move |call, this| {
            this.change(call, |source| controls.iter().for_each(|&control| source.set(control, source.get(control))))
        });
    }
    class
        .getter("looping", |_, this| Ok(this.read(|source| source.looping)))
        .setter("looping", |call, this| this.change(call, |source| source.looping = call.truthy(3)))
        .getter("paused", |_, this| Ok(this.read(|source| source.paused)))
        .setter("paused", |call, this| this.change(call, |source| source.paused = call.truthy(3)))
        .getter("muted", |_, this| Ok(this.read(|source| source.muted)))
        .setter("muted", |call, this| this.change(call, |source| source.muted = call.truthy(3)))
        .getter("currentTime", |_, this| Ok(this.read(Source::position)))
        .setter("currentTime", |call, this| {
            let seconds = call.number(3)?;
            this.change(call, |source| source.seek(seconds))
        })
        .getter("group", |_, this| Ok(this.read(|source| source.group.clone())))
        .setter("group", |call, this| {
            let group = options::group_name(&call.string(3)?)?;
            this.change(call, |source| source.group = group)
        })
        .getter("loopStart", |_, this| Ok(this.read(Source::loop_points)[0]))
        .getter("loopEnd", |_, this| Ok(this.read(Source::loop_points)[1]))
        .getter("duration", |_, this| Ok(this.read(|source| source.clip().duration())))
        .getter("channels", |_, this| Ok(this.read(|source| source.clip().channels())))
        .getter("name", |_, this| Ok(this.read(|source| (!source.name.is_empty()).then(|| source.name.clone()))))
        .getter("playing", |_, this| Ok(this.read(Source::is_playing)))
        .method("stop", |call, this| this.change(call, |source| source.fade_out(call.as_number(2).unwrap_or(0.0))))
        .method("rewind", |call, this| this.change(call, |source| source.seek(0.0)))
        .finish()?;
    Ok(())
}
