//! Everything that can be up or down, and its name.

use std::fmt;

/// A key, a mouse button or a gamepad button.
///
/// Keys are named by their position on a US keyboard, so `"w"` is the same physical key on every layout.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Button(u8);

#[rustfmt::skip]
const NAMES: &[&str] = &[
    "mouse1", "mouse2", "mouse3", "mouse4", "mouse5",
    // The stick directions are in the order that `Button::stick_directions` relies on.
    "stick_left", "stick_right", "stick_down", "stick_up", "rstick_left", "rstick_right", "rstick_down", "rstick_up",
    "pad_a", "pad_b", "pad_x", "pad_y", "pad_up", "pad_down", "pad_left", "pad_right", "pad_start", "pad_back",
    "pad_lb", "pad_rb", "pad_lt", "pad_rt", "pad_ls", "pad_rs", "pad_guide",
    "a", "b", "c", "d", "e", "f", "g", "h", "i", "j", "k", "l", "m",
    "n", "o", "p", "q", "r", "s", "t", "u", "v", "w", "x", "y", "z",
    "0", "1", "2", "3", "4", "5", "6", "7", "8", "9",
    "left", "right", "up", "down", "space", "return", "escape", "tab", "backspace",
    "insert", "delete", "home", "end", "pageup", "pagedown", "capslock", "pause", "menu",
    "lshift", "rshift", "lctrl", "rctrl", "lalt", "ralt", "lsuper", "rsuper",
    "minus", "equals", "leftbracket", "rightbracket", "backslash", "semicolon", "quote", "backquote",
    "comma", "period", "slash",
    "kp0", "kp1", "kp2", "kp3", "kp4", "kp5", "kp6", "kp7", "kp8", "kp9",
    "kpplus", "kpminus", "kpmultiply", "kpdivide", "kpperiod", "kpenter",
    "f1", "f2", "f3", "f4", "f5", "f6", "f7", "f8", "f9", "f10", "f11", "f12",
];

/// Other names that people reach for.
#[rustfmt::skip]
const ALIASES: &[(&str, &str)] = &[
    ("enter", "return"), ("esc", "escape"), (" ", "space"), ("-", "minus"), ("=", "equals"), ("[", "leftbracket"),
    ("]", "rightbracket"), ("\\", "backslash"), (";", "semicolon"), ("'", "quote"), ("`", "backquote"),
    (",", "comma"), (".", "period"), ("/", "slash"),
];

impl Button {
    pub(crate) const COUNT: usize = NAMES.len();
    pub(crate) const MOUSE1: Button = Button(0);
    const FIRST_STICK: u8 = 5;
    const FIRST_KEY: u8 = 30;

    /// The button with the name that Lua's `input` knows it by, such as `"left"`, `"mouse1"` or `"pad_a"`.
    pub fn named(name: &str) -> Option<Button> {
        let name = ALIASES.iter().find(|(alias, _)| *alias == name).map_or(name, |(_, name)| name);
        NAMES.iter().position(|known| *known == name).map(|index| Button(index as u8))
    }

    /// The button's name in Lua.
    pub fn name(self) -> &'static str {
        NAMES[self.index()]
    }

    /// Every name that [`Button::named`] takes.
    pub(crate) fn spellings() -> impl Iterator<Item = &'static str> {
        NAMES.iter().copied().chain(ALIASES.iter().map(|(alias, _)| *alias))
    }

    pub(crate) fn all() -> impl Iterator<Item = Button> {
        (0..Self::COUNT as u8).map(Button)
    }

    pub(crate) fn index(self) -> usize {
        self.0.into()
    }

    pub(crate) fn is_on_gamepad(self) -> bool {
        (Self::FIRST_STICK..Self::FIRST_KEY).contains(&self.0)
    }

    /// Left, right, down and up on stick 0 or 1.
    pub(crate) fn stick_directions(stick: usize) -> [Button; 4] {
        [0, 1, 2, 3].map(|direction| Button(Self::FIRST_STICK + 4 * stick as u8 + direction))
    }
}

impl fmt::Debug for Button {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(self.name())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn gamepad_buttons_are_exactly_those_named_so() {
        for button in Button::all() {
            let name = button.name();
            assert_eq!(button.is_on_gamepad(), name.starts_with("pad_") || name.contains("stick_"), "{name}");
            assert_eq!(Button::named(name), Some(button));
        }
    }
}
