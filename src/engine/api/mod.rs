//! What Lua sees, a folder for each area. `../stubs/` describes all of it.

pub mod assets;
pub mod base;
pub mod codea;
pub mod graphics;
mod grid;
pub mod input;
mod json;
pub mod modules;
mod motion;
mod noise;
pub mod parameter;
pub mod saves;
pub mod sound;
pub mod testing;
mod tiles;
mod tween;
mod values;
pub mod viewer;

use crate::engine::script::{Api, Result};

/// An area may use those before it.
const AREAS: &[fn(&Api) -> Result<()>] = &[
    base::install,
    values::install,
    assets::install,
    modules::install,
    graphics::install,
    input::install,
    viewer::install,
    json::install,
    noise::install,
    tween::install,
    saves::install,
    sound::install,
    tiles::install,
    grid::install,
    motion::install,
    parameter::install,
    codea::install,
    testing::install,
];

pub fn install(api: &Api) -> Result<()> {
    AREAS.iter().try_for_each(|install| install(api))
}
