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

/// Prints dates on both sides of, and inside, the hours that a zone with summer time skips and repeats.
const DATES: &str = r#"
for time = 1711800000, 1730100000, 86400 * 30 + 7 do print(os.date("%c %z %Z %%z", time)) end
for _, start in ipairs { 1711843200, 1729983600, 1712412000, 1728136800 } do
  for time = start, start + 4 * 3600, 1800 do
    local date = os.date("*t", time)
    print(os.date("%F %T", time), date.isdst, date.yday, date.wday, os.time(date) - time)
  end
end
for _, date in ipairs { { year = 2024, month = 14, day = -3 }, { year = 1999, month = 7, day = 1, hour = 50, sec = "5" } } do
  print(os.time(date), date.year, date.month, date.day, date.hour, date.isdst)
end
print(pcall(os.date, "%Q") == false, pcall(os.time, {}) == false, pcall(os.date, "%c", 0.5) == false)"#;
const ZONES: [&str; 4] = ["CET-1CEST,M3.5.0,M10.5.0/3", "AEST-10AEDT,M10.1.0,M4.1.0/3", "XYZ+3:30", "UTC0"];

#[test]
#[cfg(unix)]
fn a_recording_replays_the_same_dates_in_any_time_zone() {
    let game = Scratch::main(&format!("{DATES} function draw() print(os.date()) end"));
    let mut seen = std::collections::BTreeSet::new();
    for (here, there) in ZONES.iter().zip(ZONES.iter().cycle().skip(1)) {
        let recorded = Finished::of(
            game.command("run").args(["--headless", "--frames", "2", "--record", "a.txt"]).env("TZ", here),
        )
        .ok();
        assert_eq!(
            Finished::of(game.command("run").args(["--headless", "--replay", "a.txt"]).env("TZ", there)).ok(),
            recorded
        );
        assert!(seen.insert(recorded.lines().next().unwrap().to_owned()));
    }
}

#[test]
#[ignore = "needs lua5.4"]
fn dates_agree_with_stock_lua() {
    let game = Scratch::main(DATES);
    for zone in ZONES {
        let stock =
            Finished::of(std::process::Command::new("lua5.4").arg(game.path("game/main.lua")).env("TZ", zone)).ok();
        assert_eq!(
            Finished::of(game.command("run").args(["--headless", "--frames", "0"]).env("TZ", zone)).ok(),
            stock,
            "{zone}"
        );
    }
}

#[test]
fn a_recorded_time_zone_is_read() {
    let game = Scratch::main("print(os.date('%F %R %Z'))");
    assert_eq!(
        replay(&game, repository("tests/fixtures/recording-v1-zone.txt").to_str().unwrap(), &[]).ok(),
        "2023-11-15 11:13 NZDT\n"
    );
}

#[test]
fn a_stored_recording_gives_the_clock_its_readings() {
    let game = Scratch::main(
        "local function took() local start = os.clock() return ('%.4f'):format(os.clock() - start) end
        print(took()) function draw() print(took(), ('%.3f'):format(os.clock())) end",
    );
    // Only the part of a frame's work that did not fit into it puts the clock ahead of game time.
    assert_eq!(
        replay(&game, repository("tests/fixtures/recording-v1-clock.txt").to_str().unwrap(), &[]).ok(),
        "0.0005\n0.0000\t0.017\n0.2500\t0.284\n0.0000\t0.284\n"
    );
}
