// Starts the WebAssembly, or says that it could not, and serves the first screen and the guide until then.

import { handOver, watchInput, whenIdle } from "./early-input.js";

const given = /** @type {HTMLElement} */ (document.querySelector("script[data-wasm]")).dataset;
/** How long the wasm may take before the page says that it is late. */
const PATIENCE_MS = 10_000;

/** The section of the guide that was being read before the app took its place, and where it was. */
let place = { id: "", top: 0 };

/** @returns {void} */
function notePlace() {
  for (const section of Array.from(document.querySelectorAll("#guide section"))) {
    const { top, bottom } = section.getBoundingClientRect();
    if (scrollY > 0 && top <= innerHeight / 2 && bottom > 0) place = { id: section.id, top };
  }
}

/** @returns {void} */
function returnToPlace() {
  const section = document.getElementById(place.id);
  if (section) scrollBy(0, section.getBoundingClientRect().top - place.top);
}

/**
 * Opens the glossary at a word's entry. It is here so that it works without the wasm.
 * @param {MouseEvent} event
 * @returns {void}
 */
function showTerm(event) {
  const term = /** @type {Element} */ (event.target).closest("button.term");
  if (!(term instanceof HTMLButtonElement)) return;
  event.preventDefault();
  document.getElementById("glossary")?.togglePopover(true);
  document.getElementById(`term-${term.value}`)?.focus();
}

/**
 * The glossary is not in the page's order, so Tab from an entry goes back to its word.
 * @param {KeyboardEvent} event
 * @returns {void}
 */
function leaveTerm(event) {
  if (event.key !== "Tab" || event.shiftKey || !document.activeElement?.closest("#glossary dl")) return;
  event.preventDefault();
  document.getElementById("glossary")?.hidePopover();
}

/** The first screen is shown only where the address asks its very question. @returns {string} */
function question() {
  if (!location.hash && ["", given.default].includes(location.search)) return "default";
  return /[?&]view=how\b/i.test(location.search) ? "guide" : "other";
}

/** @returns {Promise<void>} */
async function start() {
  const late = setTimeout(report, PATIENCE_MS, "The calculator has not loaded yet. Check your connection, or reload the page.");
  const files = [import(new URL(given.js ?? "", location.href).href), WebAssembly.compileStreaming(fetch(given.wasm ?? ""))];
  const [bindings, module] = await Promise.all(files).finally(() => clearTimeout(late));
  await whenIdle();
  const replayInput = handOver();
  bindings.initSync({ module });
  requestAnimationFrame(() => {
    returnToPlace();
    replayInput();
  });
}

/**
 * Puts a problem in the place of "Loading", and shows the guide. A late start replaces both.
 * @param {string} problem
 * @returns {void}
 */
function report(problem) {
  const message = Object.assign(document.createElement("p"), { id: "loading", className: "notice" });
  message.setAttribute("role", "alert");
  message.textContent = `${problem} The guide below reads without it.`;
  document.querySelector("#loading")?.replaceWith(message);
  document.documentElement.toggleAttribute("data-failed", true);
}

/** Offline use is a bonus: plain HTTP and private windows do without it. @returns {void} */
function keepForOffline() {
  if (given.release) navigator.serviceWorker?.register("./offline.js").catch(() => undefined);
}

document.documentElement.dataset.asks = question();
addEventListener("scroll", notePlace);
addEventListener("click", showTerm);
addEventListener("keydown", leaveTerm);
watchInput();
notePlace();

start().then(
  () => setTimeout(keepForOffline, 500),
  () => report("The calculator could not load. Reload the page, and check that your browser allows WebAssembly."),
);
