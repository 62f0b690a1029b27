//! The window's sketch, with what the tools add: more inks, more kinds of text, and regions that take the mouse.

use std::ops::{Deref, DerefMut};

use super::panel::Control;
use super::timeline::Part;
use crate::hosts::window::overlay::sketch as plain;
pub use crate::hosts::window::overlay::sketch::{COLUMN, GAP, Ink, LINE, Rect, at_most, shorten, width_of, wrap};

/// The palette.
pub mod ink {
    use super::Ink;
    pub use super::plain::ink::*;

    pub const WELL: Ink = [12, 13, 18, 255];
    pub const RAISED: Ink = [46, 50, 66, 255];
    pub const RED: Ink = [255, 118, 118, 255];
    pub const DARK_RED: Ink = [84, 26, 34, 250];
    pub const GREEN: Ink = [134, 216, 146, 255];
    pub const BLUE: Ink = [126, 184, 255, 255];
    pub const VIOLET: Ink = [200, 160, 255, 255];
}

/// What lies under the mouse.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Target {
    Console,
    ErrorPage,
    Help,
    Tests,
    Panel(Control),
    Timeline(Part),
}

/// Marks, and the regions in which the mouse belongs to a tool.
#[derive(Default)]
pub struct Sketch {
    plain: plain::Sketch,
    regions: Vec<(Rect, Target)>,
}

impl Deref for Sketch {
    type Target = plain::Sketch;

    fn deref(&self) -> &plain::Sketch {
        &self.plain
    }
}

impl DerefMut for Sketch {
    fn deref_mut(&mut self) -> &mut plain::Sketch {
        &mut self.plain
    }
}

impl Sketch {
    /// Text that ends at `right`.
    pub fn text_before(&mut self, right: f32, y: f32, text: &str, ink: Ink) {
        self.text(right - width_of(text), y, text, ink);
    }

    /// Pieces of text end to end, cut off where `rect` ends.
    pub fn spans(&mut self, rect: Rect, spans: &[(String, Ink)]) {
        let mut column = 0;
        for (text, ink) in spans {
            let text = shorten(text, rect.columns() - column);
            self.text(rect.x + column as f32 * COLUMN, rect.y, &text, *ink);
            column += text.chars().count();
        }
    }

    /// A text field's content and caret, as `Field::view` gives them.
    pub fn field(&mut self, x: f32, y: f32, (text, caret): (String, usize)) {
        self.text(x, y, &text, ink::TEXT);
        self.fill(Rect::new(x + caret as f32 * COLUMN, y + 2.0, 2.0, LINE - 4.0), 0.0, ink::AMBER);
    }

    pub fn region(&mut self, rect: Rect, target: Target) {
        self.regions.push((rect, target));
    }

    /// The frontmost region at a point.
    pub fn hit(&self, point: (f32, f32)) -> Option<(Rect, Target)> {
        self.regions.iter().rev().find(|(rect, _)| rect.contains(point)).copied()
    }

    #[cfg(test)]
    pub fn place_of(&self, wanted: Target) -> Rect {
        self.regions.iter().find(|(_, target)| *target == wanted).expect("the target is on screen").0
    }
}
