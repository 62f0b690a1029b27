//! Moving about in a window's timeline: seeking, playing the recorded input, looping a stretch and taking over.

use std::ops::Range;

use super::messages::{Bar, Move, Report, Request, Tone};
use super::{Live, announce, failure, recover, report};
use crate::engine::error::Error;
use crate::hosts::session::Session;
use crate::tools::timeline::Timeline;

/// In seconds: how long a loop is if only its end is marked.
const SHORT_LOOP: u64 = 2;

#[derive(Default)]
pub struct Travel {
    pub timeline: Timeline,
    /// While the bar is open: whether the game was paused before.
    open: Option<bool>,
    /// Where the recorded input is being played up to.
    playing: Option<u64>,
    loop_start: Option<u64>,
    loop_end: Option<u64>,
    /// Whether the game may have older code than its files do, and whether the present may.
    is_behind: bool,
    has_missed_saves: bool,
}

impl Travel {
    pub fn stretch(&self) -> Option<Range<u64>> {
        Some(self.loop_start?..self.loop_end?)
    }
}

impl Live {
    pub(super) fn travel(&mut self, session: &mut Session, step: Move) {
        let (position, (_, end)) = (session.game.position(), self.travel.timeline.span());
        match step {
            Move::Open => self.open_bar(session),
            Move::To(position) => self.seek(session, position),
            Move::PlayOrPause if self.travel.playing.is_some() => self.stop_playing(session),
            Move::PlayOrPause if self.travel.stretch().is_some() => self.start_loop(session),
            Move::PlayOrPause => self.travel(session, Move::Play(end)),
            Move::Play(until) => self.play(session, until, None),
            Move::Forward(frames) => self.play(session, position.saturating_add(frames), Some(frames)),
            Move::MarkStart => (self.travel.loop_start, self.travel.loop_end) = (Some(position), None),
            Move::MarkEnd => {
                let short = position.saturating_sub(SHORT_LOOP * u64::from(session.game.fps()));
                self.travel(session, Move::Loop(self.travel.loop_start.unwrap_or(short), position));
            }
            Move::Loop(one, other) if one != other => {
                (self.travel.loop_start, self.travel.loop_end) = (Some(one.min(other)), Some(one.max(other)));
                self.start_loop(session);
            }
            Move::Loop(..) | Move::Unmark => {
                (self.travel.loop_start, self.travel.loop_end) = (None, None);
                self.stop_playing(session);
            }
            Move::TakeOver if self.take_over(session, step.into()) => self.set_paused(session, false),
            Move::TakeOver => {}
            Move::Close => self.return_to_present(session),
        }
        self.show_bar(session);
    }

    fn open_bar(&mut self, session: &mut Session) {
        self.travel.open.get_or_insert(session.is_paused());
        self.stop_playing(session);
    }

    fn stop_playing(&mut self, session: &mut Session) {
        self.travel.playing = None;
        self.set_paused(session, true);
    }

    pub(super) fn seek(&mut self, session: &mut Session, position: u64) {
        self.open_bar(session);
        self.leave_moment(session);
        match self.travel.timeline.seek(&mut session.game, position) {
            Ok(()) => self.travel.is_behind = true,
            Err(problem) => announce(session, Tone::Warning, &problem),
        }
        self.show_moment(session);
    }

    /// Gives up a reload that is under way, and any move that is waiting for it.
    fn leave_moment(&mut self, session: &mut Session) {
        self.queued.retain(|request| !matches!(request, Request::Move(_)));
        if self.reloading.take().is_some() {
            self.travel.has_missed_saves = true;
            report(session, Report::Reloaded(None));
        }
    }

    fn show_moment(&mut self, session: &mut Session) {
        session.show();
        session.follow_pace();
        self.mirror.update(session);
        match session.game.error().cloned().map(|error| Error::Script(error.into())) {
            Some(error) => {
                session.hold_on_error();
                report(session, Report::Failure(Some(failure::describe(&session.game, &error))));
            }
            None => recover(session),
        }
    }

    /// Says whether the game has the code that its files do. If not, it is reloaded, and then `request` is made again.
    fn has_current_code(&mut self, session: &mut Session, request: Request) -> bool {
        let is_behind = std::mem::take(&mut self.travel.is_behind);
        if is_behind {
            self.queued.push_front(request);
            self.reload(session, true);
        }
        !is_behind
    }

    /// Plays the recorded input at the game's pace, or else so many `frames` of it at once.
    fn play(&mut self, session: &mut Session, until: u64, frames: Option<u64>) {
        if !self.has_current_code(session, frames.map_or(Move::Play(until), Move::Forward).into()) {
            return;
        }
        let (position, until) = (session.game.position(), until.min(self.travel.timeline.span().1));
        if position >= until || !self.travel.timeline.feed(&session.game) {
            return announce(session, Tone::Plain, "there is no later input to play: go back first");
        }
        recover(session);
        self.travel.playing = Some(until);
        self.set_paused(session, frames.is_some());
        session.step(frames.map_or(0, |_| until - position));
    }

    fn start_loop(&mut self, session: &mut Session) {
        if let Some(Range { start, end }) = self.travel.stretch() {
            self.seek(session, start);
            self.play(session, end, None);
        }
    }

    /// Says whether the save has been seen to, by showing the marked stretch again under the new code.
    pub(super) fn save_during_visit(&mut self, session: &mut Session) -> bool {
        self.travel.has_missed_saves |= self.travel.timeline.is_visiting();
        let loops = self.travel.stretch().is_some();
        self.start_loop(session);
        loops
    }

    /// After each frame.
    pub(super) fn follow_frame(&mut self, session: &mut Session) {
        self.travel.timeline.observe(&mut session.game);
        if let Some(until) = self.travel.playing {
            let is_over = session.game.position() >= until;
            match self.travel.stretch().filter(|stretch| stretch.end == until && !session.is_paused()) {
                _ if session.has_failed() => self.stop_playing(session),
                Some(stretch) if is_over => drop(self.travel.timeline.seek(&mut session.game, stretch.start)),
                None if is_over => self.stop_playing(session),
                _ => {}
            }
            self.travel.playing.inspect(|_| _ = self.travel.timeline.feed(&session.game));
            self.show_bar(session);
        }
    }

    /// Makes this moment the present, and says so; or else makes `request` again once the game has its current code.
    pub(super) fn take_over(&mut self, session: &mut Session, request: Request) -> bool {
        if !self.has_current_code(session, request) {
            return false;
        }
        if self.travel.timeline.is_visiting() {
            self.travel.timeline.take_over(&mut session.game);
            session.hand_back();
        }
        self.close_bar(session);
        true
    }

    pub(super) fn return_to_present(&mut self, session: &mut Session) {
        if self.travel.timeline.is_visiting() {
            self.leave_moment(session);
            self.travel.timeline.return_to_present(&mut session.game);
            session.hand_back();
            self.show_moment(session);
        }
        let (was_paused, has_missed_saves) = (self.travel.open, self.travel.has_missed_saves);
        self.close_bar(session);
        was_paused.into_iter().for_each(|paused| self.set_paused(session, paused));
        if has_missed_saves {
            self.reload(session, false);
        }
    }

    /// For a run that has begun again.
    pub(super) fn forget_past(&mut self, session: &mut Session) {
        self.travel.timeline = Timeline::default();
        self.travel.open.into_iter().for_each(|paused| self.set_paused(session, paused));
        self.close_bar(session);
    }

    fn close_bar(&mut self, session: &mut Session) {
        let was_open = self.travel.open.is_some();
        self.travel = Travel { timeline: std::mem::take(&mut self.travel.timeline), ..Travel::default() };
        if was_open {
            report(session, Report::Bar(None));
        }
    }

    pub(super) fn show_bar(&mut self, session: &mut Session) {
        let Travel { timeline, open: Some(_), playing, loop_start, loop_end, .. } = &self.travel else { return };
        let ((start, end), position) = (timeline.span(), session.game.position());
        let bar = Bar {
            span: start.min(position)..if timeline.is_visiting() { end } else { position },
            position,
            fps: session.game.fps(),
            marks: timeline.marks.clone().into_iter().collect(),
            stretch: (*loop_start, *loop_end),
            is_playing: playing.is_some(),
            megabytes: timeline.bytes() >> 20,
        };
        report(session, Report::Bar(Some(bar)));
    }
}
