//! busted's specs: which files are, what they see, and how they fail. `tests/busted` has those that pass.

use std::fs;
use std::process::Command;

use crate::support::{Finished, Scratch, repository, sconce};

const TOTALS: (u32, u32) = (51, 2);

fn spec(source: &str) -> Scratch {
    Scratch::with(&[("main.lua", ""), ("spec/a_spec.lua", source)])
}

/// The report, less the time on its closing line.
fn report(run: Finished) -> String {
    run.out.rsplit_once(" in ").map_or(run.err, |(report, _)| report.into())
}

#[test]
fn a_librarys_specs_pass_with_no_game() {
    let run = Finished::of(sconce().arg("test").arg(repository("tests/busted")));
    assert_eq!(report(run), format!("{} passed, 0 failed, {} ignored", TOTALS.0, TOTALS.1));
}

#[test]
#[ignore = "needs Debian's lua-busted and lua5.4"]
fn busted_itself_gives_the_same_totals() {
    let mut busted = Command::new("busted");
    busted.args(["--lua=lua5.4", "--output=plainTerminal"]).current_dir(repository("tests/busted"));
    let out = Finished::of(&mut busted).ok();
    assert!(out.contains(&format!("{} successes / 0 failures / 0 errors / {} pending", TOTALS.0, TOTALS.1)), "{out}");
}

#[test]
fn a_failure_stops_its_test_and_shows_its_place_and_values() {
    let game = spec(
        "describe('Doors', function()
           it('open', function() print 'trying'
             assert.are.same({ a = { 1, 3 } }, { a = { 1, 2 } }, 'state')
             error 'never' end)
           it('ring', function() local bell = spy.new() bell(1, 'x')
             assert.spy(bell).was.called_with(2, match.is_string()) end)
           it('catch', function() pcall(assert.equal, 1, 2)
             assert.is_not_nil(nil) end)
         end)",
    );
    let expected = r#"FAIL spec/a_spec.lua:3: Doors / open
  state
    at a[2]: actual 2, expected 3
    Actual:   { a = { 1, 2 } }
    Expected: { a = { 1, 3 } }
  output:
    trying

FAIL spec/a_spec.lua:6: Doors / ring
    Actual:   1 call
              (1, "x")
    Expected: a call with (2, match.is_string())

FAIL spec/a_spec.lua:8: Doors / catch
    Actual:   nil
    Expected: anything but nil

0 passed, 3 failed, 0 ignored"#;
    assert_eq!(report(game.test(&[]).fails(1, &[])), expected);
}

#[test]
fn an_error_anywhere_is_one_failure_and_the_rest_still_runs() {
    let game = spec(
        "describe('A', function() before_each(function() assert.equal(1, 2) end) it('t', error) end)
         describe('B', function() setup(function() error 'b' end) it('t', error) it('u', error) end)
         describe('C', function() lazy_setup(function() error 'c' end) it('t', error) it('u', error) end)
         describe('D', function() it('t', error) error 'd' end)
         describe('E', function() it('t', function() pcall(assert.equal, 1, 2) error 'own' end) end)
         describe('F', function() it('t', function() while true do pcall(function() while true do end end) end end) end)
         describe('G', function() it('t', function() it('u', error) end) end)
         describe('H', function() it('t', function() coroutine.wrap(function() assert.equal(1, 22) end)() end) end)
         describe('I', function() it('checks nothing', function() end) end)",
    );
    let expected = [
        ":1: A / t\n  in before_each\n    Actual:   2",
        ":2: B / (setup)",
        ":3: C / (lazy_setup)",
        ":4: D / (the describe itself)",
        ":5: E / t\n  error: own",
        ":6: F / t",
        "it cannot be used inside a test",
        ":8: H / t",
        "Actual:   22",
        "1 passed, 8 failed",
    ];
    game.test(&["--timeout", "0.5"]).fails(1, &expected);
}

#[test]
fn tags_choose_the_tests_of_either_style() {
    let game = spec(
        "describe('a #slow', function() setup(function() error 'slow' end) it('t', error) end)
         describe('b #fast', function() it('t', function() end) it('u #faster', function() end) end)",
    );
    game.write("spec/b_spec.lua", "_:test('c #faster', function() assert(true) end)");
    for (flags, passed) in
        [("--exclude-tags=slow", 3), ("--exclude-tags=slow,fast", 1), ("--exclude-tags=slow,faster", 1)]
    {
        assert_eq!(report(game.test(&[flags])), format!("{passed} passed, 0 failed, 0 ignored"), "{flags}");
    }
    assert_eq!(report(game.test(&["--tags", "#fast", "--exclude-tags", "slow"])), "2 passed, 0 failed, 0 ignored");
    game.test(&["--tags", "none", "--exclude-tags", "slow"]).fails(2, &["no tests match the tags"]);
}

const OWN_NAMES: &str = "
    function describe(item) return 'a ' .. item end
    function spy(room, visit) return visit(room) end
    it, test, mock, stub, match, lives = 'tag', true, 1, 2, 3, 3
    function setup() ready = true end
    function draw() text(describe 'sword' .. it .. mock + stub + match .. lives, 9, 9) sound(SOUND_HIT, 1) end";

#[test]
fn a_game_keeps_its_own_names_and_a_busted_spec_plays_it() {
    let game = spec(
        "local rules = require 'rules'
         describe('the game', function()
           before_each(function() play.start() end)
           it('plays', function()
             lives = 2
             stub(_G, 'sound')
             play.step()
             assert.same({ 'a swordtag62' }, play.texts())
             assert.stub(sound).was.called(1)
             assert.equal(rules, require 'rules')
           end)
           it('has its own names in a test', function()
             ready = false
             setup()
             assert.same({ true, 'a key', 3, 1 }, { ready, describe 'key', lives, _G.mock })
             _:expect(_G.before_each).is(nil)
           end)
         end)",
    );
    game.write("main.lua", OWN_NAMES);
    game.write("rules.lua", "assert(type(assert) == 'function' and not rawget(_G, 'before_each')) return {}");
    game.write("game.toml", "strict = true");
    game.write(
        "spec/b_spec.lua",
        "_:test('t', function()
           setup()
           assert(ready and mock == 1 and before_each == nil and type(assert) == 'function')
           assert(describe('key', function() end) == 'a key')
         end)",
    );
    assert_eq!(report(game.test(&[])), "3 passed, 0 failed, 0 ignored");
}

#[test]
fn a_spy_may_stand_for_a_callback_and_keeps_a_vector_as_it_was() {
    let game = spec(
        "it('callback', function()
           play.start()
           local own, spied = draw, spy.on(_G, 'draw')
           play.step(2)
           assert.spy(draw).was.called(2)
           spied:revert()
           assert.equal(own, draw)
         end)
         it('vector', function()
           local spied, at, tint = spy.new(), vec2(1, 2), color(3)
           spied(at, { tint })
           at.x, tint.r = 9, 9
           assert.spy(spied).was.called_with(vec2(1, 2), { color(3) })
         end)",
    );
    game.write("main.lua", "function draw() end");
    assert_eq!(report(game.test(&[])), "2 passed, 0 failed, 0 ignored");
}

#[test]
fn a_projects_own_describe_and_it_for_codeaunit_still_serve() {
    let own = "function describe(name, body) _:describe('own ' .. name, body) end
               function it(name, body) _:test(name, body) end";
    let source = "describe('d', function() it('t', function() assert(true) end) end)";
    let game = spec(source);
    game.write("main.lua", own);
    assert!(game.test(&["-v"]).ok().contains("ok   own d / t\n"));
    let game = spec(&format!("require 'spec.support.own' easy = true assert(_G.easy) {source}"));
    game.write("spec/support/own.lua", own);
    assert!(game.test(&["-v"]).ok().contains("ok   own d / t\n"));
}

#[test]
fn a_codeaunit_spec_may_require_luassert_and_a_games_module_comes_first() {
    let game =
        spec("local check = require 'luassert'\n_:test('t', function() check.equal('hello', (require 'say')) end)");
    game.write("say.lua", "return 'hi'");
    game.test(&[]).fails(1, &["a_spec.lua:2: t\n    Actual:   \"hi\"\n    Expected: \"hello\""]);
}

#[test]
fn a_running_game_has_none_of_it() {
    let game = Scratch::main("print(describe, it, spy, type(assert), (pcall(require, 'luassert')))");
    assert_eq!(game.run(0).ok(), "nil\tnil\tnil\tfunction\tfalse\n");
}

#[test]
fn helpers_are_not_run_alone_and_no_test_is_left_out() {
    let passing = "describe('d', function() it('t', function() assert.is_true(true) end) end)";
    let game = spec(&format!("require 'spec.shared' {passing}"));
    for file in ["spec/shared.lua", "spec/doors.lua", "tests/rules_spec.lua", "vendor/theirs/spec/their_spec.lua"] {
        game.write(file, passing);
    }
    game.write("spec/fixtures/broken.lua", "x = = 1");
    assert_eq!(report(game.test(&[])), "4 passed, 0 failed, 0 ignored");
    assert_eq!(report(game.sconce("test game/spec/a_spec.lua")), "2 passed, 0 failed, 0 ignored");
    assert_eq!(report(game.sconce("test game/spec")), "3 passed, 0 failed, 0 ignored");
}

#[test]
fn the_settings_file_gives_a_path_a_helper_and_tags() {
    let game = spec(
        "it('t', function() play.start() assert.equal(7, require 'deep' + bonus) end)
         it('u #slow', error)",
    );
    game.write("lua/deep.lua", "return 5");
    game.write("spec/helper.lua", "bonus = 2");
    game.write(
        ".busted",
        "\u{feff}return { _all = { lpath = './lua/?.lua' },\r\n default = { helper = 'spec/helper.lua', ['exclude-tags'] = { 'slow' } } }",
    );
    assert_eq!(report(game.test(&[])), "1 passed, 0 failed, 0 ignored");
    game.test(&["--tags=slow"]).fails(1, &["0 passed, 1 failed"]);
    game.write(".busted", "return {\n= }");
    game.test(&[]).fails(1, &[".busted:2:"]);
}

#[test]
fn every_name_that_the_editor_is_told_of_exists() {
    let game = Scratch::with(&[]);
    game.sconce("new game").ok();
    let stub = fs::read_to_string(game.game().join(".sconce/api/busted.lua")).unwrap();
    let code = stub.lines().filter(|line| !line.is_empty() && !line.starts_with("--") && !line.starts_with("local"));
    let names = code.filter_map(|line| line.trim_start_matches("function ").split(['(', ' ', ':']).next());
    let check = |name: &str| {
        format!("it('{name}', function() assert({name}) assert.no.match('there is no', why({name})) end)\n")
    };
    let why = "local function why(f) return tostring(select(2, pcall(f)) or '') end\n";
    game.write("spec/names_spec.lua", why.to_owned() + &names.map(check).collect::<String>());
    assert_eq!(report(game.test(&["--filter", "names_spec"])), "92 passed, 0 failed, 0 ignored");
}
