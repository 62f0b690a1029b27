//! The profiler. No test here rests on how long anything takes, only on what is far costlier than the rest.

use serde_json::Value;

use crate::support::Scratch;

const GAME: &str = "local function cheap() return 1 end
Swarm = class()
function Swarm:think()
  local sum = 0
  for i = 1, 1000000 do sum = sum + i % 7 end
end
local brain = coroutine.wrap(function() while true do Swarm:think() coroutine.yield() end end)
local page = image(600, 600)
function draw()
  cheap()
  if paints then for i = 1, 4 do page:set(1, 1, i, 0, 0) page:copy():set(1, 1, 0, 0, 0) end else brain() end
end";

#[test]
fn the_costliest_function_comes_first_though_it_runs_in_a_coroutine_and_engine_calls_are_apart() {
    let game = Scratch::main(GAME);
    let mut repl = game.repl();
    let words = |line: &str| line.split_whitespace().skip(2).collect::<Vec<_>>().join(" ");
    let profile = repl.ask(":profile 40");
    assert!(profile.starts_with("40 frames, in ms a frame: "), "{profile}");
    assert_eq!(words(profile.lines().nth(2).unwrap()), "Swarm:think main.lua:3");
    assert!(profile.lines().any(|line| words(line) == "draw main.lua:9"), "{profile}");

    let profile = repl.ask("paints = true") + &repl.ask(":profile 100");
    let call = profile.lines().skip_while(|line| *line != "Engine calls").nth(1).map(words);
    assert!(call.is_some_and(|call| call.starts_with("image:") && call.ends_with("most from main.lua:9")), "{profile}");
}

#[test]
fn a_whole_run_is_written_for_speedscope_even_if_it_fails() {
    let game = Scratch::main(&GAME.replace("  cheap()", "  assert(ElapsedTime < 0.5)"));
    for _ in 0..2 {
        game.sconce("run game --headless --profile run.json").fails(1, &["assertion failed"]);
    }
    let file: Value = serde_json::from_slice(&std::fs::read(game.path("run.json")).unwrap()).unwrap();
    let [samples, weights] = ["samples", "weights"].map(|list| file["profiles"][0][list].as_array().unwrap());
    let weight = |weight: &Value| weight.as_f64().unwrap();
    let (stack, _) = samples.iter().zip(weights).max_by(|a, b| weight(a.1).total_cmp(&weight(b.1))).unwrap();
    let frames = stack.as_array().unwrap().iter().map(|id| &file["shared"]["frames"][id.as_u64().unwrap() as usize]);
    let frames: Vec<String> =
        frames.map(|frame| format!("{} {}", frame["name"].as_str().unwrap(), frame["line"])).collect();
    assert_eq!(frames, ["draw 9", "(a function) 7", "Swarm:think 3"]);
    game.sconce("run game --headless --profile game/main.lua").fails(2, &["is not a profile"]);
}
