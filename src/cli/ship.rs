//! `sconce ship`.

use std::collections::BTreeMap;
use std::path::PathBuf;

use clap::Args;

use super::{GameFlags, INTERRUPTED, Stop, on_game_thread, quoted, say};
use crate::project::{GamePath, Project};
use crate::ship::archive::{self, Member};
use crate::ship::executable::Executable;
use crate::ship::gather::gather;
use crate::ship::output::Output;
use crate::ship::package::{self, Package};
use crate::ship::{notices, trial};
use crate::testing;

const EXAMPLES: &str = "\
Examples:
  sconce ship --out dist                  Ship the game in this folder
  sconce ship mygame --out dist --zip     Also make dist.zip, for itch.io
  sconce ship mygame --out windows --runtime sconce.exe";

#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub struct Flags {
    /// The game's folder, or its one .lua file [default: this folder]
    game: Option<PathBuf>,
    /// The folder to make: a new or empty one, or one that was shipped to before
    #[arg(long, value_name = "DIR")]
    out: PathBuf,
    /// Also make DIR.zip
    #[arg(long)]
    zip: bool,
    /// Do not run the game's tests
    #[arg(long)]
    skip_tests: bool,
    /// Use this Sconce executable, built for another system, in place of the running one
    #[arg(long, value_name = "PATH")]
    runtime: Option<PathBuf>,
    /// Pack what the game uses from your own copies of Codea's asset packs in this folder
    #[arg(long, value_name = "DIR")]
    packs: Option<PathBuf>,
    /// List every file that is packed
    #[arg(long, short)]
    verbose: bool,
}

pub fn ship(flags: &Flags) -> Result<(), Stop> {
    let project =
        GameFlags { game: flags.game.clone(), packs: flags.packs.clone(), ..GameFlags::default() }.project()?;
    let engine = engine(flags).map_err(Stop::CouldNotStart)?;
    let executable = engine.file_name(&project.name);
    let output = Output::claim(&flags.out, &executable, flags.zip).map_err(Stop::CouldNotStart)?;

    let files = checked_files(&project)?;
    if !flags.skip_tests
        && super::test::run_and_print(&project, &testing::Options::default(), false).totals().failed > 0
    {
        return Err(Stop::Failed("a test failed, so nothing was shipped (--skip-tests ships without them)".into()));
    }

    let package = Package { name: project.name.clone(), executable, layout: project.layout.clone(), files };
    let (data, notices) = (package.encode(), notices::text());
    let stage = output.stage(&engine, &data, &notices).map_err(Stop::CouldNotStart)?;
    let abandoned = stage.folder().to_owned();
    // This fails only if there is a handler already.
    let _ = ctrlc::set_handler(move || {
        let _ = std::fs::remove_dir_all(&abandoned);
        std::process::exit(INTERRUPTED);
    });
    let tried = if flags.runtime.is_some() { trial::run_data(&data) } else { trial::run(&stage.executable()) };
    eprint!("{}", tried.map_err(|why| Stop::Failed(format!("nothing was shipped, since {why}")))?);

    let members = [
        Member { name: &package.executable, bytes: &engine.bytes, runs: true },
        Member { name: package::FILE, bytes: &data, runs: false },
        Member { name: notices::FILE, bytes: notices.as_bytes(), runs: false },
    ];
    let archive = flags.zip.then(|| archive::build(&project.name, &members)).transpose();
    let archive = archive.map_err(|error| Stop::CouldNotStart(format!("cannot make the archive: {error}")))?;
    stage.commit(archive.as_deref()).map_err(Stop::CouldNotStart)?;

    say(&contents(&package.files, flags.verbose));
    let tried_with =
        if flags.runtime.is_some() { "this system's engine, in place of --runtime" } else { "the shipped copy" };
    say(&format!("Ran {} frames with {tried_with}", trial::FRAMES));
    let total = members.iter().map(|member| member.bytes.len()).sum();
    say(&format!("Shipped {} to {} ({})", project.title(), quoted(&flags.out), size(total)));
    members.iter().for_each(|member| say(&row(member.bytes.len(), member.name)));
    if let Some((path, bytes)) = output.archive().zip(archive) {
        say(&format!("Zipped it as {} ({})", quoted(path), size(bytes.len())));
    }
    Ok(())
}

fn engine(flags: &Flags) -> Result<Executable, String> {
    let Some(runtime) = &flags.runtime else { return Executable::own() };
    let engine = Executable::read(runtime).map_err(|problem| format!("--runtime: {problem}"))?;
    let own = env!("CARGO_PKG_VERSION");
    if engine.version != own {
        eprintln!(
            "warning: --runtime is Sconce {}, but the checks and the licence notices are those of {own}",
            engine.version
        );
    }
    Ok(engine)
}

fn checked_files(project: &Project) -> Result<BTreeMap<GamePath, Vec<u8>>, Stop> {
    let gathered = on_game_thread(|| gather(project)).map_err(Stop::CouldNotStart)?;
    gathered.warnings.iter().for_each(|warning| eprintln!("warning: {warning}"));
    gathered.errors.iter().for_each(|error| eprintln!("error: {error}"));
    match gathered.errors.len() {
        0 => Ok(gathered.files),
        errors => Err(Stop::Failed(format!("nothing was shipped, because of {}", counted(errors, "error")))),
    }
}

/// What was packed: each file, or else each kind of file, largest first.
fn contents(files: &BTreeMap<GamePath, Vec<u8>>, each_file: bool) -> String {
    let mut groups: BTreeMap<String, Vec<(&GamePath, usize)>> = BTreeMap::new();
    for (path, bytes) in files {
        groups
            .entry(if each_file { path.to_string() } else { path.extension() })
            .or_default()
            .push((path, bytes.len()));
    }
    let describe = |(extension, group): (&String, &Vec<(&GamePath, usize)>)| {
        let label = match group.as_slice() {
            [(only, _)] => only.to_string(),
            _ if extension.is_empty() => format!("{} files with no extension", group.len()),
            _ => format!("{} .{extension} files", group.len()),
        };
        (group.iter().map(|(_, bytes)| bytes).sum(), label)
    };
    let mut rows: Vec<(usize, String)> = groups.iter().map(describe).collect();
    if !each_file {
        rows.sort_by_key(|(bytes, _)| std::cmp::Reverse(*bytes));
    }
    let heading = format!("Packed {}", counted(files.len(), "file"));
    rows.iter().fold(heading, |text, (bytes, label)| text + "\n" + &row(*bytes, label))
}

fn row(bytes: usize, label: &str) -> String {
    format!("{:>10}  {label}", size(bytes))
}

fn size(bytes: usize) -> String {
    match bytes {
        ..1000 => format!("{bytes} B"),
        1000..999_950 => format!("{:.1} kB", bytes as f64 / 1e3),
        _ => format!("{:.1} MB", bytes as f64 / 1e6),
    }
}

fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}
