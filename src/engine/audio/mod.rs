//! Sound, in two halves that only talk one way.
//!
//! The [`Player`] runs on the game's thread and by the game's clock: it is all that a script can
//! observe, so a run is the same with and without speakers. It posts each change to the mixer,
//! which the host runs for its device, and which does all the decoding and synthesis as it plays.

mod clip;
mod cursor;
mod effect;
mod file;
mod levels;
mod mixer;
mod player;
mod ramp;
mod reader;
mod source;
mod speakers;
#[cfg(test)]
mod tests;
mod voice;

pub use clip::Clip;
pub use effect::{Preset, Settings, Waveform};
pub use levels::Levels;
pub use mixer::{Mailbox, Mixer};
pub use player::{Player, Sources};
pub use source::{Control, Source};
pub use speakers::{OpenSpeakers, Speakers};

/// A left and a right sample.
type Frame = [f32; 2];
