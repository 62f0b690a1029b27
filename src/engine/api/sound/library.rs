//! The game's sound files: each is read once, and again when it changes.

use std::collections::HashMap;
use std::sync::Arc;

use super::{Player, Request, SoundBuffer, unplayable};
use crate::engine::api::assets;
use crate::engine::api::{Api, Call, Runtime, World};
use crate::engine::audio::Clip;
use crate::engine::payload::Payload;
use crate::engine::project::{GamePath, Root};
use crate::engine::script::{Part, Result};

/// Apple's formats come last, so that the message for one says what it is and not that it is missing.
const EXTENSIONS: [&str; 7] = ["wav", "ogg", "mp3", "flac", "m4a", "caf", "aiff"];

#[derive(Clone, Default)]
pub struct Library(HashMap<GamePath, Arc<Clip>>);

impl Part<World> for Library {
    fn bytes(&self) -> usize {
        self.0.values().map(|clip| clip.bytes()).sum()
    }

    fn payload(&self) -> Payload {
        Payload::of(self.0.values(), self.bytes())
    }
}

pub fn install(api: &Api) {
    api.state(Library::default());
    api.on_file_changed(|runtime, path| {
        if !runtime.state::<Library>().0.contains_key(path) {
            return Ok(false);
        }
        match decode(runtime, path, runtime.files.read(path)?) {
            Ok(clip) => {
                let clip = keep(runtime, path, clip)?;
                runtime.state::<Player>().replace_clip(runtime, &path.to_string(), &clip);
            }
            Err(problem) => runtime.warn(&format!("{problem}; keeping the sound as it was")),
        }
        Ok(true)
    });
}

/// The file that argument 1 names.
pub fn from_file<'a>(call: &Call<'a>) -> Result<Request<'a>> {
    let files = &call.runtime.files;
    let path = assets::path_argument(call, 1, &EXTENSIONS)?;
    let request = |clip| Request::new(&path.to_string(), clip, 2);

    // What the game has written itself may be different each time, so it is not kept.
    if let Some(bytes) = files.written(&path) {
        let clip = decode(call.runtime, &path, bytes)?;
        let buffer = Some(SoundBuffer::paying_for(call.runtime, &clip)?);
        return Ok(Request { buffer, ..request(clip) });
    }
    if let Some(clip) = call.state::<Library>().0.get(&path) {
        return Ok(request(Arc::clone(clip)));
    }
    let clip = match files.read(&path) {
        Ok(bytes) => decode(call.runtime, &path, bytes).or_else(|problem| unplayable(call, problem))?,
        Err(error) if error.is_missing() && path.root() == Root::Packs => {
            let name = path.relative();
            call.runtime.warn(&format!("the sound '{name}' is in one of Codea's packs, so it is silent (see --packs)"));
            return Ok(request(Arc::new(Clip::silence())));
        }
        Err(error) => return unplayable(call, error.to_string()).map(request),
    };
    keep(call.runtime, &path, clip).map(request)
}

fn decode(runtime: &Runtime, path: &GamePath, bytes: Vec<u8>) -> Result<Arc<Clip>, String> {
    let clip = Clip::decode(bytes).map_err(|problem| format!("cannot play '{path}': {problem}"))?;
    if let Some(flaw) = clip.flaw() {
        runtime.warn(&format!("in the sound '{path}': {flaw}"));
    }
    Ok(Arc::new(clip))
}

fn keep(runtime: &Runtime, path: &GamePath, clip: Arc<Clip>) -> Result<Arc<Clip>> {
    runtime.reserve(clip.bytes())?;
    let old = runtime.state::<Library>().0.insert(path.clone(), Arc::clone(&clip));
    runtime.freed(old.map_or(0, |old| old.bytes()));
    Ok(clip)
}
