//! Input as events, and the state that they add up to on each frame.

mod button;
mod event;
mod state;

pub use button::Button;
pub use event::{Event, ParameterValue, Stick};
pub use state::{ButtonState, InputState};
