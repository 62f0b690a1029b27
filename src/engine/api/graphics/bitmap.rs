//! `image`: pixels that a game can draw, draw on, read and change.

use std::cell::{Cell, RefCell, RefMut};
use std::sync::Arc;

use mlua::Value;

use super::sheet::Cutout;
use super::state::Graphics;
use super::{channels, color_at, is_codea};
use crate::engine::api::carry::{Carrier, Carry, Digest};
use crate::engine::api::{Api, Call, Held, Links, Runtime, World};
use crate::engine::payload::Payload;
use crate::engine::render::{Canvas, Color, Image, Region};
use crate::engine::script::{Fast, Fault, Id, Object, Part, Result};

/// What a bitmap's storage takes besides its pixels, roughly.
const OVERHEAD: usize = 256;

#[derive(Clone)]
pub struct Bitmap {
    canvas: RefCell<Canvas>,
    /// The bitmap whose pixels this one shows, until it is changed itself.
    original: Cell<Option<Id<Bitmap>>>,
    /// The colours given to `set`, kept once one is translucent: premultiplying loses their low bits,
    /// and games keep data in images. One counts only while it still matches its pixel.
    exact: RefCell<Option<Arc<Vec<Color>>>>,
    premultiplied: Cell<bool>,
    /// The size of one that has no pixels, as Codea allows. Its canvas is one pixel, which stays clear.
    empty: Option<[u32; 2]>,
}

impl Part<World> for Bitmap {
    fn bytes(&self) -> usize {
        let (canvas, planes) = (self.canvas.borrow(), 1 + usize::from(self.exact.borrow().is_some()));
        let plane = canvas.width() as usize * canvas.height() as usize * size_of::<Color>();
        if self.original.get().is_some() { 0 } else { OVERHEAD + planes * plane }
    }

    fn payload(&self) -> Payload {
        let payload = self.canvas.borrow().payload();
        Payload { bytes: payload.bytes << usize::from(self.exact.borrow().is_some()), ..payload }
    }

    fn links(&self, links: Links) {
        links.to(self.original.get());
    }
}

impl Object<World> for Bitmap {
    const NAME: &'static str = "image";
}

impl Carry for Bitmap {
    const CHANGES: bool = true;

    fn describe(&self, digest: &mut Digest) {
        digest.add(self.empty);
        match self.original.get() {
            Some(original) => digest.link(original),
            None => digest.image(self.canvas.borrow_mut().image()),
        }
    }

    fn relink(&mut self, carrier: &mut Carrier) -> Result<()> {
        self.original.set(self.original.get().map(|original| carrier.carry(original)).transpose()?);
        Ok(())
    }
}

/// Each of these reserves the bitmap's memory.
impl Bitmap {
    pub fn new(runtime: &Runtime, image: Image) -> Result<Self> {
        let bitmap = Self::holding(Canvas::from_image(image));
        runtime.reserve(bitmap.bytes()).map(|()| bitmap)
    }

    pub(super) fn blank(runtime: &Runtime, width: i64, height: i64) -> Result<Self> {
        runtime.reserve(Image::check_size(width, height).map_err(|error| error.to_string())? + OVERHEAD)?;
        Ok(Self::holding(Canvas::new(width as u32, height as u32).map_err(|error| error.to_string())?))
    }

    fn sized(runtime: &Runtime, size: [i64; 2]) -> Result<Self> {
        let is_empty = size.contains(&0) && size.iter().all(|side| (0..=Image::MAX_SIDE.into()).contains(side));
        if is_empty && is_codea(runtime) {
            return Ok(Self { empty: Some(size.map(|side| side as u32)), ..Self::blank(runtime, 1, 1)? });
        }
        Self::blank(runtime, size[0], size[1])
    }

    /// `describe` words the cause of a failure.
    pub(super) fn decode(
        runtime: &Runtime,
        data: &[u8],
        scale: u32,
        describe: impl Fn(String) -> Fault,
    ) -> Result<Self> {
        runtime.reserve(Image::decoded_bytes(data).map_err(|error| describe(error.to_string()))? + OVERHEAD)?;
        let image = Image::decode(data).map_err(|error| describe(error.to_string()))?;
        Ok(Self::holding(Canvas::from_image(image.with_scale(scale))))
    }
}

impl Bitmap {
    fn holding(canvas: Canvas) -> Self {
        Self {
            canvas: canvas.into(),
            original: None.into(),
            exact: None.into(),
            premultiplied: true.into(),
            empty: None,
        }
    }

    pub(super) fn is_premultiplied(&self) -> bool {
        self.premultiplied.get()
    }

    pub(super) fn canvas(&self) -> RefMut<'_, Canvas> {
        self.canvas.borrow_mut()
    }

    /// Rasterises what was drawn on it, and frees the display list.
    pub(super) fn finish_drawing(&self) {
        self.canvas.replace_with(|canvas| Canvas::from_image(canvas.image().clone()));
    }
}

impl Held<'_, Bitmap> {
    /// A bitmap that shows whatever this one does, until it is changed itself.
    pub(super) fn follower(&self) -> Bitmap {
        Bitmap { original: Some(self.id()).into(), ..Bitmap::holding(Canvas::from_image(self.image())) }
    }

    /// The bitmap whose pixels it shows: itself, or the one that it follows.
    pub(super) fn shown(&self) -> Id<Bitmap> {
        self.original.get().unwrap_or(self.id())
    }

    /// Takes on the pixels of `newer`, for everything that holds or follows this.
    pub(super) fn replace(&self, newer: Bitmap) {
        self.runtime().freed(self.bytes());
        self.canvas.swap(&newer.canvas);
        self.exact.swap(&newer.exact);
        self.runtime().relink(self.original.take(), None);
    }

    /// The pixels as they are now.
    pub fn image(&self) -> Image {
        self.with_image(Image::clone)
    }

    #[inline]
    pub(super) fn with_image<R>(&self, read: impl FnOnce(&Image) -> R) -> R {
        self.with_shown(|canvas| read(canvas.borrow_mut().image()))
    }

    /// The size in pixels, and the pixels to the point.
    #[inline]
    pub(super) fn extent(&self) -> ([u32; 2], u32) {
        self.with_shown(|canvas| {
            let canvas = canvas.borrow();
            (self.empty.unwrap_or([canvas.width(), canvas.height()]), canvas.scale())
        })
    }

    #[inline]
    fn with_shown<R>(&self, read: impl FnOnce(&RefCell<Canvas>) -> R) -> R {
        let original = self.original.get().map(|original| self.runtime().get(original));
        read(&original.as_ref().unwrap_or(self).canvas)
    }

    /// In whole points.
    pub(super) fn size(&self) -> [u32; 2] {
        let (pixels, scale) = self.extent();
        pixels.map(|side| (side / scale).max(side.min(1)))
    }

    /// Stops following, which must come before any change.
    fn make_own(&self) -> Result<()> {
        if self.original.get().is_some() {
            self.replace(Bitmap::new(self.runtime(), self.image())?);
        }
        Ok(())
    }

    /// The pixels that a rectangle of `unit`-pixel squares, counted from (1, 1) at the bottom left, has inside the image.
    fn area(&self, [x, y, width, height]: [i64; 4], unit: u32) -> Option<Region> {
        let (size, _) = self.extent();
        let span = |start: i64, length: i64, side: u32| {
            let pixel = |edge: i64| edge.saturating_sub(1).saturating_mul(unit.into()).clamp(0, side.into()) as u32;
            Some((pixel(start), pixel(start.saturating_add(length)))).filter(|(low, high)| low < high)
        };
        let ((left, right), (bottom, top)) = (span(x, width, size[0])?, span(y, height, size[1])?);
        Some(Region::new(left, size[1] - top, right - left, top - bottom))
    }

    /// The rectangle in arguments 2 to 5.
    fn area_given(&self, call: &Call, unit: u32) -> Result<Region> {
        let rect @ [x, y, width, height] = [call.integer(2)?, call.integer(3)?, call.integer(4)?, call.integer(5)?];
        let missed =
            || format!("a {width}x{height} rectangle at ({x}, {y}) has nothing inside {}", self.describe(unit));
        Ok(self.area(rect, unit).ok_or_else(missed)?)
    }

    fn describe(&self, unit: u32) -> String {
        let [width, height] = self.extent().0.map(|side| side.div_ceil(unit));
        format!("the image, which runs from (1, 1) to ({width}, {height})")
    }

    fn get(&self, call: &Call, unit: u32) -> Result<(u8, u8, u8, u8)> {
        let (x, y) = (call.integer(2)?, call.integer(3)?);
        let outside = || format!("({x}, {y}) is outside {}", self.describe(unit));
        let area = self.area([x, y, 1, 1], unit).ok_or_else(outside)?;
        let (index, pixel) = self.with_image(|image| {
            let index = (area.y * image.width() + area.x) as usize;
            (index, image.pixels()[index])
        });
        let exact = self.exact.borrow().as_ref().map(|colors| colors[index]).filter(|color| color.to_pixel() == pixel);
        Ok(channels(exact.unwrap_or_else(|| Color::from_pixel(pixel))))
    }

    fn set(&self, call: &Call, unit: u32) -> Result<()> {
        let (x, y, color) = (call.integer(2)?, call.integer(3)?, pixel_color(call)?);
        let Some(area) = self.area([x, y, 1, 1], unit) else { return Ok(()) };
        self.make_own()?;
        let ([width, height], _) = self.extent();
        if color.a < 255 && self.exact.borrow().is_none() && Color::from_pixel(color.to_pixel()) != color {
            let len = (width * height) as usize;
            call.runtime.reserve(len * size_of::<Color>())?;
            self.exact.replace(Some(vec![Color::CLEAR; len].into()));
        }
        let (mut canvas, mut exact) = (self.canvas(), self.exact.borrow_mut());
        let pixels = canvas.image_mut().pixels_mut();
        for row in area.y..area.y + area.height {
            let start = (row * width + area.x) as usize;
            pixels[start..][..area.width as usize].fill(color.to_pixel());
            if let Some(colors) = &mut *exact {
                Arc::make_mut(colors)[start..][..area.width as usize].fill(color);
            }
        }
        Ok(())
    }

    fn copy(&self, call: &Call, unit: u32) -> Result<Value> {
        let image = self.image();
        let area = if call.count() < 5 { image.whole() } else { self.area_given(call, unit)? };
        let bytes = area.width as usize * area.height as usize * size_of::<Color>();
        let planes = 1 + usize::from(self.exact.borrow().is_some());
        call.runtime.reserve(planes * bytes + OVERHEAD)?;
        let pixels = image.crop(area).ok_or("the rectangle is outside the image")?.with_scale(unit);
        let copy = Bitmap { empty: self.empty, ..Bitmap::holding(Canvas::from_image(pixels)) };
        if let Some(colors) = &*self.exact.borrow() {
            let rows = colors.chunks_exact(image.width() as usize).skip(area.y as usize).take(area.height as usize);
            let colors = rows.flat_map(|row| &row[area.x as usize..][..area.width as usize]).copied().collect();
            copy.exact.replace(Some(Arc::new(colors)));
        }
        call.runtime.userdata(copy)
    }
}

pub fn install(api: &Api) -> Result<()> {
    let scale = |bitmap: &Held<Bitmap>| bitmap.extent().1;
    api.class::<Bitmap>()?
        .getter("width", |_, bitmap| Ok(Fast::Integer(bitmap.size()[0].into())))
        .getter("height", |_, bitmap| Ok(Fast::Integer(bitmap.size()[1].into())))
        .getter("rawWidth", |_, bitmap| Ok(bitmap.extent().0[0]))
        .getter("rawHeight", |_, bitmap| Ok(bitmap.extent().0[1]))
        .getter("premultiplied", |_, bitmap| Ok(bitmap.premultiplied.get()))
        .setter("premultiplied", |call, bitmap| {
            bitmap.premultiplied.set(call.truthy(3));
            Ok(())
        })
        .method("get", move |call, bitmap| bitmap.get(call, scale(bitmap)))
        .method("set", move |call, bitmap| bitmap.set(call, scale(bitmap)))
        .method("copy", move |call, bitmap| bitmap.copy(call, scale(bitmap)))
        .method("rawGet", |call, bitmap| bitmap.get(call, 1))
        .method("rawSet", |call, bitmap| bitmap.set(call, 1))
        .method("rawCopy", |call, bitmap| bitmap.copy(call, 1))
        .method("region", move |call, bitmap| {
            call.runtime.userdata(Cutout { bitmap: bitmap.id(), region: bitmap.area_given(call, scale(bitmap))? })
        })
        .method("__tostring", |_, bitmap| Ok(format!("image: {}x{}", bitmap.size()[0], bitmap.size()[1])))
        .finish()?;
    api.function("image", |call| {
        call.runtime.userdata(match call.as_bytes(1).filter(|_| call.is_nil(2)) {
            Some(data) => Bitmap::decode(call.runtime, data, 1, |cause| Fault::argument(1, cause))?,
            // Codea games make these as stand-ins for images that they load later.
            None if call.count() == 0 => Bitmap::blank(call.runtime, 1, 1)?,
            None => Bitmap::sized(call.runtime, [call.integer(1)?, call.integer(2)?])?,
        })
    })?;
    api.function("setContext", |call| {
        let mut target = if call.is_nil(1) { None } else { Some(call.object::<Bitmap>(1)?) };
        if target.as_ref().is_some_and(|bitmap| bitmap.empty.is_some()) {
            target = Some(call.runtime.add(Bitmap::blank(call.runtime, 1, 1)?)?);
        }
        target.iter().try_for_each(|bitmap| bitmap.make_own())?;
        call.state::<Graphics>().set_context(call.runtime, target.as_ref().map(Held::id));
        Ok(())
    })
}

/// The colour given to `set`. Codea keeps an integer's low byte, which games that mask bits rely on.
fn pixel_color(call: &Call) -> Result<Color> {
    let mut color = color_at(call, 4)?;
    if !call.is_nil(6) && call.runtime.project().layout.is_codea() {
        for (position, channel) in (4..).zip([&mut color.r, &mut color.g, &mut color.b]) {
            if let Some(number) = call.as_number(position).filter(|number| *number < 0.0 && number.fract() == 0.0) {
                *channel = number as i64 as u8;
            }
        }
    }
    Ok(color)
}
