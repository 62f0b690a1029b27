// Takes the engine out of the small program that carries it. `src/unpack.rs` is the other side.

/**
 * @typedef {object} Unpacker
 * @property {WebAssembly.Memory} memory
 * @property {() => void} _initialize
 * @property {(length: number) => number} sconce_room
 * @property {(packed: number, packedLength: number, room: number, length: number) => number} sconce_unpack
 */

/** @param {Uint8Array<ArrayBuffer>} carrier */
export async function unpack(carrier) {
  const module = await WebAssembly.compile(carrier);
  const [section] = WebAssembly.Module.customSections(module, "engine");
  const [length, packed] = [new DataView(section).getUint32(0, true), new Uint8Array(section, 4)];

  // It asks for little but a way to report a panic, and needs none of it.
  /** @type {WebAssembly.Imports} */
  const imports = {};
  for (const wanted of WebAssembly.Module.imports(module)) (imports[wanted.module] ??= {})[wanted.name] = () => 0;
  const instance = await WebAssembly.instantiate(module, imports);
  const unpacker = /** @type {Unpacker} */ (/** @type {unknown} */ (instance.exports));
  unpacker._initialize();

  const [from, to] = [unpacker.sconce_room(packed.length), unpacker.sconce_room(length)];
  new Uint8Array(unpacker.memory.buffer).set(packed, from);
  if (!unpacker.sconce_unpack(from, packed.length, to, length)) throw new Error("The engine cannot be unpacked.");
  return new Uint8Array(unpacker.memory.buffer.slice(to, to + length));
}
