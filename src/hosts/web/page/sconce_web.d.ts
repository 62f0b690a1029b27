// The loader that emscripten writes, as far as build.rs exports it and the page uses it.

export interface Files {
  mkdirTree(path: string): void;
  readdir(path: string): string[];
  stat(path: string): { ino: number; size: number; mode: number };
  isDir(mode: number): boolean;
  readFile(path: string): Uint8Array<ArrayBuffer>;
  writeFile(path: string, bytes: Uint8Array, options?: { canOwn: boolean }): void;
  unlink(path: string): void;
}

export interface Program {
  FS: Files;
  HEAPU8: Uint8Array<ArrayBuffer>;
  UTF8ToString(address: number): string;
  stringToNewUTF8(text: string): number;
  _sconce_ask(request: number): number;
  _free(address: number): void;
}

export default function load(options: {
  wasmBinary: Uint8Array;
  print(line: string): void;
  printErr(line: string): void;
}): Promise<Program>;
