//! The library's own interface: the engine, on the host and with the tools that the build has.

use std::cell::RefCell;
use std::path::{Path, PathBuf};
use std::rc::Rc;

use crate::engine::api::ExtraArea;
use crate::engine::error::Error;
use crate::engine::game::{self, Frame, Options, Snapshot, Value};
use crate::engine::input::Event;
use crate::engine::project::{Project, parse_size};
use crate::engine::script;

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
///
/// let then = game.snapshot();
/// game.step()?;
/// game.restore(&then)?;
/// assert_eq!(game.eval("n")?, [sconce::Value::Integer(1)]);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
///
/// An error in the game's code never spoils the `Game`: mend the file, reload and step again.
/// Dropping it writes any saves that are still waiting.
pub struct Game {
    game: game::Game,
    has_functions: bool,
}

impl Game {
    /// Loads the folder or `.lua` file at `path` with no options, and runs its `setup`.
    pub fn load(path: impl AsRef<Path>) -> Result<Game, Error> {
        Self::builder(path).load()
    }

    /// Starts choosing options for the folder or `.lua` file at `path`.
    pub fn builder(path: impl AsRef<Path>) -> GameBuilder {
        GameBuilder { path: path.as_ref().into(), options: Options::default(), functions: Vec::new() }
    }

    /// Queues input for the next frame.
    pub fn send(&mut self, event: Event) {
        self.game.send(event);
    }

    /// Runs one frame: delivers the queued input and calls `draw`.
    pub fn step(&mut self) -> Result<(), Error> {
        // Undoing a frame must not take a replay, which would call the program's functions again.
        if self.has_functions {
            self.game.note_change();
        }
        self.game.step()
    }

    /// The picture as the last frame left it.
    pub fn frame(&self) -> Frame {
        Frame::new(self.game.picture().image())
    }

    /// Runs statements, or evaluates expressions and gives their values, in the game's globals.
    pub fn eval(&mut self, code: &str) -> Result<Vec<Value>, Error> {
        self.game.eval(code)
    }

    /// Applies every file that has changed, keeping the game's state. `docs/live-coding.md` has the rules.
    ///
    /// After an error the old code is still running. A game that failed to start is started again.
    #[cfg(feature = "tools")]
    pub fn reload(&mut self) -> Result<crate::Reload, Error> {
        crate::tools::reload::game::reload_or_start(&mut self.game)
    }

    /// Starts the game again from its files as they are now. Its saves stay.
    pub fn restart(&mut self) -> Result<(), Error> {
        self.game.restart()
    }

    /// The whole game as it is now: its Lua, its picture, its images, maps and sounds, its queued input and its saves.
    /// Taking one changes nothing that the game can see.
    pub fn snapshot(&self) -> Snapshot {
        self.game.snapshot()
    }

    /// Makes the game what it was at a snapshot, so that the same input gives the same frames again. That may be from
    /// before a reload or a restart, or from a future that an earlier restore has left.
    ///
    /// Its saves go back too, on the disk as well. What has been printed stays, as does whatever your own functions
    /// have done. It fails only for a snapshot of another `Game`.
    pub fn restore(&mut self, snapshot: &Snapshot) -> Result<(), Error> {
        self.game.restore(snapshot)
    }

    /// Whether the game has called `viewer.close`.
    pub fn wants_to_close(&self) -> bool {
        self.game.wants_to_close()
    }

    /// The frames that the game expects each second.
    pub fn fps(&self) -> u32 {
        self.game.fps()
    }
}

/// Options for loading a [`Game`], from [`Game::builder`].
#[must_use]
pub struct GameBuilder {
    path: PathBuf,
    options: Options,
    functions: Vec<ExtraArea>,
}

impl GameBuilder {
    /// Fixes `math.random` and `os.time`, so that the same input gives the same game.
    pub fn seed(mut self, seed: i64) -> Self {
        self.options.seed = Some(seed);
        self
    }

    /// Sets `WIDTH` and `HEIGHT`, in place of the size in `game.toml`.
    pub fn size(mut self, width: u32, height: u32) -> Self {
        self.options.size = Some((width, height));
        self
    }

    /// Keeps the game's saves here, and not in the system's data folder.
    pub fn save_dir(mut self, folder: impl Into<PathBuf>) -> Self {
        self.options.save_dir = Some(folder.into());
        self
    }

    /// Gives the game a global function, or with a name such as `"host.log"` a function in a global table.
    ///
    /// An `Err` becomes a Lua error at the line that made the call. When a reload runs the game's start-up again, the
    /// calls that were made before get the same answers, and only new ones reach `body`.
    pub fn function(mut self, name: &str, body: impl Fn(&[Value]) -> Result<Value, String> + 'static) -> Self {
        let (name, body, answered) = (name.to_owned(), Rc::new(body), Rc::new(RefCell::new(Vec::new())));
        self.functions.push(Rc::new(move |api| {
            if !api.runtime.settings().is_rehearsal {
                answered.take();
            }
            let (body, answered, earlier) = (body.clone(), answered.clone(), RefCell::new(answered.borrow().clone()));
            api.function(&name, move |call| {
                let arguments = (1..=call.count()).map(|position| Value::from_lua(call.lua, &call.value(position)));
                let arguments = arguments.collect::<script::Result<Vec<_>>>()?;
                let answer = if call.runtime.has_started() {
                    body(&arguments)
                } else if let Some((_, answer)) =
                    earlier.borrow_mut().extract_if(.., |(was, _)| *was == arguments).next()
                {
                    answer
                } else {
                    let answer = body(&arguments);
                    answered.borrow_mut().push((arguments, answer.clone()));
                    answer
                };
                Ok(answer?.to_lua(call.lua)?)
            })
        }));
        self
    }

    /// Runs the game's top-level code and its `setup`.
    pub fn load(self) -> Result<Game, Error> {
        if let Some((width, height)) = self.options.size {
            parse_size(&format!("{width}x{height}"))
                .map_err(|problem| Error::Project(format!("bad size: {problem}")))?;
        }
        let host = cfg_select! {
            feature = "desktop" => crate::hosts::desktop::DESKTOP,
            _ => crate::engine::host::Host::default(),
        };
        let tools = cfg_select! {
            feature = "tools" => crate::tools::areas(),
            _ => Vec::new(),
        };
        let project = Project::open(&self.path).map_err(Error::Project)?;
        let has_functions = !self.functions.is_empty();
        let mut game = game::Game::new(project, self.options, host, [tools, self.functions].concat())?;
        game.start().map(|()| Game { game, has_functions })
    }
}
