//! What other people's Lua relies on, where a game can be reloaded and where it has names of its own.

use crate::support::Scratch;

#[test]
fn upvalues_have_plain_luas_numbers_in_code_that_can_be_reloaded() {
    let source = "
        local far = 1
        local function make(a, b, unused)
          local c = 3
          return function() return b, function() return c, far end, a, print end
        end
        for i = 1, 6 do io.write(tostring((debug.getupvalue(make(), i))), ' ') end
        names = debug.getupvalue(debug.getinfo(1, 'f').func, 1) .. tostring((debug.getupvalue(debug.getinfo(1, 'f').func, 2)))
        order = '' for i = 1, 6 do order = order .. tostring((debug.getupvalue(make(), i))) .. ' ' end";
    let game = Scratch::main(source);
    assert_eq!(game.run(0).ok(), "b c far a _ENV nil ");
    let mut repl = game.repl();
    assert_eq!([repl.ask("order"), repl.ask("names")], ["b c far a _ENV nil", "_ENVnil"]);
}

#[test]
fn a_game_keeps_the_new_names_that_it_uses_for_itself() {
    let source = "
        wait = wait or 5
        if not lerp then function lerp() return 'own' end end
        function clamp() return 'own' end
        function setup() print(wait, lerp(), clamp(), bit, startCoroutine) bit, startCoroutine = 1, 2 end";
    for entry in ["main.lua", "Main.lua"] {
        let game = Scratch::with(&[(entry, source), ("game.toml", "strict = true")]);
        assert_eq!(game.run(0).ok(), "5\town\town\tnil\tnil\n");
    }
}

#[test]
fn a_library_in_any_folder_of_a_strict_game_may_ask_what_it_runs_in() {
    let game = Scratch::with(&[
        ("main.lua", "local host = require 'third.host' function draw() print(host()) print(moonshine) end"),
        ("third/host.lua", "return function() return love or jit or arg or 'plain' end"),
        ("game.toml", "strict = true"),
    ]);
    game.run(1).fails(1, &["plain\n", "global 'moonshine' is not declared (the game is strict, but for libraries"]);
}

#[test]
fn what_the_sandbox_leaves_out_says_why() {
    for (line, reason) in [
        ("os.exit(1)", "Sconce has no os.exit: call viewer.close()"),
        ("os.execute 'ls'", "cannot start processes"),
        ("io.popen 'ls'", "cannot start processes"),
        ("debug.getregistry()", "the registry is the engine's"),
        ("love.graphics.push()", "love = require \"love\""),
        ("local job = {} job.execute()", "attempt to call a nil value (field 'execute')"),
    ] {
        Scratch::main(&format!("\n{line}")).run(0).fails(1, &["main.lua:2: ", reason]);
    }
}

#[test]
fn an_error_in_a_started_coroutine_names_its_line_and_its_locals() {
    let game = Scratch::main("startCoroutine(function()\n  local door\n  wait(0.05)\n  door.open = true\nend)");
    assert_eq!(game.run(2).ok(), "");
    game.run(3).fails(1, &["main.lua:4: attempt to index a nil value (local 'door')"]);
}
