//! Going back in a run, and keeping it as a spec or a GIF.

use std::fs;

use crate::support::{Finished, Repl, Scratch};

const WALKER: &str = "n, x = 0, 0
function step() return 1 end
function draw()
  n, x = n + 1, x + step() + math.random(0, 1) * 1000
  background(n % 256, 0, 0)
end";

fn play(repl: &mut Repl, lines: &[&str]) -> String {
    lines.iter().map(|line| repl.ask(line)).filter(|answer| !answer.is_empty()).collect::<Vec<_>>().join(", ")
}

#[test]
fn every_frame_is_as_it_was_whichever_way_it_is_reached() {
    let game = Scratch::main(
        "log, worker = {}, coroutine.wrap(function() while true do coroutine.yield(math.random(99)) end end)
        function draw() log[#log + 1] = worker() sum = (sum or 0) * 3 % 1000003 + log[#log] print(#log, sum) end",
    );
    let mut repl = game.repl();
    let played: Vec<String> = repl.ask(":step 400").lines().map(String::from).collect();
    let mut at = 400;
    for frames in [1, 29, 30, 31, 200, 108] {
        at -= frames;
        assert_eq!(play(&mut repl, &[&format!(":rewind {frames}"), "#log, sum"]), played[at - 1]);
    }
    assert_eq!(repl.ask(":forward 1000").lines().collect::<Vec<_>>(), played[1..]);
    assert_eq!(play(&mut repl, &[":rewind 9999", "#log"]), "0");
    assert!(repl.errors().ends_with("at frame 400 of 400\nat frame 0 of 400, the first that is kept\n"));
}

#[test]
fn the_past_has_its_own_code_and_console_lines_until_it_is_played_forward() {
    let game = Scratch::main(WALKER);
    let mut repl = game.repl();
    play(&mut repl, &[":step 10", "x = 0", ":step 10"]);
    game.edit("main.lua", "return 1 ", "return 5 ");
    assert_eq!(play(&mut repl, &[":reload", ":step 10", "x % 1000"]), "60");
    assert_eq!(play(&mut repl, &[":rewind 15", "x % 1000, step()", ":rewind 10", "x % 1000"]), "5\t1, 5");
    assert_eq!(play(&mut repl, &[":forward 10", "n, x % 1000"]), "15\t55");
    // A save counts though it has not been reloaded.
    game.edit("main.lua", "return 5 ", "return 7 ");
    assert_eq!(play(&mut repl, &[":rewind 5", ":forward 5", "n, x % 1000"]), "15\t65");
}

#[test]
fn a_step_in_the_past_forgets_the_future() {
    let game = Scratch::main(WALKER);
    let mut repl = game.repl();
    assert_eq!(play(&mut repl, &[":rewind", ":step 50", ":rewind 30", ":step 5", ":forward 10", "n"]), "25");
    let errors = repl.errors();
    assert!(
        errors.contains("nothing to go back to: no frame has run yet") && errors.contains("no later input"),
        "{errors}"
    );
}

#[test]
fn an_error_can_be_gone_back_from_mended_and_played_again() {
    let game = Scratch::main(&WALKER.replace("return 1 ", "return assert(n < 70) and 1 "));
    let mut repl = game.repl();
    assert_eq!(play(&mut repl, &[":step 100", ":rewind 11", "n", ":forward 50", "n"]), "60, 70");
    assert_eq!(repl.errors().matches("assertion failed").count(), 2);
    game.edit("main.lua", "n < 70", "true");
    assert_eq!(play(&mut repl, &[":rewind 11", ":forward 50", "n", ":step 9", "n"]), "71, 80");
    assert!(!repl.errors().contains("error"));
}

#[test]
fn a_game_that_restarts_itself_can_be_gone_back_across_that() {
    let game = Scratch::main("n = 0 function draw() n = n + 1 if n == 40 then viewer.restart() end end");
    assert_eq!(
        play(&mut game.repl(), &[":step 90", "n", ":rewind 15", "n", ":rewind 45", "n", ":forward 20", "n"]),
        "10, 35, 30, 10"
    );
}

#[test]
fn the_saves_on_disk_stay_until_the_author_takes_over_and_are_then_set_aside() {
    let game = Scratch::main("function draw() saveLocalData('n', readLocalData('n', 0) + 1) end");
    let saved = || game.repl().ask("readLocalData('n')");
    let mut repl = game.repl();
    assert_eq!(play(&mut repl, &[":step 50", ":rewind 40", ":forward 5", "readLocalData('n')"]), "15");
    repl.finish();
    assert_eq!(saved(), "50");
    assert!(!game.path("saves/set-aside").exists());

    let mut repl = game.repl();
    play(&mut repl, &[":step 50", ":rewind 40", ":step 1"]);
    repl.finish();
    assert_eq!(saved(), "61");
    assert!(fs::read_to_string(game.path("saves/set-aside/1/local.sav")).unwrap().contains("100"));
}

#[test]
fn history_keeps_to_its_memory_and_keeps_the_latest_frames() {
    // Each checkpoint has 16 MB of pixels of its own.
    let game =
        Scratch::main("n, page = 0, image(2048, 2048) function draw() n = n + 1 page:set(1, 1, n % 256, 0, 0) end");
    let mut repl = game.repl();
    assert_eq!(play(&mut repl, &[":step 3000", ":rewind 7", "n, (page:get(1, 1))"]), "2993\t177");
    assert_eq!(play(&mut repl, &[":rewind 2000", "n, (page:get(1, 1))"]), "993\t225");
    if cfg!(target_os = "linux") {
        let status = fs::read_to_string(format!("/proc/{}/status", repl.pid())).unwrap();
        let peak =
            status.lines().find_map(|line| line.strip_prefix("VmHWM:")?.split_whitespace().next()?.parse::<u64>().ok());
        assert!(peak.unwrap() < 400 << 10, "{peak:?} kB");
    }
}

#[test]
fn a_kept_run_is_a_passing_spec_that_notices_a_change() {
    let game = Scratch::main(WALKER);
    let mut repl = game.repl();
    play(&mut repl, &[":step 30", "n", ":keep walk", ":keep walk", ":keep ../up"]);
    let errors = repl.errors();
    assert!(
        errors.starts_with("kept spec/walk_spec.lua, which passes\nerror: spec/walk_spec.lua exists already"),
        "{errors}"
    );
    assert!(errors.contains("'../up' cannot be the name of a file"), "{errors}");
    assert!(game.test(&[]).ok().starts_with("1 passed, 0 failed"));
    game.edit("main.lua", "n % 256", "n + 1");
    game.test(&[]).fails(1, &["spec/walk_spec.lua:4", "pixels differ"]);
}

#[test]
fn a_run_that_is_kept_after_an_error_fails_until_that_is_mended() {
    let game = Scratch::main(&WALKER.replace("return 1 ", "return assert(n < 7, 'too far') and 1 "));
    let mut repl = game.repl();
    play(&mut repl, &[":step 30", ":keep bug"]);
    assert!(repl.errors().ends_with("which fails until this is mended: main.lua:2: too far\n"));
    game.test(&[]).fails(1, &["too far"]);
    game.edit("main.lua", "n < 7", "n < 70");
    game.test(&[]).ok();
}

#[test]
fn keeping_says_when_the_replay_differs() {
    let game = Scratch::main(WALKER);
    let mut repl = game.repl();
    play(&mut repl, &[":step 5", "x = x + 1", ":step 5", ":keep typed"]);
    assert!(repl.errors().contains("The replay differs from what you played: it ends with another x."));
    play(&mut repl, &[":restart", ":step 5", "step = nil", ":step", ":keep broken"]);
    assert!(repl.errors().contains("differs from what you played: it does not meet the error main.lua:4"));
    play(&mut repl, &[":restart", ":step 5"]);
    game.edit("main.lua", "return 1 ", "return 2 ");
    play(&mut repl, &[":reload", ":step 5", ":keep edited"]);
    assert!(repl.errors().contains("it ends with another x"));
    assert!(game.test(&["--filter", "edited"]).ok().starts_with("1 passed"));
}

#[test]
fn keeping_reports_what_the_spec_itself_does() {
    let game = Scratch::main("function draw() background(play and 255 or 0) end");
    let mut repl = game.repl();
    play(&mut repl, &[":step 1", ":keep white"]);
    assert!(repl.errors().contains("it ends on another picture"));
    game.test(&[]).ok();
    game.edit("main.lua", "background(", "assert(not play, 'in a spec') background(");
    play(&mut repl, &[":restart", ":step 1", ":keep failing"]);
    assert!(repl.errors().contains("fails until this is mended: main.lua:1: in a spec"));
    game.test(&["--filter", "failing"]).fails(1, &["in a spec"]);
}

#[test]
fn editing_a_file_that_was_read_again_leaves_the_past_alone() {
    let source = "n = 0 function draw() n = n + 1 if n >= 5 then level = readText(asset .. 'level.txt') end end";
    let game = Scratch::with(&[("main.lua", source), ("level.txt", "old")]);
    let mut repl = game.repl();
    play(&mut repl, &[":step 20"]);
    game.edit("level.txt", "old", "new");
    assert_eq!(play(&mut repl, &[":step 20", ":rewind 10", "level == 'new'"]), "true");
    assert_eq!(play(&mut repl, &[":rewind 20", "n", "level == 'old'"]), "10, true");
    assert_eq!(play(&mut repl, &[":forward 2", "n", "level == 'new'"]), "12, true");
}

#[test]
fn a_gif_has_the_last_seconds_and_replaces_only_its_own_kind() {
    let game = Scratch::with(&[("main.lua", WALKER), ("game.toml", "size = [16, 8]")]);
    fs::write(game.path("art.gif"), "GIF89a, by hand").unwrap();
    let mut repl = game.repl();
    assert_eq!(play(&mut repl, &[":step 500", ":gif run.gif", ":gif run.gif", ":gif art.gif", ":step", "n"]), "501");
    assert!(repl.errors().starts_with("error: art.gif exists, and is not a GIF of a run"));
    let mut options = gif::DecodeOptions::new();
    options.set_color_output(gif::ColorOutput::RGBA);
    let frames =
        options.read_info(fs::File::open(game.path("run.gif")).unwrap()).unwrap().into_iter().map(Result::unwrap);
    let (reds, delays): (Vec<u8>, Vec<u16>) = frames.map(|frame| (frame.buffer[0], frame.delay)).unzip();
    assert_eq!(reds, (142..=500).step_by(2).map(|n| n as u8).collect::<Vec<_>>());
    assert_eq!(delays.iter().sum::<u16>(), 600);
}

/// It counts how often it can read the clock in a millisecond, which no two runs agree on unless the readings are replayed.
const TIMER: &str = "local function spin() local start, n = os.clock(), 0 while os.clock() < start + 0.001 do n = n + 1 end return n end
total = spin()
function draw() total = total + spin() print(total, os.clock()) end";

#[test]
fn the_clock_is_real_with_no_seed_and_a_replay_has_the_same_readings() {
    let game = Scratch::main(TIMER);
    let run = |flags: &str| game.sconce(&format!("run game --headless --frames 40 {flags}")).ok();
    let recorded = run("--record run.txt");
    assert_eq!(run("--replay run.txt --record again.txt"), recorded);
    assert_eq!(run("--replay again.txt"), recorded);
    assert_ne!(run("--uncapped"), recorded);
    assert_eq!(run("--seed 1"), run("--seed 1"));
    // The clock keeps to game time, and never goes back.
    let times: Vec<f64> = recorded.lines().map(|line| line.split_once('\t').unwrap().1.parse().unwrap()).collect();
    assert!(times.is_sorted() && times[39] > 40.0 / 60.0, "{times:?}");

    fs::write(game.path("lines.txt"), ":step 40\n:rewind 35\n:forward 35\n").unwrap();
    let printed = Finished::of(game.command("repl").stdin(fs::File::open(game.path("lines.txt")).unwrap())).ok();
    let lines: Vec<&str> = printed.lines().collect();
    assert_eq!(lines[5..40], lines[40..]);
}
