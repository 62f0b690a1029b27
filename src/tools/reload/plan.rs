//! Beginning a reload: finding what has changed, and whether start-up must be rehearsed to follow it.

use std::cell::RefCell;
use std::rc::Rc;
use std::sync::Arc;
use std::time::{Duration, Instant};

use rustc_hash::FxHashSet;

use super::apply::Baseline;
use super::program::{Id, Program};
use super::revision::{Pending, Rehearsed, Reload, Revision, apply_data};
use super::startup::loading::{Loading, game_path};
use super::startup::log::Draws;
use super::startup::{Rehearsal, StartUp};
use super::syntax::FILE;
use crate::engine::api::input::Feed;
use crate::engine::api::{ExtraArea, Runtime};
use crate::engine::game::Game;
use crate::engine::project::Project;
use crate::engine::script::loader::{self, Source};
use crate::engine::script::{FRAME_LIMIT, Fault, Hook, Result, Settings, Watchdog};
use crate::engine::stopwatch::Readings;
use crate::engine::storage;
use crate::tools::heap::{Heap, Kind};

/// What rehearsals need to know of a run of a game.
#[derive(Clone)]
pub struct Reloads {
    /// As the run began.
    saves: Arc<storage::Snapshot>,
    began: Instant,
    /// How long its start-up took.
    took: Duration,
    /// What its start-up read of the clock.
    readings: Readings,
}

impl Reloads {
    pub fn new(runtime: &Runtime) -> Reloads {
        let saves = Arc::new(runtime.files.store().snapshot());
        Reloads { saves, began: Instant::now(), took: Duration::ZERO, readings: Readings::new() }
    }

    fn of(runtime: &Runtime) -> Rc<RefCell<Reloads>> {
        runtime.tool().expect("the game is reloadable")
    }

    pub fn finish_start(runtime: &Runtime) {
        let readings = runtime.state::<Feed>().stopwatch.readings();
        Reloads::of(runtime).replace_with(|it| Reloads { took: it.began.elapsed(), readings, ..it.clone() });
    }

    /// How long to wait for rehearsals, where nothing can go on meanwhile. A reload may need three.
    pub fn patience(runtime: &Runtime) -> Duration {
        FRAME_LIMIT + Duration::from_secs(8 * Reloads::of(runtime).borrow().took.as_secs())
    }
}

/// The start-ups that a revision needs. They can be run on any thread.
pub struct Rehearsals {
    /// Each with whether it only takes in the files that play has loaded.
    list: Vec<(Rehearsal, bool)>,
    draws: Arc<Draws>,
}

impl Rehearsals {
    pub fn is_empty(&self) -> bool {
        self.list.is_empty()
    }

    pub fn run(self, areas: &[ExtraArea], watchdog: &Watchdog) -> Rehearsed {
        let mut done: Vec<(StartUp, bool)> = Vec::new();
        for (rehearsal, only_extends) in self.list {
            let draws = done.last().map_or(&self.draws, |(last, _)| &last.log.draws);
            done.push((rehearsal.run(draws, areas.into(), watchdog).map_err(Fault::into_script_error)?, only_extends));
        }
        Ok(done)
    }
}

/// `project` has `game.toml` as it is now.
pub fn plan(game: &Game, project: Project, mut report: Reload) -> Result<(Revision, Rehearsals)> {
    let runtime = game.runtime();
    let (baseline, Loading { program: base, late, .. }) =
        (Baseline::of(runtime), Loading::of(runtime).borrow().clone());
    let Pending { files, is_stale } = find_changes(runtime, &base, &baseline);
    runtime.run_hooks(Hook::Reload)?;

    let (code, mut sources, mut has_other_tabs) = (base.files(), Vec::new(), false);
    for (path, tabs) in files.iter().filter_map(|path| Some((path, *code.get(&*path.to_string())?))) {
        let chunks = loader::read(runtime, path)?;
        has_other_tabs |= tabs != chunks.len() || chunks.iter().any(|source| !base.current.contains_key(&source.id));
        let is_edited = |source: &Source| base.current.get(&source.id).is_some_and(|it| it.outline.text != source.text);
        sources.extend(chunks.into_iter().filter(is_edited));
    }
    let mut program = Program::clone(&base);
    let renames = program.revise(&sources);
    for edition in program.beyond(&base) {
        edition.compile(&runtime.lua).map_err(|error| match error {
            mlua::Error::SyntaxError { message, .. } => Fault::plain(message),
            other => other.into(),
        })?;
    }
    if sources.is_empty() {
        // With no code to wait for, a picture or a sound need not wait for a slow start-up either.
        apply_data(runtime, &mut report);
    }

    let rehearsed: Vec<_> = late.iter().filter(|late| baseline.late.contains_key(&late.chunk)).cloned().collect();
    let has_more_late = rehearsed.len() < late.len();
    let ran_late = if has_more_late { ran_loading(runtime, &base) } else { FxHashSet::default() };
    let has_run = |id: Id| baseline.ran.contains(&id) || ran_late.contains(&id);
    let has_other_code =
        has_other_tabs || base.edited_in(&program).iter().any(|(old, _)| old.index == FILE || has_run(old.ids().own));
    let changes_start_up = has_other_code || project.config != game.project.config;
    let is_resized = project.config.size != game.project.config.size && game.options().size.is_none();
    let size = if is_resized { project.config.size } else { runtime.settings().size };

    let as_it_is = Rehearsal {
        host: game.host(),
        project: game.project.clone(),
        settings: runtime.settings(),
        saves: Reloads::of(runtime).borrow().saves.clone(),
        readings: Reloads::of(runtime).borrow().readings.clone(),
        time_zone: runtime.time_zone.borrow().clone(),
        program: base.clone(),
        late: rehearsed,
    };
    let settings = Settings { size, ..as_it_is.settings };
    let mut next =
        Rehearsal { project: project.clone(), settings, program: Arc::new(program.clone()), ..as_it_is.clone() };
    let mut list = Vec::new();
    if has_other_code && has_more_late {
        // The files that play has loaded join the old start-up first, in a step in which nothing else differs.
        list.extend(is_stale.then(|| (as_it_is.clone(), false)));
        next.late.clone_from(&late);
        list.push((Rehearsal { late, ..as_it_is }, true));
    }
    next.late.retain(|late| game_path(runtime, &late.path).is_some());
    list.extend((changes_start_up || is_stale).then_some((next, false)));
    let revision = Revision { base, program, renames, project, size, changes_start_up, report };
    Ok((revision, Rehearsals { list, draws: baseline.log.draws.clone() }))
}

fn find_changes(runtime: &Runtime, program: &Program, baseline: &StartUp) -> Pending {
    let (files, code) = (&runtime.files, program.files());
    let (changed, folders) = ([files.take_changed(), files.yield_to_edits()].concat(), files.take_changed_folders());
    let mut data = changed.iter().filter(|path| !code.contains_key(&*path.to_string())).chain(&folders);
    let is_stale = data.any(|path| baseline.reading.includes(path));
    Pending::with(runtime, |pending| {
        pending.files.extend(changed);
        pending.files.retain(|path| files.is_file(path));
        pending.is_stale |= is_stale;
        pending.clone()
    })
}

/// The functions that have run while a file was being loaded.
fn ran_loading(runtime: &Runtime, program: &Program) -> FxHashSet<Id> {
    Heap::still(runtime, |heap| {
        let ran = heap.all(&[Kind::Code]).map(|code| heap.about(code)).filter(|about| about.has_run_loading());
        ran.filter_map(|about| Some(program.place(about.serial)?.ids().own)).collect()
    })
}
