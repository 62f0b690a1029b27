//! `mesh`, its buffers, and `triangulate`.

mod lists;

use std::cell::{Cell, RefCell, RefMut};
use std::ops::Range;

use self::lists::{Attribute, Element, List};
use super::state::Graphics;
use super::{Bitmap, library, numbers, shapes};
use crate::engine::api::carry::{Carrier, Carry, Digest};
use crate::engine::api::{Api, Call, Held, Links, World};
use crate::engine::payload::Payload;
use crate::engine::render::{self, Color, Vertex};
use crate::engine::script::{Fast, Fault, Id, Object, Part, Result, Vec2};

/// Cutting a polygon can take time in proportion to the square of its corners, or worse.
const MAX_TRIANGULATED: usize = 10_000;
/// A rectangle's six vertices, as fractions of its size from its bottom-left corner.
const RECT: [[f64; 2]; 6] = [[0.0, 1.0], [0.0, 0.0], [1.0, 0.0], [0.0, 1.0], [1.0, 0.0], [1.0, 1.0]];

#[derive(Clone, Default)]
pub struct Mesh {
    lists: [RefCell<List>; 4],
    /// Its userdata keeps the value that the game gave.
    texture: Cell<Option<Id<Bitmap>>>,
}

impl Part<World> for Mesh {
    fn bytes(&self) -> usize {
        self.lists.iter().map(|list| list.borrow().bytes()).sum()
    }

    fn payload(&self) -> Payload {
        Payload::of(&self.lists.each_ref().map(|list| list.borrow().elements.clone()), self.bytes())
    }

    fn links(&self, links: Links) {
        links.to(self.texture.get());
    }
}

impl Object<World> for Mesh {
    const NAME: &'static str = "mesh";
}

impl Carry for Mesh {
    const CHANGES: bool = true;

    fn describe(&self, digest: &mut Digest) {
        self.lists.iter().for_each(|list| digest.add(bytemuck::cast_slice::<_, u8>(&list.borrow().elements)));
        self.texture.get().into_iter().for_each(|texture| digest.link(texture));
    }

    fn relink(&mut self, carrier: &mut Carrier) -> Result<()> {
        self.texture.set(self.texture.get().map(|texture| carrier.carry(texture)).transpose()?);
        Ok(())
    }
}

/// One of a mesh's lists.
#[derive(Clone)]
pub struct Buffer(Id<Mesh>, Attribute);

impl Part<World> for Buffer {
    fn links(&self, links: Links) {
        links.to([self.0]);
    }
}

impl Object<World> for Buffer {
    const NAME: &'static str = "buffer";
}

impl Carry for Buffer {
    fn describe(&self, digest: &mut Digest) {
        digest.link(self.0);
        digest.add(self.1.names());
    }

    fn relink(&mut self, carrier: &mut Carrier) -> Result<()> {
        self.0 = carrier.carry(self.0)?;
        Ok(())
    }
}

impl<'a> Held<'a, Buffer> {
    fn mesh(&self) -> Held<'a, Mesh> {
        self.runtime().get(self.0)
    }
}

impl Mesh {
    fn list(&self, attribute: Attribute) -> RefMut<'_, List> {
        self.lists[attribute as usize].borrow_mut()
    }

    fn len(&self, attribute: Attribute) -> usize {
        self.list(attribute).elements.len()
    }

    fn size(&self) -> usize {
        self.len(Attribute::Position)
    }

    fn is_valid(&self) -> bool {
        [Attribute::Color, Attribute::TexCoord].into_iter().all(|other| [0, self.size()].contains(&self.len(other)))
    }

    fn resize(&self, call: &Call, attribute: Attribute, len: usize) -> Result<()> {
        List::resize(&self.lists[attribute as usize], call.runtime, len, attribute.blank())
    }

    /// Replaces a list with the table in an argument.
    fn assign(&self, call: &Call, attribute: Attribute, position: usize) -> Result<()> {
        let list = List::from_argument(call, position, attribute)?;
        call.runtime.freed(self.lists[attribute as usize].replace(list).bytes());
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

    fn draw(&self, call: &Call) {
        if !self.is_valid() {
            return;
        }
        let [positions, colors, uvs] =
            [Attribute::Position, Attribute::Color, Attribute::TexCoord].map(|list| self.list(list));
        let image =
            self.texture.get().filter(|_| !uvs.elements.is_empty()).map(|bitmap| call.runtime.get(bitmap).image());
        let mut graphics = call.state::<Graphics>();
        let smooth = graphics.style.smooth_images;
        graphics.draw(call.runtime, smooth, |canvas, pen, style| {
            let vertex = |index: usize| Vertex {
                position: [positions.elements[index][0], positions.elements[index][1]],
                color: colors.elements.get(index).map_or(style.paint.fill, |&color| Color::from_channels(color)),
                uv: uvs.elements.get(index).map_or([0.0; 2], |uv| [uv[0], uv[1]]),
            };
            for first in (0..positions.elements.len() / 3).map(|triangle| 3 * triangle) {
                // One call can be a million triangles, so it must stop when the frame has run out of time.
                if first % 256 == 0 && call.runtime.watchdog.reason().is_some() {
                    break;
                }
                canvas.triangle(pen, &[first, first + 1, first + 2].map(vertex), image.as_ref());
            }
        });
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
    install_buffer(api)?;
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
        .getter("texture", |call, _| Ok(call.user_value::<Mesh>(1)))
        .setter("texture", |call, mesh| {
            let bitmap = if call.is_nil(3) { None } else { Some(library::bitmap(call, 3)?) };
            call.set_user_value::<Mesh>(1, &call.value(3))?;
            let texture = bitmap.as_ref().map(Held::id);
            call.runtime.relink(mesh.texture.replace(texture), texture);
            Ok(())
        })
        .getter("shader", |_, _| Ok(Fast::Nil))
        .setter(
            "shader",
            |call, _| {
                if call.is_nil(3) { Ok(()) } else { Err(Fault::argument(3, "shaders are not supported")) }
            },
        )
        .method("draw", |call, mesh| {
            mesh.draw(call);
            Ok(())
        })
        .method("clear", |call, mesh| Attribute::ALL.into_iter().try_for_each(|list| mesh.resize(call, list, 0)))
        .method("resize", |call, mesh| {
            let len = length(call, 2)?;
            let mut in_use =
                Attribute::ALL.into_iter().filter(|&list| list == Attribute::Position || mesh.len(list) > 0);
            in_use.try_for_each(|list| mesh.resize(call, list, len))
        })
        .method("setColors", |call, mesh| {
            let color = call.color(2)?.0;
            mesh.resize(call, Attribute::Color, mesh.size())?;
            mesh.write(call, Attribute::Color, 0..mesh.size(), |_| color)
        })
        .method("addRect", |call, mesh| mesh.add_rect(call))
        .method("setRect", |call, mesh| mesh.write_rect(call, Attribute::Position, rect_corners(call, 3)?))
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
        .method("buffer", |call, mesh| {
            let name = call.string(2)?;
            let unknown =
                || Fault::argument(2, format!("'{name}' would be a shader's attribute, and shaders are not supported"));
            let attribute =
                Attribute::ALL.into_iter().find(|attribute| attribute.names()[2] == name).ok_or_else(unknown)?;
            call.runtime.userdata(Buffer(mesh.id(), attribute))
        })
        .finish()?;
    Ok(())
}

fn install_buffer(api: &Api) -> Result<()> {
    api.class::<Buffer>()?
        .getter("length", |_, buffer| Ok(buffer.mesh().len(buffer.1)))
        .method("__len", |_, buffer| Ok(buffer.mesh().len(buffer.1)))
        .method("resize", |call, buffer| buffer.mesh().resize(call, buffer.1, length(call, 2)?))
        .method("clear", |call, buffer| buffer.mesh().resize(call, buffer.1, 0))
        .method("get", |call, buffer| buffer.mesh().list(buffer.1).to_table(call.lua, buffer.1))
        .method("set", |call, buffer| buffer.mesh().assign(call, buffer.1, 2))
        .index(|call, buffer| {
            let index = call.as_number(2).and_then(|number| (number as usize).checked_sub(1));
            let element = index.and_then(|index| buffer.mesh().list(buffer.1).elements.get(index).copied());
            Ok(element.map_or(Fast::Nil, |element| buffer.1.to_fast(element)))
        })
        .new_index(|call, buffer| {
            let (mesh, attribute) = (buffer.mesh(), buffer.1);
            let index = length(call, 2)?.checked_sub(1).ok_or("a buffer's elements count from 1")?;
            let element = attribute.argument(call, 3)?;
            mesh.resize(call, attribute, mesh.len(attribute).max(index + 1))?;
            mesh.list(attribute).elements_mut()[index] = element;
            Ok(())
        })
        .finish()?;
    Ok(())
}
