//! What stops a game from shipping, and what must not.

use super::*;

/// A game with a few files, and these lines in a function that never runs.
fn game_with(lines: &[&str]) -> Scratch {
    let game = Scratch::with(&[
        ("rules/dice.lua", ""),
        ("ui/init.lua", ""),
        ("hit.wav", ""),
        ("maps/sets/ground.tsx", TILESET),
    ]);
    game.write("main.lua", format!("local function later(name) {}\nend", lines.join("\n")));
    game.write("maps/cave.tmx", MAP);
    for image in ["art/hero.png", "art/old man@2x.png", "maps/sets/ground.png"] {
        game.write(image, png([9, 9, 9]));
    }
    game
}

#[test]
fn every_script_that_the_game_can_reach_must_compile() {
    let main =
        "function later(n) require 'pack' require('levels.' .. n) dofile 'deep/other.LUA' return { 'listed' } end";
    let game = Scratch::with(&[("main.lua", main), ("pack/init.lua", "require(... .. '.part')")]);
    for file in ["pack/part.lua", "levels/1.lua", "deep/other.LUA", "listed.lua", "unused.lua"] {
        game.write(file, "\nif");
    }
    let reached =
        ["error: pack/part.lua:2:", "error: levels/1.lua:2:", "error: deep/other.LUA:2:", "error: listed.lua:2:"];
    ship(&game).fails(1, &reached).fails(1, &["warning: unused.lua:2:", "4 errors"]);
    assert!(!game.path("out").exists());
}

#[test]
fn a_module_that_is_required_under_pcall_is_within_reach() {
    let game = Scratch::with(&[
        ("main.lua", "xpcall(function() require 'play' end, print) pcall(require, 'fast')"),
        ("play.lua", "function later() sprite(asset.gone) end"),
        ("fast.lua", "require 'ffi'"),
    ]);
    ship(&game)
        .fails(1, &["error: play.lua:1: there is no file 'gone'", "warning: fast.lua:1: module 'ffi'", "1 error"]);
}

#[test]
fn a_library_may_ask_for_other_systems_modules_from_any_folder() {
    let game = Scratch::with(&[
        ("main.lua", "package.path = package.path .. ';third/pack/src/?.lua' require 'third.clock' require 'pack.a'"),
        (
            "third/clock/init.lua",
            "if pcall(require, 'fastclock') then require 'fastclock' end if jit then require 'ffi' end",
        ),
        ("third/clock/bench.lua", "require 'socket' sprite 'gone.png'"),
        ("third/pack/src/pack/a.lua", "return function(name) return require('pack.' .. name), require 'lfs' end"),
    ]);
    let shipped =
        ship(&game).fails(0, &["warning: third/clock/init.lua:1: module 'ffi'", "warning: third/clock/bench.lua"]);
    assert!(!shipped.err.contains("fastclock") && !shipped.err.contains("socket"), "{}", shipped.err);
}

#[test]
fn a_missing_module_still_stops_it_where_it_is_the_games_own_or_is_always_needed() {
    let game = Scratch::with(&[
        (
            "main.lua",
            "package.preload.made = print function later() require 'made' require 'rules.a' require 'view' end",
        ),
        ("rules/a.lua", "require 'socket'\nreturn function() require 'rules.something_else' end"),
        ("view.lua", "return function() rect(0, 0, 1, 1) require 'credits' end"),
    ]);
    ship(&game).fails(1, &["rules/a.lua:1: module 'socket'", "rules/a.lua:2:", "view.lua:1:", "3 errors"]);
}

#[test]
fn a_module_in_another_language_ships_with_the_searcher_that_loads_it() {
    let searcher = "table.insert(package.searchers, function(name)
        local file = package.searchpath(name, '?.sum')
        return file and load('return ' .. readText(file))
    end)";
    let game = Scratch::with(&[("main.lua", "require 'sums' print((require 'two'))"), ("two.sum", "1 + 1")]);
    game.write("sums.lua", searcher);
    let shipped = ship(&game);
    assert_eq!((shipped.status, shipped.err.as_str()), (Some(0), ""));
}

#[test]
fn a_missing_codea_dependency_is_named() {
    let names = "<string>Documents:Buttons</string><string>Documents:CodeaUnit</string>";
    let plist = format!("<plist><dict><key>Dependencies</key><array>{names}</array></dict></plist>");
    let game = Scratch::with(&[("Main.lua", ""), ("Info.plist", &plist)]);
    assert!(!ship(&game).fails(0, &["the dependency 'Buttons' is not beside"]).err.contains("CodeaUnit"));
}

#[test]
fn a_failing_spec_stops_it_unless_tests_are_skipped() {
    let spec = "_:describe('Sums', function() _:test('add up', function() _:expect(1 + 1).is(3) end) end)";
    let game = Scratch::with(&[("main.lua", ""), ("spec/sums.lua", spec)]);
    ship(&game).fails(1, &["add up", "--skip-tests"]);
    assert!(!game.path("out").exists());
    ship_with(&game, &["game", "--out", "out", "--skip-tests"]).ok();
}

#[test]
fn each_wrong_name_is_reported_at_its_line() {
    let cases = [
        ("sprite(asset.art.Hero)", "did you mean 'art/hero.png'? Letter case"),
        ("sprite(asset .. 'Art/hero.png')", "did you mean 'art/hero.png'? Letter case"),
        ("sprite('art/Hero.png', 1, 2)", "Letter case"),
        ("local file = asset.art['villain.png']", "no file 'art/villain.png'"),
        ("readImage(asset.art.heor)", "art/hero.png"),
        ("readText(asset .. 'HIT.wav')", "Letter case"),
        ("sprite(asset.atr[name])", "no file 'atr'"),
        ("sound('Project:miss')", "no file 'miss'"),
        ("font('pixel.ttf')", "no file 'pixel.ttf'"),
        ("font('pixel.fnt')", "no file 'pixel.fnt'"),
        ("font('fonts/pixel')", "no file 'fonts/pixel'"),
        ("font(asset.art.hero)", "make a font of it with bitmapFont"),
        ("fontFallbacks('serif', 'kana.woff2')", "no file 'kana.woff2'"),
        ("fontFallbacks { 'Georgia-Bold', 'kanji.otf' }", "no file 'kanji.otf'"),
        ("bitmapFont('letters.png', 8, 8)", "no file 'letters.png'"),
        ("nineSlice('panel.png', 0, 0, 8, 8)", "no file 'panel.png'"),
        ("tilemap.load 'maps/cavern.tmx'", "maps/cave.tmx"),
        ("sprite(asset .. '../hero.png')", "outside the game's folder"),
        ("require 'rules.Dice'", "did you mean 'rules/dice.lua'? Letter case"),
        ("require('rules/dise')", "did you mean 'rules.dice'"),
        ("do local asset = {} end sprite(asset.gone)", "no file 'gone'"),
        ("pcall(print) require 'gone'", "module 'gone' not found"),
    ];
    let errors = ship(&game_with(&cases.map(|(line, _)| line))).fails(1, &[&format!("{} errors", cases.len())]).err;
    for (index, ((line, message), reported)) in cases.iter().zip(errors.lines()).enumerate() {
        assert!(
            reported.starts_with(&format!("error: main.lua:{}: ", index + 1)) && reported.contains(message),
            "{line}: {reported}"
        );
    }
}

#[test]
fn names_that_are_right_or_are_no_files_pass_in_silence() {
    let game = game_with(&[
        "sprite(asset.art.hero) sprite(asset.art.old_man) sprite('art/old man.png') sprite(asset.art .. 'hero.png')",
        "sprite(asset.art[name]) sprite(asset .. 'art/he' .. name) sprite('art/' .. name) print(asset.art.hero.path, #asset.all)",
        "require 'rules.dice' require 'rules/dice' require 'ui' require 'string' require('rules.' .. name)",
        "pcall(require, 'socket') pcall(function() return (require 'ffi') end) xpcall(function() require 'bit' end, print)",
        "-- sprite(asset.gone) require 'gone'",
        "print('require \"gone\"', [[asset.gone]], name.asset.gone, name:require('gone'), { asset = 1 })",
        "for _, asset in ipairs(name) do print(asset.gone) end",
        "print(function(a, asset) if a then return asset.gone end return asset.gone end)",
        "do local sprite <const> = print sprite('gone') end",
        "sound('hit') sound(asset.hit) font('Helvetica') text('gone.png') tilemap.load(asset.maps.cave)",
        "saveText(asset .. 'scores.txt', '') readText(asset.scores) io.open('log/run.txt', 'w') print(asset.log, asset.documents.x)",
        "saveImage(asset .. 'cache.png', name) sprite(asset.cache)",
        "package.path = package.path .. ';rules/?.lua' require 'dice'",
    ]);
    let shipped = ship(&game);
    assert_eq!((shipped.status, shipped.err.as_str()), (Some(0), ""));
}

#[test]
fn a_name_that_may_be_missing_on_purpose_is_a_warning() {
    let game = game_with(&["readText(asset .. 'mods.txt') require 'lib.portable'"]);
    game.write("lib/portable.lua", "if jit then require 'ffi' end");
    ship(&game)
        .fails(0, &["warning: main.lua:1: there is no file 'mods.txt'", "warning: lib/portable.lua:1: module 'ffi'"]);
}

#[test]
fn a_file_that_is_used_must_be_shipped_and_so_must_a_maps_parts() {
    let game = game_with(&["sprite(asset.art.hero)", "require 'ui'", "tilemap.load(asset.maps.cave)"]);
    game.write("game.toml", "exclude = ['*.png', 'ui']");
    ship(&game).fails(
        1,
        &["1: 'art/hero.png' is used", "2: 'ui/init.lua' is used", "3: maps/cave.tmx: 'maps/sets/ground.png' is used"],
    );

    game.write("game.toml", "");
    game.edit("maps/sets/ground.tsx", "ground.png", "Ground.png");
    ship(&game).fails(1, &["main.lua:3:", "Letter case"]);
    game.write("game.toml", "icon = 'icon.png'");
    ship(&game).fails(2, &["the icon icon.png does not exist"]);
}

#[test]
fn a_shader_that_is_named_must_exist_and_compile() {
    let lines =
        ["shader(asset.glow)", "shader('wave.vert', 'glow.frag')", "shader 'Project:Own'", "shader 'void main() {}'"];
    let game = game_with(&lines);
    let programs = ["glow.frag", "wave.vert", "Own.shader/Vertex.vsh", "Own.shader/Fragment.fsh"];
    programs.iter().for_each(|file| game.write(file, "void main() {}"));
    let shipped = ship(&game);
    assert_eq!((shipped.status, shipped.err.as_str()), (Some(0), ""));

    game.write("glow.frag", "void main() {\n  gl_FragColor = 1.0;\n}");
    game.write("Own.shader/Vertex.vsh", "void main() { discard; }");
    game.edit("main.lua", "wave.vert", "waves.vert");
    ship(&game).fails(
        1,
        &[
            "main.lua:1: glow.frag:2:",
            "2: glow.frag:2:",
            "no file 'waves.vert'",
            "main.lua:3: Own.shader/Vertex.vsh:1:",
        ],
    );
}
