// What the page says over a game. All of it is set as text, never as HTML.

/** @param {string} selector */
export function element(selector) {
  return /** @type {HTMLElement} */ (document.querySelector(selector));
}

const NOTICE_TIME = 15000;

/** @type {Map<string, HTMLElement>} */
const notices = new Map();

/**
 * It takes no clicks, goes by itself, and is not shown again unless it has been withdrawn.
 * @param {string} text
 */
export function showNotice(text) {
  if (notices.has(text)) return;
  const notice = Object.assign(document.createElement("p"), { textContent: text });
  setTimeout(() => notice.remove(), NOTICE_TIME);
  notices.set(text, notice);
  element("#notices").append(notice);
}

/** @param {string} text */
export function withdrawNotice(text) {
  notices.get(text)?.remove();
  notices.delete(text);
}

/**
 * @param {string} headline
 * @param {string} detail
 */
export function showEnding(headline, detail) {
  element("#headline").textContent = headline;
  element("#detail").textContent = detail;
  element("#again").onclick = () => location.reload();
  element("#loading").hidden = true;
  element("#ending").hidden = false;
}

/** @param {import("./engine.js").Failure} failure */
export function showFailure({ apology, message, log, recording }) {
  console.error(log ?? message);
  const files = Object.entries({ "error.log": log, "error.replay": recording });
  const links = files.flatMap(([name, text]) => {
    if (!text) return [];
    // As text, a browser would add ".txt" to the name.
    const href = URL.createObjectURL(new Blob([text], { type: "application/octet-stream" }));
    return Object.assign(document.createElement("a"), { href, download: name, textContent: `Download ${name}` });
  });
  element("#files").replaceChildren(...links);
  element("#report").hidden = links.length === 0;
  element("#privacy").hidden = !recording;
  showEnding(apology, message.slice(0, 1000));
}
