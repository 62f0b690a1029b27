//! `sconce test`.

mod printer;
mod watch;

use std::path::{Path, PathBuf};
use std::time::Duration;

use clap::Args;

use self::printer::{Extras, run_and_print};
use super::{GameFlags, Stop, explore, on_game_thread};
use crate::engine::outputs::Kind;
use crate::engine::project::{GamePath, Project};
use crate::tools::testing::{self, Options, Results, Selection};

#[derive(Args)]
pub struct Flags {
    #[command(flatten)]
    game: GameFlags,
    /// Run only the tests whose file, feature or name holds this text, in any letter case
    #[arg(long, value_name = "TEXT")]
    filter: Option<String>,
    /// Run only the tests with one of these tags, written as #tag in a name
    #[arg(long, short, value_name = "TAG,...", value_delimiter = ',')]
    tags: Vec<String>,
    /// Leave out the tests with any of these tags
    #[arg(long, value_name = "TAG,...", value_delimiter = ',')]
    exclude_tags: Vec<String>,
    /// List the tests that pass or are ignored, too
    #[arg(long, short)]
    verbose: bool,
    /// Name the tests that took longest [default: 10]
    #[arg(long, value_name = "N", num_args = 0..=1, require_equals = true, default_missing_value = "10")]
    slowest: Option<usize>,
    /// Whenever a file is saved, run the specs that failed and then those that read it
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
    #[arg(long, value_name = "FRAMES", conflicts_with_all = ["filter", "tags", "exclude_tags", "slowest", "watch", "junit", "coverage", "update_snapshots"])]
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
    if flags.watch {
        return watch::watch(flags);
    }
    let project = flags.project()?;
    let units = run_and_print(&project, &flags.options(), &flags.units(&project), flags.extras());
    flags.conclude(&project, &Results::of(&units))
}

/// Runs every test as the command does with no flags.
pub fn all_pass(project: &Project) -> bool {
    let units = run_and_print(project, &Options::default(), &testing::all_units(project), Extras::default());
    Results::of(&units).totals().failed == 0
}

impl Flags {
    /// The game or the library, once it is known that its reports can be written.
    fn project(&self) -> Result<Project, Stop> {
        let folder = testing::split_at_specs(self.game.path()).map(|(folder, _)| folder);
        let game = GameFlags { game: folder.or(self.game.game.clone()), ..self.game.clone() };
        let project = match testing::open_library(game.path()) {
            Some(library) => library.map_err(Stop::CouldNotStart)?,
            None => game.project()?,
        };
        self.reports().try_for_each(|(kind, file)| kind.check(file, &project)).map_err(Stop::CouldNotStart)?;
        Ok(project)
    }

    /// All of them, unless the command names a spec or a folder of specs.
    fn units(&self, project: &Project) -> Vec<Option<GamePath>> {
        let mut units = testing::all_units(project);
        if let Some((_, part)) = testing::split_at_specs(self.game.path()) {
            let is_top = part.relative().is_empty();
            let is_named =
                |spec: &GamePath| *spec == part || spec.is_under(&part) || is_top && spec.root() == part.root();
            units.retain(|spec| spec.as_ref().is_some_and(is_named));
        }
        units
    }

    fn reports(&self) -> impl Iterator<Item = (Kind, &PathBuf)> {
        let reports = [(Kind::JUnit, &self.junit), (Kind::Coverage, &self.coverage)];
        reports.into_iter().filter_map(|(kind, file)| Some((kind, file.as_ref()?)))
    }

    fn options(&self) -> Options {
        Options {
            seed: self.game.seed.unwrap_or(Options::default().seed),
            size: self.game.size,
            selection: self.selection(),
            timeout: self.timeout,
            coverage: self.coverage.is_some(),
            update_snapshots: self.update_snapshots,
        }
    }

    fn selection(&self) -> Selection {
        let named = |tags: &[String]| tags.iter().filter(|tag| !tag.trim().is_empty()).cloned().collect();
        Selection { filter: self.filter.clone(), tags: named(&self.tags), excluded_tags: named(&self.exclude_tags) }
    }

    fn extras(&self) -> Extras<'static> {
        Extras { verbose: self.verbose, slowest: self.slowest.unwrap_or(0), standing: &[] }
    }

    /// Writes the reports, and gives the command's status.
    fn conclude(&self, project: &Project, results: &Results) -> Result<(), Stop> {
        let locate = |file: &str| from_here(project, file);
        for (kind, file) in self.reports() {
            let is_junit = kind == Kind::JUnit;
            let text = if is_junit { testing::junit_xml(results, &locate) } else { results.coverage.lcov(&locate) };
            write_report(kind, file, &text, project)?;
        }
        let totals = results.totals();
        match &self.filter {
            _ if totals.failed > 0 => Err(Stop::Failed(String::new())),
            _ if totals.count() > 0 => Ok(()),
            Some(filter) => Err(Stop::CouldNotStart(format!("no tests match the filter '{filter}'"))),
            None if !self.selection().is_everything() => Err(Stop::CouldNotStart("no tests match the tags".into())),
            None => Err(Stop::CouldNotStart(format!(
                "no tests found in {}: put specs in spec/, or _:describe calls in the game's own files",
                self.game.path().display()
            ))),
        }
    }
}

/// A file of the game's as other tools will look for it: from the folder that the command runs in.
fn from_here(project: &Project, file: &str) -> String {
    let top = project.folder.as_deref().filter(|_| file.starts_with("spec/")).or(project.source.location());
    let (top, here) = (top.unwrap_or(Path::new("")), Path::new(".").canonicalize().unwrap_or_default());
    top.strip_prefix(here).unwrap_or(top).join(file).display().to_string()
}

fn write_report(kind: Kind, file: &Path, text: &str, project: &Project) -> Result<(), Stop> {
    // If the folder cannot be made, writing the file fails and says why.
    let _ = file.parent().map(std::fs::create_dir_all);
    kind.write(file, text.as_bytes(), project).map_err(Stop::CouldNotStart)
}
