//! Keeps a mixer connected to the system's speakers, on a thread of its own because opening them can take seconds.

#[cfg_attr(target_os = "linux", path = "miniaudio.rs")]
#[cfg_attr(not(target_os = "linux"), path = "system.rs")]
mod device;
#[cfg(target_os = "linux")]
mod linux;

use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::thread;
use std::time::Duration;

use crate::engine::audio::Mailbox;

/// How often the speakers are checked, or looked for.
const TICK: Duration = Duration::from_secs(1);
/// Speakers that ask for no samples in this many ticks have gone, which the libraries do not always notice. Some take two
/// seconds to wake.
const SILENT_TICKS: u32 = 3;

/// Plays until the result is dropped. While there are no speakers, nothing reads the mailbox.
pub fn open(mailbox: Mailbox) -> Box<dyn Send> {
    let (keep_open, dropped) = mpsc::channel::<()>();
    // A game without sound is still a game, so no failure here is an error.
    let _ = thread::Builder::new().name("audio".into()).spawn(move || keep_playing(&mailbox, &dropped));
    Box::new(keep_open)
}

fn keep_playing(mailbox: &Mailbox, dropped: &Receiver<()>) {
    let tick = || dropped.recv_timeout(TICK) == Err(RecvTimeoutError::Timeout);
    let mut find_speakers = device::finder();
    loop {
        if let Some(speakers) = find_speakers(mailbox) {
            let (mut have_asked, mut silent_ticks) = (speakers.pulse(), 0);
            while silent_ticks < SILENT_TICKS && tick() {
                silent_ticks = if have_asked() { 0 } else { silent_ticks + 1 };
            }
        }
        let wanted = tick();
        mailbox.start_over();
        if !wanted {
            return;
        }
    }
}
