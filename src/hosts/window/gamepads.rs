//! Gamepads, read through gilrs, as input events.

use gilrs::ev::filter::{Filter, Jitter, axis_dpad_to_button};
use gilrs::{Axis, EventType, GamepadId, Gilrs, GilrsBuilder};

use crate::engine::input::{Button, Event, Stick};

/// The gamepads that are plugged in. Each keeps its number, the lowest that was free, until it is unplugged.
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

/// Who holds each number, from 1.
struct Numbers<Id>(Vec<Option<Id>>);

impl<Id: Copy + PartialEq> Numbers<Id> {
    fn of(&mut self, id: Id) -> u8 {
        let place_of = |holder| self.0.iter().position(|slot| *slot == holder);
        let place = place_of(Some(id)).or_else(|| place_of(None)).unwrap_or(self.0.len());
        self.0.resize(self.0.len().max(place + 1), None);
        self.0[place] = Some(id);
        u8::try_from(place + 1).unwrap_or(u8::MAX)
    }

    fn free(&mut self, id: Id) -> u8 {
        let number = self.of(id);
        self.0[usize::from(number) - 1] = None;
        number
    }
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_new_pad_takes_the_lowest_free_number_and_the_others_keep_theirs() {
        let mut numbers = Numbers(Vec::new());
        assert_eq!([numbers.of('a'), numbers.of('b'), numbers.free('a')], [1, 2, 1]);
        assert_eq!([numbers.of('b'), numbers.of('c'), numbers.of('a')], [2, 1, 3]);
    }
}
