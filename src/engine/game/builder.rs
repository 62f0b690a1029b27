//! How a game is to be run.

use std::path::{Path, PathBuf};
use std::rc::Rc;
use std::time::Duration;

use super::{Game, Value};
use crate::engine::error::Error;
use crate::engine::project::Project;
use crate::engine::recording::Recording;
use crate::engine::script::Mode;

pub(super) type HostFunction = Rc<dyn Fn(&[Value]) -> Result<Value, String>>;

/// What the commands' flags choose. It can be sent to the thread that will run the game.
#[derive(Clone)]
pub(crate) struct Options {
    pub mode: Mode,
    pub seed: Option<i64>,
    pub size: Option<(u32, u32)>,
    pub save_dir: Option<PathBuf>,
    pub reloadable: bool,
    pub has_window: bool,
    pub record: Option<PathBuf>,
    pub replay: Option<Recording>,
    /// No time limit is shorter than this.
    pub patience: Duration,
}

impl Default for Options {
    fn default() -> Self {
        let (seed, size, save_dir, record, replay, patience) = Default::default();
        Options {
            mode: Mode::Develop,
            seed,
            size,
            save_dir,
            reloadable: true,
            has_window: false,
            record,
            replay,
            patience,
        }
    }
}

/// Options for loading a [`Game`], from [`Game::builder`].
#[must_use]
pub struct GameBuilder {
    path: PathBuf,
    options: Options,
    functions: Vec<(String, HostFunction)>,
}

impl GameBuilder {
    pub(super) fn new(path: &Path) -> Self {
        GameBuilder { path: path.into(), options: Options::default(), functions: Vec::new() }
    }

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
    /// An `Err` becomes a Lua error at the line that made the call.
    pub fn function(mut self, name: &str, body: impl Fn(&[Value]) -> Result<Value, String> + 'static) -> Self {
        self.functions.push((name.into(), Rc::new(body)));
        self
    }

    /// Runs the game's top-level code and its `setup`.
    pub fn load(self) -> Result<Game, Error> {
        if let Some((width, height)) = self.options.size {
            crate::engine::project::parse_size(&format!("{width}x{height}"))
                .map_err(|problem| Error::Project(format!("bad size: {problem}")))?;
        }
        let mut game = Game::new(Project::open(&self.path).map_err(Error::Project)?, self.options)?;
        game.functions = self.functions;
        game.start()?;
        Ok(game)
    }
}
