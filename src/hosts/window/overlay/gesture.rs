//! The keyboard and the mouse, as an overlay is offered them.

#[derive(Clone, Debug, PartialEq)]
pub enum Gesture {
    /// It is a `repeat` if the key is being held down.
    Stroke {
        stroke: Stroke,
        repeat: bool,
    },
    /// The mouse has moved here, in points. The game is told too.
    Point(f32, f32),
    Press {
        primary: bool,
    },
    /// A mouse button has come up, or the focus has come or gone. The game is told too.
    Release,
    /// The wheel has turned this many notches up.
    Scroll(f32),
}

/// A key press as an overlay understands it.
#[derive(Clone, Debug, PartialEq)]
pub enum Stroke {
    Function(u8),
    ShiftFunction(u8),
    Edit(Edit),
    Enter,
    Escape,
    Tab,
    Up,
    Down,
    PageUp,
    PageDown,
    Clear,
    Other,
}

/// Something done to a line of text.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Edit {
    Insert(String),
    Backspace,
    Delete,
    DeleteWord,
    DeleteToStart,
    DeleteToEnd,
    Left,
    Right,
    WordLeft,
    WordRight,
    Home,
    End,
}
