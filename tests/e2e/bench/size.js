import { serve } from "../server.js";

/** The Brotli size of the page and all that it asked for before its first bar appeared. */
export async function bytesBeforeFirstBars(browser) {
  const site = await serve(undefined, { brotli: true });
  const page = await browser.newPage({ serviceWorkers: "block" });
  await page.addInitScript(() => {
    const note = () => document.querySelector(".row .track i") && (window.firstBars ??= performance.now());
    new MutationObserver(note).observe(document, { childList: true, subtree: true });
  });
  await page.goto(site.url);
  await page.locator("[data-ready]").waitFor({ state: "attached" });
  const late = await page.evaluate(() =>
    performance.getEntriesByType("resource").filter((it) => it.startTime > window.firstBars).map((it) => it.name),
  );
  const early = site.requests.filter(({ file }) => !late.includes(site.url + file));
  await page.close();
  site.close();
  return early.reduce((sum, { bytes }) => sum + bytes, 0);
}
