//! `mesh` and `triangulate`.

mod buffer;
mod drawing;
mod lists;

use std::cell::{Cell, OnceCell, RefCell, RefMut};
use std::ops::Range;

pub use self::buffer::Buffer;
use self::lists::{Attribute, Element, List};
use super::{Bitmap, Shader, library, numbers, shapes};
use crate::engine::api::carry::{Carrier, Carry, Digest};
use crate::engine::api::{Api, Call, Held, Links, World};
use crate::engine::payload::Payload;
use crate::engine::render;
use crate::engine::script::{Fast, Fault, Id, Object, Part, Result, Vec2, World as _};

/// Cutting a polygon can take time in proportion to the square of its corners, or worse.
const MAX_TRIANGULATED: usize = 10_000;
/// A rectangle's six vertices, as fractions of its size from its bottom-left corner.
const RECT: [[f64; 2]; 6] = [[0.0, 1.0], [0.0, 0.0], [1.0, 0.0], [0.0, 1.0], [1.0, 0.0], [1.0, 1.0]];

#[derive(Clone, Default)]
pub struct Mesh {
    lists: [RefCell<List>; 4],
    /// Its userdata keeps the value that the game gave.
    texture: Cell<Option<Id<Bitmap>>>,
    shader: Cell<Option<Id<Shader>>>,
    custom: OnceCell<Box<Custom>>,
}

/// The lists for a shader's own attributes.
#[derive(Clone, Default)]
struct Custom {
    names: RefCell<Vec<(String, Attribute)>>,
    lists: [RefCell<List>; buffer::MAX_CUSTOM],
}

impl Part<World> for Mesh {
    fn bytes(&self) -> usize {
        self.cells().map(|list| list.borrow().bytes()).sum()
    }

    fn payload(&self) -> Payload {
        Payload::of(&Vec::from_iter(self.cells().map(|list| list.borrow().elements.clone())), self.bytes())
    }

    fn links(&self, links: Links) {
        links.to(self.texture.get());
        links.to(self.shader.get());
    }
}

impl Object<World> for Mesh {
    const NAME: &'static str = "mesh";
}

impl Carry for Mesh {
    const CHANGES: bool = true;

    fn describe(&self, digest: &mut Digest) {
        self.cells().for_each(|list| digest.add(bytemuck::cast_slice::<_, u8>(&list.borrow().elements)));
        self.texture.get().into_iter().for_each(|texture| digest.link(texture));
        self.shader.get().into_iter().for_each(|shader| digest.link(shader));
    }

    fn relink(&mut self, carrier: &mut Carrier) -> Result<()> {
        self.texture.set(self.texture.get().map(|texture| carrier.carry(texture)).transpose()?);
        self.shader.set(self.shader.get().map(|shader| carrier.carry(shader)).transpose()?);
        Ok(())
    }

    /// An edit to a shaded mesh is usually to its shader, and that leaves the lists as play has them.
    fn keep_play(&mut self, old: &Self, played: &Self) -> bool {
        let lists = |mesh: &Self| Vec::from_iter(mesh.cells().map(|list| list.borrow().elements.clone()));
        let (before, is_shaded) = (lists(old), self.shader.get().or(old.shader.get()).is_some());
        if is_shaded && lists(self) == before {
            (self.lists, self.custom) = (played.lists.clone(), played.custom.clone());
            return true;
        }
        is_shaded && lists(played) == before
    }

    /// A shader that only the mesh holds is renewed with it, since no variable leads a reload there.
    fn renew(carrier: &mut Carrier, new: Id<Self>, old: Option<(&World, Id<Self>)>, live: Id<Self>) -> Result<bool> {
        if let Some((world, old)) = old {
            let meshes = [(carrier.from, new), (world, old), (carrier.runtime.world(), live)];
            if let [Some(new), Some(old), Some(live)] = meshes.map(|(world, mesh)| world.look(mesh).shader.get())
                && world.look(old).origin() == carrier.runtime.get(live).origin()
            {
                carrier.adopt(new, (world, old), live)?;
            }
        }
        carrier.replace_with_copy(new, old, live)
    }
}

impl Mesh {
    fn cells(&self) -> impl Iterator<Item = &RefCell<List>> {
        self.lists.iter().chain(self.custom.get().into_iter().flat_map(|custom| &custom.lists))
    }

    #[inline]
    fn cell(&self, attribute: Attribute) -> &RefCell<List> {
        match attribute {
            Attribute::Position => &self.lists[0],
            Attribute::Color => &self.lists[1],
            Attribute::TexCoord => &self.lists[2],
            Attribute::Normal => &self.lists[3],
            Attribute::Custom(place, _) => &self.custom.get_or_init(Box::default).lists[place],
        }
    }

    fn list(&self, attribute: Attribute) -> RefMut<'_, List> {
        self.cell(attribute).borrow_mut()
    }

    /// Each list's name, as a buffer and as a shader's attribute.
    fn attributes(&self) -> Vec<(String, Attribute)> {
        let custom = self.custom.get().map(|custom| custom.names.borrow().clone()).unwrap_or_default();
        Attribute::ALL.into_iter().map(|own| (own.names()[2].into(), own)).chain(custom).collect()
    }

    fn attribute(&self, name: &str) -> Option<Attribute> {
        let custom = || Some(self.custom.get()?.names.borrow().iter().find(|(known, _)| known == name)?.1);
        Attribute::ALL.into_iter().find(|own| own.names()[2] == name).or_else(custom)
    }

    fn len(&self, attribute: Attribute) -> usize {
        self.list(attribute).elements.len()
    }

    fn size(&self) -> usize {
        self.len(Attribute::Position)
    }

    fn is_valid(&self) -> bool {
        let fits = |other| [0, self.size()].contains(&self.len(other)) || self.list(other).is_instanced;
        fits(Attribute::Color) && fits(Attribute::TexCoord)
    }

    fn resize(&self, call: &Call, attribute: Attribute, len: usize) -> Result<()> {
        List::resize(self.cell(attribute), call.runtime, len, attribute.blank())
    }

    /// Replaces a list with the table in an argument.
    fn assign(&self, call: &Call, attribute: Attribute, position: usize) -> Result<()> {
        let mut list = List::from_argument(call, position, attribute)?;
        list.is_instanced = self.list(attribute).is_instanced;
        call.runtime.freed(self.cell(attribute).replace(list).bytes());
        Ok(())
    }

    /// Changes elements of existing vertices, first giving every vertex one if the list is short.
    fn write(
        &self,
        call: &Call,
        attribute: Attribute,
        range: Range<usize>,
        element: impl Fn(usize) -> Element,
    ) -> Result<()> {
        if self.len(attribute) < range.end {
            self.resize(call, attribute, self.size())?;
        }
        self.list(attribute).elements_mut()[range]
            .iter_mut()
            .enumerate()
            .for_each(|(index, slot)| *slot = element(index));
        Ok(())
    }

    /// Changes the rectangle whose index is argument 2, if there is one.
    fn write_rect(&self, call: &Call, attribute: Attribute, element: impl Fn(usize) -> Element) -> Result<()> {
        match usize::try_from(call.integer(2)?) {
            Ok(index @ 1..) if index <= self.size() / 6 => {
                self.write(call, attribute, 6 * (index - 1)..6 * index, element)
            }
            _ => Ok(()),
        }
    }

    fn add_rect(&self, call: &Call) -> Result<Fast> {
        let corner = rect_corners(call, 2)?;
        let range = self.size()..self.size() + 6;
        self.resize(call, Attribute::Position, range.end)?;
        self.write(call, Attribute::Position, range.clone(), corner)?;
        self.write(call, Attribute::Color, range.clone(), |_| Attribute::Color.blank())?;
        if self.texture.get().is_some() || self.len(Attribute::TexCoord) > 0 {
            self.write(call, Attribute::TexCoord, range, |index| [RECT[index][0], RECT[index][1], 0.0, 0.0])?;
        }
        Ok(Fast::Integer(self.size() as i64 / 6))
    }

    /// `mesh:vertex` and its like.
    fn access(&self, call: &Call, attribute: Attribute) -> Result<Fast> {
        let (number, size) = (call.integer(2)?, self.size());
        let outside = || Fault::argument(2, format!("there is no vertex {number} in a mesh of {size}"));
        let index = usize::try_from(number).ok().filter(|number| (1..=size).contains(number)).ok_or_else(outside)? - 1;
        if call.is_nil(3) {
            return Ok(
                attribute.to_fast(self.list(attribute).elements.get(index).copied().unwrap_or(attribute.blank()))
            );
        }
        let element = attribute.argument(call, 3)?;
        self.write(call, attribute, index..index + 1, |_| element).map(|()| Fast::Nil)
    }
}

/// The vertices of the rectangle whose centre, size and angle are in the arguments from `first` on.
fn rect_corners(call: &Call, first: usize) -> Result<impl Fn(usize) -> Element + use<>> {
    let [x, y, width, height] = numbers(call, first)?;
    let (sin, cos) = call.opt_number(first + 4)?.map_or((0.0, 1.0), libm::sincos);
    Ok(move |index: usize| {
        let (dx, dy) = ((RECT[index][0] - 0.5) * width, (RECT[index][1] - 0.5) * height);
        [x + dx * cos - dy * sin, y + dx * sin + dy * cos, 0.0, 0.0]
    })
}

fn length(call: &Call, position: usize) -> Result<usize> {
    match call.integer(position)? {
        ..0 => Err(Fault::argument(position, "a length cannot be negative")),
        length => Ok(length.try_into().unwrap_or(usize::MAX)),
    }
}

pub fn install(api: &Api) -> Result<()> {
    install_mesh(api)?;
    buffer::install(api)?;
    api.function("mesh", |call| call.runtime.userdata(Mesh::default()))?;
    api.function("triangulate", |call| {
        let points = shapes::corners(call, &call.table(1)?, MAX_TRIANGULATED)?;
        Ok(render::triangulate(&points).into_iter().map(|index| Vec2(points[index as usize])).collect::<Vec<_>>())
    })
}

fn install_mesh(api: &Api) -> Result<()> {
    let mut class = api.class::<Mesh>()?;
    for attribute in Attribute::ALL {
        let [field, method, _] = attribute.names();
        class = class
            .getter(field, move |call, mesh| mesh.list(attribute).to_table(call.lua, attribute))
            .setter(field, move |call, mesh| mesh.assign(call, attribute, 3))
            .method(method, move |call, mesh| mesh.access(call, attribute));
    }
    class
        .getter("size", |_, mesh| Ok(mesh.size()))
        .getter("valid", |_, mesh| Ok(mesh.is_valid()))
        .getter("textureWidth", |call, mesh| Ok(mesh.texture.get().map(|id| call.runtime.get(id).size()[0])))
        .getter("textureHeight", |call, mesh| Ok(mesh.texture.get().map(|id| call.runtime.get(id).size()[1])))
        .getter("texture", |call, _| Ok(call.user_value::<Mesh>(1)))
        .setter("texture", |call, mesh| {
            let bitmap = if call.is_nil(3) { None } else { Some(library::bitmap(call, 3)?) };
            call.set_user_value::<Mesh>(1, &call.value(3))?;
            let texture = bitmap.as_ref().map(Held::id);
            call.runtime.relink(mesh.texture.replace(texture), texture);
            Ok(())
        })
        .getter("shader", |call, mesh| mesh.shader.get().map(|shader| call.runtime.get(shader).to_lua()).transpose())
        .setter("shader", |call, mesh| {
            let shader = if call.is_nil(3) { None } else { Some(call.object::<Shader>(3)?.id()) };
            call.runtime.relink(mesh.shader.replace(shader), shader);
            Ok(())
        })
        .method("draw", |call, mesh| mesh.draw(call))
        .method("clear", |call, mesh| {
            mesh.attributes().into_iter().try_for_each(|(_, list)| mesh.resize(call, list, 0))
        })
        .method("resize", |call, mesh| {
            let is_in_use = |list: &Attribute| match list {
                Attribute::Position => true,
                _ if mesh.list(*list).is_instanced => false,
                _ => mesh.len(*list) > 0 || matches!(list, Attribute::Custom(..)),
            };
            let (len, lists) = (length(call, 2)?, mesh.attributes().into_iter().map(|(_, list)| list));
            lists.filter(is_in_use).try_for_each(|list| mesh.resize(call, list, len))
        })
        .method("setColors", |call, mesh| {
            let color = call.color(2)?.0;
            mesh.resize(call, Attribute::Color, mesh.size())?;
            mesh.write(call, Attribute::Color, 0..mesh.size(), |_| color)
        })
        .method("addRect", |call, mesh| mesh.add_rect(call))
        .method("setRect", |call, mesh| {
            // Codea lets a call with too few arguments pass.
            if call.count() < 6 && call.runtime.project().layout.is_codea() {
                return Ok(());
            }
            mesh.write_rect(call, Attribute::Position, rect_corners(call, 3)?)
        })
        .method("setRectColor", |call, mesh| {
            let color = call.color(3)?.0;
            mesh.write_rect(call, Attribute::Color, |_| color)
        })
        .method("setRectTex", |call, mesh| {
            let [s, t, width, height] = numbers(call, 3)?;
            mesh.write_rect(call, Attribute::TexCoord, |index| {
                [s + RECT[index][0] * width, t + RECT[index][1] * height, 0.0, 0.0]
            })
        })
        .method("buffer", |call, mesh| call.runtime.userdata(Buffer::named(call, mesh)?))
        .finish()?;
    Ok(())
}
