//! Worlds of maps, which ship with every level and all that those need.

use super::*;

#[test]
fn an_ldtk_project_ships_with_its_levels_but_not_its_backups() {
    let game = Scratch::copy_of("tests/api/assets/ldtk");
    game.write("main.lua", "local map = tilemap.load(asset .. 'world.ldtk') print(tilemap.load('world.ldtk', map.level.neighbors[1].name).width)");
    game.write("world/backups/2024/world.ldtk", "{}");
    ship(&game).ok();
    assert!(!packed(&game.path("out")).iter().any(|file| file.contains("backups")));
    assert_eq!(play(&game, "out/game", &[]).ok().trim(), "5");
}

#[test]
fn a_fault_in_any_level_stops_it() {
    let game = Scratch::copy_of("tests/api/assets/ldtk");
    game.write("main.lua", "tilemap.load(asset .. 'world.ldtk')");
    game.write("game.toml", "exclude = ['*.ldtkl']");
    ship(&game).fails(1, &["main.lua:1: world.ldtk: 'world/Hall.ldtkl' is used"]);
    game.write("game.toml", "");
    game.edit("world.ldtk", "\"bgRelPath\": \"tiles.png\"", "\"bgRelPath\": \"Tiles.png\"");
    ship(&game).fails(1, &["main.lua:1: world.ldtk: level \"Sky\": its background", "Letter case"]);
}

#[test]
fn a_game_of_one_file_takes_the_maps_of_its_world_and_their_tiled_project() {
    let game = Scratch::copy_of("tests/api/assets/tiled");
    game.write("rooms.world", r#"{ "maps": [{ "fileName": "classes/rooms/room.tmj" }] }"#);
    let source = "print(#tilemap.levels('world/land.world'), tilemap.load('rooms.world').properties.lamp.glow.b == 48)";
    game.write("one.lua", source);
    ship_with(&game, &["game/one.lua", "--out", "out"]).ok();
    assert!(!packed(&game.path("out")).contains(&"objects.tmx".to_owned()));
    assert_eq!(play(&game, "out/one", &[]).ok().trim(), "4\ttrue");
}
