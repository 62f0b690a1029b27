//! Codea's on-screen keyboard: while it is showing, `keyboard(key)` gets what is typed.

use super::Input;
use crate::engine::api::{Api, Runtime, World};
use crate::engine::follow::follow;
use crate::engine::input::{Button, Event};
use crate::engine::script::{Hook, Part, Result};

const BACKSPACE: &str = "";
const RETURN: &str = "\n";
const MAX_BUFFER: usize = 1 << 16;

#[derive(Clone)]
pub struct Keyboard {
    showing: bool,
    /// Whether the game has called `showKeyboard`, and so a phone should show its own.
    pub asked_for: bool,
    buffer: String,
}

impl Part<World> for Keyboard {}

impl Keyboard {
    pub fn follow(&mut self, old: &Keyboard, new: &Keyboard) {
        follow(&mut self.showing, &old.showing, &new.showing);
        follow(&mut self.asked_for, &old.asked_for, &new.asked_for);
    }
}

pub fn install(api: &Api) -> Result<()> {
    api.state(Keyboard { showing: !api.runtime.project().layout.is_codea(), asked_for: false, buffer: String::new() });
    api.value("BACKSPACE", BACKSPACE)?;
    api.value("RETURN", RETURN)?;
    api.function("showKeyboard", |call| {
        *call.state::<Keyboard>() = Keyboard { showing: true, asked_for: true, buffer: String::new() };
        Ok(())
    })?;
    api.function("hideKeyboard", |call| {
        let mut keyboard = call.state::<Keyboard>();
        (keyboard.showing, keyboard.asked_for) = (false, false);
        Ok(())
    })?;
    api.function("isKeyboardShowing", |call| Ok(call.state::<Keyboard>().showing))?;
    api.function("keyboardBuffer", |call| Ok(call.state::<Keyboard>().buffer.clone()))?;

    api.on_event(|runtime, event| match event {
        Event::Text(text) => text.chars().try_for_each(|key| type_key(runtime, key.encode_utf8(&mut [0; 4]))),
        Event::Down(button) => match button.name() {
            "backspace" => type_key(runtime, BACKSPACE),
            "return" | "kpenter" => type_key(runtime, RETURN),
            "tab" => type_key(runtime, "\t"),
            _ => Ok(()),
        },
        _ => Ok(()),
    });
    // The system repeats held characters, but backspace arrives as a button.
    let backspace = Button::named("backspace");
    api.on(Hook::Update, move |runtime| {
        let input = runtime.state::<Input>();
        let mut states = backspace.iter().flat_map(|button| input.state.states(*button, None));
        let repeats = states.any(|state| !state.pressed && input.repeats(state));
        drop(states);
        drop(input);
        if repeats { type_key(runtime, BACKSPACE) } else { Ok(()) }
    });
    Ok(())
}

fn type_key(runtime: &Runtime, key: &str) -> Result<()> {
    let mut keyboard = runtime.state::<Keyboard>();
    if !keyboard.showing {
        return Ok(());
    }
    if key == BACKSPACE {
        keyboard.buffer.pop();
    } else if keyboard.buffer.len() < MAX_BUFFER {
        keyboard.buffer.push_str(key);
    }
    drop(keyboard);
    runtime.callback("keyboard", key)
}
