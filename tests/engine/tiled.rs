//! Maps and animations as files: reloading them, their encodings and limits, and Tiled's own examples.

use std::fs;
use std::io::Read;
use std::path::Path;
use std::process::Command;

use crate::support::{Finished, Repl, Scratch, copy_folder, repository};

/// A game whose folder holds the test maps, and which loads one as `map`.
fn game_with(file: &str) -> Scratch {
    let scratch = Scratch::copy_of("tests/api/assets/tiled");
    scratch.write("main.lua", format!("function setup() map = tilemap.load(asset .. {file:?}) end"));
    scratch
}

/// The colour that the map has at a pixel, from (1, 1).
fn pixel(repl: &mut Repl, x: u32, y: u32) -> String {
    repl.ask("canvas = image(128, 128); setContext(canvas); map:draw(); setContext()");
    repl.ask(&format!("canvas:get({x}, {y})")).replace('\t', " ")
}

fn paint(scratch: &Scratch, file: &str, [width, height]: [u32; 2], color: [u8; 4]) {
    image::RgbaImage::from_pixel(width, height, image::Rgba(color)).save(scratch.game().join(file)).unwrap();
}

#[test]
fn a_saved_map_changes_in_place_and_keeps_what_the_game_did() {
    let scratch = game_with("encodings/csv.tmx");
    let mut repl = scratch.repl();
    repl.ask("ground, mine = map:layer('ground'), map:addLayer('mine'); mine:set(1, 1, 4); map:setSolid(5)");
    repl.ask("ground:set(1, 2, 0); ground:set(2, 2, 0); ground:setTint(1, 1, 9, 9, 9); ground.opacity = 0.5");
    scratch.edit("encodings/csv.tmx", "1,2,3,", "1,6,6,");
    let below = r#"<objectgroup id="7" name="new"><object id="1" name="key" x="2" y="4"/></objectgroup><layer id="1" name="floor""#;
    scratch.edit("encodings/csv.tmx", r#"<layer id="1" name="ground""#, below);
    repl.ask(":reload");
    assert_eq!(repl.ask("ground:get(1, 2), ground:get(2, 2), ground:get(3, 2)"), "0\t6\t6");
    assert_eq!(repl.ask("ground.name, ground.opacity, ground:getTint(1, 1).r == 9"), "floor\t0.5\ttrue");
    assert_eq!(repl.ask("mine:get(1, 1), map:isSolid(2, 1), map:object('key').y"), "4\ttrue\t12.0");

    // The game's change outlives a second save too.
    scratch.edit("encodings/csv.tmx", "1,6,6,", "1,6,2,");
    repl.ask(":reload");
    assert_eq!(repl.ask("map:get(1, 2), map:get(3, 2)"), "0\t2");
}

#[test]
fn a_broken_save_leaves_the_map_as_it_was() {
    let scratch = game_with("encodings/csv.tmx");
    let mut repl = scratch.repl();
    scratch.edit("encodings/csv.tmx", "1,2,3,", "2,");
    let said = repl.ask(":reload") + &repl.errors();
    assert!(said.contains("csv.tmx: layer \"ground\": it has 4 cells"), "{said}");
    assert_eq!(repl.ask("map:get(1, 2)"), "1");
    scratch.edit("encodings/csv.tmx", "\n2,", "\n2,2,2,");
    repl.ask(":reload");
    assert_eq!(repl.ask("map:get(1, 2)"), "2");
}

#[test]
fn a_layer_that_was_removed_says_so() {
    let scratch = game_with("encodings/csv.tmx");
    let mut repl = scratch.repl();
    repl.ask("ground = map:layer(1)");
    scratch.edit("encodings/csv.tmx", "<layer id=\"1\"", "<layer id=\"2\"");
    repl.ask(":reload");
    assert!(repl.ask("pcall(ground.draw, ground)").contains("the layer has been removed"));
}

#[test]
fn a_map_follows_its_tileset_its_template_and_its_image() {
    let scratch = game_with("objects.tmx");
    let mut repl = scratch.repl();
    assert_eq!(pixel(&mut repl, 1, 1), "220 60 50 255");
    scratch.edit("parts/letters.tsx", "thud", "clang");
    scratch.edit("parts/crate.tx", "gold", "silver");
    repl.ask(":reload");
    assert_eq!(repl.ask("map:tileInfo(6).properties.sound, map:object('crate').properties.loot"), "clang\tsilver");
    paint(&scratch, "parts/letters.png", [30, 20], [1, 2, 3, 255]);
    repl.ask(":reload");
    assert_eq!(pixel(&mut repl, 1, 1), "1 2 3 255");
}

#[test]
fn a_map_of_a_sheet_gains_the_cells_that_its_image_does() {
    let scratch = Scratch::main("function setup() map = tilemap(2, 2, spritesheet(asset .. 'sheet.png', 8, 8)) end");
    paint(&scratch, "sheet.png", [8, 8], [9, 9, 9, 255]);
    let mut repl = scratch.repl();
    paint(&scratch, "sheet.png", [16, 8], [1, 2, 3, 255]);
    repl.ask(":reload");
    repl.ask("map:fill(2)");
    assert_eq!(pixel(&mut repl, 1, 1), "1 2 3 255");
}

#[test]
fn an_animation_follows_its_file() {
    let scratch = Scratch::copy_of("tests/api/assets/animation");
    scratch.write("main.lua", "function setup() blink = animation.load(asset .. 'hash.json'); blink:update(0.15) end");
    let mut repl = scratch.repl();
    assert_eq!(repl.ask("blink.index"), "2");
    scratch.edit("hash.json", "\"duration\": 100", "\"duration\": 500");
    repl.ask(":reload");
    repl.ask("blink:update(0)");
    assert_eq!(repl.ask("blink.index"), "1");
}

#[test]
fn a_map_reads_the_same_in_any_text_encoding() {
    for file in ["objects.tmx", "objects.tmj"] {
        let scratch = game_with(file);
        let text = fs::read_to_string(scratch.game().join(file)).unwrap().replace("\\u00e9", "é");
        let utf16 = format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect();
        let windows = format!("\u{feff}{}", text.replace('\n', "\r\n")).into_bytes();
        for bytes in [utf16, windows] {
            scratch.write(file, bytes);
            let answer = scratch.repl().ask("map.properties.title, map.properties.story == 'one\\ntwo', map:get(2, 1)");
            assert_eq!(answer, "Café\ttrue\t7", "{file}");
        }
    }
}

#[test]
fn a_reference_that_leaves_the_game_says_what_to_move() {
    let scratch = game_with("objects.tmx");
    fs::copy(repository("tests/api/assets/tiled/parts/props.tsx"), scratch.path("props.tsx")).unwrap();
    scratch.edit("objects.tmx", "parts/props.tsx", "../props.tsx");
    scratch.run(1).fails(1, &["main.lua:1", "objects.tmx", "outside the game's folder: move props.tsx"]);
}

#[test]
fn maps_count_against_the_memory_limit() {
    let source = "local sheet, maps = spritesheet(image(8, 8), 8, 8), {}
        for _ = 1, 40 do tilemap(1000, 1000, sheet) end
        print('dropped maps are freed')
        for index = 1, 40 do maps[index] = tilemap(1000, 1000, sheet) end";
    let scratch = Scratch::with(&[("main.lua", source), ("game.toml", "memory_mb = 64")]);
    scratch.run(1).fails(1, &["dropped maps are freed", "main.lua:4", "out of memory"]);
}

#[test]
fn the_platformer_passes_its_spec() {
    assert!(Scratch::copy_of("examples/platformer").test(&[]).ok().contains(" passed, 0 failed"));
}

/// Each of Tiled's examples, and the share of its pixels that may differ from Tiled's by more than rounding. Only turned
/// tiles do, where a pixel's centre falls on the border between two texels.
const EXAMPLES: &[(&str, f64)] = &[
    ("desert.tmx", 0.0),
    ("hexagonal-mini.tmx", 0.0),
    ("isometric_grass_and_water.tmx", 0.0),
    ("isometric_staggered_grass_and_water.tmx", 0.0),
    ("orthogonal-outside.tmx", 0.0),
    ("perspective_walls.tmx", 0.0),
    ("rpg/island.tmx", 0.0),
    ("sewers.tmx", 0.0),
    ("sewer_automap/sewers.tmx", 0.0),
    ("test_hexagonal_tile_60x60x30.tmx", 0.00001),
    ("sticker-knight/map/sandbox.tmx", 0.0001),
    ("sticker-knight/map/sandbox2.tmx", 0.0),
];

#[test]
#[ignore = "needs Debian's tiled package"]
fn tileds_examples_look_as_tiled_draws_them() {
    let scratch = Scratch::with(&[]);
    copy_folder(Path::new("/usr/share/doc/tiled/examples"), &scratch.game());
    unzip(&scratch, "sticker-knight/map/objs.tsx");
    let mut failures = Vec::new();
    for &(file, allowed) in EXAMPLES {
        unzip(&scratch, file);
        hide_outlines(&scratch, file);
        // Older versions of tmxrasterizer cannot read templates.
        run_tiled(&scratch, "tiled", &["--export-map", "--detach-templates", file, "detached.tmx"]);
        run_tiled(&scratch, "tmxrasterizer", &["--no-smoothing", "detached.tmx", "../theirs.png"]);
        let theirs = image::open(scratch.path("theirs.png")).unwrap().into_rgba8();

        scratch
            .write("main.lua", format!("function draw() background(0) noSmooth() tilemap.load({file:?}):draw() end"));
        let size = format!("{}x{}", theirs.width(), theirs.height());
        let flags = ["--headless", "--frames", "1", "--size", &size, "--screenshot", "ours.png"];
        Finished::of(scratch.command("run").args(flags)).ok();
        let ours = image::open(scratch.path("ours.png")).unwrap().into_rgba8();

        let gap = |(ours, theirs): (&image::Rgba<u8>, &image::Rgba<u8>)| {
            let over_black = |channel: usize| ((u32::from(theirs[channel]) * u32::from(theirs[3]) + 127) / 255) as u8;
            (0..3).map(|channel| ours[channel].abs_diff(over_black(channel))).max().unwrap()
        };
        let gaps: Vec<u8> = ours.pixels().zip(theirs.pixels()).map(gap).collect();
        let over = |limit: u8| gaps.iter().filter(|&&gap| gap > limit).count();
        println!("{file} ({size}): {} pixels differ, {} by over 3", over(0), over(3));
        if over(3) as f64 > allowed * gaps.len() as f64 {
            failures.push(file);
        }
    }
    assert_eq!(failures, [""; 0]);
}

fn run_tiled(scratch: &Scratch, program: &str, arguments: &[&str]) {
    let mut command = Command::new(program);
    command.env("QT_QPA_PLATFORM", "offscreen").env("XDG_CONFIG_HOME", scratch.path("config"));
    Finished::of(command.current_dir(scratch.game()).args(arguments)).ok();
}

/// Debian compresses the larger files.
fn unzip(scratch: &Scratch, file: &str) {
    if let Ok(packed) = fs::File::open(scratch.game().join(format!("{file}.gz"))) {
        let mut bytes = Vec::new();
        flate2::read::GzDecoder::new(packed).read_to_end(&mut bytes).unwrap();
        scratch.write(file, bytes);
    }
}

/// Tiled draws the editor's outlines for objects that show no tile, which a game does not.
fn hide_outlines(scratch: &Scratch, file: &str) {
    let hide = |line: &str| match ["gid=", "template=", "visible="].iter().any(|word| line.contains(word)) {
        true => line.to_owned(),
        false => line.replace("<object ", "<object visible=\"0\" "),
    };
    let text = fs::read_to_string(scratch.game().join(file)).unwrap();
    scratch.write(file, text.lines().map(hide).collect::<Vec<_>>().join("\n"));
}
