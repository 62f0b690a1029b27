//! The presenter for a GPU: a shader scales the picture to where `Layout` puts it, and adds the overlay.

use pixels::wgpu;

use super::swapchain::Swapchain;
use super::{Delivery, Fallible, Scene};
use crate::engine::render::Image;
use crate::hosts::window::layout::{Area, Size};

/// The renderer's `0xAARRGGBB`, as bytes.
const FORMAT: wgpu::TextureFormat = wgpu::TextureFormat::Bgra8Unorm;
/// The size of the shader's `Placement`, in floats, with its padding.
const PLACEMENT_FLOATS: usize = 8;

pub struct GpuPresenter {
    pipeline: wgpu::RenderPipeline,
    placement: wgpu::Buffer,
    picture: wgpu::Texture,
    /// One transparent pixel while there is no overlay.
    overlay: wgpu::Texture,
    overlay_serial: Option<u64>,
    chain: Swapchain,
}

impl GpuPresenter {
    pub fn new(chain: Swapchain) -> Self {
        let device = &chain.device;
        let placement = device.create_buffer(&wgpu::BufferDescriptor {
            label: Some("placement"),
            size: size_of::<[f32; PLACEMENT_FLOATS]>() as u64,
            usage: wgpu::BufferUsages::UNIFORM | wgpu::BufferUsages::COPY_DST,
            mapped_at_creation: false,
        });
        Self {
            pipeline: create_pipeline(device, chain.format()),
            placement,
            picture: create_texture(device, (1, 1)),
            overlay: create_texture(device, (1, 1)),
            overlay_serial: None,
            chain,
        }
    }

    pub fn renew_swapchain(&mut self) {
        self.chain.stale = true;
    }

    /// Calls `announce` just before the scene is handed over, and not at all if it is missed.
    pub fn present(&mut self, scene: &Scene, announce: impl FnOnce()) -> Fallible<Delivery> {
        let Some(screen) = self.chain.acquire(scene.layout.window)? else { return Ok(Delivery::Missed) };
        upload(&self.chain, &mut self.picture, Some(scene.picture))?;
        let serial = scene.overlay.map(|layer| layer.serial);
        if std::mem::replace(&mut self.overlay_serial, serial) != serial {
            upload(&self.chain, &mut self.overlay, scene.overlay.map(|layer| &layer.image))?;
        }
        let Area { x, y, width, height } = scene.layout.picture;
        let srgb = u32::from(self.chain.format().is_srgb());
        let placement: [f32; PLACEMENT_FLOATS] = [x, y, width, height, srgb, 0, 0, 0].map(|value| value as f32);
        self.chain.queue.write_buffer(&self.placement, 0, bytemuck::cast_slice(&placement));

        let mut encoder = self.chain.device.create_command_encoder(&Default::default());
        self.record_pass(&mut encoder, &screen.view());
        self.chain.queue.submit([encoder.finish()]);
        // Dropping the image of a lost device panics, so it is presented in any case, to no effect.
        if self.chain.check().is_ok() {
            announce();
        }
        screen.present();
        self.chain.check().map(|()| Delivery::Shown)
    }

    fn record_pass(&self, encoder: &mut wgpu::CommandEncoder, view: &wgpu::TextureView) {
        let [picture, overlay] = [&self.picture, &self.overlay].map(|texture| texture.create_view(&Default::default()));
        let bindings = self.chain.device.create_bind_group(&wgpu::BindGroupDescriptor {
            label: Some("scene"),
            layout: &self.pipeline.get_bind_group_layout(0),
            entries: &[
                wgpu::BindGroupEntry { binding: 0, resource: self.placement.as_entire_binding() },
                wgpu::BindGroupEntry { binding: 1, resource: wgpu::BindingResource::TextureView(&picture) },
                wgpu::BindGroupEntry { binding: 2, resource: wgpu::BindingResource::TextureView(&overlay) },
            ],
        });
        let target =
            wgpu::RenderPassColorAttachment { view, depth_slice: None, resolve_target: None, ops: Default::default() };
        let mut pass = encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
            color_attachments: &[Some(target)],
            ..Default::default()
        });
        pass.set_pipeline(&self.pipeline);
        pass.set_bind_group(0, &bindings, &[]);
        pass.draw(0..3, 0..1);
    }
}

/// Makes `texture` hold `image`, or else one transparent pixel.
fn upload(chain: &Swapchain, texture: &mut wgpu::Texture, image: Option<&Image>) -> Result<(), pixels::TextureError> {
    let (size, colors) = match image {
        Some(image) => ((image.width(), image.height()), image.pixels()),
        None => ((1, 1), &[0][..]),
    };
    if (texture.width(), texture.height()) != size {
        pixels::check_texture_size(&chain.device, size.0, size.1)?;
        *texture = create_texture(&chain.device, size);
    }
    let rows = wgpu::TexelCopyBufferLayout { offset: 0, bytes_per_row: Some(size.0 * 4), rows_per_image: None };
    chain.queue.write_texture(texture.as_image_copy(), bytemuck::cast_slice(colors), rows, texture.size());
    Ok(())
}

fn create_pipeline(device: &wgpu::Device, target: wgpu::TextureFormat) -> wgpu::RenderPipeline {
    let module = &device.create_shader_module(wgpu::include_wgsl!("scene.wgsl"));
    device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
        label: Some("scene"),
        layout: None,
        vertex: wgpu::VertexState { module, entry_point: None, compilation_options: Default::default(), buffers: &[] },
        fragment: Some(wgpu::FragmentState {
            module,
            entry_point: None,
            compilation_options: Default::default(),
            targets: &[Some(target.into())],
        }),
        primitive: Default::default(),
        depth_stencil: None,
        multisample: Default::default(),
        multiview_mask: None,
        cache: None,
    })
}

fn create_texture(device: &wgpu::Device, (width, height): Size) -> wgpu::Texture {
    device.create_texture(&wgpu::TextureDescriptor {
        label: None,
        size: wgpu::Extent3d { width, height, depth_or_array_layers: 1 },
        mip_level_count: 1,
        sample_count: 1,
        dimension: wgpu::TextureDimension::D2,
        format: FORMAT,
        usage: wgpu::TextureUsages::TEXTURE_BINDING | wgpu::TextureUsages::COPY_DST,
        view_formats: &[],
    })
}
