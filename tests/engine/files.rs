//! Saved files behave as files, and neither an error, an edit nor a second copy of the game loses one.

use std::fs;
use std::process::Command;

use crate::support::{Finished, Scratch, repository};

#[test]
#[ignore = "needs lua5.4"]
fn random_uses_of_files_agree_with_stock_lua() {
    let script = fs::read_to_string(repository("tests/engine/files/random_uses.lua")).unwrap();
    let game = Scratch::main(&script);
    fs::create_dir(game.path("stock")).unwrap();
    let stock = Finished::of(Command::new("lua5.4").arg("../game/main.lua").current_dir(game.path("stock"))).ok();
    let ours = game.run(0).ok();
    assert!(stock.lines().count() > 20_000);
    let lines: Vec<_> = ours.lines().zip(stock.lines()).collect();
    if let Some(at) = lines.iter().position(|(ours, stock)| ours != stock) {
        panic!("ours, then stock Lua's:\n{:#?}", &lines[at.saturating_sub(25)..=at]);
    }
    assert_eq!(ours.len(), stock.len());
    for name in ["a", "b", "c"] {
        let on_disk = |folder: &str| fs::read(game.path(&format!("{folder}/{name}"))).ok();
        assert_eq!(on_disk("saves/files"), on_disk("stock"), "{name}");
    }
}

#[test]
fn an_error_before_close_leaves_the_last_good_file_and_keeps_the_rest_aside() {
    let spoilers = [
        "function draw() local f = io.open('slot', 'w') f:write('half') error('!') end",
        "local w = { f = io.open('slot', 'w') } w.f:write('half') error('!')",
        "f = io.open('slot', 'w') f:write('ha') function draw() if ElapsedTime > 0.1 then f:write('lf') error('!') end end",
        "draw = coroutine.wrap(function() local f = io.open('slot', 'w') f:write('half')
           for _ = 1, 90 do coroutine.yield() end error('!') end)",
        "function willClose() io.output('slot') io.write('half') error('!') end",
    ];
    for spoiler in spoilers {
        let game = Scratch::main("saveText('slot', 'good')");
        game.run(0).ok();
        game.write("main.lua", spoiler);
        game.run(100).fails(1, &["slot was still open at the error"]);
        let held = ["files", "set-aside/unfinished/files"]
            .map(|folder| fs::read_to_string(game.path(&format!("saves/{folder}/slot"))).unwrap());
        assert_eq!(held, ["good", "half"], "{spoiler}");
    }
}

#[test]
fn a_file_that_is_never_closed_is_saved() {
    let writers = [
        ("io.open('slot', 'w'):write('new') function draw() error('!') end", "new"),
        ("f = io.open('slot', 'w') f:write('new') function draw() assert(ElapsedTime < 1.5) end", "new"),
        ("log = io.open('slot', 'a') function draw() log:write(' last') error('!') end", "old last"),
        ("function willClose() io.open('slot', 'w'):write('new') end", "new"),
    ];
    for (writer, expected) in writers {
        let game = Scratch::main("saveText('slot', 'old')");
        game.run(0).ok();
        game.write("main.lua", writer);
        game.run(100);
        assert_eq!(fs::read_to_string(game.path("saves/files/slot")).unwrap(), expected, "{writer}");
    }
}

#[test]
fn a_mended_game_finishes_the_file_that_it_had_begun() {
    let game =
        Scratch::main("f = io.open('slot', 'w') f:write('one') function draw() f:write(' ', hero.name):close() end");
    let mut repl = game.repl();
    repl.ask(":step");
    assert_eq!(repl.ask("readText('slot')"), "nil");
    repl.ask("hero = { name = 'two' }\n:step");
    assert_eq!(repl.ask("readText('slot')"), "one two");
}

#[test]
fn saved_lua_is_what_loads_byte_for_byte_but_never_in_place_of_the_entry_file() {
    let source = r#"
        print(dofile("data.lua"):byte(1, -1))
        print(loadfile("data.lua", "t", {})() == require "data")
        saveText("data.lua", "return '\200\0\201'")
        saveText("main.lua", "error('saved')")"#;
    let game = Scratch::with(&[("main.lua", source), ("data.lua", "return 'a'")]);
    assert_eq!(game.run(0).ok(), "97\ntrue\n");
    assert_eq!(game.run(0).ok(), "200\t0\t201\ntrue\n");
}

#[test]
fn an_authors_edit_overtakes_a_saved_copy_but_saving_the_same_text_does_not() {
    let game = Scratch::with(&[("main.lua", "print(readText('level.txt'))"), ("level.txt", "first")]);
    let mut repl = game.repl();
    repl.ask("saveText('level.txt', 'played')");
    game.write("level.txt", "second");
    assert_eq!([repl.ask(":reload"), repl.ask("readText('level.txt')")], ["second"; 2]);
    assert!(repl.errors().contains("set aside"));
    assert_eq!(fs::read(game.path("saves/set-aside/1/files/level.txt")).unwrap(), b"played");
    repl.ask("saveText('level.txt', 'played again')\n:restart");
    repl.finish();

    game.write("level.txt", "second");
    assert_eq!(game.run(0).ok(), "played again\n");
    game.sconce("run game --save-dir saves --headless --frames 1 --record run.txt").ok();
    game.write("level.txt", "third");
    assert_eq!(game.run(0).fails(0, &["set aside"]).out, "third\n");
    assert_eq!(game.sconce("run game --headless --replay run.txt").ok(), "played again\n");
}

#[test]
fn where_no_checksum_was_kept_the_later_file_wins() {
    for (age, expected) in [(-60.0, "saved\n"), (60.0, "edited\n")] {
        let game = Scratch::with(&[("main.lua", "print(readText('level.txt'))"), ("level.txt", "edited")]);
        game.write("../saves/files/level.txt", "saved");
        let (now, apart) = (std::time::SystemTime::now(), std::time::Duration::from_secs_f64(f64::abs(age)));
        let saved = fs::File::options().write(true).open(game.path("saves/files/level.txt")).unwrap();
        saved.set_modified(if age > 0.0 { now - apart } else { now + apart }).unwrap();
        assert_eq!(game.run(0).ok(), expected);
    }
}

#[test]
fn two_running_copies_keep_each_others_keys_and_lines() {
    let game = Scratch::main("saveLocalData('gone', 1) saveLocalData('both', 0)");
    game.run(0).ok();
    game.write("main.lua", "");
    let (mut first, mut second) = (game.repl(), game.repl());
    first.ask("saveLocalData('a', 1) saveLocalData('gone', nil) saveLocalData('both', 1) io.open('log', 'a'):write('A'):close()");
    first.finish();
    second.ask("saveLocalData('b', 2) saveLocalData('both', 0) io.open('log', 'a'):write('B'):close()");
    second.finish();
    let answer = game.repl().ask("table.concat(listLocalData(), ' '), readLocalData('both'), readText('log')");
    assert_eq!(answer, "a b both\t0\tAB");
}

#[test]
fn a_game_of_one_file_reads_nothing_hidden_beside_it() {
    let source = "print(readText('.env'), io.open('.ssh/key'), pcall(readText, 'link'), #assetList('Project'), (readText('open')))
        saveText('.own', 'kept') print(readText('.own'))";
    let game = Scratch::with(&[("pong.lua", source), (".env", "KEY"), (".ssh/key", "KEY"), ("open", "text")]);
    #[cfg(unix)]
    std::os::unix::fs::symlink(".env", game.path("game/link")).unwrap();
    let out = game.sconce("run game/pong.lua --save-dir saves --headless --frames 0").ok();
    assert!(out.starts_with("nil\tnil\t") && out.ends_with("text\nkept\n") && !out.contains("KEY"), "{out}");
}
