//! `input`: buttons, named actions, sticks, the mouse and typed text.

mod actions;
mod catch;
mod feed;
mod keyboard;
mod touch;

use self::actions::Actions;
pub use self::feed::{Feed, Turn};
pub use self::keyboard::Keyboard;
pub use self::touch::{Touch, Touches};
use crate::engine::api::{Api, Call, World};
use crate::engine::follow::follow;
use crate::engine::input::{Button, ButtonState, Event, InputState};
use crate::engine::script::{Fast, Fault, Hook, Part, Result};

#[derive(Clone)]
pub struct Input {
    state: InputState,
    actions: Actions,
    /// Whether `input.catch` is waiting for a button.
    is_catching: bool,
    /// Frames before a held button first repeats, and between repeats.
    repeat: (u32, u32),
}

impl Part<World> for Input {
    fn bytes(&self) -> usize {
        self.actions.bytes()
    }
}

impl Input {
    pub fn state(&self) -> &InputState {
        &self.state
    }

    /// Follows start-up's actions and settings. Gives the actions that play has bound to something else.
    pub fn follow(&mut self, old: &Input, new: &Input) -> Vec<String> {
        follow(&mut self.repeat, &old.repeat, &new.repeat);
        follow(&mut self.state.dead_zone, &old.state.dead_zone, &new.state.dead_zone);
        self.actions.follow(&old.actions, &new.actions)
    }

    /// The events that let go of every button, stick and finger.
    pub fn releases(&self) -> Vec<Event> {
        self.state.releases()
    }

    fn repeats(&self, state: ButtonState) -> bool {
        let (delay, interval) = self.repeat;
        state.pressed || (state.down && state.held >= delay && (state.held - delay).is_multiple_of(interval))
    }

    /// The greatest `measure` among the buttons that an argument names, on the gamepad `pad` or on any.
    fn measure(
        &self,
        call: &Call,
        position: usize,
        pad: usize,
        measure: fn(&Input, ButtonState) -> f64,
    ) -> Result<f64> {
        let pad = gamepad(call, pad)?;
        let states = self.actions.buttons(call, position)?.iter().flat_map(|button| self.state.states(*button, pad));
        Ok(states.map(|state| measure(self, state)).fold(0.0, f64::max))
    }
}

fn gamepad(call: &Call, position: usize) -> Result<Option<usize>> {
    Ok(call.opt_integer(position)?.map(|pad| usize::try_from(pad).unwrap_or(usize::MAX)))
}

pub fn install(api: &Api) -> Result<()> {
    let frames = |seconds: f64| (seconds / api.runtime.delta_time()).round().max(1.0) as u32;
    let (width, height) = api.runtime.settings().size;
    let mut state = InputState::default();
    state.mouse = (f64::from(width) / 2.0, f64::from(height) / 2.0);
    api.state(Feed::default());
    api.state(Input { state, actions: Actions::default(), is_catching: false, repeat: (frames(0.25), frames(0.1)) });

    api.on(Hook::FrameStart, |runtime| {
        runtime.state::<Input>().state.begin_frame();
        Ok(())
    });
    api.on_event(|runtime, event| {
        let was_focused = runtime.state::<Input>().state.focused;
        catch::apply(runtime, event)?;
        match *event {
            Event::Focus(focused) if focused != was_focused => runtime.callback("focusChanged", focused),
            _ => Ok(()),
        }
    });
    install_buttons(api)?;
    actions::install(api)?;
    catch::install(api)?;

    api.function("input.mouse", |call| Ok(call.state::<Input>().state.mouse))?;
    api.function("input.wheel", |call| Ok(call.state::<Input>().state.wheel))?;
    api.function("input.text", |call| Ok(call.state::<Input>().state.text.clone()))?;
    api.function("input.focused", |call| Ok(call.state::<Input>().state.focused))?;
    api.function("input.gamepads", |call| Ok(call.state::<Input>().state.gamepads()))?;
    api.function("input.stick", |call| {
        let stick = match call.opt_string(1)?.as_deref() {
            None | Some("left") => 0,
            Some("right") => 1,
            Some(other) => {
                return Err(Fault::argument(1, format!("\"left\" or \"right\" expected, got \"{other}\"")));
            }
        };
        Ok(call.state::<Input>().state.stick(stick, gamepad(call, 2)?))
    })?;
    api.function("input.deadZone", |call| {
        let state = &mut call.state::<Input>().state;
        match call.opt_number(1)? {
            Some(size) if (0.0..1.0).contains(&size) => state.dead_zone = size,
            Some(size) => {
                return Err(Fault::argument(1, format!("at least 0 and less than 1 expected, got {size}")));
            }
            None => {}
        }
        Ok(state.dead_zone)
    })?;
    touch::install(api)?;
    keyboard::install(api)
}

fn install_buttons(api: &Api) -> Result<()> {
    type Measure = fn(&Input, ButtonState) -> f64;
    let questions: [(&str, Measure); 4] = [
        ("input.down", |_, state| state.down.into()),
        ("input.pressed", |_, state| state.pressed.into()),
        ("input.released", |_, state| state.released.into()),
        ("input.repeated", |input, state| input.repeats(state).into()),
    ];
    for (name, measure) in questions {
        api.function(name, move |call| Ok(Fast::Boolean(call.state::<Input>().measure(call, 1, 2, measure)? > 0.0)))?;
    }
    let value: Measure = |_, state| state.value;
    api.function("input.value", move |call| call.state::<Input>().measure(call, 1, 2, value))?;
    api.function("input.axis", move |call| {
        let input = call.state::<Input>();
        Ok(input.measure(call, 2, 3, value)? - input.measure(call, 1, 3, value)?)
    })?;
    api.function("input.anyPressed", |call| {
        let state = &call.state::<Input>().state;
        Ok(Button::all().find(|button| state.states(*button, None).any(|state| state.pressed)).map(Button::name))
    })?;
    api.function("input.keyRepeat", |call| {
        let frames =
            |position| Ok::<_, Fault>(((call.number(position)? / call.runtime.delta_time()).round() as u32).max(1));
        call.state::<Input>().repeat = (frames(1)?, frames(2)?);
        Ok(())
    })
}

/// The buttons that a name means to the running game, for `play`.
pub fn buttons_named(call: &Call, position: usize) -> Result<Vec<Button>> {
    Ok(call.state::<Input>().actions.buttons(call, position)?.to_vec())
}
