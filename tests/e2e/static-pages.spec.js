import { execFileSync } from "node:child_process";
import { cpSync, existsSync, readFileSync, readdirSync } from "node:fs";
import { dirname, join } from "node:path";
import AxeBuilder from "@axe-core/playwright";
import { CHIPS, expect, test } from "./page.js";
import { DIST } from "./server.js";

const PAGES = readdirSync(DIST, { recursive: true }).filter((name) => name.endsWith("/index.html"));
const meta = (page, name) => page.locator(`meta[property='og:${name}']`).getAttribute("content");

test("a machine's page gives My machine's picks without a script, and opens it on them", async ({ app, page }) => {
  for (const [index, work] of ["chat", "agent"].entries()) {
    await page.goto(`${app.url}machine/rtx-4070/`);
    await expect(page.locator("script")).toHaveCount(0);
    const answer = await page.locator(".answer").nth(index).textContent();
    const pick = answer.match(/^Start with (.+? at \w+)/)[1];
    expect(await meta(page, "description")).toContain(pick);
    if (work === "chat") expect(await meta(page, "title")).toMatch(new RegExp(`^What can an RTX 4070 run\\? .*${pick}`));
    await expect(page.getByRole("table", { name: /others published/ })).toBeVisible();
    await page.locator(".open-app").nth(index).click();
    await app.ready();
    await app.expectKey("work", work);
    await expect(app.answer).toHaveText(answer);
  }
});

test("a Mac's page answers for its smallest memory, and lists the larger ones", async ({ app, page }) => {
  await page.goto(`${app.url}machine/m4-pro-20c/`);
  await expect(page).toHaveTitle(/With 24 GB/);
  await expect(page.getByRole("table", { name: "The pick for each" }).getByRole("rowheader")).toHaveText(["24 GB", "48 GB", "64 GB"]);
});

test("a model's page gives What to buy's answer, and My machine's speed on each common machine", async ({ app, page }) => {
  await page.goto(`${app.url}model/gpt-oss-120b/`);
  const answer = await app.answer.textContent();
  expect(await page.title()).toContain(answer.match(/\$[\d,]+\d/)[0]);
  await expect(page.getByRole("table", { name: "The weights alone" })).toContainText("MXFP4");
  await expect(page.getByRole("heading", { name: "for a coding agent" })).toBeVisible();
  await page.locator(".open-app").first().click();
  await expect(page.locator(".buying .answer")).toHaveText(answer);
  await page.goBack();
  const spark = page.locator(".bars li", { hasText: "DGX Spark" });
  const time = await spark.locator(".value").textContent();
  await spark.getByRole("link").click();
  await expect(page.locator(".row.open > button .total b")).toHaveText(time);
  await expect(app.notices).toHaveText("");
});

test("a model that a plain PC runs well sends nobody shopping", async ({ app, page }) => {
  await page.goto(`${app.url}model/qwen3-0.6b/`);
  await expect(page).toHaveTitle(/Almost any computer/);
  await expect(app.answer).toContainText("no GPU");
});

test("the indexes reach every page, and every relative link leads to a file", () => {
  const linked = new Set();
  for (const name of ["index.html", ...PAGES]) {
    const html = readFileSync(join(DIST, name), "utf8");
    expect(html, name).not.toMatch(/ style=|\bNaN\b|="\//);
    for (const [, path] of html.matchAll(/ href="(?!https?:)([^"?#]+)/g)) linked.add(join(dirname(name), path.replace(/\/$/, "/index.html")));
  }
  expect([...linked].filter((file) => !existsSync(join(DIST, file)))).toEqual([]);
  expect(PAGES.filter((name) => !linked.has(name))).toEqual([]);
  expect(readFileSync(join(DIST, "model/qwen3-0.6b/index.html"), "utf8").match(/how to run it/g), "every common machine").toHaveLength(13);
  expect(PAGES.filter((name) => /^machine\/.+\//.test(name))).toHaveLength(CHIPS);
});

// eslint-disable-next-line no-empty-pattern -- Playwright reads this pattern.
test("with the site's address there is a sitemap, and previews are absolute", ({}, testInfo) => {
  test.slow();
  const [folder, release] = [testInfo.outputPath("site"), readdirSync(DIST).find((name) => name.startsWith("app-"))];
  for (const part of ["data", release]) cpSync(join(DIST, part), join(folder, part), { recursive: true });
  const writer = join(process.env.CARGO_TARGET_DIR ?? join(DIST, "../target"), "site/tokenpace-site");
  expect(() => execFileSync(writer, [folder, release, "example.com"], { stdio: "pipe" })).toThrow(/SITE_URL must be an address/);
  execFileSync(writer, [folder, release, "https://example.com/a&b"]);
  const sitemap = readFileSync(join(folder, "sitemap.xml"), "utf8");
  expect(sitemap.match(/<loc>/g)).toHaveLength(PAGES.length + 1);
  expect(sitemap).toContain("<loc>https://example.com/a&amp;b/model/gpt-oss-120b/</loc>");
  expect(readFileSync(join(folder, "machine/rtx-4070/index.html"), "utf8")).toContain('content="https://example.com/a&amp;b/preview.png"');
});

for (const [colorScheme, width] of [["light", 1280], ["dark", 320]]) {
  test(`axe finds nothing in them, and none scrolls sideways: ${colorScheme}, ${width} px`, async ({ app, page }) => {
    await page.emulateMedia({ colorScheme });
    await page.setViewportSize({ width, height: 800 });
    for (const path of ["machine/", "machine/m4-pro-20c/", "model/gpt-oss-120b/"]) {
      await page.goto(app.url + path);
      expect((await new AxeBuilder({ page }).analyze()).violations.map((it) => it.id), path).toEqual([]);
      expect(await page.evaluate(() => document.documentElement.scrollWidth - innerWidth), path).toBeLessThanOrEqual(0);
    }
  });
}
