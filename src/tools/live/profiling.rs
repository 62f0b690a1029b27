//! A window's three profiles: the one that F3 shows, the one that `:profile` prints and the one that `--profile` writes.

use std::path::PathBuf;
use std::time::{Duration, Instant};

use super::console::answer;
use super::messages::{Origin, Report};
use super::report;
use crate::engine::game::Game;
use crate::hosts::session::Session;
use crate::tools::profile::Profiler;

/// Long enough for some hundreds of samples, and for the figures to be read.
const REFRESH: Duration = Duration::from_secs(1);

#[derive(Default)]
pub struct Profiling {
    /// With when it is next shown.
    shown: Option<(Profiler, Instant)>,
    /// With how many frames are left, and who has asked.
    asked: Option<(Profiler, u64, Origin)>,
    whole: Option<(Profiler, PathBuf)>,
}

impl Profiling {
    pub fn new(game: &Game, file: Option<PathBuf>) -> Profiling {
        Profiling { whole: file.map(|file| (Profiler::start(game), file)), ..Profiling::default() }
    }

    pub fn show(&mut self, game: &Game, is_shown: bool) {
        self.shown = is_shown.then(|| (Profiler::start(game), Instant::now() + REFRESH / 4));
    }

    /// Of the next frames, which the caller runs.
    pub fn ask(&mut self, game: &Game, frames: u64, origin: Origin) {
        self.asked = (frames > 0).then(|| (Profiler::start(game), frames, origin));
    }

    pub fn frame_ran(&mut self, session: &mut Session) {
        self.whole.iter().for_each(|(profiler, _)| profiler.count_frame());
        if let Some((profiler, due)) = &mut self.shown {
            profiler.count_frame();
            if Instant::now() >= *due {
                *due = Instant::now() + REFRESH;
                report(session, Report::Profile(profiler.take_summary()));
            }
        }
        if let Some((profiler, left, _)) = &mut self.asked {
            profiler.rasterise_frame(&session.game);
            *left -= 1;
        }
        if let Some((profiler, _, origin)) = self.asked.take_if(|(_, left, _)| *left == 0 || session.has_failed()) {
            answer(session, Ok(profiler.take_summary().to_string()), origin);
        }
    }

    /// On the window's thread.
    pub fn rasterised(&self, time: Duration) {
        self.whole.iter().for_each(|(profiler, _)| profiler.add_rasterising(time));
    }

    pub fn forget_names(&self) {
        let profilers = [self.shown.as_ref().map(|it| &it.0), self.whole.as_ref().map(|it| &it.0)];
        profilers.into_iter().flatten().for_each(Profiler::forget_names);
    }

    pub fn finish(&mut self, game: &Game) {
        if let Some(Err(problem)) = self.whole.take().map(|(profiler, file)| profiler.write(&file, game)) {
            eprintln!("error: {problem}");
        }
    }
}
