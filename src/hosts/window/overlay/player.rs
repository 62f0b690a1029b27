//! All that a player sees over a game: notices about the saves, and a plain page if it fails.

use std::time::Instant;

use super::sketch::{GAP, LINE, Rect, Sketch, bounded, ink, wrap};
use super::{Gesture, Notices, Overlay, Report, Stroke};
use crate::hosts::crash_report::APOLOGY;
use crate::hosts::session::Command;

#[derive(Default)]
pub struct PlayerOverlay {
    notices: Notices,
    /// The error's message, and the advice.
    failure: Option<(String, String)>,
    sketch: Sketch,
    commands: Vec<Command>,
}

impl Overlay for PlayerOverlay {
    fn report(&mut self, report: Report, now: Instant) {
        match report {
            Report::Notice(text) => self.notices.add(&text, ink::AMBER, now),
            Report::Failed { message, advice } => self.failure = Some((bounded(&message), advice)),
            Report::Shown(_) | Report::Tool(_) => {}
        }
    }

    fn offer(&mut self, gesture: Gesture) -> bool {
        if self.failure.is_some() && gesture == (Gesture::Stroke { stroke: Stroke::Escape, repeat: false }) {
            self.commands.push(Command::Quit);
        }
        self.failure.is_some()
    }

    fn take_commands(&mut self) -> Vec<Command> {
        std::mem::take(&mut self.commands)
    }

    fn expire(&mut self, now: Instant) -> Option<Instant> {
        self.notices.expire(now)
    }

    fn sketch(&mut self, width: f32, height: f32) -> &Sketch {
        let window = Rect::new(0.0, 0.0, width, height);
        self.sketch = Sketch::default();
        match &self.failure {
            Some((message, advice)) => error_page(&mut self.sketch, window, message, advice),
            None => self.notices.sketch(&mut self.sketch, window.inset(GAP), "…"),
        }
        &self.sketch
    }

    fn has_keyboard(&self) -> bool {
        self.failure.is_some()
    }
}

/// No source, and nothing to do but close.
fn error_page(sketch: &mut Sketch, window: Rect, message: &str, advice: &str) {
    sketch.fill(window, 0.0, ink::VEIL);
    let page = window.centred((window.width - 2.0 * GAP).min(560.0), window.height);
    let paragraphs =
        [(APOLOGY, ink::TEXT), (message, ink::DIM), (advice, ink::DIM), ("Press Esc to close.", ink::AMBER)];
    let mut lines = Vec::new();
    for (text, ink) in paragraphs.into_iter().filter(|(text, _)| !text.is_empty()) {
        lines.extend(wrap(text, page.columns()).into_iter().take(8).chain([String::new()]).map(|line| (line, ink)));
    }
    let top = page.centred(page.width, (lines.len() - 1) as f32 * LINE).y.max(window.y);
    for (index, (line, ink)) in lines.iter().enumerate() {
        sketch.text_within(Rect::new(page.x, top + index as f32 * LINE, page.width, LINE), line, *ink);
    }
}

#[cfg(test)]
mod tests {
    use std::time::Duration;

    use super::*;

    fn press(overlay: &mut PlayerOverlay, stroke: Stroke) -> bool {
        overlay.offer(Gesture::Stroke { stroke, repeat: false })
    }

    #[test]
    fn every_key_is_the_games_until_it_fails_and_then_escape_closes() {
        let mut overlay = PlayerOverlay::default();
        assert!(!(1..=12).map(Stroke::Function).chain([Stroke::Escape]).any(|key| press(&mut overlay, key)));
        assert!(overlay.sketch(800.0, 600.0).marks.is_empty());

        overlay.report(Report::Failed { message: "oh no".into(), advice: "Send the log".into() }, Instant::now());
        assert_eq!(overlay.sketch(800.0, 600.0).texts(), [APOLOGY, "oh no", "Send the log", "Press Esc to close."]);
        assert!(press(&mut overlay, Stroke::Enter) && press(&mut overlay, Stroke::Escape));
        assert!(matches!(overlay.take_commands()[..], [Command::Quit]));
    }

    #[test]
    fn a_notice_goes_away_by_itself() {
        let (mut overlay, now) = (PlayerOverlay::default(), Instant::now());
        overlay.report(Report::Notice("cannot save".into()), now);
        let expiry = overlay.expire(now + Duration::from_secs(1));
        assert_eq!(overlay.sketch(800.0, 600.0).texts(), ["cannot save"]);
        assert_eq!(overlay.expire(expiry.unwrap()), None);
        assert!(overlay.sketch(800.0, 600.0).marks.is_empty());
    }
}
