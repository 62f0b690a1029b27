//! A game on disk: where its source is, how it loads, and the one way to read its files.

mod config;
mod file_error;
mod files;
mod folder;
pub mod old_lua;
mod path;
pub mod tabs;
pub mod text;
mod volume;

use std::path::{Path, PathBuf};
use std::sync::Arc;

pub use config::{Config, parse_size, usable_name};
pub use file_error::{FileError, searchable_files};
pub use files::Files;
pub use path::{DENSITIES, GamePath, Root, strip_extension};
pub use volume::{Entry, Volume};

/// How a game's code is loaded.
#[derive(Clone, Debug, PartialEq)]
pub enum Layout {
    /// `main.lua`, and the rest through `require`.
    Modules,
    /// A Codea project: every tab, in order.
    Tabs,
    /// One file with this name, split at its tab markers.
    Single(String),
}

impl Layout {
    pub fn is_codea(&self) -> bool {
        *self != Layout::Modules
    }

    /// The layout that a folder's entry file gives it, if it has one.
    pub fn of(source: &Volume) -> Option<Layout> {
        let entries = source.list("");
        let has = |name: &str| entries.iter().any(|entry| !entry.is_folder && entry.name == name);
        if has("Info.plist") || has("Main.lua") {
            Some(Layout::Tabs)
        } else {
            has("main.lua").then_some(Layout::Modules)
        }
    }
}

/// The files of a game, wherever they are kept. Cheap to clone.
#[derive(Clone)]
pub struct Project {
    /// Identifies the save folder and names the shipped executable.
    pub name: String,
    pub layout: Layout,
    pub config: Arc<Config>,
    pub source: Volume,
    /// The folder whose subfolders are the Codea projects that this one depends on.
    pub dependencies: Option<Volume>,
    /// The user's own copies of Codea's asset packs.
    pub packs: Option<Volume>,
    /// `GAME/spec`. Only `test` lets a game read it.
    pub specs: Option<Volume>,
    base_name: String,
}

impl Project {
    /// Opens a folder or a single `.lua` file.
    pub fn open(game: &Path) -> Result<Project, String> {
        let shown = game.display();
        let game = game.canonicalize().map_err(|error| match error.kind() {
            std::io::ErrorKind::NotFound => {
                format!("there is no game at {shown}: it does not exist")
            }
            _ => format!("cannot open {shown}: {error}"),
        })?;
        let file_name = game.file_name().map_or("game".into(), |name| name.to_string_lossy().into_owned());
        let parent = game.parent().map(Volume::folder);

        if game.is_file() {
            let name = path::strip_extension(&file_name, "lua");
            let (Some(name), Some(folder)) = (name, parent) else {
                return Err(format!("{shown} is not a game: give a folder or a .lua file"));
            };
            return Project::new(name, Layout::Single(file_name.clone()), folder);
        }
        let (source, layout) = Self::find_source(&game).ok_or_else(|| {
            format!("there is no game in {shown}: expected main.lua, Main.lua or Info.plist, there or in scripts/")
        })?;
        let name = path::strip_extension(&file_name, "codea").unwrap_or(&file_name);
        let mut project = Project::new(name, layout, source)?;
        project.dependencies = parent.filter(|_| project.layout == Layout::Tabs);
        project.specs = Some(game.join("spec")).filter(|specs| !specs.is_symlink()).map(|specs| Volume::folder(&specs));
        Ok(project)
    }

    /// A project whose source is at the top of `source`. `game.toml` may give it another name.
    pub fn new(base_name: &str, layout: Layout, source: Volume) -> Result<Project, String> {
        let mut project = Project {
            name: String::new(),
            layout,
            config: Arc::default(),
            source,
            dependencies: None,
            packs: None,
            specs: None,
            base_name: base_name.into(),
        };
        project.read_config()?;
        Ok(project)
    }

    /// Whether `folder` holds an entry file, itself or in `scripts/`.
    pub fn is_game(folder: &Path) -> bool {
        Self::find_source(folder).is_some()
    }

    fn find_source(game: &Path) -> Option<(Volume, Layout)> {
        let mut candidates =
            [game.to_path_buf(), game.join("scripts")].into_iter().map(|folder| Volume::folder(&folder));
        candidates.find_map(|source| Layout::of(&source).map(|layout| (source, layout)))
    }

    /// Reads `game.toml` again. A single file has none: one beside it belongs to another game.
    pub fn read_config(&mut self) -> Result<(), String> {
        let config = match self.source.read(config::FILE) {
            _ if matches!(self.layout, Layout::Single(_)) => Config::default(),
            Err(volume::ReadError::Missing) => Config::default(),
            Err(error) => return Err(format!("{} {error}", config::FILE)),
            Ok(bytes) => Config::parse(&text::decode_lines(&bytes))?,
        };
        self.name = config.name.clone().unwrap_or_else(|| config::usable_name(&self.base_name));
        self.config = Arc::new(config);
        Ok(())
    }

    pub fn title(&self) -> &str {
        self.config.title.as_deref().unwrap_or(&self.name)
    }

    /// The icon's file, which is `Icon@2x.png` or `Icon.png` unless `game.toml` names one.
    pub fn icon(&self) -> Result<Option<Vec<u8>>, String> {
        let Some(icon) = &self.config.icon else {
            return Ok(["Icon@2x.png", "Icon.png"].iter().find_map(|name| self.source.read(name).ok()));
        };
        let path = GamePath::parse(icon).map_err(|error| format!("game.toml: icon: {error}"))?;
        self.source.read(path.relative()).map(Some).map_err(|error| format!("game.toml: the icon {icon} {error}"))
    }

    /// Where the game's saves go unless a flag says otherwise.
    pub fn default_save_folder(&self) -> Option<PathBuf> {
        dirs::data_dir().map(|data| data.join("sconce").join(&self.name))
    }
}
