//! A runtime as it was at one moment.

use std::rc::Rc;

use super::budget::Budget;
use super::runtime::{Hooks, Tool, Tuning};
use super::strict::Strict;
use super::{Runtime, Settings, World, heap, loader, raw};
use crate::engine::error::ScriptError;
use crate::engine::payload::Payload;
use crate::engine::project::FilesCopy;
use crate::engine::storage::Store;
use crate::engine::time_zone::TimeZone;

/// What a snapshot takes besides its heap, its world and its files, roughly.
const SMALL_PARTS: usize = 64 << 10;

/// Everything that a game's future depends on, but for its files on disk and its input.
pub struct Snapshot<W: World> {
    heap: heap::Copy,
    world: W,
    files: FilesCopy,
    loader: loader::Loader,
    time_zone: TimeZone,
    settings: Settings,
    tuning: Tuning,
    frame: u64,
    has_started: bool,
    budget: Budget,
    strict: Strict,
    hooks: Hooks<W>,
    bindings: raw::Bindings<W>,
    tools: Vec<Rc<dyn Tool>>,
    passed_on: Option<ScriptError>,
    failed_coroutine: Option<raw::FailedCoroutine>,
}

impl<W: World> Snapshot<W> {
    /// The bytes of Lua's heap that it shares with no other snapshot.
    pub fn unshared_bytes(&self) -> usize {
        self.heap.unshared_bytes()
    }

    pub fn pack(&self, most: usize) -> bool {
        self.heap.pack(most)
    }

    pub fn world(&self) -> &W {
        &self.world
    }

    pub fn payloads(&self) -> Vec<Payload> {
        let mut payloads = vec![Payload::own(SMALL_PARTS)];
        self.heap.payloads(&mut payloads);
        self.world.payloads(&mut payloads);
        self.files.payloads(&mut payloads);
        payloads
    }
}

impl<W: World> Runtime<W> {
    /// # Panics
    /// If Lua is running, or Rust holds one of its values.
    pub fn snapshot(&self) -> Snapshot<W> {
        // With no `..`, a new field does not compile until it is copied or passed over here.
        #[rustfmt::skip]
        let Runtime {
            heap, world, files, loader, time_zone, settings, frame, has_started, budget, strict, hooks, bindings, tools,
            passed_on, tuning, observer: _, output: _, watchdog: _, extra_areas: _, lasting: _, reported: _, caller: _, lua: _,
        } = self;
        Snapshot {
            heap: self.watchdog.hold(|| heap.copy()),
            world: world.clone(),
            files: files.copy(),
            loader: loader.borrow().clone(),
            time_zone: time_zone.borrow().clone(),
            settings: settings.get(),
            tuning: tuning.borrow().clone(),
            frame: frame.get(),
            has_started: has_started.get(),
            budget: budget.get(),
            strict: strict.borrow().clone(),
            hooks: hooks.borrow().clone(),
            bindings: bindings.borrow().clone(),
            tools: tools.borrow().iter().map(|tool| tool.copy()).collect(),
            passed_on: passed_on.borrow().clone(),
            failed_coroutine: raw::FAILED_COROUTINE.with_borrow(Clone::clone),
        }
    }

    /// # Panics
    /// As [`Runtime::snapshot`], and if the snapshot is of another runtime.
    pub fn restore(&self, snapshot: &Snapshot<W>) {
        self.restore_onto(snapshot, None);
    }

    /// As [`Runtime::restore`], with the saves going into `store` and not into the one that they were in.
    pub fn restore_onto(&self, snapshot: &Snapshot<W>, store: Option<&Store>) {
        self.watchdog.hold(|| self.heap.put_back(&snapshot.heap));
        self.world.replace(snapshot.world.clone());
        self.files.put_back(&snapshot.files, store);
        self.loader.replace(snapshot.loader.clone());
        self.time_zone.replace(snapshot.time_zone.clone());
        self.settings.set(snapshot.settings);
        self.tuning.replace(snapshot.tuning.clone());
        self.frame.set(snapshot.frame);
        self.has_started.set(snapshot.has_started);
        self.change_budget(|budget| *budget = snapshot.budget);
        self.strict.replace(snapshot.strict.clone());
        self.hooks.replace(snapshot.hooks.clone());
        self.bindings.replace(snapshot.bindings.clone());
        self.tools.replace(snapshot.tools.iter().map(|tool| tool.copy()).collect());
        self.passed_on.replace(snapshot.passed_on.clone());
        raw::FAILED_COROUTINE.set(snapshot.failed_coroutine.clone());
    }
}
