//! `sconce test`: what it finds, what it counts and what it prints.

use std::fs;

use crate::support::{Finished, Scratch};

fn spec(source: &str) -> Scratch {
    Scratch::with(&[("main.lua", ""), ("spec/a_spec.lua", source)])
}

/// The report, less the time on its closing line.
fn report(run: Finished) -> String {
    run.out.rsplit_once(" in ").map_or(run.out.clone(), |(report, _)| report.into())
}

#[test]
fn a_passing_run_prints_one_line() {
    let game = spec(
        "CodeaUnit.detailed = true print 'noise'
         _:describe('F', function()
           _:test('prints', function() print 'noise' _:expect(1).is(1) return true end)
           _:test('with a colon', function() _:expect(1.05):is(1, 0.1) end)
           _:test('asserts', function() assert(true) end)
           _:ignore('later', function() error 'never' end)
         end)",
    );
    let run = game.test(&[]);
    assert_eq!((run.status, run.err.as_str()), (Some(0), ""));
    assert_eq!(report(run), "3 passed, 0 failed, 1 ignored");
    assert!(game.test(&["--verbose"]).ok().contains("ok   F / prints\n"));
}

#[test]
fn a_failure_shows_its_place_values_and_output_and_counts_once() {
    let game = spec(
        "_:describe('Doors', function()\n_:describe('locked', function()\n_:test('open', function()\nprint 'trying'\n\
         _:expect('shut', 'state').is('open')\n_:expect({ a = { 1, 2 } }).equals({ a = { 1, 3 } })\nend)\nend)\nend)",
    );
    let expected = r#"FAIL spec/a_spec.lua:5: Doors / locked / open
  state
    Actual:   "shut"
    Expected: "open"
  spec/a_spec.lua:6:
    at a[2]: actual 2, expected 3
    Actual:   { a = { 1, 2 } }
    Expected: { a = { 1, 3 } }
  output:
    trying

0 passed, 1 failed, 0 ignored"#;
    assert_eq!(report(game.test(&[]).fails(1, &[])), expected);
}

#[test]
fn every_matcher_can_pass_and_can_fail() {
    let cases = [
        ("1).is(1", "1).is(2"),
        ("1).is(1.5, 0.5", "1).is(1.6, 0.5"),
        ("vec2(1, 2)).is(vec2(1, 2.1), 0.2", "vec2(1, 2)).is(vec2(1, 3), 0.2"),
        ("{}).isnt({}", "nil).isnt(nil"),
        ("{ 1, { 2 } }).equals({ 1, { 2 } }", "{ 1, extra = 2 }).equals({ 1 }"),
        ("{ a = 'x' }).has('x'", "nil).has('x'"),
        ("{ 'x' }).hasnt('y'", "nil).hasnt('y'"),
        ("'abc').matches('^a.c$'", "5).matches('5'"),
        ("function() error 'a.c' end).throws('a.c'", "function() error 'abc' end).throws('a.c'"),
        ("error).throws(", "nil).throws("),
        ("2).above(1", "1).above(1"),
        ("1).below(2", "nil).below(2"),
        ("1).atLeast(1", "0 / 0).atLeast(1"),
        ("1).atMost(1", "2).atMost(1"),
    ];
    let test = |name, code| format!("_:test('{name}', function() _:expect({code}) end)\n");
    let game = spec(&cases.map(|(good, bad)| test("good", good) + &test("bad", bad)).concat());
    let report = report(game.test(&[]).fails(1, &[]));
    assert!(
        report.ends_with("14 passed, 14 failed, 0 ignored") && !report.contains("good") && !report.contains("error:"),
        "{report}"
    );
}

#[test]
fn a_test_must_check_something() {
    let game = spec(
        "_:test('empty', function() end)\n_:test('unmatched', function()\nassert(1) _:expect(1) end)\n_:test('typo', function() _:expect(1).iss(1) end)",
    );
    game.test(&[]).fails(
        1,
        &[
            "a_spec.lua:1: empty\n  the test checks nothing",
            "a_spec.lua:3: unmatched\n  this expect has no matcher",
            "no matcher 'iss'",
            "0 passed, 3 failed",
        ],
    );
}

#[test]
fn an_error_anywhere_is_placed_and_the_other_tests_still_run() {
    let game = spec(
        "_:describe('A', function() _:before(function()\nerror 'in before' end) _:test('t', function() assert(1) end) end)
         _:describe('B', function() _:after(function()\nerror 'in after' end) _:test('t', function() assert(1) end) end)
         _:describe('C', function()\nerror 'in describe' end)
         _:describe('D', function() _:test('t', function() assert(1) end) end)",
    );
    game.write("spec/b_spec.lua", "x = = 1");
    let expected = [
        "a_spec.lua:2: A / t",
        "a_spec.lua:4: B / t",
        "a_spec.lua:6: C",
        "b_spec.lua:1:",
        "stack traceback:",
        "1 passed, 4 failed",
    ];
    game.test(&[]).fails(1, &expected);
}

#[test]
fn before_and_after_nest_and_affect_only_later_tests() {
    let game = spec(
        "local log = '' local function note(word) return function() log = log .. word assert(true) end end
         _:describe('outer', function()
           _:test('first', note '1') _:before(note '(') _:after(note ')')
           _:describe('inner', function() _:before(note '[') _:after(note ']') _:test('second', note '2') end)
           _:test('third', note '3')
         end)
         _:test('order', function() _:expect(log).is('1([2])(3)') end)",
    );
    assert_eq!(report(game.test(&[])), "4 passed, 0 failed, 0 ignored");
}

#[test]
fn an_endless_test_fails_alone_even_under_pcall() {
    let game = spec(
        "_:test('spins', function() while true do pcall(function() while true do end end) end end)
         _:test('plays', function() play.start() play.step(math.maxinteger) end)
         _:test('next', function() assert(true) end)",
    );
    game.test(&["--timeout", "0.5"]).fails(1, &["a_spec.lua:1: spins", "more than 0.5 seconds", "1 passed, 2 failed"]);
}

#[test]
fn no_tests_and_an_idle_filter_exit_with_2() {
    Scratch::main("").test(&[]).fails(2, &["no tests found"]);
    let game =
        spec("_:describe('Doors', function() _:test('open', function() assert(1) end) _:test('shut', error) end)");
    game.test(&["--filter", "windows"]).fails(2, &["no tests match"]);
    assert_eq!(report(game.test(&["--filter", "doors OPEN"])), "1 passed, 0 failed, 0 ignored");
}

const OWN_TESTS: &str = "
    -- function testInAComment() end
    local function testLocal() error 'local' end
    function testWithParameter(x) error 'parameter' end
    function testAlone() _:expect(1).is(1) end
    function testFeature() _:describe('In a function', function() _:test('t', function() assert(1) end) _:ignore('i') end) end
    _:describe('At the top', function() _:test('t', function() ran = (ran or 0) + 1 assert(ran == 1) end) end)
";

#[test]
fn tests_in_the_games_own_files_run_once() {
    let game =
        spec("_:test('t', function() play.start() _:expect(ran).is(nil) end) function testInSpec() assert(1) end");
    game.write("main.lua", OWN_TESTS);
    assert_eq!(report(game.test(&[])), "5 passed, 0 failed, 1 ignored");
}

#[test]
fn under_run_tests_wait_for_execute_which_gives_the_summary() {
    let game = Scratch::main(&format!("{OWN_TESTS} print(ran) function setup() print(_.execute()) end"));
    let summary = "Feature: testAlone\n1 Passed, 0 Ignored, 0 Failed\nFeature: In a function\n1 Passed, 1 Ignored, 0 Failed\n\
                   Feature: At the top\n1 Passed, 0 Ignored, 0 Failed\n";
    assert_eq!(game.run(0).ok(), format!("nil\n{summary}\n"));
}

#[test]
fn a_codea_project_is_set_up_first_and_may_run_its_tests_itself() {
    for setup in ["ready = true", "ready = true _.execute()"] {
        let main = format!("{OWN_TESTS} function setup() {setup} end function testReady() assert(ready) end");
        assert_eq!(report(Scratch::with(&[("Main.lua", &main)]).test(&[])), "4 passed, 0 failed, 1 ignored");
    }
}

#[test]
fn a_projects_own_codeaunit_runs_its_tests_and_their_failures_count() {
    let own = "CodeaUnit = class()
        function CodeaUnit:describe(_, body) self.failures = 0 body() end
        function CodeaUnit:test(_, body) if not pcall(body) then self.failures = self.failures + 1 end end
        function CodeaUnit:expect(_label, actual) return { is = function(x) if x ~= actual then self.failures = self.failures + 1 end end } end
        _ = CodeaUnit()";
    let main = "function testIt() _:describe('F', function()
        _:test('good', function() _:expect('label first', 1).is(1) end)
        _:test('wrong', function() _:expect('label first', 1).is(2) end)
        _:test('raises', function() error 'boom' end) end) end";
    Scratch::with(&[("CodeaUnit.lua", own), ("Main.lua", main)])
        .test(&[])
        .fails(1, &["F / wrong", "boom", "1 passed, 2 failed"]);
}

#[test]
fn each_spec_file_has_its_own_state_and_saves_and_reports_in_order() {
    let game =
        Scratch::with(&[("main.lua", ""), ("spec/support/names.lua", "return function(x) _:expect(x).is(nil) end")]);
    for (name, work) in [("a", 3_000_000), ("b/c", 0), ("d", 0)] {
        let source = format!(
            "_:test('{name}', function() for _ = 1, {work} do end require 'spec.support.names'(mark or readLocalData 'mark')
             mark = 1 saveLocalData('mark', 1) error 'end' end)"
        );
        game.write(&format!("spec/{name}.lua"), source);
    }
    let out = game.test(&[]).fails(1, &[]).out;
    let headings: Vec<&str> = out.lines().filter(|line| line.starts_with("FAIL")).collect();
    assert_eq!(headings, ["FAIL spec/a.lua:2: a", "FAIL spec/b/c.lua:2: b/c", "FAIL spec/d.lua:2: d"]);
    assert!(!game.path("saves").exists());
}

#[test]
fn a_game_that_cannot_load_is_one_failure() {
    let game = Scratch::with(&[("main.lua", "error 'broken'"), ("spec/a.lua", ""), ("spec/b.lua", "")]);
    game.test(&[]).fails(1, &["main.lua:1", "broken", "0 passed, 1 failed"]);
}

#[test]
fn play_start_gives_a_fresh_game_and_restart_keeps_the_saves() {
    let main = "state = require 'state' _ = 'clobbered'
        function setup() best, roll = readLocalData('best', 0), math.random(1 << 40) end
        function draw() state.frames = state.frames + 1 saveLocalData('best', best + 1) text('Best: ' .. best, 0, 0) end";
    let source = "function helper() return 'kept' end
        _:test('not set up', function() _:expect({ best, state.frames }).equals { nil, 0 } _:expect(play.step).throws('play.start') end)
        _:test('fresh', function()
          play.start { seed = 7, saves = { best = 5 } } play.hold 'a' play.step(3)
          local first = roll
          stray, string.stray = 1, 1
          _:expect(play.texts()).equals { 'Best: 5' }
          play.restart()
          _:expect({ best, roll, ElapsedTime, require('state').frames, input.down 'a', helper() }).equals { 6, first, 0, 0, false, 'kept' }
          _:expect(stray or string.stray).is(nil)
          play.start { seed = 8 }
          _:expect({ best, roll == first }).equals { 0, false }
        end)";
    let game = Scratch::with(&[
        ("main.lua", main),
        ("state.lua", "return { frames = 0 }"),
        ("game.toml", "strict = true"),
        ("spec/a.lua", source),
    ]);
    assert_eq!(report(game.test(&[])), "2 passed, 0 failed, 0 ignored");
}

fn snapshot_game() -> Scratch {
    let game = spec("_:test('t', function() play.start { size = { 4, 4 } } play.step() play.snapshot 'the start' end)");
    game.write("main.lua", "function draw() background(0, 0, 90) fill(255) rect(0, 0, 1, 1) end");
    game
}

#[test]
fn snapshots_are_made_on_request_and_a_mismatch_leaves_two_pictures() {
    let game = snapshot_game();
    let file = |ending: &str| game.game().join(format!("spec/snapshots/a_spec/the start.{ending}"));
    game.test(&[]).fails(1, &["--update-snapshots"]);
    assert!(!file("png").exists());
    game.test(&["--update-snapshots"]).ok();
    game.test(&[]).ok();

    game.edit("main.lua", "0, 0, 1, 1", "0, 0, 2, 1");
    game.test(&[]).fails(1, &["1 of 16 pixels differ, the first at (2, 1)"]);
    assert_eq!(image::open(file("diff.png")).unwrap().to_rgb8().get_pixel(1, 3).0, [255, 0, 0]);
    assert_eq!(image::open(file("actual.png")).unwrap().to_rgb8().get_pixel(1, 3).0, [255, 255, 255]);
    game.edit("main.lua", "0, 0, 2, 1", "0, 0, 1, 1");
    game.test(&[]).ok();
    assert!(!file("diff.png").exists() && !file("actual.png").exists());
}

#[test]
fn a_stored_snapshot_still_matches_and_one_from_another_rasteriser_says_so() {
    let game = snapshot_game();
    let mut png = fs::read(crate::support::repository("tests/fixtures/snapshot-v1.png")).unwrap();
    game.write("spec/snapshots/a_spec/the start.png", &png);
    game.test(&[]).ok();

    let chunk = b"tEXtsconce:rasteriser\x001";
    let at = png.windows(chunk.len()).position(|window| window == chunk).unwrap();
    png[at + chunk.len() - 1] = b'0';
    let checksum = crc32fast::hash(&png[at..at + chunk.len()]).to_be_bytes();
    png[at + chunk.len()..][..4].copy_from_slice(&checksum);
    game.write("spec/snapshots/a_spec/the start.png", &png);
    game.edit("main.lua", "90", "91");
    game.test(&[]).fails(1, &["made by revision 0 of Sconce's rasteriser"]);
}

#[test]
fn junit_keeps_names_and_messages_as_text() {
    let game = spec(
        r#"_:describe('<F>', function() _:test('a "b" & \1\xff]]>', function() error '</failure>' end) _:ignore 'i' end)"#,
    );
    game.test(&["--junit", "out/junit.xml"]).fails(1, &[]);
    let xml = fs::read_to_string(game.path("out/junit.xml")).unwrap();
    let document = roxmltree::Document::parse(&xml).unwrap();
    let node = |name: &str| document.descendants().find(|node| node.has_tag_name(name)).unwrap();
    assert_eq!(
        ["tests", "failures", "skipped"].map(|count| node("testsuite").attribute(count).unwrap()),
        ["2", "1", "1"]
    );
    assert_eq!(node("testcase").attribute("name"), Some("a \"b\" & \\u{1}\u{fffd}]]>"));
    assert_eq!(node("failure").attribute("message"), Some("error: </failure>"));
}

#[test]
fn coverage_counts_the_games_lines_in_coroutines_and_unloaded_files_but_not_libraries() {
    let game = spec("_:test('t', function() play.start() assert(coroutine.wrap(sign)(1) == 1) end)");
    game.write(
        "main.lua",
        "require 'lib.tool'\nfunction sign(x)\n  if x > 0 then\n    return 1\n  end\n  return -1\nend\n",
    );
    game.write("unused.lua", "return 1");
    game.write("lib/tool.lua", "return 1");
    let table = game.test(&["--coverage"]).ok();
    assert!(table.contains("83.3%") && table.contains("unused.lua") && !table.contains("tool"), "{table}");
    let lcov = fs::read_to_string(game.path("lcov.info")).unwrap();
    assert!(lcov.contains("DA:3,1\nDA:4,1\nDA:6,0\n"), "{lcov}");
}

#[test]
fn watch_runs_the_tests_again_on_a_save() {
    use std::io::BufRead;
    // Only the specs' own folder of that name holds what the tests write.
    for folder in ["plain", "snapshots"] {
        let spec = format!("{folder}/spec/a_spec.lua");
        let game = Scratch::with(&[
            (&format!("{folder}/main.lua"), ""),
            (&spec, "_:describe('d', function() _:test('t', function() assert(true) end) end)"),
        ]);
        let piped = std::process::Stdio::piped;
        let mut command = crate::support::sconce();
        command.args(["test", "--watch"]).arg(game.game().join(folder));
        let mut child = command.stdout(piped()).stderr(piped()).spawn().unwrap();
        let lines = std::io::BufReader::new(child.stdout.take().unwrap()).lines().map_while(Result::ok);
        let (sender, closing_lines) = std::sync::mpsc::channel();
        std::thread::spawn(move || {
            lines.filter(|line| line.contains(" passed, ")).try_for_each(|line| sender.send(line))
        });
        let next = || closing_lines.recv_timeout(std::time::Duration::from_secs(30)).unwrap_or_default();
        let first = next();
        game.edit(&spec, "true", "false");
        let second = next();
        child.kill().unwrap();
        child.wait().unwrap();
        assert!(
            first.starts_with("1 passed") && second.starts_with("0 passed, 1 failed"),
            "{folder}: {first}, {second}"
        );
    }
}

#[test]
fn a_test_that_a_helper_declares_belongs_to_the_spec_that_ran_it() {
    let game = spec("require 'spec.support.shared'");
    game.write("spec/support/shared.lua", "_:test('t', function() _:expect(1).is(2) end)");
    game.test(&["--filter", "a_spec"]).fails(1, &["spec/support/shared.lua:1: t", "run by spec/a_spec.lua"]);
}

#[test]
fn a_loop_variable_that_hides_the_framework_is_explained() {
    let game = spec("_:test('t', function() for _, x in ipairs { 1 } do _:expect(x).is(1) end end)");
    game.test(&[]).fails(1, &["hides the test framework's"]);
}

#[test]
fn a_misused_play_function_is_named_as_it_was_written() {
    let game =
        spec("_:test('a', function() play:start {} end)\n_:test('b', function() play.start() play.press {} end)");
    game.test(&[]).fails(1, &["write play.start with a dot", "bad argument #1 to 'play.press'"]);
}
