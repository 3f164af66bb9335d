import { execFileSync } from "node:child_process";
import { mkdirSync, readFileSync, readdirSync, writeFileSync } from "node:fs";
import { homedir } from "node:os";
import { join } from "node:path";
import { bytesBeforeFirstBars } from "./bench/size.js";
import { RUNS, expect, test } from "./page.js";
import { DIST, serve } from "./server.js";

test("at most 230 KB of Brotli comes before the first bars", async ({ browser }) => {
  expect(await bytesBeforeFirstBars(browser)).toBeLessThanOrEqual(230_000);
});

test("the wasm does not name the builder's folders", () => {
  const files = readdirSync(DIST, { recursive: true }).filter((name) => name.endsWith(".wasm"));
  expect(files.map((name) => readFileSync(join(DIST, name)).includes(join(homedir(), ".cargo")))).toEqual([false, false, false, false]);
});

test("the page asks no third party, and its policy forbids inline script", async ({ app, page }) => {
  const asked = [];
  page.on("request", (request) => asked.push(request.url()));
  await app.openEverything("?chip=dgx-spark");
  expect(asked.filter((url) => !url.startsWith(app.url))).toEqual([]);
  const policy = await page.locator("meta[http-equiv=Content-Security-Policy]").getAttribute("content");
  expect(policy).toMatch(/^default-src 'none'/);
  expect(policy).not.toMatch(/'unsafe-/);
  for (const [selector, name] of [["link[rel=icon]", "href"], ["meta[property='og:image']", "content"]]) {
    // With SITE_URL set, the preview's address is that of the published site.
    const address = new URL((await page.locator(selector).getAttribute(name)).split("/").pop(), app.url);
    expect((await page.request.get(address.href)).ok()).toBe(true);
  }
});

test("a drag writes the address once, and leaves figures that are off screen alone", async ({ app, page }) => {
  await app.open("?plan=needs");
  const { writes, changes } = await page.evaluate(async () => {
    const before = history.length;
    let changes = 0;
    const options = { subtree: true, childList: true, attributes: true, characterData: true };
    for (const id of ["plan", "how"]) new MutationObserver(() => changes++).observe(document.getElementById(id), options);
    const slider = document.querySelector("input[type=range]");
    for (let move = 0; move <= 200; move++) {
      slider.value = 40 + (move % 101);
      slider.dispatchEvent(new Event("input", { bubbles: true }));
      for (let tick = 0; tick < 20; tick++) await Promise.resolve();
    }
    while (location.search.includes("prompt=4096")) await new Promise((resolve) => setTimeout(resolve, 50));
    return { writes: history.length - before, changes };
  });
  expect({ writes, changes }).toEqual({ writes: 1, changes: 0 });
});

test("rows that are off screen sleep through a drag, and catch up after it", async ({ app, page }) => {
  const link = "?model=qwen3-8b&chips=h200,h100-sxm,rtx-5090,rtx-4090,dgx-spark,m4-pro-20c,m3-ultra-80c";
  await page.setViewportSize({ width: 1280, height: 440 });
  await app.open(`${link}&prompt=16384`);
  const fresh = await app.bars.allTextContents();
  await app.open(link);
  const before = await app.bars.allTextContents();
  const during = await page.evaluate(async () => {
    const slider = document.querySelector("input[type=range]");
    slider.value = 112;
    slider.dispatchEvent(new Event("input", { bubbles: true }));
    for (let tick = 0; tick < 50; tick++) await Promise.resolve();
    return [...document.querySelectorAll(".results .bars > li")].map((it) => it.textContent);
  });
  expect(during).toEqual([...fresh.slice(0, 3), ...before.slice(3)]);
  await expect(app.bars).toHaveText(fresh);
});

test.describe("from the archive, unpacked elsewhere", () => {
  test.use({ serviceWorkers: "allow", expectedErrors: /Failed to load resource/ });

  test("it picks up a new release on the next visit, and then works offline", async ({ app, page }, testInfo) => {
    const folder = testInfo.outputPath("site");
    mkdirSync(folder, { recursive: true });
    execFileSync("tar", ["-xzf", join(DIST, "../tokenpace-site.tar.gz"), "-C", folder]);
    const site = await serve(folder);
    await app.open(site.url);
    await page.evaluate(() => navigator.serviceWorker.ready);

    const index = join(folder, "index.html");
    writeFileSync(index, readFileSync(index, "utf8").replace("Will it run, and how fast?", "A new release"));
    await app.open(`${site.url}?answer=64`);
    await expect(page.locator("h1")).toHaveText("A new release");
    const stored = () => page.evaluate(async (url) => (await caches.match(url)).text(), site.url);
    await expect.poll(stored).toContain("A new release");

    site.close();
    await app.open(`${site.url}?model=qwen3-8b#accuracy`);
    await expect(app.select("Model")).toHaveValue("qwen3-8b");
    await expect(page.locator("#accuracy circle")).toHaveCount(RUNS);
  });

  test("it works offline after one visit", async ({ app, page }) => {
    const site = await serve();
    await app.open(site.url);
    await page.evaluate(() => navigator.serviceWorker.ready);
    site.close();
    await app.open(`${site.url}?chip=h100-sxm`);
    await expect(app.detail).toContainText("From ceiling to estimate");
  });
});
