//! What a shipped game leaves behind when it fails: a log, and a recording that reproduces the failure.
//!
//! Both lie at the top of the save folder, where the store never looks. So the game cannot read them, and no later
//! recording holds them among its saves.

use std::env::consts::{ARCH, OS};
use std::fs;
use std::path::Path;

use chrono::SubsecRound;

use crate::engine::error::Error;
use crate::engine::game::Game;
use crate::engine::project::Project;
use crate::engine::script::Mode;
use crate::engine::storage::Store;

pub const LOG: &str = "error.log";
pub const RECORDING: &str = "error.replay";
/// What a player is told first, on the terminal and in the window.
pub const APOLOGY: &str = "Sorry, the game has stopped because of an error.";

/// What is needed to write a report without the game, which may be stuck.
pub struct Reporter {
    saves: Store,
    heading: String,
}

impl Reporter {
    /// There is one only for a shipped game.
    pub fn of(game: &Game) -> Option<Reporter> {
        let runtime = Some(game.runtime()).filter(|runtime| runtime.settings().mode == Mode::Shipped)?;
        Some(Reporter { saves: runtime.files.store(), heading: heading(runtime.project()) })
    }

    /// The text of the log.
    pub fn log(&self, error: &str, has_recording: bool) -> String {
        let time = chrono::Utc::now().naive_utc().trunc_subsecs(0);
        let how = if has_recording {
            format!("To see it again: sconce run GAME --replay {RECORDING}\n")
        } else {
            String::new()
        };
        format!("{}\n{time} UTC\n{how}\n{error}\n", self.heading)
    }

    /// Replaces any earlier report, and gives a sentence that tells the player where this one is.
    pub fn write(&self, error: &str, recording: Option<&str>) -> String {
        let Some(folder) = self.saves.folder() else {
            return "No report could be written: there is no save folder".into();
        };
        let write = || {
            fs::create_dir_all(folder)?;
            let _ = fs::remove_file(folder.join(RECORDING));
            fs::write(folder.join(LOG), self.log(error, recording.is_some()))?;
            recording.map_or(Ok(()), |recording| fs::write(folder.join(RECORDING), recording))
        };
        let shown = std::path::absolute(folder).unwrap_or_else(|_| folder.into());
        let ask = |files: &str| format!("To help its author mend it, send them {files} from {}", shown.display());
        match write() {
            Ok(()) if recording.is_none() => format!("{}\n{LOG} holds some of the game's variables.", ask(LOG)),
            Ok(()) => format!(
                "{}\nThey hold your saves for this game, your time zone, and all that you typed, pressed and clicked in it \
                 since it started. Both are text, which you can read first.",
                ask(&format!("{LOG} and {RECORDING}"))
            ),
            Err(error) => format!("No report could be written to {}: {error}", shown.display()),
        }
    }
}

fn heading(project: &Project) -> String {
    let version = project.config.version.as_ref().map_or(String::new(), |version| format!(" {version}"));
    let game = format!("{}{version}", project.title()).replace('\n', " ");
    format!("{game}, on Sconce {} for {OS} {ARCH}", env!("SCONCE_BUILD"))
}

/// Writes the report if the game is a shipped one, and says where it is.
pub fn leave(game: &Game, error: &Error) -> Option<String> {
    Some(Reporter::of(game)?.write(&in_full(error), game.recording().as_deref()))
}

/// The error with its traceback and the failing function's locals.
pub fn in_full(error: &Error) -> String {
    let mut text = error.to_string();
    if let Error::Script(error) = error
        && !error.locals.is_empty()
    {
        text += "\nlocals:";
        text.extend(error.locals.iter().map(|(name, value)| format!("\n  {name} = {value}")));
    }
    text
}

/// What a player is told in place of a traceback. `advice` is what [`leave`] gave.
pub fn apology(error: &Error, advice: &str) -> String {
    format!("{APOLOGY}\n  {}\n{advice}", error.headline())
}

/// The error in the log in this save folder, without its heading.
pub fn read_error(folder: &Path) -> Option<String> {
    Some(fs::read_to_string(folder.join(LOG)).ok()?.split_once("\n\n")?.1.trim_end().into())
}
