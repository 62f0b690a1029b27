//! Checks that a module which is required is shipped.
//!
//! A library asks for other systems' modules where they may be there, as in `if jit then require "ffi" end`, and it may
//! lie in any folder. So it is told from the game's own code by what it does: it calls none of Sconce's functions.

use super::checks::{Checker, Finding, case_hint, left_out, without_extension};
use super::reach::Reach;
use crate::engine::project::{GamePath, strip_extension};
use crate::engine::{stubs, suggest};
use crate::tools::ship::mentions::Mention;

impl Checker<'_> {
    pub fn check_module(&self, name: &str, file: &GamePath, mention: &Mention) -> Option<Finding> {
        let (lookup, chosen) = (&self.game.lookup, &self.game.chosen);
        let paths = lookup.module_paths(name, &self.game.search_path);
        if lookup.is_built_in(name) || self.game.module(name).is_some() {
            return None;
        }
        if let Some(path) = paths.iter().find(|path| lookup.files().is_file(path)) {
            return Some(Finding::Error(left_out(path)));
        }
        if let Some(file) = paths.iter().find_map(|path| lookup.in_another_case(path)) {
            return Some(Finding::Error(format!("module '{name}' not found{}", case_hint(&file))));
        }
        let has_searchers = self.any_script(|scan| scan.adds_searchers);
        let is_in_another_language =
            |path| chosen.iter().any(|other| without_extension(other) == without_extension(path));
        if self.any_script(|scan| scan.excused.contains(name))
            || has_searchers && paths.iter().any(is_in_another_language)
        {
            return None;
        }

        let modules = chosen.iter().filter_map(|file| Some(strip_extension(file.relative(), "lua")?.replace('/', ".")));
        let hint = suggest::hint(name, modules);
        let is_in_own_folder = |path: &GamePath| {
            path.relative().split_once('/').is_some_and(|(top, _)| {
                lookup.files().is_folder(&GamePath::top(path.root()).child(top)) && name.starts_with(top)
            })
        };
        let is_foreign = hint.is_empty() && !paths.iter().any(is_in_own_folder);
        let reach = self.reached.get(file).copied();
        if is_foreign && reach.is_none() {
            return None;
        }
        let is_optional = is_foreign && (reach == Some(Reach::Guessed) || self.is_in_a_librarys_branch(file, mention));
        let may_be_made = is_foreign && has_searchers
            || self.any_script(|scan| scan.makes_modules)
            || paths.iter().any(|path| self.written.contains(&without_extension(path)));
        let is_under_lib = file.relative().split('/').any(|name| name == "lib");
        let problem = format!("module '{name}' not found{hint}");
        Some(if is_optional || may_be_made || is_under_lib {
            Finding::Warning(problem)
        } else {
            Finding::Error(problem)
        })
    }

    pub fn is_in_a_librarys_branch(&self, file: &GamePath, mention: &Mention) -> bool {
        let mut scans = self.game.scans.iter().filter(|(scanned, _)| scanned == file);
        mention.is_conditional
            && self.reached.get(file) != Some(&Reach::Entry)
            && scans.all(|(_, scan)| !scan.globals.iter().any(|name| stubs::is_own_function(name)))
    }
}
