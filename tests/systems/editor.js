// An editor that drives `sconce debug` through VS Code's own client library.

import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import fs from "node:fs";
import path from "node:path";

import { DebugClient } from "@vscode/debugadapter-testsupport";

import { SCONCE, newGame } from "./support.js";

/** In milliseconds: how long an adapter may live. Only one that hangs gets there. */
export const PATIENCE = 60_000;

/** An editor with a game of its own. It names a line by the comment at its end: `add` is the one with `--add`. */
export class Editor extends DebugClient {
  #events = [];
  #stdout = [];
  #stderr = "";
  printed = { stdout: "", stderr: "", console: "" };

  constructor(t, files, env) {
    super(SCONCE, "debug", "sconce");
    this.folder = fs.realpathSync(newGame({}));
    this.game = path.join(this.folder, "game");
    this.files = {};
    for (const [name, text] of Object.entries(typeof files === "string" ? { "main.lua": files } : files)) {
      this.save(name, text);
    }
    this.adapter = spawn(SCONCE, ["debug"], {
      cwd: this.folder,
      env: { ...process.env, XDG_DATA_HOME: path.join(this.folder, "data"), ...env },
      timeout: PATIENCE,
      killSignal: "SIGKILL",
    });
    this.adapter.stdout.on("data", (bytes) => this.#stdout.push(bytes));
    this.adapter.stderr.on("data", (bytes) => (this.#stderr += bytes));
    this.adapter.stdin.on("error", () => {});
    this.closed = once(this.adapter, "close");
    this.connect(this.adapter.stdout, this.adapter.stdin);
    this.on("output", ({ body }) => (this.printed[body.category] += body.output));
    for (const name of ["initialized", "stopped", "exited", "terminated", "breakpoint", "output"]) {
      this.on(name, (event) => {
        this.#events.push(event);
        this.emit("heard");
      });
    }
    t.after(() => this.adapter.kill("SIGKILL"));
  }

  /** Fails if the adapter ends first. */
  #awaiting(what, promise) {
    const fail = (status) => assert.fail(`no ${what}: ended with ${status}\n${this.printed.stderr}${this.#stderr}`);
    return Promise.race([promise, this.closed.then(fail)]);
  }

  send(command, args) {
    return this.#awaiting(`answer to ${command}`, super.send(command, args));
  }

  async ask(command, args) {
    return (await this.send(command, args)).body;
  }

  /** Takes the oldest event with one of these names, which may have come already. */
  async take(...names) {
    for (;;) {
      const index = this.#events.findIndex(({ event }) => names.includes(event));
      if (index >= 0) return this.#events.splice(index, 1)[0];
      await this.#awaiting(`${names.join(" or ")} event`, once(this, "heard"));
    }
  }

  async hear(text, category = "stdout") {
    while (!this.printed[category].includes(text)) await this.take("output");
  }

  /** All at once, so that the adapter never reads half a file. */
  save(name, text) {
    const [draft, file] = [path.join(this.folder, "draft"), path.join(this.game, name)];
    fs.mkdirSync(path.dirname(file), { recursive: true });
    fs.writeFileSync(draft, text);
    fs.renameSync(draft, file);
    this.files[name] = text;
  }

  line(mark, file = "main.lua") {
    const line = this.files[file].split("\n").findIndex((text) => text.endsWith(`--${mark}`)) + 1;
    assert.ok(line, `${file} has no --${mark}`);
    return line;
  }

  /** Each is a line's number, its name, or "name if condition". */
  async breakAt(points, file = "main.lua") {
    const breakpoints = points.map((point) => {
      const [mark, condition] = String(point).split(" if ");
      return { line: Number(mark) || this.line(mark, file), condition };
    });
    return (await this.ask("setBreakpoints", { source: { path: path.join(this.game, file) }, breakpoints }))
      .breakpoints;
  }

  async open(settings) {
    await this.initializeRequest();
    await this.take("initialized");
    await this.launchRequest({ program: this.game, headless: true, ...settings });
    return this;
  }

  async stack(range) {
    return (await this.ask("stackTrace", { threadId: 1, ...range })).stackFrames;
  }

  #place({ source, line, name }) {
    if (!source) return `(${name})`;
    const text = this.files[path.relative(this.game, source.path)]?.split("\n")[line - 1];
    return text?.match(/--(\w+)$/)?.[1] ?? `${source.path}:${line}`;
  }

  /** The lines that the calls are at, innermost first. */
  async places() {
    return (await this.stack()).map((frame) => this.#place(frame));
  }

  /** Says what happens next: "step at add", or "exit 0". */
  async outcome() {
    const { event, body } = await this.take("stopped", "exited");
    if (event === "exited") return this.take("terminated").then(() => `exit ${body.exitCode}`);
    this.stopped = body;
    return `${body.reason} at ${(await this.places())[0]}`;
  }

  /** Makes a request that lets the script run. Then it checks where that leads, and what expressions are there. */
  async go(command, expected, values = {}) {
    await this.send(command, { threadId: 1 });
    assert.equal(await this.outcome(), expected);
    const found = {};
    for (const expression of Object.keys(values)) found[expression] = await this.value(expression);
    assert.deepEqual(found, Object.fromEntries(Object.entries(values).map(([key, it]) => [key, String(it)])));
  }

  begin(expected, values) {
    return this.go("configurationDone", expected, values);
  }

  async evaluate(expression, level = 0) {
    return this.ask("evaluate", { expression, frameId: (await this.stack())[level].id, context: "repl" });
  }

  async value(expression, level) {
    return (await this.evaluate(expression, level)).result;
  }

  async scope(name, level = 0) {
    const { scopes } = await this.ask("scopes", { frameId: (await this.stack())[level].id });
    return scopes.find((scope) => scope.name === name);
  }

  async members({ variablesReference }, page) {
    return (await this.ask("variables", { variablesReference, ...page })).variables;
  }

  async listed(holder, page) {
    return (await this.members(holder, page)).map(({ name, value }) => `${name} = ${value}`);
  }

  async set({ variablesReference }, name, value) {
    return (await this.ask("setVariable", { variablesReference, name, value })).value;
  }

  /** Checks that the adapter ends well, having written nothing but numbered messages. */
  async gone() {
    assert.deepEqual([...(await this.closed), this.#stderr], [0, null, ""]);
    for (let rest = Buffer.concat(this.#stdout), seq = 1; rest.length > 0; seq++) {
      const start = rest.toString("utf8", 0, 40);
      const [header, length] = start.match(/^Content-Length: (\d+)\r\n\r\n/) ?? assert.fail(`on stdout: ${start}`);
      const end = header.length + Number(length);
      assert.equal(JSON.parse(rest.subarray(header.length, end)).seq, seq);
      rest = rest.subarray(end);
    }
  }

  async leave() {
    await this.disconnectRequest();
    await this.gone();
  }
}

/** An editor that has launched a game and set breakpoints in its `main.lua`, but has not yet let it begin. */
export async function launch(t, files, points = [], settings = {}) {
  const editor = await new Editor(t, files).open(settings);
  if (points.length > 0) await editor.breakAt(points);
  return editor;
}
