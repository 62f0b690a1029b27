//! A drawing target: a display list over a backdrop, and the rules for when it is rasterised.

use std::mem;

use super::geometry::{Bounds, snap};
use super::list::{Command, Cost, Kind, List};
use super::picture::{Backdrop, Extent};
use super::{Affine, Blend, Color, Image, ImageError, Pen, Picture, Rect};
use crate::engine::payload::Payload;

/// Past this, drawing is rasterised at once. It bounds memory, and how long any one call can take.
const LIMIT: Cost = Cost { bytes: 24 << 20, work: 1 << 29 };
/// The limit at the end of a frame that did not clear the canvas, whose drawing may never be dropped.
const RETAINED_BYTES: usize = 1 << 20;
/// The most unrasterised pictures that may rest on one another. Rasterising them recurses.
const MAX_CHAIN: usize = 32;

/// Something to draw on: the screen, or an image.
#[derive(Clone)]
pub struct Canvas {
    extent: Extent,
    backdrop: Backdrop,
    pub(super) list: List,
    /// The cost and number of the unrasterised pictures in the backdrop.
    chain: (Cost, usize),
    cleared_this_frame: bool,
    /// The bytes of the commands added since the frame began, or the canvas was last cleared.
    drawn: usize,
}

impl Canvas {
    /// A transparent canvas of that many pixels, at one pixel to the point.
    pub fn new(width: u32, height: u32) -> Result<Self, ImageError> {
        Image::check_size(width.into(), height.into())?;
        Ok(Self::over(Extent { width, height, scale: 1 }, Backdrop::Solid(0)))
    }

    /// A canvas that starts as the image, and has its pixel scale.
    pub fn from_image(image: Image) -> Self {
        let extent = Extent { width: image.width(), height: image.height(), scale: image.scale() };
        Self::over(extent, Backdrop::Image(image))
    }

    fn over(extent: Extent, backdrop: Backdrop) -> Self {
        Self { extent, backdrop, list: List::default(), chain: Default::default(), cleared_this_frame: false, drawn: 0 }
    }

    /// In pixels.
    pub fn width(&self) -> u32 {
        self.extent.width
    }

    /// In pixels.
    pub fn height(&self) -> u32 {
        self.extent.height
    }

    /// Pixels to the point.
    pub fn scale(&self) -> u32 {
        self.extent.scale
    }

    /// The memory that a copy of it holds.
    pub fn payload(&self) -> Payload {
        let pixels = self.width() as usize * self.height() as usize * size_of::<Color>();
        match &self.backdrop {
            Backdrop::Image(image) if self.list.commands.is_empty() => Payload::at(image.identity(), pixels),
            Backdrop::Solid(_) => Payload::own(self.pending_bytes()),
            _ => Payload::own(pixels + self.pending_bytes()),
        }
    }

    /// The memory held by drawing that is not yet rasterised.
    pub(super) fn pending_bytes(&self) -> usize {
        self.list.cost.bytes + self.chain.0.bytes
    }

    /// Replaces the pixels inside `clip`, alpha included. Clearing all of them drops earlier drawing unrasterised.
    /// Gives the pixels that it has replaced.
    pub fn clear(&mut self, color: Color, clip: Option<Rect>) -> Option<Bounds> {
        let bounds = self.clip_bounds(clip)?;
        if bounds == Bounds::of_size(self.width(), self.height()) {
            self.list.clear();
            self.set_backdrop(Backdrop::Solid(color.to_pixel()));
            (self.cleared_this_frame, self.drawn) = (true, 0);
        } else {
            self.list.settle();
            self.list.push(Command { bounds, blend: Blend::Normal, depth: 0.0, kind: Kind::Clear(color.to_pixel()) });
            self.list.settle();
            self.enforce_limit();
        }
        Some(bounds)
    }

    /// Ends the scope of [`Pen::depth`], and keeps the list short for a game that never clears.
    ///
    /// Gives the memory that the frame's commands can have held. It depends on nothing but the drawing.
    pub fn end_frame(&mut self) -> usize {
        self.list.settle();
        self.forget_rasterised_chain();
        if !mem::take(&mut self.cleared_this_frame) && self.pending_bytes() > RETAINED_BYTES {
            self.rasterise();
        }
        mem::take(&mut self.drawn).min(LIMIT.bytes)
    }

    /// The canvas as it is now, without rasterising it.
    pub fn picture(&mut self) -> Picture {
        if let (Backdrop::Picture(picture), true) = (&self.backdrop, self.list.commands.is_empty()) {
            return picture.clone();
        }
        self.forget_rasterised_chain();
        if self.chain.1 >= MAX_CHAIN {
            self.rasterise();
        }
        self.list.settle();
        self.chain = (self.chain.0 + self.list.cost, self.chain.1 + 1);
        let next = List::with_capacity(self.list.commands.len());
        let backdrop = mem::replace(&mut self.backdrop, Backdrop::Solid(0));
        let picture = Picture::new(self.extent, backdrop, mem::replace(&mut self.list, next));
        self.backdrop = Backdrop::Picture(picture.clone());
        picture
    }

    /// The pixels as they are now.
    #[inline]
    pub fn image(&mut self) -> &Image {
        self.image_mut()
    }

    /// The pixels, to change directly. They must keep their size.
    #[inline]
    pub fn image_mut(&mut self) -> &mut Image {
        if !self.list.commands.is_empty() || !matches!(self.backdrop, Backdrop::Image(_)) {
            self.rasterise();
        }
        match &mut self.backdrop {
            Backdrop::Image(image) => image,
            _ => unreachable!("rasterising leaves an image"),
        }
    }

    /// A box, in the pen's own coordinates, around everything that it could touch.
    pub fn visible(&self, pen: &Pen) -> Option<Rect> {
        let clip = self.clip_bounds(pen.clip)?;
        let pixels = Rect::new(clip.left.into(), clip.top.into(), clip.width() as f64, clip.height() as f64);
        let to_pen = self.to_pixels(&pen.matrix).inverse()?;
        Some(Rect::around(&pixels.corners().map(|corner| to_pen.apply(corner))))
    }

    /// `matrix`, followed by the change from points with y up to pixels with y down.
    #[inline]
    pub(super) fn to_pixels(&self, matrix: &Affine) -> Affine {
        let (k, height) = (f64::from(self.scale()), f64::from(self.height()));
        let Affine { a, b, c, d, tx, ty } = *matrix;
        Affine { a: a * k, b: -b * k, c: c * k, d: -d * k, tx: tx * k, ty: height - ty * k }
    }

    #[inline]
    pub(super) fn clip_bounds(&self, clip: Option<Rect>) -> Option<Bounds> {
        let whole = Bounds::of_size(self.width(), self.height());
        let Some(clip) = clip else { return Some(whole) };
        let to_pixels = self.to_pixels(&Affine::IDENTITY);
        let corner = |corner: [f64; 2]| to_pixels.apply(corner.map(|v| v.clamp(-1e9, 1e9))).map(snap);
        let [first, _, opposite, _] = clip.corners().map(corner);
        Bounds::around(&[first, opposite], 0.0).intersect(whole)
    }

    /// May rasterise the list, after which earlier image ids mean nothing.
    #[inline(always)]
    pub(super) fn push(&mut self, pen: &Pen, bounds: Bounds, kind: Kind) {
        // Adding zero turns -0 into 0, which would otherwise sort apart. A NaN would sort by its sign, which varies.
        let depth = (pen.depth + 0.0).max(f32::NEG_INFINITY);
        let bytes = self.list.push(Command { bounds, blend: pen.blend, depth, kind });
        self.drawn = self.drawn.saturating_add(bytes);
        self.enforce_limit();
    }

    #[inline]
    fn enforce_limit(&mut self) {
        let cost = self.list.cost + self.chain.0;
        if cost.bytes > LIMIT.bytes || cost.work > LIMIT.work {
            self.rasterise();
        }
    }

    fn forget_rasterised_chain(&mut self) {
        if matches!(&self.backdrop, Backdrop::Picture(picture) if picture.is_rasterised()) {
            self.chain = Default::default();
        }
    }

    fn set_backdrop(&mut self, backdrop: Backdrop) {
        self.backdrop = backdrop;
        self.chain = Default::default();
    }

    fn rasterise(&mut self) {
        self.list.settle();
        let image = mem::replace(&mut self.backdrop, Backdrop::Solid(0)).render(self.extent, &self.list);
        self.list.clear();
        self.set_backdrop(Backdrop::Image(image));
    }
}
