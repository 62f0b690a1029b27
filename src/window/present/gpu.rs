//! The presenter for a GPU: `pixels` holds the picture, and a shader of ours scales it and adds the overlay.
//!
//! `pixels`' own renderer would do for the picture alone, but the overlay has the window's resolution, and the mouse
//! needs the picture exactly where `Layout` says it is.

use std::error::Error;
use std::sync::Arc;

use pixels::{Pixels, PixelsBuilder, SurfaceTexture, wgpu};
use winit::window::Window;

use super::{Presenter, Scene};
use crate::window::layout::{Area, Size};
use crate::window::overlay::Layer;

/// The renderer's `0xAARRGGBB`, as bytes.
const FORMAT: wgpu::TextureFormat = wgpu::TextureFormat::Bgra8Unorm;
/// The size of the shader's `Placement`, in floats, with its padding.
const PLACEMENT_FLOATS: usize = 8;

pub struct GpuPresenter {
    pixels: Pixels<'static>,
    window: Size,
    pipeline: wgpu::RenderPipeline,
    placement: wgpu::Buffer,
    /// One transparent pixel while there is no overlay.
    overlay: wgpu::Texture,
    overlay_serial: Option<u64>,
}

impl GpuPresenter {
    pub fn new(window: &Arc<Window>, vsync: bool) -> Result<Self, pixels::Error> {
        let size = window.inner_size();
        let size = (size.width.max(1), size.height.max(1));
        let surface = SurfaceTexture::new(size.0, size.1, window.clone());
        let pixels =
            PixelsBuilder::new(1, 1, surface).texture_format(FORMAT).enable_vsync(vsync).build()?;
        let device = pixels.device();
        let pipeline = create_pipeline(device, pixels.render_texture_format());
        let placement = device.create_buffer(&wgpu::BufferDescriptor {
            label: Some("placement"),
            size: size_of::<[f32; PLACEMENT_FLOATS]>() as u64,
            usage: wgpu::BufferUsages::UNIFORM | wgpu::BufferUsages::COPY_DST,
            mapped_at_creation: false,
        });
        let overlay = create_overlay(device, (1, 1));
        Ok(Self { pixels, window: size, pipeline, placement, overlay, overlay_serial: None })
    }

    /// Whether the adapter is really the CPU.
    pub fn is_emulated(&self) -> bool {
        self.pixels.adapter().get_info().device_type == wgpu::DeviceType::Cpu
    }

    fn draw(&mut self, scene: &Scene) -> Result<(), Box<dyn Error>> {
        if self.window != scene.layout.window {
            self.window = scene.layout.window;
            self.pixels.resize_surface(self.window.0, self.window.1)?;
        }
        let (width, height) = (scene.picture.width(), scene.picture.height());
        if size_of_texture(self.pixels.texture()) != (width, height) {
            self.pixels.resize_buffer(width, height)?;
        }
        self.pixels.frame_mut().copy_from_slice(bytemuck::cast_slice(scene.picture.pixels()));
        self.upload_overlay(scene.overlay);

        let Area { x, y, width, height } = scene.layout.picture;
        let srgb = self.pixels.render_texture_format().is_srgb().into();
        let placement: [f32; PLACEMENT_FLOATS] =
            [x, y, width, height, srgb, 0, 0, 0].map(|value| value as f32);
        self.pixels.queue().write_buffer(&self.placement, 0, bytemuck::cast_slice(&placement));

        let bindings = self.bindings();
        Ok(self.pixels.render_with(|encoder, view, _| {
            let target = wgpu::RenderPassColorAttachment {
                view,
                depth_slice: None,
                resolve_target: None,
                ops: Default::default(),
            };
            let mut pass = encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
                color_attachments: &[Some(target)],
                ..Default::default()
            });
            pass.set_pipeline(&self.pipeline);
            pass.set_bind_group(0, &bindings, &[]);
            pass.draw(0..3, 0..1);
            Ok(())
        })?)
    }

    fn upload_overlay(&mut self, layer: Option<&Layer>) {
        let serial = layer.map(|layer| layer.serial);
        if std::mem::replace(&mut self.overlay_serial, serial) == serial {
            return;
        }
        let (size, pixels) = match layer {
            Some(Layer { image, .. }) => ((image.width(), image.height()), image.pixels()),
            None => ((1, 1), &[0][..]),
        };
        if size_of_texture(&self.overlay) != size {
            self.overlay = create_overlay(self.pixels.device(), size);
        }
        let rows = wgpu::TexelCopyBufferLayout {
            offset: 0,
            bytes_per_row: Some(size.0 * 4),
            rows_per_image: None,
        };
        let bytes = bytemuck::cast_slice(pixels);
        self.pixels.queue().write_texture(
            self.overlay.as_image_copy(),
            bytes,
            rows,
            self.overlay.size(),
        );
    }

    fn bindings(&self) -> wgpu::BindGroup {
        let [picture, overlay] = [self.pixels.texture(), &self.overlay]
            .map(|texture| texture.create_view(&Default::default()));
        self.pixels.device().create_bind_group(&wgpu::BindGroupDescriptor {
            label: Some("scene"),
            layout: &self.pipeline.get_bind_group_layout(0),
            entries: &[
                wgpu::BindGroupEntry { binding: 0, resource: self.placement.as_entire_binding() },
                wgpu::BindGroupEntry {
                    binding: 1,
                    resource: wgpu::BindingResource::TextureView(&picture),
                },
                wgpu::BindGroupEntry {
                    binding: 2,
                    resource: wgpu::BindingResource::TextureView(&overlay),
                },
            ],
        })
    }
}

impl Presenter for GpuPresenter {
    fn present(&mut self, scene: &Scene) -> Result<(), String> {
        self.draw(scene).map_err(|error| error.to_string())
    }
}

fn size_of_texture(texture: &wgpu::Texture) -> Size {
    (texture.width(), texture.height())
}

fn create_pipeline(device: &wgpu::Device, target: wgpu::TextureFormat) -> wgpu::RenderPipeline {
    let module = &device.create_shader_module(wgpu::include_wgsl!("scene.wgsl"));
    device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
        label: Some("scene"),
        layout: None,
        vertex: wgpu::VertexState {
            module,
            entry_point: None,
            compilation_options: Default::default(),
            buffers: &[],
        },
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

fn create_overlay(device: &wgpu::Device, (width, height): Size) -> wgpu::Texture {
    device.create_texture(&wgpu::TextureDescriptor {
        label: Some("overlay"),
        size: wgpu::Extent3d { width, height, depth_or_array_layers: 1 },
        mip_level_count: 1,
        sample_count: 1,
        dimension: wgpu::TextureDimension::D2,
        format: FORMAT,
        usage: wgpu::TextureUsages::TEXTURE_BINDING | wgpu::TextureUsages::COPY_DST,
        view_formats: &[],
    })
}
