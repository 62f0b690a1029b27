//! Playing a game in a window.

use super::run::Playback;
use super::{INTERRUPTED, Stop, new_game};
use crate::engine::game::Options;
use crate::engine::project::Project;
use crate::engine::script::Mode;
use crate::hosts::window::{self, Outcome, Settings};

pub fn play(project: Project, options: Options, playback: &Playback, uncapped: bool) -> Result<(), Stop> {
    let settings = Settings {
        icon: project.icon().map_err(Stop::CouldNotStart)?,
        uncapped,
        frames: playback.frames,
        screenshot: playback.screenshot.clone(),
        developer: options.mode != Mode::Shipped,
        headless_command: headless_command(playback, &options),
    };
    match window::run(settings, move || new_game(project, options)) {
        Outcome::Finished => Ok(()),
        Outcome::Interrupted => std::process::exit(INTERRUPTED),
        Outcome::Failed(message) => Err(Stop::Failed(message)),
        Outcome::CouldNotStart(message) => Err(Stop::CouldNotStart(message)),
    }
}

/// The command that was typed, with what it needs to run and to end without a display.
fn headless_command(playback: &Playback, options: &Options) -> String {
    let quoted = |word: String| if word.contains(' ') { format!("\"{word}\"") } else { word };
    let mut words: Vec<String> = std::env::args_os().map(|word| quoted(word.to_string_lossy().into())).collect();
    if options.mode != Mode::Shipped {
        words.splice(..words.len().min(1), ["sconce".to_owned()]);
        if words.len() == 1 {
            words.push("run".into());
        }
    }
    words.push("--headless".into());
    if playback.frames.is_none() && options.replay.is_none() {
        words.push("--frames 60".into());
    }
    if playback.screenshot.is_none() {
        words.push("--screenshot frame.png".into());
    }
    words.join(" ")
}
