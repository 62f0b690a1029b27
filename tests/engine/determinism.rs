//! The same seed and input give the same run, in any process and under any command.

use crate::support::{Finished, Scratch};

const GAME: &str = r#"
local set, ties = { north = 0, [print] = 0, [math.floor] = 0 }, {}
function setup()
  for i = 1, 300 do
    set[({ {}, function() return i end, coroutine.create(print), vec2(), "name" .. i })[i % 5 + 1]] = i
    ties[i] = { rank = math.random(3), id = i }
  end
  table.sort(ties, function(a, b) return a.rank < b.rank end)
end
function draw()
  local order = {}
  for key, i in pairs(set) do
    order[#order + 1] = i
    if math.random(10) == 1 then set[key] = nil end
  end
  for i = 1, 30 do set[i % 2 == 0 and {} or "name" .. math.random(300)] = -i end
  print(table.concat(order, " "), ties[1].id, ties[150].id, {}, draw, os.time(), os.clock(), math.sin(math.random()))
end"#;

#[test]
fn one_seed_gives_one_output_in_separate_processes_and_commands() {
    let game = Scratch::main(GAME);
    let first = game.run(20).ok();
    assert_eq!(game.run(20).ok(), first);
    assert_eq!(game.repl().ask(":step 20"), first.trim());

    game.write("spec/a.lua", "_:test('t', function() play.start { seed = 1 } for _i = 1, 19 do play.step() _:expect(tostring {}).isnt(nil) end error('show') end)");
    let report = game.test(&[]).fails(1, &[]).out;
    assert!(first.lines().take(19).all(|line| report.contains(line)), "{report}");
}

#[test]
fn another_seed_or_none_gives_another_run() {
    let game = Scratch::main("print(math.random(1 << 50), os.time())");
    let run = |flags: &[&str]| Finished::of(game.command("run").args(["--headless", "--frames", "0"]).args(flags)).ok();
    assert_ne!(run(&["--seed", "1"]), run(&["--seed", "-2"]));
    assert_ne!(run(&[]), run(&[]));
    let date: u64 = run(&[]).split_whitespace().nth(1).unwrap().parse().unwrap();
    assert!(date.abs_diff(std::time::UNIX_EPOCH.elapsed().unwrap().as_secs()) < 3600);
}

/// Recordings depend on the order of `pairs`, and so on how many objects the engine numbers for itself.
#[test]
fn running_a_games_tests_numbers_none_of_its_objects() {
    let printed =
        |middle: &str| Scratch::main(&format!("function testA() assert(true) end {middle} print({{}})")).run(0).ok();
    assert_eq!(printed("_.execute()"), printed(""));
}
