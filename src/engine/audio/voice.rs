//! One sound in the mixer, which keeps to the device's clock.

use std::ops::Range;
use std::sync::Arc;

use super::cursor::Resampler;
use super::{Clip, Frame};

/// A change of gain is spread over at least this long, as a sudden one clicks.
const SMOOTHING_SECONDS: f32 = 0.005;

/// How one voice should sound from now on.
pub struct Order {
    pub clip: Arc<Clip>,
    /// Left and right, with the master's and the group's volumes in.
    pub gain: [f32; 2],
    /// The seconds to take over reaching that gain.
    pub glide: f32,
    pub pitch: f64,
    pub looping: bool,
    /// The frames that are repeated. They change only with a seek.
    pub looped: Range<u64>,
    pub motion: Motion,
    /// Where the game's clock has the voice, in seconds.
    pub position: f64,
    /// Whether to jump to `position`. Otherwise the voice keeps to the device's clock.
    pub seek: bool,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Motion {
    Playing,
    Paused,
    Stopped,
}

impl Order {
    fn target_gain(&self) -> [f32; 2] {
        if self.motion == Motion::Playing { self.gain } else { [0.0; 2] }
    }
}

pub struct Voice {
    order: Order,
    resampler: Resampler,
    gain: [f32; 2],
    /// What is left of the time for reaching the order's gain.
    seconds_left: f32,
}

impl Voice {
    pub fn new(order: Order) -> Voice {
        let position = order.clip.frame_at(order.position);
        let resampler = Resampler::new(Arc::clone(&order.clip), position, order.looped.clone(), order.looping);
        Voice { gain: order.target_gain(), seconds_left: 0.0, resampler, order }
    }

    /// Takes an order that is not a seek.
    pub fn obey(&mut self, order: Order) {
        if order.target_gain() != self.order.target_gain() {
            self.seconds_left = order.glide.max(SMOOTHING_SECONDS);
        }
        self.order = order;
    }

    pub fn stop(&mut self) {
        (self.order.motion, self.seconds_left) = (Motion::Stopped, SMOOTHING_SECONDS);
    }

    /// False once the voice has nothing more to play.
    pub fn add_to(&mut self, output: &mut [Frame], rate: u32) -> bool {
        let (target, tick) = (self.order.target_gain(), 1.0 / rate as f32);
        let step = self.order.pitch * f64::from(self.order.clip.rate()) / f64::from(rate);
        for mixed in output {
            if self.order.motion != Motion::Playing && self.gain == target {
                return self.order.motion == Motion::Paused;
            }
            let Some(frame) = self.resampler.next(step, self.order.looping) else { return false };
            if self.seconds_left > tick {
                let part = tick / self.seconds_left;
                self.gain = [0, 1].map(|side| self.gain[side] + (target[side] - self.gain[side]) * part);
                self.seconds_left -= tick;
            } else {
                self.gain = target;
            }
            *mixed = [0, 1].map(|side| mixed[side] + frame[side] * self.gain[side]);
        }
        true
    }
}
