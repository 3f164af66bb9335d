// The service worker. It asks the network first, so each visit gets the newest release, and keeps
// one whole release for when there is no network.

const worker = /** @type {ServiceWorkerGlobalScope} */ (/** @type {unknown} */ (self));
const PAGE = worker.registration.scope;
const CACHE = `tokenpace ${PAGE}`;
/** What the page fetches later, and so does not name. */
const DATA = ["data/measurements.csv", "data/sources.csv", "data/fitted/left-out.csv"];

/**
 * Stores a release's files and then its page, so that a stored page is never without them.
 * @param {Response} page
 * @returns {Promise<void>}
 */
async function keep(page) {
  const cache = await caches.open(CACHE);
  const html = await page.clone().text();
  if (!page.ok || !html.includes("data-wasm")) return;
  const named = [...html.matchAll(/[="\s](\.\/[^"\s>]+\.(?:css|js|wasm|svg))/g)].map((match) => match[1]);
  const files = [...new Set([...named, ...DATA].map((file) => new URL(file, PAGE).href))];
  await cache.addAll(files.map((file) => new Request(file, { cache: "no-cache" })));
  await cache.put(PAGE, new Response(html, { headers: page.headers }));
  for (const request of await cache.keys()) {
    if (request.url !== PAGE && !files.includes(request.url)) await cache.delete(request);
  }
}

/**
 * @param {FetchEvent} event
 * @returns {Promise<Response>}
 */
async function answer(event) {
  const { request } = event;
  const { origin, pathname } = new URL(request.url);
  const isPage = [PAGE, `${PAGE}index.html`].includes(origin + pathname);
  try {
    const response = await fetch(request, { cache: "no-cache" });
    if (isPage) event.waitUntil(keep(response.clone()).catch(() => undefined));
    return response;
  } catch {
    const cache = await caches.open(CACHE);
    return (await cache.match(isPage ? PAGE : request, { ignoreVary: true })) ?? Response.error();
  }
}

worker.addEventListener("install", (event) => {
  event.waitUntil(fetch(PAGE, { cache: "no-cache" }).then(keep).then(() => worker.skipWaiting()));
});

worker.addEventListener("activate", (event) => event.waitUntil(worker.clients.claim()));

worker.addEventListener("fetch", (event) => {
  if (event.request.method === "GET" && event.request.url.startsWith(PAGE)) event.respondWith(answer(event));
});
