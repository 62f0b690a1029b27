//! Deciding which files a game ships, and checking its code against them.
//!
//! A folder and its dependencies ship whole, less what [`listing`] leaves out. Codea's packs, whatever lies beside a
//! game of one file, and what is [`Private`] ship only where the code names them.

mod checks;
mod listing;
mod modules;
mod reach;

use std::collections::{BTreeMap, BTreeSet};

pub use self::listing::Private;
use self::listing::Tree;
use super::lookup::{Lookup, Target};
use super::mentions::{self, Mention, Scan, Spelling, Use};
use crate::engine::project::{GamePath, Project, tabs};
use crate::engine::script::loader;

/// What a game ships, and what stands in the way. Each message starts with the place that it is about.
#[derive(Default)]
pub struct Gathered {
    pub files: BTreeMap<GamePath, Vec<u8>>,
    /// The files that ship for a reason that the author should look at.
    pub remarks: BTreeMap<GamePath, Remark>,
    /// The files and folders that were left out for being private.
    pub withheld: BTreeSet<(GamePath, Private)>,
    pub errors: Vec<String>,
    pub warnings: Vec<String>,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Remark {
    /// A name that the code works out, or a string that it has, may mean this file.
    Guessed,
    /// The code names it.
    UsedThough(Private),
    UnknownKind,
}

#[rustfmt::skip]
const KNOWN_KINDS: [&str; 32] = [
    "lua", "png", "jpg", "jpeg", "aseprite", "ase", "gif", "webp", "bmp", "wav", "ogg", "mp3", "flac", "ttf", "otf",
    "ttc", "fnt", "tmx", "tmj", "tsx", "tsj", "tx", "tj", "frag", "vert", "fsh", "vsh", "glsl",
    "world", "tiled-project", "ldtk", "ldtkl",
];

struct Gatherer {
    lookup: Lookup,
    trees: Vec<Tree>,
    /// The files chosen so far, and those of them that have not been looked into.
    chosen: BTreeSet<GamePath>,
    unread: Vec<GamePath>,
    scans: Vec<(GamePath, Scan)>,
    /// The scripts that do not compile, and why.
    broken: Vec<(GamePath, String)>,
    /// The files that each map, sheet or font refers to, and what is wrong with it.
    parts: BTreeMap<GamePath, (Vec<GamePath>, Result<(), String>)>,
    /// `package.path`, with every template that it may come to hold.
    search_path: String,
    /// Whether a script joins a template such as `"/?.lua"` to something else.
    is_path_worked_out: bool,
    result: Gathered,
}

/// Must run on a thread with a game's stack, since it compiles Lua.
pub fn gather(project: &Project) -> Result<Gathered, String> {
    let lookup = Lookup::new(project).map_err(|fault| fault.to_string())?;
    let mut gatherer = Gatherer {
        search_path: lookup.search_path().map_err(|fault| fault.to_string())?,
        is_path_worked_out: false,
        lookup,
        trees: Tree::all_of(project)?,
        chosen: BTreeSet::new(),
        unread: Vec::new(),
        scans: Vec::new(),
        broken: Vec::new(),
        parts: BTreeMap::new(),
        result: Gathered::default(),
    };
    let Gathered { withheld, warnings, .. } = &mut gatherer.result;
    let mut files: Vec<_> = gatherer.trees.iter().flat_map(|tree| tree.files(withheld, warnings)).collect();
    files.extend(listing::required_by(project)?.into_iter().filter(|file| gatherer.lookup.files().is_file(file)));
    files.into_iter().for_each(|file| gatherer.choose(file));
    while !gatherer.unread.is_empty() {
        std::mem::take(&mut gatherer.unread).into_iter().for_each(|file| gatherer.read(file));
    }
    checks::check(&mut gatherer);
    let missing = tabs::missing_dependencies(project).into_iter();
    gatherer.result.warnings.extend(missing.map(|name| {
        format!("Info.plist: the dependency '{name}' is not beside the project, so the game ships without it")
    }));
    let mut result = gatherer.result;
    let is_known = |file: &GamePath| {
        KNOWN_KINDS.contains(&file.extension().as_str())
            || ["Info.plist", "Data.plist", &project.config_file()].contains(&file.name())
            || gatherer.parts.get(file).is_some_and(|(parts, _)| !parts.is_empty())
    };
    for file in result.files.keys().filter(|file| !is_known(file)) {
        result.remarks.entry(file.clone()).or_insert(Remark::UnknownKind);
    }
    result.withheld.retain(|(entry, _)| !result.files.contains_key(entry));
    for messages in [&mut result.errors, &mut result.warnings] {
        let mut seen = BTreeSet::new();
        messages.retain(|message| seen.insert(message.clone()));
    }
    Ok(result)
}

impl Gatherer {
    fn choose(&mut self, file: GamePath) {
        if self.chosen.insert(file.clone()) {
            self.unread.push(file);
        }
    }

    /// The tree that holds `path`, and the path there.
    fn tree_of<'a>(&self, path: &'a GamePath) -> Option<(&Tree, &'a str)> {
        self.trees.iter().find_map(|tree| Some((tree, tree.inside(path)?)))
    }

    fn choose_named(&mut self, files: impl IntoIterator<Item = GamePath>, is_guess: bool) {
        for file in files {
            let is_new = !self.chosen.contains(&file);
            let is_confirmed = !is_guess && self.result.remarks.get(&file) == Some(&Remark::Guessed);
            let Some((tree, path)) = self.tree_of(&file).filter(|_| is_new || is_confirmed) else {
                continue;
            };
            if tree.allows(path) {
                match if is_guess { Some(Remark::Guessed) } else { tree.privacy(path, false).map(Remark::UsedThough) } {
                    Some(remark) => self.result.remarks.insert(file.clone(), remark),
                    None => self.result.remarks.remove(&file),
                };
                self.choose(file);
            }
        }
    }

    fn read(&mut self, file: GamePath) {
        match self.lookup.files().read(&file) {
            Ok(bytes) => self.result.files.insert(file.clone(), bytes),
            Err(error) => return self.result.errors.push(error.to_string()),
        };
        if file.extension() == "lua" {
            return self.read_script(&file);
        }
        let (parts, verdict) = self.lookup.parts_of(&file);
        self.choose_named(parts.iter().cloned(), self.result.remarks.get(&file) == Some(&Remark::Guessed));
        self.parts.insert(file, (parts, verdict));
    }

    fn read_script(&mut self, file: &GamePath) {
        let runtime = self.lookup.runtime.clone();
        let compiled = loader::read(&runtime, file).and_then(|chunks| {
            chunks.iter().try_for_each(|chunk| loader::compile(&runtime, chunk).map(drop)).map(|()| chunks)
        });
        match compiled {
            Err(fault) => self.broken.push((file.clone(), fault.into_script_error().headline())),
            Ok(chunks) => {
                for scan in chunks.iter().map(|chunk| mentions::scan(&chunk.text)) {
                    if scan.changes_path {
                        let templates: Vec<String> = scan.mentions.iter().flat_map(templates_in).collect();
                        self.is_path_worked_out |= templates.iter().any(|template| template.starts_with(";/?"));
                        self.search_path.extend(templates);
                    }
                    scan.mentions.iter().for_each(|mention| self.follow(file, mention));
                    self.scans.push((file.clone(), scan));
                }
            }
        }
    }

    /// As [`Lookup::target`], but the start of a module's name is looked for along `package.path`.
    fn target(&self, mention: &Mention) -> Result<Target, String> {
        if let (Spelling::Text(start), Use::Module, true) = (&mention.spelling, mention.used, mention.is_prefix) {
            for path in self.lookup.module_paths(&format!("{start}_"), &self.search_path) {
                if let Some(start) = path.name().strip_suffix("_.lua")
                    && self.lookup.files().is_folder(&path.parent())
                {
                    return Ok(Target::Prefix(path.parent(), start.into()));
                }
            }
        }
        self.lookup.target(mention)
    }

    /// The shipped script that `require` would find. A `package.path` that is worked out may lead to any folder.
    fn module(&self, name: &str) -> Option<&GamePath> {
        let found = self.lookup.module_paths(name, &self.search_path).iter().find_map(|path| self.chosen.get(path));
        let anywhere = || {
            let endings = [".lua", "/init.lua"].map(|ending| format!("/{}{ending}", name.replace('.', "/")));
            self.chosen.iter().find(|file| endings.iter().any(|ending| file.relative().ends_with(ending)))
        };
        found.or_else(|| self.is_path_worked_out.then(anywhere)?)
    }

    /// Chooses whatever the mention may stand for.
    fn follow(&mut self, file: &GamePath, mention: &Mention) {
        let is_any_text = mention.used == Use::Unknown && matches!(mention.spelling, Spelling::Text(_));
        let Ok(target) = self.target(mention) else { return };
        let (folder, start) = match target {
            Target::Module(name) => {
                let paths = self.lookup.module_paths(&name, &self.search_path);
                let found = paths.into_iter().find(|path| self.lookup.files().is_file(path));
                return self.choose_named(found, false);
            }
            _ if mention.used == Use::Written => return,
            Target::Path(path) => {
                let mut named = self.lookup.files_named(&path, is_any_text);
                // `asset.hero` is the picture, though a script beside it may have the same stem.
                let is_code = mention.used == Use::Module || ["dofile", "loadfile"].contains(&mention.through.as_str());
                if is_any_text || named.len() > 1 && !is_code {
                    named.retain(|file| file.extension() != "lua");
                }
                // A bare word, such as "token", is too slight a reason to publish a private file.
                if is_any_text && !path.relative().contains(['.', '/']) {
                    named.retain(|file| {
                        self.tree_of(file).is_none_or(|(tree, path)| tree.privacy(path, false).is_none())
                    });
                }
                self.choose_named(named, is_any_text);
                if is_any_text || !self.lookup.files().is_folder(&path) {
                    return;
                }
                (path, String::new())
            }
            Target::Prefix(folder, _) if is_any_text && folder.relative().is_empty() => return,
            Target::Prefix(folder, start) => (folder, start),
        };
        let Some((tree, inside)) = self.tree_of(&folder) else { return };
        if !inside.is_empty() || !start.is_empty() {
            let files = tree.files_under(inside, &start).into_iter();
            self.choose_named(files.filter(|file| file.extension() != "lua" || mention.used == Use::Module), true);
        } else if tree.ships_by_name {
            let config = self.lookup.files().project().config_file();
            self.result.warnings.push(format!(
                "{file}:{}: this name is worked out as the game runs, and only the files that the code spells out are packed: include in {config} names others",
                mention.line
            ));
        }
    }
}

/// The templates in a string such as `";lib/?.lua"`, each after a `;`.
fn templates_in(mention: &Mention) -> Vec<String> {
    let Spelling::Text(text) = &mention.spelling else { return Vec::new() };
    text.split(';').filter(|part| part.contains('?') && part.ends_with(".lua")).map(|part| format!(";{part}")).collect()
}
