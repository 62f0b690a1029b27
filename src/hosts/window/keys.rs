//! winit's keys and mouse buttons as the game's buttons and the overlays' strokes.

use winit::event::MouseButton;
use winit::keyboard::{Key, KeyCode, ModifiersState, NamedKey};

use super::overlay::{Edit, Stroke};
use crate::engine::input::Button;

/// The keys by position. The layout plays no part, so WASD is the same four keys on AZERTY.
#[rustfmt::skip]
const POSITIONS: &[(KeyCode, &str)] = {
    use KeyCode::*;
    &[
        (KeyA, "a"), (KeyB, "b"), (KeyC, "c"), (KeyD, "d"), (KeyE, "e"), (KeyF, "f"), (KeyG, "g"), (KeyH, "h"),
        (KeyI, "i"), (KeyJ, "j"), (KeyK, "k"), (KeyL, "l"), (KeyM, "m"), (KeyN, "n"), (KeyO, "o"), (KeyP, "p"),
        (KeyQ, "q"), (KeyR, "r"), (KeyS, "s"), (KeyT, "t"), (KeyU, "u"), (KeyV, "v"), (KeyW, "w"), (KeyX, "x"),
        (KeyY, "y"), (KeyZ, "z"),
        (Digit0, "0"), (Digit1, "1"), (Digit2, "2"), (Digit3, "3"), (Digit4, "4"),
        (Digit5, "5"), (Digit6, "6"), (Digit7, "7"), (Digit8, "8"), (Digit9, "9"),
        (ArrowLeft, "left"), (ArrowRight, "right"), (ArrowUp, "up"), (ArrowDown, "down"),
        (Space, "space"), (Enter, "return"), (Escape, "escape"), (Tab, "tab"), (Backspace, "backspace"),
        (Insert, "insert"), (Delete, "delete"), (Home, "home"), (End, "end"), (PageUp, "pageup"),
        (PageDown, "pagedown"), (CapsLock, "capslock"), (Pause, "pause"), (ContextMenu, "menu"),
        (ShiftLeft, "lshift"), (ShiftRight, "rshift"), (ControlLeft, "lctrl"), (ControlRight, "rctrl"),
        (AltLeft, "lalt"), (AltRight, "ralt"), (SuperLeft, "lsuper"), (SuperRight, "rsuper"),
        (Minus, "minus"), (Equal, "equals"), (BracketLeft, "leftbracket"), (BracketRight, "rightbracket"),
        (Backslash, "backslash"), (Semicolon, "semicolon"), (Quote, "quote"), (Backquote, "backquote"),
        (Comma, "comma"), (Period, "period"), (Slash, "slash"),
        (Numpad0, "kp0"), (Numpad1, "kp1"), (Numpad2, "kp2"), (Numpad3, "kp3"), (Numpad4, "kp4"),
        (Numpad5, "kp5"), (Numpad6, "kp6"), (Numpad7, "kp7"), (Numpad8, "kp8"), (Numpad9, "kp9"),
        (NumpadAdd, "kpplus"), (NumpadSubtract, "kpminus"), (NumpadMultiply, "kpmultiply"),
        (NumpadDivide, "kpdivide"), (NumpadDecimal, "kpperiod"), (NumpadEnter, "kpenter"),
        (F1, "f1"), (F2, "f2"), (F3, "f3"), (F4, "f4"), (F5, "f5"), (F6, "f6"),
        (F7, "f7"), (F8, "f8"), (F9, "f9"), (F10, "f10"), (F11, "f11"), (F12, "f12"),
    ]
};

const FUNCTION_KEYS: [NamedKey; 12] = {
    use NamedKey::*;
    [F1, F2, F3, F4, F5, F6, F7, F8, F9, F10, F11, F12]
};

pub fn button_at(position: KeyCode) -> Option<Button> {
    POSITIONS.iter().find(|(code, _)| *code == position).and_then(|(_, name)| Button::named(name))
}

pub fn is_key(button: Button) -> bool {
    POSITIONS.iter().any(|(_, name)| *name == button.name())
}

pub fn mouse_button(button: MouseButton) -> Option<Button> {
    Button::named(match button {
        MouseButton::Left => "mouse1",
        MouseButton::Right => "mouse2",
        MouseButton::Middle => "mouse3",
        MouseButton::Back => "mouse4",
        MouseButton::Forward => "mouse5",
        MouseButton::Other(_) => return None,
    })
}

/// The characters that a key press types, if it is not a shortcut or a control key.
pub fn typed(text: Option<&str>, modifiers: ModifiersState) -> Option<String> {
    let text = text?.replace(char::is_control, "");
    (!text.is_empty() && !is_shortcut(modifiers)).then_some(text)
}

/// Whether unfinished text is a dead key's, rather than the start of a word in an input method.
pub fn is_accent(text: &str) -> bool {
    // Unicode counts some accents, such as the circumflex, as modifier letters.
    text.chars().all(|mark| !mark.is_alphanumeric() || ('\u{2B0}'..='\u{2FF}').contains(&mark))
}

/// What a key press means to the overlays. Besides the usual editing keys there are those of a shell.
pub fn stroke(key: &Key, text: Option<&str>, modifiers: ModifiersState) -> Stroke {
    if let Some(text) = typed(text, modifiers) {
        return Stroke::Edit(Edit::Insert(text));
    }
    let by_word = modifiers.control_key() || modifiers.alt_key();
    Stroke::Edit(match key.as_ref() {
        Key::Named(NamedKey::Backspace) if by_word => Edit::DeleteWord,
        Key::Named(NamedKey::ArrowLeft) if by_word => Edit::WordLeft,
        Key::Named(NamedKey::ArrowRight) if by_word => Edit::WordRight,
        Key::Named(NamedKey::Backspace) => Edit::Backspace,
        Key::Named(NamedKey::Delete) => Edit::Delete,
        Key::Named(NamedKey::ArrowLeft) => Edit::Left,
        Key::Named(NamedKey::ArrowRight) => Edit::Right,
        Key::Named(NamedKey::Home) | Key::Character("a") => Edit::Home,
        Key::Named(NamedKey::End) | Key::Character("e") => Edit::End,
        Key::Character("w") => Edit::DeleteWord,
        Key::Character("u") => Edit::DeleteToStart,
        Key::Character("k") => Edit::DeleteToEnd,
        Key::Character("l") => return Stroke::Clear,
        Key::Named(named) => return named_stroke(named, modifiers),
        _ => return Stroke::Other,
    })
}

fn named_stroke(key: NamedKey, modifiers: ModifiersState) -> Stroke {
    match key {
        NamedKey::Enter => Stroke::Enter,
        NamedKey::Escape => Stroke::Escape,
        NamedKey::Tab => Stroke::Tab,
        NamedKey::ArrowUp => Stroke::Up,
        NamedKey::ArrowDown => Stroke::Down,
        NamedKey::PageUp => Stroke::PageUp,
        NamedKey::PageDown => Stroke::PageDown,
        // With Alt an F-key is the desktop's, as in Alt+F4.
        _ if modifiers.alt_key() => Stroke::Other,
        _ => {
            let stroke = if modifiers.shift_key() { Stroke::ShiftFunction } else { Stroke::Function };
            FUNCTION_KEYS.iter().position(|f| *f == key).map_or(Stroke::Other, |at| stroke(at as u8 + 1))
        }
    }
}

/// Windows reports AltGr, which types characters, as Ctrl with Alt.
fn is_shortcut(modifiers: ModifiersState) -> bool {
    modifiers.super_key() || (modifiers.control_key() && !modifiers.alt_key())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_key_that_lua_can_name_has_one_position() {
        let mut mapped: Vec<_> = POSITIONS.iter().map(|(code, _)| button_at(*code).unwrap()).collect();
        mapped.sort();
        let keys: Vec<_> = Button::all().filter(|b| !b.is_on_gamepad() && !b.name().starts_with("mouse")).collect();
        assert_eq!(mapped, keys);
    }

    #[test]
    fn shortcuts_and_control_keys_type_nothing() {
        assert_eq!(typed(Some("\r"), ModifiersState::empty()), None);
        assert_eq!(typed(Some("s"), ModifiersState::CONTROL), None);
        assert_eq!(typed(Some("@"), ModifiersState::CONTROL | ModifiersState::ALT), Some("@".into()));
    }

    #[test]
    fn a_letter_edits_only_with_control() {
        let w = Key::Character("w".into());
        assert_eq!(stroke(&w, Some("w"), ModifiersState::empty()), Stroke::Edit(Edit::Insert("w".into())));
        assert_eq!(stroke(&w, Some("w"), ModifiersState::CONTROL), Stroke::Edit(Edit::DeleteWord));
    }
}
