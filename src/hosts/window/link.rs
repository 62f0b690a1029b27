//! What passes from the game's thread to the window's.
//!
//! News goes in order. Frames go by a slot that holds only the newest, so a slow display drops frames and never slows
//! the game or piles up memory.

use std::sync::mpsc::{Receiver, Sender, channel};
use std::sync::{Arc, Condvar, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use super::Outcome;
use super::overlay::Report;
use crate::hosts::session::{Frame, Looks};

/// Something for the window's thread to know.
pub enum News {
    Report(Report),
    Looks(Looks),
    /// Ctrl-C, or another signal to end.
    Interrupted,
    Ended(Outcome),
}

/// A frame, and how long the script took over it.
pub struct TimedFrame {
    pub frame: Frame,
    pub script_time: Duration,
}

#[derive(Default)]
struct Slot {
    frame: Mutex<Option<TimedFrame>>,
    emptied: Condvar,
}

impl Slot {
    fn lock(&self) -> MutexGuard<'_, Option<TimedFrame>> {
        self.frame.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

/// The way to the window's thread.
#[derive(Clone)]
pub struct ToWindow {
    news: Sender<News>,
    slot: Arc<Slot>,
    wake: Arc<dyn Fn() + Send + Sync>,
}

/// The window's end of a `ToWindow`.
pub struct Inbox {
    news: Receiver<News>,
    slot: Arc<Slot>,
}

/// Makes both ends. `wake` is called after anything is sent.
pub fn to_window(wake: impl Fn() + Send + Sync + 'static) -> (ToWindow, Inbox) {
    let ((sender, receiver), slot) = (channel(), Arc::<Slot>::default());
    (ToWindow { news: sender, slot: slot.clone(), wake: Arc::new(wake) }, Inbox { news: receiver, slot })
}

impl ToWindow {
    pub fn send(&self, news: News) {
        // A window that has closed needs no news.
        if self.news.send(news).is_ok() {
            (self.wake)();
        }
    }

    pub fn report(&self, report: Report) {
        self.send(News::Report(report));
    }

    /// Offers a frame, in place of any that the window has not taken.
    pub fn show(&self, frame: TimedFrame) {
        let dropped = self.slot.lock().replace(frame);
        if dropped.is_none() {
            (self.wake)();
        }
    }

    /// Waits for the window to take the last frame, and says whether it did within `timeout`.
    pub fn frame_taken(&self, timeout: Duration) -> bool {
        let waited = self.slot.emptied.wait_timeout_while(self.slot.lock(), timeout, |frame| frame.is_some());
        waited.unwrap_or_else(PoisonError::into_inner).0.is_none()
    }
}

impl Inbox {
    pub fn next(&self) -> Option<News> {
        self.news.try_recv().ok()
    }

    pub fn next_within(&self, timeout: Duration) -> Option<News> {
        self.news.recv_timeout(timeout).ok()
    }

    pub fn has_frame(&self) -> bool {
        self.slot.lock().is_some()
    }

    pub fn take_frame(&self) -> Option<TimedFrame> {
        let frame = self.slot.lock().take();
        self.slot.emptied.notify_one();
        frame
    }
}
