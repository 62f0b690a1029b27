//! One line of editable text, as in the console and in a text parameter.

use crate::hosts::window::overlay::Edit;

/// The text, and a caret that is always on a character boundary.
#[derive(Default)]
pub struct Field {
    text: String,
    caret: usize,
}

impl Field {
    /// A field with the caret after `text`.
    pub fn new(text: &str) -> Self {
        Self { text: text.to_owned(), caret: text.len() }
    }

    pub fn text(&self) -> &str {
        &self.text
    }

    pub fn before_caret(&self) -> &str {
        &self.text[..self.caret]
    }

    pub fn apply(&mut self, edit: &Edit) {
        match edit {
            Edit::Insert(typed) => {
                let typed = typed.replace(char::is_control, "");
                self.text.insert_str(self.caret, &typed);
                self.caret += typed.len();
            }
            Edit::Backspace => self.delete_to(self.previous_character()),
            Edit::Delete => self.delete_to(self.next_character()),
            Edit::DeleteWord => self.delete_to(self.previous_word()),
            Edit::DeleteToStart => self.delete_to(0),
            Edit::DeleteToEnd => self.delete_to(self.text.len()),
            Edit::Left => self.caret = self.previous_character(),
            Edit::Right => self.caret = self.next_character(),
            Edit::WordLeft => self.caret = self.previous_word(),
            Edit::WordRight => self.caret = self.next_word(),
            Edit::Home => self.caret = 0,
            Edit::End => self.caret = self.text.len(),
        }
    }

    /// The part that shows in `columns` characters, scrolled to keep the caret in view, and the caret's column in it.
    pub fn view(&self, columns: usize) -> (String, usize) {
        let caret = self.before_caret().chars().count();
        let hidden = (caret + 1).saturating_sub(columns.max(1));
        (self.text.chars().skip(hidden).take(columns).collect(), caret - hidden)
    }

    fn delete_to(&mut self, position: usize) {
        let (start, end) = (position.min(self.caret), position.max(self.caret));
        self.text.replace_range(start..end, "");
        self.caret = start;
    }

    fn previous_character(&self) -> usize {
        self.caret - self.before_caret().chars().next_back().map_or(0, char::len_utf8)
    }

    fn next_character(&self) -> usize {
        self.caret + self.text[self.caret..].chars().next().map_or(0, char::len_utf8)
    }

    fn previous_word(&self) -> usize {
        self.before_caret().trim_end_matches(|c| !is_word(c)).trim_end_matches(is_word).len()
    }

    fn next_word(&self) -> usize {
        self.text.len() - self.text[self.caret..].trim_start_matches(|c| !is_word(c)).trim_start_matches(is_word).len()
    }
}

/// Whether a character can be part of a name.
pub fn is_word(character: char) -> bool {
    character.is_alphanumeric() || character == '_'
}

#[cfg(test)]
mod tests {
    use super::*;

    fn edited(text: &str, edits: &[Edit]) -> String {
        let mut field = Field::new(text);
        edits.iter().for_each(|edit| field.apply(edit));
        field.apply(&Edit::Insert("|".into()));
        field.text
    }

    #[test]
    fn the_caret_moves_by_characters_not_bytes() {
        assert_eq!(edited("naïve é", &[Edit::Left, Edit::Backspace]), "naïve|é");
        assert_eq!(edited("éé", &[Edit::Home, Edit::Right, Edit::Delete]), "é|");
    }

    #[test]
    fn editing_stops_at_the_ends() {
        assert_eq!(edited("", &[Edit::Left, Edit::Backspace, Edit::Delete, Edit::Right, Edit::DeleteWord]), "|");
    }

    #[test]
    fn words_are_names() {
        assert_eq!(edited("player.max_hp ", &[Edit::DeleteWord]), "player.|");
        assert_eq!(edited("a.bc = 1", &[Edit::Home, Edit::WordRight, Edit::WordRight, Edit::DeleteToEnd]), "a.bc|");
        assert_eq!(edited("a.bc", &[Edit::WordLeft, Edit::DeleteToStart]), "|bc");
    }

    #[test]
    fn control_characters_are_not_typed() {
        assert_eq!(edited("", &[Edit::Insert("a\u{1b}\rb".into())]), "ab|");
    }

    #[test]
    fn a_long_line_scrolls_to_the_caret() {
        let mut field = Field::new("abcdefgh");
        assert_eq!(field.view(4), ("fgh".into(), 3));
        field.apply(&Edit::Home);
        assert_eq!(field.view(4), ("abcd".into(), 0));
    }
}
