import AxeBuilder from "@axe-core/playwright";
import { launchOptions } from "./browser.js";
import { Tokenpace, expect, test } from "./page.js";

const BUSY = "?model=qwen3-30b-a3b&precision=q8_0&chip=dgx-spark&draft=2&offload=32&kv=bad";

for (const [colorScheme, width, plan] of [["light", 1280, "conversation"], ["dark", 1280, "crossover"], ["dark", 375, "needs"]]) {
  test(`axe finds nothing with every panel open: ${colorScheme}, ${width} px, ${plan}`, async ({ app, page }) => {
    await page.emulateMedia({ colorScheme });
    await page.setViewportSize({ width, height: 800 });
    await app.openEverything(`${BUSY}&plan=${plan}`);
    for (const form of ["Model by hand", "Chip", "Benchmark", "Model file"]) {
      await app.pick(form);
      const axe = new AxeBuilder({ page });
      const { violations } = await (form === "Model file" ? axe : axe.include(".panels")).analyze();
      expect(violations.map((it) => `${it.id}: ${it.nodes[0].html}`)).toEqual([]);
    }
  });
}

function measure() {
  // A bar's whole row is the target of its button.
  const box = (element) => (element.matches(".name button") ? element.closest("li") : element).getBoundingClientRect();
  const targets = [...document.querySelectorAll("button, input, select, summary, textarea, nav a")];
  const small = targets.filter((it) => it.checkVisibility() && Math.min(box(it).width, box(it).height) < 43.5);
  const sizes = [...document.querySelectorAll("svg text")].map((it) => parseFloat(getComputedStyle(it).fontSize));
  return { width: document.documentElement.scrollWidth, small: small.map((it) => it.outerHTML), text: Math.min(...sizes) };
}

// 640 px is a 1280 px window at 200% zoom.
for (const [width, plan] of [[320, "needs"], [320, "crossover"], [640, "conversation"]]) {
  test(`${width} px has no sideways scroll, small targets or small chart text: ${plan}`, async ({ app, page }) => {
    await page.setViewportSize({ width, height: 640 });
    await app.openEverything(`${BUSY}&plan=${plan}`);
    const found = await page.evaluate(measure);
    expect(found).toMatchObject({ width, small: [] });
    expect(found.text).toBeGreaterThanOrEqual(12);
  });
}

test("a laptop with a mouse and a touch screen has full-size targets, and opens on all seven bars", async ({ playwright, site }) => {
  // Chromium's pointer types are bits: 2 is coarse, and 4 is fine.
  const pointers = "--blink-settings=primaryPointerType=4,availablePointerTypes=6";
  const browser = await playwright.chromium.launch({ ...launchOptions, args: [...launchOptions.args, pointers] });
  const page = await browser.newPage({ viewport: { width: 1280, height: 800 }, serviceWorkers: "block" });
  const app = new Tokenpace(page, site.url);
  await app.open();
  expect(await page.evaluate(() => matchMedia("(pointer: fine) and (any-pointer: coarse)").matches)).toBe(true);
  await expect(app.bars.last()).toBeInViewport({ ratio: 1 });
  await app.openEverything(BUSY);
  expect(await page.evaluate(measure)).toMatchObject({ width: 1280, small: [] });
  await browser.close();
});

test("on a phone, a tap anywhere on an offer reaches it", async ({ app, page }) => {
  await page.setViewportSize({ width: 375, height: 760 });
  await app.open();
  const reached = await app.button("2 chips").evaluate((offer) => {
    const { top, bottom, left, width } = offer.getBoundingClientRect();
    return [top + 1, bottom - 1].map((y) => document.elementFromPoint(left + width / 2, y) === offer);
  });
  expect(reached).toEqual([true, true]);
});

test("on a phone, Tab goes down the screen", async ({ app, page }) => {
  await page.setViewportSize({ width: 375, height: 760 });
  await app.open();
  await page.getByRole("radio", { name: "4-bit" }).focus();
  await page.keyboard.press("Tab");
  await expect(page.locator(":focus")).toHaveText("M4 Pro 20-core");
  await app.button("Long document").focus();
  await page.keyboard.press("Tab");
  await expect(app.field("Prompt tokens")).toBeFocused();
});

test("the keyboard reaches a bar, shows where it is, and opens the detail", async ({ app, page }) => {
  await app.open();
  await page.getByRole("button", { name: "Long document" }).focus();
  await page.keyboard.press("Tab");
  const focused = page.locator(":focus");
  await expect(focused).toHaveText("M4 Pro 20-core");
  expect(await focused.evaluate((it) => getComputedStyle(it, "::after").outlineStyle)).toBe("solid");
  await page.keyboard.press("Enter");
  await expect(app.detail).toBeFocused();
  await page.keyboard.press("Tab");
  await page.keyboard.press("Enter");
  await expect(focused).toHaveText("M4 Pro 20-core");
});
