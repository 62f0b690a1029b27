//! Which of the files in a game's folders may ship.

use std::cell::RefCell;
use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use crate::engine::outputs;
use crate::engine::project::{GamePath, Layout, Project, Root, Volume, tabs};
use crate::tools::ship::git::Ignored;
use crate::tools::ship::leftovers::{Patterns, is_leftover};

/// The files that say how a game loads, which no pattern can exclude.
const ESSENTIAL: [&str; 4] = ["game.toml", "Info.plist", "main.lua", "Main.lua"];

/// Why a file ships only if the code uses it, or `include` names it.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Private {
    Ignored,
    LinkToHidden,
    Recording,
}

/// The source folder, a dependency's, or that of the packs.
pub struct Tree {
    volume: Volume,
    top: PathBuf,
    /// Where the game sees it.
    mount: GamePath,
    /// Whether its top-level scripts are tabs, which all run.
    has_tabs: bool,
    /// Whether it holds more than the game, so that only what is named ships.
    pub ships_by_name: bool,
    excluded: Patterns,
    included: Patterns,
    /// There are no rules for packs, in which nothing is private.
    ignored: Option<Ignored>,
}

impl Tree {
    pub fn all_of(project: &Project) -> Result<Vec<Tree>, String> {
        let new = |volume: Volume, mount: GamePath, exclude: &[String], include: &[String]| {
            let top = volume.location().unwrap_or(Path::new("")).to_owned();
            let (root, entry) = (mount.root(), project.entry_file());
            Ok::<_, String>(Tree {
                ignored: (root != Root::Packs).then(|| Ignored::under(&top, entry.relative())),
                has_tabs: root != Root::Packs && project.layout == Layout::Tabs,
                ships_by_name: root == Root::Packs || matches!(project.layout, Layout::Single(_)),
                excluded: Patterns::new("exclude", exclude)?,
                included: Patterns::new("include", include)?,
                volume,
                top,
                mount,
            })
        };
        let config = &project.config;
        let mut trees =
            vec![new(project.source.clone(), GamePath::top(Root::Project), &config.exclude, &config.include)?];
        let beside = project.dependencies.as_ref().and_then(Volume::location);
        for (beside, name) in tabs::dependency_folders(project).iter().filter_map(|name| Some((beside?, name))) {
            trees.push(new(
                Volume::folder(&beside.join(name)),
                GamePath::top(Root::Dependencies).child(name),
                &[],
                &[],
            )?);
        }
        // Even with no folder of packs, one may lie in the project.
        trees.push(new(
            project.packs.clone().unwrap_or_else(|| Volume::memory([])),
            GamePath::top(Root::Packs),
            &[],
            &[],
        )?);
        Ok(trees)
    }

    /// The part of `path` that lies in this tree, if it does.
    pub fn inside<'a>(&self, path: &'a GamePath) -> Option<&'a str> {
        let rest = path.relative().strip_prefix(self.mount.relative()).filter(|_| path.root() == self.mount.root())?;
        if self.mount.relative().is_empty() || rest.is_empty() { Some(rest) } else { rest.strip_prefix('/') }
    }

    /// The files that ship whether or not the code names them. Private entries are added to `withheld`.
    pub fn files(&self, withheld: &mut BTreeSet<(GamePath, Private)>, warnings: &mut Vec<String>) -> Vec<GamePath> {
        let (withheld, warnings) = (RefCell::new(withheld), RefCell::new(warnings));
        let keep = |path: &str, is_folder: bool| {
            if self.ships_by_name || !self.belongs(path, is_folder) {
                return false;
            }
            let entry = self.mount.child(path);
            if let Some(fault) = fault_of(&self.top, path) {
                warnings.borrow_mut().push(format!("'{entry}' is left out: {fault}"));
                return false;
            }
            self.privacy(path, is_folder).map(|private| withheld.borrow_mut().insert((entry, private))).is_none()
        };
        let mut files = self.volume.walk(&|path, entry| keep(path, entry.is_folder));
        if !self.included.is_empty() {
            files.extend(self.volume.walk(&|path, entry| {
                (entry.is_folder || self.included.holds(path)) && self.may_ship(path, entry.is_folder)
            }));
        }
        files.iter().map(|path| self.mount.child(path)).collect()
    }

    /// The files at any depth under those entries of `folder` whose names start with `start`. They may be private only
    /// if the folder is, since a guess is no reason to publish one.
    pub fn files_under(&self, folder: &str, start: &str) -> Vec<GamePath> {
        let is_named = !folder.is_empty() && self.privacy(folder, true).is_some();
        if !self.ships_by_name && !is_named {
            return Vec::new();
        }
        let prefix = if folder.is_empty() { start.into() } else { format!("{folder}/{start}") };
        let files = self.volume.walk(&|path, entry| {
            (path.starts_with(&prefix) || prefix.starts_with(&format!("{path}/")))
                && self.may_ship(path, entry.is_folder)
                && (is_named || self.privacy(path, entry.is_folder).is_none())
        });
        files.iter().map(|path| self.mount.child(path)).collect()
    }

    /// Whether a file that the code names can ship.
    pub fn allows(&self, path: &str) -> bool {
        if self.ships_by_name {
            return !self.excluded.holds(path) && !path.split('/').any(|name| name.starts_with('.'));
        }
        self.may_ship(path, false) && path.match_indices('/').all(|(end, _)| self.may_ship(&path[..end], true))
    }

    pub fn privacy(&self, path: &str, is_folder: bool) -> Option<Private> {
        let ignored = self.ignored.as_ref()?;
        let is_tab = self.has_tabs && !path.contains('/') && (path.ends_with(".lua") || path == "Data.plist");
        if ESSENTIAL.contains(&path) || is_tab || self.included.holds(path) {
            return None;
        }
        let file = self.top.join(path);
        let real = file.canonicalize().unwrap_or_else(|_| file.clone());
        let real = real.strip_prefix(&self.top).unwrap_or(Path::new(path));
        if real.iter().any(|name| name.as_encoded_bytes().starts_with(b".")) {
            Some(Private::LinkToHidden)
        } else if ignored.holds(path.as_ref(), is_folder) || ignored.holds(real, is_folder) {
            Some(Private::Ignored)
        } else {
            (outputs::Kind::of(&file) == Some(outputs::Kind::Recording)).then_some(Private::Recording)
        }
    }

    fn may_ship(&self, path: &str, is_folder: bool) -> bool {
        self.belongs(path, is_folder) && fault_of(&self.top, path).is_none()
    }

    fn belongs(&self, path: &str, is_folder: bool) -> bool {
        // A dependency's Main never runs. Without a plist it is still what makes the folder a project.
        if self.mount.root() == Root::Dependencies && path == "Main.lua" {
            return !self.top.join("Info.plist").is_file();
        }
        (ESSENTIAL.contains(&path) || !self.excluded.holds(path)) && !is_leftover(&self.top, path, is_folder)
    }
}

/// The files that ship because the game's settings say so.
pub fn required_by(project: &Project) -> Result<Vec<GamePath>, String> {
    let top = GamePath::top(Root::Project);
    let mut files = vec![project.entry_file(), top.child(&project.config_file())];
    if let Some(icon) = project.icon()?.filter(|_| project.config.icon.is_some() || project.folder.is_some()) {
        crate::engine::render::Image::decode(&icon)
            .map_err(|cause| format!("the game's icon cannot be used: {cause}"))?;
        files.extend(project.config.icon.iter().filter_map(|icon| GamePath::parse(icon).ok()));
    }
    Ok(files)
}

/// Why an entry cannot be shipped, if it cannot.
fn fault_of(top: &Path, path: &str) -> Option<&'static str> {
    match top.join(path).canonicalize() {
        Err(_) => Some("it is a link to nothing"),
        Ok(real) if !real.starts_with(top) => Some("it is a link that leads out of the game's folder"),
        Ok(real) if !real.is_file() && !real.is_dir() => Some("it is not a file"),
        Ok(_) if path.contains('\\') => Some("a game cannot open a name with a backslash"),
        Ok(_) => None,
    }
}
