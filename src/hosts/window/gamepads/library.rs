//! Gamepads, read through gilrs.

use gilrs::ev::filter::{Filter, Jitter, axis_dpad_to_button};
use gilrs::{Axis, EventType, GamepadId, Gilrs, GilrsBuilder};

use super::Numbers;
use crate::engine::input::{Button, Event, Stick};

/// The gamepads that are plugged in.
pub struct Gamepads {
    gilrs: Option<Gilrs>,
    numbers: Numbers<GamepadId>,
    /// Whether a game has been told of the pads that were there from the start.
    announced: bool,
}

impl Gamepads {
    /// Where the system's gamepad service is missing, there are simply none.
    pub fn open() -> Self {
        let gilrs = GilrsBuilder::new().with_default_filters(false).set_update_state(false).build().ok();
        Self { gilrs, numbers: Numbers(Vec::new()), announced: false }
    }

    /// What has happened since the last call. Without the focus only plugging counts, as the input is meant for
    /// another program. A game that has just started or restarted is told of every pad.
    pub fn poll(&mut self, focused: bool, game_is_new: bool) -> Vec<Event> {
        let mut events = Vec::new();
        let Some(gilrs) = &mut self.gilrs else { return events };
        if !std::mem::replace(&mut self.announced, true) || game_is_new {
            events.extend(gilrs.gamepads().map(|(id, _)| Event::Gamepad(self.numbers.of(id), true)));
        }
        while let Some(gilrs::Event { id, event, .. }) = next_event(gilrs) {
            let numbers = &mut self.numbers;
            events.extend(match event {
                EventType::Connected => Some(Event::Gamepad(numbers.of(id), true)),
                EventType::Disconnected => Some(Event::Gamepad(numbers.free(id), false)),
                _ if !focused => None,
                EventType::ButtonPressed(pressed, _) => {
                    button(pressed).map(|b| Event::GamepadButton(numbers.of(id), b, true))
                }
                EventType::ButtonReleased(released, _) => {
                    button(released).map(|b| Event::GamepadButton(numbers.of(id), b, false))
                }
                EventType::AxisChanged(axis, ..) => stick(axis).map(|(stick, x, y)| {
                    let pad = gilrs.gamepad(id);
                    Event::Stick(numbers.of(id), stick, pad.value(x).into(), pad.value(y).into())
                }),
                _ => None,
            });
        }
        events
    }
}

/// The next event, through gilrs's usual filters but for its dead zone, since the game sets its own. The filters compare
/// an event with the pad's state, so that is updated only after them.
fn next_event(gilrs: &mut Gilrs) -> Option<gilrs::Event> {
    let event = gilrs.next_event().filter_ev(&axis_dpad_to_button, gilrs).filter_ev(&Jitter::new(), gilrs)?;
    gilrs.update(&event);
    Some(event)
}

fn stick(axis: Axis) -> Option<(Stick, Axis, Axis)> {
    match axis {
        Axis::LeftStickX | Axis::LeftStickY => Some((Stick::Left, Axis::LeftStickX, Axis::LeftStickY)),
        Axis::RightStickX | Axis::RightStickY => Some((Stick::Right, Axis::RightStickX, Axis::RightStickY)),
        _ => None,
    }
}

/// Buttons are named for their place on an Xbox pad.
fn button(button: gilrs::Button) -> Option<Button> {
    use gilrs::Button::*;
    Button::named(match button {
        South => "pad_a",
        East => "pad_b",
        West => "pad_x",
        North => "pad_y",
        DPadUp => "pad_up",
        DPadDown => "pad_down",
        DPadLeft => "pad_left",
        DPadRight => "pad_right",
        Start => "pad_start",
        Select => "pad_back",
        Mode => "pad_guide",
        LeftTrigger => "pad_lb",
        RightTrigger => "pad_rb",
        LeftTrigger2 => "pad_lt",
        RightTrigger2 => "pad_rt",
        LeftThumb => "pad_ls",
        RightThumb => "pad_rs",
        C | Z | Unknown => return None,
    })
}
