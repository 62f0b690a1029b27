//! The body that stands for what is solid in a map or a layer, and follows it as it changes.

use std::sync::Arc;

use mlua::Value;

use super::units::Scale;
use super::{Physics, body, check_room, resize};
use crate::engine::api::carry::{Carrier, Digest};
use crate::engine::api::tiles::{Layers, TileLayer, Tilemap};
use crate::engine::api::{Api, Call, Held, Links, Runtime};
use crate::engine::physics::{BodyId, PIECE_BYTES, Shape};
use crate::engine::polygon::Edge;
use crate::engine::script::{Hook, Id, Result};

#[derive(Clone, Copy, PartialEq)]
pub enum Source {
    Map(Id<Tilemap>),
    Layer(Id<TileLayer>),
}

#[derive(Clone, Copy)]
pub struct MapBody {
    body: BodyId,
    source: Source,
    /// The map's, when the shape was made. With none, it is to be made again.
    revision: Option<u64>,
}

impl MapBody {
    pub fn links(&self, links: &Links) {
        match self.source {
            Source::Map(map) => links.to([map]),
            Source::Layer(layer) => links.to([layer]),
        }
    }
}

impl Source {
    pub fn argument(call: &Call, position: usize) -> Option<Source> {
        let layer = || call.as_object::<TileLayer>(position).map(|layer| Source::Layer(layer.id()));
        call.as_object::<Tilemap>(position).map(|map| Source::Map(map.id())).or_else(layer)
    }

    pub fn describe(self, digest: &mut Digest) {
        match self {
            Source::Map(map) => digest.link(map),
            Source::Layer(layer) => digest.link(layer),
        }
    }

    pub fn carried(self, carrier: &mut Carrier) -> Result<Source> {
        match self {
            Source::Map(map) => carrier.carry(map).map(Source::Map),
            Source::Layer(layer) => carrier.carry(layer).map(Source::Layer),
        }
    }

    fn hold(self, runtime: &Runtime, is_held: bool) {
        match self {
            Source::Map(map) => runtime.relink((!is_held).then_some(map), is_held.then_some(map)),
            Source::Layer(layer) => runtime.relink((!is_held).then_some(layer), is_held.then_some(layer)),
        }
    }

    fn revision(self, runtime: &Runtime) -> u64 {
        match self {
            Source::Map(map) => runtime.get(map).revision(),
            Source::Layer(layer) => runtime.get(layer).owner().revision(),
        }
    }

    fn shape(self, runtime: &Runtime) -> Result<Shape> {
        let scale = runtime.state::<Physics>().scale();
        match self {
            Source::Map(map) => shape(&runtime.get(map), scale),
            Source::Layer(layer) => shape(&runtime.get(layer), scale),
        }
    }
}

fn shape(layers: &Held<impl Layers>, scale: Scale) -> Result<Shape> {
    let owner = layers.owner();
    let map = owner.map();
    // A layer that a save has removed has nothing solid in it.
    let edges = map.edges(layers.range(&map).unwrap_or(0..0), layers.is_alone(&map))?;
    let scaled = |Edge { ends, neighbours, facing }| Edge {
        ends: ends.map(|end| scale.point(end)),
        neighbours: neighbours.map(|it| Some(scale.point(it?))),
        facing,
    };
    Ok(Shape::Map(edges.into_iter().map(scaled).collect()))
}

pub fn install(api: &Api) {
    // A reload may put another map in the place of one.
    api.on(Hook::Reloaded, |runtime| {
        runtime.state::<Physics>().maps.iter_mut().for_each(|map| map.revision = None);
        Ok(())
    });
}

pub fn create(runtime: &Runtime, source: Source) -> Result<Value> {
    let revision = Some(source.revision(runtime));
    let (body, userdata) = body::add(runtime, source.shape(runtime)?)?;
    source.hold(runtime, true);
    runtime.state::<Physics>().maps.push(MapBody { body, source, revision });
    Ok(userdata)
}

impl Physics {
    pub(super) fn source_of(&self, body: BodyId) -> Option<Source> {
        self.maps.iter().find(|map| map.body == body).map(|map| map.source)
    }
}

/// Has a body take its shape from a source from now on, or from none.
pub fn set_source(runtime: &Runtime, body: BodyId, source: Option<Source>) {
    source.into_iter().for_each(|source| source.hold(runtime, true));
    let old = {
        let maps = &mut runtime.state::<Physics>().maps;
        let old = maps.iter().position(|map| map.body == body).map(|at| maps.remove(at));
        maps.extend(source.map(|source| MapBody { body, source, revision: None }));
        old
    };
    old.into_iter().for_each(|old| old.source.hold(runtime, false));
}

/// Brings each body up to date with its map.
pub fn follow(runtime: &Runtime) -> Result<()> {
    let is_stale = |map: &&mut MapBody| map.revision != Some(map.source.revision(runtime));
    loop {
        let stale = runtime.state::<Physics>().maps.iter_mut().find(is_stale).map(|map| *map);
        let Some(MapBody { body, source, .. }) = stale else { return Ok(()) };
        let (revision, shape) = (source.revision(runtime), source.shape(runtime)?);
        let size = runtime.state::<Physics>().simulation().shape(body).size();
        check_room(runtime, PIECE_BYTES * shape.size().saturating_sub(size))?;
        resize(runtime, |physics| {
            // A finaliser may have destroyed it meanwhile.
            let Some(map) = physics.maps.iter_mut().find(|map| map.body == body) else { return };
            map.revision = Some(revision);
            if **physics.simulation().shape(body) != shape {
                physics.simulation().reshape(body, Arc::new(shape));
            }
        })?;
    }
}
