//! The developer's tools that float over the game, and which keys and clicks are theirs.
//!
//! Nothing here knows of winit or Lua: reports and strokes come in, and commands and a `Sketch` go out.

mod cards;
mod console;
mod error_page;
mod field;
mod paint;
mod panel;
mod sketch;
mod stats;
#[cfg(test)]
mod tests;

use std::time::Instant;

use self::cards::Notices;
use self::console::Console;
use self::error_page::ErrorPage;
pub use self::field::Edit;
pub use self::paint::{Layer, Painter};
use self::panel::Panel;
use self::sketch::{GAP, Ink, Rect, Sketch, Target, ink};
pub use self::stats::Sample;
use self::stats::Stats;
use super::link::{Command, Message, Report, Tone};
use crate::engine::input::Event;

/// A key press as the overlays understand it.
#[derive(Clone, Debug, PartialEq)]
pub enum Stroke {
    Function(u8),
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

/// An F-key of the engine's.
struct DeveloperKey {
    number: u8,
    does: &'static str,
    /// Whether holding it down does it again.
    repeats: bool,
    act: fn(&mut Overlay),
}

const fn key(number: u8, does: &'static str, act: fn(&mut Overlay)) -> DeveloperKey {
    DeveloperKey { number, does, repeats: false, act }
}

/// The one key that a shipped game has too.
const FULLSCREEN_KEY: u8 = 11;

const KEYS: &[DeveloperKey] = &[
    key(1, "Show or hide this list", |overlay| overlay.help = !overlay.help),
    key(2, "Console", |overlay| overlay.console.open = !overlay.console.open),
    key(3, "Frame times and memory", |overlay| overlay.stats.open = !overlay.stats.open),
    key(4, "Parameter panel", Overlay::toggle_panel),
    key(5, "Restart", |overlay| overlay.commands.push(Command::Restart)),
    key(6, "Restart and replay the input so far", |overlay| overlay.commands.push(Command::Replay)),
    key(7, "Pause or resume", |overlay| overlay.commands.push(Command::TogglePause)),
    DeveloperKey { repeats: true, ..key(8, "Step one frame", |overlay| overlay.commands.push(Command::Step)) },
    key(FULLSCREEN_KEY, "Fullscreen", |overlay| overlay.commands.push(Command::ToggleFullscreen)),
    key(12, "Screenshot", |overlay| overlay.commands.push(Command::Screenshot)),
];

pub struct Overlay {
    developer: bool,
    console: Console,
    panel: Panel,
    stats: Stats,
    notices: Notices,
    error: Option<ErrorPage>,
    banner: Option<String>,
    tests: Vec<Message>,
    help: bool,
    paused: bool,
    mouse: (f32, f32),
    /// Wheel movement that has not yet added up to a row.
    wheel: f32,
    /// What was last drawn, which is what the mouse points at.
    sketch: Sketch,
    commands: Vec<Command>,
}

impl Overlay {
    /// Without `developer` there is only the player's error message, notices and the fullscreen key.
    pub fn new(developer: bool, fps: f64) -> Self {
        Self {
            developer,
            console: Console::default(),
            panel: Panel::default(),
            stats: Stats::new(fps),
            notices: Notices::default(),
            error: None,
            banner: None,
            tests: Vec::new(),
            help: false,
            paused: false,
            mouse: (-1.0, -1.0),
            wheel: 0.0,
            sketch: Sketch::default(),
            commands: Vec::new(),
        }
    }

    /// What the overlays have asked of the game since the last call.
    pub fn take_commands(&mut self) -> Vec<Command> {
        std::mem::take(&mut self.commands)
    }

    pub fn report(&mut self, report: Report, now: Instant) {
        match report {
            Report::Paused(paused) => self.paused = paused,
            Report::Failure(failure) => self.error = failure.map(ErrorPage::new),
            Report::Banner(problem) => self.banner = problem,
            Report::Notice(message) => self.notices.add(message, now),
            Report::Log { cleared, messages } => {
                if cleared {
                    self.console.clear();
                }
                messages.into_iter().for_each(|message| self.console.append(message));
            }
            Report::PanelShown(shown) => self.panel.hidden = !shown,
            Report::Completions(prefix, names) => self.console.complete(&prefix, &names),
            Report::Parameters(parameters) => self.panel.update(parameters),
            Report::Tests(results) => self.tests = results,
        }
    }

    pub fn set_fps(&mut self, fps: f64) {
        self.stats.set_fps(fps);
    }

    pub fn record(&mut self, sample: Sample) {
        self.stats.record(sample);
    }

    /// Lets time pass.
    pub fn expire(&mut self, now: Instant) {
        self.notices.expire(now);
    }

    pub fn next_expiry(&self) -> Option<Instant> {
        self.notices.next_expiry()
    }

    /// Whether typing goes to an overlay.
    pub fn has_keyboard(&self) -> bool {
        self.console.open || self.panel.is_editing() || self.error.is_some()
    }

    /// Whether something on screen is worked with the mouse, which must then be visible.
    pub fn needs_cursor(&self) -> bool {
        self.has_keyboard() || self.paused || self.sketch.hit(self.mouse).is_some()
    }

    /// Offers a key press, and returns whether the overlays took it.
    pub fn stroke(&mut self, stroke: &Stroke, repeat: bool) -> bool {
        let offered = |key: &&DeveloperKey| self.developer || key.number == FULLSCREEN_KEY;
        if let Some(key) = KEYS.iter().filter(offered).find(|key| *stroke == Stroke::Function(key.number)) {
            if key.repeats || !repeat {
                self.panel.stop_editing();
                (key.act)(self);
            }
        } else if self.help && *stroke == Stroke::Escape {
            self.help = false;
        } else if self.panel.is_editing() {
            let change = self.panel.stroke(stroke);
            self.send(change);
        } else if self.console.open {
            self.commands.extend(self.console.stroke(stroke));
        } else if let Some(page) = &mut self.error {
            match stroke {
                Stroke::Up => page.scroll_by(1),
                Stroke::Down => page.scroll_by(-1),
                Stroke::PageUp => page.scroll_by(10),
                Stroke::PageDown => page.scroll_by(-10),
                Stroke::Escape if !self.developer && !repeat => self.commands.push(Command::Quit),
                _ => {}
            }
        } else {
            return false;
        }
        true
    }

    /// Follows the mouse, in points.
    pub fn point_at(&mut self, x: f32, y: f32) {
        self.mouse = (x, y);
        let change = self.panel.drag_to(x);
        self.send(change);
    }

    /// Offers a press of a mouse button, and returns whether the overlays took it. Only the primary one works them.
    pub fn press(&mut self, primary: bool) -> bool {
        self.panel.stop_editing();
        let Some((rect, target)) = self.sketch.hit(self.mouse) else { return false };
        match target {
            Target::Panel(control) if primary => {
                let change = self.panel.press(control, rect, self.mouse.0);
                self.send(change);
            }
            Target::Help => self.help = false,
            Target::Tests => self.tests.clear(),
            Target::Panel(_) | Target::Console | Target::ErrorPage => {}
        }
        true
    }

    pub fn release(&mut self) {
        self.panel.release();
    }

    /// Offers a turn of the wheel, and returns whether the overlays took it.
    pub fn scroll(&mut self, notches_up: f32) -> bool {
        let Some((_, target)) = self.sketch.hit(self.mouse) else { return false };
        self.wheel += 3.0 * notches_up;
        let rows = self.wheel.trunc() as isize;
        self.wheel = self.wheel.fract();
        match (target, &mut self.error) {
            (Target::Console, _) => self.console.scroll_by(rows),
            (Target::Panel(_), _) => self.panel.scroll_by(rows),
            (Target::ErrorPage, Some(page)) => page.scroll_by(rows),
            _ => {}
        }
        true
    }

    /// Lays everything out for a window of this size in points.
    pub fn sketch(&mut self, width: f32, height: f32) -> &Sketch {
        let (mut sketch, window) = (Sketch::default(), Rect::new(0.0, 0.0, width, height));
        if self.developer {
            self.sketch_tools(&mut sketch, window);
        } else if let Some(page) = &self.error {
            page.sketch_for_player(&mut sketch, window);
        } else {
            self.notices.sketch(&mut sketch, window.inset(GAP));
        }
        self.sketch = sketch;
        &self.sketch
    }

    fn sketch_tools(&mut self, sketch: &mut Sketch, window: Rect) {
        let mut free = self.console.sketch(sketch, window);
        if let Some(problem) = &self.banner {
            free = cards::banner(sketch, free, problem);
        }
        if let Some(page) = &mut self.error {
            page.sketch(sketch, free);
        } else {
            self.panel.sketch(sketch, free.inset(GAP), self.mouse);
            let below_stats = self.stats.sketch(sketch, free.inset(GAP));
            if !self.tests.is_empty() {
                cards::tests(sketch, below_stats, &self.tests);
            }
            if self.paused {
                cards::paused(sketch, free.inset(GAP));
            }
        }
        self.notices.sketch(sketch, free.inset(GAP));
        if self.help {
            cards::help(sketch, window);
        }
    }

    fn toggle_panel(&mut self) {
        if self.panel.is_empty() && !self.panel.hidden {
            let hint = "No parameters yet. Try parameter.number(\"Speed\", 0, 10)";
            return self.notices.add(Message::new(Tone::Plain, hint), Instant::now());
        }
        self.panel.hidden = !self.panel.hidden;
        self.commands.push(Command::ShowParameters(!self.panel.hidden));
    }

    fn send(&mut self, change: Option<Event>) {
        self.commands.extend(change.map(Command::Input));
    }
}

fn ink_for(tone: Tone) -> Ink {
    match tone {
        Tone::Plain => ink::TEXT,
        Tone::Echo => ink::DIM,
        Tone::Offer => ink::BLUE,
        Tone::Good => ink::GREEN,
        Tone::Warning => ink::AMBER,
        Tone::Error => ink::RED,
    }
}
