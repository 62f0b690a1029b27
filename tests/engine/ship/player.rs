//! A shipped game, as its player meets it.

use super::*;
use crate::support::{SCONCE, repository};

#[test]
fn it_draws_the_same_pixels_after_moving_and_without_its_source() {
    let game = Scratch::with(&[
        (
            "main.lua",
            "local place = require 'rules.place' function draw() background(9) sprite(asset.art.deep.hero, place()) end",
        ),
        ("rules/place.lua", "return function() return math.random(WIDTH), math.random(HEIGHT) end"),
        ("game.toml", "name = 'Café Quest'\nsize = [64, 48]"),
    ]);
    game.write("art/deep/hero.png", png([255, 0, 0]));
    let flags = ["--seed", "5", "--frames", "3", "--screenshot"];
    Finished::of(game.command("run").arg("--headless").args(flags).arg("run.png")).ok();
    ship(&game).ok();
    assert_eq!(names_in(&game.path("out")), [&executable("Café Quest"), "LICENSES.txt", "game.data"]);

    fs::remove_dir_all(game.game()).unwrap();
    fs::rename(game.path("out"), game.path("déjà vu 2")).unwrap();
    play(&game, "déjà vu 2/Café Quest", &[&flags[..], &["shipped.png"]].concat()).ok();
    let picture = |name| image::open(game.path(name)).unwrap().to_rgb8();
    assert!(picture("shipped.png").pixels().any(|pixel| pixel.0 == [255, 0, 0]));
    assert!(picture("shipped.png") == picture("run.png"));
    assert_eq!(names_in(&game.path("déjà vu 2")).len(), 3, "it writes nothing beside itself");
}

#[test]
fn letter_case_counts_in_a_name_that_is_worked_out_as_it_does_in_a_folder() {
    let game =
        Scratch::main("for _, name in ipairs { 'hero', 'Hero' } do print(pcall(spriteSize, name .. '.png')) end");
    game.write("hero.png", png([1, 2, 3]));
    ship(&game).ok();
    let printed = play(&game, "out/game", &[]).ok();
    assert!(printed.starts_with("true") && printed.contains("Letter case counts"), "{printed}");
    assert_eq!(printed, game.run(1).ok());
}

#[test]
fn it_has_none_of_the_developers_commands_and_carries_the_notices() {
    let game = Scratch::main("print(play, CodeaUnit)");
    ship(&game).ok();
    assert_eq!(play(&game, "out/game", &[]).ok(), "nil\tnil\n");
    for flags in [&["test"][..], &["--replay", "x"], &["--size", "9x9"], &["--uncapped"]] {
        play(&game, "out/game", flags).fails(2, &["unexpected argument"]);
    }
    let notices = fs::read_to_string(game.path("out/LICENSES.txt")).unwrap();
    for owner in
        ["Sconce maintainers", "PUC-Rio", "Bitstream", "David Reid", "Daan Leijen", "* winit", "Mozilla Public"]
    {
        assert!(notices.contains(owner), "{owner}");
    }
}

#[test]
fn what_it_is_depends_on_neither_its_name_nor_its_data() {
    let game = Scratch::main("print('playing')");
    ship(&game).ok();
    fs::rename(game.path("out").join(executable("game")), game.path("out").join(executable("sconce"))).unwrap();
    assert_eq!(play(&game, "out/sconce", &[]).ok(), "playing\n");
    fs::copy(SCONCE, game.path("out").join(executable("game"))).unwrap();
    play(&game, "out/game", &[]).fails(2, &["unexpected argument '--headless'"]);

    let data = game.path("out/game.data");
    let whole = fs::read(&data).unwrap();
    for damaged in [&whole[..0], &whole[..whole.len() - 1], &whole.to_ascii_uppercase()] {
        fs::write(&data, damaged).unwrap();
        play(&game, "out/sconce", &[]).fails(2, &["game.data is damaged"]);
    }
    fs::remove_file(&data).unwrap();
    play(&game, "out/sconce", &[]).fails(2, &["game.data is missing"]);
}

#[test]
fn data_in_the_first_format_still_plays() {
    let game = Scratch::main("");
    ship(&game).ok();
    fs::copy(repository("tests/fixtures/shipped-v1/game.data"), game.path("out/game.data")).unwrap();
    assert_eq!(play(&game, "out/game", &[]).ok(), "hello from a dependency\t320\ta note\t3\t2\n");
}

#[test]
fn an_error_leaves_a_log_and_a_recording_that_reproduces_it() {
    let game = Scratch::main(
        "local runs, frames = readLocalData('runs', 0) + 1, 0
         saveLocalData('runs', runs)
         function draw()
           frames = frames + 1
           if frames == 130 then error('run ' .. runs .. ' rolled ' .. math.random(1 << 40) .. type(CodeaUnit)) end
         end",
    );
    ship(&game).ok();
    for run in ["run 1 rolled", "run 2 rolled"] {
        let ended = play(&game, "out/game", &["--frames", "200"]).fails(1, &["Sorry", run, "error.log", "saves"]);
        assert!(!ended.err.contains("traceback"));
        let cause = ended.err.lines().nth(1).unwrap().trim();
        let log = fs::read_to_string(game.path("saves/error.log")).unwrap();
        assert!(log.contains(cause) && log.contains("traceback"), "{log}");
        assert!(!fs::read_to_string(game.path("saves/error.replay")).unwrap().contains("error."));
        Finished::of(game.command("run").args(["--headless", "--replay", "saves/error.replay"])).fails(1, &[cause]);
    }
}

#[cfg(unix)]
#[test]
fn a_link_to_the_executable_finds_the_data() {
    let game = Scratch::main("print('playing')");
    ship(&game).ok();
    std::os::unix::fs::symlink("out/game", game.path("shortcut")).unwrap();
    assert_eq!(play(&game, "shortcut", &[]).ok(), "playing\n");
}
