//! Keeps the overlay up to date with what it shows of the game: prints, parameters and test results.

use std::cell::RefCell;
use std::collections::VecDeque;
use std::rc::Rc;
use std::time::{Duration, Instant};

use super::messages::{LOG_LINES, Message, Report, Tone};
use super::report;
use crate::engine::api::parameter::{self, Parameter};
use crate::engine::game::Game;
use crate::hosts::session::Session;
use crate::tools::testing::api::tests;
use crate::tools::testing::{Outcome, Verdict};

/// Prints and watched values change on every frame, and each change repaints the overlay.
const REFRESH: Duration = Duration::from_millis(100);

/// What has been printed since the window last heard.
#[derive(Default)]
struct Printed {
    cleared: bool,
    lines: VecDeque<Message>,
}

impl Printed {
    fn add(&mut self, tone: Tone, text: &str) {
        if self.lines.len() == LOG_LINES {
            self.lines.pop_front();
        }
        self.lines.push_back(Message::new(tone, text.strip_suffix('\n').unwrap_or(text)));
    }
}

pub struct Mirror {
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
    pub fn new(game: &Game) -> Self {
        let printed = Rc::<RefCell<Printed>>::default();
        let heard = printed.clone();
        game.output().listen(move |written| match written {
            Some(written) => {
                heard.borrow_mut().add(if written.is_warning { Tone::Warning } else { Tone::Plain }, written.text)
            }
            None => *heard.borrow_mut() = Printed { cleared: true, lines: VecDeque::new() },
        });
        Self {
            printed,
            parameters: Vec::new(),
            game_wants_panel: true,
            panel_shown: true,
            change_pending: false,
            next_refresh: Instant::now(),
        }
    }

    /// Whether a running game has gone long enough without an update.
    pub fn is_due(&self) -> bool {
        Instant::now() >= self.next_refresh
    }

    /// Sends what has changed.
    pub fn update(&mut self, session: &mut Session) {
        let began = Instant::now();
        self.send_parameters(session);
        self.send_prints(session);
        send_tests(session);
        // Watches need a snapshot, which takes a while in a game with a large heap.
        self.next_refresh = Instant::now() + REFRESH.max(began.elapsed() * 20);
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

    pub fn show_parameters(&mut self, session: &mut Session, shown: bool) {
        self.panel_shown = shown;
        self.update(session);
    }

    fn send_parameters(&mut self, session: &mut Session) {
        let wanted = session.game.viewer().sidebar;
        if std::mem::replace(&mut self.game_wants_panel, wanted) != wanted {
            self.panel_shown = wanted;
            report(session, Report::PanelShown(wanted));
        }
        if !self.panel_shown || self.change_pending {
            return;
        }
        let parameters = parameter::list(session.game.runtime());
        if parameters != self.parameters {
            self.parameters.clone_from(&parameters);
            report(session, Report::Parameters(parameters));
        }
    }

    fn send_prints(&mut self, session: &mut Session) {
        let Printed { cleared, lines } = self.printed.take();
        if cleared || !lines.is_empty() {
            report(session, Report::Log { cleared, messages: lines.into() });
        }
    }
}

/// Lists the failed and ignored tests, if `_.execute()` has run since the last call.
fn send_tests(session: &mut Session) {
    let tests = tests(session.game.runtime());
    if !std::mem::take(&mut tests.borrow_mut().executed) {
        return;
    }
    let message = |outcome: &Outcome| {
        let tone = if matches!(outcome.verdict, Verdict::Ignored) { Tone::Warning } else { Tone::Error };
        Some(Message::new(tone, outcome.one_line()?))
    };
    let results = tests.borrow().outcomes.iter().filter_map(message).take(LOG_LINES).collect();
    report(session, Report::Tests(results));
}
