// The service worker. It asks the host for the page, so that each visit gets the newest release,
// and keeps one whole release for when the host is away, slow or failing.

const worker = /** @type {ServiceWorkerGlobalScope} */ (/** @type {unknown} */ (self));
const PAGE = worker.registration.scope;
const CACHE = `tokenpace ${PAGE}`;
/** How long the host has to send the page, where there is a stored one to use instead. */
const PATIENCE_MS = 3000;

/**
 * The addresses of a release's files, all of which its page names.
 * @param {string} html
 * @returns {string[]}
 */
function filesOf(html) {
  const named = html.matchAll(/[="\s](\.\/[^"\s>]+\.(?:css|js|wasm|svg|csv)(?:\?[\w=-]+)?)/g);
  return [...new Set([...named].map((match) => new URL(match[1], PAGE).href))];
}

/**
 * Stores a new release's files and then its page, so that a stored page is never without them. The
 * release before it stays too, for the tabs that are still running it.
 * @param {Response} page
 * @returns {Promise<void>}
 */
async function keep(page) {
  const cache = await caches.open(CACHE);
  const [html, before] = [await page.text(), (await (await cache.match(PAGE))?.text()) ?? ""];
  if (!page.ok || !html.includes("data-wasm") || html === before) return;
  await cache.addAll(filesOf(html).map((file) => new Request(file, { cache: "no-cache" })));
  await cache.put(PAGE, new Response(html, { headers: page.headers }));
  const wanted = [PAGE, ...filesOf(html), ...filesOf(before)];
  for (const request of await cache.keys()) {
    if (!wanted.includes(request.url)) await cache.delete(request);
  }
}

/**
 * @param {FetchEvent} event
 * @returns {Promise<Response>}
 */
async function answerPage(event) {
  const fresh = fetch(event.request, { cache: "no-cache" });
  event.waitUntil(fresh.then((page) => keep(page.clone())).catch(() => undefined));
  const stored = await caches.match(PAGE, { cacheName: CACHE, ignoreVary: true });
  if (!stored) return fresh;
  const whole = fresh.then(async (page) => {
    // A host can also hang after its headers.
    await page.clone().arrayBuffer();
    return page.status >= 400 ? stored : page;
  });
  /** @type {Promise<Response>} */
  const late = new Promise((resolve) => setTimeout(resolve, PATIENCE_MS, stored));
  return Promise.race([whole, late]).catch(() => stored);
}

/**
 * A file's address changes with its release, so a stored one is never out of date.
 * @param {Request} request
 * @returns {Promise<Response>}
 */
async function answerFile(request) {
  return (await caches.match(request, { cacheName: CACHE, ignoreVary: true })) ?? fetch(request);
}

worker.addEventListener("install", (event) => {
  event.waitUntil(fetch(PAGE, { cache: "no-cache" }).then(keep).then(() => worker.skipWaiting()));
});

worker.addEventListener("activate", (event) => event.waitUntil(worker.clients.claim()));

worker.addEventListener("fetch", (event) => {
  const { origin, pathname } = new URL(event.request.url);
  if (event.request.method !== "GET" || !event.request.url.startsWith(PAGE)) return;
  const isPage = [PAGE, `${PAGE}index.html`].includes(origin + pathname);
  event.respondWith(isPage ? answerPage(event) : answerFile(event.request));
});
