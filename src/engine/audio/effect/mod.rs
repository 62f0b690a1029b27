//! Generated effects, on the model of Tomas Pettersson's sfxr, whose settings Codea's games use.

mod encoding;
mod presets;
mod settings;
mod synth;

pub use presets::Preset;
pub use settings::{Settings, Waveform};
pub use synth::{RATE, Synth, length};
