//! The GPU and its images of the window, through the wgpu that `pixels` provides.
//!
//! `Pixels::render` cannot be used for this. It retries until the surface fits, always at the size that it was last
//! told, so on X11 it never returns once the window has been resized between an event and a frame.

use std::pin::pin;
use std::sync::{Arc, OnceLock};
use std::task::{Context, Poll, Waker};
use std::time::{Duration, Instant};

use pixels::wgpu::{self, CurrentSurfaceTexture, TextureFormat};
use winit::window::Window;

use super::Fallible;
use crate::hosts::window::layout::Size;

/// A swapchain that gives no image for this long, in a window that keeps its size, has failed.
const LONGEST_DROUGHT: Duration = Duration::from_secs(2);

pub struct Swapchain {
    pub device: wgpu::Device,
    pub queue: wgpu::Queue,
    /// Whether the adapter is really the CPU.
    pub emulated: bool,
    /// Whether the surface must be configured before it is next used.
    pub stale: bool,
    surface: wgpu::Surface<'static>,
    config: wgpu::SurfaceConfiguration,
    /// The first error that wgpu has reported.
    fault: Arc<OnceLock<String>>,
    /// When frames began to be skipped.
    dry_since: Option<Instant>,
}

impl Swapchain {
    pub fn new(window: &Arc<Window>, vsync: bool) -> Fallible<Self> {
        let instance = wgpu::Instance::new(wgpu::InstanceDescriptor::new_without_display_handle().with_env());
        let surface = instance.create_surface(window.clone())?;
        let options = wgpu::RequestAdapterOptions { compatible_surface: Some(&surface), ..Default::default() };
        let adapter = finish(instance.request_adapter(&options))?;
        let wanted = wgpu::DeviceDescriptor { required_limits: adapter.limits(), ..Default::default() };
        let (device, queue) = finish(adapter.request_device(&wanted))?;
        // Left to itself, wgpu panics at an error and says nothing of a lost device.
        let fault = Arc::new(OnceLock::new());
        let (on_error, on_loss) = (Arc::clone(&fault), Arc::clone(&fault));
        device.on_uncaptured_error(Arc::new(move |error| drop(on_error.set(error.to_string()))));
        device.set_device_lost_callback(move |_, message| drop(on_loss.set(message)));

        let mut config = surface.get_default_config(&adapter, 1, 1).ok_or("the GPU cannot draw in this window")?;
        config.present_mode = if vsync { wgpu::PresentMode::AutoVsync } else { wgpu::PresentMode::AutoNoVsync };
        // These formats take the picture's bytes as they are.
        let is_plain = |format: &TextureFormat| matches!(format, TextureFormat::Bgra8Unorm | TextureFormat::Rgba8Unorm);
        config.format = surface.get_capabilities(&adapter).formats.into_iter().find(is_plain).unwrap_or(config.format);
        let emulated = adapter.get_info().device_type == wgpu::DeviceType::Cpu;
        Ok(Self { device, queue, emulated, stale: true, surface, config, fault, dry_since: None })
    }

    pub fn format(&self) -> TextureFormat {
        self.config.format
    }

    /// Fails once the GPU has, after which nothing here is of any use.
    pub fn check(&self) -> Fallible<()> {
        self.fault.get().map_or(Ok(()), |fault| Err(fault.as_str().into()))
    }

    /// The image to draw next, or none if this frame must be skipped, as when the window is no longer of this `size`.
    pub fn acquire(&mut self, size: Size) -> Fallible<Option<Acquired>> {
        pixels::check_texture_size(&self.device, size.0, size.1)?;
        if size != (self.config.width, self.config.height) {
            (self.config.width, self.config.height) = size;
            (self.stale, self.dry_since) = (true, None);
        }
        let dry_since = self.dry_since.take();
        for _attempt in 0..2 {
            if std::mem::take(&mut self.stale) {
                self.surface.configure(&self.device, &self.config);
                self.check()?;
            }
            match self.surface.get_current_texture() {
                CurrentSurfaceTexture::Success(image) => return Ok(Some(Acquired::new(image))),
                CurrentSurfaceTexture::Suboptimal(image) => {
                    self.stale = true;
                    return Ok(Some(Acquired::new(image)));
                }
                CurrentSurfaceTexture::Outdated => self.stale = true,
                CurrentSurfaceTexture::Timeout => break,
                CurrentSurfaceTexture::Occluded => return Ok(None),
                CurrentSurfaceTexture::Lost | CurrentSurfaceTexture::Validation => {
                    self.check()?;
                    return Err("the GPU has lost the window".into());
                }
            }
        }
        if self.dry_since.insert(dry_since.unwrap_or_else(Instant::now)).elapsed() > LONGEST_DROUGHT {
            return Err("the GPU gives no image to draw in".into());
        }
        Ok(None)
    }
}

/// An image of the window, to draw one frame in.
pub struct Acquired {
    image: wgpu::SurfaceTexture,
    _release: Release,
}

impl Acquired {
    fn new(image: wgpu::SurfaceTexture) -> Self {
        Self { _release: Release(image.texture.clone()), image }
    }

    pub fn view(&self) -> wgpu::TextureView {
        self.image.texture.create_view(&Default::default())
    }

    pub fn present(self) {
        self.image.present();
    }
}

/// A lost device neither presents nor discards its image, and wgpu cannot destroy a swapchain while one is out. That
/// would keep the window from the next presenter.
struct Release(wgpu::Texture);

impl Drop for Release {
    fn drop(&mut self) {
        self.0.destroy();
    }
}

/// wgpu's requests are futures for the sake of browsers. Elsewhere they are ready at once.
fn finish<T>(request: impl Future<Output = T>) -> T {
    let mut request = pin!(request);
    loop {
        match request.as_mut().poll(&mut Context::from_waker(Waker::noop())) {
            Poll::Ready(answer) => return answer,
            Poll::Pending => std::thread::yield_now(),
        }
    }
}
