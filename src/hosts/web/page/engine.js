// The engine, in WebAssembly. `tools/web.rs` and `hosts/web/tab.rs` are the other side.

import load from "./sconce_web.js";
import { unpack } from "./unpack.js";

/**
 * @typedef {{ do: "identify", data: string }
 *   | { do: "start", data: string, saves: string, seed?: number, replay?: string }
 *   | { do: "test", game: string }
 *   | { do: "input", event: string }
 *   | { do: "refresh", now: number, room?: [number, number], showing?: number }
 *   | { do: "fullscreen", on: boolean }
 *   | { do: "mix", rate: number, frames: number }
 *   | { do: "hide" | "show" | "listen" | "writeSaves" | "close" }} Request
 *
 * @typedef {object} Looks
 * @property {[number, number]} size In points.
 * @property {boolean} pixelArt
 * @property {boolean} fullscreen
 * @property {boolean} cursorVisible
 * @property {boolean} keyboard
 *
 * @typedef {{ apology: string, message: string, log?: string, recording?: string }} Failure
 *
 * @typedef {object} Answer What has happened since the last one.
 * @property {string} id Whose saves the game needs, in answer to "identify".
 * @property {[address: number, width: number, height: number] | null} frame
 * @property {number | null} samples Their address.
 * @property {Looks | null} looks
 * @property {string[]} notices
 * @property {Failure | null} failure
 * @property {boolean} hasSound
 * @property {boolean} hasSavesToWrite
 * @property {boolean} isOver
 */

/** How many lines of standard error are kept, for the log of a crash. */
const LAST_WORDS = 20;

export class Engine {
  /**
   * @param {Uint8Array<ArrayBuffer>} download The page's `sconce_web.wasm`.
   * @param {(line: string) => void} print Gets what the game prints.
   */
  static async load(download, print = console.log) {
    /** @type {string[]} */
    const lastWords = [];
    /** @param {string} line */
    const printErr = (line) => {
      console.warn(line);
      lastWords.splice(0, lastWords.push(line) - LAST_WORDS);
    };
    return new Engine(await load({ wasmBinary: await unpack(download), print, printErr }), lastWords);
  }

  /**
   * @param {import("./sconce_web.js").Program} program
   * @param {string[]} lastWords
   */
  constructor(program, lastWords) {
    this.program = program;
    this.files = program.FS;
    this.lastWords = lastWords;
  }

  /**
   * Throws if the request cannot be carried out, or the engine has crashed.
   * @param {Request} request
   * @returns {Answer}
   */
  ask(request) {
    const text = this.program.stringToNewUTF8(JSON.stringify(request));
    const answer = JSON.parse(this.program.UTF8ToString(this.program._sconce_ask(text)));
    this.program._free(text);
    if (answer.problem) throw new Error(answer.problem);
    return answer;
  }

  /**
   * A view of the engine's memory, good until the next request.
   * @param {NonNullable<Answer["frame"]>} frame
   */
  pixels([address, width, height]) {
    return new Uint8ClampedArray(this.program.HEAPU8.buffer, address, width * height * 4);
  }

  /**
   * The same for sound, left and right in turn.
   * @param {number} address
   * @param {number} frames
   */
  samples(address, frames) {
    return new Float32Array(this.program.HEAPU8.buffer, address, frames * 2);
  }
}
