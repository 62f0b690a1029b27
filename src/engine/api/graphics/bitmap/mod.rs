//! `image`: pixels that a game can draw, draw on, read and change.

mod pixels;

use std::cell::{Cell, RefCell, RefMut};
use std::sync::Arc;

use super::is_codea;
use super::sheet::Cutout;
use super::state::Graphics;
use crate::engine::api::carry::{Carrier, Carry, Digest};
use crate::engine::api::{Api, Held, Links, Runtime, World};
use crate::engine::payload::Payload;
use crate::engine::render::{Canvas, Color, Image};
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
