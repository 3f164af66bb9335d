// What is saved in the browser: editing it, moving it, and keeping it through restarts and releases.

import { readFileSync } from "node:fs";
import { chromium } from "@playwright/test";
import { launchOptions } from "./browser.js";
import { Tokenpace, benchmark, expect, fixture, test } from "./page.js";

const RELEASED = JSON.parse(readFileSync(fixture("released/stored.json"), "utf8"));
const RUNS = "2 runs of Llama 3.1 8B Q4_K_M on RTX 5080";
const stored = (page) => page.evaluate(() => ({ ...localStorage }));
const store = (page, items) => page.evaluate((it) => (localStorage.clear(), void Object.assign(localStorage, it)), items);

async function keepRuns(app) {
  await app.bring(benchmark("llama-bench.txt"));
  await app.button("Use these runs").click();
}

const SCREENS = {
  desktop: { viewport: { width: 1280, height: 800 } },
  phone: { viewport: { width: 375, height: 667 }, isMobile: true, hasTouch: true },
};

for (const [name, screen] of Object.entries(SCREENS)) {
  test(`on a ${name}, the first release's runs are corrected, and they and a new chip outlast a restart`, async ({ site }, testInfo) => {
    const start = async () => {
      const options = { ...launchOptions, ...screen, serviceWorkers: "block" };
      const context = await chromium.launchPersistentContext(testInfo.outputPath("profile"), options);
      return new Tokenpace(await context.newPage(), site.url);
    };
    const { key, value } = RELEASED.find((item) => item.listed_as === RUNS);
    let app = await start();
    await app.open();
    await store(app.page, { [key]: value });
    await app.openOwn();
    await app.edit(RUNS, { Name: "New fan", "Tokens/s, writing": "120" });
    await app.addChip("Garage");
    await expect(app.saved).toHaveCount(2);
    await app.page.context().close();

    app = await start();
    await app.openOwn("?answer=128");
    await expect(app.saved).toContainText(["Garage (96 GB)", "New fan"]);
    await app.button("Use New fan").click();
    await expect(app.row("RTX 5080")).toContainText("Tokens/s120your 1 run");
    expect(await app.page.evaluate(() => document.documentElement.scrollWidth)).toBeLessThanOrEqual(screen.viewport.width);
    await app.page.context().close();
  });
}

test("a chip is renamed and corrected on screen too, and each change can be undone", async ({ app, page }) => {
  await app.openOwn();
  await app.addChip("Garage");
  const [row, items] = [await app.row("Garage").textContent(), await stored(page)];
  await app.edit("Garage (96 GB)", { "Memory, GB": "lots" });
  await expect(app.saved).toContainText("Memory is “lots”");
  await app.button("Edit Garage (96 GB)").click();
  await app.edit("Garage (96 GB)", { "Chip name": "Shed", "Memory, GB": "24" });
  await expect(app.row("Shed")).toContainText("Doesn't fit");
  await expect(app.rows).toHaveCount(8);
  await app.button("Delete Shed (24 GB)").click();
  await expect(app.saved).toHaveCount(0);
  await app.visit("What to buy");
  await app.visit("Try it");
  await app.unfold("Bring your own");
  await app.button("Undo").click();
  await app.button("Undo").click();
  await expect(app.row("Garage")).toHaveText(row);
  expect(await stored(page)).toEqual(items);
});

test("a corrected chip is corrected in the remembered machine, though it is not on screen", async ({ app, page }) => {
  await app.openOwn();
  await app.addChip("Garage");
  await app.visit("My machine");
  await app.search("Your machine", "Garage");
  await expect.poll(async () => (await stored(page))["tokenpace-machine"]).toContain("garage");
  await app.openOwn();
  await app.edit("Garage (96 GB)", { "Memory, GB": "24" });
  await app.visit("My machine");
  await expect(app.list("Your machine")).toHaveValue("Garage");
  await expect(app.list("VRAM").locator("option")).toHaveText(["24 GB"]);
});

test("a typed dense model stays dense when its total is corrected", async ({ app }) => {
  await app.openOwn();
  await app.unfold("Type a model's figures");
  await app.type("Total parameters", "3B");
  await app.button("Add this model").click();
  await app.saved.getByRole("button", { name: /^Edit/ }).click();
  await app.saved.getByRole("textbox", { name: "Total parameters" }).fill("32B");
  await app.button("Save").click();
  await expect(app.saved).toContainText("My model (32");
  await expect(app.saved).not.toContainText("active");
});

test("a model is renamed and given an address", async ({ app }) => {
  await app.openOwn("?chips=rtx-4090&chip=rtx-4090");
  await app.own.locator("input[type=file]").setInputFiles(fixture("tiny-experts.gguf"));
  await app.button("Use this model").click();
  await expect(app.detail).toContainText("-m /path/to/");
  await app.edit("Tiny Experts (0.107M, 0.0642M active)", { "Model name": "Tiny", "Hugging Face address": "hf.co/a/b/blob/main/c.gguf" });
  await expect(app.list("Model")).toHaveValue("Tiny");
  await expect(app.detail).toContainText("-mu https://huggingface.co/a/b/resolve/main/c.gguf");
});

test("a corrected speed that cannot be is questioned before it is saved", async ({ app }) => {
  await app.openOwn("?answer=128");
  await keepRuns(app);
  await app.edit(RUNS, { "Tokens/s, writing": "1000" });
  await expect(app.saved).toContainText(/above the \d+ that the specification.*save again/);
  await expect(app.row("RTX 5080")).toContainText("Tokens/s100your 1 run");
});

test("a typed price is saved, offered on the next visit, and can be corrected", async ({ app }) => {
  const link = "?model=qwen3-8b&plan=needs&why=rtx-3090";
  await app.open(link);
  await app.type("Price of one RTX 3090", "555");
  await app.open(link);
  await expect(app.field("Price of one RTX 3090")).not.toHaveValue("555");
  await app.button("Use your prices").click();
  await expect(app.field("Price of one RTX 3090")).toHaveValue("555");
  await app.visit("Try it");
  await app.unfold("Bring your own");
  await app.edit("RTX 3090 at $555", { Name: "A friend's", "Price, $": "500" });
  await expect(app.saved).toContainText("A friend'sPrice · RTX 3090 at $500 · in use");
  await app.visit("What to buy");
  await app.expectKey("prices", "rtx-3090:24:500");
});

test("all is exported to one file, which another browser imports once", async ({ app, page, browser }) => {
  await app.openOwn();
  await app.addChip("Garage");
  await keepRuns(app);
  const file = { name: "tokenpace-saved.json", mimeType: "application/json", buffer: await app.download("Export all to a file") };
  const other = new Tokenpace(await browser.newPage(), app.url);
  await other.openOwn();
  await other.own.locator("input[type=file]").setInputFiles(file);
  await expect(other.own).toContainText("has 2 items to add");
  expect(await stored(other.page)).toEqual({});
  await other.button("Add them").click();
  expect(await stored(other.page)).toEqual(await stored(page));
  await other.own.locator("input[type=file]").setInputFiles(file);
  await expect(other.own).toContainText("nothing that is not saved here already");
  await other.page.close();
});

test("two tabs see each other's items, and lose none", async ({ app, context }) => {
  const other = new Tokenpace(await context.newPage(), app.url);
  await app.openOwn();
  await other.openOwn();
  await app.addChip("One");
  await keepRuns(other);
  await other.addChip("Two");
  await app.button("Delete One (96 GB)").click();
  await other.edit("Two (96 GB)", { "Chip name": "Three" });
  await app.button("Undo").click();
  for (const tab of [app, other]) await expect(tab.saved).toContainText([RUNS, "One", "Three"]);
});

test("an open edit outlasts another tab's save of the same item, and both are kept", async ({ app, context }) => {
  await app.openOwn();
  await app.addChip("Garage");
  const other = new Tokenpace(await context.newPage(), app.url);
  await other.openOwn();
  await app.button("Edit Garage (96 GB)").click();
  const name = app.saved.getByRole("textbox", { name: "Chip name" });
  await name.fill("Shed");
  await other.edit("Garage (96 GB)", { "Chip name": "Attic" });
  await expect(app.saved).toContainText(["Attic", "changed or deleted while you edited it"]);
  await expect(name).toHaveValue("Shed");
  await app.button("Save").click();
  for (const tab of [app, other]) await expect(tab.saved).toHaveText([/Attic/, /Shed/]);
});

test("an export of over a thousand items is imported", async ({ app, page }) => {
  const chip = (index) => [`tokenpace:${index}`, `own-chip=my-box-${index},cpu,192,460.8,2.5,Box+${index}&v=1`];
  await app.open();
  await store(page, Object.fromEntries(Array.from({ length: 1001 }, (_, index) => chip(index))));
  await app.openOwn();
  const buffer = await app.download("Export all to a file");
  await store(page, {});
  await app.openOwn();
  await app.own.locator("input[type=file]").setInputFiles({ name: "tokenpace-saved.json", mimeType: "application/json", buffer });
  await app.button("Add them").click();
  await expect(app.saved).toHaveCount(1001);
});

const BROKEN = {
  blocked: () => Object.defineProperty(window, "localStorage", { get: () => JSON.parse("") }),
  full: () => (Storage.prototype.setItem = () => JSON.parse("")),
};

for (const [name, breakIt] of Object.entries(BROKEN)) {
  test(`when storage is ${name} the page says so, and the work stays on screen`, async ({ app, page }) => {
    await page.addInitScript(breakIt);
    await app.openOwn("?answer=128");
    await keepRuns(app);
    await expect(app.own).toContainText(`It was not saved: this browser's storage is ${name}`);
    await expect(app.row("RTX 5080")).toContainText("your 1 run");
    await expect(page.locator("#brought")).toHaveValue(benchmark("llama-bench.txt"));
  });
}

test("a correction that storage has no room for changes nothing, and its form stays open", async ({ app, page }) => {
  await app.openOwn();
  await app.addChip("Garage");
  const items = await stored(page);
  await page.evaluate(`void (${BROKEN.full})()`);
  await app.edit("Garage (96 GB)", { "Chip name": "Shed" });
  await expect(app.saved).toContainText("Nothing was changed: this browser's storage is full");
  await expect(app.saved.getByRole("textbox", { name: "Chip name" })).toHaveValue("Shed");
  await expect(app.row("Garage")).toBeVisible();
  expect(await stored(page)).toEqual(items);
});

test("what each release stored is listed, can be used, and is left as it was", async ({ app, page }) => {
  await app.open();
  for (const { key, value, listed_as: name, fragment = value } of RELEASED) {
    await store(page, { [key]: value });
    await app.openOwn();
    await app.button(`Use ${name}`).click();
    if (value.includes('"price"')) await app.visit("What to buy");
    await expect.poll(() => new URL(page.url()).hash.slice(1)).toBe(fragment);
    expect(await stored(page)).toEqual({ [key]: value });
  }
});

test("items that are newer or damaged are left untouched", async ({ app, page }) => {
  const items = {
    "tokenpace:a": "own-chip=my-box-1,cpu,192,460.8,2.5,Old+box&v=1",
    "tokenpace:b": "own-chip=my-box-2,future&v=9",
    "tokenpace:c": "{ broken",
    "tokenpace:d": '{"version": 5, "items": []}',
  };
  await app.open();
  await store(page, items);
  await app.openOwn();
  await expect(app.saved).toContainText(["Old box (192 GB)"]);
  await expect(page.getByText("3 saved items could not be read")).toBeVisible();
  await app.addChip("New");
  await expect(app.saved).toHaveCount(2);
  expect(await stored(page)).toMatchObject(items);
});

test("the chip and the runs of a shared link are saved by whoever opens it", async ({ app, page }) => {
  await app.openOwn();
  await app.addChip("Garage");
  await keepRuns(app);
  await expect(app.saved).toHaveCount(2);
  await expect(app.button("Save in this browser")).toHaveCount(0);
  await expect(page).toHaveURL(/#./);
  await store(page, {});
  await page.reload();
  await app.ready();
  await app.unfold("Bring your own");
  await expect(app.own).toContainText(`not saved here: Garage (96 GB) and ${RUNS}.`);
  await app.button("Save in this browser").click();
  await expect(app.saved).toContainText([RUNS, "Garage (96 GB)"]);
  await expect(app.button("Save in this browser")).toHaveCount(0);
  await app.openOwn();
  await expect(app.saved).toHaveCount(2);
});

test("the RAM of a saved run is corrected", async ({ app, page }) => {
  await app.openOwn();
  await app.bring(benchmark("slow-offload.txt"));
  await app.button("Use these runs").click();
  const edit = app.saved.getByRole("button", { name: /^Edit/ });
  const ram = app.list("System RAM of these runs");
  await edit.click();
  const before = [await ram.inputValue(), await stored(page)];
  const other = (await ram.locator("option").allTextContents()).find((kind) => kind !== before[0]);
  await ram.selectOption({ label: other });
  await app.button("Save").click();
  // A speed that is far from the new estimate is questioned, and saving again vouches for it.
  await app.frames();
  if (await app.saved.getByText("save again").isVisible()) await app.button("Save").click();
  await expect(ram).toHaveCount(0);
  expect(await stored(page)).not.toEqual(before[1]);
  await edit.click();
  await expect(ram).toHaveValue(other);
});

test("the models of one table are kept or skipped in turn, on the machine that was chosen once", async ({ app }) => {
  await app.openOwn();
  await app.bring(benchmark("several-models.txt"));
  await expect(app.own).toContainText("2 more models follow.");
  await app.search("Machine that ran it", "RTX 3090");
  await app.button("Use these runs").click();
  await expect(app.own).toContainText("One more model follows.");
  await app.button("Skip this model").click();
  await expect(app.button("Skip this model")).toHaveCount(0);
  await app.button("Use these runs").click();
  await expect(app.saved).toContainText(["Qwen3 14B Q4_K_M on RTX 3090", "Qwen3 4B Q8_0 on RTX 3090"]);
});
