//! Starting a shipped copy with no display, as a last check.

use std::path::Path;
use std::process::{Command, Stdio};

use super::players::Player;
use super::{bundle, cannot, output};
use crate::engine::project::Project;
use crate::hosts::crash_report;

pub const FRAMES: u32 = 120;

/// Runs the copy from another folder and with no saves. Gives its warnings, or else why it failed.
pub fn run(executable: &Path) -> Result<String, String> {
    let scratch = scratch_folder()?;
    let program = std::path::absolute(executable).map_err(cannot("find", executable))?;
    let ended = Command::new(program)
        .args(["--trial", "--headless", "--frames", &FRAMES.to_string(), "--seed", "1", "--save-dir", "."])
        .current_dir(scratch.path())
        .stdin(Stdio::null())
        .stdout(Stdio::null())
        .output()
        .map_err(cannot("start", executable))?;
    let said = String::from_utf8_lossy(&ended.stderr).into_owned();
    if ended.status.success() {
        return Ok(said);
    }
    let why = crash_report::read_error(scratch.path()).unwrap_or_else(|| format!("{said}({})", ended.status));
    Err(format!("the shipped copy failed in its first {FRAMES} frames (with --seed 1 and no saves):\n{why}"))
}

/// As [`run`] with this program as the player, for data that goes with another.
pub fn run_data(project: &Project, data: Vec<u8>) -> Result<String, String> {
    let (scratch, mut project) = (scratch_folder()?, project.clone());
    project.name = "game".into();
    let members = bundle::members(Player::own()?, &project, None, data)?;
    output::write(scratch.path(), &members)?;
    run(&scratch.path().join(&members[0].name))
}

fn scratch_folder() -> Result<tempfile::TempDir, String> {
    tempfile::tempdir().map_err(cannot("make a folder in", &std::env::temp_dir()))
}
