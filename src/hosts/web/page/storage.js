// Where a browser keeps a game's saved files. `docs/web.md` gives the format.
//
// IndexedDB holds them, but a closing page may not finish writing there. So what has not been confirmed by then also
// goes into localStorage, which is small but written at once. Of two copies of a file, the later counts.

/**
 * @typedef {object} Entry
 * @property {string} name Its path in the save folder.
 * @property {number} at When it was written, in milliseconds.
 * @property {Uint8Array | null} bytes Null for a file that has been deleted.
 */

const FORMAT = 1;
const FILES = "files";

export class Storage {
  /** @param {string} id The game's. */
  constructor(id) {
    this.name = `sconce:${id}`;
    /** Quoted, so that it starts no other game's. */
    this.prefix = `sconce:${FORMAT}:${JSON.stringify(id)}:`;
    /** @type {IDBDatabase | undefined} */
    this.database = undefined;
  }

  /** @returns {Promise<Entry[]>} */
  async read() {
    return answer((await this.open()).transaction(FILES).objectStore(FILES).getAll());
  }

  /**
   * All of them are written, or none.
   * @param {Entry[]} entries
   */
  async write(entries) {
    try {
      // With no wait if it is open, since the page may be closing.
      const transaction = (this.database ?? (await this.open())).transaction(FILES, "readwrite");
      for (const entry of entries) transaction.objectStore(FILES).put(entry);
      transaction.commit();
      await new Promise((resolve, reject) => {
        transaction.oncomplete = resolve;
        transaction.onabort = () => reject(transaction.error);
      });
    } catch (error) {
      // Safari can lose a connection.
      this.database?.close();
      this.database = undefined;
      throw error;
    }
    for (const note of this.readNotes()) {
      if (entries.some(({ name, at }) => name === note.name && at >= note.at))
        localStorage.removeItem(this.prefix + note.name);
    }
  }

  /**
   * What is in localStorage.
   * @returns {Entry[]}
   */
  readNotes() {
    const keys = attempt(() => Object.keys(localStorage)) ?? [];
    return keys.flatMap((key) => (key.startsWith(this.prefix) && attempt(() => this.readNote(key))) || []);
  }

  /** @param {string} key */
  readNote(key) {
    /** @type {{ at: number, bytes: string | null }} */
    const { at, bytes } = JSON.parse(localStorage.getItem(key) ?? "");
    const name = key.slice(this.prefix.length);
    return { name, at, bytes: bytes === null ? null : Uint8Array.from(bytes, (byte) => byte.charCodeAt(0)) };
  }

  /** @param {Entry} entry */
  writeNote({ name, at, bytes }) {
    const text = bytes && Array.from(bytes, (byte) => String.fromCharCode(byte)).join("");
    attempt(() => localStorage.setItem(this.prefix + name, JSON.stringify({ at, bytes: text })));
  }

  async open() {
    const request = indexedDB.open(this.name, FORMAT);
    request.onupgradeneeded = () => request.result.createObjectStore(FILES, { keyPath: "name" });
    return (this.database = await answer(request));
  }
}

/**
 * @template T
 * @param {IDBRequest<T>} request
 * @returns {Promise<T>}
 */
function answer(request) {
  return new Promise((resolve, reject) => {
    request.onsuccess = () => resolve(request.result);
    request.onerror = () => reject(request.error);
  });
}

/**
 * localStorage is only a second chance, so its being refused, full or damaged is no error.
 * @template T
 * @param {() => T} work
 */
function attempt(work) {
  try {
    return work();
  } catch {
    return undefined;
  }
}
