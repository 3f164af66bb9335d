// The one page object, and the fixtures that serve the release bundle and fail on console errors.

import { readFileSync } from "node:fs";
import { readFile } from "node:fs/promises";
import { fileURLToPath } from "node:url";
import { test as base, expect } from "@playwright/test";
import { serve } from "./server.js";

export { expect };
export const fixture = (name) => fileURLToPath(new URL(`../data/${name}`, import.meta.url));

/** How many rows a shipped data file has, so that no test pins the catalog's size. */
const rowsOf = (name) => readFileSync(new URL(`../../assets/data/${name}`, import.meta.url), "utf8").trim().split("\n").length - 1;
export const RUNS = rowsOf("measurements.csv");
export const CHIPS = rowsOf("chips.csv");

export class Tokenpace {
  constructor(page, url) {
    this.page = page;
    this.url = url;
    this.bars = page.locator(".results .bars > li");
    this.verdict = page.locator(".results .answer");
    this.notices = page.locator("#notices");
    this.detail = page.locator("#detail");
    this.plan = page.locator("#plan");
    this.own = page.locator(".own:visible");
  }

  async open(link = "") {
    await this.page.goto(new URL(link, this.url).href);
    await this.ready();
  }

  async ready() {
    await this.page.locator("body[data-ready]").waitFor();
    await this.frames();
  }

  bar(name) {
    return this.bars.filter({ hasText: name }).first();
  }

  button(name, scope = this.page) {
    return scope.getByRole("button", { name, exact: true });
  }

  field(label, scope = this.page) {
    return scope.getByRole("textbox", { name: label, exact: true });
  }

  select(label, scope = this.page) {
    return scope.getByRole("combobox", { name: label, exact: true });
  }

  async type(label, text, scope = this.page) {
    await this.field(label, scope).fill(text);
    await this.field(label, scope).blur();
  }

  async pick(name) {
    await this.page.getByRole("radio", { name, exact: true }).check();
  }

  async unfold(title, scope = this.page) {
    await scope.locator("summary", { hasText: title }).first().click();
  }

  /** Figures follow the scenario only while they are on screen. */
  async show(locator) {
    await locator.evaluate((element) => element.scrollIntoView({ block: "center" }));
    return locator;
  }

  async expectKey(key, value) {
    await expect.poll(() => new URL(this.page.url()).searchParams.get(key)).toBe(value);
  }

  /** Presses a button that copies, and gives what it copied. */
  async copy(name) {
    await this.button(name).click();
    await expect(this.page.locator(".share [role=status]")).toHaveText("Copied");
    return this.page.evaluate(() => navigator.clipboard.readText());
  }

  /** Lets observers report what is on screen, and the page answer them. */
  async frames() {
    for (let frame = 0; frame < 4; frame++) await this.page.evaluate(() => new Promise(requestAnimationFrame));
  }

  async download(name, scope = this.page) {
    const started = this.page.waitForEvent("download");
    await this.button(name, scope).first().click();
    return readFile(await (await started).path());
  }

  /** Opens every fold, with a chip's detail and the measured runs. */
  async openEverything(link) {
    await this.open(link);
    await this.show(this.page.locator("#accuracy [data-slot]"));
    await this.page.locator("#accuracy svg").waitFor();
    await this.select("Source").selectOption("mlx-lm");
    const closed = this.page.locator("details:not([open])");
    while (await closed.count()) {
      await closed.evaluateAll((all) => all.forEach((fold) => (fold.open = true)));
      await expect(this.page.locator("[open] > .folded:empty")).toHaveCount(0);
      await this.frames();
    }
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
