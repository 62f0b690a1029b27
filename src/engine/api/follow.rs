//! Takes a change in what start-up sets, outside Lua's heap, into a game that has played on.
//!
//! Saves, sounds and random numbers are left alone.

use super::graphics::Graphics;
use super::input::{Input, Keyboard};
use super::parameter::Panel;
use super::physics::Physics;
use super::sound::Player;
use super::viewer::Viewer;
use super::{Runtime, World};
use crate::engine::follow::follow;
use crate::engine::script::{Result, World as _};

/// `old` and `new` are the worlds that start-up has left. Gives the actions that keep what play has bound them to.
pub fn follow_areas(runtime: &Runtime, old: &World, new: &World) -> Result<Vec<String>> {
    Graphics::follow(runtime, old, new)?;
    runtime.state::<Panel>().follow(&old.read(), &new.read());
    runtime.state::<Physics>().follow(&old.read(), &new.read());
    runtime.state::<Keyboard>().follow(&old.read(), &new.read());

    let (mut viewer, before, after) = (runtime.state::<Viewer>(), old.read::<Viewer>(), new.read::<Viewer>());
    follow(&mut viewer.fullscreen, &before.fullscreen, &after.fullscreen);
    follow(&mut viewer.cursor_visible, &before.cursor_visible, &after.cursor_visible);
    follow(&mut viewer.window_size, &before.window_size, &after.window_size);
    follow(&mut viewer.sidebar, &before.sidebar, &after.sidebar);

    let (mut player, before, after) = (runtime.state::<Player>(), old.read::<Player>(), new.read::<Player>());
    player.change_levels(runtime, |levels| levels.follow(before.levels(), after.levels()));
    Ok(runtime.state::<Input>().follow(&old.read(), &new.read()))
}
