//! What drawing calls share: the target, the style and matrix stacks, and what each frame resets.

use super::text::DrawnTexts;
use super::transform::Transform;
use super::{Bitmap, Shader, Style, is_codea};
use crate::engine::api::{Links, Runtime, World};
use crate::engine::follow::follow;
use crate::engine::payload::Payload;
use crate::engine::render::{Canvas, Color, Effect, Pen, Rect};
use crate::engine::script::{Fault, Id, Part, Result, World as _};

/// Pushes beyond this depth are ignored, as in Codea.
const MAX_DEPTH: usize = 100;

/// Values saved by a push. The pop that matches an ignored push is ignored too.
#[derive(Clone)]
pub struct Saved<T> {
    values: Vec<T>,
    ignored: u64,
}

impl<T> Default for Saved<T> {
    fn default() -> Self {
        Self { values: Vec::new(), ignored: 0 }
    }
}

impl<T: Clone> Saved<T> {
    pub fn push(&mut self, current: &T) {
        if self.values.len() < MAX_DEPTH {
            self.values.push(current.clone());
        } else {
            self.ignored += 1;
        }
    }

    pub fn pop(&mut self, current: &mut T) {
        if self.ignored > 0 {
            self.ignored -= 1;
        } else if let Some(value) = self.values.pop() {
            *current = value;
        }
    }

    pub fn values(&self) -> &[T] {
        &self.values
    }

    /// Pops everything.
    pub fn unwind(&mut self, current: &mut T) {
        self.ignored = 0;
        self.values.truncate(1);
        self.pop(current);
    }
}

/// Tells one image from another, and those from the screen.
pub type Target = Option<Id<Bitmap>>;

#[derive(Clone)]
pub struct Graphics {
    pub screen: Canvas,
    /// The image that `setContext` chose.
    context: Target,
    pub style: Style,
    pub saved_styles: Saved<Style>,
    pub transform: Transform,
    pub clip: Option<Rect>,
    pub texts: DrawnTexts,
    /// The bytes reserved for the screen's display list, which keeps its largest allocation.
    list_bytes: usize,
    /// Why a shader has drawn nothing, until a call or the end of the frame reports it.
    shader_error: Option<String>,
}

impl Part<World> for Graphics {
    fn bytes(&self) -> usize {
        self.list_bytes
    }

    fn payload(&self) -> Payload {
        self.screen.payload()
    }

    fn links(&self, links: Links) {
        links.to(self.context);
    }
}

impl Graphics {
    pub fn new(runtime: &Runtime) -> Result<Self> {
        let (width, height) = runtime.settings().size;
        let mut screen = Canvas::new(width, height).map_err(|error| format!("the screen is too large: {error}"))?;
        screen.clear(Color::BLACK, None);
        Ok(Self {
            transform: Transform::new(size_in_points(&screen)),
            screen,
            context: None,
            style: Style::new(runtime),
            saved_styles: Saved::default(),
            clip: None,
            texts: DrawnTexts::default(),
            list_bytes: 0,
            shader_error: None,
        })
    }

    /// Follows the style and the picture that start-up leaves. Pixels that play has drawn over stay.
    pub fn follow(runtime: &Runtime, old: &World, new: &World) -> Result<()> {
        let (old, new) = (old.read::<Self>(), new.read::<Self>());
        // Loading a font weighs the world, so no part of that may be borrowed meanwhile.
        let mut text = runtime.state::<Self>().style.text.clone();
        text.follow(runtime, &old.style.text, &new.style.text)?;
        let mut live = runtime.state::<Self>();
        live.style.follow(&old.style, &new.style);
        live.style.text = text;
        let pixels = |zoom: f64| [&old, &new].map(|graphics| graphics.screen.clone().picture().zoomed(zoom));
        let [before, after] = pixels(1.0);
        if before.whole() != after.whole() {
            (live.screen, live.transform) = (new.screen.clone(), new.transform.clone());
        } else if before != after && size_in_points(&live.screen) == size_in_points(&new.screen) {
            let [before, after] = if live.screen.zoom() == 1.0 { [before, after] } else { pixels(live.screen.zoom()) };
            let shown = live.screen.image_mut().pixels_mut();
            for (pixel, (old, new)) in shown.iter_mut().zip(before.pixels().iter().zip(after.pixels())) {
                follow(pixel, old, new);
            }
        }
        Ok(())
    }

    /// `WIDTH` and `HEIGHT`.
    pub fn size(runtime: &Runtime) -> (u32, u32) {
        let screen = &runtime.state::<Self>().screen;
        (screen.width(), screen.height())
    }

    /// What has been drawn stays where it is, counted from the bottom left.
    pub fn resize(&mut self, runtime: &Runtime, (width, height): (u32, u32)) -> Result<()> {
        self.set_context(runtime, None);
        self.screen = self.screen.resized(width, height).map_err(|error| error.to_string())?;
        let size = size_in_points(&self.screen);
        self.transform.retarget(size, size, true);
        Ok(())
    }

    pub fn start_frame(&mut self, runtime: &Runtime) {
        self.set_context(runtime, None);
        self.saved_styles.unwind(&mut self.style);
        self.transform.reset();
        self.clip = None;
        self.texts.clear();
    }

    pub fn end_frame(runtime: &Runtime) -> Result<()> {
        let mut graphics = runtime.state::<Self>();
        graphics.set_context(runtime, None);
        let bytes = graphics.screen.end_frame() >> 20 << 20;
        let growth = bytes.saturating_sub(graphics.list_bytes);
        let drawn = graphics.check_shader();
        drop(graphics);
        if growth > 0 {
            runtime.reserve(growth)?;
            runtime.state::<Self>().list_bytes = bytes;
        }
        drawn
    }

    pub fn set_context(&mut self, runtime: &Runtime, context: Target) {
        let previous = std::mem::replace(&mut self.context, context);
        if let Some(previous) = previous {
            // So only the screen and the context ever hold a display list, however many images there are.
            runtime.get(previous).finish_drawing();
        }
        runtime.relink(previous, context);
        if previous.is_some() || self.context.is_some() {
            let size = self.draw_with(runtime, false, None, |canvas, _, _| size_in_points(canvas));
            self.transform.retarget(size, size_in_points(&self.screen), context.is_none() || is_codea(runtime));
        }
    }

    pub fn target(&self) -> Target {
        self.context
    }

    pub fn has_context(&self) -> bool {
        self.context.is_some()
    }

    /// Whether drawing reads images other than the one that is drawn, or writes one.
    pub fn reaches_images(&self) -> bool {
        self.has_context() || self.style.shader.is_some()
    }

    #[inline]
    pub fn check_shader(&mut self) -> Result<()> {
        self.shader_error.take().map_or(Ok(()), |message| Err(Fault::plain(message)))
    }

    #[inline]
    pub fn draw<R>(
        &mut self,
        runtime: &Runtime,
        smooth: bool,
        paint: impl FnOnce(&mut Canvas, &Pen, &Style) -> R,
    ) -> R {
        match self.style.shader {
            None => self.draw_with(runtime, smooth, None, paint),
            Some(shader) => self.draw_through(runtime, smooth, shader, [true; 2], paint),
        }
    }

    /// `straight` says whether the colours that the shader reads, and those that it gives, are apart from their alpha.
    pub fn draw_through<R>(
        &mut self,
        runtime: &Runtime,
        smooth: bool,
        shader: Id<Shader>,
        [divides, straight]: [bool; 2],
        paint: impl FnOnce(&mut Canvas, &Pen, &Style) -> R,
    ) -> R {
        let (shader, multiplies) = (runtime.get(shader), self.style.blending.multiplies(straight));
        let effect = shader.effect().map(|effect| Effect { divides, multiplies, ..effect });
        let (result, runaway) = self.draw_with(runtime, smooth, effect.as_ref().ok(), |canvas, pen, style| {
            (paint(canvas, pen, style), canvas.take_runaway())
        });
        let error = effect.err().map(|fault| fault.to_string()).or(runaway.map(|error| shader.describe_error(&error)));
        self.shader_error = self.shader_error.take().or(error);
        result
    }

    #[inline]
    fn draw_with<R>(
        &mut self,
        runtime: &Runtime,
        smooth: bool,
        effect: Option<&Effect>,
        paint: impl FnOnce(&mut Canvas, &Pen, &Style) -> R,
    ) -> R {
        let (matrix, depth) = self.transform.flattened();
        let pen = Pen { matrix, depth, smooth, clip: self.clip, blend: self.style.blending.mode, effect };
        let context = self.context.map(|bitmap| runtime.get(bitmap));
        let mut borrowed = context.as_ref().map(|bitmap| bitmap.canvas());
        paint(borrowed.as_deref_mut().unwrap_or(&mut self.screen), &pen, &self.style)
    }
}

fn size_in_points(canvas: &Canvas) -> [f64; 2] {
    [canvas.width(), canvas.height()].map(|pixels| f64::from(pixels) / f64::from(canvas.scale()))
}
