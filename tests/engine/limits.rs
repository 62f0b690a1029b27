//! No script takes the engine down.

use std::sync::{Mutex, MutexGuard, PoisonError};
use std::thread;

use crate::support::Scratch;

/// A crowd of endless games would starve another test's heavy frame past the time limit, so those take turns.
fn take_the_cores() -> MutexGuard<'static, ()> {
    static CORES: Mutex<()> = Mutex::new(());
    CORES.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Each waits out a time limit, so they run side by side.
fn all_fail(bodies: &[&str], messages: &[&str]) {
    let _cores = take_the_cores();
    thread::scope(|scope| {
        for body in bodies {
            scope.spawn(move || {
                let game = Scratch::main(&format!("function draw()\n  saveLocalData('kept', 1) {body}\nend"));
                game.write("game.toml", "memory_mb = 32");
                game.run(1).fails(1, messages);
                game.write("main.lua", "print(readLocalData('kept'))");
                assert_eq!(game.run(0).ok(), "1\n", "{body}");
            });
        }
    });
}

#[test]
fn an_endless_frame_is_stopped_wherever_it_hides() {
    let bodies = [
        "while true do end",
        "for _ = 1, math.huge do end",
        "local function f() return f() end f()",
        "coroutine.wrap(function() while true do end end)()",
        "while true do pcall(function() while true do end end) end",
        "while true do xpcall(error, function() while true do end end) end",
        "setmetatable({}, { __gc = function() while true do end end }) collectgarbage() local _ = 1",
        "string.rep('a', 99):find(string.rep('a*', 30) .. 'b')",
        "table.move({}, 1, math.maxinteger - 1, 2)",
    ];
    all_fail(&bodies, &["main.lua:2: the frame ran for more than 5 seconds"]);
}

#[test]
fn a_call_that_cannot_be_interrupted_ends_the_process_with_the_saves_written() {
    all_fail(
        &["string.rep('a', 1 << 23):find(string.rep('a', 1 << 22) .. 'b', 1, true)"],
        &["more than 5 seconds", "saves are written"],
    );
}

#[test]
fn memory_is_limited_whoever_holds_it() {
    let bodies = [
        "local t = {} while true do t[#t + 1] = {} end",
        "local s = 'x' while true do s = s .. s end",
        "local _ = string.rep('x', 1 << 30)",
        "local t = {} while true do t[#t + 1] = vec2() end",
        "local t = {} while true do t[#t + 1] = image(512, 512) end",
        "local t = {} while true do t[#t + 1] = tilemap(500, 500, spritesheet(image(8, 8), 8, 8)) end",
        "local t = {} for i = 1, 99 do saveText('' .. i, ('x'):rep(1 << 20)) t[i] = io.open('' .. i, 'w') end",
        "for i = 1, 100 do input.bind(('x'):rep(1 << 20) .. i, 'a') end",
    ];
    all_fail(&bodies, &["main.lua:2:", "32 MB (memory_mb in game.toml)"]);
}

#[test]
fn a_sound_counts_for_as_long_as_it_can_be_heard() {
    // Each sound takes 2 MB once it is decoded, and an eighth of that before.
    let samples = "local samples, held = ('x'):rep(1 << 18), {}";
    let written = "saveText('made.wav', string.pack('<c4I4c8I4I2I2I4I4I2I2c4s4', \
        'RIFF', 36 + #samples, 'WAVEfmt ', 16, 1, 1, 96000, 96000, 1, 8, 'data', samples))";
    let forty = |body: &str| format!("{samples} {written} for i = 1, 40 do {body} end");
    let bodies = [
        "sound(soundbuffer(samples))",
        "held[i] = sound(soundbuffer(samples)) held[i]:stop()",
        "sound('made.wav')",
        "held[i] = sound('made.wav') held[i]:stop()",
    ];
    all_fail(&bodies.map(forty).each_ref().map(String::as_str), &["main.lua:2:", "32 MB (memory_mb in game.toml)"]);

    let _cores = take_the_cores();
    let forgotten = forty("sound(soundbuffer(samples)):stop() sound('made.wav'):stop() music(soundbuffer(samples))");
    Scratch::with(&[("game.toml", "memory_mb = 32"), ("main.lua", &forgotten)]).run(0).ok();
}

#[test]
fn garbage_images_do_not_count() {
    let game = Scratch::with(&[
        ("game.toml", "memory_mb = 32"),
        ("main.lua", "for _ = 1, 300 do image(512, 512) end print 'ok'"),
    ]);
    assert_eq!(game.run(0).ok(), "ok\n");
}

#[test]
fn deep_recursion_is_an_error_with_a_short_report() {
    let bodies = [
        "local function f() return 1 + f() end f()",
        "local function f() ('a'):gsub('.', f) end f()",
        "local function f() return coroutine.wrap(f)() end f()",
    ];
    for (body, config) in bodies.into_iter().flat_map(|body| [(body, ""), (body, "memory_mb = 16")]) {
        let game = Scratch::with(&[("main.lua", &format!("\n{body}")), ("game.toml", config)]);
        let run = game.run(0).fails(1, &["main.lua:2:", "nested too deeply"]);
        assert!(run.err.lines().count() < 10 && run.err.len() < 600, "{}", run.err);
    }
}

#[test]
fn deeply_nested_source_is_an_error() {
    for (open, close) in [("(", ")"), ("{", "}"), ("function() return ", " end")] {
        let game = Scratch::main(&format!("x = {}1{}", open.repeat(100_000), close.repeat(100_000)));
        game.run(0).fails(1, &["main.lua:1:", "nested too deeply"]);
        assert!(game.repl().errors().contains("nested too deeply"));
    }
}

#[test]
fn load_returns_the_message_of_whatever_stopped_it() {
    let source = "print(load('x = ' .. ('{'):rep(300), '=deep')) print(load(function() error('no text', 0) end))";
    let expected = "nil\tdeep:1: brackets or blocks are nested too deeply near '{'\nnil\tno text\n";
    assert_eq!(Scratch::main(source).run(0).ok(), expected);
}

#[test]
fn a_fix_resumes_a_game_that_met_a_limit() {
    for fault in ["while true do end", "while true do hoard[#hoard + 1] = {} end"] {
        let source = format!("n, hoard = 0, {{}} function draw() n = n + 1 {fault} end");
        let game = Scratch::with(&[("game.toml", "memory_mb = 32"), ("main.lua", &source)]);
        let mut repl = game.repl();
        repl.ask(":step");
        assert!(repl.errors().contains("main.lua:1:"));
        game.edit("main.lua", fault, "hoard = {}");
        repl.ask(":reload");
        repl.ask(":step 2");
        assert_eq!(repl.ask("n"), "2", "{}", repl.errors());
    }
}

#[test]
fn a_finaliser_cannot_hold_up_the_end() {
    let game = Scratch::main(
        "keep = setmetatable({}, { __gc = function() rect(0, 0, 1, 1) end })
        keep2 = setmetatable({}, { __gc = function() while true do end end }) print 'ok'",
    );
    assert_eq!(game.run(1).ok(), "ok\n");
}

#[test]
fn odd_values_never_panic_or_hang_the_api() {
    let game = Scratch::odd_values();
    game.write("game.toml", "memory_mb = 64");
    for seed in ["1", "2", "3"] {
        game.test(&["--seed", seed, "--timeout", "120"]).fails(0, &["1 passed"]);
    }
}

#[test]
fn a_callback_runs_on_the_coroutine_that_called_the_engine() {
    let source = "local depth, ran = 0
        local function search(blocked) return grid.path({ width = 2, height = 1, blocked = blocked }, 1, 1, 2, 1) end
        local thread = coroutine.create(search)
        coroutine.resume(thread, function() ran = coroutine.running() end)
        local function deeper() depth = depth + 1 return coroutine.wrap(search)(deeper) end
        print(ran == thread, (pcall(deeper)), depth > 20 and depth < 200)";
    assert_eq!(Scratch::main(source).run(0).ok(), "true\tfalse\ttrue\n");
}

#[test]
fn metamethods_and_finalisers_may_call_the_engine() {
    let source = "local function proxy(fields)
          return setmetatable({}, { __index = function(_, key) return vec2() and fields[key] end })
        end
        local area = proxy { width = 3, height = 1, blocked = function() end }
        print(#grid.path(area, 1, 1, 3, 1), grid.distances(area, { proxy { x = 1, y = 1 } }):get(3, 1))
        local finalised = 0
        for _ = 1, 100 do
          setmetatable({}, { __gc = function() finalised = finalised + vec2(1, 0).x end })
          image(1024, 1024)
        end
        collectgarbage()
        print(finalised)";
    assert_eq!(Scratch::main(source).run(0).ok(), "2\t2\n100.0\n");
}
