// The player for browsers, driven with no page.

import assert from "node:assert/strict";
import { test } from "node:test";

import { gzippedBytes, native, newFolder, newGame, shipPage, webEngine } from "./support.js";

const counting = (fps) =>
  newGame({ "main.lua": "function draw() print() end", "game.toml": `fps = ${fps}\nsize = [8, 8]` });

test("a new game downloads in at most 3.5 MB", () => {
  const folder = newFolder();
  native(folder, ["new", "game"]);
  const total = gzippedBytes(shipPage(folder));
  assert.ok(total <= 3.5e6, `${total} bytes`);
});

test("the pace is the game's on any display", async () => {
  for (const [fps, hertz] of [
    [60, 144],
    [60, 30],
    [30, 60],
    [240, 60],
  ]) {
    const { engine, printed, start } = await webEngine(counting(fps));
    start();
    for (let refresh = 0; refresh <= 10 * hertz; refresh++)
      engine.ask({ do: "refresh", now: 500 + (refresh * 1000) / hertz });
    assert.ok(Math.abs(printed.length - 10 * fps) <= fps / 10, `${printed.length} frames at ${fps} on ${hertz} Hz`);
  }
});

test("an uneven display at the game's rate gets a frame each time, and time away is not made up for", async () => {
  const { engine, printed, start } = await webEngine(counting(60));
  start();
  for (let refresh = 0; refresh < 600; refresh++) {
    engine.ask({ do: "refresh", now: 500 + (refresh * 1000) / 60 + Math.sin(refresh) * 0.9 });
    assert.equal(printed.length, refresh + 1);
  }
  engine.ask({ do: "hide" });
  engine.ask({ do: "show" });
  engine.ask({ do: "refresh", now: 90_000 });
  assert.equal(printed.length, 602);
});

const RECKLESS = {
  "local function f() return f() + 1 end f()": /stack overflow/,
  "local function f() return (string.gsub('a', 'a', f)) end f()": /stack overflow/,
  "local function f() assert(coroutine.resume(coroutine.create(f))) end f()": /stack overflow/,
  "local function f() parameter.number('a', 0, 1, 0, f) end f()": /stack overflow/,
  "assert(load(('('):rep(1e4) .. 1))": /nested too deeply/,
  "local t = {} for i = 1, 1e9 do t[i] = ('x'):rep(1e6) .. i end": /memory/,
  "while true do pcall(function() while true do end end) end": /ran for more than 20 seconds/,
};

test("a reckless script gets an error and a recording, and does not crash the engine", async () => {
  for (const [code, message] of Object.entries(RECKLESS)) {
    const { engine, start } = await webEngine(
      newGame({ "main.lua": `function draw() if input.down("a") then ${code} end end` }),
    );
    start();
    engine.ask({ do: "input", event: "down a" });
    const { failure } = engine.ask({ do: "refresh", now: 0 });
    assert.match(failure.message, message);
    assert.match(failure.recording, /^1 down a$/m);
  }
});
