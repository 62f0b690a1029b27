// `sconce debug`, as an editor sees it.

import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import fs from "node:fs";
import path from "node:path";
import { test } from "node:test";

import { Editor, PATIENCE, launch } from "./editor.js";
import { native, newFolder, newGame, repository, run } from "./support.js";

const COUNTER = `frame, total = 0, 0 --first
local function add(amount)
  local sum = total + amount --sum
  total = sum --store
end --added
function setup()
  print("set up") --setup
end
function draw()
  frame = frame + 1 --count

  -- Ten for each frame.
  add(10) --add
  last = total --last
end --end
`;

const LOOP = `frame, total = 0, 0
function draw()
  frame = frame + 1 --count
  for i = 1, 3 do
    total = total + 1 --loop
  end
  last = total --last
end
`;

const WALKER = `local function stride(step)
  local reply = coroutine.yield(step) --yield
  return reply --reply
end
local function walk(goal)
  for step = 1, goal do --for
    stride(step) --stride
    walked = step --walked
  end
end
function setup() walker = coroutine.create(walk) end
function draw()
  local _, step = coroutine.resume(walker, 100) --resume
  seen = step --seen
end
`;

const FAILING = `frame = 0
local function hurt(enemy)
  local damage = frame * 2 --damage
  enemy.health = enemy.health - damage --hurt
end
function draw()
  frame = frame + 1 --count
  hurt(frame < 5 and { health = 9 } or {}) --call
end
`;

const SPECS = {
  "main.lua": `function double(n)
  return n * 2 --double
end
frame = 0
function draw()
  frame = frame + 1 --count
end`,
  "spec/sums_spec.lua": `_:describe("Sums", function() --describe
  _:test("doubles", function() --doubles
    local four = double(2) --call
    _:expect(four).is(4) --expect
  end)
  _:test("plays", function() --plays
    play.start {}
    play.step(3) --play
  end)
  _:test("is wrong", function()
    _:expect(double(3)).is(7)
  end)
  _:test("breaks", function()
    local missing
    _:expect(missing.field).is(1) --broken
  end)
end)`,
  "spec/other_spec.lua": `_:test("is not run", function() error("another spec") end)`,
};
const SPEC = "spec/sums_spec.lua";

// Launching

test("the adapter says what it can do, and the library's own sequence reaches a breakpoint", async (t) => {
  const editor = new Editor(t, COUNTER);
  editor.defaultTimeout = PATIENCE;
  const place = { path: path.join(editor.game, "main.lua"), line: editor.line("sum") };
  await editor.hitBreakpoint({ program: editor.game, headless: true }, place);
  assert.deepEqual(await editor.ask("threads"), { threads: [{ id: 1, name: "game" }] });
  await editor.leave();

  const { body } = await new Editor(t, COUNTER).initializeRequest();
  for (const name of ["ConfigurationDoneRequest", "ConditionalBreakpoints", "StepBack", "SetVariable"]) {
    assert.equal(body[`supports${name}`], true, name);
  }
  assert.deepEqual(body.exceptionBreakpointFilters, [{ filter: "errors", label: "Errors", default: true }]);
});

test("prints are output events, and nothing else is on standard output", async (t) => {
  const main = `print("top", 1)
    function setup() io.write("wrote ", "é\\n") io.stdout:write("direct\\n") end
    function draw() print("Content-Length: 2") end`;
  const editor = await launch(t, main, [], { frames: 2 });
  await editor.begin("exit 0");
  assert.equal(editor.printed.stdout, "top\t1\nwrote é\ndirect\nContent-Length: 2\nContent-Length: 2\n");
  assert.equal(editor.printed.stderr, "");
  await editor.leave();
});

test("stopOnEntry stops at the first line", async (t) => {
  const editor = await launch(t, COUNTER, [], { stopOnEntry: true, frames: 1 });
  await editor.begin("entry at first", { frame: "nil" });
  await editor.go("continue", "exit 0");
});

test("noDebug stops at no breakpoint and on no error", async (t) => {
  const editor = await launch(t, FAILING, ["count"], { noDebug: true, stopOnEntry: true, frames: 9 });
  await editor.begin("exit 1");
  assert.match(editor.printed.stderr, /^error: main\.lua:4: attempt to perform arithmetic on a nil value/);
});

test("a file of a game's stands for the game", async (t) => {
  const files = { "main.lua": COUNTER, "parts/unused.lua": "error('run')" };
  const editor = await launch(t, files, [], { program: "game/parts/unused.lua", frames: 1 });
  await editor.begin("exit 0");
  assert.equal(editor.printed.stdout, "set up\n");
});

test("seed, replay and saveDir mean what they do to sconce run", async (t) => {
  const main = `function draw() print(math.random(1e9)) saveLocalData("kept", 1) end`;
  const folder = newGame({ "main.lua": main });
  const { out } = native(folder, ["run", "game", "--headless", "--frames", "2", "--seed", "7", "--record", "run"]);
  assert.match(out, /^\d+\n\d+\n$/);
  for (const settings of [{ seed: 7, saveDir: path.join(folder, "kept") }, { replay: path.join(folder, "run") }]) {
    const editor = await launch(t, main, [], { frames: 2, ...settings });
    await editor.begin("exit 0");
    assert.equal(editor.printed.stdout, out);
  }
  assert.notDeepEqual(fs.readdirSync(path.join(folder, "kept")), []);
});

test("bad launch settings are refused, and good ones can follow", async (t) => {
  const editor = new Editor(t, COUNTER);
  await editor.initializeRequest();
  for (const [settings, message] of [
    [{ program: "missing" }, /^cannot open missing: /],
    [{ program: "." }, /main\.lua/],
    [{ spec: "spec/missing_spec.lua" }, /^the game has no spec spec\/missing_spec\.lua$/],
    [{ replay: "missing.rec" }, /missing\.rec/],
    [{ frames: "many" }, /^the launch settings are wrong: .*"many"/],
  ]) {
    await assert.rejects(editor.launchRequest({ program: "game", headless: true, ...settings }), { message });
  }
  await assert.rejects(editor.send("unheardOf"), { message: "Sconce's debugger has no request 'unheardOf'" });
  await assert.rejects(editor.stack(), { message: "'stackTrace' needs a script that is stopped" });
  await editor.launchRequest({ program: "game", headless: true, frames: 1 });
  await editor.begin("exit 0");
  await editor.leave();
});

test("a game that does not compile is reported", async (t) => {
  const editor = await launch(t, "function draw()\n  x = = 1\nend", [], { frames: 1 });
  await editor.begin("exit 1");
  assert.match(editor.printed.stderr, /^error: main\.lua:2: unexpected symbol near '='/);
});

// Specs

test("a spec stops in itself and in the game's code, and cannot go back", async (t) => {
  const editor = await launch(t, SPECS, ["double"], { spec: SPEC, filter: "doubles" });
  await editor.breakAt(["call"], SPEC);
  await editor.begin("breakpoint at call");
  await editor.go("continue", "breakpoint at double", { n: 2 });
  assert.deepEqual(await editor.places(), ["double", "call", "doubles", "describe"]);
  await assert.rejects(editor.stepBackRequest({ threadId: 1 }), /only a game's frames can be gone back from/);
  await editor.go("stepOut", "step at expect", { four: 4 });
  await editor.go("continue", "exit 0");
  assert.match(editor.printed.console, /^1 passed, 0 failed/);
  await editor.leave();
});

test("a spec that is the program stops in the frames that it plays", async (t) => {
  const editor = await launch(t, SPECS, ["count if frame == 2"], { program: `game/${SPEC}`, filter: "plays" });
  await editor.begin("breakpoint at count", { frame: 2 });
  assert.deepEqual(await editor.places(), ["count", "play", "plays", "describe"]);
  await editor.go("continue", "exit 0");
});

test("a spec stops on an error, and reports its failures", async (t) => {
  const editor = await launch(t, SPECS, [], { spec: SPEC });
  await editor.begin("exception at broken", { missing: "nil" });
  await editor.go("continue", "exit 1");
  assert.deepEqual(editor.printed.stderr.match(/^FAIL .*/gm), [
    `FAIL ${SPEC}:11: Sums / is wrong`,
    `FAIL ${SPEC}:15: Sums / breaks`,
  ]);
  assert.match(editor.printed.console, /^2 passed, 2 failed/);
});

test("a filter that matches no test is a failure, as it is to sconce test", async (t) => {
  const editor = await launch(t, SPECS, [], { spec: SPEC, filter: "no such test" });
  await editor.send("configurationDone");
  assert.match(await editor.outcome(), /^exit [12]$/);
});

// Breakpoints

test("breakpoints stop at the top level, in setup and in each frame, until they are cleared", async (t) => {
  const editor = await launch(t, COUNTER, [], { frames: 5 });
  const [, setup] = await editor.breakAt(["first", "setup", "add"]);
  await editor.begin("breakpoint at first");
  await editor.go("continue", "breakpoint at setup");
  const expected = { reason: "breakpoint", hitBreakpointIds: [setup.id], threadId: 1, allThreadsStopped: true };
  assert.deepEqual(editor.stopped, expected);
  assert.equal(editor.printed.stdout, "");
  await editor.go("continue", "breakpoint at add", { frame: 1, total: 0 });
  await editor.go("continue", "breakpoint at add", { frame: 2, total: 10 });
  await editor.breakAt([]);
  await editor.go("continue", "exit 0");
});

test("a breakpoint on a blank line or a comment moves to the next code", async (t) => {
  const editor = await launch(t, COUNTER);
  const add = editor.line("add");
  for (const line of [add - 2, add - 1]) {
    const [point, beyond] = await editor.breakAt([line, 99]);
    assert.deepEqual([point.verified, point.line], [true, add]);
    assert.deepEqual([beyond.verified, beyond.message], [false, "no code follows this line"]);
  }
  const [unread] = await editor.breakAt([1], "missing.lua");
  assert.deepEqual([unread.verified, unread.message], [false, "the file cannot be read"]);
  await editor.begin("breakpoint at add");
});

test("a breakpoint stops in a required module, and only in that file", async (t) => {
  const editor = await launch(t, {
    "main.lua": `local hero = require "parts.hero" --require\nfunction draw()\n  hero.jump(3) --call\nend`,
    "parts/hero.lua": `local hero = {} --top\nfunction hero.jump(height)\n  hero.y = height --jump\nend\nreturn hero`,
  });
  await editor.breakAt(["top", "jump"], "parts/hero.lua");
  await editor.begin("breakpoint at top");
  assert.deepEqual(await editor.places(), ["top", "require"]);
  await editor.go("continue", "breakpoint at jump", { height: 3 });
  assert.deepEqual(await editor.places(), ["jump", "call"]);
});

test("a breakpoint can be set while the game runs", async (t) => {
  const editor = await launch(t, COUNTER);
  await editor.send("configurationDone");
  await editor.hear("set up\n");
  await editor.breakAt(["store"]);
  assert.equal(await editor.outcome(), "breakpoint at store");
  assert.equal(await editor.value("sum == frame * 10"), "true");
});

test("a condition sees locals and globals", async (t) => {
  const editor = await launch(t, LOOP, ["loop if i == 2 and frame % 3 == 0"], { frames: 7 });
  await editor.begin("breakpoint at loop", { frame: 3, i: 2, total: 7 });
  await editor.go("continue", "breakpoint at loop", { frame: 6, i: 2, total: 16 });
  await editor.go("continue", "exit 0");
});

test("a condition that fails stops, and says why", async (t) => {
  const editor = await launch(t, COUNTER, ["count if hero.x > 1", "last if frame =="], { frames: 1 });
  await editor.begin("breakpoint at count");
  assert.match(editor.printed.stderr, /^the condition hero\.x > 1 fails: attempt to index a nil value .*'hero'\)\n$/);
  await editor.go("continue", "breakpoint at last");
  assert.match(editor.printed.stderr, /\nthe condition frame == fails: unexpected symbol .*\n$/);
  await editor.go("continue", "exit 0");
});

test("a line with two breakpoints stops if either holds", async (t) => {
  const editor = await launch(t, COUNTER, [], { frames: 3 });
  await editor.breakAt([`${editor.line("add") - 1} if frame == 3`, "add if frame == 2"]);
  await editor.begin("breakpoint at add", { frame: 2 });
  await editor.go("continue", "breakpoint at add", { frame: 3 });
});

// Reloads

test("a breakpoint and its condition survive a reload", async (t) => {
  const editor = await launch(t, COUNTER, ["store if amount == 7"]);
  await editor.send("configurationDone");
  await editor.hear("set up\n");
  editor.save("main.lua", COUNTER.replace("add(10)", "add(7)"));
  assert.equal(await editor.outcome(), "breakpoint at store");
  const total = Number(await editor.value("total"));
  await editor.go("continue", "breakpoint at store", { total: total + 7 });
  assert.equal(editor.printed.stdout, "set up\n");
});

const LONGER = COUNTER.replace("function draw()\n", "function draw()\n  local edited = true\n  spare = 1\n");

test("a breakpoint follows its line when a save inserts lines above it", async (t) => {
  const editor = await launch(t, COUNTER);
  const [{ id, line }] = await editor.breakAt(["last if edited"]);
  await editor.send("configurationDone");
  await editor.hear("set up\n");
  editor.save("main.lua", LONGER);
  const { body } = await editor.take("breakpoint");
  assert.deepEqual(body, { reason: "changed", breakpoint: { id, verified: true, line: line + 2 } });
  assert.equal(await editor.outcome(), "breakpoint at last");
  assert.deepEqual(editor.stopped.hitBreakpointIds, [id]);
});

test("a breakpoint that the editor has moved itself after a save is not moved again", async (t) => {
  const editor = await launch(t, COUNTER, ["count"]);
  await editor.begin("breakpoint at count");
  editor.save("main.lua", LONGER);
  await editor.breakAt(["add if edited"]);
  await editor.go("continue", "breakpoint at add", { edited: true });
});

test("a breakpoint follows its line when going back brings in a save", async (t) => {
  const editor = await launch(t, COUNTER, ["add if frame >= 4"]);
  await editor.begin("breakpoint at add");
  editor.save("main.lua", LONGER);
  await editor.go("stepBack", "step at add", { frame: 3, edited: true });
  await editor.go("continue", "breakpoint at add", { frame: 4 });
});

test("a save mends a game that has failed, and its breakpoints still stop", async (t) => {
  const editor = await launch(t, FAILING, ["hurt if enemy.health == 50"]);
  await editor.begin("exception at hurt");
  await editor.send("continue", { threadId: 1 });
  await editor.hear("error: main.lua:4: ", "stderr");
  editor.save("main.lua", FAILING.replace("or {}", "or { health = 50 }"));
  assert.equal(await editor.outcome(), "breakpoint at hurt");
  assert.equal(await editor.value("frame"), "5");
});

// Stepping

test("steps go into a call, over it, out of it and on to the next frame", async (t) => {
  const editor = await launch(t, COUNTER, ["count"]);
  await editor.begin("breakpoint at count");
  await editor.breakAt([]);
  await editor.go("next", "step at add");
  await editor.go("stepIn", "step at sum", { amount: 10 });
  await editor.go("next", "step at store", { sum: 10, total: 0 });
  await editor.go("stepOut", "step at last", { total: 10 });
  await editor.go("next", "step at end");
  await editor.go("next", "step at count", { frame: 1 });
  await editor.go("next", "step at add");
  await editor.go("next", "step at last", { total: 20 });
});

test("a step out of draw stops at the next frame's first line", async (t) => {
  const editor = await launch(t, COUNTER, ["add"], { frames: 3 });
  await editor.begin("breakpoint at add");
  await editor.breakAt([]);
  await editor.go("stepOut", "step at count", { frame: 1 });
});

test("a step over a call stops at a breakpoint inside it", async (t) => {
  const editor = await launch(t, COUNTER, ["add", "store"]);
  await editor.begin("breakpoint at add");
  await editor.go("next", "breakpoint at store");
});

test("a step over a tail call does not enter it", async (t) => {
  const main = `local function inner()\n  x = 1 --inner\nend\nlocal function outer()\n  return inner() --tail\nend
    function draw()\n  outer()\n  y = 1 --after\nend`;
  const editor = await launch(t, main, ["tail"]);
  await editor.begin("breakpoint at tail");
  await editor.go("next", "step at after", { x: 1 });
});

test("a step out of a call does not enter the next call of the same line", async (t) => {
  const main = `local function one()\n  return 1 --one\nend\nfunction draw()\n  x = one() + one()\n  y = 1 --after\nend`;
  const editor = await launch(t, main, ["one"]);
  await editor.begin("breakpoint at one");
  await editor.breakAt([]);
  await editor.go("stepOut", "step at after", { x: 2 });
});

test("steps follow a coroutine in at a resume and out at a yield", async (t) => {
  const editor = await launch(t, WALKER, ["resume"]);
  await editor.begin("breakpoint at resume");
  await editor.breakAt([]);
  await editor.go("stepIn", "step at for", { goal: 100 });
  await editor.go("stepIn", "step at stride");
  await editor.go("stepIn", "step at yield");
  await editor.go("stepIn", "step at seen", { step: 1 });
  await editor.breakAt(["resume"]);
  await editor.go("continue", "breakpoint at resume");
  await editor.go("stepIn", "step at reply", { reply: 100 });
  await editor.go("stepOut", "step at walked", { step: 1 });
  await editor.go("stepOut", "step at seen", { step: 2 });
  await editor.go("continue", "breakpoint at resume");
  await editor.go("next", "step at seen", { step: 3 });
});

test("a step over a call that yields stays in its coroutine", async (t) => {
  const editor = await launch(t, WALKER, ["stride"]);
  await editor.begin("breakpoint at stride");
  await editor.breakAt([]);
  await editor.go("next", "step at walked", { step: 1, seen: 1 });
});

test("pause stops an endless loop, which a variable can then end", async (t) => {
  const main = `function draw()
    local spins = true
    print("spinning")
    while spins do end --spin
    print("free")
  end`;
  const editor = await launch(t, main, [], { frames: 1 });
  await editor.send("configurationDone");
  await editor.hear("spinning\n");
  await editor.go("pause", "pause at spin");
  await editor.set(await editor.scope("Locals"), "spins", "false");
  await editor.go("continue", "exit 0");
  assert.equal(editor.printed.stdout, "spinning\nfree\n");
});

const STUCK = `local function spin()
  local turns = 7
  print("spinning")
  while true do end --spin
end
function draw()
  spin() --call
end`;

test("pause stops a step over a call that does not return", async (t) => {
  const editor = await launch(t, STUCK, ["call"]);
  await editor.begin("breakpoint at call");
  await editor.send("next", { threadId: 1 });
  await editor.hear("spinning\n");
  await editor.go("pause", "pause at spin");
});

test("the time limit stops an endless loop as an error, where expressions still run", async (t) => {
  const editor = await launch(t, STUCK, [], { frames: 1 });
  await editor.begin("exception at spin", { turns: 7 });
  assert.equal(editor.stopped.text, "the frame ran for more than 5 seconds and was stopped. Is this loop endless?");
  await editor.go("continue", "exit 1");
});

test("a halt may outlast the time limit", async (t) => {
  const editor = await launch(t, LOOP, ["count"], { frames: 1 });
  await editor.begin("breakpoint at count");
  await new Promise((resolve) => setTimeout(resolve, 6000));
  await editor.breakAt(["last"]);
  await editor.go("continue", "breakpoint at last", { total: 3 });
  await editor.go("continue", "exit 0");
  assert.equal(editor.printed.stderr, "");
});

// Stacks and variables

test("a stack goes on through whatever resumed a coroutine", async (t) => {
  const editor = await launch(t, WALKER, ["yield"]);
  await editor.begin("breakpoint at yield");
  assert.deepEqual(await editor.places(), ["yield", "stride", "(a coroutine, resumed by)", "resume"]);
  const frames = await editor.stack();
  assert.deepEqual([frames[0].name, frames[3].name], ["stride", "draw"]);
  assert.deepEqual(frames[0].source, { name: "main.lua", path: path.join(editor.game, "main.lua") });
  assert.deepEqual(await editor.stack({ startFrame: 1, levels: 2 }), frames.slice(1, 3));
  assert.deepEqual(await editor.listed(await editor.scope("Locals", 1)), ["goal = 100", "step = 1"]);
  assert.deepEqual([await editor.value("goal", 1), await editor.value("goal", 3)], ["100", "nil"]);
});

test("a suspended coroutine opens to its calls, whose locals can be set", async (t) => {
  const editor = await launch(t, WALKER, ["seen"]);
  await editor.begin("breakpoint at seen");
  const calls = await editor.members(await editor.evaluate("walker"));
  const lines = ["yield", "stride"].map((mark) => `main.lua:${editor.line(mark)}`);
  assert.deepEqual([calls.map(({ name }) => name), calls[0].value], [lines, "stride"]);
  assert.deepEqual(await editor.listed(calls[1]), ["goal = 100", "step = 1"]);
  assert.equal(await editor.set(calls[1], "goal", "42"), "42");
  await editor.breakAt(["walked"]);
  await editor.go("continue", "breakpoint at walked", { goal: 42 });
});

const HERO = `local lives = 3
score = 5
function draw()
  local name, hero = "hidden", { x = 1.5, bag = { "key" } }
  local name = "Zoë"
  print(name, lives, score, hero.x, hero.bag[1]) --print
end`;

test("locals, upvalues, globals and fields can be read and set", async (t) => {
  const editor = await launch(t, HERO, ["print"], { frames: 1 });
  await editor.begin("breakpoint at print");
  const [locals, upvalues, globals] = await Promise.all(
    ["Locals", "Upvalues", "Globals"].map((it) => editor.scope(it)),
  );
  const [hero, ...others] = await editor.members(locals);
  assert.deepEqual(others, [{ name: "name", value: '"Zoë"', type: "string", variablesReference: 0 }]);
  assert.deepEqual(await editor.listed(upvalues), ["lives = 3"]);
  assert.ok((await editor.listed(globals)).includes("score = 5"));
  const [bag, x] = await editor.members(hero);
  assert.deepEqual([hero.name, bag.name, x.name, x.value], ["hero", "bag", "x", "1.5"]);
  assert.deepEqual(await editor.listed(bag), ['[1] = "key"']);

  assert.equal(await editor.set(locals, "name", "name .. '!'"), '"Zoë!"');
  await editor.set(upvalues, "lives", "9");
  await editor.set(globals, "score", "score * 2");
  await editor.set(hero, "x", "-2");
  await editor.set(bag, "[1]", "'sword'");
  await assert.rejects(editor.set(locals, "absent", "1"), { message: "there is no variable absent here" });
  await assert.rejects(editor.set(locals, "name", "1 +"), /unexpected symbol/);
  await editor.go("continue", "exit 0");
  assert.equal(editor.printed.stdout, "Zoë!\t9\t10\t-2\tsword\n");
});

test("a long list comes in pages, apart from its fields", async (t) => {
  const main = `list = { name = "squares" }\nfor i = 1, 2500 do list[i] = i * i end\nfunction draw() end --draw`;
  const editor = await launch(t, main, ["draw"]);
  await editor.begin("breakpoint at draw");
  const list = await editor.evaluate("list");
  assert.equal(list.indexedVariables, 2500);
  const page = (start, count) => editor.listed(list, { filter: "indexed", start, count });
  assert.deepEqual(await page(0, 2), ["[1] = 1", "[2] = 4"]);
  assert.deepEqual(await page(2498, 100), ["[2499] = 6245001", "[2500] = 6250000"]);
  assert.deepEqual(await page(2500, 100), []);
  assert.deepEqual(await editor.listed(list, { filter: "named" }), ['name = "squares"']);
});

test("expressions and statements run in a call, and one that fails does no harm", async (t) => {
  const editor = await launch(t, HERO, ["print"], { frames: 1 });
  await editor.begin("breakpoint at print", { "lives + score + hero.x": 9.5, "name, nil, 2": '"Zoë", nil, 2' });
  await assert.rejects(editor.value("hero.pet.name"), { message: "attempt to index a nil value (field 'pet')" });
  await assert.rejects(editor.value("error('mine')"), { message: "mine" });
  await assert.rejects(editor.value("1 +"), /unexpected symbol/);
  assert.equal(await editor.value("name, lives, score = 'Al', 1, 2"), "");
  // The breakpoint does not stop this call.
  await editor.value("draw()");
  await editor.go("continue", "exit 0");
  assert.equal(editor.printed.stdout, "Zoë\t1\t2\t1.5\tkey\nAl\t1\t2\t1.5\tkey\n");
});

test("an expression sees a call's varargs", async (t) => {
  const editor = await launch(t, `local function say(...)\n  print(...) --print\nend\nfunction draw() say(1, 2) end`, [
    "print",
  ]);
  await editor.begin("breakpoint at print", { "...": "1, 2" });
});

test("expressions are evaluated while the game runs", async (t) => {
  const editor = await launch(t, COUNTER, ["last if wanted"]);
  await editor.send("configurationDone");
  await editor.hear("set up\n");
  const evaluate = (expression) => editor.ask("evaluate", { expression, context: "repl" });
  assert.equal((await evaluate("total == frame * 10")).result, "true");
  await assert.rejects(evaluate("hero.x"), /attempt to index a nil value/);
  await evaluate("wanted = true");
  assert.equal(await editor.outcome(), "breakpoint at last");
});

// Errors

test("an error stops where it is raised, with its locals", async (t) => {
  const editor = await launch(t, FAILING, [], { frames: 9 });
  await editor.begin("exception at hurt", { frame: 5, damage: 10 });
  const message = "main.lua:4: attempt to perform arithmetic on a nil value (field 'health')";
  assert.equal(editor.stopped.text, message);
  assert.equal((await editor.ask("exceptionInfo", { threadId: 1 })).description, message);
  assert.deepEqual(await editor.places(), ["hurt", "call"]);
  await editor.go("continue", "exit 1");
  assert.equal(editor.printed.stderr.split(message).length, 2);
});

test("an error does not stop if it is caught, or if the editor wants none", async (t) => {
  const caught = await launch(t, `function draw() pcall(function() error("caught") end) end`, [], { frames: 2 });
  await caught.begin("exit 0");
  const wrapped = await launch(t, `function draw() pcall(coroutine.wrap(function() error("caught") end)) end`, [], {
    frames: 2,
  });
  await wrapped.begin("exit 0");
  const unwanted = await launch(t, FAILING, [], { frames: 9 });
  await unwanted.setExceptionBreakpointsRequest({ filters: [] });
  await unwanted.begin("exit 1");
});

for (const resume of ["coroutine.wrap(work)(7)", "assert(coroutine.resume(coroutine.create(work), 7))"]) {
  test(`an error in a coroutine stops once, inside it: ${resume}`, async (t) => {
    const main = `local function work(load)\n  error("too heavy") --error\nend\nfunction draw()\n  ${resume} --resume\nend`;
    const editor = await launch(t, main, [], { frames: 2 });
    await editor.begin("exception at error", { load: 7 });
    assert.deepEqual(await editor.places(), ["error", "(a coroutine, resumed by)", "resume"]);
    await editor.go("continue", "exit 1");
  });
}

// Going back

test("stepBack goes to the same line a frame earlier, with the state of then", async (t) => {
  const main = `local frame, rolls = 0, {}
    local ticker = coroutine.wrap(function() for tick = 1, math.huge do coroutine.yield(tick) end end)
    function draw()
      frame = frame + 1
      local tick, roll = ticker(), math.random(1e9)
      rolls[frame] = roll --roll
    end`;
  const editor = await launch(t, main, ["roll if frame >= 4"]);
  await editor.begin("breakpoint at roll");
  const [second, third, fourth] = (await editor.value("rolls[2], rolls[3], roll")).split(", ");
  await editor.go("stepBack", "step at roll", { frame: 3, tick: 3, roll: third, "#rolls": 2 });
  await editor.go("stepBack", "step at roll", { frame: 2, tick: 2, roll: second, "#rolls": 1 });
  await editor.go("continue", "breakpoint at roll", { frame: 4, tick: 4, roll: fourth, "#rolls": 3 });
});

test("stepBack keeps to the same turn of a loop, and goes no further than the first frame", async (t) => {
  const editor = await launch(t, LOOP, ["loop if frame == 2 and i == 2"]);
  await editor.begin("breakpoint at loop", { total: 4 });
  await editor.go("stepBack", "step at loop", { frame: 1, i: 2, total: 1 });
  await editor.go("stepBack", "step at loop", { frame: 1, i: 2, total: 1 });
});

test("stepBack keeps to the turn of a loop that was stepped to", async (t) => {
  const main = LOOP.replace("--loop\n", "--loop\n    turn = i --turn\n");
  const editor = await launch(t, main, ["loop if frame == 3 and i == 2"]);
  await editor.begin("breakpoint at loop");
  await editor.go("next", "step at turn", { frame: 3, i: 2 });
  await editor.go("stepBack", "step at turn", { frame: 2, i: 2 });
});

test("stepBack is refused in setup", async (t) => {
  const editor = await launch(t, COUNTER, ["setup", "add"]);
  await editor.begin("breakpoint at setup");
  await assert.rejects(editor.stepBackRequest({ threadId: 1 }), /only a game's frames can be gone back from/);
  await editor.go("continue", "breakpoint at add", { frame: 1 });
});

test("a game that has gone back plays on into new frames, with what was set in the past", async (t) => {
  const editor = await launch(t, COUNTER, ["add if frame == 5"]);
  await editor.begin("breakpoint at add", { total: 40 });
  await editor.go("stepBack", "step at add", { frame: 4, total: 30 });
  await editor.set(await editor.scope("Globals"), "total", "1000");
  await editor.breakAt(["add if frame == 200"]);
  await editor.go("continue", "breakpoint at add", { frame: 200, total: 2960 });
  await editor.go("stepBack", "step at add", { frame: 199, total: 2950 });
});

test("going back prints nothing but the frame that it arrives in", async (t) => {
  const main = `frame = 0\nfunction draw()\n  frame = frame + 1\n  print(frame) --print\nend`;
  const editor = await launch(t, main, ["print if frame == 4"]);
  await editor.begin("breakpoint at print");
  await editor.go("stepBack", "step at print", { frame: 3 });
  assert.equal(editor.printed.stdout, "1\n2\n3\n");
  await editor.breakAt(["print if frame == 7"]);
  await editor.go("continue", "breakpoint at print");
  assert.equal(editor.printed.stdout, "1\n2\n3\n3\n4\n5\n6\n");
});

test("frames that are run again do not count towards the end", async (t) => {
  const main = `frame = 0\nfunction draw()\n  frame = frame + 1\n  print(frame) --print\nend`;
  const editor = await launch(t, main, ["print if frame == 3"], { frames: 3 });
  await editor.begin("breakpoint at print");
  await editor.go("stepBack", "step at print", { frame: 2 });
  await editor.go("continue", "breakpoint at print", { frame: 3 });
  await editor.go("continue", "exit 0");
});

test("going back to before a variable was set undoes that, and going back to after it does not", async (t) => {
  const editor = await launch(t, COUNTER, ["add if frame == 3 or frame == 5"]);
  await editor.begin("breakpoint at add");
  await editor.set(await editor.scope("Globals"), "total", "1000");
  await editor.go("continue", "breakpoint at add", { frame: 5, total: 1020 });
  await editor.go("stepBack", "step at add", { frame: 4, total: 1010 });
  await editor.go("stepBack", "step at add", { frame: 3, total: 20 });
});

test("reverseContinue visits the breakpoints of a frame in reverse, then those of the frame before", async (t) => {
  const editor = await launch(t, LOOP, ["last if frame == 3"]);
  await editor.begin("breakpoint at last");
  await editor.breakAt(["count", "loop", "last"]);
  for (const i of [3, 2, 1]) await editor.go("reverseContinue", "breakpoint at loop", { frame: 3, i, total: 5 + i });
  await editor.go("reverseContinue", "breakpoint at count", { frame: 2, total: 6 });
  await editor.go("reverseContinue", "breakpoint at last", { frame: 2, total: 6, last: 3 });
  await editor.go("continue", "breakpoint at count", { frame: 2, last: 6 });
});

test("reverseContinue from a line that was stepped to stops at the nearest breakpoint before it", async (t) => {
  const editor = await launch(t, COUNTER, ["count if frame == 2"]);
  await editor.begin("breakpoint at count");
  await editor.go("next", "step at add");
  await editor.go("next", "step at last");
  await editor.go("reverseContinue", "breakpoint at count", { frame: 2 });
});

test("reverseContinue from a line that was stepped to finds a new breakpoint behind it, and none ahead", async (t) => {
  const editor = await launch(t, COUNTER, ["count if frame == 2"]);
  await editor.begin("breakpoint at count");
  await editor.go("next", "step at add");
  await editor.go("next", "step at last");
  await editor.breakAt(["count if frame == 2", "store", "end"]);
  await editor.go("reverseContinue", "breakpoint at store", { frame: 3 });
});

test("reverseContinue crosses many frames, and ends at the first", async (t) => {
  const editor = await launch(t, COUNTER, ["last if frame == 500"]);
  await editor.begin("breakpoint at last");
  await editor.breakAt(["store if frame == 7 or frame == 380"]);
  await editor.go("reverseContinue", "breakpoint at store", { frame: 380, total: 3790 });
  await editor.go("reverseContinue", "breakpoint at store", { frame: 7, total: 60 });
  await editor.go("reverseContinue", "entry at count", { frame: 0, total: 0 });
  await editor.breakAt(["last if frame == 510"]);
  await editor.go("continue", "breakpoint at last", { total: 5100 });
});

test("reverseContinue goes from an error to a breakpoint before it", async (t) => {
  const editor = await launch(t, FAILING);
  await editor.begin("exception at hurt");
  await editor.breakAt(["damage"]);
  await editor.go("reverseContinue", "breakpoint at damage", { frame: 5, "enemy.health": "nil" });
  await editor.go("reverseContinue", "breakpoint at damage", { frame: 4, "enemy.health": 9 });
  await editor.breakAt([]);
  await editor.go("continue", "exception at hurt", { frame: 5 });
});

test("stepBack goes from an error to the frame before, where it can be averted", async (t) => {
  const editor = await launch(t, FAILING, ["count if frame == -50"]);
  await editor.begin("exception at hurt");
  await editor.go("stepBack", "step at hurt", { frame: 4, damage: 8 });
  await editor.value("frame = -100");
  await editor.go("continue", "breakpoint at count", { frame: -50 });
});

// Leaving

const CLOSING = `function willClose() print("closing") end\n${COUNTER}`;

test("disconnecting ends a game that is stopped", async (t) => {
  const editor = await launch(t, CLOSING, ["add", "last"]);
  await editor.begin("breakpoint at add");
  await editor.leave();
  assert.equal(editor.printed.stdout, "set up\nclosing\n");
});

test("disconnecting ends a game that is running", async (t) => {
  const editor = await launch(t, CLOSING);
  await editor.send("configurationDone");
  await editor.hear("set up\n");
  await editor.leave();
  assert.equal(editor.printed.stdout, "set up\nclosing\n");
});

test("disconnecting ends a spec that is stopped, and an adapter that has launched nothing", async (t) => {
  const editor = await launch(t, SPECS, ["double"], { spec: SPEC });
  await editor.begin("breakpoint at double");
  await editor.leave();
  await new Editor(t, COUNTER).leave();
});

test("terminate ends the game, and the end of the input ends the adapter", async (t) => {
  const [asked, dropped] = [await launch(t, COUNTER, ["add"]), await launch(t, COUNTER, ["add"])];
  await asked.begin("breakpoint at add");
  await asked.go("terminate", "exit 0");
  await asked.leave();
  await dropped.begin("breakpoint at add");
  dropped.adapter.stdin.end();
  await dropped.gone();
});

// In a window

/** Starts an X server with a window manager, and gives the environment for its programs. */
async function desktop(t) {
  const start = async (program, words, env) => {
    const child = spawn(program, words, { env: { ...process.env, ...env }, stdio: ["ignore", "pipe", "ignore"] });
    t.after(() => child.kill());
    return String(await once(child.stdout, "data")).trim();
  };
  const env = { DISPLAY: `:${await start("Xvfb", ["-displayfd", "1", "-noreset"])}`, WAYLAND_DISPLAY: undefined };
  await start("openbox", ["--sm-disable", "--startup", "echo ready"], { ...env, HOME: newFolder() });
  return env;
}

test(
  "a window goes back with its input, and can be closed while its game is stopped",
  { timeout: PATIENCE },
  async (t) => {
    const main = `function willClose() print("closing") end
    presses = 0
    function draw()
      if input.pressed("x") then presses = presses + 1 end
      seen = presses --seen
    end`;
    const env = await desktop(t);
    const editor = await new Editor(t, main, env).open({ headless: false });
    const press = (key) => {
      const window = ["search", "--sync", "--onlyvisible", "--pid", String(editor.adapter.pid), "--name", "."];
      run(editor.folder, ["timeout", "30", "xdotool", ...window, "windowactivate", "--sync"], { env });
      run(editor.folder, ["xdotool", "key", key], { env });
    };
    await editor.breakAt(["seen if presses == 1"]);
    await editor.send("configurationDone");
    press("x");
    assert.equal(await editor.outcome(), "breakpoint at seen");
    await editor.go("continue", "breakpoint at seen", { seen: 1 });
    await editor.go("stepBack", "step at seen", { presses: 1, "input.pressed('x')": true });
    press("alt+F4");
    assert.equal(await editor.outcome(), "exit 0");
    assert.equal(editor.printed.stdout, "closing\n");
  },
);

// VS Code

test("the configurations for VS Code launch the game and the spec that is open", async (t) => {
  const { configurations } = JSON.parse(fs.readFileSync(repository("src/tools/debug/vscode/launch.json")));
  for (const [index, expected] of ["breakpoint at count", "breakpoint at double"].entries()) {
    const editor = new Editor(t, SPECS);
    const values = { "${workspaceFolder}": editor.game, "${file}": path.join(editor.game, SPEC) };
    const settings = Object.entries(configurations[index]).map(([name, value]) => [name, values[value] ?? value]);
    await editor.open(Object.fromEntries(settings));
    await editor.breakAt(["count", "double"]);
    await editor.begin(expected);
  }
});
