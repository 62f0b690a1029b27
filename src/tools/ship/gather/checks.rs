//! Checks the names that a game's code spells out against the files that it ships.
//!
//! A name that is certain to fail is an error. One that may have an innocent reason is only a warning: the game may save
//! that file itself, or never run the script that has the name.

use std::collections::{BTreeMap, BTreeSet};

use super::Gatherer;
use super::reach::{self, Reach};
use crate::engine::api::Runtime;
use crate::engine::api::graphics::{check_shader, is_font_file, is_shader_text, load_font};
use crate::engine::api::motion::check_animation;
use crate::engine::project::{GamePath, Root};
use crate::engine::script;
use crate::tools::ship::lookup::Target;
use crate::tools::ship::mentions::{Mention, Scan, Spelling, Use};

const FONT_FUNCTIONS: [&str; 2] = ["font", "fontFallbacks"];

pub enum Finding {
    Error(String),
    Warning(String),
}

pub struct Checker<'a> {
    pub game: &'a Gatherer,
    pub reached: BTreeMap<GamePath, Reach>,
    /// The files that the game saves under a name that it spells out, without their extensions.
    pub written: BTreeSet<GamePath>,
}

pub fn check(game: &mut Gatherer) {
    let mentions =
        || game.scans.iter().flat_map(|(file, scan)| scan.mentions.iter().map(move |mention| (file, mention)));
    let written = mentions().filter(|(_, mention)| mention.used == Use::Written);
    let written = written.filter_map(|(_, mention)| match game.lookup.target(mention) {
        Ok(Target::Path(path)) => Some(without_extension(&path)),
        _ => None,
    });
    let checker = Checker { game, reached: reach::reach(game), written: written.collect() };

    let (mut errors, mut warnings) = (Vec::new(), Vec::new());
    for (file, problem) in &game.broken {
        if checker.reached.contains_key(file) { &mut errors } else { &mut warnings }.push(problem.clone());
    }
    for (file, mention) in mentions().filter(|(_, mention)| checker.is_checked(mention)) {
        match checker.check(file, mention) {
            Some(Finding::Error(problem)) => errors.push(format!("{file}:{}: {problem}", mention.line)),
            Some(Finding::Warning(problem)) => warnings.push(format!("{file}:{}: {problem}", mention.line)),
            None => {}
        }
    }
    // A map that no line names may be a draft, or may be opened by a name that is worked out.
    let is_news = |problem: &String| !errors.iter().any(|error| error.ends_with(problem));
    warnings.extend(game.parts.keys().filter_map(|file| checker.fault_inside(file)).filter(is_news));
    game.result.errors.extend(errors);
    game.result.warnings.extend(warnings);
}

pub fn without_extension(path: &GamePath) -> GamePath {
    path.parent().child(path.stem())
}

impl Checker<'_> {
    /// Of those that the game can reach.
    pub fn any_script(&self, test: impl Fn(&Scan) -> bool) -> bool {
        self.game.scans.iter().any(|(file, scan)| test(scan) && self.reached.contains_key(file))
    }

    /// Whether the mention is certainly meant as a file or module that should be there.
    fn is_checked(&self, mention: &Mention) -> bool {
        let is_file = match (&mention.spelling, mention.through.as_str()) {
            (Spelling::Key { .. }, _) => true,
            (Spelling::Text(_), "") => false,
            // These take names of their own too, such as "hit" and "Helvetica".
            (Spelling::Text(text), "sound") => text.contains(['.', '/', ':']),
            (Spelling::Text(text), "shader") => !is_shader_text(text.as_bytes()),
            (Spelling::Text(text), function) if FONT_FUNCTIONS.contains(&function) => is_font_file(text),
            (Spelling::Text(_), _) => true,
        };
        is_file
            && !mention.is_protected
            && mention.used != Use::Written
            && !self.any_script(|scan| scan.assigned.contains(&mention.through))
    }

    fn check(&self, file: &GamePath, mention: &Mention) -> Option<Finding> {
        let may_never_run = file.root() == Root::Dependencies
            || !self.reached.contains_key(file)
            || mention.is_prefix && self.is_in_a_librarys_branch(file, mention);
        let finding = match self.game.target(mention) {
            Err(problem) if mention.used == Use::Tried => Finding::Warning(problem),
            Err(problem) => Finding::Error(problem),
            Ok(Target::Module(name)) => self.check_module(&name, file, mention)?,
            Ok(Target::Path(path) | Target::Prefix(path, _)) => self.check_path(&path, mention)?,
        };
        Some(match finding {
            Finding::Error(problem) if may_never_run => Finding::Warning(problem),
            finding => finding,
        })
    }

    fn check_path(&self, path: &GamePath, mention: &Mention) -> Option<Finding> {
        let Gatherer { lookup, chosen, .. } = self.game;
        let is_saved = |saved: &GamePath| *saved == without_extension(path) || saved.is_under(path);
        if path.root() == Root::Documents || path.relative().is_empty() || self.written.iter().any(is_saved) {
            return None;
        }
        let named = lookup.files_named(path, false);
        if let Some(file) = named.iter().find(|file| chosen.contains(*file)) {
            let is_games_own = self.any_script(|scan| scan.assigned.contains(&mention.function));
            let function = if mention.is_prefix || is_games_own { "" } else { &mention.function };
            let problem = match function {
                _ if FONT_FUNCTIONS.contains(&function) => self.check_loaded(path, load_font),
                "animation" => self.check_loaded(path, check_animation),
                "shader" => named.iter().find_map(|file| self.check_shader(file)),
                _ => self.fault_inside(file).filter(|_| named.len() == 1),
            };
            return problem.map(Finding::Error);
        }
        if let Some(file) = named.first() {
            return Some(if mention.used == Use::Tried { Finding::Warning } else { Finding::Error }(left_out(file)));
        }
        if lookup.files().is_folder(path) {
            let mut programs = lookup.entries(path, false).filter(|_| mention.function == "shader");
            if let Some(problem) = programs.find_map(|file| self.check_shader(&file)) {
                return Some(Finding::Error(problem));
            }
            let is_dropped =
                lookup.entries(path, false).next().is_some() && !chosen.iter().any(|file| file.is_under(path));
            return is_dropped.then(|| Finding::Warning(left_out(path)));
        }
        if path.root() == Root::Packs {
            let advice = if lookup.files().project().packs.is_some() { "is not in --packs" } else { "needs --packs" };
            return Some(Finding::Warning(format!("'{}' {advice}, so the game will use a stand-in", path.relative())));
        }
        if let Some(file) = lookup.in_another_case(path) {
            return Some(Finding::Error(format!("there is no file '{path}'{}", case_hint(&file))));
        }
        let problem = lookup.files().missing(path).to_string();
        let may_be_saved = self.any_script(|scan| scan.writes_unknown_files);
        match mention.used {
            Use::Tried | Use::Unknown if may_be_saved => None,
            Use::Tried => Some(Finding::Warning(problem)),
            _ if may_be_saved && self.is_a_kind_that_is_saved(path) => Some(Finding::Warning(problem)),
            _ => Some(Finding::Error(problem)),
        }
    }

    /// Loads a font or an animation as the game would, which tells which of several files with one stem is meant.
    fn check_loaded(
        &self,
        path: &GamePath,
        load: fn(&Runtime, &GamePath) -> script::Result<GamePath>,
    ) -> Option<String> {
        match load(&self.game.lookup.runtime, path) {
            Ok(file) if self.game.chosen.contains(&file) => self.fault_inside(&file),
            Ok(file) => Some(left_out(&file)),
            Err(fault) => Some(fault.to_string()),
        }
    }

    fn check_shader(&self, file: &GamePath) -> Option<String> {
        check_shader(&self.game.lookup.runtime, file).err().map(|fault| fault.to_string())
    }

    /// A game that saves text under any name is still no excuse for a missing picture or sound.
    fn is_a_kind_that_is_saved(&self, path: &GamePath) -> bool {
        self.any_script(|scan| scan.saves_images) || ["txt", "json", "lua"].contains(&path.extension().as_str())
    }

    /// What is wrong with a map, sheet or font, or with the files that it refers to.
    fn fault_inside(&self, file: &GamePath) -> Option<String> {
        let (parts, verdict) = self.game.parts.get(file)?;
        let dropped = parts.iter().find(|part| !self.game.chosen.contains(*part));
        verdict.clone().err().or(dropped.map(|part| format!("{file}: {}", left_out(part))))
    }
}

pub fn left_out(file: &GamePath) -> String {
    format!("'{file}' is used, but is not shipped: it is excluded in game.toml, or is a spec, a link or a leftover")
}

pub fn case_hint(file: &GamePath) -> String {
    format!(" (did you mean '{file}'? Letter case counts on every system)")
}
