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
        marked.into(),
    ]
}

pub fn latin1(text: &str) -> Vec<u8> {
    text.chars().map(|letter| u8::try_from(letter).unwrap()).collect()
}

fn unmarked_utf16(text: &str) -> Vec<u8> {
    text.encode_utf16().flat_map(u16::to_le_bytes).collect()
}

#[test]
fn text_in_another_encoding_is_refused_by_name() {
    let cyrillic = b"\n\xcf\xf0\xe8\xe2\xe5\xf2".to_vec();
    for (bytes, cause) in [(cyrillic, "line 2 is in some other encoding"), (unmarked_utf16("{}"), "no byte-order mark")]
    {
        for (file, main, status) in [
            ("words.txt", "readText('words.txt')", 1),
            ("map.tmx", "tilemap.load('map.tmx')", 1),
            ("hero.json", "animation.load('hero.json')", 1),
            ("game.toml", "", 2),
        ] {
            let game = Scratch::main(main);
            game.write(file, &bytes);
            game.run(0).fails(status, &[file, "is not UTF-8 text", cause, "save it as UTF-8"]);
        }
    }
}

#[test]
fn lua_in_utf16_with_no_mark_is_refused_by_name() {
    for (main, file) in [("main.lua", "main.lua"), ("main.lua", "words.lua"), ("Main.lua", "Words.lua")] {
        let game = Scratch::with(&[(main, "require 'words'")]);
        game.write(file, unmarked_utf16("return 1"));
        game.run(0).fails(1, &[file, "UTF-16 with no byte-order mark", "save it as UTF-8"]);
    }
}

#[test]
fn bytes_in_lua_that_are_not_utf8_stay_as_they_are() {
    let source = |word: &str| latin1(&format!("-- café\r\nfunction word() return ('{word}'):byte(1, -1) end\r\n"));
    for (main, file) in [("main.lua", "words.lua"), ("Main.lua", "Words.lua")] {
        let game = Scratch::with(&[(main, "if not word then require 'words' end")]);
        game.write(file, source("é"));
        let mut repl = game.repl();
        assert_eq!(repl.ask("word()"), "233", "{}", repl.errors());
        game.write(file, source("è"));
        repl.ask(":reload");
        assert_eq!(repl.ask("word()"), "232", "{}", repl.errors());
    }
}

#[test]
fn a_codea_project_in_latin1_is_split_and_mended_like_any_other() {
    let source = "--# A\nlocal hidden = 1 -- é\nfunction count(...) return arg.n end\n--# Main\n\
                  if not grid then grid = 5 end\n\
                  print(hidden, count(1, 2), grid, readProjectTab('A'):byte(21), ('\\é'):byte(1, -1))";
    let game = Scratch::with(&[]);
    game.write("Main.lua", latin1(source));
    assert_eq!(game.sconce("run game/Main.lua --headless --frames 0").ok(), "nil\t2\t5\t233\t233\n");

    game.write("Main.lua", latin1("print(readProjectTab('Main'):byte(-1)) -- é"));
    assert_eq!(game.run(0).ok(), "233\n");
}

#[test]
fn a_spec_in_latin1_keeps_its_bytes() {
    let game = Scratch::main("");
    let spec = "_:describe('text', function() _:test('is bytes', function() _:expect(('é'):byte()).is(233) end) end)";
    game.write("spec/text_spec.lua", latin1(spec));
    assert!(game.test(&[]).ok().contains("1 passed"));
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
    for (plist, cause) in
        [("", "it is cut short"), (&whole[..60], "is a damaged plist"), ("<plist><true/></plist>", "keys and values")]
    {
        run(plist).fails(0, &["'Info.plist'", cause, "the tabs load as: Zoo.lua, Main.lua"]);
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
