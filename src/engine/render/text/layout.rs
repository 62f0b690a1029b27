//! Breaks text into lines and places them in a box.

use std::cell::RefCell;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use super::cache::Cache;
use super::shaping::{base_level, shape_line};
use super::{Family, Font};
use crate::engine::render::{Point, Rect};

const CACHE_BYTES: usize = 2 << 20;
const TAB: &str = "    ";

/// Where the shorter lines go within the box.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Align {
    #[default]
    Left,
    Center,
    Right,
}

#[derive(Clone, Debug)]
pub struct TextStyle {
    pub font: Font,
    /// The font's em, in points.
    pub size: f64,
    /// Lines are broken to fit this width, unless it is zero.
    pub wrap_width: f64,
    pub align: Align,
}

impl TextStyle {
    pub fn new(font: Font, size: f64) -> Self {
        Self { font, size, wrap_width: 0.0, align: Align::Left }
    }

    /// Lays out `text`, or finds the layout made last time. Newlines always break a line.
    pub fn layout(&self, text: &str) -> Arc<Layout> {
        type Layouts = Cache<Vec<u8>, Arc<Layout>>;
        thread_local!(static LAYOUTS: RefCell<(Layouts, Vec<u8>)> = RefCell::new((Cache::new(CACHE_BYTES), Vec::new())));
        LAYOUTS.with_borrow_mut(|(layouts, key)| {
            let style = [self.font.id(), self.size.to_bits(), self.wrap_width.to_bits(), self.align as u64];
            key.clear();
            key.extend_from_slice(bytemuck::cast_slice(&style));
            key.extend_from_slice(text.as_bytes());
            layouts.get(key).unwrap_or_else(|| {
                let layout = Arc::new(Layout::new(self, text));
                layouts.insert(key.clone(), layout.clone(), key.len() + layout.bytes());
                layout
            })
        })
    }
}

/// A glyph that has ink.
pub(super) struct Glyph {
    pub font: u8,
    pub id: u32,
    /// On the baseline, from the top-left corner of the box, y down.
    pub origin: Point,
}

/// Text that is ready to measure or draw.
pub struct Layout {
    /// Of the longest line, rounded up to whole points.
    pub width: f64,
    /// The number of lines times the line height, which is a whole number of points from size 8 up.
    pub height: f64,
    /// Different for every layout ever made.
    pub(super) id: u64,
    pub(super) fonts: [Font; 2],
    pub(super) size: f64,
    pub(super) glyphs: Vec<Glyph>,
    /// Around all the glyphs, which may overhang the box. Its y is the top.
    pub(super) ink: Rect,
}

impl Layout {
    fn new(style: &TextStyle, text: &str) -> Self {
        static NEXT_ID: AtomicU64 = AtomicU64::new(0);
        let size = if style.size > 0.0 { style.size.min(1e6) } else { 0.0 };
        // Tiny sizes are meant to be scaled up, and rounding would distort them.
        let whole = |length: f64| if size >= 8.0 { (length - 1e-6).ceil().max(0.0) } else { length };
        let fonts = [style.font.clone(), Font::embedded(Family::Sans, false)];
        let text = printable(text);
        let mut lines = Vec::new();
        for paragraph in text.split('\n') {
            let pieces = match style.wrap_width {
                width if width > 0.0 && size > 0.0 => wrap(&fonts, paragraph, width / size),
                _ => vec![paragraph],
            };
            let base = base_level(paragraph);
            lines.extend(pieces.into_iter().map(|line| shape_line(&fonts, line, base)));
        }
        let widths: Vec<f64> = lines.iter().map(|line| line.iter().map(|glyph| glyph.advance * size).sum()).collect();
        // `max` may give either of two zeros, and adding zero turns -0 into 0.
        let width = whole(widths.iter().copied().fold(0.0, f64::max)) + 0.0;
        let metrics = style.font.metrics();
        let line_height = whole((metrics.ascent + metrics.descent + metrics.leading) * size);

        let (mut glyphs, mut corners) = (Vec::new(), Vec::new());
        let ink_of = [fonts[0].ink(), fonts[1].ink()];
        for (row, (line, line_width)) in lines.iter().zip(widths).enumerate() {
            let mut x = (width - line_width) * f64::from(style.align as u8) / 2.0;
            let baseline = row as f64 * line_height + (metrics.ascent + metrics.leading / 2.0) * size;
            for shaped in line {
                let origin = [x + shaped.offset[0] * size, baseline - shaped.offset[1] * size];
                x += shaped.advance * size;
                if let Some(ink) = ink_of[usize::from(shaped.font)](shaped.id).filter(|_| size > 0.0) {
                    let [low, _, high, _] = ink.corners();
                    let placement = fonts[usize::from(shaped.font)].placement(size, origin);
                    corners.extend([placement.apply(low), placement.apply(high)]);
                    glyphs.push(Glyph { font: shaped.font, id: shaped.id, origin });
                }
            }
        }
        drop(ink_of);
        glyphs.shrink_to_fit();
        let (id, height) = (NEXT_ID.fetch_add(1, Ordering::Relaxed), lines.len() as f64 * line_height);
        Self { width, height, id, fonts, size, glyphs, ink: Rect::around(&corners) }
    }

    pub(super) fn bytes(&self) -> usize {
        const OWN_BYTES: usize = 104;
        OWN_BYTES + size_of_val(&self.glyphs[..])
    }
}

/// Makes every kind of line ending `\n` and tabs spaces, and drops other control characters.
fn printable(text: &str) -> String {
    let mut result = String::with_capacity(text.len());
    let mut letters = text.chars().peekable();
    while let Some(letter) = letters.next() {
        match letter {
            '\r' if letters.peek() == Some(&'\n') => {}
            '\n' | '\r' | '\u{85}' | '\u{2028}' | '\u{2029}' => result.push('\n'),
            '\t' => result.push_str(TAB),
            _ if letter.is_control() => {}
            _ => result.push(letter),
        }
    }
    result
}

/// Breaks a paragraph into lines of at most `limit` ems: between words, or inside a word that is longer.
fn wrap<'a>(fonts: &[Font; 2], paragraph: &'a str, limit: f64) -> Vec<&'a str> {
    // The width of the text before each byte, and the bytes where a glyph starts.
    let mut before = vec![0.0; paragraph.len() + 1];
    let mut starts = vec![false; paragraph.len() + 1];
    for glyph in shape_line(fonts, paragraph, base_level(paragraph)) {
        before[glyph.cluster + 1] += glyph.advance;
        starts[glyph.cluster] = true;
    }
    for index in 1..before.len() {
        before[index] += before[index - 1];
    }
    let fits = |start: usize, end: usize| before[end] - before[start] <= limit + 1e-9;
    let (mut lines, mut start, mut word) = (Vec::new(), 0, 0);
    for (next_word, _) in unicode_linebreak::linebreaks(paragraph) {
        let end = word + paragraph[word..next_word].trim_end_matches(' ').len();
        if !fits(start, end) && word > start {
            lines.push(paragraph[start..word].trim_end_matches(' '));
            start = word;
        }
        if !fits(start, end) {
            let mut previous = start;
            for cut in (start + 1..=end).filter(|&cut| starts[cut] || cut == end) {
                if !fits(start, cut) && previous > start {
                    lines.push(&paragraph[start..previous]);
                    start = previous;
                }
                previous = cut;
            }
        }
        word = next_word;
    }
    let last = &paragraph[start..];
    lines.push(if fits(start, paragraph.len()) { last } else { last.trim_end_matches(' ') });
    lines
}
