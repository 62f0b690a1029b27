//! The kinds of argument that maps take.

use crate::engine::api::Call;
use crate::engine::grid::Cell;
use crate::engine::script::{Fault, Result};
use crate::engine::tiles::{Flips, Map, Values};

/// Far outside any map, yet far from overflow.
const FAR: i64 = 1_000_000_000;

/// The cell whose x and y, counted from 1, are here and in the next argument.
#[inline]
pub fn cell_argument(call: &Call, position: usize) -> Result<Cell> {
    Ok(cell_from(call.integer(position)?, call.integer(position + 1)?))
}

/// The cell that Lua calls (x, y).
#[inline]
pub fn cell_from(x: i64, y: i64) -> Cell {
    Cell::new(x.clamp(-FAR, FAR) as i32 - 1, y.clamp(-FAR, FAR) as i32 - 1)
}

/// One of the map's tiles, or 0.
#[inline]
pub fn tile_argument(call: &Call, position: usize, map: &Map) -> Result<u32> {
    tile_number(call.integer(position)?, position, map)
}

/// What a layer's cell can hold: one of its values if it has any, and otherwise a tile.
#[inline]
pub fn content_argument(call: &Call, position: usize, map: &Map, values: Option<&Values>) -> Result<u32> {
    let Some(Values { meanings, .. }) = values else { return tile_argument(call, position, map) };
    let number = call.integer(position)?;
    u32::try_from(number).ok().filter(|value| *value == 0 || meanings.contains_key(value)).ok_or_else(|| {
        let known: Vec<String> = meanings.keys().take(32).map(u32::to_string).collect();
        Fault::argument(position, format!("the integer layer has no value {number}: it has {}", known.join(", ")))
    })
}

#[inline]
pub fn tile_number(number: i64, position: usize, map: &Map) -> Result<u32> {
    u32::try_from(number).ok().filter(|&tile| tile == 0 || map.tiles.get(tile).is_some()).ok_or_else(|| {
        let highest = map.tiles.highest();
        Fault::argument(position, format!("there is no tile {number}: the map's tiles lie within 1 to {highest}"))
    })
}

#[inline]
pub fn flips_argument(call: &Call, position: usize) -> Result<Flips> {
    let bits = call.opt_integer(position)?.unwrap_or(0);
    let problem = || Fault::argument(position, format!("{bits} is not made of flips such as tilemap.FLIP_X"));
    u8::try_from(bits).ok().and_then(Flips::from_bits).ok_or_else(problem)
}

pub fn finite(call: &Call, position: usize) -> Result<f64> {
    checked(call, position, "a finite number", |_| true)
}

pub fn positive(call: &Call, position: usize) -> Result<f64> {
    checked(call, position, "a finite number above 0", |number| number > 0.0)
}

pub fn length(call: &Call, position: usize) -> Result<f64> {
    checked(call, position, "a finite number that is not negative", |number| number >= 0.0)
}

fn checked(call: &Call, position: usize, what: &str, accepts: fn(f64) -> bool) -> Result<f64> {
    match call.number(position)? {
        number if number.is_finite() && accepts(number) => Ok(number),
        number => Err(Fault::argument(position, format!("{what} expected, got {number}"))),
    }
}
