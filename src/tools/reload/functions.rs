//! Gives live closures their new code, and says which could not have it or will not be called again.

use std::collections::HashMap;

use mlua::{Result, Table, Value};

use super::session::{File, Session};
use super::syntax::emit::Id;
use super::syntax::pairing::deleted;
use crate::tools::heap::{Obstacle, Swap};

impl Session<'_> {
    /// Does nothing if it fails.
    pub fn swap_functions(&self, swap: &mut Swap) -> Result<()> {
        let file_cells = self.lua.create_table()?;
        let mut lines = HashMap::new();
        for file in self.files.iter().filter(|file| file.is_edited()) {
            file.chunk.records("cells")?.for_each(|_: Id, cell: Value| file_cells.raw_push(cell))?;
            swap.add(&file.chunk.revised_body()?, &self.function_scopes(file)?)?;
            for (function, id) in file.new.ids.functions.iter().enumerate() {
                lines.insert(*id, (file, file.new.outline.function_line(function)));
            }
            for (id, line) in removed_closures(file) {
                swap.add_removed(id)?;
                lines.insert(id, (file, line));
            }
        }

        let mut obstacles = swap.plan(&file_cells)?;
        if !obstacles.is_empty() {
            swap.drop_plan()?;
            self.collect()?;
            obstacles = swap.plan(&file_cells)?;
        }
        for (id, obstacle) in obstacles {
            let (file, line) = lines[&id];
            self.note(&file.chunk, line, describe(&obstacle, &file.chunk.name));
        }
        for file in self.files.iter().filter(|file| file.is_edited()) {
            self.note_start_up_edits(file, swap)?;
        }
        swap.exchange()
    }

    /// The file-level variables that each outermost function can use, by the function's id.
    fn function_scopes(&self, file: &File) -> Result<Table> {
        let scopes = self.lua.create_table()?;
        for (function, id) in file.new.outline.functions.iter().zip(&file.new.ids.functions) {
            if function.parent.is_none() {
                let scope = self.scope(file.after(), &function.span)?;
                function.block_locals.iter().try_for_each(|name| scope.raw_set(name.as_str(), Value::Nil))?;
                scopes.raw_set(*id, scope)?;
            }
        }
        Ok(scopes)
    }

    fn note_start_up_edits(&self, file: &File, swap: &Swap) -> Result<()> {
        let (old, new) = (&file.old.outline, &file.new.outline);
        for (function, counterpart) in file.pairing.functions.iter().enumerate() {
            if counterpart.is_some_and(|counterpart| old.own_words(counterpart) == new.own_words(function)) {
                continue;
            }
            let name = new.function_name(function);
            let text = if name.as_deref() == Some("setup") && new.functions[function].parent.is_none() {
                "setup does not run again".into()
            } else if counterpart.is_some() && swap.ran_only_at_start(file.new.ids.functions[function])? {
                format!("{} has only run while the game started", name.as_deref().unwrap_or("this function"))
            } else {
                continue;
            };
            self.note(&file.chunk, new.function_line(function), text);
        }
        Ok(())
    }
}

/// The functions that were taken out of one that is still there, with that one's line.
fn removed_closures(file: &File) -> Vec<(Id, u32)> {
    let kept = file.pairing.functions.iter().enumerate().filter_map(|(new, old)| Some(((*old)?, new)));
    let successors: HashMap<usize, usize> = kept.collect();
    let describe = |old: usize| {
        let parent = successors.get(&file.old.outline.functions[old].parent?)?;
        Some((file.old.ids.functions[old], file.new.outline.function_line(*parent)))
    };
    deleted(file.old.ids.functions.len(), successors.keys().copied()).into_iter().filter_map(describe).collect()
}

fn describe(obstacle: &Obstacle, file: &str) -> String {
    match obstacle {
        Obstacle::Suspended(line) => {
            format!("a coroutine is suspended in this function (at what was {file}:{line}) and keeps its old code")
        }
        Obstacle::Uncaptured(name) => {
            format!("closures already made from this function keep their old code: they never captured '{name}'")
        }
        Obstacle::Removed => "a closure that this function no longer makes is still in use, with its old code".into(),
    }
}
