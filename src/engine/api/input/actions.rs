//! Named actions, in two layers: the buttons that the game binds, and those that the player has chosen instead.
//!
//! Only the player's layer is saved, so whatever they left alone follows the game's next version.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::sync::LazyLock;

use mlua::{Table, Value};

use super::Input;
use crate::engine::api::{Api, Call};
use crate::engine::follow::follow;
use crate::engine::input::Button;
use crate::engine::script::{Fault, Result};
use crate::engine::suggest;

/// Either of a pair of keys.
const MODIFIERS: [&str; 4] = ["shift", "ctrl", "alt", "super"];
/// What an action takes besides its name, roughly.
const ACTION_BYTES: usize = 256;

/// The buttons behind each name that needs no binding.
static BUILT_IN: LazyLock<HashMap<&[u8], Vec<Button>>> = LazyLock::new(|| {
    let pair = |name: &str| ["l", "r"].iter().filter_map(|side| Button::named(&format!("{side}{name}"))).collect();
    let singles = Button::spellings().map(|name| (name.as_bytes(), Vec::from_iter(Button::named(name))));
    singles.chain(MODIFIERS.map(|name| (name.as_bytes(), pair(name)))).collect()
});

#[derive(Clone, Default)]
struct Layer {
    actions: BTreeMap<Vec<u8>, Vec<Button>>,
    /// A script can bind any number.
    bytes: usize,
}

impl Layer {
    fn set(&mut self, action: &[u8], buttons: Option<Vec<Button>>) {
        let size = action.len() + ACTION_BYTES;
        self.bytes -= self.actions.remove(action).map_or(0, |_| size);
        if let Some(mut buttons) = buttons {
            let mut seen = BTreeSet::new();
            buttons.retain(|button| seen.insert(*button));
            buttons.shrink_to_fit();
            self.actions.insert(action.into(), buttons);
            self.bytes += size;
        }
    }

    /// Gives the actions that play has changed too.
    fn follow(&mut self, old: &Layer, new: &Layer) -> Vec<Vec<u8>> {
        let mut kept = Vec::new();
        for action in old.actions.keys().chain(new.actions.keys()).collect::<BTreeSet<_>>() {
            let [mut live, old, new] = [&*self, old, new].map(|layer| layer.actions.get(action).cloned());
            if !follow(&mut live, &old, &new) {
                kept.push(action.clone());
            }
            self.set(action, live);
        }
        kept
    }
}

#[derive(Clone, Default)]
pub struct Actions {
    defaults: Layer,
    /// A choice for an action that the game has not bound waits until it does.
    chosen: Layer,
}

impl Actions {
    pub fn bytes(&self) -> usize {
        self.defaults.bytes + self.chosen.bytes
    }

    /// Follows start-up's actions. Gives those whose edit is not felt, as play has bound them to something else.
    pub fn follow(&mut self, old: &Actions, new: &Actions) -> Vec<String> {
        let mut kept = BTreeSet::from_iter(self.defaults.follow(&old.defaults, &new.defaults));
        kept.extend(self.chosen.follow(&old.chosen, &new.chosen));
        let is_edited = |action: &&Vec<u8>| matches!([old, new].map(|it| it.defaults.actions.get(*action)), [Some(old), Some(new)] if old != new);
        kept.extend(self.chosen.actions.keys().filter(is_edited).cloned());
        kept.iter().map(|action| String::from_utf8_lossy(action).into()).collect()
    }

    /// The buttons that an argument names.
    pub fn buttons(&self, call: &Call, position: usize) -> Result<&[Button]> {
        let name = call.bytes(position)?;
        match self.defaults.actions.get(&*name) {
            Some(default) => Ok(self.chosen.actions.get(&*name).unwrap_or(default)),
            None => Ok(BUILT_IN.get(&*name).ok_or_else(|| self.unknown(&name, position))?),
        }
    }

    /// What a name adds to an action. An action may share a key's name, and that key may be one of its buttons.
    fn members(&self, name: &[u8], position: usize) -> Result<&[Button]> {
        let built_in = BUILT_IN.get(name);
        let buttons = built_in.filter(|buttons| buttons.len() == 1).or(self.defaults.actions.get(name)).or(built_in);
        Ok(buttons.ok_or_else(|| self.unknown(name, position))?)
    }

    fn unknown(&self, name: &[u8], position: usize) -> Fault {
        let name = String::from_utf8_lossy(name);
        let actions = self.defaults.actions.keys().filter_map(|name| str::from_utf8(name).ok());
        let built_in = Button::all().map(Button::name).chain(MODIFIERS);
        let hint = suggest::hint(&name, actions.chain(built_in.map(|name| -> &str { name })));
        Fault::argument(position, format!("there is no key, button or action called '{name}'{hint}"))
    }
}

pub fn install(api: &Api) -> Result<()> {
    api.function("input.bind", bind)?;
    api.function("input.rebind", rebind)?;
    api.function("input.bindings", |call| Ok(names(call.state::<Input>().actions.buttons(call, 1)?)))?;
    api.function("input.overrides", |call| {
        if let Value::Table(saved) = call.value(1) {
            let chosen = read_choices(call, &saved)?;
            call.state::<Input>().actions.chosen = chosen;
        }
        let (chosen, table) = (call.state::<Input>().actions.chosen.clone(), call.lua.create_table()?);
        for (action, buttons) in chosen.actions {
            table.raw_set(call.lua.create_string(action)?, names(&buttons))?;
        }
        Ok(table)
    })
}

fn names(buttons: &[Button]) -> Vec<&'static str> {
    buttons.iter().map(|button| button.name()).collect()
}

fn bind(call: &Call) -> Result<()> {
    let action = call.string(1)?;
    call.runtime.reserve(action.len() + ACTION_BYTES)?;
    let (actions, mut buttons) = (&mut call.state::<Input>().actions, Vec::new());
    for position in 2..=call.count() {
        if call.value(position).is_table() {
            return Err(call.expected(position, "a button's name (unpack a list)"));
        }
        buttons.extend(actions.members(&call.bytes(position)?, position)?);
    }
    actions.defaults.set(action.as_bytes(), Some(buttons));
    Ok(())
}

fn rebind(call: &Call) -> Result<()> {
    let action = call.string(1)?;
    call.runtime.reserve(action.len() + ACTION_BYTES)?;
    let list = match call.value(2) {
        Value::Nil => None,
        Value::Table(list) => Some(list.sequence_values::<Value>().flatten().take(Button::COUNT * 2).collect()),
        _ => Some(vec![call.value(2)]),
    };
    if call.count() > 2 {
        return Err(Fault::argument(3, "several buttons go in a list"));
    }
    let actions = &mut call.state::<Input>().actions;
    let Some(default) = actions.defaults.actions.get(action.as_bytes()) else {
        let hint = suggest::hint(&action, actions.defaults.actions.keys().map(|name| String::from_utf8_lossy(name)));
        return Err(Fault::argument(1, format!("input.bind has made no action called '{action}'{hint}")));
    };
    let mut buttons = if list.is_some() { Vec::new() } else { default.clone() };
    for name in list.iter().flatten() {
        let name = name.as_string().ok_or_else(|| call.expected(2, "a button's name or a list of them"))?;
        buttons.extend(actions.members(&name.as_bytes(), 2)?);
    }
    let choice = (buttons != *default).then_some(buttons);
    actions.chosen.set(action.as_bytes(), choice);
    Ok(())
}

/// A save may be damaged or from another version, so what cannot be read in it is passed over.
fn read_choices(call: &Call, saved: &Table) -> Result<Layer> {
    let mut chosen = Layer::default();
    for (action, list) in saved.pairs::<Value, Value>().flatten() {
        let (Value::String(action), Value::Table(list)) = (action, list) else { continue };
        let names = list.sequence_values::<Value>().flatten().take(Button::COUNT * 2);
        let known = names.filter_map(|name| BUILT_IN.get(&*name.as_string()?.as_bytes()));
        let buttons: Vec<Button> = known.flatten().copied().collect();
        // An action whose buttons are all unknown goes back to its defaults, and is not left with none.
        if !buttons.is_empty() || list.is_empty() {
            call.runtime.reserve(chosen.bytes + action.as_bytes().len() + ACTION_BYTES)?;
            chosen.set(&action.as_bytes(), Some(buttons));
        }
    }
    Ok(chosen)
}
