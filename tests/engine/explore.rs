//! `sconce test --explore`.

use std::fs;

use crate::support::Scratch;

/// Chance alone would need some 400,000 presses to open it.
const SAFE: &str = "input.bind('open', 'return')
local stage, keys = 0, { 'a', 'b', 'c', 'd', 'e', 'f', 'g', 'h' }
function draw()
  for _, key in ipairs(keys) do
    if input.pressed(key) then
      if stage == 0 and key == 'c' then
        stage = 1
      elseif stage == 1 and key == 'a' then
        stage = 2
      elseif stage == 2 and key == 'f' then
        stage = 3
      elseif stage == 3 and key == 'e' then
        stage = 4
      elseif stage == 4 and key == 'h' then
        stage = 5
      else
        stage = 0
      end
    end
  end
  if input.pressed('open') then assert(stage < 5, 'robbed') end
end
function touched(touch) assert(touch.x < 900, 'too far right') end";

#[test]
fn each_error_is_reported_once_with_a_short_recording_that_a_spec_can_play() {
    let game = Scratch::main(SAFE);
    let found = ["FAIL main.lua:21: robbed", "FAIL main.lua:23: too far right", "2 errors in 200000 frames"];
    let report = game.test(&["--explore", "200000"]).fails(1, &found).out;
    assert_eq!(report.matches("FAIL").count(), 2);
    let recording = fs::read_to_string(game.game().join("spec/recordings/main_21.txt")).unwrap();
    let pressed: Vec<&str> = recording.lines().filter_map(|line| Some(line.split_once(" down ")?.1)).collect();
    assert_eq!(pressed, ["c", "a", "f", "e", "h", "return"], "{recording}");

    let call = report.lines().find_map(|line| line.split_once("main_21.txt. In a spec: ")).unwrap().1;
    game.write("spec/safe_spec.lua", format!("_:test('holds', function() {call} end)"));
    game.test(&[]).fails(1, &["robbed"]);
    game.edit("main.lua", "stage < 5", "true");
    game.test(&[]).ok();
}

#[test]
fn a_sound_game_passes_and_nothing_is_printed_or_saved() {
    let game = Scratch::main(
        "function draw() print('noise') saveLocalData('n', 1)
          if input.pressed('q') then viewer.close() elseif input.pressed('r') then viewer.restart() end
        end",
    );
    assert!(game.test(&["--explore", "3000"]).ok().starts_with("0 errors in 3000 frames, which reached 3 lines, in "));
    assert!(!game.path("saves").exists() && !game.game().join("spec").exists());
    game.write("main.lua", "function setup() error('at once') end");
    game.test(&["--explore", "10"]).fails(1, &["main.lua:1: at once"]);
}

#[test]
fn typed_words_the_mouse_and_sticks_are_tried_where_a_game_reads_them() {
    let game = Scratch::main(
        "showKeyboard() function keyboard(key) typed = (typed or '') .. key assert(not typed:find('xyzzy'), 'magic') end
        function draw()
          assert(input.mouse() > 100, 'left edge')
          assert(input.stick() < 0.9, 'full tilt')
          assert(not input.down('pad_b', 2), 'second player')
        end",
    );
    game.test(&["--explore", "20000"]).fails(1, &["magic", "left edge", "full tilt", "second player"]);
}
