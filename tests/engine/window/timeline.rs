//! Going back in a real window.

use std::fs;

use super::desktop::{Shot, Window, eventually};
use super::desktop_with;

/// The sky is as green as the walk has been long. Space adds a jump's height to the blue.
const WALK: &str = "local JUMP = 10
walked, height = 0, 0
function draw()
  if input.pressed('space') then height = height + JUMP end
  if input.pressed('right') then walked = walked + 1 saveLocalData('walked', walked) end
  background(0, walked, height)
end";

/// Nothing else is the colour of its playhead.
fn has_bar(shot: &Shot) -> bool {
    (0..shot.width).any(|x| shot.at(x, shot.height - 58) == 0xFFBE5C)
}

fn open_bar(window: &Window) {
    window.xdotool("key shift+F7");
    window.shows("the bar", has_bar);
}

#[test]
#[ignore = "needs Xvfb"]
fn the_bar_scrubs_and_a_marked_stretch_is_shown_again_under_each_save() {
    let desktop = desktop_with(WALK);
    let (game, window) = (&desktop.scratch, desktop.play());
    let sky = |what: &str, color: u32| window.shows(what, |shot| shot.at(5, 5) == color);
    window.xdotool("key Right");
    sky("a step", 0x000100);
    window.xdotool("key space key Right");
    sky("a jump and a step", 0x00020A);

    open_bar(&window);
    window.xdotool("key Home");
    sky("the start", 0x000000);
    window.xdotool("key bracketleft key End");
    sky("the end", 0x00020A);
    window.xdotool("key bracketright");
    sky("the loop's start", 0x000000);
    for (old, new, color) in [("10", "50", 0x000232), ("50", "90", 0x00025A)] {
        game.edit("main.lua", &format!("JUMP = {old}"), &format!("JUMP = {new}"));
        sky("the jump under the new code", color);
    }
    assert!(!game.path("saves/set-aside").exists());

    // The present has its own past, and the new code.
    window.xdotool("key Escape");
    window.shows("the present", |shot| !has_bar(shot) && shot.at(5, 5) == 0x00020A);
    window.sees("JUMP", "90");
    window.xdotool("key space");
    sky("a higher jump", 0x000264);

    open_bar(&window);
    window.xdotool("key Home");
    sky("the start", 0x000000);
    window.xdotool("key Return");
    window.shows("no bar", |shot| !has_bar(shot));
    window.xdotool("key Right");
    sky("another future", 0x000100);
    window.reports("the saves from before going back are kept in");
    assert_eq!(window.close(), Some(0));
    assert_eq!(game.repl().ask("readLocalData('walked')"), "1");
}

#[test]
#[ignore = "needs Xvfb"]
fn an_error_is_kept_as_a_spec_and_gone_back_from_and_closing_in_the_past_loses_nothing() {
    let desktop = desktop_with(&WALK.replace("height + JUMP", "height + JUMPP"));
    let (game, window) = (&desktop.scratch, desktop.play_with(desktop.command().args(["--record", "run.txt"])));
    for walked in ["1", "2"] {
        window.xdotool("key Right");
        window.sees("walked", walked);
    }
    window.xdotool("key space");
    window.reports("JUMPP");
    window.xdotool("key shift+F6");
    window.reports("kept spec/run_1_spec.lua, which fails until this is mended: main.lua:4");
    open_bar(&window);
    window.xdotool("key Left");
    window.shows("the frame before the error", |shot| shot.at(5, 5) == 0x000200);
    window.xdotool("key g");
    eventually(|| fs::metadata(game.path("saves/screenshots/001.gif")).map_err(|error| error.to_string()));
    window.ask(":rewind 100000");
    window.sees("walked", "0");
    assert!(fs::read_to_string(game.path("run.txt")).unwrap().contains("down space"));
    window.close();

    assert_eq!(game.repl().ask("readLocalData('walked')"), "2");
    game.test(&[]).fails(1, &["JUMPP"]);
    game.edit("main.lua", "JUMPP", "JUMP");
    game.test(&[]).ok();
}

#[test]
#[ignore = "needs Xvfb"]
fn the_terminal_goes_back_plays_forward_and_profiles() {
    let desktop =
        desktop_with("n = 0\nfunction slow() for i = 1, 300000 do end end\nfunction draw() n = n + 1 slow() end");
    let window = desktop.play_with(desktop.command().args(["--profile", "run.json"]));
    let ask = |lines: &[&str]| lines.iter().map(|line| window.ask(line)).collect::<String>();
    assert_eq!(ask(&[":step 100", "base = n", ":step 50", ":rewind 30", "n - base"]), "20");
    desktop.scratch.edit("main.lua", "n + 1", "n + 2");
    assert_eq!(ask(&[":forward 10", "n - base"]), "40");
    assert_eq!(ask(&[":step 1", ":forward 5", "n - base"]), "42");
    let profile = window.ask(":profile 50");
    assert!(
        profile.lines().nth(2).is_some_and(|line| line.contains("slow") && line.ends_with("main.lua:2")),
        "{profile}"
    );
    assert_eq!(window.close(), Some(0));
    assert!(fs::read_to_string(desktop.scratch.path("run.json")).unwrap().contains("(rasterising)"));
}
