import { RUNS, expect, test } from "./page.js";

test("Accuracy loads when opened, filters, and traces a point to its source", async ({ app, page }) => {
  const fetched = [];
  page.on("request", (request) => fetched.push(request.url()));
  await app.open();
  expect(fetched.filter((url) => url.includes(".csv"))).toEqual([]);
  await app.visit("Accuracy");
  const section = page.locator("#accuracy");
  await expect(section.locator("circle")).toHaveCount(RUNS);
  await expect(section.getByRole("row", { name: /Writing \(decode\), one user \d+ [\d.]+%/ })).toBeVisible();
  await app.list("Source").selectOption("llamacpp-15396");
  await expect(section.locator("circle")).toHaveCount(10);
  await section.locator("circle").first().click({ force: true });
  const trace = section.locator(".note", { hasText: "Measured" }).filter({ has: page.getByRole("link") });
  await expect(trace).toContainText(/RTX 5090.*read from a copy/);
  await expect(trace.getByRole("link").first()).toHaveAttribute("href", /discussions\/15396/);
  await trace.getByRole("link", { name: "Open this set-up in Try it" }).click();
  await expect(page.locator(".row.open")).toContainText("RTX 5090");
  await app.expectKey("model", "gpt-oss-20b");
});

test("Accuracy plots first tokens in their own unit, and says where it is weak", async ({ app, page }) => {
  await app.open("?view=accuracy");
  const section = page.locator("#accuracy");
  await app.list("Kind").selectOption("First token on a busy server");
  await expect(section.locator(".plot")).toContainText("Measured, ms");
  await app.list("Chip").selectOption("M1 Max 32-core");
  await expect(section).toContainText("No measured run matches");
  await expect(section.getByRole("row", { name: /too (fast|slow)/ })).toHaveCount(7);
  await expect(section).toContainText(/would help most.*Neither fitted nor scored: \d+ runs/);
});

test.describe("when the measured runs fail to load", () => {
  test.use({ expectedErrors: /Failed to (load resource|fetch)/ });

  test("Accuracy says so, and tries again", async ({ app, page }) => {
    await page.route("**/measurements.csv*", (route) => route.abort());
    await app.open("#accuracy");
    await expect(page.locator("#accuracy")).toContainText("could not be loaded");
    await page.unrouteAll();
    await app.button("Try again").click();
    await expect(page.locator("#accuracy circle")).toHaveCount(RUNS);
  });
});
