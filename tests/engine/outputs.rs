//! No flag destroys a file.

use std::fs;

use crate::support::{Scratch, repository};

const WRITERS: [&str; 4] = [
    "run game --headless --frames 1 --record ",
    "run game --headless --frames 1 --screenshot ",
    "test game --junit ",
    "test game --coverage=",
];

fn game() -> Scratch {
    Scratch::main("_:test('t', function() assert(true) end)")
}

#[test]
fn an_output_replaces_its_own_kind_and_no_other() {
    let game = game();
    game.write("map.tmx", "<?xml version='1.0'?><map><testsuite/></map>");
    game.write("empty.lua", "");
    game.write("notes.txt", "# sconce recording 1\nideas");
    let outputs: Vec<String> = (0..WRITERS.len()).map(|index| format!("game/out{index}")).collect();
    for (writer, own) in WRITERS.iter().zip(&outputs) {
        (0..2).for_each(|_| drop(game.sconce(&format!("{writer}{own}")).ok()));
    }
    for (writer, own) in WRITERS.iter().zip(&outputs) {
        let work = ["game/main.lua", "game/map.tmx", "game/empty.lua", "game/notes.txt"];
        for other in outputs.iter().filter(|other| *other != own).map(String::as_str).chain(work) {
            let before = fs::read(game.path(other)).unwrap();
            game.sconce(&format!("{writer}{other}")).fails(2, &[other, "does not replace it"]);
            assert_eq!(fs::read(game.path(other)).unwrap(), before, "{writer}{other}");
        }
    }
}

#[test]
fn a_screenshot_spares_the_games_art_and_whatever_it_reads() {
    let game = game();
    let art = fs::read(repository("scripts/art/icon.png")).unwrap();
    game.write("boss.png", &art);
    game.sconce(&format!("{}game/boss.png", WRITERS[1])).fails(2, &["is a picture in the game's folder"]);
    let mut repl = game.repl();
    repl.ask(":screenshot game/boss.png\n:screenshot game/title.png");
    assert!(repl.errors().contains("does not replace it"));
    assert_eq!(fs::read(game.path("game/boss.png")).unwrap(), art);

    let title = fs::read(game.path("game/title.png")).unwrap();
    game.write("main.lua", "function draw() background(255) sprite('title.png', 0, 0, 9, 9) end");
    game.sconce(&format!("{}game/title.png", WRITERS[1])).fails(1, &["is read by the game"]);
    assert_eq!(fs::read(game.path("game/title.png")).unwrap(), title);

    fs::write(game.path("elsewhere.png"), &art).unwrap();
    game.sconce(&format!("{}elsewhere.png", WRITERS[1])).ok();
    assert_ne!(fs::read(game.path("elsewhere.png")).unwrap(), art);
}

#[test]
fn a_recording_is_not_recorded_over_while_it_is_replayed() {
    let game = game();
    game.sconce("run game --headless --frames 9 --record bug.txt").ok();
    let before = fs::read(game.path("bug.txt")).unwrap();
    fs::hard_link(game.path("bug.txt"), game.path("same.txt")).unwrap();
    game.sconce("run game --headless --frames 1 --replay bug.txt --record same.txt").fails(2, &["is being replayed"]);
    assert_eq!(fs::read(game.path("bug.txt")).unwrap(), before);
}

#[test]
#[cfg(target_os = "linux")]
fn streams_and_devices_are_written_to_but_a_file_in_a_memory_folder_is_spared() {
    let game = game();
    let work = tempfile::NamedTempFile::new_in("/dev/shm").unwrap();
    fs::write(&work, "ideas").unwrap();
    for writer in WRITERS {
        game.sconce(&format!("{writer}{}", work.path().display())).fails(2, &["does not replace it"]);
        assert_eq!(fs::read_to_string(&work).unwrap(), "ideas");
        game.sconce(&format!("{writer}/dev/null")).ok();
    }
    for stream in ["/dev/stdout", "/dev/fd/1"] {
        let mut command = game.at_home(crate::support::sconce());
        command.args(["test", "game", "--junit", stream]).stdout(fs::File::create(game.path("out")).unwrap());
        crate::support::Finished::of(&mut command).ok();
        assert!(fs::read_to_string(game.path("out")).unwrap().contains("</testsuite"));
    }
}
