//! One playing sound as the game sees it: its controls, and its position by the game's clock.

use std::sync::Arc;

use super::Clip;
use super::mixer::{Motion, Order};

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

/// What applies to every source at once.
#[derive(Clone, Copy)]
pub(super) struct Master {
    pub volume: f64,
    pub suspended: bool,
}

/// A value on its way to a target.
#[derive(Clone, Copy)]
struct Ramp {
    value: f64,
    target: f64,
    seconds_left: f64,
}

impl Ramp {
    fn at(value: f64) -> Ramp {
        Ramp { value, target: value, seconds_left: 0.0 }
    }

    /// Says whether the value moved.
    fn advance(&mut self, seconds: f64) -> bool {
        let before = self.value;
        if self.seconds_left <= seconds + TOLERANCE {
            *self = Ramp::at(self.target);
        } else {
            self.value += (self.target - self.value) * seconds / self.seconds_left;
            self.seconds_left -= seconds;
        }
        self.value != before
    }
}

/// Sixty steps of 1/60 do not add up to exactly 1, but must count as a second.
const TOLERANCE: f64 = 1e-9;

#[derive(Clone)]
pub struct Source {
    pub name: String,
    pub looping: bool,
    pub paused: bool,
    pub muted: bool,
    pub(super) id: u64,
    /// Paused with everything else, which is undone without touching `paused`.
    pub(super) held: bool,
    clip: Arc<Clip>,
    controls: [Ramp; 3],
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
            looping: false,
            paused: false,
            muted: false,
            id: 0,
            held: false,
            clip,
            controls: [1.0, 1.0, 0.0].map(Ramp::at),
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
        if seconds > 0.0 {
            let value = self.get(control);
            self.controls[control as usize] = Ramp { value, target: control.limit(target), seconds_left: seconds };
        } else {
            self.set(control, target);
        }
    }

    /// In seconds from the start of the clip.
    pub fn position(&self) -> f64 {
        self.position
    }

    /// Jumps to a time, and plays again from there if the source had ended.
    pub fn seek(&mut self, seconds: f64) {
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
        self.seek(if self.position < self.clip.duration() { self.position } else { 0.0 });
    }

    /// Says whether the mixer needs a new order.
    pub(super) fn advance(&mut self, seconds: f64) -> bool {
        if !self.is_playing() {
            return false;
        }
        let duration = self.clip.duration();
        self.position += seconds * self.get(Control::Pitch);
        if self.position >= duration - TOLERANCE {
            if !self.looping {
                self.position = duration;
                self.progress = Progress::Finished;
            } else if duration > 0.0 {
                self.position = (self.position - duration).max(0.0) % duration;
            } else {
                self.position = 0.0;
            }
        }
        self.controls.iter_mut().fold(false, |moved, ramp| ramp.advance(seconds) | moved)
    }

    pub(super) fn take_order(&mut self, master: Master) -> Order {
        let volume = if self.muted { 0.0 } else { self.get(Control::Volume) * master.volume };
        let pan = self.get(Control::Pan);
        Order {
            clip: Arc::clone(&self.clip),
            // Panning turns the far side down, so a centred sound is as loud as its file.
            gain: [1.0 - pan, 1.0 + pan].map(|side| (volume * side.min(1.0)) as f32),
            pitch: self.get(Control::Pitch),
            looping: self.looping && !self.has_ended(),
            motion: match self.progress {
                Progress::Stopped => Motion::Stopped,
                Progress::Running if master.suspended || !self.is_playing() => Motion::Paused,
                _ => Motion::Playing,
            },
            position: self.position,
            seek: std::mem::take(&mut self.jumped),
        }
    }
}
