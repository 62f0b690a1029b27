//! A layer as Lua holds it: a map, and the id of a layer that a reload may move or remove.

use std::ops::Range;

use mlua::Value;

use super::arguments::finite;
use super::shared::{self, Layers};
use super::{Tilemap, tables};
use crate::engine::api::carry::{Carrier, Carry, Digest};
use crate::engine::api::{Api, Call, Held, Links, World};
use crate::engine::script::{Color, Fault, Id, Object, Part, Result, World as _};
use crate::engine::tiles::{Content, Layer, LayerId, Layout, Map, Placed, Settings};

#[derive(Clone)]
pub struct TileLayer {
    owner: Id<Tilemap>,
    id: LayerId,
}

impl Part<World> for TileLayer {
    fn links(&self, links: Links) {
        links.to([self.owner]);
    }
}

impl Object<World> for TileLayer {
    const NAME: &'static str = "tileLayer";
}

impl Carry for TileLayer {
    fn describe(&self, digest: &mut Digest) {
        digest.link(self.owner);
        digest.show(self.id);
    }

    fn relink(&mut self, carrier: &mut Carrier) -> Result<()> {
        let path = {
            let owner = carrier.from.look(self.owner);
            let map = owner.map();
            map.path(self.cell_layer(&map)?)
        };
        self.owner = carrier.carry(self.owner)?;
        let owner = carrier.runtime.get(self.owner);
        let map = owner.map();
        self.id = map.layers[map.find_layer(&path).ok_or("a layer that the map no longer has")?].id;
        Ok(())
    }
}

impl Layers for TileLayer {
    #[inline]
    fn owner_of(this: &Held<Self>) -> Id<Tilemap> {
        this.owner
    }

    fn range(&self, map: &Map) -> Result<Range<usize>> {
        Ok(map.family(self.cell_layer(map)?))
    }

    #[inline]
    fn cell_layer(&self, map: &Map) -> Result<usize> {
        map.index_of(self.id).ok_or_else(|| "the layer has been removed from the map's file".into())
    }

    fn is_alone(&self, map: &Map) -> bool {
        map.index_of(self.id).is_some_and(|index| !matches!(map.layers[index].content, Content::Group))
    }

    #[inline]
    fn layout<'a>(&self, map: &'a Map) -> &'a Layout {
        map.index_of(self.id).map_or(&map.layout, |index| map.layout_of(index))
    }
}

impl Held<'_, TileLayer> {
    fn read<R>(&self, look: impl FnOnce(&Layer) -> R) -> Result<R> {
        let owner = self.owner();
        let map = owner.map();
        Ok(look(&map.layers[self.cell_layer(&map)?]))
    }

    fn change<V>(&self, field: fn(&mut Settings) -> &mut V, value: V) -> Result<()> {
        let owner = self.owner();
        let (index, old) = (self.cell_layer(&owner.map())?, self.read(|layer| layer.settings)?);
        let mut new = old;
        *field(&mut new) = value;
        let moves_objects = new.offset != old.offset && self.read(|layer| layer.grid().is_none())?;
        let mut map = if moves_objects || new.solid != old.solid { owner.map_mut() } else { owner.looks_mut() }?;
        map.layers[index].settings = new;
        Ok(())
    }
}

pub fn install(api: &Api) -> Result<()> {
    let metatable = shared::members(api.class::<TileLayer>()?)
        .getter("name", |_, this| this.read(|layer| layer.name.clone()))
        .getter("kind", |_, this| this.read(|layer| layer.content.kind()))
        .getter("class", |_, this| this.read(|layer| layer.class.clone()))
        .getter("properties", |call, this| this.read(|layer| tables::properties(call.lua, &layer.properties))?)
        .getter("values", |call, this| this.read(|layer| tables::values(call.lua, layer))?)
        .getter("visible", |_, this| this.read(|layer| layer.settings.visible))
        .getter("solid", |_, this| this.read(|layer| layer.settings.solid))
        .getter("opacity", |_, this| this.read(|layer| layer.settings.opacity))
        .getter("tint", |_, this| this.read(|layer| Color::from_bytes(layer.settings.tint)))
        .getter("offsetX", |_, this| this.read(|layer| layer.settings.offset[0]))
        .getter("offsetY", |_, this| this.read(|layer| layer.settings.offset[1]))
        .setter("visible", |call, this| this.change(|settings| &mut settings.visible, call.truthy(3)))
        .setter("solid", |call, this| this.change(|settings| &mut settings.solid, call.truthy(3)))
        .setter("opacity", |call, this| this.change(|settings| &mut settings.opacity, finite(call, 3)?.clamp(0.0, 1.0)))
        .setter("tint", |call, this| this.change(|settings| &mut settings.tint, call.packed::<Color>(3)?.to_bytes()))
        .setter("offsetX", |call, this| this.change(|settings| &mut settings.offset[0], finite(call, 3)?))
        .setter("offsetY", |call, this| this.change(|settings| &mut settings.offset[1], finite(call, 3)?))
        .finish()?;
    // Not a method, since either side may be some other userdata.
    let equal = api.native("==", |call| {
        let both = call.as_object::<TileLayer>(1).zip(call.as_object::<TileLayer>(2));
        Ok(both.is_some_and(|(a, b)| a.owner == b.owner && a.id == b.id))
    })?;
    Ok(metatable.raw_set("__eq", equal)?)
}

fn handle(owner: &Held<Tilemap>, id: LayerId) -> Result<Value> {
    owner.runtime().userdata(TileLayer { owner: owner.id(), id })
}

pub fn add(call: &Call, owner: &Held<Tilemap>) -> Result<Value> {
    let name = call.string(2)?;
    let cells = owner.map().layout.size.count();
    owner.map().check_room_for_layer()?;
    call.runtime.reserve(cells * size_of::<Placed>() + size_of::<Layer>() + name.len())?;
    let id = owner.map_mut()?.add_layer(&name)?;
    handle(owner, id)
}

pub fn all(owner: &Held<Tilemap>) -> Result<Vec<Value>> {
    owner.map().layers.iter().map(|layer| handle(owner, layer.id)).collect()
}

pub fn find(call: &Call, owner: &Held<Tilemap>) -> Result<Value> {
    let (name, map) = (call.string(2)?, owner.map());
    let index = match call.is_number(2) {
        true => usize::try_from(call.integer(2)?).ok().and_then(|number| number.checked_sub(1)),
        false => map.find_layer(&name),
    };
    index.and_then(|index| map.layers.get(index)).map(|layer| handle(owner, layer.id)).ok_or_else(|| {
        let asked = if call.is_number(2) { name.to_string() } else { format!("'{name}'") };
        let names: Vec<&str> = map.layers.iter().map(|layer| layer.name.as_str()).collect();
        Fault::from(format!("there is no layer {asked}; the map has {}: {}", names.len(), names.join(", ")))
    })?
}
