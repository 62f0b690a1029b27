//! How one test ended, and how that reads.

use std::fmt::{self, Write};
use std::time::Duration;

use crate::engine::error::ScriptError;

#[derive(Clone, Debug)]
pub struct Outcome {
    /// The names of the `describe`s around the test.
    pub feature: String,
    pub name: String,
    pub file: Option<String>,
    pub line: Option<u32>,
    /// The spec file that ran it.
    pub spec: Option<String>,
    pub verdict: Verdict,
    /// What a failed test printed.
    pub output: String,
    pub time: Duration,
}

#[derive(Clone, Debug)]
pub enum Verdict {
    Passed,
    Ignored,
    Failed(Vec<Problem>),
}

/// A failed expectation, or an error.
#[derive(Clone, Debug)]
pub struct Problem {
    pub file: Option<String>,
    pub line: Option<u32>,
    pub message: String,
    /// The values compared, or the traceback.
    pub detail: String,
    pub is_error: bool,
}

impl From<ScriptError> for Problem {
    fn from(mut error: ScriptError) -> Problem {
        if error.misused_local.as_deref() == Some("_") {
            error.message += ": a local or loop variable called _ hides the test framework's, so rename it";
        }
        let frames = error.traceback.iter().map(|frame| format!("\n  {frame}")).collect::<String>();
        let detail = if frames.is_empty() { frames } else { format!("stack traceback:{frames}") };
        Problem { file: error.file, line: error.line, message: error.message, detail, is_error: true }
    }
}

fn place(file: &Option<String>, line: Option<u32>) -> Option<String> {
    file.as_ref().map(|file| line.map_or(file.clone(), |line| format!("{file}:{line}")))
}

fn indented(text: &str, indent: &str) -> String {
    text.lines().map(|line| format!("{indent}{line}\n")).collect()
}

impl Outcome {
    /// An error that belongs to no test.
    pub fn error(name: &str, error: ScriptError, output: String) -> Outcome {
        let verdict = Verdict::Failed(vec![error.into()]);
        Outcome {
            feature: String::new(),
            name: name.into(),
            file: None,
            line: None,
            spec: None,
            verdict,
            output,
            time: Duration::ZERO,
        }
    }

    pub fn title(&self) -> String {
        if self.feature.is_empty() { self.name.clone() } else { format!("{} / {}", self.feature, self.name) }
    }

    /// After the place where the test is declared.
    pub fn placed_title(&self) -> String {
        place(&self.file, self.line).map_or(self.title(), |place| format!("{place}: {}", self.title()))
    }

    /// The whole report of a failed test. It opens with the place of the first problem, for an editor to jump to.
    pub fn failure(&self, colored: bool) -> Option<String> {
        let Verdict::Failed(problems) = &self.verdict else { return None };
        let (red, bold, plain) = if colored { ("\x1b[1;31m", "\x1b[1m", "\x1b[0m") } else { ("", "", "") };
        let own_place = place(&self.file, self.line);
        let first_place = problems.first().and_then(|problem| place(&problem.file, problem.line)).or(own_place.clone());
        let prefix = first_place.as_ref().map_or(String::new(), |place| format!("{place}: "));
        let mut text = format!("{red}FAIL{plain} {prefix}{bold}{}{plain}\n", self.title());
        for (index, problem) in problems.iter().enumerate() {
            let later_place = place(&problem.file, problem.line).filter(|_| index > 0);
            let heading = later_place.map_or(problem.message.clone(), |place| format!("{place}: {}", problem.message));
            text += &indented(heading.trim_end(), "  ");
            text += &indented(&problem.detail, "    ");
        }
        if let Some(own_place) =
            own_place.filter(|_| problems.iter().all(|p| p.file.is_some() && p.file != self.file && !p.is_error))
        {
            let _ = writeln!(text, "  in the test at {own_place}");
        }
        if let Some(spec) = self.spec.as_ref().filter(|spec| !text.contains(*spec)) {
            let _ = writeln!(text, "  run by {spec}");
        }
        if !self.output.is_empty() {
            let _ = write!(text, "  output:\n{}", indented(&self.output, "    "));
        }
        Some(text)
    }

    /// A failed or ignored test on one line.
    pub fn one_line(&self) -> Option<String> {
        let problem = match &self.verdict {
            Verdict::Passed => return None,
            Verdict::Ignored => return Some(format!("IGNORED {}", self.title())),
            Verdict::Failed(problems) => problems.first()?,
        };
        let at = place(&problem.file, problem.line).or(place(&self.file, self.line)).unwrap_or_default();
        Some(format!("FAIL {at}: {}: {}", self.title(), problem.summary()))
    }
}

impl Problem {
    /// The message after its file and line.
    pub fn headline(&self) -> String {
        let message = self.message.strip_prefix("error: ").unwrap_or(&self.message);
        place(&self.file, self.line).map_or(message.into(), |place| format!("{place}: {message}"))
    }

    /// The gist, on one line.
    pub fn summary(&self) -> String {
        let detail = if self.is_error { "" } else { &self.detail };
        self.message.split_whitespace().chain(detail.split_whitespace()).take(40).collect::<Vec<_>>().join(" ")
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Totals {
    pub passed: usize,
    pub failed: usize,
    pub ignored: usize,
}

impl Totals {
    pub fn of<'a>(outcomes: impl IntoIterator<Item = &'a Outcome>) -> Totals {
        let mut totals = Totals::default();
        outcomes.into_iter().for_each(|outcome| totals.add(outcome));
        totals
    }

    pub fn add(&mut self, outcome: &Outcome) {
        *match outcome.verdict {
            Verdict::Passed => &mut self.passed,
            Verdict::Ignored => &mut self.ignored,
            Verdict::Failed(_) => &mut self.failed,
        } += 1;
    }

    pub fn count(self) -> usize {
        self.passed + self.failed + self.ignored
    }
}

impl fmt::Display for Totals {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{} passed, {} failed, {} ignored", self.passed, self.failed, self.ignored)
    }
}
