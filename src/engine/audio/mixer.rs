//! Sums the playing voices into the device's buffer, as the game's thread has asked.

use std::collections::BTreeMap;
use std::mem;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use super::Frame;
use super::voice::{Motion, Order, Voice};

/// How long the limiter takes to let the mix back up after a peak.
const RECOVERY_SECONDS: f32 = 0.2;
/// Bounds the work when the game runs far ahead of the device, or the device never answers.
const MAX_VOICES: usize = 256;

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
            self.voices.values_mut().for_each(Voice::stop);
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
            Some(voice) if !order.seek => voice.obey(order),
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
