//! What a game in a window writes: it sets off no reload, and none of it is lost.

use std::fs;
use std::process::Command;

use super::desktop::{Desktop, eventually};
use super::desktop_with;
use crate::support::Scratch;

#[test]
#[ignore = "needs Xvfb"]
fn files_written_in_the_games_folder_do_not_retry_a_failed_frame() {
    for callback in ["draw", "setup"] {
        let source = format!(
            "function {callback}() print('tried') saveLocalData('n', math.random()) saveText('a', '1') require 'fix' end"
        );
        let desktop = desktop_with(&source);
        let scratch = &desktop.scratch;
        scratch.write("noise.txt", "0");
        std::os::unix::fs::symlink("game", scratch.path("link")).unwrap();
        fs::create_dir(scratch.path("game/inside")).unwrap();
        std::os::unix::fs::symlink("link/inside", scratch.path("saves")).unwrap();
        let window = desktop.play_with(desktop.command().args(["--record", "game/bug.txt"]));
        window.reports("module 'fix' not found");
        // Longer than the watcher waits, and than it takes to scan.
        for round in 1..6 {
            scratch.write("noise.txt", round.to_string());
            std::thread::sleep(std::time::Duration::from_millis(300));
        }
        assert_eq!(window.output(), "tried\n");
        scratch.write("fix.lua", "fixed = true");
        window.sees("fixed", "true");
    }
}

#[test]
#[ignore = "needs Xvfb"]
fn play_after_a_replay_is_saved_and_nothing_earlier_is_lost() {
    let desktop = desktop_with(
        "function draw() if input.pressed('x') then saveLocalData('n', readLocalData('n', 0) + 1) end end",
    );
    let window = desktop.play_with(desktop.command().args(["--record", "run.txt"]));
    window.xdotool("key x");
    window.sees("readLocalData('n')", "1");
    desktop.scratch.edit("main.lua", "+ 1", "+ 10");
    window.reports("reloaded main.lua");
    window.xdotool("key F6");
    window.reports("the replay is over");
    window.xdotool("key x");
    window.sees("readLocalData('n')", "20");
    window.ask("stray = true");
    window.xdotool("key F5");
    window.sees("stray, readLocalData('n')", "nil\t20");
    assert_eq!(window.close(), Some(0));

    let read = |file: &str| fs::read_to_string(desktop.scratch.path(file)).unwrap();
    assert!(read("saves/local.sav").contains("= 20\n") && read("saves/set-aside/1/local.sav").contains("= 1\n"));
    assert_eq!([read("run.1.txt"), read("run.txt")].map(|text| text.matches("down x").count()), [2, 0]);
}

#[test]
#[ignore = "needs Xvfb"]
fn a_player_is_told_in_the_window_that_nothing_can_be_saved() {
    for saver in ["saveLocalData('n', 1)", "function willClose() end"] {
        let source = format!("{saver} function draw() background(0, 0, 255) end");
        let desktop = Desktop::new(Scratch::with(&[("main.lua", &source), ("game.toml", "size = [600, 500]")]));
        desktop.scratch.sconce("ship game --out dist").ok();
        fs::write(desktop.scratch.path("saves"), "not a folder").unwrap();
        let mut command = desktop.scratch.at_home(Command::new(desktop.scratch.path("dist/game")));
        command.envs(desktop.command().get_envs().filter_map(|(name, value)| Some((name, value?))));
        let window = desktop.play_with(command.args(["--save-dir", "saves"]));
        window.shows("the notice", |shot| shot.at(10, 10) == 0xFF && shot.at(560, 480) != 0xFF);
        eventually(|| if window.errors().contains("cannot save") { Ok(()) } else { Err(window.errors()) });
        assert_eq!(window.close(), Some(0));
    }
}
