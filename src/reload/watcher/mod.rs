//! Watches folders, and reports the files that a save changed once it has settled.

#[cfg(test)]
mod tests;

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::thread;
use std::time::{Duration, Instant};

use notify::event::{AccessKind, AccessMode};
use notify::{Event, EventKind, RecommendedWatcher, RecursiveMode, Watcher as _};

/// A save is over when nothing has happened for this long. Editors take several steps, and "save all" several files.
const QUIET: Duration = Duration::from_millis(25);

/// How long a file may be empty or missing in the middle of a save.
const GRACE: Duration = Duration::from_millis(400);

/// A batch is reported after this long even if files keep changing.
const PATIENCE: Duration = Duration::from_secs(1);

/// Stops watching when it is dropped.
pub struct Watcher {
    _events: RecommendedWatcher,
}

impl Watcher {
    /// Calls `changed`, on a thread of its own, with each batch of paths. They start with one of `folders` as it was
    /// given. A file is never reported empty; one that was deleted is reported once it has stayed away.
    pub fn new(folders: &[PathBuf], changed: impl FnMut(Vec<PathBuf>) + Send + 'static) -> notify::Result<Self> {
        let roots = folders.iter().map(|given| Ok(Root { real: fs::canonicalize(given)?, given: given.clone() }));
        let roots: Vec<Root> = roots.collect::<notify::Result<_>>()?;
        let watched: Vec<PathBuf> = roots.iter().map(|root| root.real.clone()).collect();
        let (sender, receiver) = mpsc::channel();
        let mut events = notify::recommended_watcher(move |event: notify::Result<Event>| {
            let Ok(event) = event else { return };
            for path in changed_paths(&event, &roots) {
                let _ = sender.send((path, event.kind.is_create()));
            }
        })?;
        watched.iter().try_for_each(|folder| events.watch(folder, RecursiveMode::Recursive))?;
        thread::Builder::new().name("watcher".into()).spawn(move || report_batches(&receiver, changed))?;
        Ok(Self { _events: events })
    }
}

/// Some systems report the real path of a file, whatever path was watched.
struct Root {
    given: PathBuf,
    real: PathBuf,
}

fn changed_paths(event: &Event, roots: &[Root]) -> Vec<PathBuf> {
    if event.need_rescan() {
        return roots.iter().flat_map(|root| files_under(&root.given)).collect();
    }
    if matches!(event.kind, EventKind::Access(access) if access != AccessKind::Close(AccessMode::Write)) {
        return Vec::new();
    }
    let as_given = |path: &PathBuf| {
        let (root, inside) = roots.iter().find_map(|root| Some((root, path.strip_prefix(&root.real).ok()?)))?;
        (!inside.iter().any(|name| is_scratch(&name.to_string_lossy()))).then(|| root.given.join(inside))
    };
    // A folder that is moved in brings files that have no events of their own.
    let is_arrival = matches!(event.kind, EventKind::Create(_) | EventKind::Modify(notify::event::ModifyKind::Name(_)));
    let expand = |path: PathBuf| match (path.is_dir(), is_arrival) {
        (true, true) => files_under(&path),
        (true, false) => Vec::new(),
        (false, _) => vec![path],
    };
    event.paths.iter().filter_map(as_given).flat_map(expand).collect()
}

fn files_under(folder: &Path) -> Vec<PathBuf> {
    let entries = fs::read_dir(folder).into_iter().flatten().flatten();
    let entries = entries.filter(|entry| !is_scratch(&entry.file_name().to_string_lossy()));
    let is_folder = |entry: &fs::DirEntry| entry.file_type().is_ok_and(|kind| kind.is_dir());
    entries.flat_map(|entry| if is_folder(&entry) { files_under(&entry.path()) } else { vec![entry.path()] }).collect()
}

/// Whether a name is hidden, or is one of an editor's swap, lock, backup or temporary files.
fn is_scratch(name: &str) -> bool {
    let extension = name.rsplit_once('.').map(|(_, extension)| extension.to_ascii_lowercase());
    name.starts_with(['.', '#'])
        || name.ends_with('~')
        || name.ends_with("___") // JetBrains
        || name.contains(".tmp.")
        || name.bytes().all(|byte| byte.is_ascii_digit()) && name.len() == 4 && name >= "4913" // Vim's probe
        || matches!(extension.as_deref(), Some("swp" | "swo" | "swx" | "tmp" | "bak" | "orig" | "crswap" | "kate-swp"))
}

/// The paths that have changed, and for each whether the first thing that happened to it was its creation.
type Batch = BTreeMap<PathBuf, bool>;

fn report_batches(events: &Receiver<(PathBuf, bool)>, mut changed: impl FnMut(Vec<PathBuf>)) {
    while let Ok(first) = events.recv() {
        let (mut batch, started) = (Batch::from([first]), Instant::now());
        while started.elapsed() < PATIENCE {
            match events.recv_timeout(QUIET) {
                Ok((path, is_new)) => {
                    batch.entry(path).or_insert(is_new);
                }
                Err(RecvTimeoutError::Timeout)
                    if started.elapsed() < GRACE && lasting(&batch).any(|path| size(path).unwrap_or(0) == 0) => {}
                Err(RecvTimeoutError::Timeout) => break,
                Err(RecvTimeoutError::Disconnected) => return,
            }
        }
        let paths: Vec<PathBuf> = lasting(&batch).filter(|path| size(path) != Some(0)).cloned().collect();
        if !paths.is_empty() {
            changed(paths);
        }
    }
}

fn size(path: &Path) -> Option<u64> {
    fs::metadata(path).ok().map(|metadata| metadata.len())
}

/// Leaves out files that were only written to be renamed: those that came and went, and `main.lua.new` beside `main.lua`.
fn lasting(batch: &Batch) -> impl Iterator<Item = &PathBuf> {
    let is_draft =
        |path: &PathBuf| batch[path] || path.extension().is_some() && batch.contains_key(&path.with_extension(""));
    batch.keys().filter(move |path| path.exists() || !is_draft(path))
}
