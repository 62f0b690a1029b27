//! [`Game`]: one running game, for every command and for programs that embed Sconce. It knows nothing of windows.

mod builder;
mod console;
mod frame;
pub(crate) mod lifecycle;
mod remote;
mod saves;
mod value;

use std::path::Path;
use std::rc::Rc;

pub use builder::GameBuilder;
pub(crate) use builder::Options;
pub use frame::Frame;
pub(crate) use remote::{Remote, TIME_TO_CLOSE};
pub use value::Value;

use crate::engine::api;
use crate::engine::api::viewer::Viewer;
use crate::engine::error::Error;
use crate::engine::error::ScriptError;
use crate::engine::input::Event;
use crate::engine::outputs;
use crate::engine::project::{Files, Project};
use crate::engine::recording::{Recorder, Recording, Start};
use crate::engine::render::Picture;
use crate::engine::script::{self, Api, FRAME_LIMIT, Fault, Hook, Output, Runtime, Settings};
use crate::engine::storage::Store;
use crate::engine::time_zone::TimeZone;
pub use crate::tools::reload::game::Reload;

/// A game that runs one frame at a time, at its caller's pace.
///
/// ```
/// # let folder = tempfile::tempdir()?;
/// # let path = folder.path().join("counter.lua");
/// std::fs::write(&path, "n = 0 function draw() background(255, 0, 0) n = n + 1 end")?;
///
/// let mut game = sconce::Game::builder(&path).size(4, 4).load()?;
/// game.step()?;
/// assert_eq!(game.eval("n")?, [sconce::Value::Integer(1)]);
/// assert_eq!(game.frame().pixel(1, 1), Some([255, 0, 0, 255]));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
///
/// An error in the game's code never spoils the `Game`: mend the file, [`reload`](Game::reload) and step again.
/// Dropping it writes any saves that are still waiting.
pub struct Game {
    /// Empty only while one is being replaced, since the watchdog watches one at a time.
    runtime: Option<Rc<Runtime>>,
    pub(crate) project: Project,
    options: Options,
    functions: Vec<(String, builder::HostFunction)>,
    output: Rc<Output>,
    remote: Remote,
    /// Whether `setup` has returned.
    started: bool,
    /// The last error, until a frame, reload or restart has succeeded.
    error: Option<ScriptError>,
    events: Vec<Event>,
    steps: u64,
    replay: Option<Recording>,
    recorder: Option<Recorder>,
    /// Whether the replay is of the player's own run, and so leads on to their real saves.
    resumes_saves: bool,
    /// What the saves have had to say, for [`Game::take_notices`].
    notices: Vec<String>,
}

impl Game {
    /// Loads the folder or `.lua` file at `path` with no options, and runs its `setup`.
    pub fn load(path: impl AsRef<Path>) -> Result<Game, Error> {
        Self::builder(path).load()
    }

    /// Starts choosing options for the folder or `.lua` file at `path`.
    pub fn builder(path: impl AsRef<Path>) -> GameBuilder {
        GameBuilder::new(path.as_ref())
    }

    /// Queues input for the next frame.
    pub fn send(&mut self, event: Event) {
        if !self.is_replaying() {
            self.events.push(event);
        }
    }

    /// Runs one frame: delivers the queued input and calls `draw`.
    pub fn step(&mut self) -> Result<(), Error> {
        if let Some(error) = self.error.as_ref().filter(|_| !self.started) {
            return Err(Error::Script(error.clone().into()));
        }
        self.steps += 1;
        let mut events = std::mem::take(&mut self.events);
        if let Some(replay) = &mut self.replay {
            events.append(&mut replay.take_events(self.steps));
        }
        if let Some(Err(problem)) = self.recorder.as_mut().map(|recorder| recorder.add_frame(&events)) {
            self.output.warn(&problem);
        }
        let result = lifecycle::frame(self.runtime(), &events);
        self.settle(result)?;
        if self.viewer().restart {
            // The game asked for this itself, so it is part of the run that is being recorded or replayed.
            let (runtime, time_zone) = (self.runtime(), self.runtime().time_zone.take());
            self.replace_runtime(lifecycle::settings_for_restart(runtime), runtime.files.store(), time_zone)?;
            self.start()?;
        }
        Ok(())
    }

    /// The picture as the last frame left it.
    pub fn frame(&self) -> Frame {
        Frame::new(self.picture().image())
    }

    /// Starts the game again from its files as they are now. Its saves stay.
    pub fn restart(&mut self) -> Result<(), Error> {
        self.project.read_config().map_err(Error::Project)?;
        self.recorder.as_mut().map_or(Ok(()), Recorder::move_aside).map_err(Error::Project)?;
        self.begin_run(self.options.replay.clone(), false)?;
        self.start()
    }

    /// Whether the game has called `viewer.close`.
    pub fn wants_to_close(&self) -> bool {
        self.viewer().close || self.remote.is_closing()
    }

    /// The frames that the game expects each second.
    pub fn fps(&self) -> u32 {
        self.runtime().project().config.fps
    }
}

/// What the commands and the window use besides.
impl Game {
    /// A game that has run none of its own code. [`Game::start`] comes next.
    pub(crate) fn new(mut project: Project, options: Options) -> Result<Game, Error> {
        project.specs = None;
        let saves = match options.replay {
            Some(_) => Store::in_memory(Default::default()),
            None => project.open_saves(options.save_dir.as_deref()),
        };
        let mut game = Game {
            runtime: None,
            project,
            functions: Vec::new(),
            output: Rc::default(),
            remote: Remote::new(saves),
            started: false,
            error: None,
            events: Vec::new(),
            steps: 0,
            replay: None,
            recorder: None,
            resumes_saves: false,
            notices: Vec::new(),
            options,
        };
        game.remote.watchdog.allow_at_least(game.options.patience);
        game.begin_run(game.options.replay.clone(), false)?;
        Ok(game)
    }

    /// Runs the top-level code and `setup`.
    pub(crate) fn start(&mut self) -> Result<(), Error> {
        let runtime = self.runtime();
        let result =
            self.install_functions().and_then(|()| lifecycle::load(runtime)).and_then(|()| lifecycle::setup(runtime));
        self.started = result.is_ok();
        self.settle(result)
    }

    /// Starts again, and queues the input so far to be replayed on a copy of the saves that the run began with.
    /// When the replay is over, that copy becomes the real saves.
    pub(crate) fn restart_and_replay(&mut self) -> Result<(), Error> {
        let text = self.recording().ok_or_else(|| Error::Project("this run is too long to replay".into()))?;
        let recording = Recording::parse("this run", &text).map_err(Error::Project)?;
        self.project.read_config().map_err(Error::Project)?;
        self.begin_run(Some(recording), self.options.replay.is_none())?;
        self.start()
    }

    /// While it is, [`Game::send`] is ignored.
    pub(crate) fn is_replaying(&self) -> bool {
        self.replay.as_ref().is_some_and(|replay| self.steps < replay.frames)
    }

    /// The recording of this run so far.
    pub(crate) fn recording(&self) -> Option<String> {
        self.recorder.as_ref()?.text()
    }

    pub(crate) fn error(&self) -> Option<&ScriptError> {
        self.error.as_ref()
    }

    pub(crate) fn has_started(&self) -> bool {
        self.started
    }

    /// The frame, to be rasterised on whichever thread wants its pixels.
    pub(crate) fn picture(&self) -> Picture {
        api::graphics::picture(self.runtime())
    }

    pub(crate) fn viewer(&self) -> Viewer {
        *self.runtime().state()
    }

    pub(crate) fn runtime(&self) -> &Rc<Runtime> {
        self.runtime.as_ref().expect("a runtime is made with the game")
    }

    pub(crate) fn remote(&self) -> Remote {
        self.remote.clone()
    }

    /// The game's prints and warnings, which outlast restarts.
    pub(crate) fn output(&self) -> &Output {
        &self.output
    }

    /// Writes the frame as a PNG, unless that would destroy something.
    pub(crate) fn screenshot(&self, file: &Path) -> Result<(), Error> {
        let kind = outputs::Kind::Screenshot;
        if self.runtime().files.has_read(file) {
            return Err(Error::Project(kind.refusal(file, "is read by the game")));
        }
        kind.write(file, &outputs::screenshot(&self.picture().image().opaque()), &self.project).map_err(Error::Project)
    }

    /// Tells the API that frames have stopped or will go on, so that sound does the same.
    pub(crate) fn set_paused(&self, paused: bool) {
        let _ = self.runtime().run_hooks(if paused { Hook::Pause } else { Hook::Resume });
    }

    /// Runs `work`, which may call Lua, under a frame's time limit. `what` starts the error: "the console".
    pub(crate) fn guarded<T>(
        &self,
        what: &'static str,
        work: impl FnOnce(&Rc<Runtime>) -> script::Result<T>,
    ) -> Result<T, Error> {
        let result = self.remote.watchdog.limit(what, FRAME_LIMIT, || work(self.runtime()));
        self.runtime().files.end_turn();
        result.map_err(script_error)
    }

    /// Calls the game's `willClose`, and writes its saves.
    pub(crate) fn finish(&mut self) -> Result<(), Error> {
        let result = if self.started { lifecycle::close(self.runtime()).map_err(script_error) } else { Ok(()) };
        self.record_zones();
        self.remote.flush_saves();
        result
    }

    fn begin_run(&mut self, replay: Option<Recording>, resumes_saves: bool) -> Result<(), Error> {
        let Options { mode, seed, size, reloadable, has_window, .. } = self.options;
        let recorded = has_window || self.options.record.is_some() || mode == script::Mode::Shipped;
        if replay.is_none() && mode == script::Mode::Develop {
            // Before the recording takes its copy of the saves.
            Files::new(self.project.clone(), self.remote.saves.clone()).yield_to_edits();
        }
        if let Some(file) = &self.options.record {
            outputs::Kind::Recording.check(file, &self.project).map_err(Error::Project)?;
        }
        let start = replay.as_ref().map_or_else(
            || Start {
                seed: seed.unwrap_or_else(lifecycle::fresh_seed),
                date: seed.map_or_else(lifecycle::real_date, lifecycle::date_for_seed),
                size: size.unwrap_or(self.project.config.size),
                saves: if recorded { self.remote.saves.snapshot() } else { Default::default() },
            },
            |replay| replay.start.clone(),
        );
        self.recorder = recorded
            .then(|| Recorder::new(&start, self.options.record.as_deref()))
            .transpose()
            .map_err(Error::Project)?;
        let settings = Settings { mode, seed: start.seed, date: start.date, size: start.size, reloadable, has_window };
        let store = if replay.is_some() { Store::in_memory(start.saves) } else { self.remote.saves.clone() };
        let time_zone = TimeZone::replaying(replay.as_ref().map(|replay| replay.zones.clone()).unwrap_or_default());
        (self.steps, self.replay, self.resumes_saves) = (0, replay, resumes_saves);
        self.events.clear();
        self.replace_runtime(settings, store, time_zone)?;
        let files = &self.runtime().files;
        if self.replay.is_some() && !resumes_saves {
            // Only an edit from now on counts against these: a recording must play with the saves that it holds.
            files.hiding().iter().for_each(|path| files.note_original(path));
        } else if mode == script::Mode::Develop {
            files.yield_to_edits();
        }
        Ok(())
    }

    fn replace_runtime(&mut self, settings: Settings, store: Store, time_zone: TimeZone) -> Result<(), Error> {
        self.runtime = None;
        (self.started, self.error) = (false, None);
        let files = Files::new(self.project.clone(), store);
        let runtime =
            Runtime::new(files, settings, self.output.clone(), self.remote.watchdog.clone()).map_err(script_error)?;
        runtime.time_zone.replace(time_zone);
        lifecycle::install(self.runtime.insert(runtime)).map_err(script_error)
    }

    fn install_functions(&self) -> script::Result<()> {
        self.functions.iter().cloned().try_for_each(|(name, body)| {
            Api::new(self.runtime()).function(&name, move |call| {
                let arguments = (1..=call.count()).map(|position| Value::from_lua(call.lua, &call.value(position)));
                Ok(body(&arguments.collect::<script::Result<Vec<_>>>()?)?.to_lua(call.lua)?)
            })
        })
    }

    fn record_zones(&mut self) {
        let zones = self.runtime().time_zone.borrow_mut().take_news();
        if let Some(Err(problem)) = self.recorder.as_mut().map(|recorder| recorder.add_zones(&zones)) {
            self.output.warn(&problem);
        }
    }

    /// Keeps the outcome of running the game.
    pub(crate) fn settle(&mut self, result: script::Result<()>) -> Result<(), Error> {
        self.record_zones();
        self.follow_saves();
        // A player who closes the game in the middle of slow work has met no error.
        let is_error = |_: &Fault| self.options.mode != script::Mode::Shipped || !self.remote.watchdog.has_cut_short();
        self.error = result.err().filter(is_error).map(Fault::into_script_error);
        self.error.clone().map_or(Ok(()), |error| Err(Error::Script(error.into())))
    }
}

impl Drop for Game {
    fn drop(&mut self) {
        self.remote.flush_saves();
    }
}

fn script_error(fault: Fault) -> Error {
    Error::Script(fault.into_script_error().into())
}
