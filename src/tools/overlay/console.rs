//! The console: what the game printed, and a line of Lua with history and completion.

use std::collections::VecDeque;

use super::field::{Field, is_word};
use super::sketch::{COLUMN, GAP, LINE, Rect, Sketch, Target, ink, wrap};
use crate::hosts::window::overlay::{Edit, Stroke};
use crate::tools::live::messages::{LOG_LINES, Message, Origin, Request, Tone};

const MOST_COMPLETIONS: usize = 60;

#[derive(Default)]
pub struct Console {
    pub open: bool,
    log: VecDeque<Message>,
    /// How many rows the view is above the newest.
    scroll: usize,
    /// How many rows were in view when it was last sketched.
    rows: usize,
    field: Field,
    history: Vec<String>,
    /// How far back in the history the field is, and the line that was being typed before going there.
    recalled: usize,
    draft: String,
    completions: Vec<String>,
}

impl Console {
    pub fn append(&mut self, message: Message) {
        if self.log.len() == LOG_LINES {
            self.log.pop_front();
        }
        self.log.push_back(message);
    }

    pub fn clear(&mut self) {
        self.log.clear();
    }

    pub fn scroll_by(&mut self, rows_up: isize) {
        self.scroll = self.scroll.saturating_add_signed(rows_up);
    }

    pub fn stroke(&mut self, stroke: &Stroke) -> Option<Request> {
        self.completions.clear();
        match stroke {
            Stroke::Edit(edit) => self.field.apply(edit),
            Stroke::Enter => return self.submit(),
            Stroke::Tab => return Some(Request::Complete(self.name_at_caret().to_owned())),
            Stroke::Up => self.recall((self.recalled + 1).min(self.history.len())),
            Stroke::Down => self.recall(self.recalled.saturating_sub(1)),
            Stroke::PageUp => self.scroll_by(self.rows as isize - 1),
            Stroke::PageDown => self.scroll_by(1 - self.rows as isize),
            Stroke::Clear => self.clear(),
            Stroke::Escape => self.open = false,
            Stroke::Function(_) | Stroke::ShiftFunction(_) | Stroke::Other => {}
        }
        None
    }

    /// Types as much as all the `names` that start with `prefix` agree on, and lists them if there are several.
    pub fn complete(&mut self, prefix: &str, names: &[String]) {
        // The answer comes from another thread, and the line may have changed since the question.
        if prefix != self.name_at_caret() {
            return;
        }
        let mut endings = names.iter().filter_map(|name| name.strip_prefix(prefix));
        let first = endings.next().unwrap_or_default().to_owned();
        let shared = endings.fold(first, |shared, ending| {
            shared.chars().zip(ending.chars()).take_while(|(a, b)| a == b).map(|(a, _)| a).collect()
        });
        self.field.apply(&Edit::Insert(shared));
        if names.len() > 1 {
            let last_part = |name: &String| name.rsplit(['.', ':']).next().unwrap_or(name).to_owned();
            self.completions = names.iter().take(MOST_COMPLETIONS).map(last_part).collect();
            if names.len() > MOST_COMPLETIONS {
                self.completions.push(format!("and {} more", names.len() - MOST_COMPLETIONS));
            }
        }
    }

    /// Draws along the bottom of `window`, and returns the part of it that is left.
    pub fn sketch(&mut self, sketch: &mut Sketch, window: Rect) -> Rect {
        if !self.open {
            return window;
        }
        let height = (window.height * 0.4).max(6.0 * LINE).min(window.height).round();
        let sheet = Rect::new(window.x, window.bottom() - height, window.width, height);
        let entry = Rect::new(sheet.x, sheet.bottom() - LINE - GAP, sheet.width, LINE + GAP);
        sketch.region(sheet, Target::Console);
        sketch.fill(sheet, 0.0, ink::CARD);
        sketch.fill(Rect { height: 1.0, ..sheet }, 0.0, ink::EDGE);
        sketch.fill(entry, 0.0, ink::WELL);

        let line =
            Rect::new(entry.x + GAP + 2.0 * COLUMN, entry.y + GAP / 2.0, entry.width - 2.0 * (GAP + COLUMN), LINE);
        sketch.text(entry.x + GAP, line.y, ">", ink::AMBER);
        sketch.field(line.x, line.y, self.field.view(line.columns()));
        if self.field.text().is_empty() {
            let hint = " Type Lua. Tab completes, ↑ recalls, Esc closes.";
            sketch.spans(line, &[(hint.to_owned(), ink::DIM)]);
        }
        self.sketch_log(sketch, Rect { height: entry.y - sheet.y, ..sheet }.inset(GAP / 2.0));
        Rect { height: window.height - height, ..window }
    }

    fn sketch_log(&mut self, sketch: &mut Sketch, area: Rect) {
        let area = Rect::new(area.x + GAP / 2.0, area.y, area.width - GAP, area.height);
        self.rows = area.rows();
        let offered = Message::new(Tone::Offer, self.completions.join("  "));
        let newest_first =
            Some(&offered).filter(|_| !self.completions.is_empty()).into_iter().chain(self.log.iter().rev());
        let rows: Vec<_> = newest_first
            .flat_map(|message| wrap(&message.text, area.columns()).into_iter().rev().map(|row| (row, message.tone)))
            .take(self.scroll.saturating_add(self.rows))
            .collect();
        self.scroll = self.scroll.min(rows.len().saturating_sub(self.rows));
        for (index, (row, tone)) in rows.iter().skip(self.scroll).take(self.rows).enumerate() {
            sketch.text(area.x, area.bottom() - (index + 1) as f32 * LINE, row, super::ink_for(*tone));
        }
    }

    fn submit(&mut self) -> Option<Request> {
        let line = std::mem::take(&mut self.field).text().trim().to_owned();
        (self.recalled, self.scroll) = (0, 0);
        if line.is_empty() {
            return None;
        }
        self.append(Message::new(Tone::Echo, format!("> {line}")));
        if self.history.last() != Some(&line) {
            self.history.push(line.clone());
        }
        Some(Request::Line(line, Origin::Window))
    }

    fn recall(&mut self, back: usize) {
        if self.recalled == 0 {
            self.draft = self.field.text().to_owned();
        }
        self.recalled = back;
        self.field = Field::new(self.history.get(self.history.len() - back).unwrap_or(&self.draft));
    }

    /// The dotted name that ends at the caret, such as `player.po`.
    fn name_at_caret(&self) -> &str {
        let before = self.field.before_caret();
        let name = &before[before.trim_end_matches(|c| is_word(c) || c == '.' || c == ':').len()..];
        name.rsplit("..").next().unwrap_or(name)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn typed(console: &mut Console, text: &str) {
        console.stroke(&Stroke::Edit(Edit::Insert(text.into())));
    }

    #[test]
    fn history_goes_back_and_returns_to_the_draft() {
        let mut console = Console::default();
        for line in ["one", "two", "two"] {
            typed(&mut console, line);
            assert_eq!(console.stroke(&Stroke::Enter), Some(Request::Line(line.into(), Origin::Window)));
        }
        typed(&mut console, "draft");
        let mut after = |stroke| {
            console.stroke(&stroke);
            console.field.text().to_owned()
        };
        let seen = [Stroke::Up, Stroke::Up, Stroke::Up, Stroke::Down, Stroke::Down, Stroke::Down].map(&mut after);
        assert_eq!(seen, ["two", "one", "one", "two", "draft", "draft"]);
    }

    #[test]
    fn completion_types_what_the_names_share() {
        let mut console = Console::default();
        typed(&mut console, "print('at'..hero.p");
        assert_eq!(console.stroke(&Stroke::Tab), Some(Request::Complete("hero.p".into())));
        console.complete("hero.p", &["hero.position".into(), "hero.posture".into()]);
        assert_eq!(console.field.text(), "print('at'..hero.pos");
        assert_eq!(console.completions, ["position", "posture"]);
    }

    #[test]
    fn a_late_completion_is_ignored() {
        let mut console = Console::default();
        typed(&mut console, "hex");
        console.complete("he", &["hero".into()]);
        assert_eq!(console.field.text(), "hex");
    }

    #[test]
    fn the_log_is_bounded_and_scrolling_stops_at_its_oldest_line() {
        let mut console = Console { open: true, ..Console::default() };
        (0..LOG_LINES + 5).for_each(|n| console.append(Message::new(Tone::Plain, n.to_string())));
        console.scroll_by(1_000_000);
        let mut sketch = Sketch::default();
        console.sketch(&mut sketch, Rect::new(0.0, 0.0, 800.0, 600.0));
        assert_eq!(sketch.texts().last(), Some(&"5"));
    }
}
