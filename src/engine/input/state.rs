//! What is held, and what changed, on the current frame.

use super::{Button, Event, Stick};

/// Gamepads beyond this number are ignored.
const MAX_GAMEPADS: usize = 8;
/// So are fingers.
const MAX_FINGERS: usize = 32;
/// A stick counts as a pressed direction past the first value, until it falls back under the second.
const STICK_PRESS: f64 = 0.5;
const STICK_RELEASE: f64 = 0.35;

/// One button on one device.
#[derive(Clone, Copy, Default, Debug)]
pub struct ButtonState {
    pub down: bool,
    /// Went down on this frame, though it may have come up again.
    pub pressed: bool,
    pub released: bool,
    /// Frames since it went down.
    pub held: u32,
    /// From 0 to 1: how far a stick is pushed this way, or whether a button is down.
    pub value: f64,
    /// This press was caught, so the game sees nothing of it or of its release.
    is_caught: bool,
}

#[derive(Clone)]
struct Device {
    connected: bool,
    buttons: [ButtonState; Button::COUNT],
    sticks: [(f64, f64); 2],
}

impl Device {
    fn new() -> Self {
        Self { connected: false, buttons: [ButtonState::default(); Button::COUNT], sticks: [(0.0, 0.0); 2] }
    }

    fn set(&mut self, button: Button, down: bool) {
        let state = &mut self.buttons[button.index()];
        if down && !state.down {
            state.released &= !state.is_caught;
            (state.pressed, state.held, state.is_caught) = (true, 0, false);
        }
        state.released |= state.down && !down;
        state.down = down;
        state.value = if down { 1.0 } else { 0.0 };
    }

    fn release_all(&mut self) {
        Button::all().for_each(|button| self.set(button, false));
        self.sticks = [(0.0, 0.0); 2];
    }
}

/// The sum of all events so far.
#[derive(Clone)]
pub struct InputState {
    /// The keyboard and mouse, then each gamepad that has been seen.
    devices: Vec<Device>,
    pub mouse: (f64, f64),
    pub wheel: (f64, f64),
    pub text: String,
    pub focused: bool,
    pub dead_zone: f64,
    /// Those that are down.
    pub fingers: Vec<u32>,
    /// The one that works the mouse.
    lead_finger: Option<u32>,
}

impl Default for InputState {
    fn default() -> Self {
        let devices = vec![Device::new()];
        let (mouse, wheel, text, fingers, lead_finger) = Default::default();
        Self { devices, mouse, wheel, text, focused: true, dead_zone: 0.2, fingers, lead_finger }
    }
}

impl InputState {
    /// Forgets what lasts for one frame only.
    pub fn begin_frame(&mut self) {
        for state in self.devices.iter_mut().flat_map(|device| &mut device.buttons) {
            (state.pressed, state.released) = (false, false);
            state.is_caught &= state.down;
            state.held = state.held.saturating_add(state.down.into());
        }
        self.wheel = (0.0, 0.0);
        self.text.clear();
    }

    pub fn apply(&mut self, event: &Event) {
        match *event {
            Event::Down(button) => self.set(button.is_on_gamepad().into(), button, true),
            Event::Up(button) => self.set(button.is_on_gamepad().into(), button, false),
            Event::GamepadButton(pad, button, down) if button.is_on_gamepad() => self.set(pad, button, down),
            Event::Text(ref text) => self.text.push_str(text),
            Event::Mouse(x, y) => self.mouse = (x, y),
            Event::Wheel(x, y) => self.wheel = (self.wheel.0 + x, self.wheel.1 + y),
            Event::Touch(finger, x, y) => self.touch(finger, x, y),
            Event::Lift(finger) | Event::Cancel(finger) => {
                self.fingers.retain(|down| *down != finger);
                if self.lead_finger.take_if(|lead| *lead == finger).is_some() {
                    self.set(0, Button::MOUSE1, false);
                }
            }
            Event::Focus(focused) => {
                self.focused = focused;
                if !focused {
                    self.devices.iter_mut().for_each(Device::release_all);
                    (self.fingers, self.lead_finger) = Default::default();
                }
            }
            Event::Gamepad(pad, connected) => {
                if let Some(device) = self.device(pad) {
                    device.release_all();
                    device.connected = connected;
                }
            }
            Event::Stick(pad, stick, x, y) => self.move_stick(pad, stick as usize, x, y),
            Event::GamepadButton(..) | Event::Parameter(..) | Event::Resize(..) => {}
        }
    }

    /// Applies an event, but hides what it presses until that is let go. Gives the button, and its gamepad if it has one.
    pub fn catch(&mut self, event: &Event) -> Option<(Button, Option<usize>)> {
        let before = self.devices.clone();
        self.apply(event);
        let mut caught = Vec::new();
        for (number, device) in self.devices.iter_mut().enumerate() {
            for (button, state) in Button::all().zip(&mut device.buttons) {
                if state.down && before.get(number).is_none_or(|device| !device.buttons[button.index()].down) {
                    state.is_caught = true;
                    caught.push((state.value, button, number));
                }
            }
        }
        // A stick that is pushed aslant presses two directions at once.
        let (_, button, number) = caught.into_iter().max_by(|a, b| a.0.total_cmp(&b.0))?;
        Some((button, (number > 0).then_some(number)))
    }

    /// The button's state on gamepad `pad`, or on every device.
    pub fn states(&self, button: Button, pad: Option<usize>) -> impl Iterator<Item = ButtonState> {
        let pad = pad.filter(|_| button.is_on_gamepad());
        let devices = self.devices.iter().enumerate().filter(move |(index, _)| pad.is_none_or(|pad| pad == *index));
        devices.map(move |(_, device)| device.buttons[button.index()]).filter(|state| !state.is_caught)
    }

    /// Stick 0 or 1 of gamepad `pad`, or of whichever gamepad has it pushed furthest.
    pub fn stick(&self, stick: usize, pad: Option<usize>) -> (f64, f64) {
        let devices = self.devices.iter().enumerate().filter(|(index, _)| pad.is_none_or(|pad| pad == *index));
        let reach = |(x, y): &(f64, f64)| x * x + y * y;
        devices.map(|(_, device)| device.sticks[stick]).max_by(|a, b| reach(a).total_cmp(&reach(b))).unwrap_or_default()
    }

    /// The events that let go of every button, stick and finger.
    pub fn releases(&self) -> Vec<Event> {
        let mut events: Vec<Event> = self.fingers.iter().map(|finger| Event::Lift(*finger)).collect();
        for (pad, device) in (0..).zip(&self.devices) {
            let pushed = [Stick::Left, Stick::Right].into_iter().filter(|it| device.sticks[*it as usize] != (0.0, 0.0));
            events.extend(pushed.map(|stick| Event::Stick(pad, stick, 0.0, 0.0)));
            let held = Button::all().filter(|button| device.buttons[button.index()].down);
            events.extend(held.map(|it| if pad == 0 { Event::Up(it) } else { Event::GamepadButton(pad, it, false) }));
        }
        events
    }

    /// The numbers of the gamepads that are plugged in.
    pub fn gamepads(&self) -> Vec<usize> {
        (1..self.devices.len()).filter(|pad| self.devices[*pad].connected).collect()
    }

    fn touch(&mut self, finger: u32, x: f64, y: f64) {
        if self.fingers.is_empty() {
            self.lead_finger = Some(finger);
            self.set(0, Button::MOUSE1, true);
        }
        if !self.fingers.contains(&finger) && self.fingers.len() < MAX_FINGERS {
            self.fingers.push(finger);
        }
        if self.lead_finger == Some(finger) {
            self.mouse = (x, y);
        }
    }

    fn set(&mut self, device: u8, button: Button, down: bool) {
        if let Some(device) = self.device(device) {
            device.set(button, down);
        }
    }

    /// A gamepad that is heard from counts as plugged in.
    fn device(&mut self, number: u8) -> Option<&mut Device> {
        let number = Some(usize::from(number)).filter(|number| *number <= MAX_GAMEPADS)?;
        if self.devices.len() <= number {
            self.devices.resize(number + 1, Device::new());
        }
        self.devices[number].connected = true;
        Some(&mut self.devices[number])
    }

    /// The dead zone is round, and the travel outside it is stretched to start from zero.
    fn move_stick(&mut self, pad: u8, stick: usize, x: f64, y: f64) {
        let reach = (x * x + y * y).sqrt();
        let live = reach.is_finite() && reach > self.dead_zone;
        let stretched = (reach.min(1.0) - self.dead_zone) / (1.0 - self.dead_zone);
        let (x, y) = if live { (x / reach * stretched, y / reach * stretched) } else { (0.0, 0.0) };
        let Some(device) = self.device(pad) else { return };
        device.sticks[stick] = (x, y);
        for (button, push) in Button::stick_directions(stick).into_iter().zip([-x, x, -y, y]) {
            let threshold = if device.buttons[button.index()].down { STICK_RELEASE } else { STICK_PRESS };
            device.set(button, push > threshold);
            device.buttons[button.index()].value = push.max(0.0) + 0.0;
        }
    }
}
