//! What a game's start-up has built, and running it again in a Lua state of its own to see what it would build now.

pub mod graph;
pub mod loading;
pub mod log;

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::rc::Rc;
use std::sync::Arc;

use mlua::Function;
use rustc_hash::{FxHashMap, FxHashSet};

use self::graph::Graph;
use self::loading::{Late, Loading};
use self::log::{Draws, Log};
use super::program::{Id, Program};
use crate::engine::api::input::Feed;
use crate::engine::api::sound::Player;
use crate::engine::api::{ExtraArea, Runtime, World};
use crate::engine::error::ScriptError;
use crate::engine::game::lifecycle;
use crate::engine::host::Host;
use crate::engine::project::{Files, Project, Reading};
use crate::engine::script::strict::{self, Strict};
use crate::engine::script::{Detached, FRAME_LIMIT, Output, Result, Settings, Watchdog};
use crate::engine::stopwatch::Readings;
use crate::engine::storage::{self, Store};
use crate::engine::time_zone::TimeZone;
use crate::tools::heap::{Heap, Kind, Raw};

/// A game as start-up has left it.
pub struct StartUp {
    pub program: Arc<Program>,
    pub graph: Graph,
    pub world: Detached<World>,
    pub log: Log,
    /// The functions that it has called.
    pub ran: FxHashSet<Id>,
    pub reading: Reading,
    pub declared: Strict,
    pub warnings: Vec<String>,
    /// The files that play has loaded and that were run after it, each with its error if that failed.
    pub late: BTreeMap<String, Option<ScriptError>>,
}

impl StartUp {
    /// Ends the recording of a start-up. Gives the object that each node of its graph stands for, too.
    pub fn capture<'h>(heap: &Heap<'h>) -> (StartUp, Vec<Raw<'h>>) {
        let runtime = heap.runtime;
        let (program, log) = Loading::of(runtime).borrow_mut().finish_start(runtime);
        let (graph, objects) = Graph::capture(heap, &program);
        let ran = heap.all(&[Kind::Code]).map(|code| heap.about(code)).filter(|about| about.has_run());
        let start_up = StartUp {
            ran: ran.filter_map(|about| Some(program.place(about.serial)?.ids().own)).collect(),
            world: runtime.detach_world(),
            reading: runtime.files.reading(),
            declared: strict::declarations(runtime),
            warnings: Vec::new(),
            late: BTreeMap::new(),
            program,
            graph,
            log,
        };
        (start_up, objects)
    }

    /// For functions that have turned out to be ones that the game had already.
    pub fn change_ids(&mut self, aliases: &FxHashMap<Id, Id>) {
        if !aliases.is_empty() {
            self.graph.change_ids(aliases);
            self.log.change_ids(aliases);
            self.ran = self.ran.iter().map(|id| *aliases.get(id).unwrap_or(id)).collect();
        }
    }
}

/// All that a start-up depends on. It can be sent to another thread.
#[derive(Clone)]
pub struct Rehearsal {
    pub host: Host,
    pub project: Project,
    pub settings: Settings,
    pub saves: Arc<storage::Snapshot>,
    pub readings: Readings,
    pub time_zone: TimeZone,
    pub program: Arc<Program>,
    pub late: Vec<Late>,
}

impl Rehearsal {
    /// Nothing that it does is heard, seen or saved. `draws` are the random numbers that it had before.
    pub fn run(&self, draws: &Draws, areas: Vec<ExtraArea>, watchdog: &Watchdog) -> Result<StartUp> {
        let mut files = Files::new(self.project.clone(), Store::in_memory((*self.saves).clone()));
        files.now = self.host.now;
        let (output, warnings) = (Rc::new(Output::capturing()), Rc::new(RefCell::new(Vec::new())));
        let heard = warnings.clone();
        output.listen(move |written| {
            let warning = written.filter(|written| written.is_warning).map(|written| written.text);
            heard.borrow_mut().extend(warning.map(|text| text.trim_start_matches("warning: ").trim_end().to_owned()));
        });
        let settings = Settings { is_rehearsal: true, ..self.settings };
        let runtime = Runtime::new(files, settings, output, watchdog.clone(), areas)?;
        runtime.time_zone.replace(self.time_zone.clone());
        runtime.add_tool(Loading::new(self.program.clone(), draws));
        lifecycle::install(&runtime)?;
        runtime.state::<Player>().speakers = None;
        runtime.state::<Feed>().stopwatch.begin_frame(Some(&self.readings));
        runtime.files.yield_to_edits();

        lifecycle::load(&runtime)?;
        let before_setup = Heap::still(&runtime, |heap| {
            let (graph, objects) = Graph::capture(heap, &Loading::of(&runtime).borrow().program);
            graph.fingerprints(&objects)
        });
        lifecycle::setup(&runtime)?;
        let load = |late: &Late| (late.chunk.clone(), run_late(&runtime, late).err().map(|it| it.into_script_error()));
        let late = self.late.iter().map(load).collect();
        Ok(Heap::still(&runtime, |heap| {
            let (mut start_up, objects) = StartUp::capture(heap);
            start_up.graph.mark_setup(&objects, &before_setup, &start_up.program);
            StartUp { warnings: warnings.take(), late, ..start_up }
        }))
    }
}

fn run_late(runtime: &Runtime, late: &Late) -> Result<()> {
    let has_run = Loading::of(runtime).borrow().has_loaded(&late.chunk);
    let (loader, argument) = late.module.as_ref().map_or(("dofile", &late.path), |module| ("require", module));
    let run = || {
        let result = runtime.call(runtime.builtins()?.raw_get::<Function>(loader)?, argument.as_str())?;
        Loading::keep_result(runtime, &late.chunk, result)
    };
    if has_run { Ok(()) } else { runtime.watchdog.limit("loading a file", FRAME_LIMIT, run) }
}
