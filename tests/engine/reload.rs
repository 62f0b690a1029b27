//! Reloading, through `sconce repl`.

mod cases;
mod games;
mod histories;
mod layout;
mod oracle;
mod programs;

use rand::{Rng, SeedableRng};

use crate::support::Scratch;

#[test]
fn edited_functions_fail_as_those_of_a_fresh_start_do() {
    for seed in 0..300 {
        let mut bytes = [0; 300];
        rand_xoshiro::Xoshiro256PlusPlus::seed_from_u64(seed).fill_bytes(&mut bytes);
        histories::play(&bytes);
    }
}

#[test]
fn a_file_with_every_local_that_lua_allows_reloads() {
    let locals: String = (1..=200).map(|n| format!("local v{n} = {n}\n")).collect();
    let game = Scratch::main(&format!("{locals}function get() return v1 end"));
    let mut repl = game.repl();
    game.edit("main.lua", "return v1", "return v1 + v200");
    game.edit("main.lua", "v1 = 1", "v1 = 5");
    repl.ask(":reload");
    assert_eq!(repl.ask("get()"), "205");
}

#[test]
fn a_file_nested_nearly_as_deeply_as_lua_allows_reloads() {
    let game = Scratch::main(&format!("n = 1\nt = {}{}", "{".repeat(150), "}".repeat(150)));
    let mut repl = game.repl();
    game.edit("main.lua", "n = 1", "n = 2");
    repl.ask(":reload");
    assert_eq!(repl.ask("n"), "2");
}

#[test]
fn an_edit_nested_beyond_luas_limit_is_a_syntax_error() {
    let game = Scratch::main("n = 1");
    let mut repl = game.repl();
    for (open, close) in [("{", "}"), ("(", ")"), ("f{", "}"), ("function() return ", " end"), ("a[", "]")] {
        game.write("main.lua", format!("n = {}2{}", open.repeat(50_000), close.repeat(50_000)));
        repl.ask(":reload");
        assert_eq!(repl.ask("n"), "1");
        assert!(repl.errors().contains("error"), "{open}");
    }
}

#[test]
fn a_change_of_encoding_or_line_endings_is_no_edit() {
    let source = "#!/usr/bin/env sconce\nname = [[\ncafé\nnoir]]\nfunction boom() error('x') end\n";
    let game = Scratch::main(source);
    let mut repl = game.repl();
    repl.ask("name = 'played'");
    let utf16 = "\u{feff}".encode_utf16().chain(source.encode_utf16()).flat_map(u16::to_le_bytes);
    let crlf = format!("\u{feff}{}", source.replace('\n', "\r\n"));
    for bytes in [crlf.into_bytes(), utf16.collect()] {
        game.write("main.lua", bytes);
        repl.ask(":reload");
        assert_eq!(repl.ask("name, select(2, pcall(boom))"), "played\tmain.lua:5: x");
    }
}

#[test]
fn one_entry_of_a_long_list_is_edited_and_another_added() {
    let rows: String = (0..3000).map(|n| format!("{{ id = {n}, tiles = {{ 0, 0, 0 }} }},\n")).collect();
    let game = Scratch::main(&format!("rows = {{\n{rows}}}\nflat = {{ {} 1 }}", "0, ".repeat(20_000)));
    let mut repl = game.repl();
    repl.ask("row, flat[7] = rows[2001], 9");
    game.edit("main.lua", "id = 2000, tiles = { 0", "id = 2000, tiles = { 5");
    game.edit("main.lua", "rows = {", "rows = { {},");
    game.edit("main.lua", "0,  1 }", "3, 1 }");
    repl.ask(":reload");
    assert_eq!(repl.ask("rows[2002] == row, row.tiles[1], flat[7], flat[20000], #flat"), "true\t5\t9\t3\t20001");
}

/// Closures change in place behind the collector's back, so try it at every stage of both kinds of collection.
#[test]
fn closures_survive_reloads_in_the_middle_of_a_collection() {
    for mode in ["incremental", "generational"] {
        let source = |round: usize| {
            let sum = ["a", "a + b", "a + b + c"][round % 3];
            format!(
                "local a, b, c = 1, 10, 100
                function make(n) return function() return n + {sum} + {round}000 end end
                function setup() collectgarbage('{mode}'); held, keyed = {{}}, {{}} end
                function draw()
                  for i = 1, 50 do held[i] = i % 2 == 0 and held[i] or make(i); keyed[held[2] or 0] = true; make(0) end
                  talk = coroutine.wrap(function(f) coroutine.yield(); return f() end)
                  talk(held[2])
                  collectgarbage('step', {})
                end",
                round % 7
            )
        };
        let game = Scratch::main(&source(0));
        let mut repl = game.repl();
        for round in 1..60 {
            repl.ask(":step 2");
            game.write("main.lua", source(round));
            repl.ask(":reload");
            let value = 2 + [1, 11, 111][round % 3] + round * 1000;
            let answer = repl.ask("collectgarbage('step') and nil or held[2](), talk(), keyed[held[2]]");
            assert_eq!(answer, format!("{value}\t{value}\ttrue"), "{mode}: {}", repl.errors());
        }
    }
}

#[test]
fn reloading_the_dungeon_again_and_again_keeps_nothing() {
    let game = Scratch::copy_of("scripts");
    let mut repl = game.repl();
    let mut kilobytes_after = |reloads: usize| {
        for round in 0..reloads {
            let edits = [
                ("monsters.lua", "\"slimes\"", "\"slimes\", { \"smears\" } and \"smears\""),
                (
                    "main.lua",
                    "function draw()",
                    "local extra = { 1 }\nfunction draw() assert(function() return extra end)",
                ),
            ];
            for (file, plain, edited) in edits {
                let (old, new) = if round % 2 == 0 { (plain, edited) } else { (edited, plain) };
                game.edit(file, old, new);
            }
            repl.ask(":reload\n:step");
            assert!(repl.errors().starts_with("reloaded"));
        }
        repl.ask("collectgarbage() collectgarbage()");
        repl.ask("collectgarbage('count')").parse::<f64>().unwrap()
    };
    let (warm, later) = (kilobytes_after(20), kilobytes_after(100));
    assert!(later - warm < 10.0, "{warm} KB grew to {later} KB");
}
