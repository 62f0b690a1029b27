//! `setSolid` and `setCost`, of a tile, of an integer layer's value, or of whatever has a name.

use super::Layers;
use super::arguments::{content_argument, positive};
use crate::engine::api::{Call, Held};
use crate::engine::script::{Fault, Result};
use crate::engine::suggest;
use crate::engine::tiles::{Map, Solidity, Subject};

pub fn set_solid(call: &Call, this: &Held<impl Layers>) -> Result<()> {
    let subjects = subjects(call, this)?;
    let solidity = match (call.as_bytes(3), call.value(3).as_boolean()) {
        (Some(b"top"), _) => Solidity::Platform,
        (_, Some(false)) => Solidity::Open,
        (_, Some(true)) => Solidity::Solid,
        _ if call.is_nil(3) => Solidity::Solid,
        _ => return Err(call.expected(3, "true, false or \"top\"")),
    };
    let owner = this.owner();
    let mut map = owner.map_mut()?;
    subjects.into_iter().for_each(|subject| map.set_solidity(subject, solidity));
    Ok(())
}

pub fn set_cost(call: &Call, this: &Held<impl Layers>) -> Result<()> {
    let (subjects, cost, owner) = (subjects(call, this)?, positive(call, 3)?, this.owner());
    let mut map = owner.looks_mut()?;
    subjects.into_iter().for_each(|subject| map.set_cost(subject, cost));
    Ok(())
}

/// What argument 2 stands for.
fn subjects(call: &Call, this: &Held<impl Layers>) -> Result<Vec<Subject>> {
    let owner = this.owner();
    let map = owner.map();
    if call.as_bytes(2).is_some() && call.as_number(2).is_none() {
        return named(&map, this.range(&map)?, &call.string(2)?);
    }
    let values = this.values(&map);
    let number = content_argument(call, 2, &map, values)?;
    Ok(vec![values.map_or(Subject::Tile(number), |values| values.subject(number))])
}

fn named(map: &Map, layers: std::ops::Range<usize>, name: &str) -> Result<Vec<Subject>> {
    let names = map.names(layers);
    if !names.iter().any(|(own, _)| *own == name) {
        let hint = suggest::hint(name, names.iter().map(|(own, _)| own));
        return Err(Fault::argument(2, format!("no value, group of values or tag of tiles is named '{name}'{hint}")));
    }
    Ok(names.into_iter().filter(|(own, _)| *own == name).filter_map(|(_, subject)| subject).collect())
}
