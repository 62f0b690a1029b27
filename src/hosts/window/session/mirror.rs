//! Keeps the window up to date with what it shows of the game: prints, parameters, test results and `viewer`.

use std::cell::RefCell;
use std::collections::VecDeque;
use std::rc::Rc;
use std::time::{Duration, Instant};

use crate::engine::api::parameter::{self, Parameter};
use crate::engine::api::testing;
use crate::engine::game::Game;
use crate::hosts::window::link::{LOG_LINES, Looks, Message, News, Report, ToWindow, Tone};

/// Prints and watched values change on every frame, and each change repaints the overlay.
const REFRESH: Duration = Duration::from_millis(100);

/// What has been printed since the window last heard.
#[derive(Default)]
struct Printed {
    cleared: bool,
    lines: VecDeque<Message>,
}

impl Printed {
    fn add(&mut self, text: Option<&str>) {
        let Some(text) = text else {
            return *self = Self { cleared: true, lines: VecDeque::new() };
        };
        if self.lines.len() == LOG_LINES {
            self.lines.pop_front();
        }
        let tone = if text.starts_with("warning: ") { Tone::Warning } else { Tone::Plain };
        self.lines.push_back(Message::new(tone, text.strip_suffix('\n').unwrap_or(text)));
    }
}

pub struct Mirror {
    window: ToWindow,
    developer: bool,
    looks: Looks,
    printed: Rc<RefCell<Printed>>,
    parameters: Vec<Parameter>,
    /// What the game last asked for, and what it or the user last chose.
    game_wants_panel: bool,
    panel_shown: bool,
    /// Whether a change from the panel is waiting for the next frame. Until then the game's values are the old ones.
    change_pending: bool,
    next_refresh: Instant,
}

impl Mirror {
    pub fn new(game: &Game, window: ToWindow, developer: bool) -> Self {
        let printed = Rc::<RefCell<Printed>>::default();
        if developer {
            let printed = printed.clone();
            game.output().listen(move |text| printed.borrow_mut().add(text));
        }
        Self {
            window,
            developer,
            looks: Looks::of(game),
            printed,
            parameters: Vec::new(),
            game_wants_panel: true,
            panel_shown: true,
            change_pending: false,
            next_refresh: Instant::now(),
        }
    }

    /// Sends what has changed. The text waits for the next refresh unless `at_once`.
    pub fn update(&mut self, game: &Game, at_once: bool) {
        let looks = Looks::of(game);
        if looks != self.looks {
            self.looks = looks.clone();
            self.window.send(News::Looks(looks));
        }
        let now = Instant::now();
        if self.developer && (at_once || now >= self.next_refresh) {
            self.send_parameters(game);
            self.send_prints();
            self.send_tests(game);
            self.next_refresh = Instant::now() + REFRESH;
        }
    }

    pub fn parameter_changed(&mut self) {
        self.change_pending = true;
    }

    pub fn frame_ran(&mut self) {
        // The panel shows a change before the game has it, so it is corrected even if the game's values stand still.
        if std::mem::take(&mut self.change_pending) {
            self.parameters.clear();
            self.next_refresh = Instant::now();
        }
    }

    pub fn show_parameters(&mut self, game: &Game, shown: bool) {
        self.panel_shown = shown;
        self.update(game, true);
    }

    /// Makes `viewer.fullscreen` true to the window, so that a menu that toggles it works after F11.
    pub fn follow_fullscreen(&mut self, game: &Game, fullscreen: bool) {
        if game.viewer().fullscreen != fullscreen {
            // A game may have replaced `viewer`'s metatable, and then it simply does not hear.
            let _ = game.guarded("viewer", |runtime| {
                let viewer: mlua::Table = runtime.builtins().raw_get("viewer")?;
                Ok(viewer.set("fullscreen", fullscreen)?)
            });
            self.looks.fullscreen = game.viewer().fullscreen;
        }
    }

    fn send_parameters(&mut self, game: &Game) {
        let wanted = game.viewer().sidebar;
        if std::mem::replace(&mut self.game_wants_panel, wanted) != wanted {
            self.panel_shown = wanted;
            self.window.report(Report::PanelShown(wanted));
        }
        if !self.panel_shown || self.change_pending {
            return;
        }
        let parameters = parameter::list(game.runtime());
        if parameters != self.parameters {
            self.parameters.clone_from(&parameters);
            self.window.report(Report::Parameters(parameters));
        }
    }

    fn send_tests(&self, game: &Game) {
        let Some(lines) = testing::take_report(game.runtime()) else { return };
        let tone = |line: &str| if line.starts_with("IGNORED") { Tone::Warning } else { Tone::Error };
        let results = lines.iter().take(LOG_LINES).map(|line| Message::new(tone(line), line));
        self.window.report(Report::Tests(results.collect()));
    }

    fn send_prints(&mut self) {
        let Printed { cleared, lines } = self.printed.take();
        if cleared || !lines.is_empty() {
            self.window.report(Report::Log { cleared, messages: lines.into() });
        }
    }
}
