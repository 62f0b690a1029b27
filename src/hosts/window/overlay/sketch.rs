//! What the overlays look like, as plain data: boxes and monospaced text, in points from the window's top left.
//!
//! A sketch is cheap to make and to compare, so it is made on every redraw and painted only when it differs.

pub const FONT_SIZE: f32 = 13.0;
/// The advance of every character in DejaVu Sans Mono.
pub const COLUMN: f32 = FONT_SIZE * 1233.0 / 2048.0;
pub const LINE: f32 = 19.0;
/// The space between a card and the window's edge, and between a card's edge and its content.
pub const GAP: f32 = 12.0;

/// Longer messages are cut, so that a script cannot make the window wrap megabytes of text.
const MESSAGE_BYTES: usize = 16 * 1024;

/// Red, green, blue and alpha, not premultiplied.
pub type Ink = [u8; 4];

/// The palette.
pub mod ink {
    use super::Ink;

    pub const CARD: Ink = [22, 24, 32, 244];
    pub const EDGE: Ink = [58, 62, 80, 255];
    pub const TEXT: Ink = [226, 229, 238, 255];
    pub const DIM: Ink = [142, 149, 170, 255];
    pub const AMBER: Ink = [255, 190, 92, 255];
    /// Dark enough to read over any game, which still shows faintly.
    pub const VEIL: Ink = [18, 19, 26, 246];
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Rect {
    pub x: f32,
    pub y: f32,
    pub width: f32,
    pub height: f32,
}

impl Rect {
    pub fn new(x: f32, y: f32, width: f32, height: f32) -> Self {
        Self { x, y, width: width.max(0.0), height: height.max(0.0) }
    }

    pub fn right(self) -> f32 {
        self.x + self.width
    }

    pub fn bottom(self) -> f32 {
        self.y + self.height
    }

    pub fn inset(self, by: f32) -> Self {
        Self::new(self.x + by, self.y + by, self.width - 2.0 * by, self.height - 2.0 * by)
    }

    /// A rectangle of the given size in the middle of this one.
    pub fn centred(self, width: f32, height: f32) -> Self {
        Self::new(self.x + (self.width - width) / 2.0, self.y + (self.height - height) / 2.0, width, height)
    }

    pub fn contains(self, (x, y): (f32, f32)) -> bool {
        (self.x..self.right()).contains(&x) && (self.y..self.bottom()).contains(&y)
    }

    /// How many characters fit across; never zero, so that wrapping always advances.
    pub fn columns(self) -> usize {
        ((self.width / COLUMN + 0.01) as usize).max(1)
    }

    /// How many lines of text fit.
    pub fn rows(self) -> usize {
        (self.height / LINE) as usize
    }
}

/// One thing to paint.
#[derive(Clone, Debug, PartialEq)]
pub enum Mark {
    Box {
        rect: Rect,
        radius: f32,
        ink: Ink,
    },
    /// `y` is the top of a line that is `LINE` high.
    Text {
        x: f32,
        y: f32,
        text: String,
        ink: Ink,
    },
}

/// Marks from back to front.
#[derive(Default)]
pub struct Sketch {
    pub marks: Vec<Mark>,
}

impl Sketch {
    pub fn fill(&mut self, rect: Rect, radius: f32, ink: Ink) {
        self.marks.push(Mark::Box { rect, radius, ink });
    }

    /// A rounded box with a thin border.
    pub fn framed(&mut self, rect: Rect, radius: f32, edge: Ink, ink: Ink) {
        self.fill(rect, radius, edge);
        self.fill(rect.inset(1.0), radius - 1.0, ink);
    }

    /// The background that the floating overlays share.
    pub fn card(&mut self, rect: Rect) {
        self.framed(rect, 7.0, ink::EDGE, ink::CARD);
    }

    pub fn text(&mut self, x: f32, y: f32, text: &str, ink: Ink) {
        if !text.trim().is_empty() {
            self.marks.push(Mark::Text { x, y, text: text.to_owned(), ink });
        }
    }

    /// Lines of text, one under another.
    pub fn lines(&mut self, x: f32, y: f32, lines: &[String], ink: Ink) {
        for (index, line) in lines.iter().enumerate() {
            self.text(x, y + index as f32 * LINE, line, ink);
        }
    }

    /// One line of text in the middle of `rect`.
    pub fn text_within(&mut self, rect: Rect, text: &str, ink: Ink) {
        let text = shorten(text, rect.columns());
        let place = rect.centred(width_of(&text), LINE);
        self.text(place.x, place.y, &text, ink);
    }
}

#[cfg(test)]
impl Sketch {
    pub fn texts(&self) -> Vec<&str> {
        self.marks
            .iter()
            .filter_map(|mark| if let Mark::Text { text, .. } = mark { Some(&**text) } else { None })
            .collect()
    }
}

/// As much of `text` as the window will show.
pub fn bounded(text: &str) -> String {
    let kept = &text[..text.floor_char_boundary(MESSAGE_BYTES)];
    if kept.len() < text.len() { format!("{kept}…") } else { kept.to_owned() }
}

pub fn width_of(text: &str) -> f32 {
    text.chars().count() as f32 * COLUMN
}

/// At most `columns` characters of `text` on one line, ending in an ellipsis if some were left out.
pub fn shorten(text: &str, columns: usize) -> String {
    let mut shown: Vec<char> = text.chars().take(columns + 1).map(printable).collect();
    if shown.len() > columns {
        shown.truncate(columns);
        if let Some(last) = shown.last_mut() {
            *last = '…';
        }
    }
    shown.into_iter().collect()
}

/// Breaks `text` into lines of at most `columns` characters, at spaces where there are any.
pub fn wrap(text: &str, columns: usize) -> Vec<String> {
    let columns = columns.max(1);
    let mut lines = Vec::new();
    for paragraph in text.split('\n') {
        let characters: Vec<char> = paragraph.trim_end().replace('\t', "  ").chars().map(printable).collect();
        let mut rest = &characters[..];
        while rest.len() > columns {
            let space = rest[..=columns].iter().rposition(|c| *c == ' ').filter(|at| *at > columns / 2);
            lines.push(rest[..space.unwrap_or(columns)].iter().collect());
            rest = &rest[space.map_or(columns, |at| at + 1)..];
        }
        lines.push(rest.iter().collect());
    }
    lines
}

/// At most `count` lines, the last of which is `more` if some were left out.
pub fn at_most(count: usize, mut lines: Vec<String>, more: &str) -> Vec<String> {
    if lines.len() > count {
        lines.truncate(count - 1);
        lines.push(more.to_owned());
    }
    lines
}

fn printable(character: char) -> char {
    if character.is_control() { ' ' } else { character }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn text_wraps_at_spaces_or_else_anywhere() {
        assert_eq!(wrap("attempt to index nil", 10), ["attempt to", "index nil"]);
        assert_eq!(wrap("ééééé\n\n\tb", 3), ["ééé", "éé", "", "  b"]);
        assert_eq!(wrap("ab", 0), ["a", "b"]);
    }

    #[test]
    fn shortened_text_says_so() {
        assert_eq!(shorten("a\nb", 3), "a b");
        assert_eq!(shorten("abcd", 3), "ab…");
        assert_eq!(shorten("abcd", 0), "");
    }
}
