//! Short messages that go away by themselves.

use std::time::{Duration, Instant};

use super::sketch::{COLUMN, GAP, Ink, LINE, Rect, Sketch, at_most, bounded, ink, width_of, wrap};

const MOST_NOTICES: usize = 3;

struct Notice {
    text: String,
    /// The colour of its dot.
    ink: Ink,
    until: Instant,
}

/// Oldest first.
#[derive(Default)]
pub struct Notices(Vec<Notice>);

impl Notices {
    pub fn add(&mut self, text: &str, ink: Ink, now: Instant) {
        let text = bounded(text);
        let reading_time = Duration::from_millis(2000 + 40 * text.len().min(200) as u64);
        self.withdraw(&text);
        if self.0.len() == MOST_NOTICES {
            self.0.remove(0);
        }
        self.0.push(Notice { text, ink, until: now + reading_time });
    }

    pub fn withdraw(&mut self, text: &str) {
        self.0.retain(|shown| shown.text != text);
    }

    /// Drops those whose time is up, and says when the next one's is.
    pub fn expire(&mut self, now: Instant) -> Option<Instant> {
        self.0.retain(|notice| notice.until > now);
        self.0.iter().map(|notice| notice.until).min()
    }

    /// Stacks them up from the bottom right of `area`. `more` ends one that is too long.
    pub fn sketch(&self, sketch: &mut Sketch, area: Rect, more: &str) {
        let mut bottom = area.bottom();
        for notice in self.0.iter().rev() {
            let lines = at_most(6, wrap(&notice.text, area.inset(2.0 * GAP).columns().min(72)), more);
            let width = lines.iter().map(|line| width_of(line)).fold(0.0, f32::max) + 2.0 * (GAP + COLUMN);
            let height = lines.len() as f32 * LINE + GAP;
            let card = Rect::new(area.right() - width, bottom - height, width, height);
            sketch.card(card);
            let dot = Rect::new(card.x + GAP, card.y + GAP / 2.0, COLUMN, LINE).centred(8.0, 8.0);
            sketch.fill(dot, 4.0, notice.ink);
            sketch.lines(card.x + GAP + 2.0 * COLUMN, card.y + GAP / 2.0, &lines, ink::TEXT);
            bottom = card.y - GAP / 2.0;
        }
    }
}
