//! A canvas as it was at one moment, rasterised by whichever thread first wants its pixels.

use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use super::color::Pixel;
use super::list::List;
use super::{Image, raster};

/// What a display list is drawn over.
#[derive(Clone)]
pub(super) enum Backdrop {
    Solid(Pixel),
    Image(Image),
    Picture(Picture),
}

/// The size of a target in pixels, and its pixels to the point.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Extent {
    pub width: u32,
    pub height: u32,
    pub scale: u32,
}

impl Backdrop {
    /// Draws `list` over the backdrop, in place if nothing else shares its pixels.
    pub fn render(self, extent: Extent, list: &List) -> Image {
        let (mut image, clear) = match self {
            Self::Solid(pixel) => (Image::recycled(extent.width, extent.height).with_scale(extent.scale), Some(pixel)),
            Self::Image(image) => (image, None),
            Self::Picture(picture) => (picture.into_image(), None),
        };
        raster::run(list, clear, &mut image, raster::Options::fastest());
        image
    }
}

/// A cheap handle to a frame, which costs no raster time until [`Picture::image`] is called.
#[derive(Clone)]
pub struct Picture(Arc<Inner>);

struct Inner {
    extent: Extent,
    /// Taken by the one call that fills `image`.
    recipe: Mutex<Option<(Backdrop, List)>>,
    image: OnceLock<Image>,
}

impl Picture {
    pub(super) fn new(extent: Extent, backdrop: Backdrop, list: List) -> Self {
        let recipe = Mutex::new(Some((backdrop, list)));
        Self(Arc::new(Inner { extent, recipe, image: OnceLock::new() }))
    }

    /// In pixels.
    pub fn width(&self) -> u32 {
        self.0.extent.width
    }

    /// In pixels.
    pub fn height(&self) -> u32 {
        self.0.extent.height
    }

    /// The pixels, which the first call rasterises.
    pub fn image(&self) -> &Image {
        self.0.image.get_or_init(|| {
            let recipe = self.0.recipe.lock().unwrap_or_else(PoisonError::into_inner).take();
            let (backdrop, list) = recipe.expect("a picture is rasterised once");
            backdrop.render(self.0.extent, &list)
        })
    }

    pub(super) fn is_rasterised(&self) -> bool {
        self.0.image.get().is_some()
    }

    /// Gives up this handle, so that the pixels are unshared if it was the last.
    fn into_image(self) -> Image {
        self.image().clone()
    }
}

impl std::fmt::Debug for Picture {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "Picture({}x{})", self.width(), self.height())
    }
}
