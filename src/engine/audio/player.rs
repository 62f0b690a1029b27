//! Everything that a game is playing, advanced by the game's clock.

use std::sync::Arc;

use super::{Clip, Levels, Source, Speakers};

/// Starting a sound beyond this stops the oldest, sparing loops where it can, and the music.
const MAX_SOURCES: usize = 64;
const MAX_NAMES_PER_FRAME: usize = 1024;
/// A step of a fade or of a slider is spread over a little more than a frame, so that it runs into the next.
const GLIDE_SECONDS: f64 = 0.025;

/// Where sources are kept, by ids of type `I`. One outlives its playing, so that it can be rewound.
pub trait Sources<I> {
    fn with<R>(&self, id: I, act: impl FnOnce(&mut Source) -> R) -> R;

    /// The player has taken hold of the source, or has let go of it.
    fn hold(&self, id: I, is_held: bool);
}

#[derive(Clone)]
pub struct Player<I> {
    /// It behaves the same with none.
    pub speakers: Option<Speakers>,
    /// The sources that have not ended, oldest first.
    playing: Vec<I>,
    music: I,
    /// The volume of a track that is given none. A fade, being part of one track, leaves it alone.
    pub music_volume: f64,
    levels: Levels,
    last_voice: u64,
    played: Vec<String>,
}

impl<I: Copy + PartialEq> Player<I> {
    /// `no_music` is a stopped source.
    pub fn new(no_music: I) -> Self {
        Player {
            speakers: None,
            playing: Vec::new(),
            music: no_music,
            music_volume: 1.0,
            levels: Levels::default(),
            last_voice: 0,
            played: Vec::new(),
        }
    }

    /// Each source that it holds, once for each hold.
    pub fn held(&self) -> impl Iterator<Item = I> {
        self.playing.iter().copied().chain([self.music])
    }

    pub fn play(&mut self, sources: &impl Sources<I>, id: I) {
        self.last_voice += 1;
        if self.played.len() < MAX_NAMES_PER_FRAME {
            self.played.push(sources.with(id, |source| source.name.clone()));
        }
        let voice = self.last_voice;
        self.change(sources, id, |source| source.id = voice);
    }

    /// Plays a track in place of the last one, which fades out. Muting carries over, as it is the player's choice.
    pub fn play_music(&mut self, sources: &impl Sources<I>, id: I, fade: f64) {
        let muted = sources.with(self.music, |music| music.muted);
        sources.with(id, |source| (source.muted, source.is_track) = (muted, true));
        self.change_tracks(sources, |track| track.fade_out(fade));
        self.play(sources, id);
        sources.hold(id, true);
        sources.hold(std::mem::replace(&mut self.music, id), false);
    }

    /// The last track, which may have ended.
    pub fn music(&self) -> I {
        self.music
    }

    /// Changes the music, and the tracks that are still fading out from under it.
    pub fn change_tracks(&mut self, sources: &impl Sources<I>, change: impl Fn(&mut Source)) {
        let others = self.playing.iter().filter(|id| **id != self.music && sources.with(**id, |it| it.is_track));
        for id in others.copied().chain([self.music]).collect::<Vec<_>>() {
            self.change(sources, id, &change);
        }
    }

    pub fn change(&mut self, sources: &impl Sources<I>, id: I, change: impl FnOnce(&mut Source)) {
        let has_ended = sources.with(id, |source| {
            change(source);
            self.post(source, 0.0);
            source.has_ended()
        });
        match self.playing.iter().position(|other| *other == id) {
            Some(index) if has_ended => sources.hold(self.playing.remove(index), false),
            None if !has_ended => {
                self.make_room(sources);
                self.playing.push(id);
                sources.hold(id, true);
            }
            _ => {}
        }
    }

    /// Starts a frame that comes `seconds` after the last.
    pub fn advance(&mut self, sources: &impl Sources<I>, seconds: f64) {
        self.played.clear();
        if self.speakers.as_ref().is_some_and(|speakers| speakers.mailbox.take_started_over()) {
            self.change_all(sources, |source| source.jump(source.position()));
        }
        for id in std::mem::take(&mut self.playing) {
            let has_ended = sources.with(id, |source| {
                if source.advance(seconds) {
                    self.post(source, GLIDE_SECONDS);
                }
                source.has_ended()
            });
            if has_ended { sources.hold(id, false) } else { self.playing.push(id) }
        }
    }

    /// The names of the sounds started since the frame began.
    pub fn played(&self) -> &[String] {
        &self.played
    }

    pub fn pause_all(&mut self, sources: &impl Sources<I>) {
        self.change_all(sources, |source| source.held = true);
    }

    pub fn resume_all(&mut self, sources: &impl Sources<I>) {
        self.change_all(sources, |source| source.held = false);
    }

    pub fn stop_all(&mut self, sources: &impl Sources<I>) {
        self.change_all(sources, Source::stop);
    }

    pub fn levels(&self) -> &Levels {
        &self.levels
    }

    /// The change is heard in what is playing already.
    pub fn change_levels<R>(&mut self, sources: &impl Sources<I>, change: impl FnOnce(&mut Levels) -> R) -> R {
        let result = change(&mut self.levels);
        self.playing.iter().for_each(|id| sources.with(*id, |source| self.post(source, GLIDE_SECONDS)));
        result
    }

    /// Holds the speakers still while the game's clock is stopped. Scripts cannot tell.
    pub fn set_suspended(&mut self, sources: &impl Sources<I>, suspended: bool) {
        self.levels.suspended = suspended;
        self.change_all(sources, |_| {});
    }

    /// Switches the sources of this name to a new version of their sound.
    pub fn replace_clip(&mut self, sources: &impl Sources<I>, name: &str, clip: &Arc<Clip>) {
        self.change_all(sources, |source| {
            if source.name == name {
                source.replace_clip(Arc::clone(clip));
            }
        });
    }

    fn change_all(&mut self, sources: &impl Sources<I>, change: impl Fn(&mut Source)) {
        for id in self.playing.clone() {
            self.change(sources, id, &change);
        }
    }

    fn make_room(&mut self, sources: &impl Sources<I>) {
        if self.playing.len() >= MAX_SOURCES {
            let sounds = self.playing.iter().copied().filter(|id| *id != self.music);
            if let Some(oldest) = sounds.min_by_key(|id| sources.with(*id, |source| source.looping)) {
                self.change(sources, oldest, Source::stop);
            }
        }
    }

    fn post(&self, source: &mut Source, glide: f64) {
        if let Some(speakers) = &self.speakers {
            speakers.post(source.id, source.take_order(&self.levels, glide), source.has_ended());
        }
    }
}
