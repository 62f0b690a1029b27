//! `run` and `repl`: their flags, streams and exit statuses.

use std::fs;

use crate::support::{Finished, Scratch, sconce};

#[test]
fn frames_counts_calls_of_draw_and_print_goes_to_standard_output() {
    let game = Scratch::main(
        "n = 0 function draw() n = n + 1 print(n, WIDTH, HEIGHT) end function willClose() print('bye') end",
    );
    let run = Finished::of(game.command("run").args(["--headless", "--frames", "2", "--size", "30x20"]));
    assert_eq!((run.err.as_str(), run.out.as_str()), ("", "1\t30\t20\n2\t30\t20\nbye\n"));
}

#[test]
fn a_game_can_close_and_restart_itself() {
    let game = Scratch::main(
        "local runs = readLocalData('runs', 0) + 1 saveLocalData('runs', runs)
         function draw() print(runs, stray) stray = 1 if runs < 3 then viewer.restart() else viewer.close() end end",
    );
    assert_eq!(game.run(100).ok(), "1\tnil\n2\tnil\n3\tnil\n");
}

#[test]
fn a_screenshot_is_the_last_frame_and_opaque() {
    let game = Scratch::main("function draw() background(0, 0) fill(255, 0, 0) rect(0, 0, ElapsedTime * 60, 1) end");
    Finished::of(game.command("run").args(["--headless", "--frames", "2", "--size", "4x2", "--screenshot", "a.png"]))
        .ok();
    let picture = image::open(game.path("a.png")).unwrap().to_rgba8();
    assert_eq!([1, 2].map(|x| picture.get_pixel(x, 1).0), [[255, 0, 0, 255], [0, 0, 0, 255]]);
}

#[test]
fn a_command_that_cannot_start_exits_with_2() {
    let empty = Scratch::with(&[("MAIN.lua", "")]);
    empty.run(1).fails(2, &["there is no game in game", "main.lua"]);
    Finished::of(sconce().args(["run", "no/such/place"])).fails(2, &["no/such/place", "does not exist"]);
    Finished::of(sconce().args(["test", "no/such/place"])).fails(2, &["no/such/place"]);
    let game = Scratch::main("");
    Finished::of(game.command("run").arg("--frobnicate")).fails(2, &["--frobnicate"]);
    Finished::of(game.command("run").args(["--size", "0x5"])).fails(2, &["WIDTHxHEIGHT"]);
    Finished::of(game.command("run").args(["--headless", "--screenshot", "no/a.png"])).fails(2, &["no folder no"]);
}

#[test]
fn away_from_any_game_run_plays_the_built_in_dungeon() {
    let scratch = Scratch::with(&[]);
    let flags = ["run", "--headless", "--frames", "5", "--save-dir", "saves", "--screenshot", "a.png"];
    Finished::of(sconce().current_dir(scratch.game()).args(flags)).ok();
    let picture = image::open(scratch.game().join("a.png")).unwrap().to_rgb8();
    assert!(picture.pixels().any(|pixel| pixel != picture.get_pixel(0, 0)));
}

#[test]
fn the_repl_prints_values_reports_errors_and_reads_on() {
    let game = Scratch::main("n = 0 function setup() ready = true end function draw() n = n + 1 end");
    let script = "ready, n, nil\n:step 3\nn\nerror('oops')\nn = = 1\n:setp\n:pause\n:help\n:step x\nstray = 'é'\nstray\n:restart\nstray, n\n:screenshot a.png";
    fs::write(game.path("input"), script).unwrap();
    let run = Finished::of(game.command("repl").stdin(fs::File::open(game.path("input")).unwrap()));
    let run = run.fails(0, &["console:1: oops", "did you mean ':step'?", "needs a number of frames"]);
    assert!(run.err.contains(":pause needs a window") && run.err.contains("  :screenshot FILE   save"), "{}", run.err);
    assert_eq!(run.out, "true\t0\tnil\n3\né\nnil\t0\n");
    assert!(game.path("a.png").exists());
}

#[test]
fn the_same_error_on_every_frame_is_reported_once() {
    let game = Scratch::main("function draw() error('again') end");
    let mut repl = game.repl();
    repl.ask(":step 5");
    repl.ask(":step 5");
    assert_eq!(repl.errors().matches("main.lua:1: again").count(), 1);
}

#[test]
fn a_game_that_failed_to_start_starts_once_it_is_mended() {
    for broken in ["n = ", "error('loading')", "function setup() error('setup') end"] {
        let game = Scratch::main(broken);
        let mut repl = game.repl();
        assert!(repl.errors().contains("main.lua:1:"));
        game.write("main.lua", "function setup() n = 7 end");
        repl.ask(":reload");
        assert_eq!(repl.ask("n"), "7");
    }
}

#[test]
fn a_broken_file_that_is_then_deleted_holds_up_no_other_reload() {
    let game = Scratch::with(&[("main.lua", "require 'old' n = 1"), ("old.lua", "x = 1")]);
    let mut repl = game.repl();
    game.write("old.lua", "x = = 1");
    repl.ask(":reload");
    fs::remove_file(game.game().join("old.lua")).unwrap();
    game.write("main.lua", "n = 2");
    repl.ask(":reload");
    assert_eq!(repl.ask("n"), "2", "{}", repl.errors());
}

#[test]
fn the_extension_for_vs_code_is_written_beside_the_authors_own_settings() {
    let game = Scratch::main("");
    let read = |file: &str| std::fs::read_to_string(game.game().join(".vscode").join(file)).unwrap();
    game.sconce("debug game --vscode").ok();
    assert!(
        read("launch.json").contains("\"sconce\"") && read("extensions/sconce/package.json").contains("extension.js")
    );
    game.write(".vscode/launch.json", "mine");
    game.sconce("debug game --vscode").ok();
    assert_eq!(read("launch.json"), "mine");
}
