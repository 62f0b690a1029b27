//! The card of frame times, Lua's memory and the costliest functions.

use std::collections::VecDeque;
use std::time::Duration;

use super::sketch::{GAP, Ink, LINE, Rect, Sketch, ink, shorten, width_of};
use crate::hosts::window::overlay::Sample;
use crate::tools::profile::Summary;

const SAMPLES: usize = 100;
const BAR_WIDTH: f32 = 2.0;
const GRAPH_HEIGHT: f32 = 44.0;
/// Figures that change on every frame cannot be read, and painting them would add to what they measure.
const REFRESH: Duration = Duration::from_millis(250);
const STAGES: [(&str, Ink); 3] = [("script", ink::AMBER), ("raster", ink::BLUE), ("present", ink::VIOLET)];

#[derive(Default)]
pub struct Stats {
    pub open: bool,
    /// The time that a frame may take, which is the height of the graph.
    budget: f32,
    recent: VecDeque<Sample>,
    shown: Vec<Sample>,
    /// Since the figures were last refreshed.
    rasterising: Duration,
    pub profile: Summary,
}

impl Stats {
    pub fn set_fps(&mut self, fps: u32) {
        self.budget = 1.0 / fps as f32;
    }

    /// Now and then it gives the time spent on rasterising since it last did.
    pub fn record(&mut self, sample: Sample) -> Option<Duration> {
        if self.recent.len() == SAMPLES {
            self.recent.pop_front();
        }
        self.recent.push_back(sample);
        self.rasterising += sample.stages[1];
        self.shown.last().is_none_or(|last| sample.at - last.at >= REFRESH).then(|| {
            self.shown = self.recent.iter().copied().collect();
            std::mem::take(&mut self.rasterising)
        })
    }

    /// Draws at the top right of `area`, and returns the part of it below the card.
    pub fn sketch(&self, sketch: &mut Sketch, area: Rect) -> Rect {
        if !self.open {
            return area;
        }
        let width = SAMPLES as f32 * BAR_WIDTH + 2.0 * GAP;
        let card = Rect::new(area.right() - width, area.y, width, 6.0 * LINE + GRAPH_HEIGHT + 2.5 * GAP);
        sketch.card(card);
        let inner = card.inset(GAP);
        let row = |index: usize| inner.y + index as f32 * LINE;

        sketch.text(inner.x, row(0), &format!("{:.0} fps", self.frames_per_second()), ink::TEXT);
        sketch.text_before(inner.right(), row(0), "mean  worst", ink::DIM);
        for (stage, (name, ink)) in STAGES.into_iter().enumerate() {
            let times = || self.shown.iter().map(|sample| sample.stages[stage].as_secs_f32() * 1000.0);
            let (mean, worst) = (times().sum::<f32>() / times().len().max(1) as f32, times().fold(0.0, f32::max));
            sketch.text(inner.x, row(stage + 1), &format!("{name} ms"), ink);
            sketch.text_before(inner.right(), row(stage + 1), &format!("{mean:.2} {worst:6.2}"), ink::TEXT);
        }
        let megabytes = self.shown.last().map_or(0, |sample| sample.lua_bytes) as f32 / (1024.0 * 1024.0);
        for (index, name, value) in
            [(4, "budget", format!("{:.2} ms", self.budget * 1000.0)), (5, "Lua memory", format!("{megabytes:.2} MB"))]
        {
            sketch.text(inner.x, row(index), name, ink::DIM);
            sketch.text_before(inner.right(), row(index), &value, ink::TEXT);
        }
        self.sketch_graph(sketch, Rect::new(inner.x, inner.bottom() - GRAPH_HEIGHT, inner.width, GRAPH_HEIGHT));
        self.sketch_profile(sketch, Rect::new(area.x, card.bottom() + GAP, area.width, area.height - card.height - GAP))
    }

    fn sketch_profile(&self, sketch: &mut Sketch, area: Rect) -> Rect {
        const COLUMNS: usize = 44;
        let Summary { functions, engine_calls, in_lua, in_engine, .. } = &self.profile;
        let room = area.inset(GAP).rows().saturating_sub(2);
        let calls = engine_calls.len().min(room / 3).min(4);
        let lists =
            [("Lua", in_lua, functions, (room - calls).min(8)), ("engine calls", in_engine, engine_calls, calls)];
        let mut rows = Vec::new();
        for (title, total, list, most) in lists {
            rows.push((*total, format!("ms in {title}"), String::new(), ink::AMBER));
            let costly = list.iter().take(most).filter(|row| row.own >= 0.005);
            rows.extend(costly.map(|row| (row.own, row.name.clone(), row.place.clone(), ink::TEXT)));
        }
        if functions.is_empty() || room == 0 {
            return area;
        }
        let width = width_of(&" ".repeat(COLUMNS)) + 2.0 * GAP;
        let card = Rect::new(area.right() - width, area.y, width, rows.len() as f32 * LINE + 1.5 * GAP);
        sketch.card(card);
        for (index, (time, name, place, ink)) in rows.into_iter().enumerate() {
            let (y, place) = (card.y + 0.75 * GAP + index as f32 * LINE, place.rsplit('/').next().unwrap_or_default());
            let place = shorten(place, COLUMNS / 2 - 3);
            let text = shorten(&format!("{time:5.2} {name}"), COLUMNS - place.chars().count() - 1);
            sketch.text(card.x + GAP, y, &text, ink);
            sketch.text_before(card.right() - GAP, y, &place, ink::DIM);
        }
        Rect::new(area.x, card.bottom() + GAP, area.width, area.height - card.height - GAP)
    }

    fn sketch_graph(&self, sketch: &mut Sketch, graph: Rect) {
        sketch.fill(graph, 0.0, ink::WELL);
        for (age, sample) in self.shown.iter().rev().enumerate() {
            let (x, mut top) = (graph.right() - (age + 1) as f32 * BAR_WIDTH, graph.bottom());
            for (time, (_, ink)) in sample.stages.iter().zip(STAGES) {
                let height = (time.as_secs_f32() / self.budget * graph.height).min(top - graph.y);
                top -= height;
                sketch.fill(Rect::new(x, top, BAR_WIDTH, height), 0.0, ink);
            }
        }
    }

    fn frames_per_second(&self) -> f32 {
        match self.shown[..] {
            [first, .., last] => (self.shown.len() - 1) as f32 / (last.at - first.at).as_secs_f32(),
            _ => 0.0,
        }
    }
}

#[cfg(test)]
mod tests {
    use std::time::Instant;

    use super::*;

    #[test]
    fn the_card_gives_the_rate_the_times_and_the_memory() {
        let (mut stats, start) = (Stats { open: true, ..Stats::default() }, Instant::now());
        for frame in 0..500 {
            let stages = [1 + frame % 2, 3, 4].map(Duration::from_millis);
            stats.record(Sample { at: start + Duration::from_millis(20 * frame), stages, lua_bytes: 3 << 19 });
        }
        stats.set_fps(25);
        let mut sketch = Sketch::default();
        stats.sketch(&mut sketch, Rect::new(0.0, 0.0, 800.0, 600.0));
        for figure in ["50 fps", "1.50   2.00", "40.00 ms", "1.50 MB"] {
            assert!(sketch.texts().contains(&figure), "{figure} in {:?}", sketch.texts());
        }
    }
}
