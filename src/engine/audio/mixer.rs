//! Sums the playing voices into the device's buffer, as the game's thread has asked.

use std::collections::BTreeMap;
use std::mem;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use super::cursor::Resampler;
use super::{Clip, Frame};

/// A change of gain is spread over this long, as a sudden one clicks.
const SMOOTHING_SECONDS: f32 = 0.005;
/// How long the limiter takes to let the mix back up after a peak.
const RECOVERY_SECONDS: f32 = 0.2;
/// Bounds the work when the game runs far ahead of the device, or the device never answers.
const MAX_VOICES: usize = 256;

/// How one voice should sound from now on.
pub struct Order {
    pub clip: Arc<Clip>,
    /// Left and right, with the master volume in.
    pub gain: [f32; 2],
    pub pitch: f64,
    pub looping: bool,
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

/// The latest order for each voice. Neither side holds its lock for longer than a swap.
#[derive(Clone, Default)]
pub struct Mailbox(Arc<Mutex<Unread>>);

#[derive(Default)]
struct Unread {
    orders: BTreeMap<u64, Order>,
    /// Voices are numbered as they start, and the mixer has had no order for one above this.
    last_heard: u64,
    /// Every voice has been ended, and the player has yet to learn of it.
    started_over: bool,
    /// The same for the mixer.
    ends_voices: bool,
}

impl Mailbox {
    pub fn post(&self, voice: u64, mut order: Order) {
        let Unread { orders, last_heard, .. } = &mut *self.lock();
        order.seek |= orders.remove(&voice).is_some_and(|unread| unread.seek);
        if order.motion != Motion::Stopped || voice <= *last_heard {
            orders.insert(voice, order);
        }
        if orders.len() > MAX_VOICES {
            // Only a one-off sound that has not begun may be lost: a lost stop would leave a loop playing.
            let oldest = orders.range(*last_heard + 1..).find(|(_, order)| !order.looping).map(|(voice, _)| *voice);
            if let Some(oldest) = oldest {
                orders.remove(&oldest);
            }
        }
    }

    /// Makes ready for a new mixer or another player. What was not heard in its time is never heard.
    pub fn start_over(&self) {
        *self.lock() = Unread { started_over: true, ends_voices: true, ..Unread::default() };
    }

    /// Whether every voice must be ordered afresh. It says so once.
    pub fn take_started_over(&self) -> bool {
        mem::take(&mut self.lock().started_over)
    }

    /// Whether to end every voice, and the orders that follow.
    fn take(&self) -> (bool, BTreeMap<u64, Order>) {
        let Unread { orders, last_heard, ends_voices, .. } = &mut *self.lock();
        *last_heard = orders.keys().next_back().map_or(*last_heard, |&newest| newest.max(*last_heard));
        (mem::take(ends_voices), mem::take(orders))
    }

    fn lock(&self) -> MutexGuard<'_, Unread> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

pub struct Mixer {
    mailbox: Mailbox,
    rate: u32,
    voices: BTreeMap<u64, Voice>,
    /// The limiter's gain: below 1 after the sum has gone over full scale.
    headroom: f32,
}

impl Mixer {
    pub fn new(mailbox: Mailbox, rate: u32) -> Mixer {
        Mixer { mailbox, rate, voices: BTreeMap::new(), headroom: 1.0 }
    }

    pub fn mix(&mut self, output: &mut [Frame]) {
        let (ends_voices, orders) = self.mailbox.take();
        if ends_voices {
            self.voices.values_mut().for_each(|voice| voice.order.motion = Motion::Stopped);
        }
        for (id, order) in orders {
            self.obey(id, order);
        }
        output.fill([0.0; 2]);
        self.voices.retain(|_, voice| voice.add_to(output, self.rate));
        self.limit(output);
    }

    fn obey(&mut self, id: u64, order: Order) {
        let has_room = self.voices.len() < MAX_VOICES || order.looping;
        match self.voices.get_mut(&id) {
            Some(voice) if !order.seek => voice.order = order,
            Some(voice) => *voice = Voice::new(order),
            // Any other order for a voice that has played to its end comes too late to matter.
            None if (order.seek || order.looping) && order.motion != Motion::Stopped && has_room => {
                self.voices.insert(id, Voice::new(order));
            }
            None => {}
        }
    }

    /// Turns a loud mix down as a whole, which is far less harsh than clipping it.
    fn limit(&mut self, output: &mut [Frame]) {
        let recovery = 1.0 / (RECOVERY_SECONDS * self.rate as f32);
        for frame in output {
            let peak = frame[0].abs().max(frame[1].abs()).max(1.0);
            self.headroom = (self.headroom + recovery).min(1.0 / peak);
            *frame = frame.map(|sample| sample * self.headroom);
        }
    }
}

struct Voice {
    order: Order,
    resampler: Resampler,
    gain: [f32; 2],
}

impl Voice {
    fn new(order: Order) -> Voice {
        let resampler = Resampler::new(Arc::clone(&order.clip), order.position, order.looping);
        Voice { gain: order.target_gain(), resampler, order }
    }

    /// False once the voice has nothing more to play.
    fn add_to(&mut self, output: &mut [Frame], rate: u32) -> bool {
        let target = self.order.target_gain();
        let step = self.order.pitch * f64::from(self.order.clip.rate()) / f64::from(rate);
        let slope = [0, 1].map(|side| self.gain[side].max(target[side]).max(1.0) / (SMOOTHING_SECONDS * rate as f32));
        for mixed in output {
            if self.order.motion != Motion::Playing && self.gain == target {
                return self.order.motion == Motion::Paused;
            }
            let Some(frame) = self.resampler.next(step, self.order.looping) else { return false };
            for side in 0..2 {
                self.gain[side] = target[side].clamp(self.gain[side] - slope[side], self.gain[side] + slope[side]);
                mixed[side] += frame[side] * self.gain[side];
            }
        }
        true
    }
}

impl Order {
    fn target_gain(&self) -> [f32; 2] {
        if self.motion == Motion::Playing { self.gain } else { [0.0; 2] }
    }
}
