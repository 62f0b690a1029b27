//! What a gamepad's buttons and axes mean, by the kernel's gamepad specification and the known departures from it.

use std::collections::HashSet;

use evdev::{AbsoluteAxisCode as Axis, EventSummary, InputEvent, KeyCode as Key};

use crate::engine::input::{Button, Event, Stick};

/// Sony's and Nintendo's drivers name the face buttons by place. The others give an Xbox pad's X the code of "north".
const BY_PLACE: [u16; 2] = [0x054c, 0x057e];
/// The buttons of a pad that only numbers them, in their commonest order.
const NUMBERED: [&str; 12] = [
    "pad_y",
    "pad_b",
    "pad_a",
    "pad_x",
    "pad_lb",
    "pad_rb",
    "pad_lt",
    "pad_rt",
    "pad_back",
    "pad_start",
    "pad_ls",
    "pad_rs",
];

pub struct Layout {
    is_by_place: bool,
    /// Each with its least and greatest value.
    axes: Vec<(Axis, i32, i32)>,
    sticks: [(f64, f64); 2],
    /// The buttons that axes are holding down.
    pushed: HashSet<&'static str>,
}

impl Layout {
    pub fn is_gamepad(keys: &[Key]) -> bool {
        keys.contains(&Key::BTN_SOUTH) || keys.contains(&Key::BTN_TRIGGER)
    }

    pub fn new(vendor: u16, axes: Vec<(Axis, i32, i32)>) -> Layout {
        Layout { is_by_place: BY_PLACE.contains(&vendor), axes, sticks: Default::default(), pushed: HashSet::new() }
    }

    pub fn translate(&mut self, pad: u8, change: InputEvent) -> Vec<Event> {
        let event = |name, down| Button::named(name).map(|button| Event::GamepadButton(pad, button, down));
        let (axis, value) = match change.destructure() {
            EventSummary::Key(_, key, value) => {
                return Vec::from_iter(self.button(key).and_then(|name| event(name, value != 0)));
            }
            EventSummary::AbsoluteAxis(_, axis, value) => (axis, self.scaled(axis, value)),
            _ => return Vec::new(),
        };
        // A pad that lacks these has its right stick where others have their triggers.
        let has_right_stick = self.axes.iter().any(|(axis, ..)| *axis == Axis::ABS_RX);
        let pushes = match axis {
            Axis::ABS_HAT0X => vec![("pad_left", value < -0.5), ("pad_right", value > 0.5)],
            Axis::ABS_HAT0Y => vec![("pad_up", value < -0.5), ("pad_down", value > 0.5)],
            Axis::ABS_Z if has_right_stick => vec![("pad_lt", value > 0.0)],
            Axis::ABS_RZ if has_right_stick => vec![("pad_rt", value > 0.0)],
            Axis::ABS_BRAKE => vec![("pad_lt", value > 0.0)],
            Axis::ABS_GAS => vec![("pad_rt", value > 0.0)],
            _ => return Vec::from_iter(self.move_stick(pad, axis, value)),
        };
        let has_changed = |(name, down): &(&'static str, bool)| {
            if *down { self.pushed.insert(name) } else { self.pushed.remove(name) }
        };
        pushes.into_iter().filter(has_changed).filter_map(|(name, down)| event(name, down)).collect()
    }

    /// From -1 to 1.
    fn scaled(&self, axis: Axis, value: i32) -> f64 {
        let range = self.axes.iter().find(|(known, least, most)| *known == axis && least < most);
        range.map_or(0.0, |&(_, least, most)| {
            let [value, least, most] = [value, least, most].map(f64::from);
            ((value - least) / (most - least) * 2.0 - 1.0).clamp(-1.0, 1.0)
        })
    }

    fn move_stick(&mut self, pad: u8, axis: Axis, value: f64) -> Option<Event> {
        let (stick, is_x) = match axis {
            Axis::ABS_X | Axis::ABS_Y => (Stick::Left, axis == Axis::ABS_X),
            Axis::ABS_RX | Axis::ABS_Z => (Stick::Right, true),
            Axis::ABS_RY | Axis::ABS_RZ => (Stick::Right, false),
            _ => return None,
        };
        let (x, y) = &mut self.sticks[stick as usize];
        if is_x {
            *x = value;
        } else {
            *y = -value;
        }
        Some(Event::Stick(pad, stick, *x, *y))
    }

    fn button(&self, key: Key) -> Option<&'static str> {
        Some(match key {
            Key::BTN_SOUTH => "pad_a",
            Key::BTN_EAST => "pad_b",
            Key::BTN_NORTH | Key::BTN_WEST if (key == Key::BTN_WEST) == self.is_by_place => "pad_x",
            Key::BTN_NORTH | Key::BTN_WEST => "pad_y",
            Key::BTN_TL => "pad_lb",
            Key::BTN_TR => "pad_rb",
            Key::BTN_TL2 => "pad_lt",
            Key::BTN_TR2 => "pad_rt",
            Key::BTN_SELECT | Key::KEY_BACK => "pad_back",
            Key::BTN_START => "pad_start",
            Key::BTN_MODE | Key::KEY_HOMEPAGE => "pad_guide",
            Key::BTN_THUMBL => "pad_ls",
            Key::BTN_THUMBR => "pad_rs",
            Key::BTN_DPAD_LEFT | Key::BTN_TRIGGER_HAPPY1 => "pad_left",
            Key::BTN_DPAD_RIGHT | Key::BTN_TRIGGER_HAPPY2 => "pad_right",
            Key::BTN_DPAD_UP | Key::BTN_TRIGGER_HAPPY3 => "pad_up",
            Key::BTN_DPAD_DOWN | Key::BTN_TRIGGER_HAPPY4 => "pad_down",
            _ => NUMBERED.get(usize::from(key.code().checked_sub(Key::BTN_TRIGGER.code())?))?,
        })
    }
}

#[cfg(test)]
mod tests {
    use evdev::EventType;

    use super::*;

    fn xbox() -> Layout {
        let sticks = [Axis::ABS_X, Axis::ABS_Y, Axis::ABS_RX, Axis::ABS_RY].map(|axis| (axis, -32768, 32767));
        Layout::new(0x045e, [&sticks[..], &[(Axis::ABS_Z, 0, 255), (Axis::ABS_HAT0X, -1, 1)]].concat())
    }

    fn press(layout: &mut Layout, key: Key) -> Vec<Event> {
        layout.translate(1, InputEvent::new(EventType::KEY.0, key.code(), 1))
    }

    fn push(layout: &mut Layout, axis: Axis, value: i32) -> Vec<Event> {
        layout.translate(1, InputEvent::new(EventType::ABSOLUTE.0, axis.0, value))
    }

    fn button(name: &str, down: bool) -> Event {
        Event::GamepadButton(1, Button::named(name).unwrap(), down)
    }

    #[test]
    fn the_left_face_button_is_x_on_every_make() {
        assert_eq!(press(&mut xbox(), Key::BTN_NORTH), [button("pad_x", true)]);
        assert_eq!(press(&mut Layout::new(0x054c, Vec::new()), Key::BTN_WEST), [button("pad_x", true)]);
        assert_eq!(press(&mut Layout::new(0x0079, Vec::new()), Key::BTN_TOP), [button("pad_x", true)]);
        assert_eq!(press(&mut xbox(), Key::KEY_A), []);
    }

    #[test]
    fn a_stick_has_y_up_and_keeps_its_other_axis() {
        let mut pad = xbox();
        assert_eq!(push(&mut pad, Axis::ABS_X, 32767), [Event::Stick(1, Stick::Left, 1.0, 0.0)]);
        assert_eq!(push(&mut pad, Axis::ABS_Y, -32768), [Event::Stick(1, Stick::Left, 1.0, 1.0)]);
        let mut wireless = Layout::new(0x045e, vec![(Axis::ABS_Z, 0, 65535)]);
        assert_eq!(push(&mut wireless, Axis::ABS_Z, 0), [Event::Stick(1, Stick::Right, -1.0, 0.0)]);
    }

    #[test]
    fn triggers_and_hats_are_buttons_that_change_once() {
        let mut pad = xbox();
        let pulled = [40, 200, 255, 0].map(|value| push(&mut pad, Axis::ABS_Z, value));
        assert_eq!(pulled, [vec![], vec![button("pad_lt", true)], vec![], vec![button("pad_lt", false)]]);
        assert_eq!(push(&mut pad, Axis::ABS_HAT0X, -1), [button("pad_left", true)]);
        assert_eq!(push(&mut pad, Axis::ABS_HAT0X, 1), [button("pad_left", false), button("pad_right", true)]);
    }
}
