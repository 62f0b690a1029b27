//! What goes into the shipped folder and its archive, and what shipping must leave alone.

use super::*;

#[test]
fn specs_leftovers_saves_and_excluded_files_stay_behind() {
    let kept = ["art/spec/notes.txt", "game.toml", "levels/drafts.txt", "main.lua", "sub/raw/a.txt"];
    let left = [
        ".git/config",
        "art/.DS_Store",
        "spec/support/rooms.lua",
        "main.lua~",
        "main.lua.save",
        "#main.lua#",
        "main.lua.BAK",
        "art/Thumbs.db",
        "lcov.info",
        "art/deep/hero.psd",
        "levels/drafts/one.lua",
        "raw/a.txt",
    ];
    let game = Scratch::with(&[]);
    kept.iter().chain(&left).for_each(|path| game.write(path, "not ( Lua"));
    game.write("main.lua", "saveLocalData('best', 1) saveText(asset .. 'diary.txt', 'mine')");
    game.write("game.toml", "exclude = ['*.psd', 'drafts/', '/raw', '*.toml']");
    Finished::of(sconce().current_dir(game.game()).args([
        "run",
        "--headless",
        "--frames",
        "1",
        "--save-dir",
        "progress",
    ]))
    .ok();
    assert!(game.game().join("progress/local.sav").exists());

    for out in ["game/dist", "game/builds/other", "game/dist"] {
        ship_with(&game, &["game", "--out", out]).ok();
        assert_eq!(packed(&game.path(out)), kept);
    }
    game.write("game.toml", "exclude = ['[a']");
    ship(&game).fails(2, &["game.toml: exclude", "[a"]);
}

#[test]
fn a_folder_that_it_did_not_make_is_refused() {
    let game = Scratch::with(&[("main.lua", ""), ("notes/game.data", "mine"), ("notes/LICENSES.txt", "mine")]);
    for out in ["game", ".", "game/notes"] {
        ship_with(&game, &["game", "--out", out]).fails(2, &["did not make it"]);
    }
    ship_with(&game, &["game", "--out", "game/main.lua"]).fails(2, &["as a folder"]);
    fs::write(game.path("out.zip"), "mine").unwrap();
    ship_with(&game, &["game", "--out", "out/", "--zip"]).fails(2, &["out.zip is in the way"]);
    assert_eq!(names_in(&game.path("")), ["game", "out.zip"]);
    assert_eq!(fs::read(game.game().join("notes/game.data")).unwrap(), b"mine");
}

#[test]
fn shipping_again_replaces_only_its_own_files_and_only_once_they_work() {
    let game = Scratch::main("function draw() if ElapsedTime > 1.9 then error('late') end end");
    ship_with(&game, &["game", "--out", "new/out"]).fails(1, &["first 120 frames", "main.lua:1: late"]);
    assert_eq!(names_in(&game.path("")), ["game"]);

    game.write("main.lua", "print('first')");
    ship(&game).ok();
    fs::write(game.path("out/README"), "mine").unwrap();
    game.write("main.lua", "error('second')");
    ship(&game).fails(1, &["second"]);
    assert_eq!(play(&game, "out/game", &[]).ok(), "first\n");

    game.write("main.lua", "print('third')");
    game.write("game.toml", "name = 'renamed'");
    ship(&game).ok();
    assert_eq!(names_in(&game.path("out")), ["LICENSES.txt", "README", "game.data", &executable("renamed")]);

    fs::write(game.path("out/game.data"), "damaged").unwrap();
    ship(&game).ok();
    assert_eq!(play(&game, "out/renamed", &[]).ok(), "third\n");

    fs::write(game.path("out").join(executable("notes")), "mine").unwrap();
    game.write("game.toml", "name = 'notes'");
    ship(&game).fails(2, &["is in the way"]);
}

#[test]
fn a_name_cannot_move_the_executable() {
    let game = Scratch::main("");
    for name in ["../escaped", "a/b", "a\\b", "..", "", "C:game"] {
        game.write("game.toml", format!("name = '{name}'"));
        ship(&game).fails(2, &["name must be"]);
    }
    assert_eq!(names_in(&game.path("")), ["game"]);
}

#[cfg(unix)]
#[test]
fn a_link_out_of_the_game_is_not_followed() {
    use std::os::unix::fs::symlink;
    let game = Scratch::with(&[("main.lua", ""), ("data/real.txt", "inside"), (".env", "hidden")]);
    fs::create_dir(game.path("private")).unwrap();
    fs::write(game.path("private/diary.txt"), "outside").unwrap();
    for (target, link) in [
        ("../private", "folder"),
        ("../private/diary.txt", "file.txt"),
        ("data/real.txt", "alias.txt"),
        (".env", "env.txt"),
        (".", "loop"),
        ("gone", "dangling"),
    ] {
        symlink(target, game.game().join(link)).unwrap();
    }
    let hidden = "'env.txt' is left out, since it is linked to a hidden file";
    ship(&game).fails(0, &["'folder' is left out", "'file.txt' is left out", "'dangling' is left out", hidden]);
    assert_eq!(packed(&game.path("out")), ["alias.txt", "data/real.txt", "game.toml", "main.lua"]);
}

#[test]
fn the_archive_is_the_same_each_time_and_keeps_the_run_bit() {
    let game = Scratch::main("print('playing')");
    ship_with(&game, &["game", "--out", "game/dist", "--zip"]).ok();
    game.write("main.lua", "print('playing')");
    ship_with(&game, &["game", "--out", "out", "--zip"]).ok();
    assert!(fs::read(game.path("game/dist.zip")).unwrap() == fs::read(game.path("out.zip")).unwrap());

    let mut archive = zip::ZipArchive::new(fs::File::open(game.path("out.zip")).unwrap()).unwrap();
    assert_eq!(archive.len(), 3);
    assert_eq!(archive.by_name(&executable("game/game")).unwrap().unix_mode(), Some(0o100755));
    archive.extract(game.path("unpacked")).unwrap();
    assert_eq!(play(&game, "unpacked/game/game", &[]).ok(), "playing\n");
}
