//! Playing a game in a window.

use super::Stop;
use super::run::Playback;
use crate::game::Options;
use crate::project::Project;

pub fn play(_: Project, _: Options, _: &Playback, _: bool) -> Result<(), Stop> {
    Err(Stop::CouldNotStart("this build has no window: use --headless".into()))
}
