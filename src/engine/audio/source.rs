//! One playing sound as the game sees it: its controls, and its position by the game's clock.

use std::f64::consts::FRAC_PI_2;
use std::ops::Range;
use std::sync::Arc;

use super::ramp::{Ramp, TOLERANCE};
use super::voice::{Motion, Order};
use super::{Clip, Levels};

/// The settings of a source that can change gradually.
#[derive(Clone, Copy)]
pub enum Control {
    Volume,
    Pitch,
    Pan,
}

impl Control {
    /// The nearest value that the control can take. NaN gives its neutral value.
    pub fn limit(self, value: f64) -> f64 {
        let (low, neutral, high) = match self {
            Control::Volume => (0.0, 1.0, 16.0),
            Control::Pitch => (1.0 / 16.0, 1.0, 16.0),
            Control::Pan => (-1.0, 0.0, 1.0),
        };
        if value.is_nan() { neutral } else { value.clamp(low, high) }
    }
}

#[derive(Clone)]
pub struct Source {
    pub name: String,
    /// Whose volume it is scaled by.
    pub group: String,
    pub looping: bool,
    pub paused: bool,
    pub muted: bool,
    pub(super) id: u64,
    /// Paused with everything else, which is undone without touching `paused`.
    pub(super) held: bool,
    /// The music, or a track that is fading out from under it.
    pub(super) is_track: bool,
    clip: Arc<Clip>,
    controls: [Ramp; 3],
    /// How far it has faded in, from 0 to 1, whatever its volume. It stops when this falls to 0.
    presence: Ramp,
    /// The times that the game gave for its loop to start and end at.
    loop_points: [Option<f64>; 2],
    position: f64,
    progress: Progress,
    /// The position has jumped since the mixer was last told.
    jumped: bool,
}

#[derive(Clone, PartialEq)]
enum Progress {
    Running,
    /// At its end by the game's clock. The mixer is left to play out whatever it still has.
    Finished,
    Stopped,
}

impl Source {
    pub fn new(name: impl Into<String>, clip: Arc<Clip>) -> Source {
        Source {
            name: name.into(),
            group: Levels::EFFECTS.to_owned(),
            looping: false,
            paused: false,
            muted: false,
            id: 0,
            held: false,
            is_track: false,
            clip,
            controls: [1.0, 1.0, 0.0].map(Ramp::at),
            presence: Ramp::at(1.0),
            loop_points: [None; 2],
            position: 0.0,
            progress: Progress::Running,
            jumped: true,
        }
    }

    pub fn clip(&self) -> &Arc<Clip> {
        &self.clip
    }

    pub fn get(&self, control: Control) -> f64 {
        self.controls[control as usize].value
    }

    pub fn set(&mut self, control: Control, value: f64) {
        self.controls[control as usize] = Ramp::at(control.limit(value));
    }

    pub fn ramp(&mut self, control: Control, target: f64, seconds: f64) {
        self.controls[control as usize].aim(control.limit(target), seconds);
    }

    pub fn fade_in(&mut self, seconds: f64) {
        self.presence = Ramp::at(0.0);
        self.presence.aim(1.0, seconds);
    }

    /// Stops within this long. One that cannot be heard stops at once.
    pub fn fade_out(&mut self, seconds: f64) {
        if seconds > 0.0 && self.is_playing() && self.presence.value > 0.0 {
            let sooner = if self.is_leaving() { seconds.min(self.presence.seconds_left) } else { seconds };
            self.presence.aim(0.0, sooner);
        } else {
            self.stop();
        }
    }

    fn is_leaving(&self) -> bool {
        self.presence.target == 0.0
    }

    /// Takes these times, where given, in place of the file's. False if there is nothing between them.
    pub fn set_loop_points(&mut self, points: [Option<f64>; 2]) -> bool {
        self.loop_points = points;
        self.clip.looped(points).is_some()
    }

    /// Where its loop starts and ends, in seconds.
    pub fn loop_points(&self) -> [f64; 2] {
        let Range { start, end } = self.looped();
        [start, end].map(|frame| frame as f64 / f64::from(self.clip.rate()))
    }

    /// A reload may have left the clip too short for the game's loop points.
    fn looped(&self) -> Range<u64> {
        self.clip.looped(self.loop_points).unwrap_or(0..self.clip.frames)
    }

    /// In seconds from the start of the clip.
    pub fn position(&self) -> f64 {
        self.position
    }

    /// Jumps to a time, and plays again from there if the source had ended or was fading out.
    pub fn seek(&mut self, seconds: f64) {
        if self.is_leaving() {
            self.presence = Ramp::at(1.0);
        }
        self.jump(seconds);
    }

    pub(super) fn jump(&mut self, seconds: f64) {
        self.position = if seconds > 0.0 { seconds.min(self.clip.duration()) } else { 0.0 };
        self.progress = Progress::Running;
        self.jumped = true;
    }

    pub fn stop(&mut self) {
        self.progress = Progress::Stopped;
        self.held = false;
    }

    pub fn has_ended(&self) -> bool {
        self.progress != Progress::Running
    }

    pub fn is_playing(&self) -> bool {
        !self.has_ended() && !self.paused && !self.held
    }

    /// Carries on from the same time in a new version of the clip, or from its start if it is shorter.
    pub(super) fn replace_clip(&mut self, clip: Arc<Clip>) {
        self.clip = clip;
        self.jump(if self.position < self.clip.duration() { self.position } else { 0.0 });
    }

    /// Says whether the mixer needs a new order.
    pub(super) fn advance(&mut self, seconds: f64) -> bool {
        if !self.is_playing() {
            return false;
        }
        let [start, end] = self.loop_points();
        // From beyond its loop, it plays to the end of the clip first.
        let turn = if self.looping && self.position <= end { end } else { self.clip.duration() };
        self.position += seconds * self.get(Control::Pitch);
        if self.position >= turn - TOLERANCE {
            if !self.looping {
                self.position = turn;
                self.progress = Progress::Finished;
            } else if end > start {
                self.position = start + (self.position - turn).max(0.0) % (end - start);
            } else {
                self.position = 0.0;
            }
        }
        let ramps = self.controls.iter_mut().chain([&mut self.presence]);
        let moved = ramps.fold(false, |moved, ramp| ramp.advance(seconds) | moved);
        if self.is_leaving() && self.presence.value == 0.0 {
            self.stop();
        }
        moved
    }

    /// `glide` is the time that a change of gain should take, if it is one step of a gradual one.
    pub(super) fn take_order(&mut self, levels: &Levels, glide: f64) -> Order {
        // On this curve, two tracks that cross keep their power between them.
        let presence = libm::sin(self.presence.value * FRAC_PI_2);
        let volume = if self.muted { 0.0 } else { self.get(Control::Volume) * presence * levels.of(&self.group) };
        let pan = self.get(Control::Pan);
        Order {
            clip: Arc::clone(&self.clip),
            // Panning turns the far side down, so a centred sound is as loud as its file.
            gain: [1.0 - pan, 1.0 + pan].map(|side| (volume * side.min(1.0)) as f32),
            glide: glide as f32,
            pitch: self.get(Control::Pitch),
            looping: self.looping && !self.has_ended(),
            looped: self.looped(),
            motion: match self.progress {
                Progress::Stopped => Motion::Stopped,
                Progress::Running if levels.suspended || !self.is_playing() => Motion::Paused,
                _ => Motion::Playing,
            },
            position: self.position,
            seek: std::mem::take(&mut self.jumped),
        }
    }
}
