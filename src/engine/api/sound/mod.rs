//! `sound` and `music`: starting sounds, and the controls over all of them.

mod buffer;
mod effects;
mod library;
mod options;
mod source;

use std::rc::Rc;
use std::sync::Arc;

use mlua::{Function, Value};

pub use self::buffer::SoundBuffer;
pub use self::effects::NextSeed;
pub use self::library::Library;
use self::options::Argument;
pub use self::source::SoundSource;
use crate::engine::api::ExtraArea;
use crate::engine::api::{Api, Call, Held, Links, Runtime, World};
use crate::engine::audio::{self, Clip, Control, Levels, Preset, Source, Speakers};
use crate::engine::script::{Fault, Hook, Id, Part, Result};

const VOLUME: Argument = Argument::Control(Control::Volume);
const PITCH: Argument = Argument::Control(Control::Pitch);
const PAN: Argument = Argument::Control(Control::Pan);

pub type Player = audio::Player<Id<SoundSource>>;

impl Part<World> for Player {
    fn links(&self, links: Links) {
        links.to(self.held());
    }
}

/// What a script has asked to hear.
struct Request<'a> {
    source: Source,
    /// The position of the first argument after those that chose the sound.
    next_argument: usize,
    /// As [`SoundSource::buffer`].
    buffer: Option<Held<'a, SoundBuffer>>,
}

impl Request<'_> {
    fn new(name: &str, clip: Arc<Clip>, next_argument: usize) -> Self {
        Request { source: Source::new(name, clip), next_argument, buffer: None }
    }

    fn add_to(self, runtime: &Runtime) -> Result<Held<'_, SoundSource>> {
        runtime.add(SoundSource { source: self.source.into(), buffer: self.buffer.as_ref().map(Held::id) })
    }
}

pub fn install(api: &Api) -> Result<()> {
    let mut no_music = Request::new("", Arc::new(Clip::silence()), 0);
    no_music.source.stop();
    let no_music = no_music.add_to(api.runtime)?;
    api.state(Player::new(no_music.id()));
    library::install(api);
    effects::install(api)?;
    buffer::install(api)?;
    source::install(api)?;

    api.function("sound.pauseAll", |call| change_player(call.runtime, Player::pause_all))?;
    api.function("sound.resumeAll", |call| change_player(call.runtime, Player::resume_all))?;
    api.function("sound.stopAll", |call| change_player(call.runtime, Player::stop_all))?;
    api.function("sound.masterVolume", |call| {
        let mut player = call.state::<Player>();
        if let Some(volume) = call.opt_number(1)? {
            player.change_levels(call.runtime, |levels| levels.set_master(volume));
        }
        Ok(player.levels().master())
    })?;
    api.function("sound.groupVolume", group_volume)?;

    let track = api.native("music", |call| {
        let music = call.state::<Player>().music();
        call.runtime.get(music).to_lua()
    })?;
    let keep_volume = api.native("music", |call| {
        let volume = call.number(1)?;
        change_player(call.runtime, |player, _| player.music_volume = volume)
    })?;
    let (sound, music) = (api.native("sound", play_sound)?, api.native("music", play_music)?);
    let stop = change_tracks(api, |call, track| track.fade_out(call.as_number(1).unwrap_or(0.0)))?;
    let set_paused = change_tracks(api, |call, track| track.paused = call.truthy(1))?;
    let set_muted = change_tracks(api, |call, track| track.muted = call.truthy(1))?;
    let natives = (sound, music, track, keep_volume, stop, set_paused, set_muted);
    api.script("sound.lua", include_str!("sound.lua"), natives)?;

    api.on(Hook::FrameStart, |runtime| {
        change_player(runtime, |player, sources| player.advance(sources, runtime.delta_time()))
    });
    api.on(Hook::Pause, |runtime| change_player(runtime, |player, sources| player.set_suspended(sources, true)));
    api.on(Hook::Resume, |runtime| change_player(runtime, |player, sources| player.set_suspended(sources, false)));
    Ok(())
}

/// The sounds started in the last frame: a file's path, a preset's name, "effect" or "soundbuffer".
pub fn played(runtime: &Runtime) -> Vec<String> {
    runtime.state::<Player>().played().to_vec()
}

/// What makes each game that starts heard on these speakers, unless it is running quietly.
pub fn heard_on(speakers: Speakers) -> ExtraArea {
    Rc::new(move |api| {
        change_player(api.runtime, |player, _| {
            player.speakers = Some(speakers.clone()).filter(|_| !api.runtime.output.is_muted.get())
        })
    })
}

fn change_player(runtime: &Runtime, change: impl FnOnce(&mut Player, &Runtime)) -> Result<()> {
    change(&mut runtime.state(), runtime);
    Ok(())
}

/// A control of `music` that also reaches the tracks that are fading out.
fn change_tracks(api: &Api, change: fn(&Call, &mut Source)) -> Result<Function> {
    api.native("music.stop", move |call| {
        change_player(call.runtime, |player, sources| player.change_tracks(sources, |track| change(call, track)))
    })
}

fn group_volume(call: &Call) -> Result<f64> {
    let name = options::group_name(&call.string(1)?).map_err(|problem| Fault::argument(1, problem))?;
    let (volume, mut player) = (call.opt_number(2)?, call.state::<Player>());
    if volume.is_some_and(|volume| !player.change_levels(call.runtime, |levels| levels.set_group(&name, volume))) {
        return Err(format!("at most {} groups can have a volume of their own", Levels::MAX_GROUPS).into());
    }
    Ok(player.levels().group(&name))
}

fn play_sound(call: &Call) -> Result<Value> {
    match call.as_bytes(1) {
        Some(b"encode") => return effects::encode(call),
        Some(b"decode") => return effects::decode(call),
        _ => {}
    }
    let mut request = request(call)?;
    options::apply(call, &mut request.source, request.next_argument, &[VOLUME, PITCH, PAN, Argument::Loop])?;
    let source = request.add_to(call.runtime)?;
    call.state::<Player>().play(call.runtime, source.id());
    source.to_lua()
}

fn play_music(call: &Call) -> Result<()> {
    let mut request = request(call)?;
    request.source.group = Levels::MUSIC.to_owned();
    request.source.set(Control::Volume, call.state::<Player>().music_volume);
    let fade = options::apply(call, &mut request.source, request.next_argument, &[Argument::Loop, VOLUME, PAN])?;
    let source = request.add_to(call.runtime)?;
    call.state::<Player>().play_music(call.runtime, source.id(), fade);
    Ok(())
}

fn request<'a>(call: &Call<'a>) -> Result<Request<'a>> {
    let word = call.as_bytes(1).and_then(|bytes| str::from_utf8(bytes).ok());
    // Codea plays a random effect for nil, which its games get from misspelling a preset.
    let word = word.or((call.is_nil(1) && is_codea(call)).then_some("random"));
    if let Some((name, preset)) = word.and_then(|word| Some((word, Preset::named(word)?))) {
        effects::from_preset(call, name, preset)
    } else if word == Some("data") {
        effects::from_data(call)
    } else if let Some(buffer) = call.as_object::<SoundBuffer>(1) {
        let request = Request::new("soundbuffer", Arc::clone(&buffer.clip), 2);
        Ok(Request { buffer: Some(buffer), ..request })
    } else if let Value::Table(settings) = call.value(1) {
        effects::from_table(&settings)
    } else {
        library::from_file(call)
    }
}

/// A sound that cannot be played is an error, but in a Codea project, where it may well be in a
/// form that only Apple's devices read, it is silent with a warning.
fn unplayable(call: &Call, problem: String) -> Result<Arc<Clip>> {
    if !is_codea(call) {
        return Err(problem.into());
    }
    call.runtime.warn(&format!("{problem}; playing silence"));
    Ok(Arc::new(Clip::silence()))
}

fn is_codea(call: &Call) -> bool {
    call.runtime.project().layout.is_codea()
}
