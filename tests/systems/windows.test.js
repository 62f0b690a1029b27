// The tool and a shipped game on Windows, under Wine.

import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import fs from "node:fs";
import path from "node:path";
import readline from "node:readline";
import { test } from "node:test";

import { PNG } from "pngjs";

import { SCONCE_EXE, native, newFolder, newGame, run, windows } from "./support.js";

const BRIEFLY = ["--headless", "--frames", "30", "--seed", "1", "--save-dir", "saves", "--screenshot"];
/** Those that every Windows 10 has. */
const SYSTEM_LIBRARIES =
  /^(api-ms-win-core-.*|advapi32|avrt|bcrypt|bcryptprimitives|combase|dwmapi|dxgi|gdi32|imm32|kernel32|mmdevapi|msvcrt|ntdll|ole32|oleaut32|opengl32|propsys|rpcrt4|setupapi|shell32|user32|userenv|uxtheme|winmm|ws2_32)\.dll$/i;

test("a game shipped for Windows has its icon and version, no terminal and no library of its own", () => {
  const folder = newGame({}, "scripts");
  native(folder, ["ship", "game", "--out", "out", "--target", "windows", "--runtime", SCONCE_EXE]);
  assert.deepEqual(fs.readdirSync(path.join(folder, "out")), ["LICENSES.txt", "dungeon.exe", "game.data"]);

  const headers = run(folder, ["x86_64-w64-mingw32-objdump", "-p", "out/dungeon.exe"]).out;
  assert.match(headers, /Subsystem\s+00000002/);
  const libraries = [...headers.matchAll(/DLL Name: (\S+)/g)].map(([, name]) => name);
  assert.ok(libraries.length > 3);
  assert.deepEqual(
    libraries.filter((name) => !SYSTEM_LIBRARIES.test(name)),
    [],
  );
  const resources = run(folder, ["x86_64-w64-mingw32-windres", "-i", "out/dungeon.exe", "-O", "rc"]).out;
  assert.match(resources, /FILEVERSION 1, 0, 0, 0[^]*"ProductName", L?"The Last Ember"/);
  run(folder, ["wrestool", "--extract", "--type=group_icon", "--output=icon.ico", "out/dungeon.exe"]);
  run(folder, ["icotool", "--extract", "--width=256", "--output=icon.png", "icon.ico"]);
  const icon = PNG.sync.read(fs.readFileSync(path.join(folder, "icon.png")));
  assert.ok(icon.width === 256 && new Set(icon.data).size > 4);

  run(folder, ["wine", "out/dungeon.exe", ...BRIEFLY, "windows.png"]);
  native(folder, ["run", "game", ...BRIEFLY, "native.png"]);
  assert.ok(fs.readFileSync(path.join(folder, "windows.png")).equals(fs.readFileSync(path.join(folder, "native.png"))));
});

test("new, test, repl and ship work there", () => {
  const folder = newFolder();
  windows(folder, ["new", "my game"]);
  assert.match(windows(folder, ["test", "my game"]).out, /^\d+ passed, 0 failed/);
  const repl = (input) => windows(folder, ["repl", "my game", "--save-dir", "saves"], { input }).out;
  assert.equal(
    repl("saveLocalData('best', 6 * 7)\r\n:step 2\r\nElapsedTime * 60\r\n").trim().split("\n").at(-1),
    "2.0",
  );
  assert.equal(repl("readLocalData('best')\n").trim(), "42");
  for (let times = 0; times < 2; times++) {
    assert.match(
      windows(folder, ["ship", "my game", "--out", "out", "--zip"]).out,
      /Ran 120 frames with the shipped copy/,
    );
  }
  run(folder, ["wine", "out/my game.exe", ...BRIEFLY, "frame.png"]);
});

test("a game in a window there is reloaded as it is saved, with its state", { timeout: 120_000 }, async (t) => {
  const source = (word) =>
    `frames = 0 function draw() frames = frames + 1 sound(SOUND_BLIT, 1) print("${word}", frames) end`;
  const folder = newGame({ "main.lua": source("old") });
  const words = ["--auto-servernum", "wine", SCONCE_EXE, "run", "game", "--save-dir", "saves"];
  const game = spawn("xvfb-run", words, { cwd: folder, stdio: ["pipe", "pipe", "inherit"], detached: true });
  const ended = new Promise((resolve) => game.on("exit", resolve));
  t.after(() => game.exitCode ?? process.kill(-game.pid));
  let firstNew;
  for await (const line of readline.createInterface(game.stdout)) {
    if (line === "old\t30") fs.writeFileSync(path.join(folder, "game/main.lua"), source("new"));
    if (line.startsWith("new") && !firstNew) {
      firstNew = Number(line.split("\t")[1]);
      game.stdin.write(":quit\r\n");
    }
  }
  assert.ok(firstNew > 30);
  assert.equal(await ended, 0);
});
