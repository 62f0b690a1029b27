//! `sconce test`.

use std::io::{IsTerminal, Write};
use std::path::{Path, PathBuf};
use std::sync::mpsc;
use std::time::{Duration, Instant};

use clap::Args;

use super::{GameFlags, Stop, explore, on_game_thread};
use crate::engine::outputs::Kind;
use crate::engine::project::{Project, Volume};
use crate::hosts::desktop::DESKTOP;
use crate::tools::reload::Watcher;
use crate::tools::testing::{self, Options, Results, Snapshots, Verdict};

#[derive(Args)]
pub struct Flags {
    #[command(flatten)]
    game: GameFlags,
    /// Run only the tests whose file, feature or name holds this text, in any letter case
    #[arg(long, value_name = "TEXT")]
    filter: Option<String>,
    /// List the tests that pass or are ignored, too
    #[arg(long, short)]
    verbose: bool,
    /// Run the tests again whenever a file is saved
    #[arg(long)]
    watch: bool,
    /// Fail a test that runs for longer than this
    #[arg(long, value_name = "SECONDS", default_value = "60", value_parser = parse_timeout)]
    timeout: Duration,
    /// Write the results as JUnit XML
    #[arg(long, value_name = "FILE")]
    junit: Option<PathBuf>,
    /// Print each file's line coverage, and write it as LCOV [default: lcov.info]
    #[arg(long, value_name = "FILE", num_args = 0..=1, require_equals = true, default_missing_value = "lcov.info")]
    coverage: Option<PathBuf>,
    /// Make each snapshot's PNG the picture that the game draws now
    #[arg(long)]
    update_snapshots: bool,
    /// In place of the tests, play this many frames at random in search of errors
    #[arg(long, value_name = "FRAMES", conflicts_with_all = ["filter", "watch", "junit", "coverage", "update_snapshots"])]
    explore: Option<u64>,
}

fn parse_timeout(text: &str) -> Result<Duration, &'static str> {
    let seconds =
        text.parse::<f64>().ok().filter(|seconds| *seconds > 0.0).ok_or("expected a number of seconds above 0")?;
    Ok(Duration::from_secs_f64(seconds.min(1e9)))
}

pub fn test(flags: &Flags) -> Result<(), Stop> {
    if let Some(frames) = flags.explore {
        return on_game_thread(|| explore::explore(&flags.game, frames));
    }
    if !flags.watch {
        return test_once(flags);
    }
    let project = flags.game.project()?;
    let folders = [Some(&project.source), project.specs.as_ref()].into_iter().flatten().filter_map(Volume::location);
    let folders: Vec<PathBuf> = folders.filter(|folder| folder.is_dir()).map(PathBuf::from).collect();
    let (sender, saves) = mpsc::channel();
    let _watcher = Watcher::new(&folders, move |paths| drop(sender.send(paths)))
        .map_err(|error| Stop::CouldNotStart(format!("cannot watch the game's files: {error}")))?;
    loop {
        if let Err(stop) = test_once(flags) {
            stop.report();
        }
        eprintln!("Waiting for a file to be saved. Ctrl-C stops.");
        if !saves.iter().flatten().any(|path| !is_written_by_tests(flags, &project, &path)) {
            return Ok(());
        }
        saves.try_iter().for_each(drop);
    }
}

fn is_written_by_tests(flags: &Flags, project: &Project, path: &Path) -> bool {
    let is_report =
        [&flags.junit, &flags.coverage].into_iter().flatten().any(|report| report.file_name() == path.file_name());
    let specs = project.specs.as_ref().and_then(Volume::location);
    is_report || specs.is_some_and(|specs| path.starts_with(specs.join(Snapshots::FOLDER)))
}

fn test_once(flags: &Flags) -> Result<(), Stop> {
    let project = flags.game.project()?;
    let reports = [(Kind::JUnit, &flags.junit), (Kind::Coverage, &flags.coverage)];
    for (kind, file) in reports.into_iter().filter_map(|(kind, file)| Some((kind, file.as_ref()?))) {
        kind.check(file, &project).map_err(Stop::CouldNotStart)?;
    }
    let defaults = Options::default();
    let options = Options {
        seed: flags.game.seed.unwrap_or(defaults.seed),
        size: flags.game.size,
        filter: flags.filter.clone(),
        timeout: flags.timeout,
        coverage: flags.coverage.is_some(),
        update_snapshots: flags.update_snapshots,
    };
    let results = run_and_print(&project, &options, flags.verbose);
    if let Some(file) = &flags.junit {
        write_report(Kind::JUnit, file, &testing::junit_xml(&results), &project)?;
    }
    if let Some(file) = &flags.coverage {
        let source = project.source.location().unwrap_or(Path::new(""));
        let here = Path::new(".").canonicalize().unwrap_or_default();
        write_report(
            Kind::Coverage,
            file,
            &results.coverage.lcov(source.strip_prefix(here).unwrap_or(source)),
            &project,
        )?;
    }
    match (results.totals(), &flags.filter) {
        (totals, Some(filter)) if totals.count() == 0 => {
            Err(Stop::CouldNotStart(format!("no tests match the filter '{filter}'")))
        }
        (totals, None) if totals.count() == 0 => Err(Stop::CouldNotStart(format!(
            "no tests found in {}: put specs in spec/, or _:describe calls in the game's own files",
            flags.game.path().display()
        ))),
        (totals, _) if totals.failed > 0 => Err(Stop::Failed(String::new())),
        _ => Ok(()),
    }
}

/// Prints each failure as it comes, and then the closing line unless there were no tests.
pub fn run_and_print(project: &Project, options: &Options, verbose: bool) -> Results {
    let colored = std::io::stdout().is_terminal() && std::env::var_os("NO_COLOR").is_none_or(|value| value.is_empty());
    // A reader that has gone, as with `| head`, must not change the exit status.
    let print = |text: &str| drop(std::io::stdout().write_all(text.as_bytes()));
    let started = Instant::now();
    let results = testing::run(project, options, DESKTOP, |suite| {
        let lines = suite.outcomes.iter().filter_map(|outcome| match outcome.verdict {
            Verdict::Failed(_) => outcome.failure(colored).map(|report| report + "\n"),
            Verdict::Passed => verbose.then(|| format!("ok   {}\n", outcome.title())),
            Verdict::Ignored => verbose.then(|| format!("skip {} (ignored)\n", outcome.title())),
        });
        print(&lines.collect::<String>());
    });
    let totals = results.totals();
    if totals.count() > 0 {
        if options.coverage {
            print(&results.coverage.table());
        }
        let (color, plain) =
            if colored { (if totals.failed > 0 { "\x1b[31m" } else { "\x1b[32m" }, "\x1b[0m") } else { ("", "") };
        print(&format!("{color}{totals}{plain} in {:.2}s\n", started.elapsed().as_secs_f64()));
    }
    results
}

fn write_report(kind: Kind, file: &Path, text: &str, project: &Project) -> Result<(), Stop> {
    // If the folder cannot be made, writing the file fails and says why.
    let _ = file.parent().map(std::fs::create_dir_all);
    kind.write(file, text.as_bytes(), project).map_err(Stop::CouldNotStart)
}
