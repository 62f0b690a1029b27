//! Real keys and clicks, and who gets them.

use super::desktop_with;

/// Keeps what it is given in `seen`.
const LISTENER: &str = "
    seen, typed, clicks = {}, '', {}
    function draw()
      background(0, 0, 255)
      for _, key in ipairs { 'w', 'z', 'x', 'escape', 'f2', 'f9', 'mouse1' } do
        if input.pressed(key) then seen[#seen + 1] = key end
      end
      typed = typed .. input.text()
    end
    function touched(touch)
      if touch.state == BEGAN then clicks[#clicks + 1] = math.floor(touch.x) .. ',' .. math.floor(touch.y) end
    end";
const SEEN: &str = "table.concat(seen, ' ')";

#[test]
#[ignore = "needs Xvfb"]
fn an_azerty_keyboard_moves_by_position_and_types_by_character() {
    let desktop = desktop_with(LISTENER);
    // The server makes its test keyboard on first use, with the default layout.
    desktop.xdotool("key shift");
    desktop.tool("setxkbmap", &["fr"]);
    let window = desktop.play();
    // These are the key codes of W and 2 on a US keyboard.
    window.xdotool("key 25 11");
    window.sees("typed", "zé");
    window.sees(SEEN, "w");
}

#[test]
#[ignore = "needs Xvfb"]
fn nothing_is_held_once_the_focus_is_lost() {
    let desktop = desktop_with(LISTENER);
    let window = desktop.play();
    window.xdotool("keydown w");
    window.sees("input.down('w')", "true");
    window.xdotool("windowminimize %");
    window.sees("input.down('w'), input.focused()", "false\tfalse");
    window.xdotool("keyup w windowactivate --sync %");
    window.sees("input.focused()", "true");
    window.ask("function draw() background(255, 0, 0) end");
    window.shows("new frames after being minimised", |shot| shot.at(300, 250) == 0xFF0000);
}

#[test]
#[ignore = "needs Xvfb"]
fn corner_clicks_hit_corner_pixels_at_every_display_scaling() {
    let desktop = desktop_with(LISTENER);
    for (scaling, width) in [("1", 600), ("1.25", 750), ("1.5", 900), ("2", 998)] {
        let window = desktop.play_with(desktop.command().env("WINIT_X11_SCALE_FACTOR", scaling));
        let shot =
            window.shows("the picture from corner to corner", |shot| shot.pixels.iter().all(|pixel| *pixel == 0xFF));
        assert_eq!(shot.width, width, "at {scaling}");
        window.click(0, 0);
        window.click(shot.width - 1, shot.height - 1);
        window.sees("table.concat(clicks, ' ')", "0,499 599,0");
        assert_eq!(window.close(), Some(0));
    }
}

#[test]
#[ignore = "needs Xvfb"]
fn the_wheel_turns_up_and_right() {
    let desktop = desktop_with("x, y = 0, 0 function draw() local dx, dy = input.wheel() x, y = x + dx, y + dy end");
    let window = desktop.play();
    window.xdotool("mousemove --window % 300 250 click 4 click 7");
    window.sees("x > 0 and y > 0", "true");
}

#[test]
#[ignore = "needs Xvfb"]
fn the_console_keeps_its_keys_and_stays_out_of_the_games_pixels() {
    let desktop = desktop_with(&format!("treasure = {{ gold = 1 }} {LISTENER}"));
    let window = desktop.play();
    window.xdotool("keydown w");
    window.sees("input.down('w')", "true");
    window.xdotool("key F2");
    window.sees("input.down('w')", "false");
    window.xdotool("keyup w key ctrl+u");
    window.ask("typed = ''");
    window.shows("the console", |shot| shot.at(300, 100) == 0xFF && shot.at(590, 400) != 0xFF);
    window.ask(":screenshot frame.png");
    assert!(super::png_pixels(&desktop.scratch, "frame.png").iter().all(|pixel| *pixel == 0xFF));

    desktop.type_text("x = (x or 0) + 1");
    window.xdotool("key Return Up Return");
    window.sees("x", "2");
    window.click(300, 450);
    window.xdotool("key Escape F9");
    window.sees(SEEN, "w f9");
    window.sees("typed", "");
}

#[test]
#[ignore = "needs Xvfb"]
fn the_panel_changes_parameters_and_a_recording_has_the_changes() {
    let desktop = desktop_with(&format!(
        "parameter.integer('Level', 0, 10, 0, function(level) print('level', level) end)
         parameter.action('Go', function(name) print(name, Level) end) {LISTENER}"
    ));
    let window = desktop.play_with(desktop.command().args(["--record", "run.txt"]));
    window.shows("the panel", |shot| shot.at(100, 20) != 0xFF && shot.at(400, 20) == 0xFF);
    window.click(130, 70);
    window.sees("Level", "5");
    window.click(130, 95);
    window.click(400, 300);
    window.sees("table.concat(clicks, ' ')", "400,199");
    window.xdotool("key F4");
    window.shows("no panel", |shot| shot.at(100, 20) == 0xFF);
    assert_eq!(window.close(), Some(0));

    let replay =
        crate::support::Finished::of(desktop.scratch.command("run").args(["--headless", "--replay", "run.txt"]));
    assert_eq!(replay.ok(), "level\t0\nlevel\t5\nGo\t5\n");
}
