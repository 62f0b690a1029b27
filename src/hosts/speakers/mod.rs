//! Keeps a mixer connected to the system's speakers, on a thread of its own because opening them can take seconds.

#[cfg(target_os = "linux")]
mod linux;

use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::thread;
use std::time::Duration;

use maudio::audio::sample_rate::SampleRate;
use maudio::backend::Backend;
use maudio::context::ContextBuilder;
use maudio::device::device_builder::{DeviceBuilder, DeviceBuilderOps};

use crate::engine::audio::{Mailbox, Mixer};

const RATE: u32 = 48_000;

/// How often the speakers are checked, or looked for.
const TICK: Duration = Duration::from_secs(1);
/// Speakers that ask for no samples in this many ticks have gone, which miniaudio does not always notice. Some take two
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
    // The null backend always opens, and would hide that there are no speakers.
    let is_real = |backend: &Backend| !matches!(backend, Backend::Null | Backend::Custom);
    let mut backends: Vec<Backend> = Backend::all_supported_on_this_platform().filter(is_real).collect();
    loop {
        if let Some(speakers) = backends.iter().find_map(|backend| Speakers::open(*backend, mailbox)) {
            // Going to ALSA while a sound server restarts would take the card from under it.
            backends = vec![speakers.backend];
            let (samples, mut silent_ticks) = (speakers.device.get_callback_notifier(), 0);
            while silent_ticks < SILENT_TICKS && tick() {
                silent_ticks = if samples.take_delta() == 0 { silent_ticks + 1 } else { 0 };
            }
        }
        let wanted = tick();
        mailbox.start_over();
        if !wanted {
            return;
        }
    }
}

struct Speakers {
    backend: Backend,
    device: maudio::device::Device<f32>,
}

impl Speakers {
    fn open(backend: Backend, mailbox: &Mailbox) -> Option<Self> {
        #[cfg(target_os = "linux")]
        match backend {
            Backend::PulseAudio if !linux::pulse_answers() => return None,
            Backend::Alsa => linux::silence_alsa(),
            Backend::Jack => linux::silence_jack(),
            _ => {}
        }
        let context = ContextBuilder::new().preferred_backends([backend]).build().ok()?;
        let mut mixer = Mixer::new(mailbox.clone(), RATE);
        let mut device = DeviceBuilder::playback()
            .f32()
            .context(&context)
            .playback_channels(2)
            .sample_rate(SampleRate::Custom(RATE))
            .with_callback(move |_, samples| mixer.mix(samples.as_chunks_mut().0))
            .ok()?;
        device.device_start().ok()?;
        Some(Self { backend, device })
    }
}

impl Drop for Speakers {
    /// Only stopping wakes miniaudio's thread from waiting on a server that has gone, and closing waits for that thread.
    fn drop(&mut self) {
        let _ = self.device.device_stop();
    }
}
