//! Printing a run as it goes.
//!
//! A terminal gets a line of progress, and each failure at once. Anything else gets the same text on every run: the
//! outcomes of a unit wait until the units before it have ended.

use std::collections::BTreeSet;
use std::io::{IsTerminal, Write};
use std::time::{Duration, Instant};

use crate::engine::project::{GamePath, Project};
use crate::hosts::desktop::DESKTOP;
use crate::tools::testing::{self, News, Options, Outcome, Results, Totals, Unit, Verdict};

const REDRAW: Duration = Duration::from_millis(80);
const ERASE_LINE: &str = "\r\x1b[K";
/// Between these a terminal cuts a long line short, so that it is still one line to erase.
const NO_WRAP: [&str; 2] = ["\x1b[?7l", "\x1b[?7h"];

#[derive(Clone, Copy, Default)]
pub struct Extras<'a> {
    pub verbose: bool,
    /// How many of the slowest tests to name.
    pub slowest: usize,
    /// Units of an earlier run that still hold, whose coverage counts too.
    pub standing: &'a [&'a Unit],
}

/// Prints each failure, and then the closing line unless there were no tests.
pub fn run_and_print(project: &Project, options: &Options, specs: &[Option<GamePath>], extras: Extras) -> Vec<Unit> {
    let mut printer = Printer::new(specs, extras.verbose);
    let units = testing::run_units(project, options, DESKTOP, specs, |news| printer.hear(news));
    let (totals, mut text) = (printer.totals, String::new());
    if totals.count() > 0 {
        if options.coverage {
            text += &Results::of(units.iter().chain(extras.standing.iter().copied())).coverage.table();
        }
        text += &slowest(&units, extras.slowest);
        text += &format!("{} in {:.2}s\n", printer.painted_totals(), printer.started.elapsed().as_secs_f64());
    }
    printer.print(&text);
    units
}

fn slowest(units: &[Unit], count: usize) -> String {
    let outcomes = units.iter().flat_map(|unit| &unit.suite.outcomes);
    let mut outcomes: Vec<&Outcome> = outcomes.filter(|outcome| !matches!(outcome.verdict, Verdict::Ignored)).collect();
    outcomes.sort_by_key(|outcome| std::cmp::Reverse(outcome.time));
    let line = |outcome: &&Outcome| format!("{:>8.3}s  {}\n", outcome.time.as_secs_f64(), outcome.placed_title());
    let lines: String = outcomes.iter().take(count).map(line).collect();
    if lines.is_empty() { lines } else { format!("Slowest tests:\n{lines}\n") }
}

struct Printer<'a> {
    specs: &'a [Option<GamePath>],
    verbose: bool,
    is_live: bool,
    colored: bool,
    started: Instant,
    totals: Totals,
    /// For each unit, the text that waits for its turn.
    waiting: Vec<String>,
    running: BTreeSet<usize>,
    ended: BTreeSet<usize>,
    /// The first unit that has not ended.
    turn: usize,
    /// When the line of progress was drawn, if it is on the screen.
    drawn: Option<Instant>,
}

impl<'a> Printer<'a> {
    fn new(specs: &'a [Option<GamePath>], verbose: bool) -> Self {
        let is_terminal = std::io::stdout().is_terminal();
        Printer {
            specs,
            verbose,
            is_live: is_terminal && std::env::var_os("TERM").is_none_or(|kind| kind != "dumb"),
            colored: is_terminal && std::env::var_os("NO_COLOR").is_none_or(|value| value.is_empty()),
            started: Instant::now(),
            totals: Totals::default(),
            waiting: vec![String::new(); specs.len()],
            running: BTreeSet::new(),
            ended: BTreeSet::new(),
            turn: 0,
            drawn: None,
        }
    }

    fn hear(&mut self, news: News) {
        let mut text = String::new();
        match news {
            News::Began(unit) => _ = self.running.insert(unit),
            News::Ended(unit) => _ = (self.running.remove(&unit), self.ended.insert(unit)),
            News::Tested(unit, outcome) => {
                self.totals.add(&outcome);
                match (outcome.failure(self.colored), &outcome.verdict) {
                    (Some(report), _) if self.is_live => text = report + "\n",
                    (Some(report), _) => self.waiting[unit] += &(report + "\n"),
                    _ if !self.verbose => {}
                    (_, Verdict::Ignored) => self.waiting[unit] += &format!("skip {} (ignored)\n", outcome.title()),
                    _ => self.waiting[unit] += &format!("ok   {}\n", outcome.title()),
                }
            }
            News::Nothing => {}
        }
        while let Some(waiting) = self.waiting.get_mut(self.turn) {
            text += &std::mem::take(waiting);
            if !self.ended.contains(&self.turn) {
                break;
            }
            self.turn += 1;
        }
        if !text.is_empty() {
            self.print(&text);
        }
        if self.is_live && self.drawn.is_none_or(|drawn| drawn.elapsed() >= REDRAW) {
            self.print(&format!("{}{}{}", NO_WRAP[0], self.progress(), NO_WRAP[1]));
            self.drawn = Some(Instant::now());
        }
    }

    fn progress(&self) -> String {
        let files = |units: &mut dyn Iterator<Item = usize>| units.filter(|unit| self.specs[*unit].is_some()).count();
        let (ended, all) = (files(&mut self.ended.iter().copied()), files(&mut (0..self.specs.len())));
        let names: Vec<String> =
            self.running.iter().map(|unit| testing::unit_name(self.specs[*unit].as_ref())).collect();
        let (names, seconds) = (names.join(", ").replace(char::is_control, " "), self.started.elapsed().as_secs());
        format!("{ended}/{all} files, {}, {seconds}s  {names}", self.painted_totals())
    }

    fn painted_totals(&self) -> String {
        let color = if self.totals.failed > 0 { "\x1b[31m" } else { "\x1b[32m" };
        if self.colored { format!("{color}{}\x1b[0m", self.totals) } else { self.totals.to_string() }
    }

    /// In place of the line of progress.
    fn print(&mut self, text: &str) {
        let text = format!("{}{text}", if self.drawn.take().is_some() { ERASE_LINE } else { "" });
        // A reader that has gone, as with `| head`, must not change the exit status.
        let mut out = std::io::stdout().lock();
        let _ = out.write_all(text.as_bytes()).and_then(|()| out.flush());
    }
}
