//! The commands: flags in, library calls out.

mod debug;
mod explore;
mod new;
mod packing_list;
mod player;
mod repl;
mod run;
mod serve;
mod ship;
mod test;
mod window;

use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use clap::{Args, Parser, Subcommand};
use include_dir::Dir;

use crate::engine::error::Error;
use crate::engine::game::{Game, Options};
use crate::engine::project::{Layout, Project, Volume, parse_size};
use crate::engine::script::GAME_STACK;
use crate::hosts::crash_report::Reporter;
use crate::hosts::desktop::DESKTOP;

/// What a shell reports for a command that Ctrl-C ended.
const INTERRUPTED: i32 = 130;

const EXAMPLES: &str = "\
Examples:
  sconce                                  Play the game in this folder, or the built-in dungeon
  sconce new mygame                       Start a game
  sconce run mygame                       Play it; saving a file changes it as it runs
  sconce test mygame                      Run its specs
  sconce ship mygame --out dist           Make a folder that runs alone
  sconce run mygame --headless --frames 60 --screenshot frame.png";

/// A 2D game engine for Lua, with live reloading, built-in tests and one-command shipping.
#[derive(Parser)]
#[command(name = "sconce", version = env!("SCONCE_BUILD"), after_help = EXAMPLES)]
struct Cli {
    #[command(subcommand)]
    command: Option<Command>,
}

#[derive(Subcommand)]
enum Command {
    /// Play a game in a window, reloading its files as they are saved
    Run(run::Flags),
    /// Run a game's tests with no display, printing only the failures
    Test(test::Flags),
    /// Load a game with no display, and evaluate lines of Lua in it
    Repl(GameFlags),
    /// Debug a game or a spec from an editor, by the Debug Adapter Protocol on standard input and output
    Debug(debug::Flags),
    /// Make a small working game, with a passing spec and settings for your editor
    New(new::Flags),
    /// Check a game, and make a folder that runs alone, in a browser or on a desktop
    Ship(ship::Flags),
    /// Try a game that was shipped for the web, in a browser on this computer
    Serve(serve::Flags),
}

/// The flags that `run`, `test`, `repl` and `debug` share.
#[derive(Args, Clone, Default)]
struct GameFlags {
    /// The game's folder, or its one .lua file [default: this folder]
    game: Option<PathBuf>,
    /// Seed math.random and os.time, so that the same input gives the same game
    #[arg(long, value_name = "N", allow_negative_numbers = true)]
    seed: Option<i64>,
    /// Set WIDTH and HEIGHT, in place of the size in game.toml
    #[arg(long, value_name = "WxH", value_parser = parse_size)]
    size: Option<(u32, u32)>,
    /// Keep saves here, and not in the system's data folder
    #[arg(long, value_name = "DIR")]
    save_dir: Option<PathBuf>,
    /// Read Codea's asset packs from your own copies in this folder
    #[arg(long, value_name = "DIR")]
    packs: Option<PathBuf>,
}

impl GameFlags {
    fn path(&self) -> &Path {
        self.game.as_deref().unwrap_or(Path::new("."))
    }

    fn project(&self) -> Result<Project, Stop> {
        let mut project = Project::open(self.path()).map_err(Stop::CouldNotStart)?;
        if let Some(packs) = &self.packs {
            if !packs.is_dir() {
                return Err(Stop::CouldNotStart(format!("--packs: {} is not a folder", packs.display())));
            }
            project.packs = Some(Volume::folder(packs));
        }
        Ok(project)
    }

    /// With no game named and none in this folder, the built-in dungeon.
    fn project_or_dungeon(&self, dungeon: &'static Dir) -> Result<Project, Stop> {
        if self.game.is_some() || Project::is_game(self.path()) {
            return self.project();
        }
        eprintln!("This folder has no main.lua, so this is the built-in dungeon. `sconce new DIR` starts a game.");
        Project::new("dungeon", Layout::Modules, Volume::embedded(dungeon)).map_err(Stop::CouldNotStart)
    }

    fn options(&self) -> Options {
        Options { seed: self.seed, size: self.size, save_dir: self.save_dir.clone(), ..Options::default() }
    }
}

/// Why a command ends with a status other than 0.
#[derive(Debug)]
pub enum Stop {
    /// The game or a test failed: status 1. The text is empty if all has been said.
    Failed(String),
    /// Status 2.
    CouldNotStart(String),
}

impl Stop {
    fn report(self) -> ExitCode {
        let (status, message) = match self {
            Stop::Failed(message) => (1, message),
            Stop::CouldNotStart(message) => (2, message),
        };
        if !message.is_empty() {
            eprintln!("error: {message}");
        }
        ExitCode::from(status)
    }
}

impl From<Error> for Stop {
    fn from(error: Error) -> Stop {
        match error {
            Error::Project(message) => Stop::CouldNotStart(message),
            script => Stop::Failed(script.to_string()),
        }
    }
}

/// Runs the command that the process's arguments give. `dungeon` is the game for when there is no other.
pub fn main(dungeon: &'static Dir) -> ExitCode {
    let result = if player::is_game() { player::play() } else { obey(Cli::parse().command, dungeon) };
    result.map_or_else(Stop::report, |()| ExitCode::SUCCESS)
}

fn obey(command: Option<Command>, dungeon: &'static Dir) -> Result<(), Stop> {
    match command {
        None => run::run(run::Flags::default(), dungeon),
        Some(Command::Run(flags)) => run::run(flags, dungeon),
        Some(Command::Test(flags)) => test::test(&flags),
        Some(Command::Repl(flags)) => on_game_thread(|| repl::repl(&flags, dungeon)),
        Some(Command::Debug(flags)) => debug::debug(&flags),
        Some(Command::New(flags)) => new::new(&flags),
        Some(Command::Ship(flags)) => ship::ship(&flags),
        Some(Command::Serve(flags)) => serve::serve(&flags),
    }
}

fn on_game_thread<T: Send>(work: impl FnOnce() -> T + Send) -> T {
    std::thread::scope(|scope| {
        let thread = std::thread::Builder::new().name("game".into()).stack_size(GAME_STACK).spawn_scoped(scope, work);
        thread.expect("a thread can start").join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))
    })
}

/// A game that ends the process, with its saves written, if its script gets beyond stopping.
fn new_game(project: Project, options: Options) -> Result<Game, Error> {
    let game = Game::new(project, options, DESKTOP, super::areas())?;
    let (remote, reporter) = (game.remote(), Reporter::of(&game));
    game.remote().watchdog.on_stuck(move |reason| {
        remote.flush_saves();
        eprintln!("error: {reason}\nIt is inside a call that cannot be interrupted, so the game must end. Its saves are written.");
        reporter.iter().for_each(|reporter| eprintln!("{}", reporter.write(reason, None)));
        std::process::exit(1);
    });
    Ok(game)
}

/// Prints a command's result. A reader that has gone, as with `| head`, must not change how the command ends.
fn say(text: &str) {
    let _ = writeln!(std::io::stdout(), "{text}");
}

/// A path as it would be typed in a command.
fn quoted(path: &Path) -> String {
    let text = path.display().to_string();
    let is_plain = text.chars().all(|c| c.is_alphanumeric() || "/\\:._-".contains(c));
    if is_plain { text } else { format!("\"{text}\"") }
}
