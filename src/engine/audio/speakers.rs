//! A game's line to the host's speakers, which outlasts its restarts and restores.

use std::sync::{Arc, Mutex, PoisonError};

use super::mixer::Mailbox;
use super::voice::Order;

/// Starts a [`super::Mixer`] on the mailbox, which plays until the result is dropped.
pub type OpenSpeakers = fn(Mailbox) -> Box<dyn Send>;

#[derive(Clone)]
pub struct Speakers {
    pub(super) mailbox: Mailbox,
    open: OpenSpeakers,
    /// The device is left alone until there is something to play.
    device: Arc<Mutex<Option<Box<dyn Send>>>>,
}

impl Speakers {
    pub fn new(open: OpenSpeakers) -> Speakers {
        Speakers { mailbox: Mailbox::default(), open, device: Arc::default() }
    }

    /// Ends every voice. The player orders those that it has afresh on its next frame.
    pub fn silence(&self) {
        self.mailbox.start_over();
    }

    pub(super) fn post(&self, voice: u64, order: Order, has_ended: bool) {
        let mut device = self.device.lock().unwrap_or_else(PoisonError::into_inner);
        if device.is_some() || !has_ended {
            device.get_or_insert_with(|| (self.open)(self.mailbox.clone()));
            self.mailbox.post(voice, order);
        }
    }
}
