//! The presenter that needs no GPU: it composes straight into memory shared with the display.

use std::num::NonZeroU32;
use std::sync::Arc;

use softbuffer::{Context, SoftBufferError, Surface};
use winit::window::Window;

use super::{Scene, compose};

pub struct CpuPresenter(Surface<Arc<Window>, Arc<Window>>);

impl CpuPresenter {
    pub fn new(window: &Arc<Window>) -> Result<Self, SoftBufferError> {
        Surface::new(&Context::new(window.clone())?, window.clone()).map(Self)
    }

    /// Calls `announce` just before the scene is handed over.
    pub fn present(&mut self, scene: &Scene, announce: impl FnOnce()) -> Result<(), SoftBufferError> {
        let side = |pixels| NonZeroU32::new(pixels).unwrap_or(NonZeroU32::MIN);
        self.0.resize(side(scene.layout.window.0), side(scene.layout.window.1))?;
        let mut buffer = self.0.buffer_mut()?;
        compose::letterbox(&mut buffer, &scene.layout, scene.picture);
        if let Some(overlay) = scene.overlay {
            compose::cover(&mut buffer, overlay.image.pixels());
        }
        announce();
        buffer.present()
    }
}
