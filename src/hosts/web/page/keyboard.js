// Keys and typed text, as the engine's events.

import { element } from "./messages.js";

/**
 * The keys whose name in Lua does not follow from their code.
 * @type {Record<string, string>}
 */
const NAMES = {
  Enter: "return",
  ContextMenu: "menu",
  ShiftLeft: "lshift",
  ShiftRight: "rshift",
  ControlLeft: "lctrl",
  ControlRight: "rctrl",
  AltLeft: "lalt",
  AltRight: "ralt",
  MetaLeft: "lsuper",
  MetaRight: "rsuper",
  Equal: "equals",
  BracketLeft: "leftbracket",
  BracketRight: "rightbracket",
  NumpadAdd: "kpplus",
  NumpadSubtract: "kpminus",
  NumpadDecimal: "kpperiod",
};

/** What the hidden field starts with, so that a phone's backspace has something to delete. */
const FILLER = " ".repeat(64);

/** @param {KeyboardEvent} event */
function nameOf({ code, key }) {
  // A phone's Enter has no code.
  const position = code || (key === "Enter" ? key : "");
  return (
    NAMES[position] ??
    position
      .replace(/^(Key|Digit|Arrow)/, "")
      .replace("Numpad", "kp")
      .toLowerCase()
  );
}

/** Windows reports AltGr, which types characters, as Ctrl with Alt. @param {KeyboardEvent} event */
function isShortcut({ metaKey, ctrlKey, altKey }) {
  return metaKey || (ctrlKey && !altKey);
}

/** Reloading, fullscreen, the developer's tools, the address, zooming, and a way out of the game. @param {KeyboardEvent} event */
function isForBrowser(event) {
  const { code, key, shiftKey } = event;
  const withControl = /^[rl+=0-]$/i.test(key) || (shiftKey && /^[ij]$/i.test(key));
  return /^F(5|11|12)$/.test(code) || (shiftKey && code === "Tab") || (isShortcut(event) && withControl);
}

export class Keyboard {
  /**
   * @param {(event: string) => void} send
   * @param {AbortSignal} signal
   */
  constructor(send, signal) {
    this.send = send;
    /** @type {Set<string>} */
    this.held = new Set();
    /** While the game shows its keyboard, this has the focus. That brings up a phone's, and composes accents. */
    this.field = /** @type {HTMLInputElement} */ (element("#typing"));
    this.typed = FILLER;
    this.isShowing = false;

    addEventListener("keydown", (event) => this.press(event), { signal });
    addEventListener("keyup", (event) => this.release(event), { signal });
    addEventListener("blur", () => this.held.clear(), { signal });
    this.field.addEventListener("input", () => this.readField(), { signal });
    // Some phones show their keyboard only during a gesture.
    addEventListener("pointerup", () => this.setShowing(this.isShowing), { signal });
    signal.addEventListener("abort", () => this.setShowing(false));
  }

  /** @param {boolean} isShowing */
  setShowing(isShowing) {
    if (isShowing && !this.isShowing) this.field.value = this.typed = FILLER;
    this.isShowing = isShowing;
    if (isShowing) this.field.focus({ preventScroll: true });
    else this.field.blur();
  }

  /** @param {KeyboardEvent} event */
  press(event) {
    const name = nameOf(event);
    const isComposing = event.isComposing || ["Dead", "Process", "Unidentified"].includes(event.key);
    if (event.target === this.field && isComposing) return;
    if (!isForBrowser(event)) event.preventDefault();
    // The game counts its own repeats, in frames, so that they are the same in a replay.
    if (name && !event.repeat) {
      this.held.add(name);
      this.send(`down ${name}`);
    }
    if ([...event.key].length === 1 && !isShortcut(event)) this.type(event.key);
  }

  /** @param {KeyboardEvent} event */
  release(event) {
    // macOS reports no release of a key while Cmd is down.
    for (const name of event.key === "Meta" ? [...this.held] : [nameOf(event)]) {
      if (this.held.delete(name)) this.send(`up ${name}`);
    }
  }

  /** A phone's keyboard rewrites whole words, so this sends the difference. */
  readField() {
    const [before, now] = [[...this.typed], [...this.field.value]];
    let same = 0;
    while (same < before.length && before[same] === now[same]) same++;
    for (let deleted = same; deleted < before.length; deleted++) {
      this.send("down backspace");
      this.send("up backspace");
    }
    this.type(now.slice(same).join(""));
    if (now.length === 0) this.field.value = FILLER;
    this.typed = this.field.value;
  }

  /** @param {string} text */
  type(text) {
    const plain = text.replace(/[\p{Cc}\p{Cs}]/gu, "");
    if (plain) this.send(`text ${JSON.stringify(plain)}`);
  }
}
