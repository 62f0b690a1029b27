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
use super::step::Step;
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
    /// The next line, and the reason to give for it.
    Line(&'static str),
    Step(Step),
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
    /// How often it has come to each line of the functions that are watched.
    pub times: FxHashMap<(u32, u32), u32>,
    /// In a scan: the last breakpoint that it would have stopped at.
    pub last_hit: Option<Spot>,
    /// The error that it last stopped on, which may be raised again further out.
    last_error: Option<String>,
}

/// Where the editor has asked to go back from.
#[derive(Clone, Copy)]
pub(super) struct Retreat {
    pub by_a_frame: bool,
    pub from: Spot,
    /// Whether that is where the frame has failed, so that all of its breakpoints came earlier.
    pub is_error: bool,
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
    /// The line that is about to be halted at, and whether a step may end there.
    here: Cell<(Spot, bool)>,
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
            (true, true) => Goal::Line("entry"),
            (true, false) => Goal::None,
        };
        let (watchdog, here) = (runtime.watchdog.clone(), Cell::new((Spot { tag: 0, line: 0, time: 0 }, false)));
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
                    self.goal.update(|goal| {
                        if matches!(goal, Goal::None | Goal::Step(_)) { Goal::Line("pause") } else { goal }
                    });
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

    /// Moves the breakpoints, and the spot that is being run to, with their lines.
    pub(super) fn follow_edits(&self) {
        let (mut goal, first_line) = (self.goal.get(), self.setup.borrow().first_line);
        let spot = if let Goal::Spot(spot, _) = &mut goal { Some(spot) } else { None };
        let spot = spot.map(|spot| (self.files.borrow()[spot.tag as usize - 1].1.clone(), &mut spot.line));
        let moved = self.setup.borrow_mut().breakpoints.follow_edits(spot);
        self.goal.set(goal);
        for (id, line) in moved {
            let breakpoint = json!({ "id": id, "verified": true, "line": line + first_line - 1 });
            self.client.event("breakpoint", json!({ "reason": "changed", "breakpoint": breakpoint }));
        }
        self.watch();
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

    /// The id and the condition of each breakpoint on a line.
    fn breakpoints_at(&self, tag: u32, line: u32) -> Vec<(u64, Option<String>)> {
        let (setup, files) = (self.setup.borrow(), self.files.borrow());
        let points = setup.breakpoints.of(&files[tag as usize - 1].1).iter();
        points.filter(|point| point.line == line).map(|point| (point.id, point.condition.clone())).collect()
    }

    /// The ids of the breakpoints here whose conditions hold. One that fails counts as holding, and is reported.
    fn hits(&self, halt: &mut Halt, Spot { tag, line, .. }: Spot) -> Vec<u64> {
        let mut holds = |condition: &str| {
            halt.holds(condition).unwrap_or_else(|error| {
                self.client.output("stderr", &format!("the condition {condition} fails: {error}\n"));
                true
            })
        };
        let points = self.breakpoints_at(tag, line).into_iter();
        points.filter(|(_, condition)| condition.as_deref().is_none_or(&mut holds)).map(|(id, _)| id).collect()
    }

    fn is_unseen(&self) -> bool {
        self.is_aside.get() || self.output.is_muted.get() && !matches!(self.goal.get(), Goal::Scan(_))
    }

    fn stop(&self, halt: &mut Halt, event: Value, from: Spot, is_error: bool) {
        let goal = match halt.wait(event) {
            _ if self.is_over() => Goal::End,
            Resume::Running => Goal::None,
            Resume::Stepping(step) => step.map_or(Goal::Line("step"), Goal::Step),
            Resume::Back { by_a_frame } => {
                // The frame runs to its end unseen, so that the timeline has all of its input.
                self.retreat.set(Some(Retreat { by_a_frame, from, is_error }));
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
            Goal::Line(_) | Goal::Step(_) => true,
            Goal::Spot(spot, _) | Goal::Scan(Some(spot)) => spot.tag == tag && lines.contains(&spot.line),
            Goal::None | Goal::End | Goal::Scan(None) => false,
        };
        let files = self.files.borrow();
        let has_breakpoint = setup.breakpoints.of(&files[tag as usize - 1].1).iter().any(|it| lines.contains(&it.line));
        if is_wanted || has_breakpoint || self.client.has_mail() { tag } else { 0 }
    }

    fn reached(&self, stack: Stack, tag: u32, line: u32, is_entry: bool) -> bool {
        if self.is_unseen() {
            return false;
        }
        if self.client.has_mail() && !matches!(self.goal.get(), Goal::Scan(_)) {
            self.serve();
        }
        let (mut goal, has_breakpoint) = (self.goal.get(), !self.breakpoints_at(tag, line).is_empty());
        let times = &mut self.frame.borrow_mut().times;
        let here = Spot { tag, line, time: *times.entry((tag, line)).and_modify(|time| *time += 1).or_insert(1) };
        let may_end_step = if let Goal::Step(step) = &mut goal { step.reach(stack, is_entry) } else { false };
        self.here.set((here, may_end_step));
        self.goal.set(goal);
        match goal {
            Goal::Line(_) => true,
            Goal::Spot(spot, _) => spot == here,
            Goal::Scan(Some(end)) if times.get(&(end.tag, end.line)).is_some_and(|time| *time >= end.time) => false,
            Goal::None | Goal::Step(_) | Goal::Scan(_) => has_breakpoint || may_end_step,
            Goal::End => false,
        }
    }

    fn halted(&self, lua: &Lua, stack: Stack) {
        let ((here, may_end_step), mut halt) = (self.here.get(), Halt::new(self, lua, stack, None));
        let hits = self.hits(&mut halt, here);
        let reason = match self.goal.get() {
            Goal::Scan(_) if hits.is_empty() => return,
            Goal::Scan(_) => return self.frame.borrow_mut().last_hit = Some(here),
            Goal::Spot(_, reason) => reason,
            _ if !hits.is_empty() => "breakpoint",
            Goal::Line(reason) => reason,
            Goal::Step(mut step) if may_end_step => match step.ends(lua, stack) {
                true => "step",
                false => return self.goal.set(Goal::Step(step)),
            },
            _ => return,
        };
        self.stop(&mut halt, json!({ "reason": reason, "hitBreakpointIds": hits }), here, false);
    }

    fn failed(&self, lua: &Lua, stack: Stack, message: &str) {
        let place = stack.frames().find_map(|frame| frame.place().filter(|place| place.is_file));
        let is_passed_on = self.frame.borrow().last_error.as_ref().is_some_and(|last| message.ends_with(last));
        let stops = self.setup.borrow().stops_on_errors
            && matches!(self.goal.get(), Goal::None | Goal::Line(_) | Goal::Step(_));
        let mut outer_calls = stack.threads().into_iter().skip(1).flat_map(Stack::frames);
        let is_caught = outer_calls.any(|it| it.is_native() && it.name().is_some_and(|name| name.ends_with("pcall")));
        let Some(place) = place.filter(|_| stops && !is_caught && !is_passed_on && !self.is_unseen()) else { return };
        let shown = self.watchdog.reason().unwrap_or_else(|| message.into());
        let event = json!({ "reason": "exception", "description": "Stopped on an error", "text": shown });
        let from = Spot { tag: self.tag_of(&place.file), line: place.line, time: 1 };
        self.frame.borrow_mut().last_error = Some(message.into());
        self.stop(&mut Halt::new(self, lua, stack, Some(shown)), event, from, true);
    }
}
