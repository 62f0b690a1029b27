//! Turns one line of text into positioned glyphs: direction, font fallback, kerning and ligatures.

use std::cell::RefCell;
use std::ops::Range;
use std::rc::Rc;

use harfrust::{Buffer, Direction, Script, ShapeOptions, ShapePlan, ShaperFont};
use skrifa::MetadataProvider;
use unicode_bidi::{Level, ParagraphBidiInfo, get_base_direction};

use super::Font;
use super::cache::Cache;
use crate::engine::render::Point;

/// Distances are fractions of the font's size.
pub struct Shaped {
    /// 0 for the chosen font, 1 for the fallback.
    pub font: u8,
    pub id: u32,
    /// The byte in the line where its characters start.
    pub cluster: usize,
    /// From the pen, y up.
    pub offset: Point,
    pub advance: f64,
}

/// The direction of a paragraph, which comes from its first letter and holds for all its lines.
pub fn base_level(paragraph: &str) -> Level {
    let is_rtl = !paragraph.is_ascii() && get_base_direction(paragraph) == unicode_bidi::Direction::Rtl;
    if is_rtl { Level::rtl() } else { Level::ltr() }
}

/// The glyphs of `line`, from left to right.
pub fn shape_line(fonts: &[Font; 2], line: &str, base: Level) -> Vec<Shaped> {
    let mut glyphs = Vec::with_capacity(line.len());
    for (range, direction) in directed_runs(line, base) {
        let mut runs = uniform_runs(fonts, line, range);
        if direction == Direction::RightToLeft {
            runs.reverse();
        }
        for (range, font) in runs {
            shape_run(fonts, font, line, range, direction, &mut glyphs);
        }
    }
    glyphs
}

fn directed_runs(line: &str, base: Level) -> Vec<(Range<usize>, Direction)> {
    if line.is_empty() || line.is_ascii() && base.is_ltr() {
        return vec![(0..line.len(), Direction::LeftToRight)];
    }
    let (levels, runs) = ParagraphBidiInfo::new(line, Some(base)).visual_runs(0..line.len());
    let direction = |run: &Range<usize>| {
        if levels[run.start].is_rtl() { Direction::RightToLeft } else { Direction::LeftToRight }
    };
    runs.into_iter().map(|run| (run.clone(), direction(&run))).collect()
}

/// `None` for spaces, digits, accents and the like, which go with their neighbours.
fn script_of(letter: char, buffer: &mut Buffer) -> Option<Script> {
    if letter.is_ascii() {
        return letter.is_ascii_alphabetic().then_some(Script::LATIN);
    }
    buffer.clear();
    buffer.push(letter.into(), 0);
    buffer.guess_segment_properties();
    buffer.script()
}

/// Splits a range where the script changes, and where the chosen font lacks characters that the fallback has.
fn uniform_runs(fonts: &[Font; 2], line: &str, range: Range<usize>) -> Vec<(Range<usize>, u8)> {
    if fonts[0].id() == fonts[1].id() && line.is_ascii() {
        return vec![(range, 0)];
    }
    let [chosen, fallback] = [&fonts[0], &fonts[1]].map(|font| font.tables().charmap());
    let (mut runs, mut script, mut buffer) = (Vec::<(Range<usize>, u8)>::new(), None, Buffer::new());
    for (offset, letter) in line[range.clone()].char_indices() {
        let start = range.start + offset;
        let font = u8::from(chosen.map(letter).is_none() && fallback.map(letter).is_some());
        let own = script_of(letter, &mut buffer).or(script);
        match runs.last_mut() {
            Some((run, last)) if *last == font && script.or(own) == own => run.end = start + letter.len_utf8(),
            _ => runs.push((start..start + letter.len_utf8(), font)),
        }
        script = own;
    }
    runs
}

fn shape_run(
    fonts: &[Font; 2],
    index: u8,
    line: &str,
    range: Range<usize>,
    direction: Direction,
    glyphs: &mut Vec<Shaped>,
) {
    let font = &fonts[usize::from(index)];
    let mut buffer = Buffer::new();
    buffer.push_str(&line[range.clone()]);
    buffer.set_direction(direction);
    buffer.guess_segment_properties();
    let plan = plan(font, direction, buffer.script());
    // Only a damaged font can fail here, and its text is then left out.
    if harfrust::shape(&ShaperFont::new(font.shaper()), &mut buffer, ShapeOptions::new().plan(Some(&plan))).is_err() {
        return;
    }
    let em = |units: i32| f64::from(units) / font.units_per_em();
    glyphs.extend(buffer.glyph_infos().iter().zip(buffer.glyph_positions()).map(|(info, position)| Shaped {
        font: index,
        id: info.glyph_id,
        cluster: range.start + info.cluster as usize,
        offset: [em(position.x_offset), em(position.y_offset)],
        advance: em(position.x_advance),
    }));
}

/// Planning takes longer than shaping a short string, so plans are kept.
fn plan(font: &Font, direction: Direction, script: Option<Script>) -> Rc<ShapePlan> {
    const PLAN_BYTES: usize = 4096;
    type Plans = Cache<(u64, Direction, Option<Script>), Rc<ShapePlan>>;
    thread_local!(static PLANS: RefCell<Plans> = RefCell::new(Cache::new(64 * PLAN_BYTES)));
    PLANS.with_borrow_mut(|plans| {
        let key = (font.id(), direction, script);
        plans.get(&key).unwrap_or_else(|| {
            let plan = Rc::new(ShapePlan::new(font.shaper(), direction, script, None, &[]));
            plans.insert(key, plan.clone(), PLAN_BYTES);
            plan
        })
    })
}
