//! The overlays worked as a user works them.

use super::panel::Control;
use super::timeline::Part;
use super::*;
use crate::engine::api::parameter::{Parameter, Setting};
use crate::engine::input::ParameterValue;
use crate::hosts::window::overlay::Edit;
use crate::tools::live::messages::{Bar, Failure};

fn overlay_with(settings: Vec<Setting>) -> ToolOverlay {
    let mut overlay = ToolOverlay::default();
    let named = settings.into_iter().enumerate().map(|(n, setting)| Parameter { name: format!("p{n}"), setting });
    overlay.show(Report::Parameters(named.collect()), Instant::now());
    overlay
}

fn click(overlay: &mut ToolOverlay, control: Control, fraction: f32) {
    overlay.sketch(800.0, 600.0);
    let rect = overlay.sketch.place_of(Target::Panel(control));
    overlay.point_at(rect.x + fraction * rect.width, rect.y + 2.0);
    assert!(overlay.press(true));
}

fn changes(overlay: &mut ToolOverlay) -> Vec<ParameterValue> {
    let value = |request| match request {
        Request::ChangeParameter(Event::Parameter(_, value)) => value,
        other => panic!("{other:?} is not a change of a parameter"),
    };
    overlay.requests.drain(..).map(value).collect()
}

fn letter(text: &str) -> Stroke {
    Stroke::Edit(Edit::Insert(text.into()))
}

#[test]
fn the_game_keeps_escape_and_the_letters_until_the_console_opens() {
    let mut overlay = ToolOverlay::default();
    assert!(!overlay.stroke(&Stroke::Escape, false) && !overlay.stroke(&letter("w"), false));
    assert!(!overlay.stroke(&Stroke::Function(9), false));
    assert!(overlay.stroke(&Stroke::Function(2), false));
    assert!(overlay.stroke(&letter("w"), false) && overlay.stroke(&Stroke::Escape, false));
    assert!(!overlay.stroke(&letter("w"), false));
}

#[test]
fn only_stepping_repeats() {
    let mut overlay = ToolOverlay::default();
    assert!(overlay.stroke(&Stroke::Function(5), true) && overlay.stroke(&Stroke::Function(8), true));
    assert_eq!(overlay.requests, [Request::Command(Command::Step(1))]);
}

#[test]
fn a_slider_follows_a_drag_beyond_the_panel_until_released() {
    let mut overlay = overlay_with(vec![Setting::Number { value: 0.0, min: -1.0, max: 9.0, whole: false }]);
    click(&mut overlay, Control::Slider(0, 0), 0.5);
    overlay.point_at(700.0, 500.0);
    overlay.point_at(710.0, 500.0);
    overlay.offer(Gesture::Release);
    overlay.point_at(0.0, 500.0);
    assert_eq!(changes(&mut overlay), [ParameterValue::Number(4.0), ParameterValue::Number(9.0)]);
    assert!(!overlay.press(true), "a click beside the panel is the game's");
}

#[test]
fn switches_buttons_and_colours_send_their_values() {
    let mut overlay =
        overlay_with(vec![Setting::Boolean(false), Setting::Action, Setting::Color([1.0, 2.0, 3.0, 4.0])]);
    for index in 0..3 {
        click(&mut overlay, Control::Button(index), 0.5);
    }
    click(&mut overlay, Control::Slider(2, 1), 0.99);
    let colour = ParameterValue::Color([1.0, 255.0, 3.0, 4.0]);
    assert_eq!(changes(&mut overlay), [ParameterValue::Boolean(true), ParameterValue::Action, colour]);
}

#[test]
fn a_text_parameter_takes_the_keyboard_until_enter() {
    let mut overlay = overlay_with(vec![Setting::Text("a".into())]);
    click(&mut overlay, Control::Button(0), 0.5);
    assert!(overlay.stroke(&letter("b"), false) && overlay.stroke(&Stroke::Enter, false));
    assert!(!overlay.stroke(&letter("c"), false));
    assert_eq!(changes(&mut overlay), [ParameterValue::Text("ab".into())]);
}

#[test]
fn a_long_panel_scrolls_to_its_last_control() {
    let mut overlay = overlay_with(vec![Setting::Action; 50]);
    assert!(!overlay.sketch(800.0, 600.0).texts().contains(&"p49"));
    overlay.point_at(50.0, 100.0);
    assert!((0..80).all(|_| overlay.scroll(-1.0)));
    assert!(overlay.sketch(800.0, 600.0).texts().contains(&"p49"));
}

#[test]
fn odd_values_and_tiny_windows_give_finite_marks() {
    let number = |value, min, max| Setting::Number { value, min, max, whole: false };
    let odd = vec![number(f64::NAN, 0.0, 1.0), number(1.0, 1.0, 1.0), number(f64::INFINITY, f64::MAX, f64::MIN)];
    let mut overlay = overlay_with(odd);
    (1..=3).for_each(|number| assert!(overlay.stroke(&Stroke::Function(number), false)));
    overlay.show(Report::Banner(Some("x\n".repeat(100))), Instant::now());
    overlay.show(Report::Tests(vec![Message::new(Tone::Error, "failed")]), Instant::now());
    for failure in [None, Some(Failure { message: "m".repeat(1000), ..Failure::default() })] {
        overlay.show(Report::Failure(failure), Instant::now());
        for side in [0.0, 1.0, 30.0, 5000.0] {
            let marks = format!("{:?}", overlay.sketch(side, side).marks);
            assert!(!marks.contains(": NaN") && !marks.contains(": inf"), "{marks}");
        }
    }
}

fn overlay_at(position: u64) -> ToolOverlay {
    let mut overlay = ToolOverlay::default();
    overlay.show(Report::Bar(Some(Bar { span: 0..1000, position, fps: 60, ..Bar::default() })), Instant::now());
    overlay
}

#[test]
fn shift_changes_only_the_keys_that_have_a_use_for_it() {
    let mut overlay = ToolOverlay::default();
    let taken = [5, 7, 9].map(|number| overlay.stroke(&Stroke::ShiftFunction(number), false));
    assert_eq!(taken, [true, true, false]);
    assert_eq!(overlay.requests, [Request::Command(Command::Restart), Move::Open.into()]);
}

#[test]
fn the_timeline_asks_for_one_place_at_a_time_and_then_for_the_latest() {
    let mut overlay = overlay_at(500);
    [Stroke::Edit(Edit::Left), Stroke::Down, Stroke::Down].iter().for_each(|key| assert!(overlay.stroke(key, true)));
    assert_eq!(std::mem::take(&mut overlay.requests), [Move::To(499).into()]);
    overlay.show(Report::Bar(Some(Bar { span: 0..1000, position: 499, fps: 60, ..Bar::default() })), Instant::now());
    assert_eq!(overlay.requests, [Move::To(379).into()]);
}

#[test]
fn dragging_with_the_other_button_marks_a_loop_and_every_control_fits_a_small_window() {
    let mut overlay = overlay_at(1000);
    overlay.sketch(640.0, 480.0);
    assert!(overlay.sketch.texts().contains(&"present"));
    let track = overlay.sketch.place_of(Target::Timeline(Part::Track));
    overlay.point_at(track.x + 0.75 * track.width, track.y + 2.0);
    assert!(overlay.press(false));
    overlay.point_at(track.x + 0.25 * track.width, 0.0);
    overlay.offer(Gesture::Release);
    assert_eq!(overlay.requests, [Move::To(750).into(), Move::Loop(750, 250).into()]);
}
