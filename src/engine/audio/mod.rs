//! Sound, in two halves that only talk one way.
//!
//! The [`Player`] runs on the game's thread and by the game's clock: it is all that a script can
//! observe, so a run is the same with and without speakers. It posts each change to the mixer,
//! which runs on the device's thread and does all the decoding and synthesis as it plays.

mod clip;
mod cursor;
mod decode;
mod device;
mod effect;
#[cfg(target_os = "linux")]
mod linux;
mod mixer;
mod player;
mod source;
#[cfg(test)]
mod tests;

pub use clip::Clip;
pub use effect::{Preset, Settings, Waveform};
pub use player::{Handle, Player};
pub use source::{Control, Source};

/// A left and a right sample.
type Frame = [f32; 2];
