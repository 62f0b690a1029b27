// Saves in a browser.

import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import { test } from "node:test";

import { host, playing, setHidden, visit, visitor } from "./browser.js";
import { newGame, repository, shipPage } from "./support.js";

/** Each key that is pressed is counted in a save, and added to a file. "d" deletes that. */
const KEEPER = `
  local function report(when)
    local counts = {}
    for _, key in ipairs(listLocalData()) do counts[#counts + 1] = key .. "=" .. readLocalData(key) end
    print(when, table.concat(counts, " "), readText(asset .. "notes/keys.txt"))
  end
  local function count(key) saveLocalData(key, readLocalData(key, 0) + 1) end
  function setup() report("start") end
  function draw()
    local key = input.anyPressed()
    if not key then return end
    count(key)
    assert(io.open("notes/keys.txt", "a")):write(key):close()
    if key == "d" then os.remove("notes/keys.txt") end
    if key == "c" then function willClose() count("closed") end end
    if key == "h" then function focusChanged(focused) if not focused then count("hidden") end end end
    report("now")
  end`;

const keeper = (id) => newGame({ "main.lua": KEEPER, "game.toml": `id = "${id}"` });

async function press(page, key) {
  await playing(page);
  await page.keyboard.press(key);
  await page.heard(/^now/);
}

/** Makes IndexedDB's writes fail for as long as `window.isFull`. */
function fillable() {
  const { put } = IDBObjectStore.prototype;
  IDBObjectStore.prototype.put = function (entry) {
    if (window.isFull) throw new DOMException("full", "QuotaExceededError");
    return put.call(this, entry);
  };
}

test("they outlast a reload, a closed tab and a new version, and belong to one game", async (t) => {
  const [folder, other] = [keeper("one"), keeper("one:two")];
  const site = path.dirname(shipPage(folder, "site/first"));
  shipPage(other, path.relative(other, path.join(site, "other")));
  const [context, address] = [await visitor(t), await host(t, site)];

  let page = await visit(context, `${address}/first/`);
  await press(page, "a");
  await press(page, "c");
  await page.reload();
  await page.heard("start\ta=1 c=1 closed=1\tac");
  await press(page, "d");
  await press(page, "c");
  await page.close({ runBeforeUnload: true });
  await page.waitForEvent("close");

  await (await visit(context, `${address}/other/`)).heard("start\t\tnil");
  fs.appendFileSync(path.join(folder, "game/game.toml"), '\nname = "renamed"\nversion = "2"');
  shipPage(folder, "site/second");
  page = await visit(context, `${address}/second/`);
  await page.heard("start\ta=1 c=2 closed=2 d=1\tc");
});

test("a game that is hidden gets a frame to save in, and two tabs keep each other's keys", async (t) => {
  const [context, address] = [await visitor(t), await host(t, shipPage(keeper("one")))];
  const [first, second] = [await visit(context, address), await visit(context, address)];
  await playing(second);
  await second.evaluate(
    () =>
      (new BroadcastChannel("sconce:one").onmessage = ({ data }) =>
        console.log(`got ${new TextDecoder().decode(data.bytes)}`)),
  );
  await press(first, "h");
  await setHidden(first, true);
  await second.heard(/^got[^]*"hidden" = 1/);
  await press(second, "b");
  await second.reload();
  await second.heard(/^start\tb=1 h=1 hidden=1\t/);
});

test("a player is told while storage is full, and nothing is lost once it is not", async (t) => {
  const context = await visitor(t);
  await context.addInitScript(fillable);
  const page = await visit(context, await host(t, shipPage(keeper("one"))));
  await page.evaluate(() => (window.isFull = true));
  await press(page, "a");
  await page.getByText("storage is full").waitFor();
  await page.evaluate(() => (window.isFull = false));
  await page.getByText("storage is full").waitFor({ state: "detached" });

  // What IndexedDB has not taken when the page ends goes the other way.
  await page.evaluate(() => (window.isFull = true));
  await press(page, "b");
  await page.reload();
  await page.heard("start\ta=1 b=1\tab");
  await page.waitForFunction(() => localStorage.length === 0);
});

test("a player is told if storage is refused, and can play", async (t) => {
  const folder = keeper("one");
  const frame = `<iframe sandbox="allow-scripts" src="out/" width="600" height="400"></iframe>`;
  fs.writeFileSync(path.join(folder, "index.html"), frame);
  shipPage(folder);
  const context = await visitor(t);
  // Such a frame has an origin of its own, with no storage.
  await context.route("**/out/**", async (route) =>
    route.fulfill({
      response: await route.fetch(),
      headers: {
        "Access-Control-Allow-Origin": "*",
        "Content-Type": route.request().url().includes(".js") ? "text/javascript" : "text/html",
      },
    }),
  );
  const page = await visit(context, await host(t, folder));
  await page.frameLocator("iframe").getByText("does not let the game save").waitFor();
  await playing(page.frameLocator("iframe"));
  await page.mouse.click(300, 300);
  await page.heard("now\tmouse1=1\tmouse1");
});

test("what format 1 stored opens", async (t) => {
  const fixture = JSON.parse(fs.readFileSync(repository("tests/fixtures/browser-saves-v1.json")));
  const folder = keeper("one");
  fs.writeFileSync(path.join(folder, "index.html"), "");
  shipPage(folder);
  const address = await host(t, folder);
  const page = await visit(await visitor(t), address);
  await page.evaluate(async ({ database, version, store, entries, local }) => {
    Object.assign(localStorage, local);
    const request = indexedDB.open(database, version);
    request.onupgradeneeded = () => {
      const files = request.result.createObjectStore(store, { keyPath: "name" });
      for (const entry of entries) files.put({ ...entry, bytes: entry.bytes && new TextEncoder().encode(entry.bytes) });
    };
    await new Promise((opened) => (request.onsuccess = opened));
  }, fixture);
  await page.goto(`${address}/out/`);
  assert.equal(await page.heard(/^start/), "start\ta=2\tlater é");
});
