//! `ship` packs no secret, and names what it is unsure of.

use std::fs;

use super::{packed, play, png, ship, ship_with};
use crate::support::Scratch;

#[test]
fn what_git_ignores_ships_only_if_it_is_used_or_included() {
    let source = "print(readText(asset .. 'built/level.txt'), require 'made', #asset.art[1].name)
        saveText('local.txt', 'upload_key') if nil then readText(asset .. 'up' .. 1) readText('packs/' .. 1) end";
    let game = Scratch::with(&[
        ("main.lua", source),
        ("game.toml", "include = ['extra/wanted.*']"),
        ("../.gitignore", "*.pem"),
        (
            ".gitignore",
            "\u{feff}upload_key\r\nbuilt/\r\npacks\r\n/made.lua\r\nsecrets.lua\r\nextra\r\n*.txt\r\n!notes.txt",
        ),
        ("art/.gitignore", "*.psd"),
        ("built/level.txt", "cave"),
        ("made.lua", "return 'made'"),
    ]);
    let others = "upload_key a.pem built/other.txt secrets.lua local.txt notes.txt art/a.psd art/b.dat extra/wanted.bin extra/key packs/1";
    others.split(' ').for_each(|file| game.write(file, ""));
    let shipped =
        ship(&game).fails(0, &["'upload_key' is left out, since it is ignored by git", "the rest of 'built'"]);
    let expected = "art/b.dat built/level.txt extra/wanted.bin game.toml made.lua main.lua notes.txt packs/1";
    assert_eq!(packed(&game.path("out")).join(" "), expected);
    for named in expected.split(' ').filter(|file| *file != "main.lua") {
        assert!(shipped.out.contains(named), "{named} is not in {}", shipped.out);
    }
    assert_eq!(play(&game, "out/game", &[]).ok(), "cave\tmade\t5\n");
}

#[test]
fn rules_stop_at_the_repository_and_those_that_ignore_the_whole_game_do_not_count() {
    let game = Scratch::with(&[("main.lua", ""), ("a.txt", ""), ("b.txt", ""), ("../.gitignore", "*")]);
    ship(&game).ok();
    assert_eq!(packed(&game.path("out")), ["a.txt", "b.txt", "game.toml", "main.lua"]);
    game.write("../.gitignore", "a.txt");
    game.write(".git/info/exclude", "b.txt");
    ship(&game).ok();
    assert_eq!(packed(&game.path("out")), ["a.txt", "game.toml", "main.lua"]);
}

#[test]
fn a_recording_left_in_the_folder_is_not_shipped() {
    let game = Scratch::main("");
    game.sconce("run game --headless --frames 1 --record game/bug.txt").ok();
    ship(&game).fails(0, &["'bug.txt' is left out, since it is a recording"]);
    assert_eq!(packed(&game.path("out")), ["game.toml", "main.lua"]);
}

#[test]
fn whatever_is_packed_on_a_guess_is_named() {
    let game = Scratch::with(&[
        ("pong.lua", "sprite(asset .. 'img' .. 1 .. '.png') sprite(asset.a) sprite(asset.b)"),
        (".gitignore", "*key*"),
    ]);
    for picture in ["img1", "img_passport_scan", "img_key", "a", "b"] {
        game.write(&format!("{picture}.png"), png([0; 3]));
    }
    let out = ship_with(&game, &["game/pong.lua", "--out", "out"]).ok();
    let guesses = out.split_once("On a guess").unwrap().1;
    assert!(
        guesses.contains("img1.png") && guesses.contains("img_passport_scan.png") && out.contains("2 .png files"),
        "{out}"
    );
    assert!(!packed(&game.path("out")).contains(&"img_key.png".into()));

    let settings = fs::read_to_string(game.path("game/pong.game.toml")).unwrap();
    game.write("pong.game.toml", settings + "exclude = ['*passport*']");
    assert!(!ship_with(&game, &["game/pong.lua", "--out", "out"]).ok().contains("passport"));
}
