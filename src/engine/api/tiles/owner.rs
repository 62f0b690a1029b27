//! What a Lua map holds: the plain map, its images, and the memory that it has paid for.

use std::cell::{Ref, RefCell, RefMut};
use std::rc::Rc;

use super::loading::Origin;
use crate::engine::api::graphics::Bitmap;
use crate::engine::script::{Charge, Object, Result, Runtime};
use crate::engine::tiles::Map;

pub struct Tilemap {
    map: RefCell<Map>,
    /// In the order that the map numbers them.
    pub(super) images: RefCell<Vec<Rc<Bitmap>>>,
    pub(super) origin: Origin,
    charges: RefCell<Vec<Charge>>,
}

impl Object for Tilemap {
    const NAME: &'static str = "tilemap";
}

impl Tilemap {
    pub(super) fn new(runtime: &Runtime, map: Map, images: Vec<Rc<Bitmap>>, origin: Origin) -> Result<Self> {
        let charges = vec![runtime.charge(map.bytes())?].into();
        Ok(Self { map: map.into(), images: images.into(), origin, charges })
    }

    #[inline]
    pub fn map(&self) -> Ref<'_, Map> {
        self.map.borrow()
    }

    /// Nothing may allocate in Lua while this is held. Allocating runs finalisers, which may use this very map; that is
    /// also why a map that is being read refuses to change, rather than panicking.
    #[inline]
    pub(super) fn map_mut(&self) -> Result<RefMut<'_, Map>> {
        self.map.try_borrow_mut().map_err(|_| "a finaliser cannot change a map that is being read".into())
    }

    /// Pays for memory that the map is about to take.
    #[inline]
    pub(super) fn reserve(&self, runtime: &Runtime, bytes: usize) -> Result<()> {
        if bytes > 0 {
            let charge = runtime.charge(bytes)?;
            self.charges.borrow_mut().push(charge);
        }
        Ok(())
    }

    /// Pays afresh for all that the map holds now.
    pub(super) fn recount(&self, runtime: &Runtime) -> Result<()> {
        self.charges.take();
        let bytes = self.map().bytes();
        self.reserve(runtime, bytes)
    }
}
