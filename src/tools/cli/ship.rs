//! `sconce ship`.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use clap::Args;

use super::packing_list::{self, counted, row, size};
use super::{GameFlags, INTERRUPTED, Stop, on_game_thread, quoted, say};
use crate::engine::project::package::Package;
use crate::engine::project::{Files, GamePath, Project};
use crate::hosts::desktop::DESKTOP;
use crate::tools::ship::bundle::{self, Icon};
use crate::tools::ship::gather::{Gathered, gather};
use crate::tools::ship::identity::Pin;
use crate::tools::ship::output::Output;
use crate::tools::ship::players::Player;
use crate::tools::ship::target::Target;
use crate::tools::ship::{archive, trial};

const EXAMPLES: &str = "\
Examples:
  sconce ship --out dist                            Ship the game in this folder, for this system
  sconce ship mygame --out web --target web --zip   Make a page, and web.zip for itch.io
  sconce ship mygame --out windows --target windows";

#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub struct Flags {
    /// The game's folder, or its one .lua file [default: this folder]
    game: Option<PathBuf>,
    /// The folder to make: a new or empty one, or one that was shipped to before
    #[arg(long, value_name = "DIR")]
    out: PathBuf,
    /// What the game is to be played on [default: this system]
    #[arg(long, value_name = "SYSTEM", ignore_case = true)]
    target: Option<Target>,
    /// Also make DIR.zip
    #[arg(long)]
    zip: bool,
    /// Do not run the game's tests
    #[arg(long)]
    skip_tests: bool,
    /// Take the target's player from this file or folder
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
    let at_hand = match &flags.runtime {
        Some(path) => Player::named(path, flags.target).map(Some).map_err(|problem| format!("--runtime: {problem}")),
        None => Player::find(flags.target.unwrap_or(Target::OWN)),
    };
    let at_hand = at_hand.map_err(Stop::CouldNotStart)?;
    let target = at_hand.as_ref().map(|player| player.target).or(flags.target).unwrap_or(Target::OWN);
    let claim = || Output::claim(&flags.out, target, &project.name, flags.zip).map_err(Stop::CouldNotStart);
    claim()?;

    let mut gathered = checked_files(&project)?;
    warn_of_saved_copies(&project, &gathered.files);
    let pin = Pin::for_game(&project);
    if let Some(pin) = &pin {
        gathered.files.insert(pin.path.clone(), pin.settings(&project).map_err(Stop::CouldNotStart)?.into_bytes());
    }
    if !flags.skip_tests && !super::test::all_pass(&project) {
        return Err(Stop::Failed("a test failed, so nothing was shipped (--skip-tests ships without them)".into()));
    }

    let (contents, files) = (packing_list::packed(&gathered, flags.verbose), gathered.files);
    let executable = bundle::names(target, &project.name).swap_remove(0);
    let data = Package { name: project.name.clone(), executable, layout: project.layout.clone(), files }.encode();
    let not_shipped = |why| Stop::Failed(format!("nothing was shipped, since {why}"));
    // Before a player is built, which takes long.
    let is_own = at_hand.as_ref().is_some_and(|player| player.is_own);
    if !is_own {
        eprint!("{}", trial::run_data(&project, data.clone()).map_err(not_shipped)?);
    }
    let player = at_hand.map_or_else(|| Player::build(target), Ok).map_err(Stop::CouldNotStart)?;
    let pinned = pin.as_ref().map_or_else(|| project.clone(), |pin| pin.applied_to(&project));
    let members = bundle::members(player, &pinned, icon(&project).as_ref(), data).map_err(Stop::CouldNotStart)?;

    // The folder may have changed meanwhile.
    let output = claim()?;
    let stage = output.stage(&members).map_err(Stop::CouldNotStart)?;
    let abandoned = stage.folder().to_owned();
    // This fails only if there is a handler already.
    let _ = crate::hosts::signals::on_interrupt(move || {
        let _ = std::fs::remove_dir_all(&abandoned);
        std::process::exit(INTERRUPTED);
    });
    if is_own {
        eprint!("{}", trial::run(&stage.folder().join(&members[0].name)).map_err(not_shipped)?);
    }

    // itch.io wants a page at the top. Other files go in a folder, so that unpacking two games mixes nothing up.
    let folder = if target == Target::Web { String::new() } else { format!("{}/", project.name) };
    let archive = flags.zip.then(|| archive::build(&folder, &members)).transpose();
    let archive = archive.map_err(|error| Stop::CouldNotStart(format!("cannot make the archive: {error}")))?;
    stage.commit(archive.as_deref()).map_err(Stop::CouldNotStart)?;

    say(&contents);
    let tried_with = if is_own { "the shipped copy" } else { "this system's engine, on the shipped data" };
    say(&format!("Ran {} frames with {tried_with}", trial::FRAMES));
    let total = members.iter().map(|member| member.bytes.len()).sum();
    say(&format!("Shipped {} to {} ({}), for {target}", project.title(), quoted(&flags.out), size(total)));
    members.iter().for_each(|member| say(&row(member.bytes.len(), &member.name)));
    if let Some((path, bytes)) = output.archive().zip(archive) {
        say(&format!("Zipped it as {} ({})", quoted(path), size(bytes.len())));
    }
    pin.iter().for_each(|pin| keep_identity(pin, &project));
    if target == Target::Web {
        say(&format!("To try it: sconce serve {}", quoted(&flags.out)));
    }
    Ok(())
}

/// A game is worth shipping without its icon, so one that cannot be used is only mentioned.
fn icon(project: &Project) -> Option<Icon> {
    let icon = Icon::decode(&project.icon().ok()??, project.config.pixel_art);
    icon.inspect_err(|error| eprintln!("warning: the icon cannot be used: {error}")).ok()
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
    let Pin { path: file, lines, .. } = pin;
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
