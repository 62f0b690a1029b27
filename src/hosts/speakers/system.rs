//! Speakers on Windows and macOS, through cpal.

use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;

use cpal::traits::{DeviceTrait, HostTrait, StreamTrait};

use crate::engine::audio::{Mailbox, Mixer};

/// Gives a function that opens the speakers, if there are any.
pub fn finder() -> impl FnMut(&Mailbox) -> Option<Speakers> {
    Speakers::open
}

pub struct Speakers {
    _stream: cpal::Stream,
    have_asked: Arc<AtomicBool>,
}

impl Speakers {
    /// Gives a function that says whether they have asked for samples since its last call.
    pub fn pulse(&self) -> impl FnMut() -> bool {
        || self.have_asked.swap(false, Relaxed)
    }

    /// Both systems mix in floats, at the device's own rate and with its own channels.
    fn open(mailbox: &Mailbox) -> Option<Speakers> {
        let device = cpal::default_host().default_output_device()?;
        let config = device.default_output_config().ok()?.config();
        let (channels, have_asked) = (usize::from(config.channels).max(1), Arc::<AtomicBool>::default());
        let (mut mixer, mut mixed, asked) =
            (Mixer::new(mailbox.clone(), config.sample_rate), Vec::new(), have_asked.clone());
        let fill = move |samples: &mut [f32], _: &cpal::OutputCallbackInfo| {
            asked.store(true, Relaxed);
            mixed.resize(samples.len() / channels, [0.0; 2]);
            mixer.mix(&mut mixed);
            samples.fill(0.0);
            for (frame, [left, right]) in samples.chunks_mut(channels).zip(&mixed) {
                match frame {
                    [only] => *only = (left + right) / 2.0,
                    _ => frame[..2].copy_from_slice(&[*left, *right]),
                }
            }
        };
        // A stream that has failed asks for no more samples, which is how that is found out.
        let stream = device.build_output_stream(config, fill, drop, None).ok()?;
        stream.play().ok()?;
        Some(Speakers { _stream: stream, have_asked })
    }
}
