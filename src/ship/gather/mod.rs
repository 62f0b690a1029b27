//! Deciding which files a game ships, and checking its code against them.
//!
//! A folder and its dependencies ship whole, less what [`listing`] leaves out. Codea's packs, and whatever lies beside a
//! game of one file, ship only where the code names them.

mod checks;
mod listing;

use std::collections::{BTreeMap, BTreeSet};

use super::lookup::{Lookup, Target};
use super::mentions::{self, Mention, Scan, Spelling, Use};
use crate::project::{GamePath, Layout, Project, Root};
use crate::script::loader;

/// What a game ships, and what stands in the way. Each message starts with the place that it is about.
#[derive(Default)]
pub struct Gathered {
    pub files: BTreeMap<GamePath, Vec<u8>>,
    pub errors: Vec<String>,
    pub warnings: Vec<String>,
}

struct Gatherer {
    lookup: Lookup,
    /// The files chosen so far, and those of them that have not been looked into.
    chosen: BTreeSet<GamePath>,
    unread: Vec<GamePath>,
    scans: Vec<(GamePath, Scan)>,
    /// The files that each map or sheet refers to, and what is wrong with it.
    parts: BTreeMap<GamePath, (Vec<GamePath>, Result<(), String>)>,
    /// `package.path`, with every template that it may come to hold.
    search_path: String,
    result: Gathered,
}

/// Must run on a thread with a game's stack, since it compiles Lua.
pub fn gather(project: &Project) -> Result<Gathered, String> {
    let lookup = Lookup::new(project).map_err(|fault| fault.to_string())?;
    let mut gatherer = Gatherer {
        search_path: lookup.search_path().map_err(|fault| fault.to_string())?,
        lookup,
        chosen: BTreeSet::new(),
        unread: Vec::new(),
        scans: Vec::new(),
        parts: BTreeMap::new(),
        result: Gathered::default(),
    };
    listing::files_of(project, &mut gatherer.result.warnings)?.into_iter().for_each(|file| gatherer.choose(file));
    while !gatherer.unread.is_empty() {
        std::mem::take(&mut gatherer.unread).into_iter().for_each(|file| gatherer.read(file));
    }
    checks::check(&mut gatherer);
    let mut result = gatherer.result;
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

    /// Whether files under this root ship only if they are named.
    fn ships_by_name(&self, root: Root) -> bool {
        root == Root::Packs
            || root == Root::Project && matches!(self.lookup.files().project().layout, Layout::Single(_))
    }

    fn choose_named(&mut self, files: impl IntoIterator<Item = GamePath>) {
        for file in files {
            if self.ships_by_name(file.root()) && !file.relative().split('/').any(|name| name.starts_with('.')) {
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
        self.choose_named(parts.iter().cloned());
        self.parts.insert(file, (parts, verdict));
    }

    fn read_script(&mut self, file: &GamePath) {
        let runtime = self.lookup.runtime.clone();
        let compiled = loader::read(&runtime, file).and_then(|chunks| {
            chunks.iter().try_for_each(|chunk| loader::compile(&runtime, chunk).map(drop)).map(|()| chunks)
        });
        match compiled {
            Err(fault) => self.result.errors.push(fault.into_script_error().headline()),
            Ok(chunks) => {
                for scan in chunks.iter().map(|chunk| mentions::scan(&chunk.text)) {
                    if scan.changes_path {
                        self.search_path.extend(scan.mentions.iter().flat_map(templates_in));
                    }
                    scan.mentions.iter().for_each(|mention| self.follow(file, mention));
                    self.scans.push((file.clone(), scan));
                }
            }
        }
    }

    /// Chooses whatever the mention may stand for.
    fn follow(&mut self, file: &GamePath, mention: &Mention) {
        let is_any_text = mention.used == Use::Unknown && matches!(mention.spelling, Spelling::Text(_));
        let Ok(target) = self.lookup.target(mention) else { return };
        let (folder, start) = match target {
            Target::Module(name) => {
                let paths = self.lookup.module_paths(&name, &self.search_path);
                let found = paths.into_iter().find(|path| self.lookup.files().is_file(path));
                return self.choose_named(found);
            }
            Target::Path(path) | Target::Prefix(path, _) if !self.ships_by_name(path.root()) => {
                return;
            }
            Target::Path(path) => {
                let mut named = self.lookup.files_named(&path, is_any_text);
                // `asset.hero` is the picture, though a script beside it may have the same stem.
                let is_code = mention.used == Use::Module || ["dofile", "loadfile"].contains(&mention.through.as_str());
                if is_any_text || named.len() > 1 && !is_code {
                    named.retain(|file| file.extension() != "lua");
                }
                self.choose_named(named);
                if is_any_text || !self.lookup.files().is_folder(&path) {
                    return;
                }
                (path, String::new())
            }
            Target::Prefix(folder, _) if is_any_text && folder.relative().is_empty() => return,
            Target::Prefix(folder, start) => (folder, start),
        };
        if !folder.relative().is_empty() || !start.is_empty() {
            let files = listing::files_under(self.lookup.files().project(), &folder, &start);
            self.choose_named(
                files.into_iter().filter(|file| file.extension() != "lua" || mention.used == Use::Module),
            );
        } else if mention.used != Use::Written {
            self.result.warnings.push(format!(
                "{file}:{}: this name is worked out as the game runs, and only the files that the code spells out are packed",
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
