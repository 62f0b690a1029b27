// The game's picture, fitted to the window, and fullscreen.

import { element } from "./messages.js";

/** The side of the fullscreen button. */
const BUTTON = 44;
/** Where that button covers the picture, it goes away after this long, until the mouse is pushed into its corner. */
const BUTTON_TIME = 5000;
const CORNER = 12;

export class Screen {
  /** @param {(on: boolean) => void} onFullscreen */
  constructor(onFullscreen) {
    this.stage = element("#stage");
    this.canvas = /** @type {HTMLCanvasElement} */ (element("canvas"));
    /** The frame, a pixel to a pixel. */
    this.frame = document.createElement("canvas");
    this.pixelArt = false;
    this.wantsFullscreen = false;
    /** Whether the game's wish has yet to be granted: a browser allows fullscreen only after a gesture. */
    this.isWishPending = false;
    this.button = element("#fullscreen");
    this.buttonTimer = 0;

    this.button.hidden = !document.fullscreenEnabled;
    this.button.addEventListener("click", () => {
      this.button.blur();
      this.setFullscreen(!document.fullscreenElement);
    });
    document.addEventListener("fullscreenchange", () => {
      this.wantsFullscreen = document.fullscreenElement !== null;
      this.isWishPending = false;
      onFullscreen(this.wantsFullscreen);
    });
    this.stage.addEventListener("pointerup", () => this.grantWish());
    addEventListener("keyup", () => this.grantWish());
    addEventListener("pointermove", ({ pointerType, clientX, clientY }) => {
      if (pointerType === "mouse" && clientX > innerWidth - CORNER && clientY < CORNER) this.offerButton();
    });
    addEventListener("resize", () => this.fit());
  }

  /** @param {import("./engine.js").Looks} looks */
  change({ pixelArt, fullscreen, cursorVisible }) {
    this.pixelArt = pixelArt;
    this.stage.style.cursor = cursorVisible ? "" : "none";
    if (fullscreen !== this.wantsFullscreen) {
      this.wantsFullscreen = fullscreen;
      this.isWishPending = true;
      this.grantWish();
    }
  }

  /** @param {ImageData} image */
  draw(image) {
    const isNewSize = !this.ratio || image.width !== this.frame.width || image.height !== this.frame.height;
    if (isNewSize) Object.assign(this.frame, { width: image.width, height: image.height });
    context(this.frame).putImageData(image, 0, 0);
    // Moving to another monitor need not resize the window.
    if (isNewSize || this.ratio !== devicePixelRatio) this.fit();
    else this.paint();
  }

  /**
   * Centres the picture on whole pixels of the screen, at a whole scale for pixel art. At any other scale it is enlarged
   * to the next whole one and then shrunk, which blends only the pixels that straddle two of the game's.
   */
  fit() {
    const { width, height } = this.frame;
    const ratio = (this.ratio = devicePixelRatio);
    const room = this.stage.getBoundingClientRect();
    const [roomWidth, roomHeight] = [Math.round(room.width * ratio), Math.round(room.height * ratio)];
    const largest = Math.min(roomWidth / width, roomHeight / height);
    const scale = this.pixelArt && largest >= 1 ? Math.floor(largest) : largest;
    const [shownWidth, shownHeight] = [Math.round(width * scale), Math.round(height * scale)];
    const isWhole = Number.isInteger(scale);
    const enlargement = isWhole ? 1 : Math.ceil(scale);
    Object.assign(this.canvas, { width: width * enlargement, height: height * enlargement });
    Object.assign(this.canvas.style, {
      left: `${Math.floor((roomWidth - shownWidth) / 2) / ratio}px`,
      top: `${Math.floor((roomHeight - shownHeight) / 2) / ratio}px`,
      width: `${shownWidth / ratio}px`,
      height: `${shownHeight / ratio}px`,
      imageRendering: isWhole ? "pixelated" : "auto",
    });
    this.paint();
    this.offerButton();
  }

  paint() {
    const canvas = context(this.canvas);
    canvas.imageSmoothingEnabled = false;
    canvas.drawImage(this.frame, 0, 0, this.canvas.width, this.canvas.height);
  }

  /**
   * The game's coordinates, y up, of a place in the window. One outside the picture gives the nearest edge.
   * @param {{ clientX: number, clientY: number }} place
   */
  gamePosition({ clientX, clientY }) {
    const picture = this.canvas.getBoundingClientRect();
    /** @type {(offset: number, shown: number, length: number) => number} */
    const along = (offset, shown, length) => {
      const position = Math.round((offset / (shown || 1)) * length * 100) / 100;
      return Math.max(0, Math.min(position, length - 0.01));
    };
    return [
      along(clientX - picture.left, picture.width, this.frame.width),
      along(picture.bottom - clientY, picture.height, this.frame.height),
    ];
  }

  offerButton() {
    clearTimeout(this.buttonTimer);
    this.button.classList.remove("away");
    const { top, left } = this.canvas.getBoundingClientRect();
    if (Math.max(top, left) < BUTTON)
      this.buttonTimer = setTimeout(() => this.button.classList.add("away"), BUTTON_TIME);
  }

  grantWish() {
    if (this.isWishPending) this.setFullscreen(this.wantsFullscreen);
  }

  /** @param {boolean} on */
  setFullscreen(on) {
    if (!document.fullscreenEnabled || on === (document.fullscreenElement !== null)) return;
    // A refusal leaves things as they are.
    (on ? document.documentElement.requestFullscreen() : document.exitFullscreen()).catch(() => {});
  }
}

/** @param {HTMLCanvasElement} canvas */
function context(canvas) {
  return /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d", { alpha: false }));
}
