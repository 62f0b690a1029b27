// Gamepads, as the engine's events. A browser shows one only after a button of it has been pressed.

/** In the order of the standard layout. */
const BUTTONS = "a b x y lb rb lt rt back start ls rs up down left right guide".split(" ");

export class Gamepads {
  /** @param {(event: string) => void} send */
  constructor(send) {
    this.send = send;
    /**
     * By the game's number less 1: the browser's index, and the last event sent for each control.
     * @type {({ index: number, sent: Map<string, string> } | null)[]}
     */
    this.pads = [];
  }

  /** @param {boolean} isFocused Without the focus only plugging counts. */
  poll(isFocused) {
    const present = plugged();
    this.pads.forEach((pad, place) => {
      if (!pad || present.some(({ index }) => index === pad.index)) return;
      this.pads[place] = null;
      this.send(`gamepad ${place + 1} false`);
    });
    for (const gamepad of present) {
      const known = this.pads.findIndex((pad) => pad?.index === gamepad.index);
      const place = known >= 0 ? known : [...this.pads, null].indexOf(null);
      const { sent } = (this.pads[place] ??= { index: gamepad.index, sent: new Map() });
      if (known < 0) this.send(`gamepad ${place + 1} true`);
      if (isFocused) this.sendChanges(place + 1, gamepad, sent);
      else sent.clear();
    }
  }

  /**
   * @param {number} number
   * @param {Gamepad} gamepad
   * @param {Map<string, string>} sent
   */
  sendChanges(number, { buttons, axes }, sent) {
    /** @type {(control: string, state: string, atRest: string) => void} */
    const update = (control, state, atRest) => {
      if (state !== (sent.get(control) ?? atRest)) this.send(`${control} ${state}`);
      sent.set(control, state);
    };
    /** Rounding keeps a stick's tremble out of the recording. @param {number} axis */
    const push = (axis) => Math.round((axes[axis] ?? 0) * 100) / 100;
    BUTTONS.forEach((name, at) => update(`button ${number} pad_${name}`, `${buttons[at]?.pressed ?? false}`, "false"));
    update(`lstick ${number}`, `${push(0)} ${-push(1)}`, "0 0");
    update(`rstick ${number}`, `${push(2)} ${-push(3)}`, "0 0");
  }
}

function plugged() {
  try {
    return [...navigator.getGamepads()].filter((gamepad) => gamepad !== null);
  } catch {
    // A frame may be denied gamepads, and a page with no HTTPS may not have the function.
    return [];
  }
}
