// Games in temporary folders, and ways to run them on each system.

import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { fileURLToPath, pathToFileURL } from "node:url";
import { gzipSync } from "node:zlib";

export const repository = (name) => fileURLToPath(new URL(`../../${name}`, import.meta.url));

export const SCONCE = process.env.SCONCE ?? repository("target/debug/sconce");
export const SCONCE_EXE = process.env.SCONCE_EXE ?? repository("target/other/x86_64-pc-windows-gnu/debug/sconce.exe");

const scratch = fs.mkdtempSync(path.join(os.tmpdir(), "sconce-"));
process.on("exit", () => fs.rmSync(scratch, { recursive: true, force: true }));

export const newFolder = () => fs.mkdtempSync(path.join(scratch, "game-"));

/** A folder whose `game` holds these files, over a copy of one of the repository's if that is named. */
export function newGame(files, copied) {
  const folder = newFolder();
  if (copied) fs.cpSync(repository(copied), path.join(folder, "game"), { recursive: true });
  else fs.mkdirSync(path.join(folder, "game"));
  for (const [name, text] of Object.entries(files)) fs.writeFileSync(path.join(folder, "game", name), text);
  return folder;
}

/** Gives standard output and standard error, once the status is as expected. */
export function run(folder, [program, ...words], { status = 0, input, env } = {}) {
  const environment = { ...process.env, XDG_DATA_HOME: path.join(folder, "data"), ...env };
  const ended = spawnSync(program, words, {
    cwd: folder,
    input,
    env: environment,
    encoding: "utf8",
    maxBuffer: 1 << 28,
  });
  assert.equal(
    ended.status,
    status,
    `${program} ${words.join(" ")}\n${ended.error ?? ""}${ended.stdout}${ended.stderr}`,
  );
  return { out: ended.stdout, err: ended.stderr };
}

export const native = (folder, words, options) => run(folder, [SCONCE, ...words], options);
export const windows = (folder, words, options) => run(folder, ["wine", SCONCE_EXE, ...words], options);

/** Ships the folder's game as a page in `out`. The first time, that builds the player. */
export function shipPage(folder, out = "out") {
  const runtime = process.env.SCONCE_WEB ? ["--runtime", process.env.SCONCE_WEB] : [];
  native(folder, ["ship", "game", "--out", out, "--target", "web", "--skip-tests", ...runtime]);
  return path.join(folder, out);
}

export function gzippedBytes(folder) {
  const files = fs.readdirSync(folder, { recursive: true }).map((name) => path.join(folder, name));
  const plain = files.filter((file) => fs.statSync(file).isFile());
  return plain.reduce((sum, file) => sum + gzipSync(fs.readFileSync(file)).length, 0);
}

/** The engine of the folder's game, as shipped, in this process. It collects what the game prints. */
export async function webEngine(folder) {
  const out = shipPage(folder);
  fs.writeFileSync(path.join(folder, "package.json"), `{ "type": "module" }`);
  const { Engine } = await import(pathToFileURL(path.join(out, "engine/engine.js")));
  const printed = [];
  const engine = await Engine.load(fs.readFileSync(path.join(out, "engine/sconce_web.wasm")), (line) =>
    printed.push(line),
  );
  engine.files.writeFile("/game.data", fs.readFileSync(path.join(out, "game.data")));
  const start = (options) => engine.ask({ do: "start", data: "/game.data", saves: "/saves", ...options });
  return { engine, printed, start };
}
