//! `sconce new`.

use std::path::PathBuf;

use clap::Args;

use super::{Stop, quoted, say};
use crate::tools::starter;

#[derive(Args)]
pub struct Flags {
    /// A new or empty folder, whose name becomes the game's
    #[arg(value_name = "DIR")]
    folder: PathBuf,
}

pub fn new(flags: &Flags) -> Result<(), Stop> {
    starter::create(&flags.folder).map_err(Stop::CouldNotStart)?;
    let folder = quoted(&flags.folder);
    say(&format!(
        "Made a game in {folder}. Next:\n  cd {folder}\n  \
         sconce run               # play it; save a change to world.lua as it runs\n  \
         sconce test              # run its specs\n  \
         sconce ship --out dist   # make a folder that runs alone"
    ));
    Ok(())
}
