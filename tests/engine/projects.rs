//! Layouts, `game.toml`, modules, and files as people save them.

use std::fs;

use crate::support::{Finished, Scratch, repository, sconce};

#[test]
fn the_source_folder_is_the_game_or_its_scripts() {
    assert_eq!(
        Scratch::with(&[("scripts/main.lua", "print(asset.data.name)"), ("scripts/data.txt", "")]).run(0).ok(),
        "data.txt\n"
    );
    assert_eq!(
        Scratch::with(&[("main.lua", "print 'top'"), ("scripts/main.lua", "print 'inner'")]).run(0).ok(),
        "top\n"
    );
}

#[test]
fn a_module_is_one_module_however_it_is_named() {
    let main = "print(require 'a.b' == require 'a/b', require 'a.b' == require 'a.b.init', package.loaded['a/b'].name)
                package.path = package.path .. ';lib/?.lua' print((require 'tool'))";
    let files =
        [("main.lua", main), ("a/b/init.lua", "print 'once' return { name = ... }"), ("lib/tool.lua", "return 5")];
    assert_eq!(Scratch::with(&files).run(0).ok(), "once\ntrue\ttrue\ta.b\n5\n");
}

#[test]
fn a_single_file_is_split_at_its_tab_markers_and_keeps_its_line_numbers() {
    let game = Scratch::with(&[("one.lua", "--# A\nlocal x = 1\n--# Main\nprint(x)\nerror('here')")]);
    let run = Finished::of(sconce().arg("run").arg(game.game().join("one.lua")).args(["--headless", "--frames", "0"]));
    assert_eq!(run.fails(1, &["one.lua:5: here"]).out, "nil\n");
}

#[test]
fn the_first_format_of_game_toml_still_opens() {
    let game = Scratch::main("print(WIDTH, HEIGHT, DeltaTime, viewer.fullscreen)");
    game.write("game.toml", fs::read(repository("tests/fixtures/game-v1.toml")).unwrap());
    assert_eq!(game.run(0).ok(), "320\t180\t0.02\ttrue\n");
}

#[test]
fn a_fault_in_game_toml_is_named_with_its_line() {
    for (toml, message) in [
        ("\npixelart = true", "game.toml:2: unknown key 'pixelart' (did you mean 'pixel_art'?)"),
        ("size = [640]", "size must be [width, height]"),
        ("fps = 0", "fps must be a whole number from 1"),
        ("strict = 'yes'", "strict must be true or false"),
        ("title = 'a'\nname = ", "game.toml:2:"),
        ("format = '1'", "format must be a whole number"),
        ("later = 1\nformat = 2", "needs a newer Sconce"),
        ("name = '../../elsewhere'", "usable as a file name"),
        ("name = 'NUL'", "usable as a file name"),
    ] {
        Scratch::with(&[("main.lua", ""), ("game.toml", toml)]).run(0).fails(2, &[message]);
    }
}

/// `text` as various editors would save it.
pub fn encodings(text: &str) -> Vec<Vec<u8>> {
    let utf16 = |text: &str, bytes: fn(u16) -> [u8; 2]| text.encode_utf16().flat_map(bytes).collect();
    let marked = format!("\u{feff}{text}");
    vec![
        text.replace('\n', "\r\n").into(),
        text.replace('\n', "\r").into(),
        utf16(&marked, u16::to_le_bytes),
        utf16(&marked, u16::to_be_bytes),
        utf16(text, u16::to_le_bytes),
        text.chars().map(|c| c as u8).collect(),
        marked.into(),
    ]
}

#[test]
fn lua_in_any_encoding_loads_and_reloads_as_a_clean_file_does() {
    let source = |word: &str| {
        format!("#!/usr/bin/env sconce\nfunction word()\n  return [[{word}]], debug.getinfo(1).currentline\nend\n")
    };
    for (before, after) in encodings(&source("café")).into_iter().zip(encodings(&source("thé"))) {
        let game = Scratch::main("require 'mon café.mots'");
        game.write("mon café/mots.LUA", before);
        let mut repl = game.repl();
        assert_eq!(repl.ask("word()"), "café\t3", "{}", repl.errors());
        game.write("mon café/mots.LUA", after);
        repl.ask(":reload");
        assert_eq!(repl.ask("word()"), "thé\t3", "{}", repl.errors());
    }
}

#[test]
fn game_toml_opens_in_any_encoding() {
    for toml in encodings("title = \"Café\"\nsize = [12, 34]\n") {
        let game = Scratch::main("print(HEIGHT)");
        game.write("game.toml", toml);
        assert_eq!(game.run(0).ok(), "34\n");
    }
}

const READERS: [&str; 7] = [
    "dofile(path)",
    "assert(loadfile(path))",
    "require((path:gsub('%.lua$', '')))",
    "assert(io.open(path)):read('a')",
    "assert(readText(path))",
    "assert(readImage(path))",
    "tilemap.load(path)",
];

fn assert_unreadable(game: &Scratch, path: &str, message: &str) {
    for reader in READERS {
        game.write("main.lua", format!("local path = [[{path}]] print({reader})"));
        let run = game.run(0).fails(1, &[message]);
        assert!(!run.out.contains("secret") && !run.err.contains("'secret'"), "{reader}: {run:?}");
    }
}

#[test]
fn no_path_leads_out_of_the_game() {
    let game = Scratch::with(&[("sub/inside.lua", "return 'in'")]);
    fs::write(game.path("outside.lua"), "return 'secret'").unwrap();
    for path in
        ["../outside.lua", "sub/../../outside.lua", "..\\outside.lua", game.path("outside.lua").to_str().unwrap()]
    {
        assert_unreadable(&game, path, "outside the game's folder: move outside.lua");
    }
    game.write("main.lua", "print(dofile 'sub/../sub/inside.lua', io.open('../outside.lua', 'w') ~= nil)");
    assert_eq!(game.run(0).ok(), "in\tfalse\n");
}

#[cfg(unix)]
#[test]
fn no_link_leads_out_of_the_game() {
    let game = Scratch::with(&[("real.lua", "return 'in'")]);
    fs::write(game.path("outside.lua"), "return 'secret'").unwrap();
    for (target, link) in [("../outside.lua", "link.lua"), ("..", "up"), ("real.lua", "alias.lua"), (".", "loop")] {
        std::os::unix::fs::symlink(target, game.game().join(link)).unwrap();
    }
    assert_unreadable(&game, "link.lua", "link that leads out");
    assert_unreadable(&game, "up/outside.lua", "main.lua:1:");
    game.write("main.lua", "print((require 'alias')) require 'missing'");
    assert_eq!(game.run(0).fails(1, &["module 'missing' not found"]).out, "in\n");
}

#[test]
fn a_tab_order_that_cannot_be_read_is_reported() {
    let run = |plist: &str| {
        Scratch::with(&[("Info.plist", plist), ("Main.lua", "print 'main'"), ("Zoo.lua", "print 'zoo'")]).run(0)
    };
    let whole = "<plist><dict><key>Buffer Order</key><!-- tabs --><array><!-- <string>Zoo</string> -->\
        <string>Main</string><string>Zoo</string></array></dict></plist>";
    let clean = run(whole);
    assert_eq!((clean.out.as_str(), clean.err.as_str()), ("main\nzoo\n", ""));
    assert_eq!(run("<plist><dict></dict></plist>").err, "");
    for (plist, cause) in [("", "cut short"), (&whole[..60], "cut short"), ("bplist00", "binary")] {
        run(plist).fails(0, &[cause, "the tabs load as: Zoo.lua, Main.lua"]);
    }
}

#[test]
fn a_name_whose_accents_are_stored_another_way_is_explained() {
    let (joined, apart) = ("h\u{e9}ros.png", "he\u{301}ros.png");
    for (on_disk, in_code) in [(joined, apart), (apart, joined)] {
        let game = Scratch::with(&[("main.lua", &format!("sprite('{in_code}')")), (on_disk, "")]);
        game.run(0).fails(1, &["main.lua:1:", "accents"]);
    }
}
