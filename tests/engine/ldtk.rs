//! LDtk's projects, and Tiled's worlds and projects, as files that are saved while a game runs.

use std::fs;

use crate::support::Scratch;

fn game_with(source: &str) -> Scratch {
    let scratch = Scratch::copy_of("tests/api/assets/ldtk");
    scratch.write("main.lua", source);
    scratch
}

#[test]
fn a_saved_level_changes_in_place_and_keeps_what_the_game_did() {
    let scratch = game_with("function setup() map = tilemap.load('world.ldtk'); hero = map:object('Hero') end");
    let mut repl = scratch.repl();
    repl.ask("ground = map:layer('Ground'); ground:set(1, 1, 0); map:setSolid('ladder')");
    scratch.edit("world.ldtk", "1,1,3,3]", "1,2,3,3]");
    scratch.edit("world.ldtk", r#""Int", "__value": 3"#, r#""Int", "__value": 9"#);
    scratch.edit("world.ldtk", r#""__identifier": "Ground""#, r#""__identifier": "Floor""#);
    repl.ask(":reload");
    assert_eq!(repl.ask("ground.name, ground:get(1, 1), ground:get(2, 1), map:isSolid(2, 1)"), "Floor\t0\t2\ttrue");
    assert_eq!(repl.ask("hero.properties.lives"), "9");
}

#[test]
fn a_level_that_play_walked_into_stays_and_follows_its_own_file() {
    let scratch = game_with(
        "function enter(name) map = tilemap.load('world.ldtk', name); ground = map:layer('Ground') end
        function setup() enter('Cave') end",
    );
    let mut repl = scratch.repl();
    repl.ask("enter('Hall')");
    repl.ask(":step");
    scratch.edit("world/Hall.ldtkl", "3,3,3,3,3", "1,3,3,3,3");
    scratch.edit("world.ldtk", "1,1,3,3]", "2,2,2,2]");
    scratch.edit("world.ldtk", r#""identifier": "Hall""#, r#""identifier": "Lobby""#);
    repl.ask(":reload");
    assert_eq!(repl.ask("map.level.name, map:get(1, 1), ground:get(2, 1)"), "Lobby\t1\t3");
}

#[test]
fn removing_or_breaking_one_level_leaves_the_others_to_change() {
    let scratch = game_with("");
    let mut repl = scratch.repl();
    repl.ask(
        "cellar, sky, cave = tilemap.load('world', 'Cellar'), tilemap.load('world', 'Sky'), tilemap.load(asset.world)",
    );
    scratch.edit("world.ldtk", r#""Cellar", "iid": "cellar""#, r#""Attic", "iid": "attic""#);
    scratch.edit("world.ldtk", r#""layerDefUid": 6"#, r#""layerDefUid": 66"#);
    scratch.edit("world.ldtk", "1,1,3,3]", "2,2,2,2]");
    let said = repl.ask(":reload") + &repl.errors();
    assert!(said.contains("level \"Sky\"") && !said.contains("Cellar"), "{said}");
    assert_eq!(repl.ask("cellar.level.name, cave:get(1, 1)"), "Cellar\t2");
}

#[test]
fn a_broken_save_leaves_the_level_as_it_was() {
    let scratch = game_with("function setup() map = tilemap.load('world.ldtk', 'Hall') end");
    let mut repl = scratch.repl();
    scratch.edit("world/Hall.ldtkl", "3,3,3,3,3", "1,,");
    let said = repl.ask(":reload") + &repl.errors();
    assert!(said.contains("level \"Hall\": world/Hall.ldtkl: it is not valid JSON"), "{said}");
    assert_eq!(repl.ask("map:get(1, 1)"), "3");
    scratch.edit("world/Hall.ldtkl", "1,,", "1,1,1,1,1");
    repl.ask(":reload");
    assert_eq!(repl.ask("map:get(1, 1)"), "1");
}

#[test]
fn a_project_reads_the_same_as_windows_saves_it() {
    let scratch = game_with("function setup() map = tilemap.load('world.ldtk') end");
    let text = fs::read_to_string(scratch.game().join("world.ldtk")).unwrap();
    scratch
        .write("world.ldtk", format!("\u{feff}{}", text.replace('\n', "\r\n").replace("tiles.png", ".\\\\tiles.png")));
    assert_eq!(scratch.repl().ask("map.properties.title, map:layer('Decor'):get(1, 3)"), "Café\t3");
}

#[test]
fn a_tiled_world_follows_its_file_its_maps_and_its_folder() {
    let scratch = Scratch::copy_of("tests/api/assets/tiled");
    let source = "function setup() levels = tilemap.levels('world/land.world'); map = tilemap.load('world/land.world', 'field_1_1') end";
    scratch.write("main.lua", source);
    let mut repl = scratch.repl();
    scratch.edit("world/land.world", "\"offsetX\": 0", "\"offsetX\": 100");
    scratch.edit("world/field_1_1.tmx", "1_1", "meadow");
    repl.ask(":reload");
    assert_eq!(repl.ask("map.level.x, levels[4].x, map.class"), "116\t116\tmeadow");
    fs::copy(scratch.game().join("world/field_0_0.tmx"), scratch.game().join("world/field_2_1.tmx")).unwrap();
    repl.ask(":reload");
    assert_eq!(repl.ask("#levels, map.level.neighbors[3].name"), "5\tfield_2_1");
}

#[test]
fn a_map_follows_the_classes_of_its_tiled_project() {
    let scratch = Scratch::copy_of("tests/api/assets/tiled");
    scratch.write("main.lua", "");
    let mut repl = scratch.repl();
    repl.ask("map = tilemap.load('classes/rooms/room.tmj')");
    scratch.edit("classes/game.tiled-project", "\"length\": 5", "\"length\": 6");
    repl.ask(":reload");
    assert_eq!(repl.ask("map.properties.lamp.wick.length"), "6");
}
