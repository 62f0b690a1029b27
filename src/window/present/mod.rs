//! Getting a frame onto the screen: through the wgpu of `pixels` on a GPU, and through `softbuffer` otherwise.

mod compose;
mod cpu;
mod gpu;
mod swapchain;

use std::sync::Arc;

use winit::window::Window;

use self::cpu::CpuPresenter;
use self::gpu::GpuPresenter;
use self::swapchain::Swapchain;
use super::layout::Layout;
use super::overlay::Layer;
use crate::render::Image;

const CHOICE_VARIABLE: &str = "SCONCE_PRESENTER";

/// Everything that the window shows.
pub struct Scene<'a> {
    pub layout: Layout,
    pub picture: &'a Image,
    /// As large as the window.
    pub overlay: Option<&'a Layer>,
}

pub trait Presenter {
    fn present(&mut self, scene: &Scene) -> Result<(), String>;
}

/// Which presenter the user asked for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Choice {
    Automatic,
    Pixels,
    Softbuffer,
}

impl Choice {
    pub fn from_environment() -> Result<Self, String> {
        match std::env::var_os(CHOICE_VARIABLE).unwrap_or_default().to_string_lossy().as_ref() {
            "" => Ok(Self::Automatic),
            "pixels" => Ok(Self::Pixels),
            "softbuffer" => Ok(Self::Softbuffer),
            other => Err(format!("{CHOICE_VARIABLE} must be \"pixels\" or \"softbuffer\", not \"{other}\"")),
        }
    }
}

/// `vsync` makes a GPU wait for the display.
pub fn open(window: &Arc<Window>, choice: Choice, vsync: bool) -> Result<Box<dyn Presenter>, String> {
    if choice == Choice::Pixels {
        let chain = Swapchain::new(window, vsync)
            .map_err(|problem| format!("{CHOICE_VARIABLE} asks for pixels, which cannot start: {problem}"))?;
        return Ok(Box::new(GpuPresenter::new(chain)));
    }
    // A GPU that is emulated on the CPU takes forty times as long as a plain copy.
    if choice == Choice::Automatic
        && may_have_gpu()
        && let Some(chain) = Swapchain::new(window, vsync).ok().filter(|chain| !chain.emulated)
    {
        return Ok(Box::new(GpuPresenter::new(chain)));
    }
    Ok(Box::new(CpuPresenter::new(window).map_err(|problem| format!("cannot draw in the window: {problem}"))?))
}

/// Asking wgpu loads every installed driver, which costs time and memory that a machine with no GPU should not pay.
/// On Linux a GPU is reached through a device file: a render node, or NVIDIA's or WSL's own.
fn may_have_gpu() -> bool {
    if !cfg!(target_os = "linux") {
        return true;
    }
    let mut nodes = std::fs::read_dir("/dev/dri").into_iter().flatten().flatten();
    nodes.any(|node| node.file_name().to_string_lossy().starts_with("renderD"))
        || ["/dev/nvidiactl", "/dev/dxg"].iter().any(|device| std::path::Path::new(device).exists())
}
