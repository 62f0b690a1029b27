//! The panel of `parameter` controls.

use super::field::Field;
use super::sketch::{COLUMN, GAP, Ink, LINE, Rect, Sketch, Target, ink, shorten, width_of, wrap};
use crate::engine::api::parameter::{Parameter, Setting};
use crate::engine::input::{Event, ParameterValue};
use crate::hosts::window::overlay::Stroke;

const WIDTH: f32 = 236.0;
const HEADER: f32 = LINE + GAP;
const SLIDER: f32 = 16.0;
const CHANNELS: [Ink; 4] = [ink::RED, ink::GREEN, ink::BLUE, ink::DIM];

/// A part of the panel. The first number is a parameter's place in the list.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Control {
    Background,
    Header,
    /// A switch, button, text box or colour swatch.
    Button(usize),
    /// The second number is the channel, for a colour.
    Slider(usize, usize),
}

#[derive(Default)]
pub struct Panel {
    pub hidden: bool,
    folded: bool,
    parameters: Vec<Parameter>,
    /// The first parameter in view.
    scroll: usize,
    /// The slider that the mouse holds: its track, parameter and channel.
    drag: Option<(Rect, usize, usize)>,
    /// The text parameter being typed in.
    editing: Option<(usize, Field)>,
    /// The colour whose sliders are out.
    mixing: Option<usize>,
}

impl Panel {
    pub fn update(&mut self, parameters: Vec<Parameter>) {
        // Places in the list stay meaningful only while it holds the same names.
        if !parameters.iter().map(|new| &new.name).eq(self.parameters.iter().map(|old| &old.name)) {
            (self.drag, self.editing, self.mixing) = (None, None, None);
        }
        self.parameters = parameters;
    }

    pub fn is_empty(&self) -> bool {
        self.parameters.is_empty()
    }

    pub fn is_editing(&self) -> bool {
        self.editing.is_some()
    }

    pub fn stop_editing(&mut self) {
        self.editing = None;
    }

    pub fn scroll_by(&mut self, rows_up: isize) {
        self.scroll = self.scroll.saturating_add_signed(-rows_up.signum());
    }

    /// A press at `x` on the control that fills `rect`.
    pub fn press(&mut self, control: Control, rect: Rect, x: f32) -> Option<Event> {
        match control {
            Control::Background => {}
            Control::Header => self.folded = !self.folded,
            Control::Slider(index, channel) => {
                self.drag = Some((rect, index, channel));
                return self.drag_to(x);
            }
            Control::Button(index) => match &self.parameters.get(index)?.setting {
                Setting::Boolean(on) => return self.change(index, Setting::Boolean(!on)),
                Setting::Action => return self.change(index, Setting::Action),
                Setting::Text(text) => self.editing = Some((index, Field::new(text))),
                Setting::Color(_) => self.mixing = (self.mixing != Some(index)).then_some(index),
                Setting::Number { .. } | Setting::Watch(_) => {}
            },
        }
        None
    }

    pub fn drag_to(&mut self, x: f32) -> Option<Event> {
        let (track, index, channel) = self.drag?;
        let fraction = f64::from(((x - track.x - SLIDER / 2.0) / (track.width - SLIDER)).clamp(0.0, 1.0));
        let before = &self.parameters.get(index)?.setting;
        let mut after = before.clone();
        match &mut after {
            Setting::Number { value, min, max, whole } => *value = slider_value(*min, *max, *whole, fraction),
            Setting::Color(channels) => channels[channel] = (fraction * 255.0).round(),
            _ => {}
        }
        if after == *before { None } else { self.change(index, after) }
    }

    pub fn release(&mut self) {
        self.drag = None;
    }

    pub fn stroke(&mut self, stroke: &Stroke) -> Option<Event> {
        let (index, field) = self.editing.as_mut()?;
        match stroke {
            Stroke::Edit(edit) => {
                let before = field.text().to_owned();
                field.apply(edit);
                let (index, text) = (*index, field.text().to_owned());
                if text != before {
                    return self.change(index, Setting::Text(text));
                }
            }
            Stroke::Enter | Stroke::Escape | Stroke::Tab => self.editing = None,
            _ => {}
        }
        None
    }

    /// Shows a new setting at once, and gives the event that takes it to the game.
    fn change(&mut self, index: usize, setting: Setting) -> Option<Event> {
        let value = match &setting {
            Setting::Number { value, .. } => ParameterValue::Number(*value),
            Setting::Boolean(on) => ParameterValue::Boolean(*on),
            Setting::Text(text) => ParameterValue::Text(text.clone()),
            Setting::Color(channels) => ParameterValue::Color(*channels),
            Setting::Action => ParameterValue::Action,
            Setting::Watch(_) => return None,
        };
        let parameter = self.parameters.get_mut(index)?;
        parameter.setting = setting;
        Some(Event::Parameter(parameter.name.clone(), value))
    }

    /// Draws at the top left of `area`.
    pub fn sketch(&mut self, sketch: &mut Sketch, area: Rect, mouse: Option<(f32, f32)>) {
        if self.hidden || self.parameters.is_empty() {
            return;
        }
        let content = Rect::new(area.x + GAP, area.y + HEADER, WIDTH - 2.0 * GAP, area.height - HEADER - GAP / 2.0);
        let heights: Vec<f32> = (0..self.parameters.len()).map(|index| self.height_of(index, content)).collect();
        let fitting_at_end = fitting(heights.iter().rev(), content.height);
        self.scroll = self.scroll.min(heights.len() - fitting_at_end);
        let count = if self.folded { 0 } else { fitting(heights[self.scroll..].iter(), content.height) };
        let shown = self.scroll..self.scroll + count;

        let body: f32 = heights[shown.clone()].iter().sum();
        let title = if self.folded { "▸ Parameters" } else { "▾ Parameters" };
        let (width, height) =
            if self.folded { (width_of(title) + 2.0 * GAP, HEADER) } else { (WIDTH, HEADER + body + GAP / 2.0) };
        let card = Rect::new(area.x, area.y, width, height);
        sketch.card(card);
        sketch.region(card, Target::Panel(Control::Background));
        sketch.region(Rect { height: HEADER, ..card }, Target::Panel(Control::Header));
        sketch.text(content.x, card.y + GAP / 2.0, title, ink::DIM);
        if (1..heights.len()).contains(&count) {
            let step = body / heights.len() as f32;
            let thumb = Rect::new(card.right() - 6.0, content.y + shown.start as f32 * step, 3.0, count as f32 * step);
            sketch.fill(thumb, 1.5, ink::DIM);
        }

        let mut y = content.y;
        for index in shown {
            self.sketch_row(sketch, index, Rect::new(content.x, y, content.width, LINE), mouse);
            y += heights[index];
        }
    }

    fn height_of(&self, index: usize, content: Rect) -> f32 {
        let Parameter { name, setting } = &self.parameters[index];
        let below_label = match setting {
            Setting::Number { .. } => SLIDER,
            Setting::Color(_) if self.mixing == Some(index) => 4.0 * SLIDER + 2.0,
            Setting::Text(_) => LINE + 6.0,
            Setting::Action => 6.0,
            Setting::Watch(value) => watch_lines(name, value, content).len() as f32 * LINE,
            Setting::Boolean(_) | Setting::Color(_) => 0.0,
        };
        LINE + below_label + GAP / 2.0
    }

    /// `line` is the row's first line, which holds the label.
    fn sketch_row(&self, sketch: &mut Sketch, index: usize, line: Rect, mouse: Option<(f32, f32)>) {
        let Parameter { name, setting } = &self.parameters[index];
        let button = Target::Panel(Control::Button(index));
        let label = |sketch: &mut Sketch, reserved: f32, ink: Ink| {
            sketch.text(line.x, line.y, &shorten(name, Rect { width: line.width - reserved, ..line }.columns()), ink);
        };
        let badge = Rect::new(line.right() - 32.0, line.y + 1.0, 32.0, 17.0);
        match setting {
            &Setting::Number { value, min, max, whole } => {
                let text = shorten(&format!("{value:.*}", decimals(min, max, whole)), 12);
                label(sketch, width_of(&text) + COLUMN, ink::TEXT);
                sketch.text_before(line.right(), line.y, &text, ink::AMBER);
                let track = Rect::new(line.x, line.bottom(), line.width, SLIDER);
                slider(sketch, track, (value - min) / (max - min), ink::AMBER, Control::Slider(index, 0));
            }
            &Setting::Boolean(on) => {
                label(sketch, badge.width + COLUMN, ink::TEXT);
                sketch.fill(badge, badge.height / 2.0, if on { ink::AMBER } else { ink::RAISED });
                let knob =
                    Rect { x: if on { badge.right() - badge.height } else { badge.x }, width: badge.height, ..badge };
                sketch.fill(knob.inset(2.0), badge.height / 2.0, if on { ink::WELL } else { ink::DIM });
                sketch.region(line, button);
            }
            Setting::Color(channels) => {
                label(sketch, badge.width + COLUMN, ink::TEXT);
                sketch.framed(badge, 4.0, ink::DIM, ink::WELL);
                sketch.fill(badge.inset(1.0), 3.0, channels.map(|channel| channel as u8));
                sketch.region(line, button);
                for (channel, value) in channels.iter().enumerate().filter(|_| self.mixing == Some(index)) {
                    let y = line.bottom() + 2.0 + channel as f32 * SLIDER;
                    let track = Rect::new(line.x, y, line.width - 4.0 * COLUMN, SLIDER);
                    slider(sketch, track, value / 255.0, CHANNELS[channel], Control::Slider(index, channel));
                    sketch.text_before(line.right(), y - 1.0, &shorten(&format!("{value:.0}"), 4), ink::DIM);
                }
            }
            Setting::Text(text) => {
                label(sketch, 0.0, ink::TEXT);
                let well = Rect::new(line.x, line.bottom() + 1.0, line.width, LINE + 5.0);
                let inside = well.centred(well.width - GAP, LINE);
                let field = self.editing.as_ref().filter(|(edited, _)| *edited == index);
                sketch.framed(well, 4.0, if field.is_some() { ink::AMBER } else { ink::EDGE }, ink::WELL);
                match field {
                    Some((_, field)) => sketch.field(inside.x, inside.y, field.view(inside.columns())),
                    None => sketch.text(inside.x, inside.y, &shorten(text, inside.columns()), ink::TEXT),
                }
                sketch.region(well, button);
            }
            Setting::Action => {
                let face = Rect { height: LINE + 6.0, ..line };
                sketch.fill(
                    face,
                    4.0,
                    if mouse.is_some_and(|mouse| face.contains(mouse)) { ink::EDGE } else { ink::RAISED },
                );
                sketch.text_within(face, name, ink::TEXT);
                sketch.region(face, button);
            }
            Setting::Watch(value) => {
                label(sketch, 0.0, ink::DIM);
                let lines = watch_lines(name, value, line);
                if lines.is_empty() {
                    sketch.text_before(line.right(), line.y, value, ink::GREEN);
                }
                for (row, text) in lines.iter().enumerate() {
                    sketch.text(line.x, line.bottom() + row as f32 * LINE, text, ink::GREEN);
                }
            }
        }
    }
}

fn slider(sketch: &mut Sketch, track: Rect, fraction: f64, ink: Ink, control: Control) {
    let fraction = if fraction.is_nan() { 0.0 } else { fraction.clamp(0.0, 1.0) as f32 };
    let rail = track.centred(track.width, 4.0);
    let knob = Rect::new(track.x + fraction * (track.width - SLIDER), track.y, SLIDER, SLIDER);
    sketch.fill(rail, 2.0, ink::RAISED);
    sketch.fill(Rect { width: knob.x - rail.x + SLIDER / 2.0, ..rail }, 2.0, ink);
    sketch.fill(knob.inset(2.0), SLIDER / 2.0, ink::TEXT);
    sketch.region(track, Target::Panel(control));
}

/// The lines of a watched value that go under its label; none if it fits beside it.
fn watch_lines(name: &str, value: &str, line: Rect) -> Vec<String> {
    let beside = width_of(name) + COLUMN + width_of(value) <= line.width && !value.contains(char::is_control);
    if beside { Vec::new() } else { wrap(value, line.columns()).into_iter().take(4).collect() }
}

/// How many rows of these heights fit in `room`; at least one.
fn fitting<'a>(heights: impl Iterator<Item = &'a f32>, mut room: f32) -> usize {
    let fits = heights.take_while(|height| {
        room -= **height;
        room >= 0.0
    });
    fits.count().max(1)
}

/// Enough decimals to tell about a hundred positions of a slider apart.
fn decimals(min: f64, max: f64, whole: bool) -> usize {
    if whole || min == max { 0 } else { (2.0 - (max - min).abs().log10().floor()).clamp(0.0, 9.0) as usize }
}

/// The value at a fraction of a slider's travel, rounded as it is shown, so that it can be copied into the source.
fn slider_value(min: f64, max: f64, whole: bool, fraction: f64) -> f64 {
    let exact = min * (1.0 - fraction) + max * fraction;
    if fraction == 0.0 || fraction == 1.0 {
        return exact;
    }
    let steps = 10f64.powi(decimals(min, max, whole) as i32);
    ((exact * steps).round() / steps).clamp(min.min(max), min.max(max))
}
