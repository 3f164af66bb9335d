// Starts the WebAssembly, or says that it could not. Trunk.toml puts the file names on this tag.

/** @returns {Promise<void>} */
async function start() {
  const { js, wasm } = /** @type {HTMLElement} */ (document.querySelector("script[data-wasm]")).dataset;
  const bindings = await import(new URL(js ?? "", location.href).href);
  await bindings.default({ module_or_path: wasm });
}

/** @returns {void} */
function reportFailure() {
  const message = document.createElement("p");
  message.className = "notices";
  message.setAttribute("role", "alert");
  message.textContent =
    "The calculator could not load. Reload the page, and check that your browser allows WebAssembly. " +
    "“How it works” below reads without it.";
  document.querySelector("[data-slot]")?.replaceChildren(message);
}

/** Offline use is a bonus: plain HTTP and private windows do without it. @returns {void} */
function keepForOffline() {
  navigator.serviceWorker?.register("./offline.js").catch(() => undefined);
}

start().then(() => setTimeout(keepForOffline, 500), reportFailure);
