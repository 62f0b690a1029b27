//! The library, as another Rust program uses it.

use sconce::{Button, Error, Event, Game, Value};

use crate::support::Scratch;

fn load(game: &Scratch) -> sconce::GameBuilder {
    Game::builder(game.game()).seed(1).size(8, 8).save_dir(game.path("saves"))
}

#[test]
fn a_program_adds_functions_feeds_input_steps_and_reads_the_frame() {
    let files = Scratch::main("function draw() background(input.down('a') and host.twice(100) or 0, 0, 0) end");
    let twice = |arguments: &[Value]| Ok((arguments[0].as_f64().ok_or("not a number")? * 2.0).into());
    let mut game = load(&files).function("host.twice", twice).load().unwrap();
    game.send(Event::Down(Button::named("a").unwrap()));
    game.step().unwrap();
    let frame = game.frame();
    assert_eq!((frame.pixel(8, 8), frame.pixel(0, 1), frame.pixel(1, 9)), (Some([200, 0, 0, 255]), None, None));
    assert_eq!(frame.to_rgba().len(), 8 * 8 * 4);

    game.restart().unwrap();
    assert!(game.eval("host.twice('x')").unwrap_err().to_string().contains("host.twice: not a number"));
}

#[test]
fn values_are_copied_both_ways() {
    let files = Scratch::main("");
    let mut game = load(&files).function("echo", |arguments| Ok(arguments[0].clone())).load().unwrap();
    let list = Value::List(vec![1.into(), 2.5.into(), "three".into()]);
    assert_eq!(game.eval("echo { a = { 1, 2.5, 'three' } }").unwrap(), [Value::Table([("a".into(), list)].into())]);
    assert!(game.eval("local t = {} t.t = t return t").is_err());
}

#[test]
fn an_error_has_its_place_and_locals_and_a_reload_mends_it() {
    let files = Scratch::main("n = 0\nfunction draw()\n  local at, bag = vec2(1, 2), { 'key' }\n  n = n + nil\nend");
    let mut game = load(&files).load().unwrap();
    let Err(Error::Script(error)) = game.step() else { panic!("the frame should fail") };
    assert_eq!((error.file.as_deref(), error.line), (Some("main.lua"), Some(4)));
    assert_eq!(error.locals, [("at".into(), "vec2(1, 2)".into()), ("bag".into(), "{ \"key\" }".into())]);

    files.edit("main.lua", "nil", "5");
    assert_eq!(game.reload().unwrap().applied, ["main.lua"]);
    game.step().unwrap();
    assert_eq!(game.eval("n").unwrap(), [Value::Integer(5)]);
}
