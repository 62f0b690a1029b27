//! Giving a game the `id` that its players' saves belong to.

use std::fs;
use std::hash::{BuildHasher, RandomState};
use std::path::Path;
use std::sync::Arc;

use super::cannot;
use crate::engine::project::{GamePath, Project, Root};
use crate::engine::storage::home;
use crate::hosts::desktop::DESKTOP;

const EXPLANATION: &str =
    "# Saves belong to this id. Never change it, but delete it from a copy that becomes another game.";

/// The lines of `game.toml` that give a new game its id.
pub fn for_new_game() -> String {
    format!("{EXPLANATION}\nid = \"{:016x}\"\n", RandomState::new().hash_one(std::time::SystemTime::now()))
}

/// What is to be added to the settings of a game that has no id.
pub struct Pin {
    pub path: GamePath,
    pub lines: String,
    id: String,
}

impl Pin {
    /// The id follows from the game's folder, so that shipping from there again gives the same one even if it was not kept.
    pub fn for_game(project: &Project) -> Option<Pin> {
        let identity = project.identity();
        let place = identity.place.filter(|_| identity.id.is_none())?;
        let birth = project.source.location().and_then(home::birth).unwrap_or_default();
        let [place, birth] = [place.as_os_str().as_encoded_bytes(), birth.as_bytes()].map(crc32fast::hash);
        let id = format!("{place:08x}{birth:08x}");

        let mut lines = format!("{EXPLANATION}\nid = \"{id}\"\n");
        if project.config.old_saves.is_empty() {
            let names = toml::Value::from(identity.old_saves);
            lines += &format!("# Where its saves were kept before it had one.\nold_saves = {names}\n");
        }
        Some(Pin { path: GamePath::top(Root::Project).child(&project.config_file()), lines, id })
    }

    /// The game as it will be with the id.
    pub fn applied_to(&self, project: &Project) -> Project {
        let mut pinned = project.clone();
        Arc::make_mut(&mut pinned.config).id = Some(self.id.clone());
        pinned
    }

    /// The settings as they are now, with the lines added.
    pub fn settings(&self, project: &Project) -> Result<String, String> {
        let mut text = project.config_text()?;
        let line_end = ["\r\n", "\r"].into_iter().find(|end| text.contains(end)).unwrap_or("\n");
        if !text.is_empty() && !text.ends_with(line_end) {
            text += line_end;
        }
        Ok(text + &self.lines.replace('\n', line_end))
    }

    /// Writes them to the game's folder, and hands the author's own saves over to the new id.
    pub fn write(&self, project: &Project) -> Result<(), String> {
        let file = project.source.location().unwrap_or(Path::new("")).join(self.path.relative());
        fs::write(&file, self.settings(project)?).map_err(cannot("write", &file))?;
        let mut pinned = project.clone();
        if pinned.read_config().is_ok() {
            pinned.open_saves(None, DESKTOP.data_folder);
        }
        Ok(())
    }
}
