// Keeps the engine's save folder, which is in memory, the same as the browser's storage and as other tabs' folders.

import { showNotice, withdrawNotice } from "./messages.js";
import { Storage } from "./storage.js";

/** @typedef {import("./storage.js").Entry} Entry */

const REFUSED =
  "This browser does not let the game save, so your progress will be lost when this page closes. " +
  "Allowing this site's data, or opening the game in a tab of its own, may help.";
const FAILED =
  "The game cannot save: the browser's storage is full or has failed. " +
  "Unless that is put right, your progress will be lost when this page closes.";
const TIME_TO_RETRY = 3000;

export class Saves {
  static FOLDER = "/saves";

  /**
   * @param {import("./sconce_web.js").Files} files
   * @param {string} id The game's.
   */
  static async open(files, id) {
    const saves = new Saves(files);
    const storage = new Storage(id);
    try {
      (await storage.read()).forEach((entry) => saves.take(entry));
    } catch (error) {
      // Nothing is written either, since that could replace saves that are only out of reach.
      console.warn(error);
      showNotice(REFUSED);
      return saves;
    }
    saves.storage = storage;
    for (const note of storage.readNotes()) {
      if (saves.take(note)) saves.unconfirmed.set(note.name, note);
    }
    saves.write();
    // The engine merges its changes with what is in the folder, so two tabs keep each other's keys.
    saves.otherTabs = new BroadcastChannel(storage.name);
    saves.otherTabs.onmessage = ({ data }) => saves.take(data);
    return saves;
  }

  /** @param {import("./sconce_web.js").Files} files */
  constructor(files) {
    this.files = files;
    /** @type {Storage | undefined} */
    this.storage = undefined;
    /** @type {BroadcastChannel | undefined} */
    this.otherTabs = undefined;
    /** When each file was written or deleted. @type {Map<string, number>} */
    this.times = new Map();
    /** The mark of each file, as it was last stored or loaded. @type {Map<string, string>} */
    this.marks = new Map();
    /** @type {Map<string, Entry>} */
    this.unconfirmed = new Map();
    this.retry = 0;
    files.mkdirTree(Saves.FOLDER);
  }

  /** Starts storing whatever the engine has written since the last call. */
  storeChanges() {
    const before = this.marks;
    this.marks = new Map(this.list("").map((name) => [name, this.markOf(name)]));
    for (const name of new Set([...before.keys(), ...this.marks.keys()])) {
      if (before.get(name) === this.marks.get(name)) continue;
      // The clock may have been set back.
      const at = Math.max(Date.now(), (this.times.get(name) ?? 0) + 1);
      const entry = { name, at, bytes: this.marks.has(name) ? this.files.readFile(pathOf(name)) : null };
      this.times.set(name, at);
      this.unconfirmed.set(name, entry);
      this.otherTabs?.postMessage(entry);
    }
    this.write();
  }

  /** For when the page may be about to end. */
  secure() {
    this.unconfirmed.forEach((entry) => this.storage?.writeNote(entry));
  }

  async write() {
    const entries = [...this.unconfirmed.values()];
    if (!this.storage || entries.length === 0) return;
    try {
      await this.storage.write(entries);
      for (const entry of entries) {
        if (this.unconfirmed.get(entry.name) === entry) this.unconfirmed.delete(entry.name);
      }
      withdrawNotice(FAILED);
    } catch (error) {
      console.warn(error);
      showNotice(FAILED);
      clearTimeout(this.retry);
      this.retry = setTimeout(() => this.write(), TIME_TO_RETRY);
    }
  }

  /**
   * Puts a stored file in the folder, unless that has a later one. Says whether it did.
   * @param {Entry} entry
   */
  take({ name, at, bytes }) {
    if (at <= (this.times.get(name) ?? 0)) return false;
    const path = pathOf(name);
    this.times.set(name, at);
    this.unconfirmed.delete(name);
    if (this.marks.delete(name)) this.files.unlink(path);
    if (bytes) {
      this.files.mkdirTree(path.slice(0, path.lastIndexOf("/")));
      this.files.writeFile(path, bytes);
      this.marks.set(name, this.markOf(name));
    }
    return true;
  }

  /**
   * The engine either replaces a file with a new one or adds to its end, and each changes this.
   * @param {string} name
   */
  markOf(name) {
    const { ino, size } = this.files.stat(pathOf(name));
    return `${ino} ${size}`;
  }

  /**
   * The files under a folder, which is "" or ends with a slash.
   * @param {string} folder
   * @returns {string[]}
   */
  list(folder) {
    const names = this.files.readdir(pathOf(folder)).filter((name) => name !== "." && name !== "..");
    const paths = names.map((name) => folder + name).filter((path) => path !== ".lock");
    return paths.flatMap((path) =>
      this.files.isDir(this.files.stat(pathOf(path)).mode) ? this.list(`${path}/`) : path,
    );
  }
}

/** @param {string} name */
function pathOf(name) {
  return `${Saves.FOLDER}/${name}`;
}
