//! What drawing calls share: the target, the style and matrix stacks, and what each frame resets.

use std::rc::Rc;

use super::text::DrawnTexts;
use super::transform::Transform;
use super::{Bitmap, Style};
use crate::engine::render::{Canvas, Color, Pen, Rect};
use crate::engine::script::{Charge, Result, Runtime};

/// Pushes beyond this depth are ignored, as in Codea.
const MAX_DEPTH: usize = 100;

/// Values saved by a push. The pop that matches an ignored push is ignored too.
pub struct Saved<T> {
    values: Vec<T>,
    ignored: usize,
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

    /// Pops everything.
    pub fn unwind(&mut self, current: &mut T) {
        self.ignored = 0;
        self.values.truncate(1);
        self.pop(current);
    }
}

/// Tells one image from another, and those from the screen.
pub type Target = Option<*const Bitmap>;

pub struct Graphics {
    pub screen: Canvas,
    /// The image that `setContext` chose.
    context: Option<Rc<Bitmap>>,
    pub style: Style,
    pub saved_styles: Saved<Style>,
    pub transform: Transform,
    pub clip: Option<Rect>,
    pub texts: DrawnTexts,
    /// The megabytes paid for the screen's display list, which keeps its largest allocation.
    list_charge: Option<(usize, Charge)>,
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
            list_charge: None,
        })
    }

    pub fn start_frame(&mut self) {
        self.set_context(None);
        self.saved_styles.unwind(&mut self.style);
        self.transform.reset();
        self.clip = None;
        self.texts.clear();
    }

    pub fn end_frame(runtime: &Runtime) -> Result<()> {
        let mut graphics = runtime.state::<Self>();
        graphics.set_context(None);
        graphics.screen.end_frame();
        let megabytes = graphics.screen.pending_bytes() >> 20;
        if megabytes > graphics.list_charge.as_ref().map_or(0, |(paid, _)| *paid) {
            graphics.list_charge = None;
            // Charging may collect garbage, and a finaliser may draw.
            drop(graphics);
            let charge = runtime.charge(megabytes << 20)?;
            runtime.state::<Self>().list_charge = Some((megabytes, charge));
        }
        Ok(())
    }

    pub fn set_context(&mut self, context: Option<Rc<Bitmap>>) {
        let previous = std::mem::replace(&mut self.context, context);
        if let Some(previous) = &previous {
            // So only the screen and the context ever hold a display list, however many images there are.
            previous.finish_drawing();
        }
        if previous.is_some() || self.context.is_some() {
            let size = self.draw(false, |canvas, _, _| size_in_points(canvas));
            self.transform.retarget(size);
        }
    }

    pub fn target(&self) -> Target {
        self.context.as_ref().map(Rc::as_ptr)
    }

    pub fn has_context(&self) -> bool {
        self.context.is_some()
    }

    #[inline]
    pub fn draw<R>(&mut self, smooth: bool, paint: impl FnOnce(&mut Canvas, &Pen, &Style) -> R) -> R {
        let (matrix, depth) = self.transform.flattened();
        let pen = Pen { matrix, depth, smooth, clip: self.clip, blend: self.style.blending.mode };
        let mut borrowed = self.context.as_ref().map(|bitmap| bitmap.canvas());
        paint(borrowed.as_deref_mut().unwrap_or(&mut self.screen), &pen, &self.style)
    }
}

fn size_in_points(canvas: &Canvas) -> [f64; 2] {
    [canvas.width(), canvas.height()].map(|pixels| f64::from(pixels) / f64::from(canvas.scale()))
}
