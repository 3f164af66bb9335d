import { execFileSync } from "node:child_process";
import { mkdirSync, readFileSync, readdirSync, renameSync, writeFileSync } from "node:fs";
import { homedir } from "node:os";
import { join } from "node:path";
import { MOST_BYTES, wasmBytes } from "./bench/size.js";
import { RUNS, expect, test } from "./page.js";
import { DIST, serve } from "./server.js";

test("the wasm has not grown by accident", () => {
  for (const [name, bytes] of Object.entries(wasmBytes())) expect(bytes, name).toBeLessThanOrEqual(MOST_BYTES[name]);
});

test("the wasm does not name the builder's folders", () => {
  const files = readdirSync(DIST, { recursive: true }).filter((name) => name.endsWith(".wasm"));
  expect(new Set(files.map((name) => readFileSync(join(DIST, name)).includes(join(homedir(), ".cargo"))))).toEqual(new Set([false]));
});

test("the page asks no third party, and its policy forbids inline script", async ({ app, page }) => {
  const asked = [];
  page.on("request", (request) => asked.push(request.url()));
  await app.open("?chip=dgx-spark");
  for (const view of ["Try it", "What to buy", "How it works", "Accuracy"]) {
    await app.visit(view);
    await expect(app.answer).toBeVisible();
    await app.unfoldAll();
  }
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

test.describe("when a wasm file", () => {
  test.use({ expectedErrors: /Failed to (load resource|fetch)/ });
  const MISHAPS = { fails: (route) => route.abort(), "never arrives": () => {} };

  for (const [mishap, route] of Object.entries(MISHAPS)) {
    test(`${mishap}, the page says so and the guide still reads`, async ({ app, page }) => {
      await page.clock.install();
      await page.route("**/*.wasm", route);
      await Promise.all([page.waitForRequest("**/*.wasm"), page.goto(app.url, { waitUntil: "domcontentloaded" })]);
      await page.clock.fastForward(11_000);
      await expect(page.locator("#loading[role=alert]")).toContainText(/calculator (could not load|has not loaded)/);
      await expect(page.getByRole("heading", { name: "Choosing a Mac" })).toBeVisible();
    });

    test(`for the later parts ${mishap}, the page says so and the rows still move`, async ({ app, page }) => {
      await page.clock.install();
      await page.route("**/split_parts.wasm", route, { times: 1 });
      await page.goto(app.url);
      await page.locator("#placeholder").waitFor({ state: "detached" });
      await app.pick("16-bit");
      await expect(app.answer).toContainText("Two of seven");
      await page.clock.fastForward(11_000);
      await expect(page.getByText("The rest of the page has not loaded")).toBeVisible();
      await app.button("reload the page").click();
      await app.ready();
      await expect(app.answer).toContainText("Two of seven");
    });
  }
});

test("a link to any model and chip shows its bars without the later parts", async ({ app, page }) => {
  await page.route(/(split|chunk)_.*wasm$/, () => {});
  await page.goto(`${app.url}?model=deepseek-r1-distill-qwen-7b&chips=rtx-4070`);
  await expect(app.row("RTX 4070")).toContainText("est.");
  await expect(app.notices).toHaveText("");
});

for (const [link, answer] of [["?view=machine&machine=rtx-3060", "Start with"], ["?plan=needs&budget=4000", "Buy "]]) {
  test(`${link} is answered without the other views' code`, async ({ app, page }) => {
    await page.route("**/split_parts.wasm", () => {});
    await page.goto(app.url + link);
    await expect(app.answer).toContainText(answer);
  });
}

/** Unpacks the archive, and gives a way to put another release in its place. */
function unpack(folder) {
  mkdirSync(folder, { recursive: true });
  execFileSync("tar", ["-xzf", join(DIST, "../tokenpace-site.tar.gz"), "-C", folder]);
  return () => {
    const [index, old] = [join(folder, "index.html"), readdirSync(folder).find((name) => name.startsWith("app-"))];
    renameSync(join(folder, old), join(folder, `${old}0`));
    writeFileSync(index, readFileSync(index, "utf8").replaceAll(old, `${old}0`).replace("Choosing a Mac", "A new release"));
  };
}

async function expectEveryViewToWork(app) {
  for (const view of ["What to buy", "How it works", "Accuracy"]) {
    await app.visit(view);
    await expect(app.answer).toBeVisible();
  }
  await expect(app.page.locator("circle")).toHaveCount(RUNS);
}

test("a new release during a visit breaks no view", async ({ app }, testInfo) => {
  const release = unpack(testInfo.outputPath("site"));
  const site = await serve(testInfo.outputPath("site"));
  await app.open(site.url);
  release();
  await expectEveryViewToWork(app);
  site.close();
});

test.describe("with the service worker", () => {
  test.use({ serviceWorkers: "allow", expectedErrors: /Failed to load resource/ });

  async function visitOnce(app, folder) {
    const site = await serve(folder);
    await app.open(site.url);
    await app.page.waitForFunction(() => navigator.serviceWorker.controller);
    return site;
  }

  test("the next visit gets a new release, and a tab on the old one keeps its own data", async ({ app, context }, testInfo) => {
    const folder = testInfo.outputPath("site");
    const release = unpack(folder);
    const site = await visitOnce(app, folder);
    release();
    writeFileSync(join(folder, "data/measurements.csv"), "a,new,format\n");
    const tab = await context.newPage();
    await tab.goto(`${site.url}?view=how`);
    await expect(tab.getByRole("heading", { name: "A new release" })).toBeVisible();
    await expect.poll(() => tab.evaluate(async (url) => (await caches.match(url)).text(), site.url)).toContain("A new release");
    await tab.close();
    await expectEveryViewToWork(app);
    site.close();
  });

  test("the static pages are not stored", async ({ app, page }) => {
    const site = await visitOnce(app);
    await page.goto(`${site.url}machine/rtx-4070/`);
    await expect(page.locator("h1")).toHaveText("What can an RTX 4070 run?");
    const stored = await page.evaluate(async () => (await (await caches.open((await caches.keys())[0])).keys()).map((it) => it.url));
    expect(stored).toContain(site.url);
    expect(stored.filter((url) => /\/(machine|model)\//.test(url))).toEqual([]);
    site.close();
  });

  for (const trouble of ["away", "hanging", "answering 503", "answering 404", "answering 403"]) {
    test(`after one visit, every view works while the host is ${trouble}`, async ({ app }) => {
      const site = await visitOnce(app);
      if (trouble === "away") site.close();
      else site.answerWith((response) => trouble === "hanging" || response.writeHead(Number(trouble.slice(-3))).end("Unavailable"));
      await app.open(`${site.url}?model=qwen3-8b`);
      await expect(app.list("Model")).toHaveValue("Qwen3 8B");
      await expectEveryViewToWork(app);
      site.close();
    });
  }
});
