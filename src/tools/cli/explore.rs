//! `sconce test --explore`.

use std::time::Instant;

use super::packing_list::counted;
use super::{GameFlags, Stop, new_game, say};
use crate::engine::game::{Options, lifecycle};
use crate::engine::project::{Project, usable_name};
use crate::engine::recording::{Recording, Start};
use crate::engine::script::inspect::quote;
use crate::tools::explore::{self, Finding};
use crate::tools::testing::{self, write_in_specs};
use crate::tools::timeline::keep::RECORDINGS;

pub fn explore(flags: &GameFlags, frames: u64) -> Result<(), Stop> {
    let (project, began, mut count) = (flags.project()?, Instant::now(), 0);
    let (seed, size) =
        (flags.seed.unwrap_or(testing::Options::default().seed), flags.size.unwrap_or(project.config.size));
    let start = Start { seed, date: lifecycle::date_for_seed(seed), size, ..Start::default() };
    // A recording of no frames gives the game that start, and saves that stay in memory.
    let replay = Some(Recording::starting(start.clone()));
    let mut game =
        new_game(project.clone(), Options { seed: Some(seed), replay, reloadable: false, ..Options::default() })?;
    let (frames, lines) = explore::explore(&mut game, frames, seed, |finding| {
        count += 1;
        say(&report(&finding, &start, &project));
    })?;
    let (errors, seconds) = (counted(count, "error"), began.elapsed().as_secs_f64());
    say(&format!(
        "{errors} in {}, which reached {}, in {seconds:.2}s",
        counted(frames as usize, "frame"),
        counted(lines, "line")
    ));
    if count == 0 { Ok(()) } else { Err(Stop::Failed(String::new())) }
}

fn report(Finding { error, found_at, unshrunk, script }: &Finding, start: &Start, project: &Project) -> String {
    let calls: String = error.traceback.iter().map(|call| format!("\n    {call}")).collect();
    let [length, events] = [counted(script.frames as usize, "frame"), counted(script.events.len(), "event")];
    let stem = error.file.as_deref().map_or("error".into(), |file| usable_name(file.trim_end_matches(".lua")));
    let name = format!("{stem}_{}", error.line.unwrap_or(0));
    let advice = match script.to_recording(start).and_then(|recording| write_recording(&name, &recording, project)) {
        Ok(file) => format!("It is in spec/{file}. In a spec: play.replay({})", quote(file.as_bytes(), usize::MAX)),
        Err(problem) => format!("Its recording was not written: {problem}"),
    };
    let headline = error.headline();
    format!(
        "FAIL {headline}{calls}\n  Found after {found_at} frames, and shrunk from {unshrunk} to {length} with {events}.\n  {advice}\n"
    )
}

/// Beside any other of that name, which a spec may be using.
fn write_recording(name: &str, recording: &str, project: &Project) -> Result<String, String> {
    let specs = project.specs.as_ref().ok_or("only a game that is a folder has a spec folder to keep it in")?;
    let numbered = (2u32..).map(|number| format!("{name}_{number}"));
    let mut files = [name.to_owned()].into_iter().chain(numbered).map(|name| format!("{RECORDINGS}/{name}.txt"));
    let is_free = |file: &String| specs.location().is_none_or(|top| top.join(file).symlink_metadata().is_err());
    let file = files.find(|file| is_free(file) || specs.read(file).is_ok_and(|old| old == recording.as_bytes()));
    let file = file.expect("the numbers do not run out");
    write_in_specs(specs, &file, recording.as_bytes()).map(|()| file)
}
