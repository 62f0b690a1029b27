//! What passes between the window's thread and the game's.
//!
//! Commands go to the game and reports come back, both in order. Frames go by a slot that holds only the newest, so a
//! slow display drops frames and never slows the game or piles up memory.

use std::path::PathBuf;
use std::sync::mpsc::{Receiver, Sender, channel};
use std::sync::{Arc, Condvar, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use super::Outcome;
use super::layout::Size;
use crate::engine::api::parameter::Parameter;
use crate::engine::game::Game;
use crate::engine::input::Event;
use crate::engine::render::Picture;

/// How many messages the console keeps.
pub const LOG_LINES: usize = 1000;
/// Longer messages are cut, so that a script cannot make the window wrap megabytes of text.
const MESSAGE_BYTES: usize = 16 * 1024;

/// Something asked of the game's thread.
#[derive(Debug, PartialEq)]
pub enum Command {
    Input(Event),
    Evaluate(String, Origin),
    /// Asks for the names that start with this dotted name.
    Complete(String),
    FilesChanged(Vec<PathBuf>),
    Reload,
    TogglePause,
    Step,
    Restart,
    Replay,
    Screenshot,
    /// The window does this itself, so that it works in a stuck game.
    ToggleFullscreen,
    FullscreenIs(bool),
    ShowParameters(bool),
    Quit,
}

/// Which console a line came from, and so where its answer goes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Origin {
    Window,
    Terminal,
}

/// Something for the overlays to show.
pub enum Report {
    Paused(bool),
    Failure(Option<Failure>),
    /// Why the last save was not applied, or that one has been since.
    Banner(Option<String>),
    Notice(Message),
    /// New lines for the console, which is emptied first if the game has `cleared` it.
    Log {
        cleared: bool,
        messages: Vec<Message>,
    },
    Completions(String, Vec<String>),
    Parameters(Vec<Parameter>),
    PanelShown(bool),
    Tests(Vec<Message>),
}

/// Something for the window's thread to know.
pub enum News {
    Report(Report),
    Looks(Looks),
    /// Ctrl-C, or another signal to end.
    Interrupted,
    Ended(Outcome),
}

/// What a game says about its window, in `game.toml` and through `viewer`.
#[derive(Clone, PartialEq)]
pub struct Looks {
    pub title: String,
    pub size: Size,
    pub fps: u32,
    pub pixel_art: bool,
    pub fullscreen: bool,
    pub cursor_visible: bool,
}

impl Looks {
    pub fn of(game: &Game) -> Self {
        let (project, viewer) = (game.runtime().project(), game.viewer());
        Self {
            title: project.title().replace(char::is_control, " "),
            size: game.runtime().settings().size,
            fps: game.fps(),
            pixel_art: project.config.pixel_art,
            fullscreen: viewer.fullscreen,
            cursor_visible: viewer.cursor_visible,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Tone {
    Plain,
    /// What the user typed.
    Echo,
    /// What the user might type.
    Offer,
    Good,
    Warning,
    Error,
}

/// Text for the console, a notice or the list of tests.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Message {
    pub tone: Tone,
    pub text: String,
}

impl Message {
    pub fn new(tone: Tone, text: impl AsRef<str>) -> Self {
        Self { tone, text: bounded(text.as_ref()) }
    }
}

/// As much of `text` as the window will show.
pub fn bounded(text: &str) -> String {
    let kept = &text[..text.floor_char_boundary(MESSAGE_BYTES)];
    if kept.len() < text.len() { format!("{kept}…") } else { kept.to_owned() }
}

/// What the error screen shows.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Failure {
    pub message: String,
    /// `file:line`, if the error has one.
    pub place: String,
    /// The lines around the failing one, with their numbers.
    pub source: Vec<(usize, String)>,
    pub failing_line: usize,
    pub traceback: Vec<String>,
    pub locals: Vec<(String, String)>,
    /// For a player: where the log of the error is.
    pub advice: String,
}

/// A picture of the game, and what it cost to make.
pub struct Frame {
    pub picture: Picture,
    pub script_time: Duration,
    pub lua_bytes: usize,
}

#[derive(Default)]
struct Slot {
    frame: Mutex<Option<Frame>>,
    emptied: Condvar,
}

impl Slot {
    fn lock(&self) -> MutexGuard<'_, Option<Frame>> {
        self.frame.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

/// The way to the window's thread.
#[derive(Clone)]
pub struct ToWindow {
    news: Sender<News>,
    slot: Arc<Slot>,
    wake: Arc<dyn Fn() + Send + Sync>,
}

/// The window's end of a `ToWindow`.
pub struct Inbox {
    news: Receiver<News>,
    slot: Arc<Slot>,
}

/// Makes both ends. `wake` is called after anything is sent.
pub fn to_window(wake: impl Fn() + Send + Sync + 'static) -> (ToWindow, Inbox) {
    let ((sender, receiver), slot) = (channel(), Arc::<Slot>::default());
    (ToWindow { news: sender, slot: slot.clone(), wake: Arc::new(wake) }, Inbox { news: receiver, slot })
}

impl ToWindow {
    pub fn send(&self, news: News) {
        // A window that has closed needs no news.
        if self.news.send(news).is_ok() {
            (self.wake)();
        }
    }

    pub fn report(&self, report: Report) {
        self.send(News::Report(report));
    }

    /// Offers a frame, in place of any that the window has not taken.
    pub fn show(&self, frame: Frame) {
        let dropped = self.slot.lock().replace(frame);
        if dropped.is_none() {
            (self.wake)();
        }
    }

    /// Waits for the window to take the last frame, and says whether it did within `timeout`.
    pub fn frame_taken(&self, timeout: Duration) -> bool {
        let waited = self.slot.emptied.wait_timeout_while(self.slot.lock(), timeout, |frame| frame.is_some());
        waited.unwrap_or_else(PoisonError::into_inner).0.is_none()
    }
}

impl Inbox {
    pub fn next(&self) -> Option<News> {
        self.news.try_recv().ok()
    }

    pub fn next_within(&self, timeout: Duration) -> Option<News> {
        self.news.recv_timeout(timeout).ok()
    }

    pub fn has_frame(&self) -> bool {
        self.slot.lock().is_some()
    }

    pub fn take_frame(&self) -> Option<Frame> {
        let frame = self.slot.lock().take();
        self.slot.emptied.notify_one();
        frame
    }
}
