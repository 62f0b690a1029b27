//! Everything that a game is playing, advanced by the game's clock.

use std::cell::RefCell;
use std::rc::Rc;
use std::sync::Arc;

use super::device::Device;
use super::mixer::Mailbox;
use super::source::Master;
use super::{Clip, Control, Source};

/// Starting a sound beyond this stops the oldest, sparing loops where it can, and the music.
const MAX_SOURCES: usize = 64;
const MAX_NAMES_PER_FRAME: usize = 1024;

/// A source, which outlives its playing so that it can be rewound. Change it with [`Player::change`].
#[derive(Clone)]
pub struct Handle(Rc<RefCell<Source>>);

impl Handle {
    pub fn read<T>(&self, read: impl FnOnce(&Source) -> T) -> T {
        read(&self.0.borrow())
    }

    fn is(&self, other: &Handle) -> bool {
        Rc::ptr_eq(&self.0, &other.0)
    }
}

enum Output {
    Silent,
    /// The speakers, which are left alone until there is something to play.
    Unopened,
    Open {
        mailbox: Mailbox,
        _device: Option<Device>,
    },
}

pub struct Player {
    output: Output,
    /// The sources that have not ended, oldest first.
    sources: Vec<Handle>,
    music: Handle,
    /// The volume of a track that is given none. A fade, being part of one track, leaves it alone.
    pub music_volume: f64,
    master: Master,
    last_id: u64,
    played: Vec<String>,
}

impl Player {
    /// A player that is heard only if `audible`, and otherwise behaves the same.
    pub fn new(audible: bool) -> Player {
        let mut no_music = Source::new("", Arc::new(Clip::silence()));
        no_music.stop();
        Player {
            output: if audible { Output::Unopened } else { Output::Silent },
            sources: Vec::new(),
            music: Handle(Rc::new(RefCell::new(no_music))),
            music_volume: 1.0,
            master: Master { volume: 1.0, suspended: false },
            last_id: 0,
            played: Vec::new(),
        }
    }

    #[cfg(test)]
    pub(super) fn posting_to(mailbox: Mailbox) -> Player {
        Player { output: Output::Open { mailbox, _device: None }, ..Player::new(false) }
    }

    pub fn play(&mut self, mut source: Source) -> Handle {
        self.last_id += 1;
        source.id = self.last_id;
        if self.played.len() < MAX_NAMES_PER_FRAME {
            self.played.push(source.name.clone());
        }
        let handle = Handle(Rc::new(RefCell::new(source)));
        self.change(&handle, |_| {});
        handle
    }

    /// Plays a track in place of the last one. Muting carries over, as it is the player's choice.
    pub fn play_music(&mut self, mut source: Source) {
        source.muted = self.music.read(|music| music.muted);
        self.change(&self.music(), Source::stop);
        self.music = self.play(source);
    }

    /// The last track, which may have ended.
    pub fn music(&self) -> Handle {
        self.music.clone()
    }

    pub fn change(&mut self, handle: &Handle, change: impl FnOnce(&mut Source)) {
        change(&mut handle.0.borrow_mut());
        if handle.read(Source::has_ended) {
            self.sources.retain(|other| !other.is(handle));
        } else if !self.sources.iter().any(|other| other.is(handle)) {
            self.make_room();
            self.sources.push(handle.clone());
        }
        self.output.post(handle, self.master);
    }

    /// Starts a frame that comes `seconds` after the last.
    pub fn advance(&mut self, seconds: f64) {
        self.played.clear();
        if matches!(&self.output, Output::Open { mailbox, .. } if mailbox.take_started_over()) {
            self.change_all(|source| source.seek(source.position()));
        }
        self.sources.retain(|handle| {
            if handle.0.borrow_mut().advance(seconds) {
                self.output.post(handle, self.master);
            }
            !handle.read(Source::has_ended)
        });
    }

    /// The names of the sounds started since the frame began.
    pub fn played(&self) -> &[String] {
        &self.played
    }

    pub fn pause_all(&mut self) {
        self.change_all(|source| source.held = true);
    }

    pub fn resume_all(&mut self) {
        self.change_all(|source| source.held = false);
    }

    pub fn stop_all(&mut self) {
        self.change_all(Source::stop);
    }

    pub fn master_volume(&self) -> f64 {
        self.master.volume
    }

    pub fn set_master_volume(&mut self, volume: f64) {
        self.master.volume = Control::Volume.limit(volume).min(1.0);
        self.change_all(|_| {});
    }

    /// Holds the speakers still while the game's clock is stopped. Scripts cannot tell.
    pub fn set_suspended(&mut self, suspended: bool) {
        self.master.suspended = suspended;
        self.change_all(|_| {});
    }

    /// Switches the sources of this name to a new version of their sound.
    pub fn replace_clip(&mut self, name: &str, clip: &Arc<Clip>) {
        self.change_all(|source| {
            if source.name == name {
                source.replace_clip(Arc::clone(clip));
            }
        });
    }

    fn change_all(&mut self, change: impl Fn(&mut Source)) {
        for handle in self.sources.clone() {
            self.change(&handle, &change);
        }
    }

    fn make_room(&mut self) {
        if self.sources.len() >= MAX_SOURCES {
            let sounds = self.sources.iter().filter(|handle| !handle.is(&self.music));
            if let Some(oldest) = sounds.min_by_key(|handle| handle.read(|source| source.looping)).cloned() {
                self.change(&oldest, Source::stop);
            }
        }
    }
}

impl Output {
    fn post(&mut self, handle: &Handle, master: Master) {
        let mut source = handle.0.borrow_mut();
        if matches!(self, Output::Unopened) && !source.has_ended() {
            let mailbox = Mailbox::default();
            *self = Output::Open { _device: Some(Device::open(mailbox.clone())), mailbox };
        }
        if let Output::Open { mailbox, .. } = self {
            mailbox.post(source.id, source.take_order(master));
        }
    }
}
