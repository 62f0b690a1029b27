//! Watches folders, and reports the files that a save changed once it has settled.

#[cfg(test)]
mod tests;

use std::collections::BTreeSet;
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
    pub fn new(
        folders: &[PathBuf],
        changed: impl FnMut(Vec<PathBuf>) + Send + 'static,
    ) -> notify::Result<Self> {
        let roots = folders
            .iter()
            .map(|given| Ok(Root { real: fs::canonicalize(given)?, given: given.clone() }));
        let roots: Vec<Root> = roots.collect::<notify::Result<_>>()?;
        let watched: Vec<PathBuf> = roots.iter().map(|root| root.real.clone()).collect();
        let (sender, receiver) = mpsc::channel();
        let mut events = notify::recommended_watcher(move |event: notify::Result<Event>| {
            for path in event.map(|event| changed_paths(&event, &roots)).unwrap_or_default() {
                let _ = sender.send(path);
            }
        })?;
        watched.iter().try_for_each(|folder| events.watch(folder, RecursiveMode::Recursive))?;
        thread::Builder::new()
            .name("watcher".into())
            .spawn(move || report_batches(&receiver, changed))?;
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
    if matches!(event.kind, EventKind::Access(access) if access != AccessKind::Close(AccessMode::Write))
    {
        return Vec::new();
    }
    let as_given = |path: &PathBuf| {
        let (root, inside) =
            roots.iter().find_map(|root| Some((root, path.strip_prefix(&root.real).ok()?)))?;
        (!inside.iter().any(|name| is_scratch(&name.to_string_lossy())))
            .then(|| root.given.join(inside))
    };
    // A folder that is moved in brings files that have no events of their own.
    let is_arrival = matches!(
        event.kind,
        EventKind::Create(_) | EventKind::Modify(notify::event::ModifyKind::Name(_))
    );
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
    entries
        .flat_map(
            |entry| if is_folder(&entry) { files_under(&entry.path()) } else { vec![entry.path()] },
        )
        .collect()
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

fn report_batches(paths: &Receiver<PathBuf>, mut changed: impl FnMut(Vec<PathBuf>)) {
    while let Ok(first) = paths.recv() {
        let (mut batch, started) = (BTreeSet::from([first]), Instant::now());
        while started.elapsed() < PATIENCE {
            match paths.recv_timeout(QUIET) {
                Ok(path) => drop(batch.insert(path)),
                Err(RecvTimeoutError::Timeout)
                    if started.elapsed() < GRACE && is_mid_save(&batch) => {}
                Err(RecvTimeoutError::Timeout) => break,
                Err(RecvTimeoutError::Disconnected) => return,
            }
        }
        batch.retain(|path| {
            size(path) != Some(0) && (size(path).is_some() || has_lasting_name(path))
        });
        if !batch.is_empty() {
            changed(batch.into_iter().collect());
        }
    }
}

fn size(path: &Path) -> Option<u64> {
    fs::metadata(path).ok().map(|metadata| metadata.len())
}

fn is_mid_save(batch: &BTreeSet<PathBuf>) -> bool {
    batch.iter().any(|path| size(path).unwrap_or(0) == 0 && has_lasting_name(path))
}

/// Tells a game's file from one that was written under a made-up name and then renamed, as `sed -i` does.
fn has_lasting_name(path: &Path) -> bool {
    let is_plain = |extension: &str| {
        extension.len() <= 5 && extension.starts_with(|c: char| c.is_ascii_alphabetic())
    };
    path.extension().and_then(|extension| extension.to_str()).is_some_and(is_plain)
}
