// Starts the WebAssembly, or says that it could not, and serves the first screen and the guide until then.

import { handOver, watchInput, whenIdle } from "./early-input.js";

const given = /** @type {HTMLElement} */ (document.querySelector("script[data-wasm]")).dataset;
/** How long the wasm may take before the page says that it is late. */
const PATIENCE_MS = 10_000;
const PAINT_MS = 1000;
/** Keys that other sites add to a link, which ask nothing. */
const TRACKING = /^(utm_\w+|fbclid|gclid|ref)$/;

/** Notes the section of the guide that is being read. @returns {() => void} What scrolls back to it, once it is the app's. */
function notePlace() {
  const sections = Array.from(document.querySelectorAll("#guide section"), (section) => ({ id: section.id, box: section.getBoundingClientRect() }));
  const place = sections.filter(({ box }) => scrollY > 0 && box.top <= innerHeight / 2 && box.bottom > 0).at(-1);
  return () => place && scrollBy(0, (document.getElementById(place.id)?.getBoundingClientRect().top ?? place.box.top) - place.box.top);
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
  const isBare = [...new URLSearchParams(location.search).keys()].every((key) => TRACKING.test(key));
  if (!location.hash && (isBare || location.search === given.default)) return "default";
  return /[?&]view=how\b/i.test(location.search) ? "guide" : "other";
}

/** This script does not wait for the rest of the HTML. @returns {Promise<unknown>} */
async function whenParsed() {
  return document.readyState !== "loading" || new Promise((resolve) => addEventListener("DOMContentLoaded", resolve));
}

/** A tab in the background paints nothing, so this does not wait for long. @returns {Promise<unknown>} */
function whenPainted() {
  return new Promise((resolve) => {
    new PerformanceObserver(resolve).observe({ type: "paint", buffered: true });
    setTimeout(resolve, PAINT_MS);
  });
}

/** @returns {Promise<{ prepare: () => Promise<void>, show: () => void }>} What src/bin/web.rs exports. */
async function load() {
  const [app, wasm] = await Promise.all([import(new URL(given.js ?? "", location.href).href), fetch(given.wasm ?? "")]);
  await app.default({ module_or_path: wasm });
  return app;
}

/** @returns {Promise<void>} */
async function start() {
  // An answer that is in the HTML already should not have to share the connection with the wasm.
  if (question() === "default") await whenPainted();
  const late = setTimeout(report, PATIENCE_MS, "The calculator has not loaded yet. Check your connection, or reload the page.");
  const app = await load().finally(() => clearTimeout(late));
  await app.prepare();
  await whenParsed();
  await whenIdle();
  const returnToPlace = notePlace();
  await handOver(app.show);
  // The app scrolls a view to its top as it opens it, so this must come after.
  requestAnimationFrame(returnToPlace);
}

/**
 * Puts a problem in the place of "Loading", and shows the guide. A late start replaces both.
 * @param {string} problem
 * @returns {Promise<void>}
 */
async function report(problem) {
  await whenParsed();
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
addEventListener("click", showTerm);
addEventListener("keydown", leaveTerm);
watchInput();

start().then(
  () => setTimeout(keepForOffline, 500),
  () => report("The calculator could not load. Reload the page, and check that your browser allows WebAssembly."),
);
