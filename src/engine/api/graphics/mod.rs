//! Drawing: Codea's functions over `render`, a file to each subject.

mod arc;
mod bitmap;
mod blending;
mod fields;
mod fonts;
mod grid_font;
mod library;
mod mesh;
mod nine_slice;
mod placeholder;
mod shader;
mod shapes;
mod sheet;
mod spans;
mod sprites;
mod state;
mod style;
mod text;
mod text_style;
mod transform;

pub use bitmap::Bitmap;
pub use fonts::{Fonts, is_font_file, load_font};
pub use grid_font::GridFont;
pub use library::{Library, drawable, image_file_changed, image_file_saved, is_image_file, load_image};
pub use mesh::{Buffer, Mesh};
pub use shader::{Shader, Shaders, check_shader, follow_shaders, is_shader_text, report_runaways, shader_folder};
pub use sheet::{Cutout, Sheet};
pub use state::Graphics;
pub use style::Style;

use crate::engine::api::{Api, Call, Runtime};
use crate::engine::render::{Canvas, Color, Pen, Picture};
use crate::engine::script::{Hook, Result};

pub fn install(api: &Api) -> Result<()> {
    api.state(Graphics::new(api.runtime)?);
    api.on(Hook::FrameStart, |runtime| {
        runtime.state::<Graphics>().start_frame(runtime);
        Ok(())
    });
    api.on(Hook::FrameEnd, Graphics::end_frame);
    style::install(api)?;
    blending::install(api)?;
    transform::install(api)?;
    shapes::install(api)?;
    library::install(api)?;
    bitmap::install(api)?;
    sheet::install(api)?;
    sprites::install(api)?;
    text::install(api)?;
    shader::install(api)?;
    mesh::install(api)
}

/// The screen as it is now, not yet rasterised.
pub fn picture(runtime: &Runtime) -> Picture {
    let picture = runtime.state::<Graphics>().screen.picture();
    Shaders::filter(runtime, picture)
}

/// The strings drawn since the last frame began, in order, less those that cannot be seen.
pub fn texts(runtime: &Runtime) -> Vec<String> {
    runtime.state::<Graphics>().texts.to_vec()
}

/// Draws images on the current target. `paint` must not reach a [`Bitmap`], which may be that target.
pub fn draw<R>(runtime: &Runtime, paint: impl FnOnce(&mut Canvas, &Pen, &Style) -> R) -> R {
    let mut graphics = runtime.state::<Graphics>();
    let smooth = graphics.style.smooth_images;
    graphics.draw(runtime, smooth, paint)
}

/// A colour in any of Codea's forms, from this argument on.
#[inline]
fn color_at(call: &Call, position: usize) -> Result<Color> {
    Ok(call.color(position)?.to_bytes().into())
}

/// A colour as the four numbers that getters give.
fn channels(color: Color) -> (u8, u8, u8, u8) {
    (color.r, color.g, color.b, color.a)
}

/// `N` numbers, from this argument on.
#[inline(always)]
fn numbers<const N: usize>(call: &Call, first: usize) -> Result<[f64; N]> {
    let mut values = [0.0; N];
    for (offset, value) in values.iter_mut().enumerate() {
        *value = call.number(first + offset)?;
    }
    Ok(values)
}

/// Whether to put up with what Codea does, where another game is better served by an error.
fn is_codea(runtime: &Runtime) -> bool {
    runtime.project().layout.is_codea()
}
