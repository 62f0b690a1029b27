//! Finds changes by comparing each file's size and time with what they were when it was last reported.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant, SystemTime};

use super::{Batch, files_under};

/// Scans are at least this many times as far apart as they are long, so a huge folder costs little of a core.
const IDLE_RATIO: u32 = 50;

type Stamp = (u64, Option<SystemTime>);

pub struct Scanner {
    folders: Vec<PathBuf>,
    known: BTreeMap<PathBuf, Stamp>,
    interval: Duration,
    next: Instant,
}

impl Scanner {
    pub fn new(folders: &[PathBuf], interval: Duration) -> Self {
        let files = folders.iter().flat_map(|folder| files_under(folder));
        let known = files.filter_map(|path| stamp(&path).map(|stamp| (path, stamp))).collect();
        Self { folders: folders.to_vec(), known, interval, next: Instant::now() + interval }
    }

    pub fn time_to_next(&self) -> Duration {
        self.next.saturating_duration_since(Instant::now())
    }

    pub fn scan_if_due(&mut self) -> Batch {
        let started = Instant::now();
        if started < self.next {
            return Batch::new();
        }
        let changed = self.scan();
        self.next = Instant::now() + self.interval.max(started.elapsed() * IDLE_RATIO);
        changed
    }

    /// The files that have changed, come or gone since they were noted.
    pub fn scan(&self) -> Batch {
        let listed = self.folders.iter().flat_map(|folder| files_under(folder));
        let paths: BTreeSet<PathBuf> = listed.chain(self.known.keys().cloned()).collect();
        let change = |path: PathBuf| {
            let before = self.known.get(&path).copied();
            (stamp(&path) != before).then_some((path, before.is_none()))
        };
        paths.into_iter().filter_map(change).collect()
    }

    /// Takes a file as it is now, or a folder as gone, so that no scan reports it again.
    pub fn note(&mut self, path: &Path) {
        if let Some(stamp) = stamp(path) {
            self.known.insert(path.to_owned(), stamp);
            return;
        }
        let within =
            self.known.range(path.to_owned()..).map(|(file, _)| file).take_while(|file| file.starts_with(path));
        let gone: Vec<PathBuf> = within.filter(|file| stamp(file).is_none()).cloned().collect();
        for file in gone {
            self.known.remove(&file);
        }
    }
}

fn stamp(path: &Path) -> Option<Stamp> {
    let metadata = fs::metadata(path).ok().filter(fs::Metadata::is_file)?;
    Some((metadata.len(), metadata.modified().ok()))
}
