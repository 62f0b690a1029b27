//! The display list: what has been drawn, in pixels, and what holding it costs.

use std::collections::HashMap;
use std::sync::Arc;

use super::color::Pixel;
use super::disc::Disc;
use super::geometry::Bounds;
use super::mesh::Patch;
use super::path::Path;
use super::shape::Shape;
use super::sprite::{Texture, TileBatch};
use super::text::{Label, Outlines};
use super::{Blend, Image};

/// How much slower a pixel is without a vector kernel, roughly.
const SCALAR_SLOWDOWN: usize = 32;

#[derive(Clone)]
pub struct Command {
    /// Never empty, and inside both the target and the clip.
    pub bounds: Bounds,
    pub blend: Blend,
    pub depth: f32,
    pub kind: Kind,
}

/// Coordinates inside a kind are relative to the top-left pixel of the command's bounds, unless it
/// says otherwise. No pixel therefore depends on how the target is cut into bands.
#[derive(Clone)]
pub enum Kind {
    /// Replaces the pixels.
    Clear(Pixel),
    Fill(Pixel),
    /// A texture that covers the bounds.
    Sprite(Texture),
    Patch(Box<Patch>),
    Shape(Shape),
    Disc(Disc),
    Path(Box<Path>),
    /// Upright text, with the target pixel of the top-left corner of its mask.
    Label {
        label: Arc<Label>,
        left: i32,
        top: i32,
        color: Pixel,
    },
    /// Becomes sprites and patches when the list is rasterised.
    Tiles(Box<TileBatch>),
    /// Becomes paths when the list is rasterised.
    Outlines(Box<Outlines>),
}

/// An index into [`List::images`]. Unlike a shared pointer, it costs nothing to copy and drop.
pub type ImageId = u32;

/// An estimate of what unrasterised drawing holds and will take.
#[derive(Clone, Copy, Debug, Default)]
pub struct Cost {
    /// Decides when a list is rasterised, and so what is sorted by depth together. Whatever holds a pointer therefore
    /// counts as a fixed size, which is its size on a 64-bit machine.
    pub bytes: usize,
    /// In pixels blended.
    pub work: usize,
}

impl std::ops::Add for Cost {
    type Output = Self;

    #[inline]
    fn add(self, other: Self) -> Self {
        Self { bytes: self.bytes + other.bytes, work: self.work.saturating_add(other.work) }
    }
}

impl Command {
    #[inline(always)]
    fn cost(&self) -> Cost {
        const OWN_BYTES: usize = 104;
        let area = self.bounds.area();
        let (bytes, work) = match &self.kind {
            Kind::Clear(_) | Kind::Fill(_) | Kind::Sprite(_) | Kind::Shape(_) | Kind::Disc(_) => (0, area),
            Kind::Patch(_) => (size_of::<Patch>(), area),
            Kind::Path(path) => (path.bytes(), path.work(self.bounds).try_into().unwrap_or(usize::MAX)),
            Kind::Label { label, .. } => (label.bytes(), area),
            Kind::Tiles(batch) => (batch.bytes(), batch.work(self.bounds)),
            Kind::Outlines(outlines) => (outlines.bytes(), area.saturating_mul(SCALAR_SLOWDOWN)),
        };
        let slowdown = if matches!(self.blend, Blend::Custom(_)) { SCALAR_SLOWDOWN } else { 1 };
        Cost { bytes: bytes + OWN_BYTES, work: work.saturating_mul(slowdown) }
    }
}

#[derive(Clone, Default)]
pub struct List {
    pub commands: Vec<Command>,
    /// Each image drawn, as it was at the time.
    pub images: Vec<Image>,
    pub cost: Cost,
    ids: HashMap<usize, ImageId>,
    /// The identity and id of the image drawn last, which is usually the next one too.
    recent: (usize, ImageId),
    /// The bytes of the images added since `cost` last took account of them.
    unweighed: usize,
    /// The part of `cost` that is images which only this list keeps alive.
    orphaned: usize,
    /// Commands before this index are in their final order.
    settled: usize,
    has_depth: bool,
}

impl List {
    pub fn with_capacity(commands: usize) -> Self {
        Self { commands: Vec::with_capacity(commands), ..Self::default() }
    }

    /// Gives the bytes that the command holds.
    #[inline(always)]
    pub fn push(&mut self, command: Command) -> usize {
        let cost = command.cost();
        self.cost = self.cost + cost;
        self.has_depth |= command.depth != 0.0;
        self.commands.push(command);
        cost.bytes
    }

    #[inline]
    pub fn image_id(&mut self, image: &Image) -> ImageId {
        if self.recent.0 != image.identity() {
            self.recent = (image.identity(), self.find_or_add(image));
        }
        self.recent.1
    }

    fn find_or_add(&mut self, image: &Image) -> ImageId {
        const WEIGH_EVERY: usize = 4 << 20;
        if let Some(&id) = self.ids.get(&image.identity()) {
            return id;
        }
        let id = self.images.len() as ImageId;
        self.ids.insert(image.identity(), id);
        self.images.push(image.clone());
        self.unweighed += image.bytes();
        if self.unweighed > WEIGH_EVERY {
            // An image that its owner still holds costs nothing extra; one since changed or dropped does.
            let orphaned = self.images.iter().filter(|image| !image.is_shared()).map(Image::bytes).sum();
            self.cost.bytes = self.cost.bytes - self.orphaned + orphaned;
            (self.orphaned, self.unweighed) = (orphaned, 0);
        }
        id
    }

    /// Orders the commands added since the last call by depth. Later ones go over all of these.
    pub fn settle(&mut self) {
        if std::mem::take(&mut self.has_depth) {
            self.commands[self.settled..].sort_by(|a, b| a.depth.total_cmp(&b.depth));
        }
        self.settled = self.commands.len();
    }

    /// Empties the list, keeping its allocation.
    pub fn clear(&mut self) {
        let mut commands = std::mem::take(&mut self.commands);
        commands.clear();
        *self = Self { commands, ..Self::default() };
    }
}
