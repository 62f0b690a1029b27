//! A green run means that the tests ran.

use crate::support::Scratch;

const PASSING: &str = "_:test('ok', function() assert(true) end)";

#[track_caller]
fn totals(files: &[(&str, &str)], flags: &[&str]) -> String {
    let run = Scratch::with(&[[("main.lua", "")].as_slice(), files].concat()).test(flags);
    let totals = run.out.lines().last().and_then(|line| line.split(", 0 ignored").next()).unwrap_or(&run.err);
    assert_eq!(run.status == Some(0), totals.ends_with(" 0 failed"), "{run:?}");
    totals.into()
}

#[test]
fn no_declared_test_is_dropped_or_merged() {
    let cases = [
        ("main.lua", "for i = 1, 3 do _:test('case', function() _:expect(i).is(3) end) end", "1 passed, 2 failed"),
        ("main.lua", "_:test('a', function() assert(true) end) _.execute() _:test('b', error)", "1 passed, 1 failed"),
        ("main.lua", "function testA() assert(false) end\nfunction testA() assert(true) end", "1 passed, 1 failed"),
        ("main.lua", "function setup() if true then end _:test('t', error) end", "0 passed, 1 failed"),
        ("spec/a.lua", "function testA() assert(false) end\nfunction testA() assert(true) end", "1 passed, 1 failed"),
        ("spec/a.lua", "function testA() assert(true) end\nfunction testB(t) end", "1 passed, 1 failed"),
        ("spec/a.lua", "function testA() testLevel(1) end\nfunction testLevel(n) assert(n) end", "1 passed, 0 failed"),
        ("rules/unloaded.lua", "_:describe('d', function() _:test('t', error) end)", "0 passed, 1 failed"),
        ("tests/doors_spec.lua", "function testA() assert(false) end", "0 passed, 1 failed"),
        ("spec/support/doors_spec.lua", "_:test('t', error)", "0 passed, 1 failed"),
    ];
    for (file, source, expected) in cases {
        assert_eq!(totals(&[(file, source)], &[]), expected, "{source}");
    }
    let loaded = [("main.lua", "require 'rules'"), ("rules.lua", PASSING), ("lib/theirs.lua", "_:test('t', error)")];
    assert_eq!(totals(&loaded, &[]), "1 passed, 0 failed");
    let shadowed = [
        ("main.lua", "function testA() assert(true) end"),
        ("spec/a.lua", "function testA() assert(false) end play.start()"),
    ];
    assert_eq!(totals(&shadowed, &[]), "1 passed, 1 failed");
}

#[test]
fn a_game_that_declares_its_tests_on_every_frame_has_them_once() {
    let game = Scratch::main("function draw() for _i = 1, 2 do _:test('t', error) end end");
    assert_eq!(game.repl().ask(":step 5\n_.execute() and nil").matches("FAIL").count(), 2);
}

#[test]
fn a_file_named_as_a_spec_must_yield_a_test() {
    for name in ["a_spec", "a.spec", "ASpec", "a_test", "test_a"] {
        let files = [("spec/ok.lua", PASSING), (&format!("spec/{name}.lua"), "local function testA() end")];
        assert_eq!(totals(&files, &[]), "1 passed, 1 failed", "{name}");
        assert_eq!(totals(&files, &["--filter", "ok"]), "1 passed, 0 failed", "{name}");
    }
    let helpers = [("spec/ok.lua", PASSING), ("spec/rooms.lua", "return {}"), ("spec/test_helper.lua", "return {}")];
    assert_eq!(totals(&helpers, &[]), "1 passed, 0 failed");
}

#[test]
fn a_module_that_a_spec_holds_is_the_running_games() {
    let spec = "local world, later, count = require 'world', require 'later', require 'count'
        local hurt = world.hurt
        for round = 1, 3 do _:test('t', function()
          play.start()
          _:expect({ world.hp, later.seen, count(), rawequal(world, require 'world') }).equals({ 10, false, 1, true })
          play.step(2)
          hurt()
          _:expect({ world.hp, later.seen }).equals({ 7, true })
          play.press('r')
          _:expect(world.hp).is(10)
        end) end
        _:test('what it has let go is not loaded', function()
          require 'cheat'
          play.start()
          _:expect(package.loaded.cheat).is(nil)
        end)";
    let files = [
        ("main.lua", "local world = require 'world'
          function draw() world.hurt() require('later').seen = true if input.pressed('r') then viewer.restart() end end"),
        ("world.lua", "local state = { hp = 10 } function state.hurt() state.hp = state.hp - 1 end return state"),
        ("later.lua", "return { seen = false }"),
        ("count.lua", "local n = 0 return function() n = n + 1 return n end"),
        ("cheat.lua", "return {}"),
        ("spec/a_spec.lua", spec),
    ];
    assert_eq!(totals(&files, &[]), "4 passed, 0 failed");
}

#[test]
fn a_mistaken_check_does_not_pass() {
    let checks = [
        "_:expect(bad).throws('main')",
        "_:expect(coroutine.wrap(bad)).throws('.lua')",
        "play.start() play.step(0)",
        "play.start() play.step(-1)",
        "play.start() play.press('jupm')",
        "play.start() play.parameter('Speed', 1) play.step()",
        "play.start { 7 } play.step()",
    ];
    for check in checks {
        let files = [
            ("main.lua", "function bad() return nil + 1 end"),
            ("spec/a.lua", &format!("_:test('t', function() {check} end)")),
        ];
        assert_eq!(totals(&files, &[]), "0 passed, 1 failed", "{check}");
    }
    let place = "_:test('t', function() _:expect(function() error('no') end).throws('a.lua:1: no') end)";
    assert_eq!(totals(&[("spec/a.lua", place)], &[]), "1 passed, 0 failed");
}
