// Downloads the engine and the game, and starts playing.

import { Engine } from "./engine.js";
import { element, showFailure } from "./messages.js";
import { Player } from "./player.js";
import { Saves } from "./saves.js";

const DATA = "/game.data";

/** @typedef {{ url: string, bytes: number }} Download */

/** @type {{ program: Download, data: Download }} */
const downloads = JSON.parse(element("#downloads").textContent);
const bar = /** @type {HTMLProgressElement} */ (element("progress"));
bar.max = downloads.program.bytes + downloads.data.bytes;

/**
 * The bar goes by the sizes that `ship` noted, since a server that compresses gives others.
 * @param {Download} file
 */
async function download({ url }) {
  const response = await fetch(url);
  if (!response.ok || !response.body) {
    throw new Error(`${url.split("?")[0]} could not be downloaded (status ${response.status}).`);
  }
  const counter = new TransformStream({
    transform(piece, next) {
      bar.value += piece.length;
      next.enqueue(piece);
    },
  });
  return new Uint8Array(await new Response(response.body.pipeThrough(counter)).arrayBuffer());
}

/** @param {Uint8Array<ArrayBuffer>} program */
async function loadEngine(program) {
  try {
    return await Engine.load(program);
  } catch (cause) {
    throw new Error(`This browser may be too old for it, or the download damaged.\n${cause}`, { cause });
  }
}

async function start() {
  const [engine, data] = await Promise.all([download(downloads.program).then(loadEngine), download(downloads.data)]);
  engine.files.writeFile(DATA, data, { canOwn: true });
  const saves = await Saves.open(engine.files, engine.ask({ do: "identify", data: DATA }).id);
  const seed = Number.parseInt(new URLSearchParams(location.search).get("seed") ?? "");
  const player = new Player(engine, saves);
  player.start({ do: "start", data: DATA, saves: Saves.FOLDER, seed: Number.isSafeInteger(seed) ? seed : undefined });
}

start().catch((error) => showFailure({ apology: "Sorry, the game cannot start.", message: error.message }));
