//! Deciding where a script stops, and answering the requests that need no stack.

use std::cell::{Cell, RefCell};
use std::ops::RangeInclusive;
use std::path::PathBuf;
use std::rc::Rc;
use std::sync::Arc;
use std::time::Duration;

use mlua::Lua;
use rustc_hash::FxHashMap;
use serde_json::{Value, json};

use super::breakpoints::{Breakpoints, real_path};
use super::client::{Client, Request};
use super::halt::{Halt, Resume};
use crate::engine::api::Runtime;
use crate::engine::game::Remote;
use crate::engine::project::Project;
use crate::engine::script::probe::{Attached, Probe};
use crate::engine::script::{Output, Stack, Watchdog};

/// The protocol's name for the one thread.
pub const THREAD: u32 = 1;

/// What the editor has chosen. It can be sent to the thread that will run the script.
pub struct Setup {
    breakpoints: Breakpoints,
    pub stops_on_errors: bool,
    pub stops_on_entry: bool,
    /// Whether it stops at all.
    pub is_on: bool,
    /// What the editor calls the first line of a file.
    pub(super) first_line: u32,
}

impl Default for Setup {
    fn default() -> Self {
        Setup {
            breakpoints: Breakpoints::default(),
            stops_on_errors: true,
            stops_on_entry: false,
            is_on: true,
            first_line: 1,
        }
    }
}

impl Setup {
    /// Answers a request that is the same whether or not anything is running.
    pub fn obey(&mut self, Request { command, arguments, .. }: &Request) -> Result<Value, String> {
        Ok(match command.as_str() {
            "initialize" => {
                self.first_line = (arguments["linesStartAt1"] != false).into();
                json!({
                    "supportsConfigurationDoneRequest": true, "supportsConditionalBreakpoints": true,
                    "supportsStepBack": true, "supportsSetVariable": true, "supportsEvaluateForHovers": true,
                    "supportsExceptionInfoRequest": true, "supportsTerminateRequest": true,
                    "exceptionBreakpointFilters": [{ "filter": "errors", "label": "Errors", "default": true }],
                })
            }
            "setBreakpoints" => self.breakpoints.set(arguments, self.first_line)?,
            "setExceptionBreakpoints" => {
                self.stops_on_errors = arguments["filters"].as_array().is_some_and(|filters| !filters.is_empty());
                json!({})
            }
            "threads" => json!({ "threads": [{ "id": THREAD, "name": "game" }] }),
            "configurationDone" | "disconnect" | "terminate" => json!({}),
            "stackTrace" | "scopes" | "variables" | "setVariable" | "evaluate" | "exceptionInfo" | "continue"
            | "next" | "stepIn" | "stepOut" | "stepBack" | "reverseContinue" | "pause" => {
                return Err(format!("'{command}' needs a script that is stopped"));
            }
            _ => return Err(format!("Sconce's debugger has no request '{command}'")),
        })
    }
}

/// The time that a frame has come to a line, counted from 1. A tag is one more than a file's index in `files`.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Spot {
    pub tag: u32,
    pub line: u32,
    pub time: u32,
}

/// What a script is running towards, besides its breakpoints.
#[derive(Clone, Copy, Default, PartialEq)]
pub(super) enum Goal {
    #[default]
    None,
    /// The next line with no more than so many calls under way, and the reason to give for it.
    Line(usize, &'static str),
    /// It passes over breakpoints on the way.
    Spot(Spot, &'static str),
    /// It stops nowhere: the frame is being left, or the editor has.
    End,
    /// It stops nowhere, but notes the breakpoints that come before this spot, and counts the times at its line.
    Scan(Option<Spot>),
}

/// What the frame that is running has done so far.
#[derive(Default)]
pub(super) struct Frame {
    pub times: FxHashMap<(u32, u32), u32>,
    /// The last breakpoint that it stopped at, or in a scan would have.
    pub last_hit: Option<Spot>,
    /// The error that it last stopped on, which may be raised again further out.
    last_error: Option<String>,
}

/// Where the editor has asked to go back from.
#[derive(Clone, Copy)]
pub(super) struct Retreat {
    pub by_a_frame: bool,
    pub from: Spot,
    /// Breakpoints before this one count as earlier. With none, all of the frame's do.
    pub before: Option<Spot>,
}

pub struct Debugger {
    pub(super) client: Arc<Client>,
    pub(super) setup: RefCell<Setup>,
    pub(super) watchdog: Watchdog,
    pub(super) output: Rc<Output>,
    project: Project,
    /// Only a game has one.
    remote: Option<Remote>,
    files: RefCell<Vec<(String, PathBuf)>>,
    pub(super) goal: Cell<Goal>,
    pub(super) frame: RefCell<Frame>,
    /// The line that is about to be halted at.
    here: Cell<Spot>,
    /// Whether Lua is running for the editor or for a tool, and not for the game.
    pub(super) is_aside: Cell<bool>,
    /// Whether a frame of a game's timeline is running.
    pub(super) can_go_back: Cell<bool>,
    pub(super) retreat: Cell<Option<Retreat>>,
    /// Whether the editor may have changed a value.
    pub(super) has_meddled: Cell<bool>,
    /// The requests that are waiting for the end of the frame.
    pub(super) deferred: RefCell<Vec<Request>>,
}

impl Debugger {
    /// Call it on the script's thread, before any of that runs. `wake` has the thread call [`Debugger::serve`] if it is idle.
    pub fn attach(
        client: Arc<Client>,
        setup: Setup,
        (runtime, remote): (&Runtime, Option<Remote>),
        wake: impl Fn() + Send + Sync + 'static,
    ) -> Attached<Debugger> {
        let goal = match (setup.is_on, setup.stops_on_entry) {
            (false, _) => Goal::End,
            (true, true) => Goal::Line(usize::MAX, "entry"),
            (true, false) => Goal::None,
        };
        let (watchdog, here) = (runtime.watchdog.clone(), Cell::new(Spot { tag: 0, line: 0, time: 0 }));
        let (files, frame, is_aside, can_go_back, retreat, has_meddled, deferred) = Default::default();
        #[rustfmt::skip]
        let debugger = Debugger {
            client: client.clone(), setup: RefCell::new(setup), watchdog: watchdog.clone(), output: runtime.output.clone(),
            project: runtime.project().clone(), goal: Cell::new(goal),
            remote, files, frame, here, is_aside, can_go_back, retreat, has_meddled, deferred,
        };
        let debugger = Attached::new(debugger, &watchdog);
        client.wake_with(move || {
            watchdog.watch_lines(true);
            wake();
        });
        debugger
    }

    /// Answers the requests that are waiting, for a script that is not stopped.
    pub(super) fn serve(&self) {
        while let Some(request) = self.client.next(Duration::ZERO) {
            match request.command.as_str() {
                "evaluate" if self.remote.is_some() => self.deferred.borrow_mut().push(request),
                "pause" => {
                    self.goal.update(|goal| if goal == Goal::None { Goal::Line(usize::MAX, "pause") } else { goal });
                    self.client.respond(&request, Ok(json!({})));
                }
                _ => self.obey(&request),
            }
        }
        self.watch();
    }

    pub(super) fn obey(&self, request: &Request) {
        let outcome = self.setup.borrow_mut().obey(request);
        self.client.respond(request, outcome);
        if matches!(request.command.as_str(), "disconnect" | "terminate") {
            self.setup.borrow_mut().is_on = false;
            self.goal.set(Goal::End);
            match &self.remote {
                Some(remote) => _ = remote.ask_to_close(),
                None => self.watchdog.stop(),
            }
        }
    }

    pub(super) fn is_over(&self) -> bool {
        !self.setup.borrow().is_on || self.remote.as_ref().is_some_and(Remote::is_closing)
    }

    /// Has lines watched as the goal and the breakpoints now need, which with neither is not at all.
    pub(super) fn watch(&self) {
        let has_breakpoints = !self.setup.borrow().breakpoints.is_empty();
        self.watchdog.watch_lines(self.goal.get() != Goal::End && (has_breakpoints || self.goal.get() != Goal::None));
        // A request may have come in between.
        if self.client.has_mail() {
            self.watchdog.watch_lines(true);
        }
    }

    pub(super) fn follow_edits(&self) {
        let (moved, first_line) = (self.setup.borrow_mut().breakpoints.follow_edits(), self.setup.borrow().first_line);
        for (id, line) in moved {
            let breakpoint = json!({ "id": id, "verified": true, "line": line + first_line - 1 });
            self.client.event("breakpoint", json!({ "reason": "changed", "breakpoint": breakpoint }));
            self.watch();
        }
    }

    /// Where the file that a chunk is named for is on the disk.
    pub(super) fn path_of(&self, file: &str) -> PathBuf {
        let Project { source, folder, dependencies, .. } = &self.project;
        let places = [
            file.strip_prefix("spec/").and(folder.as_ref()).map(|folder| folder.join(file)),
            file.strip_prefix("dependencies/")
                .zip(dependencies.as_ref().and_then(|it| it.location()))
                .map(|(file, top)| top.join(file)),
            source.location().map(|top| top.join(file)),
        ];
        places.into_iter().flatten().find(|path| path.is_file()).unwrap_or_else(|| file.into())
    }

    fn tag_of(&self, file: &str) -> u32 {
        let mut files = self.files.borrow_mut();
        let index = files.iter().position(|(name, _)| name == file).unwrap_or(files.len());
        if index == files.len() {
            files.push((file.into(), real_path(&self.path_of(file))));
        }
        index as u32 + 1
    }

    /// The id and the condition of the breakpoint on a line.
    fn breakpoint_at(&self, tag: u32, line: u32) -> Option<(u64, Option<String>)> {
        let (setup, files) = (self.setup.borrow(), self.files.borrow());
        let mut points = setup.breakpoints.of(&files[tag as usize - 1].1).iter();
        points.find(|point| point.line == line).map(|point| (point.id, point.condition.clone()))
    }

    /// The id of the breakpoint here, if its condition holds. One that fails counts as holding, and is reported.
    fn hit(&self, halt: &mut Halt, Spot { tag, line, .. }: Spot) -> Option<u64> {
        let (id, condition) = self.breakpoint_at(tag, line)?;
        let holds = condition.is_none_or(|condition| {
            let outcome = halt.holds(&condition);
            outcome.inspect_err(|error| {
                self.client.output("stderr", &format!("the condition {condition} fails: {error}\n"))
            }) != Ok(false)
        });
        holds.then_some(id)
    }

    fn is_unseen(&self) -> bool {
        self.is_aside.get() || self.output.is_muted.get() && !matches!(self.goal.get(), Goal::Scan(_))
    }

    fn stop(&self, halt: &mut Halt, event: Value, from: Spot, before: Option<Spot>) {
        let goal = match halt.wait(event) {
            _ if self.is_over() => Goal::End,
            Resume::Running => Goal::None,
            Resume::Stepping(depth) => Goal::Line(depth, "step"),
            Resume::Back { by_a_frame } => {
                // The frame runs to its end unseen, so that the timeline has all of its input.
                self.retreat.set(Some(Retreat { by_a_frame, from, before }));
                self.output.is_muted.set(true);
                Goal::End
            }
        };
        self.goal.set(goal);
        self.watch();
    }
}

impl Probe for Debugger {
    fn watches(&self, file: &str, lines: RangeInclusive<u32>) -> u32 {
        let (tag, setup) = (self.tag_of(file), self.setup.borrow());
        let is_wanted = match self.goal.get() {
            Goal::Line(..) => true,
            Goal::Spot(spot, _) | Goal::Scan(Some(spot)) => spot.tag == tag && lines.contains(&spot.line),
            Goal::None | Goal::End | Goal::Scan(None) => false,
        };
        let files = self.files.borrow();
        let has_breakpoint = setup.breakpoints.of(&files[tag as usize - 1].1).iter().any(|it| lines.contains(&it.line));
        if is_wanted || has_breakpoint || self.client.has_mail() { tag } else { 0 }
    }

    fn reached(&self, stack: Stack, tag: u32, line: u32) -> bool {
        if self.is_unseen() {
            return false;
        }
        if self.client.has_mail() && !matches!(self.goal.get(), Goal::Scan(_)) {
            self.serve();
        }
        let (goal, has_breakpoint) = (self.goal.get(), self.breakpoint_at(tag, line).is_some());
        let is_sought =
            matches!(goal, Goal::Spot(spot, _) | Goal::Scan(Some(spot)) if (spot.tag, spot.line) == (tag, line));
        let times = &mut self.frame.borrow_mut().times;
        let time =
            (has_breakpoint || is_sought).then(|| *times.entry((tag, line)).and_modify(|it| *it += 1).or_insert(1));
        self.here.set(Spot { tag, line, time: time.unwrap_or(1) });
        match goal {
            Goal::None => has_breakpoint,
            Goal::Line(depth, _) => has_breakpoint || depth == usize::MAX || stack.depth() <= depth,
            Goal::Spot(spot, _) => spot == self.here.get(),
            Goal::Scan(Some(end)) if times.get(&(end.tag, end.line)).is_some_and(|time| *time >= end.time) => false,
            Goal::Scan(_) => has_breakpoint,
            Goal::End => false,
        }
    }

    fn halted(&self, lua: &Lua, stack: Stack) {
        let (here, mut halt) = (self.here.get(), Halt::new(self, lua, stack, None));
        let (hit, earlier) = (self.hit(&mut halt, here), self.frame.borrow().last_hit);
        self.frame.borrow_mut().last_hit = hit.map(|_| here).or(earlier);
        let reason = match (self.goal.get(), hit) {
            (Goal::Scan(_), _) => return,
            (Goal::Spot(_, reason), _) => reason,
            (_, Some(_)) => "breakpoint",
            (Goal::Line(depth, reason), None) if stack.depth() <= depth => reason,
            _ => return,
        };
        // From a line that was stepped to, the breakpoint before is the last that the frame stopped at.
        let before = match (hit, earlier) {
            (Some(_), _) => here,
            (None, Some(earlier)) => Spot { time: earlier.time + 1, ..earlier },
            (None, None) => here,
        };
        self.stop(&mut halt, json!({ "reason": reason, "hitBreakpointIds": Vec::from_iter(hit) }), here, Some(before));
    }

    fn failed(&self, lua: &Lua, stack: Stack, message: &str) {
        let place = stack.frames().find_map(|frame| frame.place().filter(|place| place.is_file));
        let is_passed_on = self.frame.borrow().last_error.as_ref().is_some_and(|last| message.ends_with(last));
        let stops = self.setup.borrow().stops_on_errors && matches!(self.goal.get(), Goal::None | Goal::Line(..));
        let Some(place) = place.filter(|_| stops && !is_passed_on && !self.is_unseen()) else { return };
        let shown = self.watchdog.reason().unwrap_or_else(|| message.into());
        let event = json!({ "reason": "exception", "description": "Stopped on an error", "text": shown });
        let from = Spot { tag: self.tag_of(&place.file), line: place.line, time: 1 };
        self.frame.borrow_mut().last_error = Some(message.into());
        self.stop(&mut Halt::new(self, lua, stack, Some(shown)), event, from, None);
    }
}
