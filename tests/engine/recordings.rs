//! `--record`, `--replay` and `play.replay`.

use std::fs;

use crate::support::{Finished, Scratch, repository};

const GAME: &str = r#"
local log = { readLocalData("runs", 0), WIDTH, math.random(1000), os.time() }
saveLocalData("runs", log[1] + 1)
parameter.number("Speed", 0, 10, 1)
function draw()
  local x, y = input.mouse()
  local _, wheel = input.wheel()
  log[#log + 1] = table.concat({ input.anyPressed() or "-", input.text(), x, y, wheel, Speed, (input.stick()) }, ",")
  summary = table.concat(log, " ")
end
function willClose() print(summary) end"#;

const FIXTURE_SUMMARY: &str = r#"1 64 603 1700000000 space,,10.5,20.0,0.0,1.0,0.0 -,é "q",10.5,20.0,0.0,1.0,0.0 -,,10.5,20.0,-1.0,2.5,0.0 stick_right,,10.5,20.0,0.0,2.5,1.0 -,,10.5,20.0,0.0,2.5,0.0 -,,10.5,20.0,0.0,2.5,0.0"#;

fn replay(game: &Scratch, file: &str, flags: &[&str]) -> Finished {
    Finished::of(game.command("run").args(["--headless", "--replay", file]).args(flags))
}

fn with_fixture() -> (Scratch, String) {
    let (game, text) =
        (Scratch::main(GAME), fs::read_to_string(repository("tests/fixtures/recording-v1.txt")).unwrap());
    fs::write(game.path("old.txt"), &text).unwrap();
    (game, text.replace("\r\n", "\n"))
}

#[test]
fn a_replay_repeats_the_run_from_its_saves_and_writes_none() {
    let game = Scratch::main(GAME);
    game.run(1).ok();
    let recorded =
        Finished::of(game.command("run").args(["--headless", "--frames", "3", "--size", "50x50", "--record", "a.txt"]))
            .ok();
    assert!(recorded.starts_with("1 50 "), "{recorded}");
    assert_eq!(replay(&game, "a.txt", &[]).ok(), recorded);
    assert_eq!(replay(&game, "a.txt", &[]).ok(), recorded);
    assert!(game.run(1).ok().starts_with("2 "));
}

#[test]
fn the_first_format_still_plays_and_records_back_to_itself() {
    let (game, text) = with_fixture();
    assert_eq!(replay(&game, "old.txt", &["--record", "new.txt"]).ok().trim(), FIXTURE_SUMMARY);
    assert_eq!(fs::read_to_string(game.path("new.txt")).unwrap(), text);
}

#[test]
fn a_recording_plays_in_any_encoding() {
    let (game, text) = with_fixture();
    for bytes in crate::projects::encodings(&text) {
        fs::write(game.path("saved.txt"), bytes).unwrap();
        assert_eq!(replay(&game, "saved.txt", &[]).ok().trim(), FIXTURE_SUMMARY);
    }
}

#[test]
fn a_spec_can_replay_it() {
    let (game, text) = with_fixture();
    game.write("spec/bug.txt", text);
    game.write(
        "spec/a.lua",
        format!("_:test('t', function() play.replay('bug.txt') _:expect(summary).is([[{FIXTURE_SUMMARY}]]) end)"),
    );
    assert!(game.test(&[]).ok().starts_with("1 passed"));
}

#[test]
fn the_recording_of_a_game_that_died_reproduces_the_death() {
    let game = Scratch::main("function draw() assert(math.random(200) > 1, ElapsedTime) end");
    let died = Finished::of(game.command("run").args(["--headless", "--record", "a.txt"])).fails(1, &[]);
    assert_eq!(replay(&game, "a.txt", &[]).fails(1, &[]).err, died.err);
}

#[test]
fn the_recording_of_a_killed_game_is_whole() {
    let game = Scratch::main("function draw() print('frame') end");
    let mut child = game
        .command("run")
        .args(["--headless", "--record", "a.txt"])
        .stdout(std::process::Stdio::piped())
        .spawn()
        .unwrap();
    std::io::Read::read_exact(child.stdout.as_mut().unwrap(), &mut [0; 60]).unwrap();
    child.kill().unwrap();
    child.wait().unwrap();
    assert!(replay(&game, "a.txt", &[]).ok().lines().count() >= 10);
}

#[test]
fn a_damaged_recording_is_refused_with_the_cause() {
    let (game, text) = with_fixture();
    for (damaged, message) in [
        (text.replace("recording 1", "recording 2"), "needs a newer Sconce"),
        (text.replace("down space", "down spcae"), "bad.txt:7: cannot read this line"),
        (text[..text.find("frames").unwrap()].into(), "cut short"),
        ("hello".into(), "not a recording"),
    ] {
        fs::write(game.path("bad.txt"), damaged).unwrap();
        replay(&game, "bad.txt", &[]).fails(2, &[message]);
    }
}
