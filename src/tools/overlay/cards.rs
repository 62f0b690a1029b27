//! The overlays that only show something: the banner, the pause sign, test results and the list of keys.

use super::sketch::{COLUMN, GAP, LINE, Rect, Sketch, Target, at_most, ink, width_of, wrap};
use super::{KEYS, ink_for};
use crate::tools::live::messages::{Message, Tone};

/// Ends a message that is too long for its card.
pub const MORE: &str = "… more in the console (F2)";

/// Says across the top of `window` why a saved change was not applied, and returns the part of the window below.
pub fn banner(sketch: &mut Sketch, window: Rect, problem: &str) -> Rect {
    let columns = window.inset(GAP).columns();
    let heading = wrap("The change was not applied. The game keeps its old code.", columns);
    let lines = at_most(6, wrap(problem, columns), MORE);
    let strip = Rect { height: (heading.len() + lines.len()) as f32 * LINE + 1.5 * GAP, ..window };
    sketch.fill(strip, 0.0, ink::DARK_RED);
    sketch.fill(Rect::new(strip.x, strip.bottom() - 2.0, strip.width, 2.0), 0.0, ink::RED);
    let top = strip.y + GAP * 0.7;
    sketch.lines(strip.x + GAP, top, &heading, ink::RED);
    sketch.lines(strip.x + GAP, top + heading.len() as f32 * LINE, &lines, ink::TEXT);
    Rect::new(window.x, strip.bottom(), window.width, window.height - strip.height)
}

pub fn paused(sketch: &mut Sketch, area: Rect) {
    let keys = [("F7", "resume"), ("F8", "step"), ("Shift+F7", "timeline")];
    let keys = keys.into_iter().flat_map(|(key, does)| [(format!("  {key} "), ink::AMBER), (does.into(), ink::DIM)]);
    let spans: Vec<_> = [("Paused".into(), ink::TEXT)].into_iter().chain(keys).collect();
    let width: f32 = spans.iter().map(|(text, _)| width_of(text)).sum();
    let card = Rect { y: area.y, ..area.centred(width + 2.0 * GAP, LINE + GAP) };
    sketch.card(card);
    sketch.spans(card.centred(width, LINE), &spans);
}

/// Lists failed and ignored tests at the top right of `area`.
pub fn tests(sketch: &mut Sketch, area: Rect, results: &[Message]) {
    let columns = area.inset(GAP).columns().min(64);
    let wrapped =
        results.iter().flat_map(|result| wrap(&result.text, columns).into_iter().map(|line| (line, result.tone)));
    let mut lines: Vec<_> = wrapped.collect();
    let room = area.inset(GAP).rows().saturating_sub(1).clamp(1, 20);
    let footer = if lines.len() > room { "`sconce test` lists the rest. Click to close." } else { "Click to close." };
    lines.truncate(room);
    lines.push((footer.to_owned(), Tone::Echo));
    let width = lines.iter().map(|(line, _)| width_of(line)).fold(0.0, f32::max) + 2.0 * GAP;
    let card = Rect::new(area.right() - width, area.y, width, lines.len() as f32 * LINE + 2.0 * GAP);
    sketch.card(card);
    sketch.region(card, Target::Tests);
    for (index, (line, tone)) in lines.iter().enumerate() {
        sketch.text(card.x + GAP, card.y + GAP + index as f32 * LINE, line, ink_for(*tone));
    }
}

pub fn help(sketch: &mut Sketch, window: Rect) {
    const KEY_WIDTH: f32 = 11.0 * COLUMN;
    let row = ((window.height - 3.0 * GAP) / (KEYS.len() + 1) as f32).clamp(LINE - 4.0, LINE + 8.0);
    let text_width = KEYS.iter().map(|key| width_of(key.does)).fold(0.0, f32::max);
    let card = window.centred(KEY_WIDTH + text_width + 4.0 * GAP, (KEYS.len() + 1) as f32 * row + 2.5 * GAP);
    sketch.card(card);
    sketch.region(card, Target::Help);
    let inner = card.inset(1.5 * GAP);
    sketch.text(inner.x, card.y + GAP, "Save a file, and the running game changes.", ink::DIM);
    for (index, key) in KEYS.iter().enumerate() {
        let cap = Rect::new(inner.x, inner.y + (index + 1) as f32 * row - 2.0, KEY_WIDTH, LINE + 2.0);
        sketch.fill(cap, 4.0, ink::RAISED);
        sketch.text_within(cap, &format!("{}F{}", if key.needs_shift { "Shift+" } else { "" }, key.number), ink::AMBER);
        sketch.text(cap.right() + GAP, cap.y + 1.0, key.does, ink::TEXT);
    }
}
