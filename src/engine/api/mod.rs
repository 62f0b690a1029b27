//! What Lua sees, a folder for each area. `../stubs/` describes all of it.

pub mod assets;
pub mod base;
pub mod carry;
pub mod codea;
mod collision;
pub mod follow;
pub mod graphics;
mod grid;
pub mod input;
mod json;
pub mod modules;
pub mod motion;
mod noise;
mod older;
pub mod parameter;
pub mod physics;
pub mod saves;
pub mod sound;
mod tasks;
mod tiles;
mod tween;
mod values;
pub mod viewer;
mod world;

pub use self::world::World;
use crate::engine::script::{self, Result};

pub type Runtime = script::Runtime<World>;
pub type Api<'a> = script::Api<'a, World>;
pub type Call<'a> = script::Call<'a, World>;
pub type Class<'a, T> = script::Class<'a, World, T>;
pub type Held<'a, T> = script::Held<'a, World, T>;
pub type Links<'a> = script::Links<'a, World>;
pub type ExtraArea = script::ExtraArea<World>;

/// An area may use those before it.
const AREAS: &[fn(&Api) -> Result<()>] = &[
    base::install,
    values::install,
    assets::install,
    graphics::install,
    input::install,
    viewer::install,
    json::install,
    noise::install,
    physics::install,
    tween::install,
    tasks::install,
    saves::install,
    modules::install,
    sound::install,
    tiles::install,
    grid::install,
    motion::install,
    collision::install,
    parameter::install,
    older::install,
    codea::install,
];

pub fn install(api: &Api) -> Result<()> {
    AREAS.iter().try_for_each(|install| install(api))?;
    api.runtime.extra_areas.iter().try_for_each(|install| install(api))
}
