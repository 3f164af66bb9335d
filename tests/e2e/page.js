// The one page object, and the fixtures that serve the release bundle and fail on console errors.

import { readFileSync } from "node:fs";
import { readFile } from "node:fs/promises";
import { fileURLToPath } from "node:url";
import { test as base, expect } from "@playwright/test";
import { serve } from "./server.js";

export { expect };
export const benchmark = (name) => readFileSync(fixture(`benchmarks/${name}`), "utf8");
export const fixture = (name) => fileURLToPath(new URL(`../data/${name}`, import.meta.url));

/** How many rows a shipped data file has, so that no test pins the catalog's size. */
const rowsOf = (name) => readFileSync(new URL(`../../assets/data/${name}`, import.meta.url), "utf8").trim().split("\n").length - 1;
export const RUNS = rowsOf("fitted/left-out.csv");
export const CHIPS = rowsOf("chips.csv");

export class Tokenpace {
  constructor(page, url) {
    this.page = page;
    this.url = url;
    this.rows = page.locator(".row > button");
    this.answer = page.locator("main .answer").first();
    this.notices = page.locator("#notices");
    this.detail = page.locator("#detail");
    this.command = page.locator(".command > ol > li", { hasText: "Start it." }).locator("code");
    this.tags = page.locator(".settings .tag");
    this.own = page.locator(".own");
    this.saved = page.locator(".saved li");
    this.promptSlider = page.getByRole("slider", { name: "Prompt tokens" });
  }

  async open(link = "") {
    await this.page.goto(new URL(link, this.url).href);
    await this.ready();
  }

  /** Waits for the lazy code, and for the page to settle after it. */
  async ready() {
    await this.page.locator("[data-ready]").waitFor({ state: "attached" });
    await this.frames();
  }

  /** Holds the wasm back, and gives the function that lets it through. */
  async holdWasm() {
    let release;
    const released = new Promise((resolve) => (release = resolve));
    await this.page.route("**/*.wasm", (route) => released.then(() => route.continue()));
    return release;
  }

  async frames() {
    for (let frame = 0; frame < 3; frame++) await this.page.evaluate(() => new Promise(requestAnimationFrame));
  }

  row(name) {
    return this.rows.filter({ hasText: name }).first();
  }

  button(name, scope = this.page) {
    return scope.getByRole("button", { name, exact: true });
  }

  field(label) {
    return this.page.getByRole("textbox", { name: label, exact: true });
  }

  /** A select, or a list that is searched by typing. */
  list(label) {
    return this.page.getByRole("combobox", { name: label, exact: true });
  }

  /** By real keys, since Firefox reports no change for text that a script has put in. */
  async type(label, text) {
    await this.field(label).selectText();
    await this.page.keyboard.type(text);
    await this.page.keyboard.press("Tab");
  }

  async paste(label, text) {
    await this.field(label).fill(text);
  }

  /** Types into a searched list, and takes its first suggestion. */
  async search(label, text) {
    await this.list(label).fill(text);
    await this.list(label).press("Enter");
  }

  async pick(name) {
    await this.page.getByRole("radio", { name, exact: true }).check();
  }

  async visit(view) {
    await this.page.getByRole("navigation").getByRole("link", { name: view }).click();
    await this.frames();
  }

  async unfold(title, scope = this.page) {
    await scope.locator("summary", { hasText: title }).first().click();
  }

  async openOwn(link = "") {
    await this.open(link);
    await this.unfold("Bring your own");
  }

  /** Pastes anything into "Bring your own", and has it read. */
  async bring(text) {
    await this.page.locator("#brought").fill(text);
    await this.button("Read").click();
  }

  async addChip(name) {
    if (!(await this.field("Chip name").isVisible())) await this.unfold("Type a chip's figures");
    const figures = { "Chip name": name, "Memory, GB": "96", "Bandwidth, GB/s": "1,200", "16-bit dense TFLOPS": "150" };
    for (const [label, text] of Object.entries(figures)) await this.type(label, text);
    await this.button("Add this chip").click();
  }

  /** Opens a saved item's form, fills some fields, and saves. */
  async edit(name, fields) {
    await this.button(`Edit ${name}`).click();
    for (const [label, text] of Object.entries(fields)) await this.saved.getByRole("textbox", { name: label }).fill(text);
    await this.button("Save").click();
  }

  /** Opens every fold of the view. */
  async unfoldAll() {
    const closed = this.page.locator("details:not([open])");
    while (await closed.count()) {
      await closed.evaluateAll((all) => all.forEach((fold) => (fold.open = true)));
      await expect(this.page.locator("[open] > .folded:not(:has(*))")).toHaveCount(0);
      await this.frames();
    }
  }

  async expectKey(key, value) {
    await expect.poll(() => this.page.evaluate((it) => new URLSearchParams(location.search).get(it), key)).toBe(value);
  }

  async openShareMenu() {
    if (!(await this.page.locator("#share-menu").isVisible())) await this.button("Share").click();
  }

  /** Copies from the Share menu, and gives what was copied. */
  async copy(name) {
    await this.page.context().grantPermissions(["clipboard-read", "clipboard-write"]);
    await this.openShareMenu();
    await this.button(name).click();
    await expect(this.page.locator("#share-menu [role=status]")).toHaveText("Copied");
    await this.page.keyboard.press("Escape");
    return this.page.evaluate(() => navigator.clipboard.readText());
  }

  async download(name) {
    const started = this.page.waitForEvent("download");
    await this.button(name).first().click();
    return readFile(await (await started).path());
  }
}

export const test = base.extend({
  /** Console errors that a test causes on purpose. */
  expectedErrors: [/$^/, { option: true }],
  site: [
    // eslint-disable-next-line no-empty-pattern -- Playwright reads this pattern.
    async ({}, use) => {
      const site = await serve();
      await use(site);
      site.close();
    },
    { scope: "worker" },
  ],
  app: async ({ page, site, expectedErrors }, use) => {
    const errors = [];
    page.on("console", (message) => message.type() === "error" && errors.push(message.text()));
    page.on("pageerror", (error) => errors.push(String(error)));
    page.on("dialog", (dialog) => errors.push(`dialog: ${dialog.message()}`));
    await use(new Tokenpace(page, site.url));
    expect(errors.filter((error) => !expectedErrors.test(error))).toEqual([]);
  },
});
