//! Which saves a game is running on, and what they have to say.

use std::path::PathBuf;

use super::Game;

/// More than a window could show. A game that has none never takes them.
const MAX_NOTICES: usize = 8;

impl Game {
    /// Asking makes the folder, if the game has none yet.
    pub fn save_folder(&self) -> Option<PathBuf> {
        let own = || {
            self.project.open_saves(self.options.save_dir.as_deref(), self.host.data_folder).folder().map(PathBuf::from)
        };
        self.remote.saves.folder().map(PathBuf::from).or_else(own)
    }

    /// Saves that were damaged, set aside or could not be written, since the last call. They have been printed too.
    pub fn take_notices(&mut self) -> Vec<String> {
        self.follow_saves();
        std::mem::take(&mut self.notices)
    }

    /// Whether what the game does now is kept.
    pub fn has_real_saves(&self) -> bool {
        !self.run.is_on_copy
    }

    pub fn follow_saves(&mut self) {
        let real = self.remote.saves.clone();
        if self.run.resumes_saves && self.has_started() && !self.is_replaying() && self.visit.is_none() {
            self.run.resumes_saves = false;
            let mut saved = self.runtime.files.saved_mut();
            match real.restore(saved.store().snapshot()) {
                Ok(kept) => {
                    let kept =
                        kept.map(|kept| format!("the saves from before going back are kept in {}", kept.display()));
                    kept.into_iter().for_each(|notice| real.notice(notice));
                    saved.move_to(real.clone());
                    self.run.is_on_copy = false;
                }
                Err(error) => real.notice(format!(
                    "nothing is saved until a restart, since the earlier saves cannot be set aside: {error}"
                )),
            }
        }
        if self.host.start_writer.is_none() {
            real.flush();
        }
        for notice in real.take_notices() {
            self.output.warn(&notice);
            if self.notices.len() < MAX_NOTICES {
                self.notices.push(notice);
            }
        }
    }
}
