//! Shares the keyboard and the mouse between the overlays and the game.
//!
//! The overlays have first refusal of every press. The game sees a release exactly when it saw the press.

use winit::event::{ElementState, KeyEvent, MouseButton, MouseScrollDelta, TouchPhase, WindowEvent};
use winit::keyboard::{ModifiersState, PhysicalKey};

use super::keys;
use super::layout::Layout;
use super::overlay::Overlay;
use crate::input::{Button, Event};

/// How far a touchpad scrolls, in points, for one notch of a wheel.
const POINTS_PER_NOTCH: f64 = 40.0;

#[derive(Default)]
pub struct Controls {
    modifiers: ModifiersState,
    /// The buttons that the game believes to be down.
    held: Vec<Button>,
    /// The finger that stands in for the mouse.
    finger: Option<u64>,
    /// Unknown until the focus first arrives. X11 reports a new window as unfocused, which is no loss to tell a game of.
    focused: Option<bool>,
    events: Vec<Event>,
}

impl Controls {
    /// Gives the game's share of a window event. `scale` is the display's pixels to the point.
    pub fn route(&mut self, event: &WindowEvent, overlay: &mut Overlay, layout: &Layout, scale: f64) -> Vec<Event> {
        let had_keyboard = overlay.has_keyboard();
        match event {
            WindowEvent::ModifiersChanged(modifiers) => self.modifiers = modifiers.state(),
            // winit invents presses for the keys that are down when the focus arrives, such as the Tab of Alt+Tab.
            WindowEvent::KeyboardInput { event, is_synthetic: false, .. } => self.key(event, overlay),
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
                if !overlay.scroll(up as f32) {
                    self.events.push(Event::Wheel(0.0 - left, up));
                }
            }
            WindowEvent::Touch(touch) if *self.finger.get_or_insert(touch.id) == touch.id => {
                self.point(touch.location.into(), overlay, layout, scale);
                match touch.phase {
                    TouchPhase::Started => self.click(MouseButton::Left, ElementState::Pressed, overlay),
                    TouchPhase::Moved => {}
                    TouchPhase::Ended | TouchPhase::Cancelled => {
                        self.finger = None;
                        self.click(MouseButton::Left, ElementState::Released, overlay);
                    }
                }
            }
            WindowEvent::Focused(true) if self.focused.is_none() => self.focused = Some(true),
            WindowEvent::Focused(focused) if self.focused == Some(!focused) => {
                self.focused = Some(*focused);
                self.finger = None;
                overlay.release();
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

    fn key(&mut self, event: &KeyEvent, overlay: &mut Overlay) {
        let button = match event.physical_key {
            PhysicalKey::Code(position) => keys::button_at(position),
            PhysicalKey::Unidentified(_) => None,
        };
        if !event.state.is_pressed() {
            return self.release(button);
        }
        let text = event.text.as_deref();
        if overlay.stroke(&keys::stroke(&event.logical_key, text, self.modifiers), event.repeat) {
            return;
        }
        // The game counts its own repeats, in frames, so that they are the same in a replay.
        if !event.repeat {
            self.press(button);
        }
        self.events.extend(keys::typed(text, self.modifiers).map(Event::Text));
    }

    fn point(&mut self, (x, y): (f64, f64), overlay: &mut Overlay, layout: &Layout, scale: f64) {
        overlay.point_at((x / scale) as f32, (y / scale) as f32);
        let (x, y) = layout.game_position(x, y);
        self.events.push(Event::Mouse(x, y));
    }

    fn click(&mut self, button: MouseButton, state: ElementState, overlay: &mut Overlay) {
        if !state.is_pressed() {
            overlay.release();
            self.release(keys::mouse_button(button));
        } else if !overlay.press(button == MouseButton::Left) {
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
    }
}
