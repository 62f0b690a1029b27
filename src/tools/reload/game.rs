//! A reload from start to end: finding what has changed, deciding what to rehearse, and applying it all or nothing.

use std::collections::{BTreeSet, HashSet};
use std::fmt;
use std::sync::Arc;
use std::time::{Duration, Instant};

use super::apply::{self, Baseline, edited_functions};
use super::notes::Notes;
use super::program::{Id, Place, Program};
use super::startup::loading::{Loading, game_path};
use super::startup::log::Draws;
use super::startup::{Rehearsal, StartUp};
use super::syntax::FILE;
use super::syntax::renames::Renames;
use crate::engine::api::{ExtraArea, Runtime};
use crate::engine::error::{Error, ScriptError};
use crate::engine::game::Game;
use crate::engine::project::{GamePath, Project};
use crate::engine::script::loader::{self, Source};
use crate::engine::script::{FRAME_LIMIT, Fault, Hook, Result, Settings, Watchdog, strict};
use crate::engine::storage;
use crate::tools::heap::{Heap, Kind};

/// What [`Game::reload`](crate::Game::reload) did.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Reload {
    /// The files whose changes the game now has.
    pub applied: Vec<String>,
    /// What could not be applied, each with its file and the reason.
    pub notes: Vec<String>,
    /// Whether some of the change shows only after [`Game::restart`](crate::Game::restart).
    pub needs_restart: bool,
    /// Whether the game had failed to start, and has now started.
    pub started: bool,
}

impl fmt::Display for Reload {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self.applied.as_slice() {
            _ if self.started => f.write_str("started the game"),
            [] => f.write_str("nothing to reload"),
            files => write!(f, "reloaded {}", files.join(", ")),
        }?;
        self.notes.iter().try_for_each(|note| write!(f, "\n  {note}"))
    }
}

/// How far a reload got before it failed.
pub enum ReloadError {
    /// The game goes on as it was.
    NotApplied(Error),
    /// The change went in, and then the game's `reloaded` failed.
    FailedAfter(Error),
}

/// What reloads keep about a run of a game.
#[derive(Clone)]
pub struct Reloads {
    /// As the run began.
    saves: Arc<storage::Snapshot>,
    began: Instant,
    /// How long its start-up took.
    took: Duration,
    /// The files that have changed and are not yet applied.
    pending: BTreeSet<GamePath>,
    /// Whether a file or folder that start-up reads has changed since it was last rehearsed.
    is_stale: bool,
    /// The functions that have run while play loaded a file.
    ran_loading: HashSet<Id>,
}

impl Reloads {
    pub fn new(runtime: &Runtime) -> Reloads {
        let (saves, (took, pending, is_stale, ran_loading)) =
            (Arc::new(runtime.files.store().snapshot()), Default::default());
        Reloads { saves, began: Instant::now(), took, pending, is_stale, ran_loading }
    }

    pub fn finish_start(runtime: &Runtime) {
        with_reloads(runtime, |reloads| reloads.took = reloads.began.elapsed());
    }
}

fn with_reloads<T>(runtime: &Runtime, work: impl FnOnce(&mut Reloads) -> T) -> T {
    work(&mut runtime.tool::<Reloads>().expect("the game is reloadable").borrow_mut())
}

/// A reload that has begun. The game can play on until it is finished.
pub struct Revision {
    /// What the game followed as it began.
    base: Arc<Program>,
    program: Program,
    renames: Renames,
    project: Project,
    size: (u32, u32),
    /// Whether it must be refused if start-up fails. Otherwise only files of data have changed that.
    changes_start_up: bool,
    report: Reload,
}

/// The start-ups that a revision needs. They can be run on any thread.
pub struct Rehearsals {
    /// Each with whether it only takes in the files that play has loaded.
    list: Vec<(Rehearsal, bool)>,
    draws: Arc<Draws>,
}

/// What came of [`Rehearsals`].
pub type Rehearsed = Result<Vec<(StartUp, bool)>, ScriptError>;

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

/// Applies every file that has changed, waiting for whatever that takes. A game that failed to start is started again.
pub fn reload_or_start(game: &mut Game) -> Result<Reload, Error> {
    if !game.has_started() {
        return game.restart().map(|()| Reload { started: true, ..Reload::default() });
    }
    let (revision, rehearsals) = begin(game)?;
    let rehearsed = if rehearsals.is_empty() {
        Ok(Vec::new())
    } else {
        let allowed =
            FRAME_LIMIT + with_reloads(game.runtime(), |reloads| Duration::from_secs(8 * reloads.took.as_secs()));
        let watchdog = game.host().watchdog();
        watchdog.allow_at_least(game.options().patience);
        watchdog.limit("the reload", allowed, || rehearsals.run(&game.runtime().extra_areas, &watchdog))
    };
    revision.finish(game, rehearsed).map_err(|(ReloadError::NotApplied(error) | ReloadError::FailedAfter(error))| error)
}

/// Reads what has changed in a game that has started. An error leaves the game as it was.
pub fn begin(game: &mut Game) -> Result<(Revision, Rehearsals), Error> {
    game.undo_failed_frames();
    game.note_change();
    let (mut project, mut report) = (game.project.clone(), Reload::default());
    if let Err(problem) = project.read_config() {
        (project, report.notes) = (game.project.clone(), vec![problem]);
    }
    game.guarded("the reload", |runtime| runtime.with_headroom(|| plan(game, runtime, project, report)))
}

fn plan(game: &Game, runtime: &Runtime, project: Project, mut report: Reload) -> Result<(Revision, Rehearsals)> {
    let (baseline, loading) = (Baseline::of(runtime), Loading::of(runtime).borrow().clone());
    let (base, files) = (loading.program.clone(), &runtime.files);
    let changed = [files.take_changed(), files.yield_to_edits()].concat();
    let is_code = |path: &GamePath| base.current.values().any(|edition| edition.name == path.to_string());
    let has_other_data = changed
        .iter()
        .filter(|path| !is_code(path))
        .chain(&files.take_changed_folders())
        .any(|it| baseline.reading.includes(it));
    let (pending, is_stale) = with_reloads(runtime, |reloads| {
        reloads.pending.extend(changed);
        reloads.pending.retain(|path| files.is_file(path));
        reloads.is_stale |= has_other_data;
        (reloads.pending.clone(), reloads.is_stale)
    });
    runtime.run_hooks(Hook::Reload)?;

    let (mut sources, mut has_other_tabs): (Vec<Source>, _) = (Vec::new(), false);
    for path in pending.iter().filter(|path| is_code(path)) {
        let chunks = loader::read(runtime, path)?;
        let tabs = base.current.values().filter(|edition| edition.name == path.to_string()).count();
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
        apply_data(runtime, &baseline, &mut report);
    }

    let late: Vec<_> = loading.late.iter().filter(|late| baseline.late.contains_key(&late.chunk)).cloned().collect();
    let has_more_late = late.len() < loading.late.len();
    if has_more_late {
        note_late_runs(runtime, &base);
    }
    let ran_loading = with_reloads(runtime, |reloads| reloads.ran_loading.clone());
    let has_run = |Place { index, .. }: &Place, id| {
        *index == FILE || baseline.ran.contains(&id) || has_more_late && ran_loading.contains(&id)
    };
    let has_other_code =
        has_other_tabs || edited_functions(&base, &program).iter().any(|(old, _)| has_run(old, old.ids().own));
    let changes_start_up = has_other_code || project.config != game.project.config;
    let is_resized = project.config.size != game.project.config.size && game.options().size.is_none();
    let size = if is_resized { project.config.size } else { runtime.settings().size };

    let as_it_is = Rehearsal {
        host: game.host(),
        project: game.project.clone(),
        settings: runtime.settings(),
        saves: with_reloads(runtime, |reloads| reloads.saves.clone()),
        time_zone: runtime.time_zone.borrow().clone(),
        program: base.clone(),
        late,
    };
    let mut next = Rehearsal {
        project: project.clone(),
        settings: Settings { size, ..as_it_is.settings },
        program: Arc::new(program.clone()),
        ..as_it_is.clone()
    };
    let mut list = Vec::new();
    if has_other_code && has_more_late {
        list.extend(is_stale.then(|| (as_it_is.clone(), false)));
        next.late.clone_from(&loading.late);
        list.push((Rehearsal { late: loading.late, ..as_it_is }, true));
    }
    next.late.retain(|late| game_path(runtime, &late.path).is_some());
    list.extend((changes_start_up || is_stale).then_some((next, false)));
    let revision = Revision { base, program, renames, project, size, changes_start_up, report };
    Ok((revision, Rehearsals { list, draws: baseline.log.draws.clone() }))
}

fn note_late_runs(runtime: &Runtime, program: &Program) {
    let ran: Vec<Id> = Heap::still(runtime, |heap| {
        let ran = heap.all(&[Kind::Code]).map(|code| heap.about(code)).filter(|about| about.has_run_loading());
        ran.filter_map(|about| Some(program.place(about.serial)?.ids().own)).collect()
    });
    with_reloads(runtime, |reloads| reloads.ran_loading.extend(ran));
}

/// Gives the changed images, sounds, maps and fonts to whatever holds them.
fn apply_data(runtime: &Runtime, baseline: &StartUp, report: &mut Reload) {
    let program = Loading::of(runtime).borrow().program.clone();
    let is_data = |path: &GamePath| program.current.values().all(|edition| edition.name != path.to_string());
    for path in with_reloads(runtime, |reloads| reloads.pending.extract_if(.., is_data).collect::<Vec<_>>()) {
        match runtime.file_changed(&path) {
            Ok(is_used) if is_used || baseline.reading.includes(&path) => report.applied.push(path.to_string()),
            Ok(_) if path.extension() == "lua" => {}
            Ok(_) => report.notes.push(format!("{path} has changed: the game gets it when it next reads the file")),
            Err(fault) => report.notes.push(format!("{path} was not reloaded: {fault}")),
        }
    }
}

impl Revision {
    /// Whether the game has loaded a file or restarted since this began, so that the reload must begin again.
    pub fn is_outdated(&self, game: &Game) -> bool {
        !game.has_started() || !Arc::ptr_eq(&self.base, &Loading::of(game.runtime()).borrow().program)
    }

    pub fn finish(mut self, game: &mut Game, rehearsed: Rehearsed) -> Result<Reload, ReloadError> {
        game.undo_failed_frames();
        game.note_change();
        let script_error = |error: ScriptError| Error::Script(error.into());
        let rehearsed = match rehearsed.and_then(|done| refuse_late_errors(game.runtime(), done)) {
            Ok(done) => done,
            Err(error) if self.changes_start_up => {
                // So that a save of the file at fault is noticed, though only the rehearsal has read it.
                error
                    .file
                    .iter()
                    .filter_map(|file| game_path(game.runtime(), file))
                    .for_each(|path| drop(game.runtime().files.read(&path)));
                return Err(ReloadError::NotApplied(script_error(error)));
            }
            Err(error) => {
                self.report.notes.push(format!("{} (start-up does not follow until this is mended)", error.headline()));
                Vec::new()
            }
        };
        let old_project = std::mem::replace(&mut game.project, self.project.clone());
        let apply = |runtime: &Runtime| {
            runtime.with_headroom(|| strict::relaxed(runtime, || self.apply(runtime, &old_project, rehearsed)))
        };
        let report = game.guarded("the reload", apply).map_err(ReloadError::FailedAfter)?;
        if game.error().is_some() {
            game.runtime().forgive_next_frame();
        }
        game.settle(Ok(())).map_err(ReloadError::FailedAfter)?;
        Ok(report)
    }

    fn apply(self, runtime: &Runtime, old_project: &Project, mut rehearsed: Vec<(StartUp, bool)>) -> Result<Reload> {
        let Revision { base, mut program, renames, project, size, mut report, .. } = self;
        let (mut notes, last) = (Notes::new(runtime)?, rehearsed.pop().map(|(last, _)| last));
        apply_data(runtime, &Baseline::of(runtime), &mut report);
        for (start_up, only_extends) in rehearsed {
            match only_extends {
                true => Baseline::extend(runtime, start_up)?,
                false => apply::apply(
                    runtime,
                    Program::clone(&start_up.program),
                    &Renames::default(),
                    Some(start_up),
                    &mut notes,
                )?,
            }
        }
        if let Some(last) = &last {
            let loading = Loading::of(runtime);
            let late = &mut loading.borrow_mut().late;
            let baseline = Baseline::of(runtime);
            late.retain(|late| last.late.contains_key(&late.chunk) || !baseline.late.contains_key(&late.chunk));
            program = Program::clone(&last.program);
            program
                .current
                .retain(|chunk, _| last.log.chunks.contains(chunk) || late.iter().any(|late| late.chunk == *chunk));
            for (old, new) in edited_functions(&base, &program).iter().filter(|(_, new)| new.index == FILE) {
                if let Some(Some(error)) = last.late.get(&new.edition.chunk) {
                    let text = format!(
                        "only the functions of this file follow, since it needs what play has made: {}",
                        error.message
                    );
                    notes.add(apply::first_difference(old, new), text);
                }
            }
        }
        let mut files: Vec<&String> =
            program.beyond(&base).chain(base.beyond(&program)).map(|edition| &edition.name).collect();
        files.sort_by_key(|file| (runtime.loader.borrow().position(file).unwrap_or(usize::MAX), *file));
        files.dedup();
        report.applied.extend(files.into_iter().cloned());
        if project.config != old_project.config {
            runtime.reconfigure(project.config.clone(), size);
            report.applied.push(project.config_file());
            note_fixed_settings(old_project, &project, &mut notes);
        }

        with_reloads(runtime, |reloads| {
            reloads.pending.clear();
            reloads.is_stale &= last.is_none();
        });
        if last.is_some() || program.beyond(&base).next().is_some() {
            apply::apply(runtime, program, &renames, last, &mut notes)?;
        }
        if !report.applied.is_empty() {
            runtime.callback("reloaded", ())?;
        }
        let notes = notes.finish(runtime)?;
        report.needs_restart = !notes.is_empty();
        report.notes.extend(notes);
        Ok(report)
    }
}

/// A file that play has loaded may never run by itself. But if it did before the edit, it must now.
fn refuse_late_errors(runtime: &Runtime, done: Vec<(StartUp, bool)>) -> Rehearsed {
    let baseline = Baseline::of(runtime);
    if let Some(((last, _), earlier)) = done.split_last() {
        let before = earlier.last().map_or(&*baseline, |(start_up, _)| start_up);
        let mut errors = last.late.iter().filter(|(chunk, _)| before.late.get(*chunk) == Some(&None));
        errors.find_map(|(_, error)| error.clone()).map_or(Ok(()), Err)?;
    }
    Ok(done)
}

/// Notes the settings that are read only as Sconce opens a game.
fn note_fixed_settings(old: &Project, new: &Project, notes: &mut Notes) {
    let (before, after, text) = (&old.config, &new.config, new.config_text().unwrap_or_default());
    let keys = [
        ("name", before.name != after.name),
        ("id", before.id != after.id),
        ("old_saves", before.old_saves != after.old_saves),
        ("icon", before.icon != after.icon),
    ];
    for (key, _) in keys.into_iter().filter(|(_, has_changed)| *has_changed) {
        let line =
            text.lines().position(|line| line.split('=').next().is_some_and(|name| name.trim() == key)).unwrap_or(0);
        let what = if key == "icon" { "the window's icon" } else { "the save folder" };
        notes
            .add((new.config_file(), line as u32 + 1), format!("{what} follows {key} when Sconce next opens the game"));
    }
}

/// The text of a file that an error names.
pub fn source_text(game: &Game, file: &str) -> Option<String> {
    Some(String::from_utf8_lossy(&game.runtime().files.read_lua(&game_path(game.runtime(), file)?).ok()?).into())
}
