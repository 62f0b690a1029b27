//! Random input, of the kinds that a game has lately asked about.

use std::cell::{Cell, RefCell};
use std::collections::BTreeMap;

use rand::seq::IndexedRandom;
use rand::{Rng, RngExt};

use crate::engine::api::input::{self, Input};
use crate::engine::api::{Call, World};
use crate::engine::game::Game;
use crate::engine::input::{Button, Event, Stick};
use crate::engine::lexer;
use crate::engine::project::GamePath;
use crate::engine::script::Observer;

/// For how many frames something counts as being read.
const LATELY: u64 = 20;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Control {
    /// With the number of a gamepad, if the game has asked about one.
    Button(Button, Option<u8>),
    Mouse,
    Wheel,
    Stick(bool),
    Touch,
    Text,
}

pub struct Player {
    /// With the frame of play in which each was last read.
    read: RefCell<BTreeMap<Control, u64>>,
    frame: Cell<u64>,
    size: (u32, u32),
    reads_current_touch: bool,
    /// The short strings in the game's source, which is what it may compare typed text with.
    words: Vec<String>,
}

/// How one burst is played. Each leaves some controls out and favours others, which gets further than an even mix does.
pub struct Style {
    /// Those that the game hears of through a callback.
    heard: Vec<Control>,
    weights: BTreeMap<Control, f64>,
    /// The chance of doing something in a frame, and the longest that anything is held.
    pace: f64,
    patience: u64,
    /// What is to happen, and in which frame.
    later: Vec<(u64, Event)>,
}

impl Observer<World> for Player {
    fn hear(&self, call: &Call) {
        let Some(name) = call.name().strip_prefix("input.") else { return };
        let buttons = |position: usize, pad: usize| {
            let (buttons, pad) = (input::buttons_named(call, position).unwrap_or_default(), call.as_number(pad));
            let button = buttons.iter().find(|button| button.is_on_gamepad() == pad.is_some()).or(buttons.first());
            button.map(|button| Control::Button(*button, pad.map(|pad| pad as u8).filter(|_| button.is_on_gamepad())))
        };
        let controls = match name {
            "down" | "pressed" | "released" | "repeated" | "value" => [buttons(1, 2), None],
            "axis" => [buttons(1, 3), buttons(2, 3)],
            "anyPressed" => [Button::named("space").map(|button| Control::Button(button, None)), None],
            "mouse" => [Some(Control::Mouse), None],
            "wheel" => [Some(Control::Wheel), None],
            "stick" => [Some(Control::Stick(call.as_bytes(1) == Some(b"right"))), None],
            "touches" => [Some(Control::Touch), None],
            "text" => [Some(Control::Text), None],
            _ => return,
        };
        self.read.borrow_mut().extend(controls.into_iter().flatten().map(|control| (control, self.frame.get())));
    }

    fn chance(&self, _: &Call, drawn: u64) -> u64 {
        drawn
    }
}

impl Player {
    /// For a game that has started.
    pub fn of(game: &Game) -> Player {
        let (runtime, mut reads_current_touch) = (game.runtime(), false);
        let mut words: Vec<String> = ["a", "Z", "7", " ", "é"].map(String::from).into();
        for file in runtime.loader.borrow().files() {
            let source =
                GamePath::parse(&file).ok().and_then(|path| runtime.files.read_lua(&path).ok()).unwrap_or_default();
            for token in lexer::tokens(&source) {
                reads_current_touch |= source[token.bytes()] == *b"CurrentTouch";
                let text = (token.kind == lexer::Kind::String).then(|| lexer::string(&source[token.bytes()])).flatten();
                let text = text.and_then(|text| String::from_utf8(text.to_vec()).ok());
                words.extend(text.filter(|text| (1..=12).contains(&text.len()) && !text.contains(char::is_control)));
            }
        }
        words.sort();
        words.dedup();
        Player {
            read: RefCell::default(),
            frame: Cell::new(0),
            size: runtime.settings().size,
            reads_current_touch,
            words,
        }
    }

    pub fn style(&self, chance: &mut impl Rng, game: &Game) -> Style {
        let has = |callback: &str| game.runtime().lua.globals().raw_get::<mlua::Function>(callback).is_ok();
        let heard = [(Control::Touch, has("touched") || self.reads_current_touch), (Control::Text, has("keyboard"))];
        let releases = game.runtime().state::<Input>().releases();
        Style {
            heard: heard.into_iter().filter_map(|(control, is_heard)| is_heard.then_some(control)).collect(),
            weights: BTreeMap::new(),
            pace: *[0.04, 0.15, 0.3, 0.5].choose(chance).expect("there are some"),
            patience: *[1, 1, 8, 40, 150].choose(chance).expect("there are some"),
            later: releases.into_iter().map(|event| (0, event)).collect(),
        }
    }

    /// The events of the next frame.
    pub fn act(&self, style: &mut Style, chance: &mut impl Rng) -> Vec<Event> {
        self.frame.update(|frame| frame + 1);
        let frame = self.frame.get();
        let mut events: Vec<Event> = style.later.extract_if(.., |(due, _)| *due <= frame).map(|(_, it)| it).collect();
        self.read.borrow_mut().retain(|_, last| *last + LATELY >= frame);
        let controls = self.read.borrow().keys().chain(&style.heard).copied().collect::<Vec<_>>();
        for control in &controls {
            style.weights.entry(*control).or_insert_with(|| chance.random::<f64>().powi(3) + 0.002);
        }
        let chosen = controls.choose_weighted(chance, |control| style.weights[control]).ok();
        let Some(control) = chosen.filter(|_| chance.random_bool(style.pace)) else { return events };

        let until = frame + chance.random_range(1..=style.patience);
        let [from, to] =
            [(); 2].map(|()| <[u32; 2]>::from(self.size).map(|side| f64::from(chance.random_range(0..=side))));
        let (now, end) = match *control {
            Control::Button(button, Some(pad)) => {
                (Event::GamepadButton(pad, button, true), Some(Event::GamepadButton(pad, button, false)))
            }
            Control::Button(button, None) => {
                events.extend(button.name().starts_with("mouse").then_some(Event::Mouse(from[0], from[1])));
                (Event::Down(button), Some(Event::Up(button)))
            }
            Control::Mouse => (Event::Mouse(from[0], from[1]), None),
            Control::Wheel => (Event::Wheel(0.0, if chance.random() { 1.0 } else { -1.0 }), None),
            Control::Stick(is_right) => {
                let (stick, [x, y]) =
                    ([Stick::Left, Stick::Right][usize::from(is_right)], [(); 2].map(|()| chance.random_range(-4..=4)));
                (Event::Stick(1, stick, f64::from(x) / 4.0, f64::from(y) / 4.0), Some(Event::Stick(1, stick, 0.0, 0.0)))
            }
            Control::Touch if style.later.iter().any(|(_, event)| *event == Event::Lift(1)) => {
                (Event::Touch(1, to[0], to[1]), None)
            }
            Control::Touch => (Event::Touch(1, from[0], from[1]), Some(Event::Lift(1))),
            Control::Text if chance.random_bool(0.3) => {
                let key = Button::named(if chance.random() { "return" } else { "backspace" }).expect("they are keys");
                (Event::Down(key), Some(Event::Up(key)))
            }
            Control::Text => (Event::Text(self.words.choose(chance).expect("there are some").clone()), None),
        };
        // What is held already stays so.
        if !style.later.iter().any(|(_, event)| Some(event) == end.as_ref()) {
            events.push(now);
            style.later.extend(end.map(|event| (until, event)));
        }
        events
    }
}
