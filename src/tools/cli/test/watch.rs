//! `--watch`: after a save, the specs that failed run first, and then those that read what was saved.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::sync::mpsc;

use super::printer::{Extras, run_and_print};
use super::{Flags, Stop};
use crate::engine::project::{Files, GamePath, Project, Root, Volume};
use crate::engine::storage::Store;
use crate::tools::reload::Watcher;
use crate::tools::testing::{Results, Snapshots, Totals, Unit};

/// What the earlier runs have left.
#[derive(Default)]
struct Past {
    /// The last result of each spec, and of the game's own tests.
    units: BTreeMap<Option<GamePath>, Unit>,
    tree: BTreeSet<GamePath>,
}

pub fn watch(flags: &Flags) -> Result<(), Stop> {
    let project = flags.project()?;
    let folders = volumes(&project).filter_map(|(_, volume)| volume.location());
    let folders: Vec<PathBuf> = folders.filter(|folder| folder.is_dir()).map(PathBuf::from).collect();
    let (sender, saves) = mpsc::channel();
    let _watcher = Watcher::new(&folders, move |paths| drop(sender.send(paths)))
        .map_err(|error| Stop::CouldNotStart(format!("cannot watch the game's files: {error}")))?;
    let (mut past, mut saved) = (Past::default(), Vec::new());
    loop {
        let outcome = flags.project().inspect_err(|_| past.units.clear()).and_then(|project| {
            saved.retain(|path: &PathBuf| !is_written_by_tests(flags, &project, path));
            run_again(flags, &project, &mut past, &saved)
        });
        if outcome.map_err(Stop::report).unwrap_or(true) {
            eprintln!("Waiting for a file to be saved. Ctrl-C stops.");
        }
        let Ok(first) = saves.recv() else { return Ok(()) };
        saved = first.into_iter().chain(saves.try_iter().flatten()).collect();
    }
}

fn volumes(project: &Project) -> impl Iterator<Item = (Root, &Volume)> {
    std::iter::once((Root::Project, &project.source)).chain(project.specs.iter().map(|specs| (Root::Specs, specs)))
}

/// Gives whether the save was worth a word.
fn run_again(flags: &Flags, project: &Project, past: &mut Past, saved: &[PathBuf]) -> Result<bool, Stop> {
    let (all, is_first) = (flags.units(project), past.units.is_empty());
    let (before, standing) = (std::mem::replace(&mut past.tree, tree(project)), &mut past.units);
    // No spec that has passed was looking for a new one.
    let is_spec = |path: &GamePath| all.iter().flatten().any(|spec| spec.to_string() == path.to_string());
    let changes =
        Changes::new(project, saved, |path| before.contains(path) != past.tree.contains(path) && !is_spec(path));
    standing.retain(|spec, _| all.contains(spec));
    let is_stale = |spec: &&Option<GamePath>| standing.get(*spec).is_none_or(|unit| changes.touch(project, unit));
    let has_failed = |spec: &&Option<GamePath>| {
        standing.get(*spec).is_some_and(|unit| !unit.loaded || Totals::of(&unit.suite.outcomes).failed > 0)
    };
    let stale: Vec<_> = all.iter().filter(is_stale).collect();
    // Anything else may be a log of this very command, and must not be answered.
    if stale.is_empty() && !saved.iter().any(|path| path.extension().is_some_and(|end| end == "lua")) {
        return Ok(false);
    }
    let passed = stale.into_iter().filter(|spec| !has_failed(spec));
    let due: Vec<Option<GamePath>> = all.iter().filter(has_failed).chain(passed).cloned().collect();
    if due.is_empty() {
        eprintln!("\nNo spec reads what was saved.");
    } else if !is_first {
        eprintln!("\nRunning {} of {} spec files.", due.iter().flatten().count(), all.iter().flatten().count());
    }

    standing.retain(|spec, _| !due.contains(spec));
    let extras = Extras { standing: &standing.values().collect::<Vec<_>>(), ..flags.extras() };
    let units = run_and_print(project, &flags.options(), &due, extras);
    standing.extend(due.into_iter().zip(units));
    flags.conclude(project, &Results::of(all.iter().filter_map(|spec| standing.get(spec)))).map(|()| true)
}

/// Every file and folder that is not hidden.
fn tree(project: &Project) -> BTreeSet<GamePath> {
    let mut tree = BTreeSet::new();
    for (root, volume) in volumes(project) {
        let files = volume.walk(&|_, entry| !entry.name.starts_with('.'));
        tree.extend(files.iter().flat_map(|file| with_folders(GamePath::top(root).child(file))));
    }
    tree
}

/// A path, and each folder above it but the top.
fn with_folders(path: GamePath) -> impl Iterator<Item = GamePath> {
    std::iter::successors(Some(path), |path| Some(path.parent())).take_while(|path| !path.relative().is_empty())
}

/// What one save has changed.
struct Changes<'a> {
    on_disk: &'a [PathBuf],
    /// The files, and each folder that one has joined or left.
    paths: Vec<GamePath>,
}

impl<'a> Changes<'a> {
    /// `moved` says whether a file or folder has come or gone.
    fn new(project: &Project, on_disk: &'a [PathBuf], moved: impl Fn(&GamePath) -> bool) -> Self {
        let mut paths = Vec::new();
        for (root, volume) in volumes(project) {
            let inside = on_disk.iter().filter_map(|file| file.strip_prefix(volume.location()?).ok()?.to_str());
            for path in inside.filter_map(|file| GamePath::top(root).join(file).ok()) {
                paths.extend(with_folders(path.clone()).filter(&moved).map(|moved| moved.parent()));
                paths.push(path);
            }
        }
        Changes { on_disk, paths }
    }

    /// Whether a unit read one of the files, compared a frame with it, or looked in one of the folders.
    fn touch(&self, project: &Project, unit: &Unit) -> bool {
        let Some(reading) = &unit.reading else { return true };
        let pictures = GamePath::top(Root::Specs).child(&Snapshots::folder_of(&unit.suite.name));
        // These know of `game.toml`, and of a file that was read through a link.
        let files = Files::new(project.clone(), Store::in_memory(Default::default()));
        files.follow_too(reading);
        self.paths.iter().any(|path| reading.includes(path) || *path == pictures || path.parent() == pictures)
            || self.on_disk.iter().any(|file| files.would_notice(file))
    }
}

fn is_written_by_tests(flags: &Flags, project: &Project, path: &Path) -> bool {
    let specs = project.specs.as_ref().and_then(Volume::location);
    let is_snapshot = specs.is_some_and(|specs| path.starts_with(specs.join(Snapshots::FOLDER)));
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    let is_mismatch = name.ends_with(".actual.png") || name.ends_with(".diff.png");
    flags.reports().any(|(_, report)| report.file_name() == path.file_name())
        || is_snapshot && (is_mismatch || path.is_dir() || flags.update_snapshots && path.exists())
}
