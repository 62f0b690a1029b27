//! Art files that are saved while the game runs, and the small parts of Codea's drawing.

use crate::support::Scratch;

/// An Aseprite file of 2x2 pixels, with a frame of 100 ms in each colour and one slice, this far from the left.
pub fn aseprite(colors: &[[u8; 3]], slice_x: u8) -> Vec<u8> {
    let block = |parts: &[&[u8]]| [&(parts.concat().len() as u32 + 4).to_le_bytes()[..], &parts.concat()].concat();
    let layer = block(&[b"\x04\x20\x01", &[0; 11], &[255, 0, 0, 0, 1, 0, b'a']]);
    let key = [0, slice_x.into(), 0, 1, 1].map(u32::to_le_bytes).concat();
    let slice = block(&[b"\x22\x20\x01", &[0; 11], b"\x03\0hit", &key]);
    let frames = colors.iter().enumerate().map(|(index, &[r, g, b])| {
        let cel = block(&[b"\x05\x20", &[0; 6], &[255], &[0; 9], &[2, 0, 2, 0], &[r, g, b, 255].repeat(4)]);
        let chunks = &[&layer[..], &slice, &cel][if index == 0 { 0 } else { 2 }..];
        block(&[&[0xFA, 0xF1, chunks.len() as u8, 0, 100, 0], &[0; 6], &chunks.concat()])
    });
    let header = [0xE0, 0xA5, colors.len() as u8, 0, 2, 0, 2, 0, 32, 0, 1];
    block(&[&header, &[0; 113], &frames.flatten().collect::<Vec<_>>()])
}

#[test]
fn sprites_maps_and_playing_animations_follow_a_saved_aseprite_file() {
    let game = Scratch::main(
        "function setup()
           hero, map = animation.load(asset.hero), tilemap(1, 1, spritesheet(asset.hero, 2, 2))
           map:fill(1)
           hit = hero:slice('hit')
         end
         local function red(draw)
           local canvas = image(1, 1)
           setContext(canvas) draw() setContext()
           return (canvas:get(1, 1))
         end
         function seen()
           return table.concat({
             red(function() sprite(asset.hero) end), red(function() map:draw() end),
             red(function() hero:draw(0, 0) end), red(function() late:draw(0, 0) end),
             red(function() sprite(hit.sprite, 0.5, 0.5) end), hit.x, hero:slice('hit').x,
           }, ' ')
         end",
    );
    game.write("hero.aseprite", aseprite(&[[1, 0, 0], [2, 0, 0]], 0));
    let mut repl = game.repl();
    repl.ask("hero:update(0.15) late = animation.load(asset.hero, { layer = 'a' })");
    assert_eq!(repl.ask("seen()"), "1 1 2 1 1 0 0");

    let longer = aseprite(&[[3, 0, 0], [4, 0, 0], [5, 0, 0]], 1);
    game.write("hero.aseprite", &longer);
    repl.ask(":reload");
    assert_eq!(repl.ask("seen()"), "3 3 4 3 3 1 1");
    repl.ask("hero:update(0.1)");
    assert_eq!(repl.ask("seen()"), "3 3 5 3 3 1 1");

    game.write("hero.aseprite", &longer[..200]);
    let said = repl.ask(":reload") + &repl.errors();
    assert!(said.contains("hero.aseprite") && said.contains("cut short"), "{said}");
    assert_eq!(repl.ask("seen()"), "3 3 5 3 3 1 1");

    game.write("hero.aseprite", aseprite(&[[6, 0, 0]], 0));
    repl.ask(":reload");
    assert_eq!(repl.ask("seen()"), "6 6 6 6 6 0 0");
}

fn codea_prints(source: &str) -> String {
    Scratch::with(&[("Main.lua", source)]).run(1).ok().trim().replace('\t', " ")
}

#[test]
fn in_codea_an_image_may_be_empty() {
    let source = "local empty = image(0, 5)
        setContext(empty) background(255) setContext()
        empty:set(1, 1, 255, 0, 0)
        background(0, 0, 9) sprite(empty, 0, 0, 9, 9)
        print(empty.width, empty.height, empty:copy().width, spriteSize(empty), (pcall(empty.get, empty, 1, 1)))
        print(viewer.snapshot():get(1, 1))";
    assert_eq!(codea_prints(source), "0 5 0 0 false\n0 0 9 255");
}

#[test]
fn codeas_small_names_are_there_unless_the_project_has_its_own() {
    let source =
        "blendEquation(MAX, ADD) print(blendEquation() == EQUATION_MAX, isRecording(), viewer.paused, rsqrt(4))
        for name, key in pairs(asset.all) do print(name, key == asset.all[1], #asset.all) end";
    assert_eq!(codea_prints(source), "true false false 0.5\nMain.lua true 1");
    assert_eq!(
        codea_prints("MAX = MAX or 3 if not isRecording then isRecording = 1 end print(MAX, isRecording)"),
        "3 1"
    );
}

#[test]
fn in_codea_a_projection_outlasts_the_image_that_it_was_chosen_in() {
    let source = "setContext(image(8, 8)) ortho(0, 2, 0, 2) setContext()
        fill(255) rect(0, 0, 1, 1)
        local screen = viewer.snapshot()
        print((screen:get(WIDTH // 2 - 2, 9)), (screen:get(WIDTH // 2 + 2, 9)))";
    assert_eq!(codea_prints(source), "255 0");
}
