//! The bar that scrubs through a run.

use super::sketch::{GAP, LINE, Rect, Sketch, Target, ink, width_of};
use crate::hosts::window::overlay::{Edit, Stroke};
use crate::tools::console::Command;
use crate::tools::live::messages::{Bar, Move, Request};
use crate::tools::timeline::Mark;

const TRACK_HEIGHT: f32 = 22.0;
/// In seconds: the most that the track shows at first, and the least that it can.
const FIRST_ZOOM: f64 = 30.0;
const CLOSEST_ZOOM: f64 = 1.0;

/// A key of the bar's, which is a button too.
struct Control {
    key: &'static str,
    does: &'static str,
    request: fn() -> Request,
}

const CONTROLS: [Control; 7] = [
    Control { key: "Space", does: "play", request: || Move::PlayOrPause.into() },
    Control { key: "[", does: "from", request: || Move::MarkStart.into() },
    Control { key: "]", does: "to", request: || Move::MarkEnd.into() },
    Control { key: "K", does: "keep", request: || Request::Command(Command::Keep(None)) },
    Control { key: "G", does: "GIF", request: || Request::Command(Command::Gif(None)) },
    Control { key: "Enter", does: "take over", request: || Move::TakeOver.into() },
    Control { key: "Esc", does: "present", request: || Move::Close.into() },
];

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Part {
    Card,
    Track,
    Control(usize),
}

pub struct Scrubber {
    bar: Bar,
    /// The frame at the track's right end, and how many it shows.
    view: (f64, f64),
    /// Where the author has asked to be, and whether the game has been told. It is told of one place at a time.
    wanted: Option<(u64, bool)>,
    /// The track, and for the secondary button the stretch that is being marked.
    drag: Option<(Rect, Option<(u64, u64)>)>,
}

impl Scrubber {
    pub fn new(bar: Bar) -> Scrubber {
        Scrubber { view: (bar.span.end as f64, FIRST_ZOOM * f64::from(bar.fps)), bar, wanted: None, drag: None }
    }

    pub fn update(&mut self, bar: Bar) -> Option<Request> {
        self.bar = bar;
        self.wanted.take().filter(|(_, is_told)| !is_told).and_then(|(position, _)| self.go(position))
    }

    fn position(&self) -> u64 {
        self.wanted.map_or(self.bar.position, |(position, _)| position)
    }

    fn go(&mut self, position: u64) -> Option<Request> {
        let (position, is_free) = (position.clamp(self.bar.span.start, self.bar.span.end), self.wanted.is_none());
        self.wanted = Some((position, is_free));
        is_free.then(|| Move::To(position).into())
    }

    pub fn stroke(&mut self, stroke: &Stroke, repeat: bool) -> Option<Request> {
        let (position, second) = (self.position(), u64::from(self.bar.fps));
        let marks = || self.bar.marks.iter().map(|(at, _)| *at);
        let key = match stroke {
            Stroke::Edit(Edit::Left) => return self.go(position.saturating_sub(1)),
            Stroke::Edit(Edit::Right) => return self.go(position + 1),
            Stroke::Edit(Edit::WordLeft) | Stroke::Down => return self.go(position.saturating_sub(second)),
            Stroke::Edit(Edit::WordRight) | Stroke::Up => return self.go(position + second),
            Stroke::PageUp => return self.go(marks().rfind(|at| *at < position)?),
            Stroke::PageDown => return self.go(marks().find(|at| *at > position)?),
            Stroke::Edit(Edit::Home) => return self.go(0),
            Stroke::Edit(Edit::End) => return self.go(u64::MAX),
            Stroke::Edit(Edit::Backspace | Edit::Delete) => return Some(Move::Unmark.into()),
            Stroke::Edit(Edit::Insert(text)) if text == " " => "Space",
            Stroke::Edit(Edit::Insert(text)) => text,
            Stroke::Enter => "Enter",
            Stroke::Escape => "Esc",
            _ => return None,
        };
        CONTROLS.iter().find(|control| control.key.eq_ignore_ascii_case(key) && !repeat).map(|it| (it.request)())
    }

    pub fn press(&mut self, part: Part, rect: Rect, x: f32, primary: bool) -> Option<Request> {
        match part {
            Part::Control(index) if primary => Some((CONTROLS[index].request)()),
            Part::Track => {
                self.drag = Some((rect, (!primary).then(|| (self.frame_at(rect, x), 0))));
                self.drag_to(x)
            }
            _ => None,
        }
    }

    pub fn drag_to(&mut self, x: f32) -> Option<Request> {
        let (track, stretch) = self.drag?;
        let position = self.frame_at(track, x);
        self.drag = Some((track, stretch.map(|(start, _)| (start, position))));
        self.go(position)
    }

    pub fn release(&mut self) -> Option<Request> {
        let (start, end) = self.drag.take()?.1?;
        self.wanted = None;
        Some(Move::Loop(start, end).into())
    }

    /// About the position, which keeps its place on the track.
    pub fn zoom(&mut self, notches_up: f32) {
        let ((left, length), position) = (self.shown(), self.position() as f64);
        let new = (length * 0.8f64.powf(notches_up.into())).max(CLOSEST_ZOOM * f64::from(self.bar.fps));
        self.view = (position + (left + length - position) * new / length, new);
    }

    /// The frame at the track's left end, and how many it shows.
    fn shown(&self) -> (f64, f64) {
        let (start, end) = (self.bar.span.start as f64, self.bar.span.end as f64);
        let length = self.view.1.min(end - start).max(1.0);
        ((self.view.0.min(end) - length).max(start), length)
    }

    fn frame_at(&self, track: Rect, x: f32) -> u64 {
        let (left, length) = self.shown();
        let frame = (left + f64::from((x - track.x) / track.width) * length).round() as u64;
        frame.clamp(self.bar.span.start, self.bar.span.end)
    }

    /// Draws across the bottom of `area`, and returns the part of it above.
    pub fn sketch(&mut self, sketch: &mut Sketch, area: Rect, mouse: Option<(f32, f32)>) -> Rect {
        let ((left, length), position) = (self.shown(), self.position() as f64);
        self.view.0 = (left + length).clamp(position, position + length);
        let height = 2.0 * LINE + TRACK_HEIGHT + 2.5 * GAP;
        let card = Rect::new(area.x + GAP, area.bottom() - height - GAP, area.width - 2.0 * GAP, height);
        sketch.card(card);
        sketch.region(card, Target::Timeline(Part::Card));
        let inner = Rect::new(card.x + GAP, card.y + 0.6 * GAP, card.width - 2.0 * GAP, LINE);
        self.sketch_heading(sketch, inner);
        let track = Rect { y: inner.bottom() + 0.5 * GAP, height: TRACK_HEIGHT, ..inner };
        self.sketch_track(sketch, track);
        self.sketch_controls(sketch, Rect { y: track.bottom() + 0.7 * GAP, ..inner }, mouse);
        Rect { height: (card.y - area.y).max(0.0), ..area }
    }

    fn sketch_heading(&self, sketch: &mut Sketch, row: Rect) {
        let (Bar { span, fps, megabytes, .. }, position) = (&self.bar, self.position());
        let seconds = |frames: u64| frames as f64 / f64::from(*fps);
        let ago = if position >= span.end { "now".into() } else { format!("-{:.2} s", seconds(span.end - position)) };
        let mut spans = vec![(ago, ink::AMBER), (format!("  frame {position} of {}", span.end), ink::TEXT)];
        if let (Some(start), Some(end)) = self.bar.stretch {
            spans.push((format!("  a save replays these {:.1} s", seconds(end - start)), ink::GREEN));
        }
        sketch.spans(row, &spans);
        let hint = format!("arrows step, wheel zooms, {megabytes} MB");
        if spans.iter().map(|(text, _)| width_of(text)).sum::<f32>() + width_of(&hint) + GAP < row.width {
            sketch.text_before(row.right(), row.y, &hint, ink::DIM);
        }
    }

    fn sketch_track(&self, sketch: &mut Sketch, track: Rect) {
        let (left, length) = self.shown();
        let x = |frame: u64| track.x + track.width * ((frame as f64 - left) / length).clamp(0.0, 1.0) as f32;
        let is_shown = |frame: &u64| (left..=left + length).contains(&(*frame as f64));
        let upright = |frame: u64, width: f32| Rect { x: x(frame) - width / 2.0, width, ..track };
        sketch.fill(track, 4.0, ink::WELL);
        sketch.fill(Rect { width: x(self.position()) - track.x, ..track }, 4.0, ink::RAISED);
        let marked = self.drag.and_then(|(_, stretch)| stretch).map(|(a, b)| (Some(a.min(b)), Some(a.max(b))));
        if let (Some(start), end) = marked.unwrap_or(self.bar.stretch) {
            let [red, green, blue, _] = ink::GREEN;
            let width = x(end.unwrap_or(self.position().max(start))) - x(start);
            sketch.fill(Rect { x: x(start), width, ..track }, 0.0, [red, green, blue, 80]);
            let ends = [Some(start), end].into_iter().flatten().filter(is_shown);
            ends.for_each(|frame| sketch.fill(upright(frame, 2.0), 0.0, ink::GREEN));
        }
        let lengths = [1, 10, 60, 600, 3600].map(|seconds| seconds * u64::from(self.bar.fps));
        if let Some(every) = lengths.into_iter().find(|every| *every as f64 / length * f64::from(track.width) >= 12.0) {
            let ticks = (left as u64 / every..).map(|count| count * every).skip_while(|it| !is_shown(it));
            for tick in ticks.take((length as u64 / every + 1) as usize).filter(is_shown) {
                sketch.fill(Rect { y: track.bottom() - 5.0, height: 5.0, ..upright(tick, 1.0) }, 0.0, ink::DIM);
            }
        }
        for (frame, mark) in self.bar.marks.iter().filter(|(frame, _)| is_shown(frame)) {
            sketch.fill(upright(*frame, 3.0), 1.0, if *mark == Mark::Error { ink::RED } else { ink::BLUE });
        }
        let head = upright(self.position(), 4.0);
        sketch.fill(Rect { y: head.y - 3.0, height: head.height + 6.0, ..head }, 2.0, ink::AMBER);
        sketch.region(track, Target::Timeline(Part::Track));
    }

    fn sketch_controls(&self, sketch: &mut Sketch, row: Rect, mouse: Option<(f32, f32)>) {
        const PADDING: f32 = 5.0;
        let mut x = row.x - PADDING;
        for (index, Control { key, does, .. }) in CONTROLS.iter().enumerate() {
            let does = if index == 0 && self.bar.is_playing { "stop" } else { does };
            let spans = [(format!("{key} "), ink::AMBER), (does.to_owned(), ink::DIM)];
            let button = Rect { x, width: width_of(key) + width_of(does) + width_of(" ") + 2.0 * PADDING, ..row };
            if button.right() > row.right() + GAP {
                return;
            }
            if mouse.is_some_and(|mouse| button.contains(mouse)) {
                sketch.fill(button, 4.0, ink::RAISED);
            }
            sketch.spans(Rect { x: x + PADDING, ..button }, &spans);
            sketch.region(button, Target::Timeline(Part::Control(index)));
            x = button.right() + 2.0;
        }
    }
}
