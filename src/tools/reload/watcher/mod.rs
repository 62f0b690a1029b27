//! Watches folders, and reports the files that a save changed once it has settled.
//!
//! The system's events tell of a save at once, but some never come: Linux runs out of watches, Windows drops events in
//! a flood without saying so, and a network drive may have none. So the folders are also scanned, for what was missed.

mod events;
mod scan;
#[cfg(test)]
mod tests;

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::thread;
use std::time::{Duration, Instant};

use notify::RecommendedWatcher;

use self::events::Root;
use self::scan::Scanner;

/// A save is over when nothing has happened for this long. Editors take several steps, and "save all" several files.
const QUIET: Duration = Duration::from_millis(25);

/// How long a file may be empty or missing in the middle of a save.
const GRACE: Duration = Duration::from_millis(400);

/// A batch is reported after this long even if files keep changing.
const PATIENCE: Duration = Duration::from_secs(1);

/// The least time between scans.
const SCAN_INTERVAL: Duration = Duration::from_secs(1);

/// A path that has changed, and whether it was by being created.
type Change = (PathBuf, bool);

/// Stops watching when it is dropped.
pub struct Watcher {
    /// The watcher's thread runs for as long as there is a sender.
    changes: Sender<Change>,
    _events: Option<RecommendedWatcher>,
}

impl Watcher {
    /// Calls `changed`, on a thread of its own, with each batch of paths. They start with one of `folders` as it was
    /// given. A file is never reported empty; one that was deleted is reported once it has stayed away.
    pub fn new(folders: &[PathBuf], changed: impl FnMut(Vec<PathBuf>) + Send + 'static) -> notify::Result<Self> {
        Self::scanning(folders, SCAN_INTERVAL, changed)?.listening(folders)
    }

    fn scanning(
        folders: &[PathBuf],
        interval: Duration,
        changed: impl FnMut(Vec<PathBuf>) + Send + 'static,
    ) -> notify::Result<Self> {
        let (scanner, (changes, receiver)) = (Scanner::new(folders, interval), mpsc::channel());
        thread::Builder::new().name("watcher".into()).spawn(move || report_batches(&receiver, scanner, changed))?;
        Ok(Self { changes, _events: None })
    }

    fn listening(self, folders: &[PathBuf]) -> notify::Result<Self> {
        let roots = folders.iter().map(|given| Root::new(given)).collect::<Result<_, _>>()?;
        Ok(Self { _events: events::listen(roots, self.changes.clone()), ..self })
    }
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

fn report_batches(events: &Receiver<Change>, mut scanner: Scanner, mut changed: impl FnMut(Vec<PathBuf>)) {
    while let Some(mut batch) = next_changes(events, &mut scanner) {
        let started = Instant::now();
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
        batch.keys().for_each(|path| scanner.note(path));
        let paths: Vec<PathBuf> = lasting(&batch).filter(|path| size(path) != Some(0)).cloned().collect();
        if !paths.is_empty() {
            changed(paths);
        }
    }
}

/// Waits for an event, or for a scan that finds something. Gives none once the watcher has been dropped.
fn next_changes(events: &Receiver<Change>, scanner: &mut Scanner) -> Option<Batch> {
    loop {
        // A scan comes first, so that a file that is written all the time cannot put it off.
        let missed = scanner.scan_if_due();
        if !missed.is_empty() {
            return Some(missed);
        }
        match events.recv_timeout(scanner.time_to_next()) {
            Ok(change) => return Some(Batch::from([change])),
            Err(RecvTimeoutError::Timeout) => {}
            Err(RecvTimeoutError::Disconnected) => return None,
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
