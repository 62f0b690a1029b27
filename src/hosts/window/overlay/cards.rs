//! The overlays that only show something: notices, the banner, the pause sign, test results and the list of keys.

use std::time::{Duration, Instant};

use super::sketch::{COLUMN, GAP, Ink, LINE, Rect, Sketch, Target, ink, width_of, wrap};
use super::{KEYS, ink_for};
use crate::hosts::window::link::{Message, Tone};

const MOST_NOTICES: usize = 3;

/// Short messages that go away by themselves, oldest first, each with the time at which it does.
#[derive(Default)]
pub struct Notices(Vec<(Message, Instant)>);

impl Notices {
    pub fn add(&mut self, message: Message, now: Instant) {
        let reading_time = Duration::from_millis(2000 + 40 * message.text.len().min(200) as u64);
        self.0.retain(|(shown, _)| *shown != message);
        if self.0.len() == MOST_NOTICES {
            self.0.remove(0);
        }
        self.0.push((message, now + reading_time));
    }

    pub fn expire(&mut self, now: Instant) {
        self.0.retain(|(_, until)| *until > now);
    }

    pub fn next_expiry(&self) -> Option<Instant> {
        self.0.iter().map(|(_, until)| *until).min()
    }

    /// Stacks them up from the bottom right of `area`.
    pub fn sketch(&self, sketch: &mut Sketch, area: Rect) {
        let mut bottom = area.bottom();
        for (message, _) in self.0.iter().rev() {
            let lines = at_most(6, wrap(&message.text, area.inset(2.0 * GAP).columns().min(72)));
            let width = widest(&lines) + 2.0 * (GAP + COLUMN);
            let height = lines.len() as f32 * LINE + GAP;
            let card = Rect::new(area.right() - width, bottom - height, width, height);
            sketch.card(card);
            let dot = Rect::new(card.x + GAP, card.y + GAP / 2.0, COLUMN, LINE).centred(8.0, 8.0);
            sketch.fill(dot, 4.0, ink_for(message.tone));
            column(sketch, card.x + GAP + 2.0 * COLUMN, card.y + GAP / 2.0, &lines, ink::TEXT);
            bottom = card.y - GAP / 2.0;
        }
    }
}

/// Says across the top of `window` why a saved change was not applied, and returns the part of the window below.
pub fn banner(sketch: &mut Sketch, window: Rect, problem: &str) -> Rect {
    let columns = window.inset(GAP).columns();
    let heading = wrap("The change was not applied. The game keeps its old code.", columns);
    let lines = at_most(6, wrap(problem, columns));
    let strip = Rect { height: (heading.len() + lines.len()) as f32 * LINE + 1.5 * GAP, ..window };
    sketch.fill(strip, 0.0, ink::DARK_RED);
    sketch.fill(Rect::new(strip.x, strip.bottom() - 2.0, strip.width, 2.0), 0.0, ink::RED);
    let top = strip.y + GAP * 0.7;
    column(sketch, strip.x + GAP, top, &heading, ink::RED);
    column(sketch, strip.x + GAP, top + heading.len() as f32 * LINE, &lines, ink::TEXT);
    Rect::new(window.x, strip.bottom(), window.width, window.height - strip.height)
}

pub fn paused(sketch: &mut Sketch, area: Rect) {
    let spans =
        [("Paused", ink::TEXT), ("  F7 ", ink::AMBER), ("resume", ink::DIM), ("  F8 ", ink::AMBER), ("step", ink::DIM)];
    let width: f32 = spans.iter().map(|(text, _)| width_of(text)).sum();
    let card = Rect { y: area.y, ..area.centred(width + 2.0 * GAP, LINE + GAP) };
    sketch.card(card);
    sketch.spans(card.centred(width, LINE), &spans.map(|(text, ink)| (text.to_owned(), ink)));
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
    const KEY_WIDTH: f32 = 5.0 * COLUMN;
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
        sketch.text_within(cap, &format!("F{}", key.number), ink::AMBER);
        sketch.text(cap.right() + GAP, cap.y + 1.0, key.does, ink::TEXT);
    }
}

fn column(sketch: &mut Sketch, x: f32, y: f32, lines: &[String], ink: Ink) {
    for (index, line) in lines.iter().enumerate() {
        sketch.text(x, y + index as f32 * LINE, line, ink);
    }
}

fn widest(lines: &[String]) -> f32 {
    lines.iter().map(|line| width_of(line)).fold(0.0, f32::max)
}

fn at_most(count: usize, mut lines: Vec<String>) -> Vec<String> {
    if lines.len() > count {
        lines.truncate(count - 1);
        lines.push("… more in the console (F2)".to_owned());
    }
    lines
}
