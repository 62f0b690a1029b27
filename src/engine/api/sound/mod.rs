//! `sound` and `music`: starting sounds, and the controls over all of them.

mod buffer;
mod effects;
mod library;
mod source;

use std::rc::Rc;
use std::sync::Arc;

use mlua::{IntoLua, Value};

use self::buffer::SoundBuffer;
use self::source::SoundSource;
use crate::engine::audio::{Clip, Control, Player, Preset, Source};
use crate::engine::script::{Api, Call, Charge, Handle, Hook, Result, Runtime};

/// What a script has asked to hear.
struct Request {
    name: String,
    clip: Arc<Clip>,
    /// The position of the first argument after those that chose the sound.
    next_argument: usize,
    /// Pays for a clip that the library does not keep.
    charge: Option<Rc<Charge>>,
}

impl Request {
    fn new(name: &str, clip: Arc<Clip>, next_argument: usize) -> Request {
        Request { name: name.into(), clip, next_argument, charge: None }
    }

    /// The source, which keeps the clip paid for while it plays or can be rewound, and [`Request::next_argument`].
    fn into_source(self) -> (Source, usize) {
        let mut source = Source::new(self.name, self.clip);
        source.payment = self.charge.map(|charge| charge as _);
        (source, self.next_argument)
    }
}

pub fn install(api: &Api) -> Result<()> {
    api.state(Player::new(api.runtime.settings().has_window));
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
            player.set_master_volume(volume);
        }
        Ok(player.master_volume())
    })?;

    let track = api.native("music", |call| {
        let handle = call.state::<Player>().music();
        Ok(Handle::new(SoundSource { handle }))
    })?;
    let keep_volume = api.native("music", |call| {
        let volume = call.number(1)?;
        change_player(call.runtime, |player| player.music_volume = volume)
    })?;
    let natives = (api.native("sound", play_sound)?, api.native("music", play_music)?, track, keep_volume);
    api.script("sound.lua", include_str!("sound.lua"), natives)?;

    api.on(Hook::FrameStart, |runtime| change_player(runtime, |player| player.advance(runtime.delta_time())));
    api.on(Hook::Pause, |runtime| change_player(runtime, |player| player.set_suspended(true)));
    api.on(Hook::Resume, |runtime| change_player(runtime, |player| player.set_suspended(false)));
    Ok(())
}

/// The sounds started in the last frame: a file's path, a preset's name, "effect" or "soundbuffer".
pub fn played(runtime: &Runtime) -> Vec<String> {
    runtime.state::<Player>().played().to_vec()
}

fn change_player(runtime: &Runtime, change: impl FnOnce(&mut Player)) -> Result<()> {
    change(&mut runtime.state());
    Ok(())
}

fn play_sound(call: &Call) -> Result<Value> {
    match call.as_bytes(1) {
        Some(b"encode") => return effects::encode(call),
        Some(b"decode") => return effects::decode(call),
        _ => {}
    }
    let (mut source, next_argument) = request(call)?.into_source();
    for (offset, control) in [Control::Volume, Control::Pitch, Control::Pan].into_iter().enumerate() {
        if let Some(value) = setting(call, next_argument + offset)? {
            source.set(control, value);
        }
    }
    source.looping = call.truthy(next_argument + 3);
    let handle = call.state::<Player>().play(source);
    Ok(Handle::new(SoundSource { handle }).into_lua(call.lua)?)
}

fn play_music(call: &Call) -> Result<()> {
    let (mut source, next_argument) = request(call)?.into_source();
    let mut player = call.state::<Player>();
    source.looping = call.truthy(next_argument);
    source.set(Control::Volume, setting(call, next_argument + 1)?.unwrap_or(player.music_volume));
    source.set(Control::Pan, setting(call, next_argument + 2)?.unwrap_or(0.0));
    player.play_music(source);
    Ok(())
}

fn request(call: &Call) -> Result<Request> {
    let word = call.as_bytes(1).and_then(|bytes| str::from_utf8(bytes).ok());
    // Codea plays a random effect for nil, which its games get from misspelling a preset.
    let word = word.or((call.is_nil(1) && is_codea(call)).then_some("random"));
    if let Some((name, preset)) = word.and_then(|word| Some((word, Preset::named(word)?))) {
        effects::from_preset(call, name, preset)
    } else if word == Some("data") {
        effects::from_data(call)
    } else if let Some(buffer) = call.as_object::<SoundBuffer>(1) {
        Ok(Request {
            charge: Some(Rc::clone(&buffer.charge)),
            ..Request::new("soundbuffer", Arc::clone(&buffer.clip), 2)
        })
    } else if let Value::Table(settings) = call.value(1) {
        effects::from_table(&settings)
    } else {
        library::from_file(call)
    }
}

/// A volume, pitch or pan. Codea lets anything else pass in their place.
fn setting(call: &Call, position: usize) -> Result<Option<f64>> {
    if is_codea(call) { Ok(call.as_number(position)) } else { call.opt_number(position) }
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
