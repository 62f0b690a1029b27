//! The error screen: the message, the source, the locals and the traceback.

use super::field::is_word;
use super::sketch::{GAP, Ink, LINE, Rect, Sketch, Target, ink, wrap};
use crate::engine::lexer::{KEYWORDS, quoted_length};
use crate::tools::live::messages::Failure;

#[derive(Default)]
struct Row {
    spans: Vec<(String, Ink)>,
    background: Option<Ink>,
}

impl Row {
    fn plain(text: impl Into<String>, ink: Ink) -> Self {
        Self { spans: vec![(text.into(), ink)], background: None }
    }
}

/// A failure, and how many rows of its page are scrolled out of view.
pub struct ErrorPage {
    failure: Failure,
    scroll: usize,
}

impl ErrorPage {
    pub fn new(failure: Failure) -> Self {
        Self { failure, scroll: 0 }
    }

    pub fn scroll_by(&mut self, rows_up: isize) {
        self.scroll = self.scroll.saturating_add_signed(-rows_up);
    }

    pub fn sketch(&mut self, sketch: &mut Sketch, window: Rect) {
        sketch.region(window, Target::ErrorPage);
        sketch.fill(window, 0.0, ink::VEIL);
        sketch.fill(Rect { height: 4.0, ..window }, 0.0, ink::RED);
        let margin = (window.width * 0.04).clamp(GAP, 48.0).round();
        let footer = Rect::new(window.x + margin, window.bottom() - LINE - GAP, window.width - 2.0 * margin, LINE);
        let body = Rect::new(footer.x, window.y + margin, footer.width, footer.y - GAP - window.y - margin);

        let rows = self.rows(body.columns());
        self.scroll = self.scroll.min(rows.len().saturating_sub(body.rows()));
        for (index, row) in rows.iter().skip(self.scroll).take(body.rows()).enumerate() {
            let line = Rect::new(body.x, body.y + index as f32 * LINE, body.width, LINE);
            if let Some(background) = row.background {
                sketch.fill(line, 0.0, background);
            }
            sketch.spans(line, &row.spans);
        }
        if rows.len() > body.rows() {
            let row_height = body.height / rows.len() as f32;
            let (top, height) = (self.scroll as f32 * row_height, body.rows() as f32 * row_height);
            sketch.fill(Rect::new(window.right() - 8.0, body.y + top, 4.0, height), 2.0, ink::DIM);
        }

        let mut hints = vec![("Save a fix to carry on.".to_owned(), ink::TEXT)];
        for (key, does) in [("F2", "console"), ("F5", "restart"), ("F7", "try again"), ("Shift+F7", "go back")] {
            hints.extend([(format!("   {key} "), ink::AMBER), (does.to_owned(), ink::DIM)]);
        }
        sketch.spans(footer, &hints);
    }

    fn rows(&self, columns: usize) -> Vec<Row> {
        let Failure { message, place, source, failing_line, traceback, locals } = &self.failure;
        let mut heading = Row::plain("Error", ink::RED);
        if !place.is_empty() {
            heading.spans.extend([(" in ".to_owned(), ink::DIM), (place.clone(), ink::BLUE)]);
        }
        let mut rows = vec![heading, Row::default()];
        rows.extend(wrap(message, columns).into_iter().map(|line| Row::plain(line, ink::TEXT)));

        if let Some((last, _)) = source.last() {
            rows.push(Row::default());
            let digits = last.to_string().len();
            for (number, text) in source {
                let (pointer, ink, background) =
                    if number == failing_line { ('▶', ink::RED, ink::DARK_RED) } else { (' ', ink::DIM, ink::WELL) };
                let mut spans = vec![(format!(" {pointer} {number:digits$}  "), ink)];
                spans.extend(highlight(&text.replace('\t', "    ")));
                rows.push(Row { spans, background: Some(background) });
            }
        }
        if !locals.is_empty() {
            rows.extend([Row::default(), Row::plain("Locals", ink::AMBER)]);
            let width = locals.iter().map(|(name, _)| name.chars().count()).max().unwrap_or(0).min(24);
            for (name, value) in locals {
                for (index, line) in wrap(value, columns.saturating_sub(width + 5)).into_iter().take(4).enumerate() {
                    let label = if index == 0 { format!("  {name:width$} = ") } else { " ".repeat(width + 5) };
                    rows.push(Row { spans: vec![(label, ink::BLUE), (line, ink::TEXT)], background: None });
                }
            }
        }
        if !traceback.is_empty() {
            rows.extend([Row::default(), Row::plain("Traceback", ink::AMBER)]);
            for call in traceback {
                let (place, function) = (format!("  {}:{}:", call.file, call.line), format!(" in {}", call.function));
                let spans = vec![(place, ink::BLUE), (function, ink::TEXT)];
                rows.push(Row { spans, background: None });
            }
        }
        rows
    }
}

/// Colours one line of Lua. It sees no other line, so the inside of a long string or comment looks like code.
fn highlight(line: &str) -> Vec<(String, Ink)> {
    let mut spans = Vec::new();
    let mut rest = line;
    while let Some(first) = rest.chars().next() {
        let word = &rest[..rest.find(|c| !is_word(c)).unwrap_or(rest.len())];
        let (length, ink) = match first {
            '-' if rest.starts_with("--") => (rest.len(), ink::DIM),
            '"' | '\'' => (quoted_length(rest.as_bytes()), ink::GREEN),
            '0'..='9' => (word.len(), ink::AMBER),
            _ if KEYWORDS.contains(&word) => (word.len(), ink::VIOLET),
            _ => (word.len().max(first.len_utf8()), ink::TEXT),
        };
        spans.push((rest[..length].to_owned(), ink));
        rest = &rest[length..];
    }
    spans
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::engine::error::StackFrame;

    fn page() -> ErrorPage {
        ErrorPage::new(Failure {
            message: "attempt to index a nil value".into(),
            place: "main.lua:2".into(),
            source: vec![(1, "secret()".into()), (2, "hero.x = 1".into())],
            failing_line: 2,
            traceback: vec![StackFrame { file: "main.lua".into(), line: 2, function: "function 'draw'".into() }],
            locals: vec![("speed".into(), "42".into())],
        })
    }

    #[test]
    fn the_author_sees_source_locals_and_traceback() {
        let mut sketch = Sketch::default();
        page().sketch(&mut sketch, Rect::new(0.0, 0.0, 800.0, 600.0));
        let shown = sketch.texts().concat();
        for part in ["attempt to index a nil value", "▶ 2  hero.x", "secret()", "speed = 42", "in function 'draw'"] {
            assert!(shown.contains(part), "{part} in {shown}");
        }
    }

    #[test]
    fn a_small_window_scrolls_to_the_last_row() {
        let (mut page, mut sketch) = (page(), Sketch::default());
        page.scroll_by(-1000);
        page.sketch(&mut sketch, Rect::new(0.0, 0.0, 400.0, 120.0));
        assert!(sketch.texts().contains(&" in function 'draw'"));
    }

    #[test]
    fn dashes_in_a_string_are_not_a_comment() {
        let spans = highlight(r#"if "é\"--" --x"#);
        let inks: Vec<_> = spans.iter().filter(|(text, _)| text != " ").map(|(text, ink)| (&**text, *ink)).collect();
        assert_eq!(inks, [("if", ink::VIOLET), (r#""é\"--""#, ink::GREEN), ("--x", ink::DIM)]);
    }
}
