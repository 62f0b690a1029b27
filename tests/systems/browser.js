// A plain static host on loopback, and Chromium.

import fs from "node:fs";
import http from "node:http";
import path from "node:path";
import { after } from "node:test";

import { chromium } from "playwright-core";

const onPath = (name) =>
  process.env.PATH.split(":")
    .map((folder) => path.join(folder, name))
    .find(fs.existsSync);

const browser = await chromium.launch({
  executablePath: process.env.CHROMIUM ?? onPath("chromium"),
  args: ["--disable-gpu"],
});
after(() => browser.close());

/** Serves a folder with no header that a page could do without, and gives its address. */
export async function host(t, folder) {
  const server = http.createServer((request, response) => {
    const file = path.join(folder, new URL(request.url, "http://host").pathname.replace(/\/$/, "/index.html"));
    const type = { ".js": "text/javascript", ".html": "text/html" }[path.extname(file)] ?? "application/octet-stream";
    if (fs.existsSync(file)) response.writeHead(200, { "Content-Type": type }).end(fs.readFileSync(file));
    else response.writeHead(404).end();
  });
  await new Promise((listening) => server.listen(0, "127.0.0.1", listening));
  t.after(() => server.close().closeAllConnections());
  return `http://127.0.0.1:${server.address().port}`;
}

/** A browser with nothing stored. */
export async function visitor(t, options) {
  const context = await browser.newContext({ viewport: { width: 800, height: 600 }, ...options });
  t.after(() => context.close());
  return context;
}

/** A new tab, with `heard(pattern)`, which waits for the game to print a line that has not been heard yet. */
export async function visit(context, address) {
  const page = await context.newPage();
  const [lines, errors] = [[], []];
  page.on("console", (message) => lines.push(message.text()));
  page.on("pageerror", (error) => errors.push(error));
  page.heard = async (pattern) => {
    for (let tries = 0; tries < 1500 && errors.length === 0; tries++) {
      const index = lines.findIndex((line) => (pattern.test ? pattern.test(line) : line === pattern));
      if (index >= 0) return lines.splice(0, index + 1).at(-1);
      await new Promise((later) => setTimeout(later, 20));
    }
    throw errors[0] ?? new Error(`the game did not print ${pattern}, but:\n${lines.join("\n")}`);
  };
  await page.goto(address);
  return page;
}

export const playing = (page) => page.locator("#loading").waitFor({ state: "hidden" });

/** Tells the page that it has been hidden or shown, which a headless browser never does. */
export function setHidden(page, hidden) {
  return page.evaluate((value) => {
    Object.defineProperty(document, "hidden", { value, configurable: true });
    document.dispatchEvent(new Event("visibilitychange"));
  }, hidden);
}
