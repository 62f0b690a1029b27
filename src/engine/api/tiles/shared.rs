//! The members that a map and a layer both have.

use std::ops::Range;

use mlua::Table;

use super::arguments::{cell_argument, content_argument, finite, flips_argument, length};
use super::{Tilemap, drawing, rules, tables};
use crate::engine::api::{Call, Class, Held, World};
use crate::engine::grid::{Cell, MAX_SIDE};
use crate::engine::script::{Color, Fast, Fault, Id, Object, Result};
use crate::engine::tiles::{Flips, Layout, Map, Orientation, Placed, Rect, Solidity, Terrain, TileGrid, Values, WHITE};

/// Some of a map's layers: all of them, or one with whatever is in it.
pub trait Layers: Object<World> {
    fn owner_of(this: &Held<Self>) -> Id<Tilemap>;

    fn range(&self, map: &Map) -> Result<Range<usize>>;

    /// The layer whose cells `get` and `set` mean.
    fn cell_layer(&self, map: &Map) -> Result<usize>;

    /// Whether it is one layer that is no group. A game that asks for the solids of such a layer means all that is in it.
    fn is_alone(&self, _: &Map) -> bool {
        false
    }

    #[inline]
    fn layout<'a>(&self, map: &'a Map) -> &'a Layout {
        &map.layout
    }

    /// Those of the layer that `get` and `set` mean, if it is an integer layer.
    #[inline]
    fn values<'a>(&self, map: &'a Map) -> Option<&'a Values> {
        map.layers[self.cell_layer(map).ok()?].grid()?.values()
    }

    fn terrain<'a>(&self, map: &'a Map) -> Result<Terrain<'a>> {
        Ok(map.terrain(self.range(map)?, self.is_alone(map)))
    }
}

impl Layers for Tilemap {
    #[inline]
    fn owner_of(this: &Held<Self>) -> Id<Tilemap> {
        this.id()
    }

    fn range(&self, map: &Map) -> Result<Range<usize>> {
        Ok(0..map.layers.len())
    }

    #[inline]
    fn cell_layer(&self, map: &Map) -> Result<usize> {
        map.cell_layer().ok_or_else(|| "the map has no tile layer".into())
    }
}

impl<'a, T: Layers> Held<'a, T> {
    #[inline]
    pub fn owner(&self) -> Held<'a, Tilemap> {
        self.runtime().get(T::owner_of(self))
    }
}

pub fn members<T: Layers>(class: Class<'_, T>) -> Class<'_, T> {
    class
        .getter("width", |_, this| Ok(Fast::Integer(this.layout(&this.owner().map()).size.width().into())))
        .getter("height", |_, this| Ok(Fast::Integer(this.layout(&this.owner().map()).size.height().into())))
        .getter("tileWidth", |_, this| Ok(this.layout(&this.owner().map()).tile[0]))
        .getter("tileHeight", |_, this| Ok(this.layout(&this.owner().map()).tile[1]))
        .method("cellAt", |call, this| {
            let cell = this.layout(&this.owner().map()).cell_at([finite(call, 2)?, finite(call, 3)?]);
            Ok((cell.x + 1, cell.y + 1))
        })
        .method("cellCenter", |call, this| {
            let [x, y] = this.layout(&this.owner().map()).center(cell_argument(call, 2)?);
            Ok((x, y))
        })
        .method("setSolid", |call, this| rules::set_solid(call, this))
        .method("setCost", |call, this| rules::set_cost(call, this))
        .method("get", |call, this| Ok(Fast::Integer(placed_at(call, this)?.tile().into())))
        .method("getFlips", |call, this| Ok(Fast::Integer(placed_at(call, this)?.flips().bits().into())))
        .method("set", |call, this| set(call, this))
        .method("fill", |call, this| fill(call, this))
        .method("setTint", |call, this| {
            let cell = cell_argument(call, 2)?;
            let tint = if call.is_nil(4) { WHITE } else { call.color(4)?.to_bytes() };
            write(call, this, Change::Tints, |grid| grid.set_tint(cell, tint))
        })
        .method("getTint", |call, this| {
            let cell = cell_argument(call, 2)?;
            Ok(Fast::from(Color::from_bytes(read(this, |grid| grid.tint(cell))?)))
        })
        .method("draw", |call, this| {
            let layers = this.range(&this.owner().map())?;
            drawing::draw(call.runtime, &this.owner(), layers);
            Ok(())
        })
        .method("objects", |call, this| objects(call, this))
        .method("isSolid", |call, this| {
            let owner = this.owner();
            let map = owner.map();
            Ok(Fast::Boolean(this.terrain(&map)?.solidity(cell_argument(call, 2)?) == Solidity::Solid))
        })
        .method("solids", |call, this| solids(call, this))
        .method("move", |call, this| slide(call, this))
}

#[inline]
fn read<R>(this: &Held<impl Layers>, look: impl FnOnce(&TileGrid) -> R) -> Result<R> {
    let owner = this.owner();
    let map = owner.map();
    let layer = &map.layers[this.cell_layer(&map)?];
    layer.grid().map(look).ok_or_else(|| format!("'{}' is not a tile layer", layer.name).into())
}

#[derive(PartialEq)]
enum Change {
    Tiles,
    Tints,
}

#[inline]
fn write(call: &Call, this: &Held<impl Layers>, what: Change, change: impl FnOnce(&mut TileGrid)) -> Result<()> {
    let growth = if what == Change::Tiles { TileGrid::bytes_to_change } else { TileGrid::bytes_to_tint };
    if let growth @ 1.. = read(this, growth)? {
        call.runtime.reserve(growth)?;
    }
    let owner = this.owner();
    let mut map = if what == Change::Tiles { owner.map_mut() } else { owner.looks_mut() }?;
    let index = this.cell_layer(&map)?;
    map.layers[index].grid_mut().map(change);
    Ok(())
}

#[inline]
fn placed_at(call: &Call, this: &Held<impl Layers>) -> Result<Placed> {
    let cell = cell_argument(call, 2)?;
    read(this, |grid| grid.get(cell))
}

#[inline]
fn content(call: &Call, position: usize, this: &Held<impl Layers>) -> Result<u32> {
    let owner = this.owner();
    let map = owner.map();
    content_argument(call, position, &map, this.values(&map))
}

fn set(call: &Call, this: &Held<impl Layers>) -> Result<()> {
    let cell = cell_argument(call, 2)?;
    let placed = Placed::new(content(call, 4, this)?, flips_argument(call, 5)?);
    write(call, this, Change::Tiles, |grid| grid.set(cell, placed))
}

fn fill(call: &Call, this: &Held<impl Layers>) -> Result<()> {
    let placed = Placed::new(content(call, 2, this)?, Flips::default());
    let (mut first, mut end) = (Cell::new(0, 0), Cell::new(MAX_SIDE, MAX_SIDE));
    if !call.is_nil(3) {
        first = cell_argument(call, 3)?;
        let past = |start: i32, length: i64| length.saturating_add(start.into()).clamp(0, MAX_SIDE.into()) as i32;
        end = Cell::new(past(first.x, call.integer(5)?), past(first.y, call.integer(6)?));
    }
    write(call, this, Change::Tiles, |grid| grid.fill(first, end, placed))
}

fn objects(call: &Call, this: &Held<impl Layers>) -> Result<Table> {
    let (class, list) = (call.opt_string(2)?, call.lua.create_table()?);
    let owner = this.owner();
    let map = owner.map();
    for (object, layer, offset) in map.objects(this.range(&map)?) {
        if class.as_ref().is_none_or(|class| *class == object.class) {
            list.raw_push(tables::object(call.lua, object, &layer.name, offset)?)?;
        }
    }
    Ok(list)
}

fn solids<T: Layers>(call: &Call, this: &Held<T>) -> Result<Table> {
    let area = Rect::new(finite(call, 2)?, finite(call, 3)?, length(call, 4)?, length(call, 5)?);
    let (owner, mut list) = (this.owner(), call.lua.create_table().map_err(Fault::from));
    let map = owner.map();
    map.each_solid(this.range(&map)?, this.is_alone(&map), area, |solid| {
        if let Some(Err(fault)) = list.as_ref().ok().map(|list| tables::add_solid(call.lua, list, solid)) {
            list = Err(fault);
        }
    });
    list
}

fn slide(call: &Call, this: &Held<impl Layers>) -> Result<(f64, f64, bool, bool)> {
    let owner = this.owner();
    let map = owner.map();
    if !matches!(map.layout.orientation, Orientation::Orthogonal { .. }) {
        return Err(format!("the map must be orthogonal, but it is {}", map.layout.orientation.name()).into());
    }
    let body = Rect::new(finite(call, 2)?, finite(call, 3)?, length(call, 4)?, length(call, 5)?);
    let ([x, y], [hit_x, hit_y]) = this.terrain(&map)?.slide(body, [finite(call, 6)?, finite(call, 7)?]);
    Ok((x, y, hit_x, hit_y))
}
