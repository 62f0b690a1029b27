//! Runs a game inside another program: `cargo run --example embed [FILE.png]`.

use std::cell::Cell;
use std::rc::Rc;

use sconce::{Button, Event, Game, Value};

const SOURCE: &str = r#"
local x = 8

function draw()
  if input.down("right") then
    x = x + 2
    host.moved(x)
  end
  background(20, 24, 40)
  fill(255, 200, 60)
  ellipse(x, 32, 12)
end
"#;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let folder = tempfile::tempdir()?;
    std::fs::write(folder.path().join("main.lua"), SOURCE)?;

    // A Lua function of our own, which tells this program where the ball is.
    let position = Rc::new(Cell::new(0.0));
    let reported = position.clone();
    let mut game = Game::builder(folder.path())
        .size(128, 64)
        .seed(1)
        .function("host.moved", move |arguments| {
            reported.set(arguments.first().and_then(Value::as_f64).ok_or("expected a number")?);
            Ok(Value::Nil)
        })
        .load()?;

    game.send(Event::Down(Button::named("right").ok_or("no such key")?));
    for _ in 0..30 {
        game.step()?;
    }

    let frame = game.frame();
    println!("the ball is at x = {}", position.get());
    println!("its centre is {:?}", frame.pixel(position.get() as u32, 32));
    println!("Lua says ElapsedTime is {:?}", game.eval("ElapsedTime")?);
    if let Some(file) = std::env::args().nth(1) {
        frame.save_png(file)?;
    }
    Ok(())
}
