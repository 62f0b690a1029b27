//! The first argument of every `grid` function, as an [`Area`].

use mlua::{Function, Value};

use crate::engine::api::tiles::Layers;
use crate::engine::api::{Call, Held, Runtime};
use crate::engine::grid::{Area, Cell, Paged, Size};
use crate::engine::script::{Fault, Result, type_name};
use crate::engine::tiles::{Orientation, Terrain};

/// Runs a search on argument 1. A macro, so that the search is compiled for each kind of area and a map's is inlined.
macro_rules! with_area {
    ($call:expr, $search:expr) => {
        if let Some(map) = $call.as_object::<crate::engine::api::tiles::Tilemap>(1) {
            area::on_layers(&map, $search)
        } else if let Some(layer) = $call.as_object::<crate::engine::api::tiles::TileLayer>(1) {
            area::on_layers(&layer, $search)
        } else {
            area::on_functions($call, $search)
        }
    };
}
pub(super) use with_area;

pub fn on_layers<R>(layers: &Held<impl Layers>, search: impl FnOnce(&mut Terrain) -> R) -> Result<R> {
    let owner = layers.owner();
    let map = owner.map();
    if let Orientation::Staggered(_) | Orientation::Hexagonal(_) = map.layout.orientation {
        let problem = format!("the map must be orthogonal or isometric, but it is {}", map.layout.orientation.name());
        return Err(Fault::argument(1, problem));
    }
    Ok(search(&mut layers.terrain(&map)?))
}

pub fn on_functions<R>(call: &Call, search: impl FnOnce(&mut Functions) -> R) -> Result<R> {
    let Value::Table(table) = call.value(1) else {
        return Err(call.expected(1, "tilemap, layer or table"));
    };
    let wrong = |name: &str, what: &str| Fault::argument(1, format!("its {name} must be {what}"));
    let field = |name: &str| call.runtime.index(&table, name);
    let side = |name: &str| call.lua.unpack::<i64>(field(name)?).map_err(|_| wrong(name, "a whole number"));
    let size = Size::new(side("width")?, side("height")?).map_err(|problem| Fault::argument(1, problem))?;
    let mut area = Functions {
        runtime: call.runtime,
        size,
        blocked: call.lua.unpack(field("blocked")?).map_err(|_| wrong("blocked", "a function of x and y"))?,
        cost: call.lua.unpack(field("cost")?).map_err(|_| wrong("cost", "a function of x and y, or nil"))?,
        known_blocked: Paged::new(size),
        known_costs: Paged::new(size),
        failure: None,
    };
    let result = search(&mut area);
    area.failure.map_or(Ok(result), Err)
}

/// Cells that the game describes. After its first error every cell is blocked, which soon ends any search.
pub struct Functions<'a> {
    runtime: &'a Runtime,
    size: Size,
    blocked: Function,
    cost: Option<Function>,
    known_blocked: Paged<Option<bool>>,
    /// Zero where it has not been asked.
    known_costs: Paged<f64>,
    failure: Option<Fault>,
}

impl Functions<'_> {
    fn ask_cost(&self, cost: &Function, cell: Cell) -> Result<f64> {
        let (x, y) = (cell.x + 1, cell.y + 1);
        let got = match self.runtime.call(cost, (x, y))? {
            Value::Nil => return Ok(1.0),
            Value::Integer(cost) if cost > 0 => return Ok(cost as f64),
            Value::Number(cost) if cost > 0.0 => return Ok(cost),
            Value::Integer(cost) => cost.to_string(),
            Value::Number(cost) => cost.to_string(),
            other => type_name(&self.runtime.lua, &other),
        };
        Err(format!("the cost of cell {x}, {y} must be a number above 0, got {got}").into())
    }

    fn or_give_up<T>(&mut self, answer: Result<T>, otherwise: T) -> T {
        answer.unwrap_or_else(|fault| {
            self.failure = Some(fault);
            otherwise
        })
    }
}

impl Area for Functions<'_> {
    const IS_STORED: bool = false;

    fn size(&self) -> Size {
        self.size
    }

    fn blocked(&mut self, cell: Cell) -> bool {
        if let Some(known) = self.failure.as_ref().map_or(self.known_blocked.get(cell), |_| Some(true)) {
            return known;
        }
        let answer = self.runtime.call(&self.blocked, (cell.x + 1, cell.y + 1));
        let blocked = !matches!(self.or_give_up(answer, Value::Boolean(true)), Value::Nil | Value::Boolean(false));
        *self.known_blocked.at(cell).insert(blocked)
    }

    fn cost(&mut self, cell: Cell) -> f64 {
        let Some(cost) = &self.cost else { return 1.0 };
        if self.known_costs.get(cell) == 0.0 {
            let answer = self.ask_cost(cost, cell);
            *self.known_costs.at(cell) = self.or_give_up(answer, 1.0);
        }
        self.known_costs.get(cell)
    }

    fn is_level(&self) -> bool {
        self.cost.is_none()
    }

    /// Nothing says how cheap the cells not yet asked about may be.
    fn least_cost(&self) -> f64 {
        if self.cost.is_some() { 0.0 } else { 1.0 }
    }
}
