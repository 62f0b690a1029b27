//! `grid`: sight, paths and regions on a map, a layer or a pair of functions.

mod area;

use std::sync::Arc;

use mlua::{IntoLuaMulti, MultiValue, Table, Value};

use self::area::with_area;
use super::tiles::{cell_argument, cell_from};
use crate::engine::api::carry::{Carry, Digest};
use crate::engine::api::{Api, Call, World};
use crate::engine::grid::{self, Cell, Distances, Moves, Regions};
use crate::engine::payload::Payload;
use crate::engine::script::{Fast, Fault, Object, Packed, Part, Result, Vec2, raw_length, vm};

#[derive(Clone)]
pub struct DistanceField(Arc<Distances>);

impl Part<World> for DistanceField {
    fn bytes(&self) -> usize {
        self.0.bytes()
    }

    fn payload(&self) -> Payload {
        Payload::of([&self.0], self.bytes())
    }
}

impl Object<World> for DistanceField {
    const NAME: &'static str = "gridDistances";
}

impl Carry for DistanceField {
    fn describe(&self, digest: &mut Digest) {
        self.0.all().for_each(|distance| digest.add(distance.map(f64::to_bits)));
    }
}

#[derive(Clone)]
pub struct RegionField(Arc<Regions>);

impl Part<World> for RegionField {
    fn bytes(&self) -> usize {
        self.0.bytes()
    }

    fn payload(&self) -> Payload {
        Payload::of([&self.0], self.bytes())
    }
}

impl Object<World> for RegionField {
    const NAME: &'static str = "gridRegions";
}

impl Carry for RegionField {
    fn describe(&self, digest: &mut Digest) {
        self.0.all().for_each(|number| digest.add(number));
    }
}

pub fn install(api: &Api) -> Result<()> {
    api.function("grid.fov", |call| {
        let (eye, radius) = (cell_argument(call, 2)?, call.opt_number(4)?.unwrap_or(f64::INFINITY));
        if radius.is_nan() || radius < 0.0 {
            return Err(Fault::argument(4, format!("the radius must be at least 0, got {radius}")));
        }
        cell_list(call, with_area!(call, |area| grid::field_of_view(area, eye, radius))?)
    })?;
    api.function("grid.lineOfSight", |call| {
        let (eye, target) = (cell_argument(call, 2)?, cell_argument(call, 4)?);
        with_area!(call, |area| Fast::Boolean(grid::line_of_sight(area, eye, target)))
    })?;
    api.function("grid.path", path)?;
    api.function("grid.distances", distances)?;
    api.function("grid.regions", |call| {
        let moves = moves_argument(call, 2)?;
        let regions = with_area!(call, |area| Regions::new(area, &moves))?;
        call.runtime.reserve(regions.bytes())?;
        call.runtime.userdata(RegionField(regions.into()))
    })?;

    api.class::<DistanceField>()?
        .method("get", |call, held| Ok(held.0.get(cell_argument(call, 2)?).map_or(Fast::Nil, cost_value)))
        .method("next", |call, held| {
            Ok(held.0.nearer(cell_argument(call, 2)?).map(|cell| (cell.x + 1, cell.y + 1)).unzip())
        })
        .finish()?;
    api.class::<RegionField>()?
        .getter("count", |_, held| Ok(held.0.count()))
        .method("get", |call, held| Ok(held.0.get(cell_argument(call, 2)?)))
        .method("size", |call, held| Ok(held.0.size(call.integer(2)?.try_into().unwrap_or(0))))
        .finish()?;
    Ok(())
}

fn path(call: &Call) -> Result<MultiValue> {
    let (start, goal, moves) = (cell_argument(call, 2)?, cell_argument(call, 4)?, moves_argument(call, 6)?);
    let Some((cells, cost)) = with_area!(call, |area| grid::path(area, start, goal, &moves))? else {
        return Ok(Value::Nil.into_lua_multi(call.lua)?);
    };
    let cost = whole(cost).map_or(Value::Number(cost), Value::Integer);
    Ok((cell_list(call, cells)?, cost).into_lua_multi(call.lua)?)
}

fn distances(call: &Call) -> Result<Value> {
    let (starts, moves) = match call.value(2) {
        Value::Table(list) => (cells_in(call, &list)?, moves_argument(call, 3)?),
        _ => (vec![cell_argument(call, 2)?], moves_argument(call, 4)?),
    };
    let distances = with_area!(call, |area| Distances::new(area, &starts, &moves))?;
    call.runtime.reserve(distances.bytes())?;
    call.runtime.userdata(DistanceField(distances.into()))
}

fn cell_list(call: &Call, cells: Vec<Cell>) -> Result<Table> {
    let pairs: Vec<[i32; 2]> = cells.into_iter().map(|cell| [cell.x, cell.y]).collect();
    Ok(vm::cell_list(call.lua, &pairs)?)
}

/// A whole cost is given as an integer, so that a count of steps prints as one.
fn whole(cost: f64) -> Option<i64> {
    (cost.fract() == 0.0 && cost < 1e15).then_some(cost as i64)
}

fn cost_value(cost: f64) -> Fast {
    whole(cost).map_or(Fast::Number(cost), Fast::Integer)
}

fn cells_in(call: &Call, list: &Table) -> Result<Vec<Cell>> {
    let problem = || Fault::argument(2, "every start must have a number for x and for y");
    let read = |item: Value| {
        let field = |name| call.lua.unpack::<f64>(call.runtime.index(&item, name)?).map_err(|_| problem());
        let [x, y] = match Vec2::of(call.lua, &item) {
            Some(point) => point.0,
            None if item.is_table() => [field("x")?, field("y")?],
            None => return Err(problem()),
        };
        Ok(cell_from(x.floor() as i64, y.floor() as i64))
    };
    (1..=raw_length(call.lua, list)).map(|index| read(list.raw_get(index)?)).collect()
}

fn moves_argument(call: &Call, position: usize) -> Result<Moves> {
    let mut moves = Moves::default();
    for pair in call.opt_table(position)?.iter().flat_map(Table::pairs::<Value, Value>) {
        let (name, value) = pair?;
        let name = name.as_string().map(|name| name.to_string_lossy()).unwrap_or_else(|| name.type_name().into());
        let number = |range: std::ops::RangeInclusive<f64>, words: &str| {
            let number = value.as_number().or(value.as_integer().map(|integer| integer as f64));
            let problem = || Fault::argument(position, format!("{name} must be a number {words}"));
            number.filter(|number| range.contains(number)).ok_or_else(problem)
        };
        match name.as_str() {
            "diagonal" => moves.diagonal = value != Value::Boolean(false),
            "cutCorners" => moves.cut_corners = value != Value::Boolean(false),
            "diagonalCost" => moves.diagonal_cost = number(1.0..=2.0, "from 1 to 2")?,
            "maxCost" => moves.max_cost = number(0.0..=f64::INFINITY, "that is not negative")?.min(f64::MAX),
            _ => {
                let known = "there are diagonal, diagonalCost, cutCorners, maxCost";
                return Err(Fault::argument(position, format!("there is no option '{name}' ({known})")));
            }
        }
    }
    Ok(moves)
}
