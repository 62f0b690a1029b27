//! The files of a shipped folder, as each target wants them.

mod icon;
pub mod macos;
pub mod web;
mod windows;

pub use self::icon::Icon;
use super::notices;
use super::players::Player;
use super::target::Target;
use crate::engine::project::{Project, package};

pub struct Member {
    /// Its path in the folder, with forward slashes.
    pub name: String,
    pub bytes: Vec<u8>,
    pub runs: bool,
}

impl Member {
    fn plain(name: impl Into<String>, bytes: impl Into<Vec<u8>>) -> Member {
        Member { name: name.into(), bytes: bytes.into(), runs: false }
    }

    fn program(name: impl Into<String>, bytes: Vec<u8>) -> Member {
        Member { name: name.into(), bytes, runs: true }
    }
}

/// Every name that [`members`] can give for a game of this name. The first is what starts the game.
pub fn names(target: Target, game: &str) -> Vec<String> {
    let mut names = match target {
        Target::Web => web::names(),
        Target::Windows => vec![format!("{game}.exe"), package::FILE.into()],
        Target::Linux => vec![game.into(), package::FILE.into()],
        Target::Macos => macos::names(game).into(),
    };
    names.push(notices::FILE.into());
    names
}

/// `data` is the game's package. The first member is what starts the game.
pub fn members(
    mut player: Player,
    project: &Project,
    icon: Option<&Icon>,
    data: Vec<u8>,
) -> Result<Vec<Member>, String> {
    let mut members = match player.target {
        Target::Web => web::members(player, project, icon, data),
        Target::Macos => macos::members(player.program, project, icon, data),
        Target::Windows | Target::Linux => {
            let name = names(player.target, &project.name).swap_remove(0);
            player.stamp.make_game(&mut player.program);
            let program = match player.target {
                Target::Windows => windows::dress(player.program, project, icon)
                    .map_err(|error| format!("cannot give {name} its icon and version: {error}"))?,
                _ => player.program,
            };
            vec![Member::program(name, program), Member::plain(package::FILE, data)]
        }
    };
    members.push(Member::plain(notices::FILE, notices::text()));
    Ok(members)
}

/// The numbers that a game's version starts with, as systems want them: `v1.2-beta3` has 1 and 2.
fn version_numbers(project: &Project) -> [u16; 4] {
    let version = project.config.version.as_deref().unwrap_or("1").trim_start_matches(|c: char| !c.is_ascii_digit());
    let dotted = version.split(|c: char| !c.is_ascii_digit() && c != '.').next().unwrap_or_default();
    let mut numbers = dotted.split('.').map(|number| number.parse().unwrap_or(0));
    [(); 4].map(|()| numbers.next().unwrap_or(0))
}

/// On one line, and no longer than a title bar or a file's properties could show.
fn label(text: &str) -> String {
    text.chars().take(500).map(|c| if c.is_control() { ' ' } else { c }).collect()
}
