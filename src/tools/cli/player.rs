//! What the executable does once `ship` has made it a game.

use std::io::IsTerminal;
use std::path::PathBuf;
use std::time::Duration;

use clap::Parser;

use super::Stop;
use super::run::{self, Playback};
use crate::engine::game::Options;
use crate::engine::project::package::{self, Opened};
use crate::engine::project::{Layout, Project, Volume};
use crate::engine::script::{Mode, START_LIMIT};
use crate::tools::ship::bundle::macos;
use crate::tools::ship::players::own_file;
use crate::tools::stamp::Stamp;

/// Plays the game. F11 switches between a window and the whole screen.
#[derive(Parser)]
struct Flags {
    #[command(flatten)]
    playback: Playback,
    /// Seed the game's random numbers, so that the same input gives the same game
    #[arg(long, value_name = "N", allow_negative_numbers = true)]
    seed: Option<i64>,
    /// Keep saves here, and not in the system's data folder
    #[arg(long, value_name = "DIR")]
    save_dir: Option<PathBuf>,
    /// For `ship`, which must not wait for an endless frame as a player may
    #[arg(long, hide = true)]
    trial: bool,
}

/// Whether this process is a shipped game.
pub fn is_game() -> bool {
    Stamp::own().is_game() || own_file().is_ok_and(|program| macos::data_of(&program).is_some())
}

pub fn play() -> Result<(), Stop> {
    let Flags { playback, seed, save_dir, trial } = Flags::parse();
    let patience = if trial { START_LIMIT } else { Duration::MAX };
    let options = Options {
        mode: Mode::Shipped,
        reloadable: false,
        has_window: !playback.headless,
        patience,
        ..Options::default()
    };
    match own_game() {
        Ok(project) => run::play(project, Options { seed, save_dir, ..options }, &playback, Default::default()),
        Err(problem) => {
            let stop = Stop::CouldNotStart(problem.clone());
            // Someone who started the game from its icon sees nothing that is printed.
            if std::env::args_os().len() == 1 && !std::io::stderr().is_terminal() {
                let _ = notice(&problem).map(|notice| run::play(notice, options, &playback, Default::default()));
            }
            Err(stop)
        }
    }
}

fn own_game() -> Result<Project, String> {
    let program = own_file()?;
    Opened::open(&macos::data_of(&program).unwrap_or_else(|| program.with_file_name(package::FILE)))?.into_project()
}

/// A game that only shows `problem`.
fn notice(problem: &str) -> Result<Project, String> {
    let files = [
        ("main.lua", include_str!("notice.lua").into()),
        ("game.toml", "title = 'The game cannot start'\nsize = [720, 240]".into()),
        ("problem.txt", format!("The game cannot start: {problem}")),
    ];
    let files = files.map(|(name, text): (&str, String)| (name.into(), text.into_bytes().into()));
    Project::new("notice", Layout::Modules, Volume::memory(files))
}
