//! Shares the keyboard, the mouse and fingers between the overlay and the game.
//!
//! The overlay has first refusal of every press. The game sees a release exactly when it saw the press.

use winit::event::{ElementState, Ime, KeyEvent, MouseButton, MouseScrollDelta, Touch, TouchPhase, WindowEvent};
use winit::keyboard::{ModifiersState, PhysicalKey};

use super::keys;
use super::layout::Layout;
use super::overlay::{Edit, FULLSCREEN_KEY, Gesture, Overlay, Stroke};
use crate::engine::input::{Button, Event};

/// How far a touchpad scrolls, in points, for one notch of a wheel.
const POINTS_PER_NOTCH: f64 = 40.0;

/// How an accent and a letter become one character.
#[derive(Clone, Copy, PartialEq)]
enum DeadKeys {
    /// winit puts it in the letter's key press.
    InKeyPress,
    /// macOS composes only for a window that allows input methods. It then sends the text in place of both presses.
    ThroughIme,
    /// An input method, such as one for Japanese, would take every letter key. It is shut out until the focus returns.
    Suspended,
}

impl Default for DeadKeys {
    fn default() -> Self {
        if cfg!(target_os = "macos") { DeadKeys::ThroughIme } else { DeadKeys::InKeyPress }
    }
}

#[derive(Default)]
pub struct Controls {
    modifiers: ModifiersState,
    dead_keys: DeadKeys,
    /// The buttons that the game believes to be down.
    held: Vec<Button>,
    /// The system's numbers for the fingers that the game believes to be down, in the places of the game's own.
    fingers: Vec<Option<u64>>,
    /// Unknown until the focus first arrives. X11 reports a new window as unfocused, which is no loss to tell a game of.
    focused: Option<bool>,
    events: Vec<Event>,
    fullscreen_key: bool,
}

impl Controls {
    /// Whether the window must allow input methods.
    pub fn needs_ime(&self) -> bool {
        self.dead_keys == DeadKeys::ThroughIme
    }

    /// Whether the fullscreen key has been pressed since the last call.
    pub fn take_fullscreen_key(&mut self) -> bool {
        std::mem::take(&mut self.fullscreen_key)
    }

    /// Gives the game's share of a window event. `scale` is the display's pixels to the point.
    pub fn route(&mut self, event: &WindowEvent, overlay: &mut dyn Overlay, layout: &Layout, scale: f64) -> Vec<Event> {
        let had_keyboard = overlay.has_keyboard();
        match event {
            WindowEvent::ModifiersChanged(modifiers) => self.modifiers = modifiers.state(),
            // winit invents presses for the keys that are down when the focus arrives, such as the Tab of Alt+Tab.
            WindowEvent::KeyboardInput { event, is_synthetic: false, .. } => self.key(event, overlay),
            WindowEvent::Ime(event) if self.needs_ime() => self.compose(event, overlay),
            WindowEvent::CursorMoved { position, .. } => self.point((*position).into(), overlay, layout, scale),
            WindowEvent::MouseInput { state, button, .. } => self.click(*button, *state, overlay),
            WindowEvent::MouseWheel { delta, .. } => {
                // winit's x says which way the content moves, which is against the wheel.
                let (left, up) = match *delta {
                    MouseScrollDelta::LineDelta(x, y) => (x.into(), y.into()),
                    MouseScrollDelta::PixelDelta(by) => {
                        (by.x / scale / POINTS_PER_NOTCH, by.y / scale / POINTS_PER_NOTCH)
                    }
                };
                if !overlay.offer(Gesture::Scroll(up as f32)) {
                    self.events.push(Event::Wheel(0.0 - left, up));
                }
            }
            WindowEvent::Touch(touch) => self.touch(touch, overlay, layout, scale),
            WindowEvent::Focused(true) if self.focused.is_none() => self.focused = Some(true),
            WindowEvent::Focused(focused) if self.focused == Some(!focused) => {
                self.focused = Some(*focused);
                if self.dead_keys == DeadKeys::Suspended {
                    self.dead_keys = DeadKeys::ThroughIme;
                }
                overlay.offer(Gesture::Release);
                self.release_all();
                self.events.push(Event::Focus(*focused));
            }
            _ => {}
        }
        if overlay.has_keyboard() && !had_keyboard {
            self.release_all();
        }
        std::mem::take(&mut self.events)
    }

    fn key(&mut self, event: &KeyEvent, overlay: &mut dyn Overlay) {
        let button = match event.physical_key {
            PhysicalKey::Code(position) => keys::button_at(position),
            PhysicalKey::Unidentified(_) => None,
        };
        if !event.state.is_pressed() {
            return self.release(button);
        }
        let text = event.text.as_deref();
        let stroke = keys::stroke(&event.logical_key, text, self.modifiers);
        if matches!(stroke, Stroke::Function(FULLSCREEN_KEY) | Stroke::ShiftFunction(FULLSCREEN_KEY)) {
            self.fullscreen_key = !event.repeat;
            return;
        }
        if overlay.offer(Gesture::Stroke { stroke, repeat: event.repeat }) {
            return;
        }
        // The game counts its own repeats, in frames, so that they are the same in a replay.
        if !event.repeat {
            self.press(button);
        }
        self.events.extend(keys::typed(text, self.modifiers).map(Event::Text));
    }

    fn compose(&mut self, event: &Ime, overlay: &mut dyn Overlay) {
        match event {
            Ime::Preedit(text, _) if !text.is_empty() => {
                // winit drops the release of any key that comes up before the text is complete.
                let is_key = |button: &mut Button| keys::is_key(*button);
                self.events.extend(self.held.extract_if(.., is_key).map(Event::Up));
                if !keys::is_accent(text) {
                    self.dead_keys = DeadKeys::Suspended;
                }
            }
            Ime::Commit(text) => {
                if let Some(text) = keys::typed(Some(text), ModifiersState::empty())
                    && !overlay
                        .offer(Gesture::Stroke { stroke: Stroke::Edit(Edit::Insert(text.clone())), repeat: false })
                {
                    self.events.push(Event::Text(text));
                }
            }
            _ => {}
        }
    }

    fn point(&mut self, (x, y): (f64, f64), overlay: &mut dyn Overlay, layout: &Layout, scale: f64) {
        overlay.offer(Gesture::Point((x / scale) as f32, (y / scale) as f32));
        let (x, y) = layout.game_position(x, y);
        self.events.push(Event::Mouse(x, y));
    }

    fn touch(&mut self, touch: &Touch, overlay: &mut dyn Overlay, layout: &Layout, scale: f64) {
        let (x, y): (f64, f64) = touch.location.into();
        overlay.offer(Gesture::Point((x / scale) as f32, (y / scale) as f32));
        if touch.phase == TouchPhase::Started && !overlay.offer(Gesture::Press { primary: true }) {
            match self.fingers.iter_mut().find(|id| id.is_none()) {
                Some(free) => *free = Some(touch.id),
                None => self.fingers.push(Some(touch.id)),
            }
        }
        let has_ended = matches!(touch.phase, TouchPhase::Ended | TouchPhase::Cancelled);
        if has_ended {
            overlay.offer(Gesture::Release);
        }
        let Some((finger, id)) = (1..).zip(&mut self.fingers).find(|(_, id)| **id == Some(touch.id)) else { return };
        let (x, y) = layout.game_position(x, y);
        self.events.push(Event::Touch(finger, x, y));
        if has_ended {
            *id = None;
            self.events.push(if touch.phase == TouchPhase::Ended {
                Event::Lift(finger)
            } else {
                Event::Cancel(finger)
            });
        }
    }

    fn click(&mut self, button: MouseButton, state: ElementState, overlay: &mut dyn Overlay) {
        if !state.is_pressed() {
            overlay.offer(Gesture::Release);
            self.release(keys::mouse_button(button));
        } else if !overlay.offer(Gesture::Press { primary: button == MouseButton::Left }) {
            self.press(keys::mouse_button(button));
        }
    }

    fn press(&mut self, button: Option<Button>) {
        if let Some(button) = button.filter(|button| !self.held.contains(button)) {
            self.held.push(button);
            self.events.push(Event::Down(button));
        }
    }

    fn release(&mut self, button: Option<Button>) {
        self.events.extend(self.held.extract_if(.., |held| Some(*held) == button).map(Event::Up));
    }

    fn release_all(&mut self) {
        self.events.extend(self.held.drain(..).map(Event::Up));
        self.events
            .extend((1..).zip(self.fingers.drain(..)).filter_map(|(finger, id)| id.and(Some(Event::Cancel(finger)))));
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::hosts::window::overlay::{PlayerOverlay, Report};

    fn preedit(text: &str) -> WindowEvent {
        WindowEvent::Ime(Ime::Preedit(text.into(), None))
    }

    /// What winit sends on macOS for Option+E and then E.
    fn acute_e() -> [WindowEvent; 4] {
        [WindowEvent::Ime(Ime::Enabled), preedit("´"), preedit(""), WindowEvent::Ime(Ime::Commit("é".into()))]
    }

    fn route(controls: &mut Controls, overlay: &mut dyn Overlay, events: &[WindowEvent]) -> Vec<Event> {
        let layout = Layout::fit((100, 100), (100, 100), false);
        events.iter().flat_map(|event| controls.route(event, overlay, &layout, 1.0)).collect()
    }

    fn on_macos() -> (Controls, PlayerOverlay) {
        let controls = Controls { dead_keys: DeadKeys::ThroughIme, focused: Some(true), ..Controls::default() };
        (controls, PlayerOverlay::default())
    }

    #[test]
    fn each_finger_has_the_lowest_free_number_until_it_ends_or_the_focus_goes() {
        let touch = |id, phase| {
            let (device_id, location) = (winit::event::DeviceId::dummy(), (50.0, 50.0).into());
            WindowEvent::Touch(Touch { device_id, phase, location, force: None, id })
        };
        let events = [
            touch(70, TouchPhase::Started),
            touch(71, TouchPhase::Started),
            touch(70, TouchPhase::Ended),
            touch(72, TouchPhase::Started),
            WindowEvent::Focused(false),
            touch(71, TouchPhase::Moved),
        ];
        let (mut controls, mut overlay) = on_macos();
        let at = |finger| Event::Touch(finger, 50.0, 49.0);
        assert_eq!(
            route(&mut controls, &mut overlay, &events),
            [at(1), at(2), at(1), Event::Lift(1), at(1), Event::Cancel(1), Event::Cancel(2), Event::Focus(false)]
        );
    }

    #[test]
    fn a_dead_key_types_one_character_and_leaves_no_key_stuck() {
        let (mut controls, mut overlay) = on_macos();
        let [w, click] = ["w", "mouse1"].map(|name| Button::named(name).unwrap());
        controls.held = vec![w, click];
        assert_eq!(route(&mut controls, &mut overlay, &acute_e()), [Event::Up(w), Event::Text("é".into())]);
        assert!(controls.needs_ime());
    }

    #[test]
    fn an_overlay_that_has_the_keyboard_keeps_what_is_composed() {
        let (mut controls, mut overlay) = on_macos();
        overlay.report(Report::Failed { message: String::new(), advice: String::new() }, std::time::Instant::now());
        assert_eq!(route(&mut controls, &mut overlay, &acute_e()), []);
    }

    #[test]
    fn where_key_presses_carry_the_text_it_is_not_typed_again() {
        let (mut controls, mut overlay) = on_macos();
        controls.dead_keys = DeadKeys::InKeyPress;
        assert_eq!(route(&mut controls, &mut overlay, &acute_e()), []);
    }

    #[test]
    fn an_input_method_is_shut_out_until_the_focus_returns() {
        let (mut controls, mut overlay) = on_macos();
        route(&mut controls, &mut overlay, &["ˆ", "¨", "~", "`"].map(preedit));
        for letter in ["w", "あ", "ㅈ"] {
            assert!(controls.needs_ime());
            route(&mut controls, &mut overlay, &[preedit(letter)]);
            assert!(!controls.needs_ime(), "{letter}");
            route(&mut controls, &mut overlay, &[false, true].map(WindowEvent::Focused));
        }
    }
}
