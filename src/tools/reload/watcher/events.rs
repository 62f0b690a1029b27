//! The system's events, as the paths that have changed.

use std::path::{Path, PathBuf};
use std::sync::mpsc::Sender;
use std::{fs, io};

use notify::event::{AccessKind, AccessMode, ModifyKind};
use notify::{ErrorKind, Event, EventKind, RecommendedWatcher, RecursiveMode, Watcher as _};

use super::{Change, files_under, is_scratch};

/// Some systems report the real path of a file, whatever path was watched.
pub struct Root {
    given: PathBuf,
    real: PathBuf,
}

impl Root {
    pub fn new(given: &Path) -> io::Result<Self> {
        Ok(Self { real: fs::canonicalize(given)?, given: given.to_owned() })
    }
}

/// Sends the changes in as many folders as the system will watch, which may be none.
pub fn listen(roots: Vec<Root>, changes: Sender<Change>) -> Option<RecommendedWatcher> {
    let folders: Vec<PathBuf> = roots.iter().map(|root| root.real.clone()).collect();
    let send = move |event: notify::Result<Event>| {
        let Ok(event) = event else { return };
        for path in changed_paths(&event, &roots) {
            let _ = changes.send((path, event.kind.is_create()));
        }
    };
    let mut watcher = notify::recommended_watcher(send).ok()?;
    folders.iter().for_each(|folder| watch_tree(&mut watcher, folder));
    Some(watcher)
}

/// A recursive watch stops at the first folder that it cannot read, so a tree that has one is watched in parts.
fn watch_tree(watcher: &mut RecommendedWatcher, folder: &Path) {
    let Err(error) = watcher.watch(folder, RecursiveMode::Recursive) else { return };
    if matches!(error.kind, ErrorKind::MaxFilesWatch) {
        return;
    }
    for entry in fs::read_dir(folder).into_iter().flatten().flatten() {
        if entry.file_type().is_ok_and(|kind| kind.is_dir()) && !is_scratch(&entry.file_name().to_string_lossy()) {
            watch_tree(watcher, &entry.path());
        }
    }
}

fn changed_paths(event: &Event, roots: &[Root]) -> Vec<PathBuf> {
    if matches!(event.kind, EventKind::Access(access) if access != AccessKind::Close(AccessMode::Write)) {
        return Vec::new();
    }
    let as_given = |path: &PathBuf| {
        let (root, inside) = roots.iter().find_map(|root| Some((root, path.strip_prefix(&root.real).ok()?)))?;
        (!inside.iter().any(|name| is_scratch(&name.to_string_lossy()))).then(|| root.given.join(inside))
    };
    // A folder that is moved in brings files that have no events of their own.
    let is_arrival = matches!(event.kind, EventKind::Create(_) | EventKind::Modify(ModifyKind::Name(_)));
    let expand = |path: PathBuf| match (path.is_dir(), is_arrival) {
        (true, true) => files_under(&path),
        (true, false) => Vec::new(),
        (false, _) => vec![path],
    };
    event.paths.iter().filter_map(as_given).flat_map(expand).collect()
}
