// Starts the WebAssembly, or says that it could not. Trunk.toml puts the file names on this tag.

const { js, wasm, release } = /** @type {HTMLElement} */ (document.querySelector("script[data-wasm]")).dataset;
/** How long the wasm may take before the page says that it is late. */
const PATIENCE_MS = 10_000;

/** @returns {Promise<void>} */
async function start() {
  const bindings = await import(new URL(js ?? "", location.href).href);
  await bindings.default({ module_or_path: wasm });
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
  document.querySelector("main")?.toggleAttribute("data-failed", true);
}

/** Offline use is a bonus: plain HTTP and private windows do without it. @returns {void} */
function keepForOffline() {
  if (release) navigator.serviceWorker?.register("./offline.js").catch(() => undefined);
}

const late = setTimeout(report, PATIENCE_MS, "The calculator has not loaded yet. Check your connection, or reload the page.");
start()
  .finally(() => clearTimeout(late))
  .then(
    () => setTimeout(keepForOffline, 500),
    () => report("The calculator could not load. Reload the page, and check that your browser allows WebAssembly."),
  );
