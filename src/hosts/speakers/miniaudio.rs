//! Speakers on Linux. miniaudio loads whichever sound library there is, so building needs the headers of none.

use maudio::audio::sample_rate::SampleRate;
use maudio::backend::Backend;
use maudio::context::ContextBuilder;
use maudio::device::device_builder::{DeviceBuilder, DeviceBuilderOps};

use super::linux;
use crate::engine::audio::{Mailbox, Mixer};

const RATE: u32 = 48_000;

/// Gives a function that opens the speakers, if there are any.
pub fn finder() -> impl FnMut(&Mailbox) -> Option<Speakers> {
    // The null backend always opens, and would hide that there are no speakers.
    let is_real = |backend: &Backend| !matches!(backend, Backend::Null | Backend::Custom);
    let mut backends: Vec<Backend> = Backend::all_supported_on_this_platform().filter(is_real).collect();
    move |mailbox| {
        let speakers = backends.iter().find_map(|backend| Speakers::open(*backend, mailbox))?;
        // Going to ALSA while a sound server restarts would take the card from under it.
        backends = vec![speakers.backend];
        Some(speakers)
    }
}

pub struct Speakers {
    backend: Backend,
    device: maudio::device::Device<f32>,
}

impl Speakers {
    /// Gives a function that says whether they have asked for samples since its last call.
    pub fn pulse(&self) -> impl FnMut() -> bool {
        let samples = self.device.get_callback_notifier();
        move || samples.take_delta() > 0
    }

    fn open(backend: Backend, mailbox: &Mailbox) -> Option<Self> {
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
