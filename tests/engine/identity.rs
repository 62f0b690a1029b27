//! A game's saves are its own, and stay with it.
#![cfg(target_os = "linux")]

use std::fs;
use std::io::{BufRead, BufReader, Write};
use std::process::{Command, Stdio};

use crate::support::{Finished, Scratch, copy_folder, repository, sconce};

const COUNTER: &str =
    "print(readLocalData('best'), readLocalData('runs', 0)) saveLocalData('runs', readLocalData('runs', 0) + 1)";
/// What the fixture holds.
const BEST: &str = "9007199254740993";

fn home(games: &[&str]) -> Scratch {
    let home = Scratch::with(&[]);
    games.iter().for_each(|game| home.write(&format!("../{game}"), COUNTER));
    home
}

#[track_caller]
fn run(home: &Scratch, game: &str) -> String {
    home.sconce(&format!("run {game} --headless --frames 0")).ok().trim().replace('\t', " ")
}

#[track_caller]
fn ship_and_play(home: &Scratch, game: &str, program: &str) -> String {
    home.sconce(&format!("ship {game} --out out")).ok();
    let mut player = home.at_home(Command::new(home.path(&format!("out/{program}"))));
    let played = Finished::of(player.env("XDG_DATA_HOME", home.path("player")).args(["--headless", "--frames", "0"]));
    played.ok().trim().replace('\t', " ")
}

fn rename(home: &Scratch, from: &str, to: &str) {
    fs::rename(home.path(from), home.path(to)).unwrap();
}

fn plant(home: &Scratch, folder: &str) {
    copy_folder(&repository("tests/fixtures/saves-v1"), &home.path(folder));
}

#[test]
fn an_entry_file_stands_for_its_folder() {
    let home = home(&["a/main.lua", "b/scripts/main.lua", "c/Main.lua"]);
    let runs = ["a/main.lua", "b/scripts/main.lua", "c/Main.lua", "a", "b", "c"].map(|game| run(&home, game));
    assert_eq!(runs, ["nil 0", "nil 0", "nil 0", "nil 1", "nil 1", "nil 1"]);

    home.write("game.toml", "size = [320, 200]");
    home.write("main.lua", "print(WIDTH)");
    assert_eq!(run(&home, "game/main.lua"), "320");
    home.write("../pasted/Main.lua", "--# One\nlocal a = 1\n--# Main\nprint(a)");
    home.write("../pasted/Other.lua", "error('another game')");
    assert_eq!(run(&home, "pasted/Main.lua"), "nil");
}

#[test]
fn games_that_share_only_a_name_keep_their_own_saves() {
    let home = home(&["a/jam/main.lua", "b/jam/main.lua", "c/main.lua", "d/main.lua", "e/jam.lua", "f/jam.lua"]);
    ["c", "d"].iter().for_each(|game| home.write(&format!("../{game}/game.toml"), "name = 'jam'"));
    let games = ["a/jam", "b/jam", "c", "d", "e/jam.lua", "f/jam.lua"];
    for expected in ["nil 0", "nil 1"] {
        assert_eq!(games.map(|game| run(&home, game)), [expected; 6]);
    }
    assert!(home.path("data/sconce/jam/local.sav").is_file());
    assert_eq!(games.map(|game| ship_and_play(&home, game, "jam")), ["nil 0"; 6]);
    assert_eq!(games.map(|game| run(&home, game)), ["nil 2"; 6], "pinning an id keeps the author's saves");
}

#[test]
fn a_new_game_has_an_identity_of_its_own_for_good() {
    let home = home(&[]);
    plant(&home, "data/sconce/jam");
    for game in ["a/jam", "b/jam"] {
        home.sconce(&format!("new {game}")).ok();
        home.write(&format!("../{game}/main.lua"), COUNTER);
        assert_eq!(run(&home, game), "nil 0");
    }
    copy_folder(&home.path("a/jam"), &home.path("cloned"));
    assert_eq!(run(&home, "cloned"), "nil 1");
}

#[test]
fn a_named_game_keeps_its_saves_when_it_is_moved() {
    let home = home(&["a/main.lua"]);
    home.write("../a/game.toml", "name = 'jam'");
    run(&home, "a");
    copy_folder(&home.path("a"), &home.path("b"));
    fs::remove_dir_all(home.path("a")).unwrap();
    assert_eq!(run(&home, "b"), "nil 1");
}

#[test]
fn ship_pins_an_identity_that_outlasts_renaming_and_leaves_the_settings_whole() {
    let home = home(&["jam/main.lua"]);
    home.write("../jam/game.toml", "# mine\r\ntitle = 'Café'");
    plant(&home, "player/sconce/jam");
    home.sconce("ship jam --out out").fails(0, &["Gave the game an id in game.toml"]);
    let pinned = fs::read_to_string(home.path("jam/game.toml")).unwrap();
    assert!(pinned.starts_with("# mine\r\ntitle = 'Café'\r\n") && pinned.ends_with("\r\n"), "{pinned:?}");

    rename(&home, "jam", "jam-2");
    assert_eq!(ship_and_play(&home, "jam-2", "jam-2"), format!("{BEST} 0"));
    rename(&home, "jam-2", "jam-3");
    assert_eq!(ship_and_play(&home, "jam-3", "jam-3"), format!("{BEST} 1"));
    assert_eq!(fs::read_to_string(home.path("jam-3/game.toml")).unwrap(), pinned);
}

#[test]
fn a_failed_ship_pins_nothing() {
    let home = Scratch::main("error('broken')");
    home.sconce("ship game --out out").fails(1, &["broken"]);
    assert!(!home.path("game/game.toml").exists());
}

#[test]
fn saves_with_no_owner_are_found_and_never_changed() {
    let home = home(&["a/jam/main.lua", "b/jam/main.lua", "rpg/main.lua"]);
    ["jam", "main"].iter().for_each(|name| plant(&home, &format!("data/sconce/{name}")));
    for expected in [format!("{BEST} 0"), format!("{BEST} 1")] {
        assert_eq!(["a/jam", "b/jam", "rpg/main.lua"].map(|game| run(&home, game)), [expected.as_str(); 3]);
    }
    assert_eq!(fs::read_dir(home.path("data/sconce/jam")).unwrap().count(), 1);
}

#[test]
fn the_first_format_of_owner_is_read_and_a_damaged_one_loses_nothing() {
    let home = home(&["jam/main.lua"]);
    home.write("../jam/game.toml", "id = '00112233aabbccdd'");
    plant(&home, "data/sconce/jam");
    fs::copy(repository("tests/fixtures/owner-v1.toml"), home.path("data/sconce/jam/owner.toml")).unwrap();
    assert_eq!(run(&home, "jam"), format!("{BEST} 0"));
    assert!(!home.path("data/sconce/jam-2").exists());
    fs::write(home.path("data/sconce/jam/owner.toml"), "\0\0").unwrap();
    assert_eq!(run(&home, "jam"), format!("{BEST} 1"));
}

#[test]
fn a_game_that_saves_nothing_makes_no_folder() {
    let home = Scratch::main("print(readLocalData('best'))");
    assert_eq!(run(&home, "game"), "nil");
    assert!(!home.path("data").exists());
}

#[test]
fn a_players_saved_file_wins_over_an_update_and_ship_names_it() {
    let home = Scratch::with(&[
        ("main.lua", "print(readText('level.txt')) saveText('level.txt', 'mine')"),
        ("level.txt", "1"),
    ]);
    assert_eq!(ship_and_play(&home, "game", "game"), "1");
    home.write("level.txt", "2");
    assert_eq!(ship_and_play(&home, "game", "game"), "mine");
    assert_eq!(run(&home, "game"), "2");
    home.sconce("ship game --out out").fails(0, &["'level.txt' is packed as it is in the game's folder"]);
}

#[test]
fn a_renamed_folder_takes_its_saves_from_the_game_that_gets_its_name() {
    let home = home(&["jam/main.lua"]);
    // Without this, a system can only go by the name.
    if fs::metadata(home.path("jam")).unwrap().created().is_err() {
        return eprintln!("skipped: this file system keeps no time of birth");
    }
    run(&home, "jam");
    rename(&home, "jam", "last-year");
    home.write("../jam/main.lua", COUNTER);
    assert_eq!([run(&home, "jam"), run(&home, "last-year")], ["nil 0", "nil 1"]);
}

#[test]
fn saves_made_after_the_folder_could_not_be_are_found() {
    let home = home(&["jam/main.lua"]);
    home.write("../jam/game.toml", "id = 'one'");
    home.write("../data", "a file where the folder should be");
    let mut command = home.at_home(sconce());
    let mut repl = command
        .args(["repl", "jam"])
        .stdin(Stdio::piped())
        .stdout(Stdio::null())
        .stderr(Stdio::piped())
        .spawn()
        .unwrap();
    let (mut input, mut errors) = (repl.stdin.take().unwrap(), BufReader::new(repl.stderr.take().unwrap()));
    let complaint = std::thread::spawn(move || {
        let mut line = String::new();
        errors.read_line(&mut line).map(|_| (line, errors)).unwrap()
    });
    while !complaint.is_finished() {
        writeln!(input, ":step").unwrap();
        std::thread::sleep(std::time::Duration::from_millis(10));
    }
    let (line, _errors) = complaint.join().unwrap();
    assert!(line.contains("cannot save"), "{line}");
    fs::remove_file(home.path("data")).unwrap();
    drop(input);
    repl.wait().unwrap();
    assert_eq!(run(&home, "jam"), "nil 1");
}
