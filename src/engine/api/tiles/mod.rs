//! `tilemap`: making maps, and the members that only a whole map has.

mod arguments;
mod drawing;
mod layer;
mod loading;
mod owner;
mod rules;
mod shared;
mod tables;

pub use arguments::{cell_argument, cell_from};
pub use layer::TileLayer;
pub use owner::Tilemap;
pub use shared::Layers;

use mlua::{Table, Value};

use self::arguments::{finite, tile_argument, tile_number};
use super::graphics::Cutout;
use crate::engine::api::{Api, Call};
use crate::engine::script::{Color, Fault, Result};
use crate::engine::tiles::{Animation, Flips, Object};

const MAX_ANIMATION_FRAMES: usize = 10_000;

pub fn install(api: &Api) -> Result<()> {
    let (x, y, diagonal) = (Flips::X.bits(), Flips::Y.bits(), Flips::DIAGONAL.bits());
    let library = api.lua.create_table_from([
        ("FLIP_X", x),
        ("FLIP_Y", y),
        ("FLIP_DIAGONAL", diagonal),
        ("TURN_LEFT", diagonal | y),
        ("TURN_RIGHT", diagonal | x),
        ("TURN_AROUND", x | y),
    ])?;
    // Dropping the table that `__call` passes first keeps the arguments' numbers right in errors.
    let source = "local new = ...; return { __call = function(_, ...) return new(...) end }";
    let metatable = api.script("tilemap.lua", source, api.native("tilemap", loading::from_sheet)?)?;
    library.set_metatable(metatable.as_table().cloned())?;
    api.value("tilemap", library)?;
    api.function("tilemap.load", loading::from_file)?;
    api.function("tilemap.levels", loading::levels)?;
    loading::follow_files(api);

    shared::members(api.class::<Tilemap>()?)
        .getter("pixelWidth", |_, this| Ok(this.map().extent[0] as i64))
        .getter("pixelHeight", |_, this| Ok(this.map().extent[1] as i64))
        .getter("orientation", |_, this| Ok(this.map().layout.orientation.name()))
        .getter("backgroundColor", |_, this| Ok(this.map().background.map(Color::from_bytes)))
        .getter("class", |_, this| Ok(this.map().class.clone()))
        .getter("properties", |call, this| tables::properties(call.lua, &this.map().properties))
        .getter("level", |call, this| tables::site(call.lua, &this.map()))
        .method("addLayer", layer::add)
        .method("layer", layer::find)
        .method("layers", |_, this| layer::all(this))
        .method("object", |call, this| object(call, this))
        .method("animate", |call, this| animate(call, this))
        .method("tileInfo", |call, this| tables::tile_info(call.lua, &this.map(), call.integer(2)?))
        .method("tileSprite", |call, this| tile_sprite(call, this))
        .method("bounds", |_, this| {
            let bounds = this.map().layout.bounds;
            Ok((bounds.x as i64, bounds.y as i64, bounds.width as i64, bounds.height as i64))
        })
        .method("setParallax", |call, this| {
            let view = if call.is_nil(2) { None } else { Some([finite(call, 2)?, finite(call, 3)?]) };
            this.looks_mut()?.parallax_view = view;
            Ok(())
        })
        .finish()?;
    layer::install(api)
}

fn object(call: &Call, this: &Tilemap) -> Result<Option<Table>> {
    let id = call.is_number(2).then(|| call.integer(2)).transpose()?;
    let (name, map) = (call.string(2)?, this.map());
    let mut objects = map.objects(0..map.layers.len());
    let is_named = |object: &Object| {
        object.name == name || !name.is_empty() && object.entity.as_ref().is_some_and(|entity| entity.iid == name)
    };
    let found = objects.find(|(object, ..)| id.map_or_else(|| is_named(object), |id| id == i64::from(object.id)));
    found.map(|(object, layer, offset)| tables::object(call.lua, object, &layer.name, offset)).transpose()
}

fn animate(call: &Call, this: &Tilemap) -> Result<()> {
    let tile = tile_argument(call, 2, &this.map())?;
    let list = call.opt_table(3)?;
    let mut frames = Vec::new();
    for frame in list.iter().flat_map(Table::sequence_values::<i64>) {
        let frame = frame.map_err(|_| Fault::argument(3, "every frame must be a tile's number"))?;
        frames.push(tile_number(frame, 3, &this.map())?);
        if frames.len() > MAX_ANIMATION_FRAMES {
            return Err(Fault::argument(3, format!("a tile may have at most {MAX_ANIMATION_FRAMES} frames")));
        }
    }
    let seconds = if frames.is_empty() { 0.0 } else { arguments::positive(call, 4)? };
    this.looks_mut()?.set_animation(tile, Animation::new(frames.into_iter().map(|frame| (frame, seconds))));
    Ok(())
}

fn tile_sprite(call: &Call, this: &Tilemap) -> Result<Value> {
    let map = this.map();
    let source = map.tiles.source_at(tile_argument(call, 2, &map)?, call.runtime.elapsed_time());
    let source = source.ok_or_else(|| Fault::argument(2, "this tile has no picture"))?;
    let bitmap = this.images.borrow()[source.image as usize];
    call.runtime.userdata(Cutout { bitmap, region: drawing::region(source) })
}
