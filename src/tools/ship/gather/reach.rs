//! Which of a game's scripts it can run, so that a library's benchmarks and examples stop nothing.

use std::collections::BTreeMap;

use super::Gatherer;
use crate::engine::project::{GamePath, Layout, tabs};
use crate::tools::ship::lookup::Target;
use crate::tools::ship::mentions::{Mention, Spelling, Use};

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Reach {
    /// A name that the code works out, or a string that it has, may mean the script. Or it is tried under `pcall`.
    Guessed,
    Named,
    /// The game starts from it.
    Entry,
}

/// Each script that the game can reach.
pub fn reach(game: &Gatherer) -> BTreeMap<GamePath, Reach> {
    let project = game.lookup.files().project();
    let entries =
        if project.layout == Layout::Tabs { tabs::load_order(game.lookup.files()) } else { vec![project.entry_file()] };
    let mut waiting: Vec<_> = entries.into_iter().map(|file| (file, Reach::Entry)).collect();
    let mut reached = BTreeMap::new();
    while let Some((file, reach)) = waiting.pop() {
        if reached.get(&file).is_some_and(|known| *known >= reach) {
            continue;
        }
        let scans = game.scans.iter().filter(|(scanned, _)| *scanned == file);
        for mention in scans.flat_map(|(_, scan)| &scan.mentions) {
            let is_named = mention.used != Use::Unknown && !mention.is_prefix && !mention.is_protected;
            let onward = if is_named { reach.min(Reach::Named) } else { Reach::Guessed };
            waiting.extend(scripts_meant(game, &file, mention).into_iter().map(|script| (script, onward)));
        }
        reached.insert(file, reach);
    }
    reached
}

fn scripts_meant(game: &Gatherer, file: &GamePath, mention: &Mention) -> Vec<GamePath> {
    let module = |name: &str| game.module(name).cloned();
    let under = |folder: &GamePath, start: &str| {
        let rest =
            |path: &GamePath| path.relative()[folder.relative().len()..].trim_start_matches('/').starts_with(start);
        game.chosen.iter().filter(|path| path.is_under(folder) && rest(path)).cloned().collect()
    };
    let mut meant: Vec<GamePath> = match (game.target(mention), &mention.spelling) {
        (Ok(Target::Module(name)), _) => module(&name).into_iter().collect(),
        (_, Spelling::Text(text)) if mention.used == Use::Unknown && !could_be_a_name(text) => Vec::new(),
        // As in `for _, name in ipairs { "a", "b" } do require(name) end`, or a library's `require(folder .. ".b")`.
        (target, Spelling::Text(text)) if mention.used == Use::Unknown => {
            let beside = format!("{}/{}", file.parent().relative(), text.trim_start_matches(['.', '/']));
            let folder = GamePath::parse(&text.replace('.', "/")).ok().filter(|_| mention.is_prefix);
            let inside = folder.filter(|folder| !folder.relative().is_empty()).map(|folder| under(&folder, ""));
            let path = if let Ok(Target::Path(path)) = target { Some(path) } else { None };
            let named = [module(text), module(beside.trim_start_matches('/')), path];
            named.into_iter().flatten().chain(inside.unwrap_or_default()).collect()
        }
        (Ok(Target::Path(folder)), _) if !folder.relative().is_empty() && game.lookup.files().is_folder(&folder) => {
            under(&folder, "")
        }
        (Ok(Target::Path(path)), _) => game.lookup.files_named(&path, false),
        (Ok(Target::Prefix(folder, start)), _) if !folder.relative().is_empty() || !start.is_empty() => {
            under(&folder, &start)
        }
        _ => Vec::new(),
    };
    meant.retain(|path| path.extension() == "lua" && game.chosen.contains(path));
    meant
}

fn could_be_a_name(text: &str) -> bool {
    text.contains(char::is_alphanumeric) && text.chars().all(|one| one.is_alphanumeric() || "._-/".contains(one))
}
