//! Connects a mixer to the system's speakers, on a thread of its own because opening them can take seconds.

use std::sync::mpsc::{self, Sender};
use std::thread;

use maudio::MaResult;
use maudio::audio::sample_rate::SampleRate;
use maudio::device::device_builder::{DeviceBuilder, DeviceBuilderOps};

use super::mixer::{Mailbox, Mixer};

const RATE: u32 = 48_000;

/// The speakers stay open until this is dropped. With none, nothing reads the mailbox.
pub struct Device {
    _keep_open: Sender<()>,
}

impl Device {
    pub fn open(mailbox: Mailbox) -> Device {
        let (keep_open, dropped) = mpsc::channel();
        let run = move || -> MaResult<()> {
            #[cfg(target_os = "linux")]
            super::alsa::silence_this_thread();
            let mut mixer = Mixer::new(mailbox, RATE);
            let mut device = DeviceBuilder::playback()
                .f32()
                .playback_channels(2)
                .sample_rate(SampleRate::Custom(RATE))
                .with_callback(move |_, samples| mixer.mix(samples.as_chunks_mut().0))?;
            device.device_start()?;
            let _ = dropped.recv();
            Ok(())
        };
        // A game without sound is still a game, so no failure here is an error.
        let _ = thread::Builder::new().name("audio".into()).spawn(move || drop(run()));
        Device { _keep_open: keep_open }
    }
}
