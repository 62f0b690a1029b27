//! Copies a map's objects, properties, notes on tiles and levels into plain Lua tables.

use mlua::{IntoLua, Lua, Table, Value};

use crate::engine::script::{Color, Result, Vec2};
use crate::engine::tiles::{Layer, Level, Maker, Map, Object, Properties, Property, Shape, Solid};

pub fn properties(lua: &Lua, properties: &Properties) -> Result<Table> {
    let table = lua.create_table_with_capacity(0, properties.len())?;
    for (name, value) in properties {
        table.raw_set(name.as_str(), property(lua, value)?)?;
    }
    Ok(table)
}

fn property(lua: &Lua, value: &Property) -> Result<Value> {
    Ok(match value {
        Property::Bool(flag) => Value::Boolean(*flag),
        Property::Integer(number) => Value::Integer(*number),
        Property::Number(number) => Value::Number(*number),
        Property::Text(text) => text.as_str().into_lua(lua)?,
        Property::Color(color) => Color::from_bytes(*color).into_lua(lua)?,
        Property::Point(point) => Vec2(*point).into_lua(lua)?,
        Property::Class(members) => Value::Table(properties(lua, members)?),
        Property::List(items) => {
            let list = lua.create_table_with_capacity(items.len(), 0)?;
            items.iter().try_for_each(|item| Result::<()>::Ok(list.raw_push(property(lua, item)?)?))?;
            Value::Table(list)
        }
    })
}

pub fn object(lua: &Lua, object: &Object, layer: &str, offset: [f64; 2]) -> Result<Table> {
    let bounds = object.bounds.shifted(offset);
    let table = lua.create_table_from([
        ("x", bounds.x),
        ("y", bounds.y),
        ("width", bounds.width),
        ("height", bounds.height),
        ("rotation", object.rotation),
    ])?;
    table.raw_set("id", object.id)?;
    table.raw_set("name", object.name.as_str())?;
    table.raw_set("class", object.class.as_str())?;
    table.raw_set("layer", layer)?;
    table.raw_set("shape", object.shape.name())?;
    table.raw_set("visible", object.visible)?;
    table.raw_set("properties", properties(lua, &object.properties)?)?;
    if !object.points.is_empty() {
        let points = object.points.iter().map(|[x, y]| Vec2([x + offset[0], y + offset[1]]));
        table.raw_set("points", lua.create_sequence_from(points)?)?;
    }
    if let Some(entity) = &object.entity {
        table.raw_set("iid", entity.iid.as_str())?;
        table.raw_set("tags", lua.create_sequence_from(entity.tags.iter().map(String::as_str))?)?;
        table.raw_set("pivot", Vec2(entity.pivot))?;
        table.raw_set("color", entity.color.map(Color::from_bytes))?;
    }
    match &object.shape {
        Shape::Tile(placed) => {
            table.raw_set("tile", placed.tile())?;
            table.raw_set("flips", placed.flips().bits())?;
        }
        Shape::Text(text) => table.raw_set("text", text.as_str())?,
        _ => {}
    }
    Ok(table)
}

pub fn add_solid(lua: &Lua, list: &Table, solid: Solid) -> Result<()> {
    let (is_platform, maker) = (solid.is_platform, solid.maker);
    for points in solid.into_pieces() {
        let table = lua.create_table_with_capacity(0, 5)?;
        table.raw_set("points", lua.create_sequence_from(points.into_iter().map(Vec2))?)?;
        table.raw_set("isPlatform", is_platform)?;
        match maker {
            Maker::Object(id) => table.raw_set("object", id)?,
            Maker::Whole(cell, tile) | Maker::Shaped(cell, tile) => {
                table.raw_set("tile", tile)?;
                table.raw_set("column", cell.x + 1)?;
                table.raw_set("row", cell.y + 1)?;
            }
        }
        list.raw_push(table)?;
    }
    Ok(())
}

pub fn tile_info(lua: &Lua, map: &Map, number: i64) -> Result<Option<Table>> {
    let number = u32::try_from(number).unwrap_or(0);
    let Some(tile) = map.tiles.get(number) else { return Ok(None) };
    let (set, blank) = (map.tiles.set_of(tile), Default::default());
    let notes = map.tiles.notes(number).unwrap_or(&blank);
    let sizes = [("id", number - set.first), ("width", tile.source.width), ("height", tile.source.height)];
    let table = lua.create_table_from(sizes)?;
    table.raw_set("tileset", set.name.as_str())?;
    table.raw_set("class", notes.class.as_str())?;
    table.raw_set("properties", properties(lua, &notes.properties)?)?;
    let shapes = lua.create_table()?;
    for shape in &notes.objects {
        shapes.raw_push(object(lua, shape, "", [0.0; 2])?)?;
    }
    table.raw_set("objects", shapes)?;
    let tags = map.tiles.tags.iter().filter(|(_, tiles)| tiles.contains(&number));
    table.raw_set("tags", lua.create_sequence_from(tags.map(|(tag, _)| tag.as_str()))?)?;
    table.raw_set("data", notes.data.as_deref())?;
    Ok(Some(table))
}

/// An integer layer's values, by name.
pub fn values(lua: &Lua, layer: &Layer) -> Result<Option<Table>> {
    let Some(values) = layer.grid().and_then(|grid| grid.values()) else { return Ok(None) };
    let named = values.meanings.iter().filter(|(_, meaning)| !meaning.name.is_empty());
    Ok(Some(lua.create_table_from(named.map(|(value, meaning)| (meaning.name.as_str(), *value)))?))
}

pub fn site(lua: &Lua, map: &Map) -> Result<Option<Table>> {
    let Some(site) = &map.site else { return Ok(None) };
    level(lua, &site.level, &mut site.neighbours.iter().map(|(level, side)| (level, *side))).map(Some)
}

pub fn level(lua: &Lua, own: &Level, neighbours: &mut dyn Iterator<Item = (&Level, &str)>) -> Result<Table> {
    let (table, list) = (place(lua, own)?, lua.create_table()?);
    for (neighbour, side) in neighbours {
        let entry = place(lua, neighbour)?;
        entry.raw_set("side", side)?;
        list.raw_push(entry)?;
    }
    table.raw_set("neighbors", list)?;
    Ok(table)
}

fn place(lua: &Lua, level: &Level) -> Result<Table> {
    let Level { name, iid, world, bounds, depth, .. } = level;
    let numbers = [("x", bounds.x), ("y", bounds.y), ("width", bounds.width), ("height", bounds.height)];
    let table = lua.create_table_from(numbers.map(|(key, number)| (key, number as i64)))?;
    table.raw_set("depth", *depth)?;
    table.raw_set("name", name.as_str())?;
    table.raw_set("world", world.as_str())?;
    table.raw_set("iid", Some(iid.as_str()).filter(|iid| !iid.is_empty()))?;
    Ok(table)
}
