//! Turns the run so far into a spec, with its recording and a snapshot of its last frame.

use std::time::{Duration, Instant};

use crate::engine::error::ScriptError;
use crate::engine::game::{Game, Options};
use crate::engine::host::Host;
use crate::engine::project::{Project, Volume, usable_name};
use crate::engine::recording::Recording;
use crate::engine::render::Picture;
use crate::engine::script::Mode;
use crate::engine::script::inspect::quote;
use crate::tools::reload::State;
use crate::tools::testing::{self, Snapshots, write_in_specs};

/// The spec folder's own, for recordings.
pub const RECORDINGS: &str = "recordings";

/// A run, which can be checked and written on any thread.
pub struct Keepsake {
    name: String,
    project: Project,
    specs: Volume,
    host: Host,
    recording: String,
    picture: Picture,
    state: Option<State>,
    error: Option<ScriptError>,
}

/// What was written, with any way in which the replay differs from the run.
pub struct Kept {
    pub text: String,
    pub differs: bool,
}

impl Keepsake {
    /// With no name, it takes the first free one of `run_1`, `run_2` and so on.
    pub fn of(game: &Game, name: Option<&str>) -> Result<Keepsake, String> {
        let folder =
            game.project.folder.as_ref().ok_or("only a game that is a folder has a spec folder to keep a run in")?;
        let mut project = game.project.clone();
        project.specs = Project::open(folder)?.specs;
        let specs = project.specs.clone().ok_or("spec is a link that leads out of the game's folder")?;
        let taken = |name: &str| {
            let files = [format!("{name}_spec.lua"), format!("{RECORDINGS}/{name}.txt")];
            files.into_iter().find(|file| folder.join("spec").join(file).symlink_metadata().is_ok())
        };
        let free = || (1u32..).map(|number| format!("run_{number}")).find(|name| taken(name).is_none());
        let name = name.map(|name| name.trim_end_matches(".lua").trim_end_matches("_spec").into()).or_else(free);
        let name: String = name.unwrap_or_default();
        if name.is_empty() || name.starts_with('.') || usable_name(&name) != name {
            return Err(format!("'{name}' cannot be the name of a file: use letters, digits, - and _"));
        }
        if let Some(file) = taken(&name) {
            return Err(format!("spec/{file} exists already: choose another name, or delete it first"));
        }
        let recording = game.recording().ok_or("this run is too long to keep")?;
        let (picture, state, error) = (game.picture(), State::of(game), game.error().cloned());
        Ok(Keepsake { name, project, specs, host: game.host(), recording, picture, state, error })
    }

    /// Replays the run against the files as they are now, as its spec will.
    pub fn write(self) -> Result<Kept, String> {
        let (name, began) = (&self.name, Instant::now());
        let replay = self.replay()?;
        let (spec, recording) = (format!("{name}_spec.lua"), format!("{RECORDINGS}/{name}.txt"));
        let [title, path] = [name, &recording].map(|text| quote(text.as_bytes(), usize::MAX));
        let (test, snapshot) = match replay.error() {
            Some(_) => ("plays to the end with no error", String::new()),
            None => ("ends on the same picture", "\n    play.snapshot(\"the end\")".into()),
        };
        let source = format!(
            "_:describe({title}, function()\n  _:test(\"{test}\", function()\n    play.replay({path}){snapshot}\n  end)\nend)\n"
        );
        write_in_specs(&self.specs, &recording, self.recording.as_bytes())?;
        if replay.error().is_none() {
            Snapshots::new(&self.project, &spec, true).check("the end", &replay.picture().image().opaque())?;
        }
        write_in_specs(&self.specs, &spec, source.as_bytes())?;

        let verdict =
            replay.error().map_or("passes".into(), |error| format!("fails until this is mended: {}", error.headline()));
        let mut text = format!("kept spec/{spec}, which {verdict}");
        let difference = self.difference(&replay);
        if let Some(how) = &difference {
            text += &format!(
                "\nThe replay differs from what you played: {how}. A spec has only the input, and the code as it is now."
            );
        }
        if began.elapsed() > testing::Options::default().timeout / 2 {
            let took = Duration::from_secs(began.elapsed().as_secs());
            text += &format!("\nIt takes {took:?}, so `sconce test` may need a longer --timeout.");
        }
        Ok(Kept { text, differs: difference.is_some() })
    }

    fn replay(&self) -> Result<Game, String> {
        let recording = Recording::parse("this run", &self.recording)?;
        let (frames, mut project) = (recording.frames, self.project.clone());
        project.read_config()?;
        let options = Options { mode: Mode::Develop, replay: Some(recording), ..Options::default() };
        let mut game =
            Game::new(project, options, self.host, crate::tools::areas()).map_err(|error| error.to_string())?;
        let _ = game.quietly(|game| game.start().and_then(|()| (0..frames).try_for_each(|_| game.step())));
        Ok(game)
    }

    fn difference(&self, replay: &Game) -> Option<String> {
        let [played, replayed] = [self.error.as_ref(), replay.error()].map(|error| error.map(ScriptError::headline));
        match (played, replayed) {
            (Some(error), None) => return Some(format!("it does not meet the error {error}")),
            (played, Some(error)) if played.as_ref() != Some(&error) => {
                return Some(format!("it stops on an error in frame {}", replay.position()));
            }
            _ => {}
        }
        let value =
            self.state.as_ref().zip(State::of(replay)).and_then(|(played, replayed)| played.difference(&replayed));
        let has_other_picture = self.picture.image().opaque() != replay.picture().image().opaque();
        value
            .map(|path| format!("it ends with another {path}"))
            .or(has_other_picture.then(|| "it ends on another picture".into()))
    }
}
