//! `sconce ship`.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use clap::Args;

use super::packing_list::{self, counted, row, size};
use super::{GameFlags, INTERRUPTED, Stop, on_game_thread, quoted, say};
use crate::engine::project::{Files, GamePath, Project};
use crate::hosts::desktop::DESKTOP;
use crate::tools::ship::archive::{self, Member};
use crate::tools::ship::executable::Executable;
use crate::tools::ship::gather::{Gathered, gather};
use crate::tools::ship::identity::Pin;
use crate::tools::ship::output::Output;
use crate::tools::ship::package::{self, Package};
use crate::tools::ship::{notices, trial};
use crate::tools::testing;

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

    let mut gathered = checked_files(&project)?;
    warn_of_saved_copies(&project, &gathered.files);
    let pin = Pin::for_game(&project);
    if let Some(pin) = &pin {
        gathered.files.insert(pin.path.clone(), pin.settings(&project).map_err(Stop::CouldNotStart)?.into_bytes());
    }
    if !flags.skip_tests
        && super::test::run_and_print(&project, &testing::Options::default(), false).totals().failed > 0
    {
        return Err(Stop::Failed("a test failed, so nothing was shipped (--skip-tests ships without them)".into()));
    }

    let (contents, files) = (packing_list::packed(&gathered, flags.verbose), gathered.files);
    let package = Package { name: project.name.clone(), executable, layout: project.layout.clone(), files };
    let (data, notices) = (package.encode(), notices::text());
    let stage = output.stage(&engine, &data, &notices).map_err(Stop::CouldNotStart)?;
    let abandoned = stage.folder().to_owned();
    // This fails only if there is a handler already.
    let _ = crate::hosts::signals::on_interrupt(move || {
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

    say(&contents);
    let tried_with =
        if flags.runtime.is_some() { "this system's engine, in place of --runtime" } else { "the shipped copy" };
    say(&format!("Ran {} frames with {tried_with}", trial::FRAMES));
    let total = members.iter().map(|member| member.bytes.len()).sum();
    say(&format!("Shipped {} to {} ({})", project.title(), quoted(&flags.out), size(total)));
    members.iter().for_each(|member| say(&row(member.bytes.len(), member.name)));
    if let Some((path, bytes)) = output.archive().zip(archive) {
        say(&format!("Zipped it as {} ({})", quoted(path), size(bytes.len())));
    }
    pin.iter().for_each(|pin| keep_identity(pin, &project));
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

fn checked_files(project: &Project) -> Result<Gathered, Stop> {
    let gathered = on_game_thread(|| gather(project)).map_err(Stop::CouldNotStart)?;
    packing_list::withheld(&gathered).for_each(|note| eprintln!("note: {note}"));
    gathered.warnings.iter().for_each(|warning| eprintln!("warning: {warning}"));
    gathered.errors.iter().for_each(|error| eprintln!("error: {error}"));
    match gathered.errors.len() {
        0 => Ok(gathered),
        errors => Err(Stop::Failed(format!("nothing was shipped, because of {}", counted(errors, "error")))),
    }
}

/// What the author sees of these files is not what players will get.
fn warn_of_saved_copies(project: &Project, packed: &BTreeMap<GamePath, Vec<u8>>) {
    let files = Files::new(project.clone(), project.open_saves(None, DESKTOP.data_folder));
    let differs = |path: &GamePath| packed.get(path).is_some_and(|bytes| files.written(path).as_ref() != Some(bytes));
    for path in files.hiding().iter().filter(|path| differs(path)) {
        let store = files.store();
        let folder = store.folder().unwrap_or(Path::new("")).join("files");
        eprintln!(
            "warning: '{path}' is packed as it is in the game's folder, but on this machine the copy that the game \
             saved in {} is read in its place",
            folder.display()
        );
    }
}

fn keep_identity(pin: &Pin, project: &Project) {
    let Pin { path: file, lines } = pin;
    match pin.write(project) {
        Ok(()) => {
            say(&format!("Gave the game an id in {file}. Keep it, and commit it: players' saves belong to that id"))
        }
        Err(problem) => eprint!(
            "warning: {problem}. Players' saves belong to the id that the game was shipped with, so add these lines to \
             {file} before you ship from another folder:\n{lines}"
        ),
    }
}
