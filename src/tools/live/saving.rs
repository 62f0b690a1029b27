//! Writing what the author asks to have of a run: a screenshot, a GIF or a spec.

use std::path::PathBuf;
use std::thread;

use super::messages::{Message, Report, Request, Tone};
use super::{Live, announce, report};
use crate::engine::game::Game;
use crate::engine::script::GAME_STACK;
use crate::hosts::session::Session;
use crate::tools::timeline::Clip;
use crate::tools::timeline::keep::Keepsake;

/// Saves the frame to `file`, or else beside the saves, where it is neither watched nor shipped.
pub fn screenshot(session: &mut Session, file: Option<PathBuf>) {
    let file = file.unwrap_or_else(|| new_picture_path(&session.game, "png"));
    match session.game.screenshot(&file) {
        Ok(()) => announce(session, Tone::Good, &format!("saved {}", file.display())),
        Err(error) => announce(session, Tone::Error, &error.to_string()),
    }
}

fn new_picture_path(game: &Game, extension: &str) -> PathBuf {
    let folder = game.save_folder().unwrap_or_default().join("screenshots");
    // If the folder cannot be made, writing the file fails and says why.
    let _ = std::fs::create_dir_all(&folder);
    let mut names = (1u32..).map(|number| folder.join(format!("{number:03}.{extension}")));
    names.find(|path| !path.exists()).expect("the numbers do not run out")
}

impl Live {
    pub(super) fn save_gif(&mut self, session: &mut Session, file: Option<PathBuf>) {
        let (stretch, project) = (self.travel.stretch(), session.game.project.clone());
        match Clip::of(&mut self.travel.timeline, &mut session.game, stretch) {
            Ok(clip) => self.write_meanwhile(session, "saving a GIF…", {
                let file = file.unwrap_or_else(|| new_picture_path(&session.game, "gif"));
                move || clip.write(&file, &project).map(|()| (Tone::Good, format!("saved {}", file.display())))
            }),
            Err(problem) => announce(session, Tone::Error, &problem),
        }
    }

    pub(super) fn keep(&mut self, session: &mut Session, name: Option<&str>) {
        match Keepsake::of(&session.game, name) {
            Ok(keepsake) => self.write_meanwhile(session, "replaying the run for its spec…", || {
                keepsake.write().map(|kept| (if kept.differs { Tone::Warning } else { Tone::Good }, kept.text))
            }),
            Err(problem) => announce(session, Tone::Error, &problem),
        }
    }

    /// One at a time, so that two do not choose the same name.
    fn write_meanwhile(
        &mut self,
        session: &mut Session,
        what: &str,
        write: impl FnOnce() -> Result<(Tone, String), String> + Send + 'static,
    ) {
        if self.writing.as_ref().is_some_and(|writer| !writer.is_finished()) {
            return announce(session, Tone::Warning, "the last GIF or spec is still being written");
        }
        report(session, Report::Notice(Message::new(Tone::Plain, what)));
        let commands = self.commands.clone();
        let work = move || {
            let (tone, text) = write().unwrap_or_else(|problem| (Tone::Error, problem));
            eprintln!("{text}");
            let _ = commands.send(Request::Written(Message::new(tone, text)).into());
        };
        self.writing = Some(thread::Builder::new().stack_size(GAME_STACK).spawn(work).expect("a thread can start"));
    }
}
