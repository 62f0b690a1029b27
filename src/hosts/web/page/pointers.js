// The mouse, its wheel and fingers, as the engine's events.

/** How far a page scrolls for one notch of a wheel, in each `deltaMode`: pixels, lines and pages. */
const NOTCH = [100, 3, 1];
const MOUSE_BUTTONS = 5;

/**
 * @param {import("./screen.js").Screen} screen
 * @param {(event: string) => void} send
 * @param {AbortSignal} signal
 */
export function listenToPointers(screen, send, signal) {
  const { stage } = screen;
  /** The browser's numbers for the fingers that are down, in the places of the game's own. @type {(number | null)[]} */
  const fingers = [];
  let held = 0;

  /** A second button that goes down or up comes as a move. @param {PointerEvent} event */
  function mouse(event) {
    if (event.type !== "pointercancel") send(`mouse ${screen.gamePosition(event).join(" ")}`);
    // A drag that began outside the game is not its to see.
    const buttons = held || event.type === "pointerdown" ? event.buttons : 0;
    for (let bit = 0; bit < MOUSE_BUTTONS; bit++) {
      if (((buttons ^ held) >> bit) & 1) send(`${(buttons >> bit) & 1 ? "down" : "up"} mouse${bit + 1}`);
    }
    held = buttons;
  }

  /** @param {PointerEvent} event */
  function touch(event) {
    if (event.type === "pointerdown") fingers[[...fingers, null].indexOf(null)] = event.pointerId;
    const finger = fingers.indexOf(event.pointerId) + 1;
    if (finger === 0) return;
    if (event.type !== "pointercancel") send(`touch ${finger} ${screen.gamePosition(event).join(" ")}`);
    if (event.type === "pointerup" || event.type === "pointercancel") {
      fingers[finger - 1] = null;
      send(`${event.type === "pointerup" ? "lift" : "cancel"} ${finger}`);
    }
  }

  /** @param {PointerEvent} event */
  function point(event) {
    if (event.type === "pointerdown") {
      // In a frame, this is what brings the keys.
      window.focus();
      if (event.isTrusted) stage.setPointerCapture(event.pointerId);
    }
    (event.pointerType === "touch" ? touch : mouse)(event);
  }

  /** @param {WheelEvent} event */
  function turn(event) {
    event.preventDefault();
    const notch = NOTCH[event.deltaMode];
    send(`wheel ${event.deltaX / notch} ${-event.deltaY / notch}`);
  }

  for (const type of /** @type {const} */ (["pointerdown", "pointermove", "pointerup", "pointercancel"])) {
    stage.addEventListener(type, point, { signal });
  }
  stage.addEventListener("wheel", turn, { signal, passive: false });
  // No menu, selection, magnifier or going back a page.
  for (const type of ["contextmenu", "mousedown", "mouseup", "touchstart"]) {
    stage.addEventListener(type, (event) => event.preventDefault(), { signal, passive: false });
  }
  // Losing the focus has released everything.
  addEventListener("blur", () => (held = fingers.length = 0), { signal });
}
