//! What an author reads when a script goes wrong.

use crate::support::Scratch;

#[test]
fn an_error_has_its_place_and_a_traceback_of_the_games_own_frames() {
    let game = Scratch::with(&[
        ("main.lua", "local Door = require 'door'\nfunction draw()\n  Door()\nend"),
        ("door.lua", "local Door = class()\nfunction Door:init()\n  self.lock.open = true\nend\nreturn Door"),
    ]);
    let expected = "error: door.lua:3: attempt to index a nil value (field 'lock')\nstack traceback:\n  \
                    door.lua:3: in function 'init'\n  main.lua:3: in function 'draw'\n";
    assert_eq!(game.run(1).fails(1, &[]).err, expected);
}

#[test]
fn an_error_in_a_coroutine_keeps_the_coroutines_frames() {
    let body = "local function fail()\n  error('deep')\nend\nlocal function body()\n  fail()\nend\n";
    for start in ["coroutine.wrap(body)()", "assert(coroutine.resume(coroutine.create(body)))"] {
        let run = Scratch::main(&format!("{body}{start}")).run(1);
        run.fails(1, &["error: main.lua:2: deep\n", "main.lua:5: in", "main.lua:7: in main chunk"]);
    }
}

#[test]
fn any_value_can_be_raised() {
    Scratch::main("\nerror({ code = 7 })").run(1).fails(1, &["main.lua:2: { code = 7 }"]);
    Scratch::main("error()").run(1).fails(1, &["main.lua:1: nil"]);
    Scratch::main("error('\\xff\\0x')").run(1).fails(1, &["main.lua:1: \u{fffd}"]);
    Scratch::main("error(setmetatable({}, { __tostring = error }))").run(1).fails(1, &["main.lua:1:"]);
    Scratch::main("draw = 5").run(1).fails(1, &["draw must be a function, got number"]);
}

#[test]
fn a_wrong_argument_names_the_function_and_the_parameter() {
    Scratch::main("\nrect(1, {}, 3, 4)")
        .run(1)
        .fails(1, &["main.lua:2: bad argument #2 to 'rect' (y: number expected, got table)"]);
}

#[test]
fn a_missing_module_or_asset_names_the_nearest() {
    let files = |main| [("main.lua", main), ("rules/doors.lua", ""), ("art/hero.png", ""), ("art/wall.png", "")];
    Scratch::with(&files("require 'rules.dors'")).run(1).fails(1, &["main.lua:1:", "the nearest is 'rules.doors'"]);
    Scratch::with(&files("sprite(asset.art.heor)")).run(1).fails(1, &["main.lua:1:", "art/hero.png"]);
    Scratch::with(&files("sprite(asset .. 'art/Hero.png')")).run(1).fails(1, &["art/hero.png", "Letter case"]);
}

#[test]
fn a_syntax_error_in_a_module_names_that_module() {
    let game = Scratch::with(&[("main.lua", "require 'a'"), ("a.lua", "\nx = = 1")]);
    game.run(1).fails(1, &["error: a.lua:2: unexpected symbol", "main.lua:1: in main chunk"]);
}

#[test]
fn modules_that_require_each_other_are_named() {
    let game = Scratch::with(&[("main.lua", "require 'a'"), ("a.lua", "require 'b'"), ("b.lua", "require 'a'")]);
    game.run(1).fails(1, &["b.lua:1:", "a -> b -> a"]);
}

#[test]
fn a_string_that_is_not_utf8_prints_and_draws() {
    assert_eq!(Scratch::main("function draw() print('a\\xffb') text('a\\xffb', 5, 5) end").run(1).ok(), "a\u{fffd}b\n");
}

fn strict(main: &str) -> Scratch {
    let library = "return function() leaked = (leaked or 0) + 1 end";
    Scratch::with(&[("game.toml", "strict = true"), ("main.lua", main), ("lib/loose.lua", library)])
}

#[test]
fn strict_refuses_undeclared_globals_after_setup_and_suggests_a_name() {
    strict("score = 0\nfunction draw() print(scroe) end")
        .run(1)
        .fails(1, &["main.lua:2: global 'scroe'", "did you mean 'score'?"]);
    strict("local function update() end function draw() updat() end").run(1).fails(1, &["did you mean 'update'?"]);
    strict("function draw() local speed = 1 sped = speed end")
        .run(1)
        .fails(1, &["'sped' cannot be created", "'speed'"]);
}

#[test]
fn strict_spares_declared_globals_libraries_and_the_console() {
    let game = strict(
        "target = nil function setup() lives = 3 end
         function draw() target, lives = lives, nil print(target, lives) require 'lib.loose'() end",
    );
    assert_eq!(game.run(2).ok(), "3\tnil\nnil\tnil\n");
    let mut repl = game.repl();
    repl.ask("fresh = unknown or 1");
    assert_eq!((repl.ask("fresh"), repl.errors()), ("1".into(), String::new()));
}

#[test]
fn a_reload_may_declare_globals_in_a_strict_game() {
    let game = strict("function draw() end");
    let mut repl = game.repl();
    game.write("main.lua", "count = 0 target = nil function draw() count = count + 1 target = count end");
    repl.ask(":reload");
    repl.ask(":step 2");
    assert_eq!(repl.ask("count, target"), "2\t2", "{}", repl.errors());
}

#[test]
fn a_tweens_callback_in_the_place_of_its_easing_is_explained() {
    let game = Scratch::main("local ball = { x = 0 }\ntween(1, ball, { x = 1 }, function() end)");
    game.run(2).fails(1, &["main.lua:2: a tween's easing function must return a number, got nil", "callback"]);
    let mut repl = game.repl();
    repl.ask(":step 2");
    assert!(repl.errors().contains("easing"));
    game.edit("main.lua", "function()", "nil, function()");
    repl.ask(":reload\n:step 2");
    assert_eq!(repl.errors(), "reloaded main.lua\n");
}
