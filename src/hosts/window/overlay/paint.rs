//! Turns a sketch into pixels, on a canvas of its own at the window's resolution.

use super::sketch::{FONT_SIZE, Ink, LINE, Mark, Sketch};
use crate::engine::render::{Canvas, Color, Family, Font, Image, Paint, Pen, Rect, TextStyle};
use crate::hosts::window::layout::Size;

/// The painted overlays: as large as the window, and transparent where there are none.
pub struct Layer {
    pub image: Image,
    /// Differs from that of every earlier layer, so that a presenter can tell when to upload it again.
    pub serial: u64,
}

/// Holds the last layer, and what it was painted from.
#[derive(Default)]
pub struct Painter {
    marks: Vec<Mark>,
    window: (Size, f64),
    layer: Option<Layer>,
    serial: u64,
}

impl Painter {
    /// Whether `sketch` is what was last painted.
    pub fn shows(&self, sketch: &Sketch) -> bool {
        self.marks == sketch.marks
    }

    /// The layer for `sketch` at `scale` pixels to the point; none if it is empty, which costs no memory or time.
    pub fn paint(&mut self, sketch: &Sketch, size: Size, scale: f64) -> Option<&Layer> {
        if !self.shows(sketch) || self.window != (size, scale) {
            self.marks.clone_from(&sketch.marks);
            self.window = (size, scale);
            self.serial += 1;
            self.layer = None;
            if !self.marks.is_empty() {
                self.layer = rasterise(&self.marks, size, scale).map(|image| Layer { image, serial: self.serial });
            }
        }
        self.layer.as_ref()
    }
}

/// Every edge is put on a whole pixel, so that borders stay crisp at fractional display scalings.
fn rasterise(marks: &[Mark], (width, height): Size, scale: f64) -> Option<Image> {
    let mut canvas = Canvas::new(width, height).ok()?;
    let pen = Pen { smooth: true, ..Pen::default() };
    let style = TextStyle::new(Font::embedded(Family::Mono, false), f64::from(FONT_SIZE) * scale);
    let across = |x: f32| (f64::from(x) * scale).round();
    let up = |y: f32| f64::from(height) - across(y);
    let color = |&[r, g, b, a]: &Ink| Color::new(r, g, b, a);
    for mark in marks {
        match mark {
            Mark::Box { rect, radius, ink } => {
                let (left, bottom) = (across(rect.x), up(rect.bottom()));
                let pixels = Rect::new(left, bottom, across(rect.right()) - left, up(rect.y) - bottom);
                canvas.rounded_rect(&pen, pixels, f64::from(*radius) * scale, &Paint::fill(color(ink)));
            }
            Mark::Text { x, y, text, ink } => {
                let layout = style.layout(text);
                let bottom = (up(y + LINE / 2.0) - layout.height / 2.0).floor();
                canvas.text(&pen, &layout, [across(*x), bottom], color(ink));
            }
        }
    }
    Some(canvas.image().clone())
}
