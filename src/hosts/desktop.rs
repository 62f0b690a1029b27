//! The clock, threads, folders and speakers of a desktop system.

use std::sync::atomic::{AtomicU32, Ordering::Relaxed};
use std::thread;
use std::time::{Duration, SystemTime};

use cpu_time::ProcessTime;
use rayon::prelude::*;

use super::speakers;
use crate::engine::host::Host;
use crate::engine::script::Watched;
use crate::engine::storage::Writer;

/// How often a watchdog is told the time.
const TICK: Duration = Duration::from_millis(50);
/// So a game that saves on every frame costs a few writes a second.
const REST_BETWEEN_WRITES: Duration = Duration::from_millis(200);

pub const DESKTOP: Host = Host {
    now: || Some(SystemTime::now()),
    watch: |watched| {
        thread::Builder::new().name("watchdog".into()).spawn(|| keep_time(watched)).expect("a thread can start");
    },
    data_folder: dirs::data_dir,
    start_writer: Some(|writer| thread::Builder::new().name("saves".into()).spawn(move || write(&writer)).is_ok()),
    spread: Some(|count, job| (0..count).into_par_iter().with_max_len(1).for_each(job)),
    open_speakers: Some(speakers::open),
};

/// What counts is processor time, so a busy machine or a suspended process is not taken for a stuck script. It is the
/// whole process's, since a script's drawing is done on other threads, shared out among the scripts that are running.
fn keep_time(mut watched: Watched) {
    static RUNNING: AtomicU32 = AtomicU32::new(0);
    let spent = || ProcessTime::try_now().map(|time| time.as_duration()).ok();
    let (mut last_spent, mut was_running) = (spent(), false);
    loop {
        let (state, before) = (watched.is_running(), std::mem::replace(&mut last_spent, spent()));
        match (std::mem::replace(&mut was_running, state == Some(true)), state) {
            (false, Some(true)) => drop(RUNNING.fetch_add(1, Relaxed)),
            (true, Some(false) | None) => drop(RUNNING.fetch_sub(1, Relaxed)),
            _ => {}
        }
        if state.is_none() {
            return;
        }
        if was_running {
            let share = last_spent.zip(before).map(|(now, before)| now.saturating_sub(before) / RUNNING.load(Relaxed));
            watched.count(TICK, share.unwrap_or(TICK));
        }
        thread::sleep(TICK);
    }
}

fn write(writer: &Writer) {
    while writer.write_news() {
        thread::sleep(REST_BETWEEN_WRITES);
    }
}
