//! The debugger between a game's frames: going back, and evaluating in a game that is running.

use std::sync::Arc;
use std::sync::mpsc::Sender;

use serde_json::json;

use super::client::Client;
use super::debugger::{Debugger, Frame, Goal, Retreat, Setup, Spot};
use crate::engine::game::Game;
use crate::engine::script::probe::Attached;
use crate::hosts::session::{Command, Happening, Parcel, Session, Tool};
use crate::tools::console;
use crate::tools::live::Live;
use crate::tools::live::messages::{Move, Request};

/// The search for an earlier breakpoint goes back by this many frames at a time.
const STRIDE: u64 = 120;

/// Says that the editor has a request.
struct Mail;

/// The author's tools, with a debugger around them.
pub struct Debugged {
    live: Live,
    debugger: Attached<Debugger>,
    /// Whether the recorded input is being played after going back, and so is to lead on into live play.
    is_catching_up: bool,
}

impl Debugged {
    /// Call it before any of the game's code runs.
    pub fn new(session: &mut Session, commands: Sender<Command>, client: Arc<Client>, setup: Setup) -> Debugged {
        let (live, game) = (Live::new(session, commands.clone(), None), &session.game);
        client.clone().take_output(game.output());
        let wake = move || drop(commands.send(Command::Tool(Box::new(Mail))));
        let debugger = Debugger::attach(client, setup, (game.runtime(), Some(game.remote())), wake);
        Debugged { live, debugger, is_catching_up: false }
    }

    fn serve(&mut self, session: &mut Session) {
        self.debugger.serve();
        for request in self.debugger.deferred.take() {
            self.debugger.is_aside.set(true);
            let result = self.live.console().eval(
                &mut session.game,
                request.arguments["expression"].as_str().unwrap_or(""),
                true,
            );
            self.debugger.is_aside.set(false);
            let body = result.map(|text| json!({ "result": text.unwrap_or_default(), "variablesReference": 0 }));
            self.debugger.client.respond(&request, body.map_err(|error| error.headline()));
        }
        // A game that is standing still has no next line to stop at.
        if matches!(self.debugger.goal.get(), Goal::Line("pause")) && !session.is_running() {
            self.live.obey(session, Box::new(Request::Command(console::Command::Resume)));
        }
    }

    fn after_frame(&mut self, session: &mut Session) {
        let debugger = &*self.debugger;
        debugger.frame.take();
        if debugger.has_meddled.take() {
            session.game.note_change();
        }
        if let Some(retreat) = debugger.retreat.take() {
            debugger.output.is_muted.set(false);
            return self.go_back(session, retreat);
        }
        // Code that has been edited since may no longer get there.
        if let Goal::Spot(_, reason) = debugger.goal.get() {
            debugger.goal.set(Goal::Line(reason));
            debugger.watch();
        }
        let has_caught_up = session.game.position() >= self.live.timeline().span().1 || session.has_failed();
        if has_caught_up && std::mem::take(&mut self.is_catching_up) {
            self.live.obey(session, Box::new(Request::Move(Move::TakeOver)));
        }
    }

    fn go_back(&mut self, session: &mut Session, Retreat { by_a_frame, from, is_error }: Retreat) {
        let (game, first) = (&mut session.game, self.live.timeline().span().0 + 1);
        let now = game.position();
        let (frame, spot, reason) = if by_a_frame {
            let (frame, line) = (now.saturating_sub(1).max(first), Spot { time: u32::MAX, ..from });
            let times = self
                .scan(game, frame..frame + 1, Some(line))
                .pop()
                .and_then(|it| it.times.get(&(from.tag, from.line)).copied());
            (frame, times.map(|times| Spot { time: from.time.min(times), ..from }), "step")
        } else {
            let earlier = (first..now)
                .rev()
                .step_by(STRIDE as usize)
                .map(|last| (last.saturating_sub(STRIDE - 1).max(first)..last + 1, None));
            let hit = [(now..now + 1, (!is_error).then_some(from))].into_iter().chain(earlier).find_map(
                |(frames, before)| {
                    let hits = frames.clone().zip(self.scan(game, frames, before));
                    hits.filter_map(|(frame, scanned)| Some((frame, scanned.last_hit?))).last()
                },
            );
            hit.map_or((first, None, "entry"), |(frame, spot)| (frame, Some(spot), "breakpoint"))
        };
        self.debugger.goal.set(spot.map_or(Goal::Line(reason), |spot| Goal::Spot(spot, reason)));
        // Playing on from there applies any file that was saved while the game was stopped.
        self.debugger.follow_edits();
        self.is_catching_up = true;
        session.take_back_frames(now.saturating_sub(frame.saturating_sub(1)));
        for step in [Move::To(frame.saturating_sub(1)), Move::Play(u64::MAX)] {
            self.live.obey(session, Box::new(Request::Move(step)));
        }
    }

    /// Runs some frames again, unseen, and gives what each did up to a spot.
    fn scan(&mut self, game: &mut Game, frames: std::ops::Range<u64>, before: Option<Spot>) -> Vec<Frame> {
        let (debugger, timeline, mut scanned) = (&*self.debugger, self.live.timeline(), Vec::new());
        let aim = |goal| {
            debugger.goal.set(goal);
            debugger.watch();
        };
        if timeline.seek(game, frames.start.saturating_sub(1)).is_ok() {
            for _ in frames {
                aim(Goal::Scan(before));
                debugger.is_aside.set(false);
                timeline.replay_frame(game);
                debugger.is_aside.set(true);
                aim(Goal::End);
                scanned.push(debugger.frame.take());
                timeline.follow_break(game);
            }
        }
        scanned
    }
}

impl Tool for Debugged {
    fn obey(&mut self, session: &mut Session, request: Parcel) {
        self.debugger.can_go_back.set(false);
        if request.is::<Mail>() {
            self.serve(session);
        } else {
            let is_reload = matches!(request.downcast_ref(), Some(Request::FilesChanged(_) | Request::Line(..)));
            self.live.obey(session, request);
            if is_reload {
                self.debugger.follow_edits();
            }
        }
        self.debugger.can_go_back.set(session.game.has_started());
    }

    fn hear(&mut self, session: &mut Session, happening: Happening) {
        let has_run_frame = matches!(happening, Happening::FrameRan);
        if let Happening::Failed { error, repeated: false } = &happening {
            self.debugger.client.output("stderr", &format!("error: {error}\n"));
        }
        self.debugger.is_aside.set(true);
        self.live.hear(session, happening);
        if has_run_frame {
            self.after_frame(session);
        }
        self.debugger.is_aside.set(false);
        self.debugger.can_go_back.set(session.game.has_started());
    }
}
