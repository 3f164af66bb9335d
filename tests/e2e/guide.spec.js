import { RUNS, expect, test } from "./page.js";

test("the animation steps, plays and pauses, and stands still under reduced motion", async ({ app, page }) => {
  await app.open();
  const [told, bus] = [page.locator(".told"), page.locator(".bus")];
  await expect(told).toContainText("Prefill");
  await app.button("Step").click();
  await expect(told).toContainText("step 1");
  await app.button("Play").click();
  await expect(bus).toHaveCSS("animation-name", "stream");
  await expect(told).not.toContainText("step 1");
  await page.emulateMedia({ reducedMotion: "reduce" });
  await expect(bus).toHaveCSS("animation-name", "none");
  await app.button("Pause").click();
  await expect(app.button("Play")).toBeVisible();
});

test("an example loads in the explorer, and the formulas follow once they are on screen", async ({ app, page }) => {
  await app.open();
  const formulas = page.locator("[data-slot=formulas]");
  await page.getByRole("link", { name: "a long prompt", exact: true }).click();
  await expect(app.verdict).toBeInViewport();
  await expect(app.select("Model")).toHaveValue("deepseek-v3");
  await expect(formulas).toContainText("Llama 3.3 70B");
  await expect(await app.show(formulas)).toContainText(/DeepSeek V3.*819 GB\/s/);
});

test("printing brings figures that are off screen up to date", async ({ app, page }) => {
  await app.open();
  await app.select("Model").selectOption("qwen3-8b");
  // What is printed is the page as it stands when the browser's own listeners have run.
  await page.evaluate(() => addEventListener("beforeprint", () => {
    window.printed = ["formulas", "animation"].map((it) => document.querySelector(`[data-slot=${it}]`).textContent);
  }));
  await page.pdf();
  for (const text of await page.evaluate(() => window.printed)) expect(text).toContain("Qwen3 8B");
});

test("the cheat sheet prints on one page", async ({ app, page }) => {
  await page.addInitScript(() => (window.print = () => {}));
  await app.open();
  await app.button("Print this sheet").click();
  expect((await page.pdf({ format: "A4" })).toString("latin1").match(/\/Type \/Page\b/g)).toHaveLength(1);
});

test("Accuracy loads when opened, filters, and traces a point to its source", async ({ app, page }) => {
  const fetched = [];
  page.on("request", (request) => fetched.push(request.url()));
  await app.open();
  expect(fetched.filter((url) => /\.csv$|accuracy/.test(url))).toEqual([]);
  await page.getByRole("link", { name: "Accuracy" }).click();
  const section = page.locator("#accuracy");
  await expect(section.locator("circle")).toHaveCount(RUNS);
  await expect(section.getByRole("row", { name: /Decode, one user \d+ [\d.]+%/ })).toBeVisible();
  await app.select("Source").selectOption("llamacpp-15396");
  await expect(section.locator("circle")).toHaveCount(10);
  await section.locator("circle").first().click({ force: true });
  const trace = section.locator(".note", { hasText: "Measured" }).filter({ has: page.getByRole("link") });
  await expect(trace).toContainText(/RTX 5090.*read from a copy/);
  await expect(trace.getByRole("link")).toHaveAttribute("href", /discussions\/15396/);
});

test.describe("when a file of Accuracy fails to load", () => {
  test.use({ expectedErrors: /Failed to (load resource|fetch)/ });

  for (const file of ["split_accuracy.wasm", "measurements.csv"]) {
    test(`the section says so, and tries ${file} again`, async ({ app, page }) => {
      await page.route(`**/${file}`, (route) => route.abort());
      await app.open("#accuracy");
      await expect(page.locator("#accuracy")).toContainText("could not be loaded");
      await page.unrouteAll();
      await app.button("Try again").click();
      await expect(page.locator("#accuracy circle")).toHaveCount(RUNS);
    });
  }
});
