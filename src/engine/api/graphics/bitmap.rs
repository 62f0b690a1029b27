//! `image`: pixels that a game can draw, draw on, read and change.

use std::cell::{Cell, RefCell, RefMut};
use std::rc::Rc;

use super::sheet::Cutout;
use super::state::Graphics;
use super::{channels, color_at};
use crate::engine::render::{Canvas, Color, Image, Region};
use crate::engine::script::{Api, Call, Charge, Fast, Fault, Handle, Object, Result, Runtime};

/// What a bitmap takes besides its pixels, roughly.
const OVERHEAD: usize = 512;

pub struct Bitmap {
    canvas: RefCell<Canvas>,
    /// `None` while the pixels are shared with another bitmap, which pays for them.
    charge: RefCell<Option<Charge>>,
    /// The bitmap that pays meanwhile.
    original: RefCell<Option<Rc<Bitmap>>>,
    /// The colours given to `set`, kept once one is translucent: premultiplying loses their low bits,
    /// and games keep data in images. One counts only while it still matches its pixel.
    exact: RefCell<Option<(Vec<Color>, Charge)>>,
    premultiplied: Cell<bool>,
}

impl Object for Bitmap {
    const NAME: &'static str = "image";
}

impl Bitmap {
    pub fn new(runtime: &Runtime, image: Image) -> Result<Self> {
        let charge = runtime.charge(image.bytes() + OVERHEAD)?;
        Ok(Self::holding(Canvas::from_image(image), Some(charge)))
    }

    fn holding(canvas: Canvas, charge: Option<Charge>) -> Self {
        let (original, exact) = Default::default();
        Self {
            canvas: RefCell::new(canvas),
            charge: RefCell::new(charge),
            original,
            exact,
            premultiplied: Cell::new(true),
        }
    }

    pub(super) fn blank(runtime: &Runtime, width: i64, height: i64) -> Result<Self> {
        let bytes = Image::check_size(width, height).map_err(|error| error.to_string())?;
        let charge = runtime.charge(bytes + OVERHEAD)?;
        let canvas = Canvas::new(width as u32, height as u32).map_err(|error| error.to_string())?;
        Ok(Self::holding(canvas, Some(charge)))
    }

    /// `describe` words the cause of a failure.
    pub(super) fn decode(
        runtime: &Runtime,
        data: &[u8],
        scale: u32,
        describe: impl Fn(String) -> Fault,
    ) -> Result<Self> {
        let bytes = Image::decoded_bytes(data).map_err(|error| describe(error.to_string()))?;
        let charge = runtime.charge(bytes + OVERHEAD)?;
        let image = Image::decode(data).map_err(|error| describe(error.to_string()))?;
        Ok(Self::holding(Canvas::from_image(image.with_scale(scale)), Some(charge)))
    }

    /// A bitmap that shows whatever `original` does, until it is changed itself.
    pub(super) fn following(original: Rc<Bitmap>) -> Self {
        let follower = Self::holding(Canvas::from_image(original.image()), None);
        follower.original.replace(Some(original));
        follower
    }

    /// Takes on the pixels of `newer`, for everything that holds or follows this.
    pub(super) fn replace(&self, newer: Bitmap) {
        self.canvas.swap(&newer.canvas);
        self.charge.swap(&newer.charge);
        self.exact.swap(&newer.exact);
    }

    /// The pixels as they are now.
    pub fn image(&self) -> Image {
        self.with_image(Image::clone)
    }

    #[inline]
    pub(super) fn with_image<R>(&self, read: impl FnOnce(&Image) -> R) -> R {
        let original = self.original.borrow();
        read(original.as_deref().unwrap_or(self).canvas.borrow_mut().image())
    }

    /// The size in pixels, and the pixels to the point.
    #[inline]
    pub(super) fn extent(&self) -> ([u32; 2], u32) {
        let original = self.original.borrow();
        let canvas = original.as_deref().unwrap_or(self).canvas.borrow();
        ([canvas.width(), canvas.height()], canvas.scale())
    }

    /// In whole points.
    pub(super) fn size(&self) -> [u32; 2] {
        let (pixels, scale) = self.extent();
        pixels.map(|side| (side / scale).max(1))
    }

    /// Stops following, which must come before any change.
    fn make_own(&self, runtime: &Runtime) -> Result<()> {
        if self.original.borrow().is_some() {
            self.replace(Self::new(runtime, self.image())?);
            self.original.take();
        }
        Ok(())
    }

    pub(super) fn canvas(&self) -> RefMut<'_, Canvas> {
        self.canvas.borrow_mut()
    }

    /// Rasterises what was drawn on it, and frees the display list.
    pub(super) fn finish_drawing(&self) {
        let image = self.image();
        self.canvas.replace(Canvas::from_image(image));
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
        let exact =
            self.exact.borrow().as_ref().map(|(colors, _)| colors[index]).filter(|color| color.to_pixel() == pixel);
        Ok(channels(exact.unwrap_or_else(|| Color::from_pixel(pixel))))
    }

    fn set(&self, call: &Call, unit: u32) -> Result<()> {
        let (x, y, color) = (call.integer(2)?, call.integer(3)?, pixel_color(call)?);
        let Some(area) = self.area([x, y, 1, 1], unit) else { return Ok(()) };
        self.make_own(call.runtime)?;
        let ([width, height], _) = self.extent();
        if color.a < 255 && self.exact.borrow().is_none() && Color::from_pixel(color.to_pixel()) != color {
            let len = (width * height) as usize;
            let charge = call.runtime.charge(len * size_of::<Color>())?;
            self.exact.replace(Some((vec![Color::CLEAR; len], charge)));
        }
        let (mut canvas, mut exact) = (self.canvas(), self.exact.borrow_mut());
        let pixels = canvas.image_mut().pixels_mut();
        for row in area.y..area.y + area.height {
            let start = (row * width + area.x) as usize;
            pixels[start..][..area.width as usize].fill(color.to_pixel());
            if let Some((colors, _)) = &mut *exact {
                colors[start..][..area.width as usize].fill(color);
            }
        }
        Ok(())
    }

    fn copy(&self, call: &Call, unit: u32) -> Result<Handle<Bitmap>> {
        let image = self.image();
        let area = if call.count() < 5 { image.whole() } else { self.area_given(call, unit)? };
        let bytes = area.width as usize * area.height as usize * size_of::<Color>();
        let charge = call.runtime.charge(bytes + OVERHEAD)?;
        let pixels = image.crop(area).ok_or("the rectangle is outside the image")?.with_scale(unit);
        let copy = Self::holding(Canvas::from_image(pixels), Some(charge));
        if let Some((colors, _)) = &*self.exact.borrow() {
            let charge = call.runtime.charge(bytes)?;
            let rows = colors.chunks_exact(image.width() as usize).skip(area.y as usize).take(area.height as usize);
            let colors = rows.flat_map(|row| &row[area.x as usize..][..area.width as usize]).copied().collect();
            copy.exact.replace(Some((colors, charge)));
        }
        Ok(Handle::new(copy))
    }
}

pub fn install(api: &Api) -> Result<()> {
    let scale = |bitmap: &Bitmap| bitmap.extent().1;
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
            Ok(Handle::new(Cutout { bitmap: bitmap.clone(), region: bitmap.area_given(call, scale(bitmap))? }))
        })
        .method("__tostring", |_, bitmap| Ok(format!("image: {}x{}", bitmap.size()[0], bitmap.size()[1])))
        .finish()?;
    api.function("image", |call| {
        Ok(Handle::new(match call.as_bytes(1).filter(|_| call.is_nil(2)) {
            Some(data) => Bitmap::decode(call.runtime, data, 1, |cause| Fault::argument(1, cause))?,
            // Codea games make these as stand-ins for images that they load later.
            None if call.count() == 0 => Bitmap::blank(call.runtime, 1, 1)?,
            None => Bitmap::blank(call.runtime, call.integer(1)?, call.integer(2)?)?,
        }))
    })?;
    api.function("setContext", |call| {
        let target = if call.is_nil(1) { None } else { Some(call.object::<Bitmap>(1)?) };
        target.iter().try_for_each(|bitmap| bitmap.make_own(call.runtime))?;
        call.state::<Graphics>().set_context(target);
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
