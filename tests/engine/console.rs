//! What a console's line can see, and how values are shown.

use crate::support::Scratch;

#[test]
fn a_line_reads_and_writes_the_locals_of_any_file() {
    let game = Scratch::with(&[
        (
            "main.lua",
            "local speed, enemy = 2, require 'enemy' require 'boss' shown = 'global' function go() return speed end",
        ),
        (
            "enemy.lua",
            "local count, speed, size, shown = 0, 9, 1, 'local' return { add = function() count = count + 1 end }",
        ),
        ("boss.lua", "local size, enemy = 5, require 'enemy'"),
    ]);
    let mut repl = game.repl();
    assert_eq!(repl.ask("speed = speed * 10") + &repl.ask("go(), rawget(_G, 'speed'), shown"), "20\tnil\tglobal");
    assert_eq!(repl.ask("enemy.add() enemy.add() return count"), "2");
    assert_eq!(repl.ask("local size = 3 return size, ({ size = 4 }).size"), "3\t4");
    assert_eq!(repl.ask("size"), "");
    assert!(
        repl.errors().contains("'size' is a local of boss.lua and of enemy.lua: choose one, as with :file boss.lua")
    );
    assert_eq!(repl.ask(":file enemy") + &repl.ask("size, speed, shown"), "1\t9\tlocal");
    assert_eq!(repl.ask(":file enemi.lua") + &repl.ask(":file") + &repl.ask("speed"), "20");
    assert!(repl.errors().contains("the game has run no file enemi.lua (did you mean 'enemy.lua'?)"));
    game.edit("main.lua", "function go", "local added = 7 function go");
    assert_eq!(repl.ask(":reload") + &repl.ask("added, speed"), "7\t20");
}

#[test]
fn the_failing_functions_locals_can_be_read_and_what_they_hold_can_be_mended() {
    let game = Scratch::main(
        "enemies, n = {}, 0
        local function hurt(enemy, by)
          local note = 'hit'
          enemy.hp = enemy.hp - by
        end
        function draw()
          n = n + 1
          for _, enemy in ipairs(enemies) do coroutine.wrap(hurt)(enemy, 2) end
          for i = 1, 2000 do _G.junk = { junk } end
          enemies[n] = { name = 'orc' .. n, hp = n ~= 20 and 99 or nil }
        end",
    );
    let mut repl = game.repl();
    repl.ask(":step 30");
    assert_eq!(repl.ask("enemy.name, by, note"), "orc20\t2\thit");
    assert_eq!(repl.ask("by = 50") + &repl.ask("error('a slip')") + &repl.ask("enemy.hp = by") + &repl.ask("by"), "50");
    repl.errors();
    assert_eq!(repl.ask(":step") + &repl.ask("n, enemies[20].hp, enemies[19].hp, by"), "21\t48\t95\tnil");
    assert_eq!(repl.errors(), "");
}

#[test]
fn a_large_table_is_shown_briefly_and_with_nothing_of_the_engines() {
    let spec = "_:test('shown', function()
      local grid, Orc = {}, class(class())
      for i = 1, 300 do grid[i] = {} for j = 1, 300 do grid[i][j] = j end end
      Orc.speed = 2
      for _key, value in ipairs { grid, Orc, _G, emitter { rate = 5 }, tween(1, { x = 0 }, { x = 1 }) } do _:expect(value).is(nil) end
    end)";
    let game = Scratch::with(&[("main.lua", "score = 3"), ("spec/a_spec.lua", spec)]);
    let shown =
        ["{ 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, … 290 more }", "{ speed = 2 }", "score = 3", "emitter {", "rate = 5"];
    let report = game.test(&[]).fails(1, &shown).out;
    assert!(report.lines().count() < 80, "{report}");
    for internal in ["_base", "is_a", "__index", "_particles", "_tracks", "ellipse", "math"] {
        assert!(!report.contains(internal), "{internal} in {report}");
    }
}
