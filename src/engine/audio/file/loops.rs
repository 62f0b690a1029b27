//! The loop that a file marks.

use std::ops::Range;

/// The first frame of a loop and the one after its last, where they are given.
#[derive(Clone, Copy, Default, PartialEq)]
pub struct Marks {
    pub start: Option<u64>,
    pub end: Option<u64>,
}

impl Marks {
    /// Reads the comments `LOOPSTART`, and `LOOPLENGTH` or `LOOPEND`, however they are capitalised and hyphenated.
    pub fn from_comments<'a>(comments: impl Iterator<Item = (&'a str, &'a str)>, rate: u32) -> Marks {
        let (mut marks, mut length) = (Marks::default(), None);
        for (key, value) in comments {
            let mark = match key.to_ascii_lowercase().replace(['_', '-'], "").as_str() {
                "loopstart" => &mut marks.start,
                "loopend" => &mut marks.end,
                "looplength" => &mut length,
                _ => continue,
            };
            // What cannot be read lies outside every sound, and so is reported.
            *mark = Some(frames(value.trim(), rate).unwrap_or(u64::MAX));
        }
        let from_length = length.filter(|length| *length > 0).map(|it| it.saturating_add(marks.start.unwrap_or(0)));
        Marks { end: from_length.or(marks.end.filter(|end| *end > 0)), ..marks }
    }

    /// The loop in a sound of this many frames, with `otherwise` for a mark that is not given. `None` if it is empty.
    pub fn within(self, frames: u64, otherwise: &Range<u64>) -> Option<Range<u64>> {
        let range = self.start.unwrap_or(otherwise.start)..self.end.unwrap_or(otherwise.end).min(frames);
        (!range.is_empty()).then_some(range)
    }
}

/// A whole number counts frames, and anything else is a time such as `1:02.5`.
fn frames(text: &str, rate: u32) -> Option<u64> {
    text.parse().ok().or_else(|| {
        let seconds = text.split(':').try_fold(0.0, |sum, part| Some(sum * 60.0 + part.parse::<f64>().ok()?))?;
        Some((seconds * f64::from(rate)).round() as u64)
    })
}
