//! Aseprite's files, GIF, BMP and WebP in a shipped game.

use super::*;
use crate::art::aseprite;
use crate::support::repository;

#[test]
fn a_game_of_one_file_ships_the_art_that_it_names_and_plays_it() {
    let source = "print(animation.load(asset.hero):slice('hit').x, spriteSize('flag'), animation.load('light').index,
        readImage(asset.lamp).width, animation.load(asset.art.array):frame().width)";
    let game = Scratch::with(&[("solo.lua", source)]);
    let asset = |name: &str| fs::read(repository("tests/api/assets/animation").join(name)).unwrap();
    for name in ["flag.bmp", "light.gif", "lamp.webp"] {
        game.write(name, asset(name));
    }
    game.write("art/array.json", asset("array.json"));
    game.edit("art/array.json", "blink.png", "art/blink.png");
    game.write("art/blink.png", asset("blink.png"));
    for name in ["hero.aseprite", "draft.aseprite"] {
        game.write(name, aseprite(&[[9, 9, 9]], 1));
    }
    ship_with(&game, &["game/solo.lua", "--out", "out"]).ok();
    let mut files = packed(&game.path("out"));
    files.sort();
    let expected = [
        "art/array.json",
        "art/blink.png",
        "flag.bmp",
        "hero.aseprite",
        "lamp.webp",
        "light.gif",
        "solo.game.toml",
        "solo.lua",
    ];
    assert_eq!(files, expected);
    assert_eq!(play(&game, "out/solo", &[]).ok().trim(), "1\t1\t1\t2\t8");
}

#[test]
fn damaged_art_stops_it_if_the_code_names_it() {
    let game = Scratch::main("function later()\nsprite(asset.hero)\nanimation.load(asset.light)\nend");
    let gif = fs::read(repository("tests/api/assets/animation/light.gif")).unwrap();
    game.write("hero.aseprite", &aseprite(&[[9, 9, 9]], 0)[..200]);
    // Its first frame is whole.
    game.write("light.gif", &gif[..gif.len() - 9]);
    game.write("draft.webp", "RIFF");
    let messages = ["main.lua:2: hero.aseprite: the file is cut short", "main.lua:3: light.gif", "warning: draft.webp"];
    ship(&game).fails(1, &messages);
}

#[test]
fn an_icon_may_be_an_aseprite_file() {
    let game = Scratch::with(&[("main.lua", ""), ("game.toml", "icon = 'icon.aseprite'")]);
    game.write("icon.aseprite", aseprite(&[[9, 9, 9]], 0));
    ship(&game).ok();
    assert!(packed(&game.path("out")).contains(&"icon.aseprite".to_owned()));
}
