//! The GPU and its images of the window, through the wgpu that `pixels` provides.
//!
//! `Pixels::render` cannot be used for this. It retries until the surface fits, always at the size that it was last
//! told, so on X11 it never returns once the window has been resized between an event and a frame.

use std::error::Error;
use std::pin::pin;
use std::sync::Arc;
use std::task::{Context, Poll, Waker};

use pixels::wgpu::{self, CurrentSurfaceTexture, TextureFormat};
use winit::window::Window;

use crate::window::layout::Size;

pub struct Swapchain {
    pub device: wgpu::Device,
    pub queue: wgpu::Queue,
    /// Whether the adapter is really the CPU.
    pub emulated: bool,
    surface: wgpu::Surface<'static>,
    config: wgpu::SurfaceConfiguration,
    /// Whether the surface must be configured before it is next used.
    stale: bool,
}

impl Swapchain {
    pub fn new(window: &Arc<Window>, vsync: bool) -> Result<Self, Box<dyn Error>> {
        let instance = wgpu::Instance::new(wgpu::InstanceDescriptor::new_without_display_handle().with_env());
        let surface = instance.create_surface(window.clone())?;
        let options = wgpu::RequestAdapterOptions { compatible_surface: Some(&surface), ..Default::default() };
        let adapter = finish(instance.request_adapter(&options))?;
        let wanted = wgpu::DeviceDescriptor { required_limits: adapter.limits(), ..Default::default() };
        let (device, queue) = finish(adapter.request_device(&wanted))?;

        let mut config = surface.get_default_config(&adapter, 1, 1).ok_or("the GPU cannot draw in this window")?;
        config.present_mode = if vsync { wgpu::PresentMode::AutoVsync } else { wgpu::PresentMode::AutoNoVsync };
        // These formats take the picture's bytes as they are.
        let is_plain = |format: &TextureFormat| matches!(format, TextureFormat::Bgra8Unorm | TextureFormat::Rgba8Unorm);
        config.format = surface.get_capabilities(&adapter).formats.into_iter().find(is_plain).unwrap_or(config.format);
        let emulated = adapter.get_info().device_type == wgpu::DeviceType::Cpu;
        Ok(Self { device, queue, emulated, surface, config, stale: true })
    }

    pub fn format(&self) -> TextureFormat {
        self.config.format
    }

    /// The image to draw next, or none if this frame must be skipped. If that is because the window is no longer of
    /// this `size`, the event that says so brings another redraw.
    pub fn acquire(&mut self, size: Size) -> Result<Option<wgpu::SurfaceTexture>, Box<dyn Error>> {
        pixels::check_texture_size(&self.device, size.0, size.1)?;
        self.stale |= size != (self.config.width, self.config.height);
        (self.config.width, self.config.height) = size;
        for _attempt in 0..2 {
            if std::mem::take(&mut self.stale) {
                self.surface.configure(&self.device, &self.config);
            }
            match self.surface.get_current_texture() {
                CurrentSurfaceTexture::Success(image) => return Ok(Some(image)),
                CurrentSurfaceTexture::Suboptimal(image) => {
                    self.stale = true;
                    return Ok(Some(image));
                }
                CurrentSurfaceTexture::Outdated | CurrentSurfaceTexture::Lost => self.stale = true,
                CurrentSurfaceTexture::Occluded | CurrentSurfaceTexture::Timeout => break,
                CurrentSurfaceTexture::Validation => {
                    return Err("the GPU has refused the window".into());
                }
            }
        }
        Ok(None)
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
