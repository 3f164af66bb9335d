import { expect, test } from "./page.js";

test("DGX Spark, Ryzen AI Max+ 395 or M5 Max for a coding agent on gpt-oss-120b", async ({ app, page }) => {
  await app.open("?model=gpt-oss-120b&chips=dgx-spark,ryzen-ai-max-395,m5-max-40c&turns=2&view=plan");
  await app.button("Coding agent").click();
  await expect(app.answer).toContainText(/M5 Max.*over 30 turns/);
  await expect(page.locator(".bars li")).toContainText([/a late miss adds/, /a late miss/, /a late miss/]);
  await app.unfold("Table and downloads");

  const rows = String(await app.download("Download CSV")).trim().split("\n");
  expect(rows[0]).toMatch(/^Chip,Outcome,Total \(s\),Reading \(s\),Writing \(s\)/);
  const [total, reading, writing] = rows[1].split(",").slice(3).map(Number);
  expect(reading + writing).toBeCloseTo(total, 1);

  const svg = String(await app.download("Download SVG"));
  const text = await page.evaluate((it) => new DOMParser().parseFromString(it, "image/svg+xml").documentElement.textContent, svg);
  expect(text).toMatch(/whole conversation[^]*gpt-oss-120b at 4-bit; 30 turns[^]*\?model=gpt-oss-120b[^]*Ryzen/);
  expect(text).not.toContain("error");

  const png = await app.download("Download PNG");
  const picture = await page.evaluate(async (bytes) => {
    const image = await createImageBitmap(new Blob([new Uint8Array(bytes)]));
    const context = new OffscreenCanvas(image.width, image.height).getContext("2d");
    context.drawImage(image, 0, 0);
    const pixels = new Uint32Array(context.getImageData(0, 0, image.width, image.height).data.buffer);
    return { width: image.width, reading: pixels.filter((pixel) => pixel === 0xff084eb0).length };
  }, [...png]);
  expect(picture.width).toBe(1920);
  expect(picture.reading).toBeGreaterThan(5000);

  await app.pick("Where the winner changes");
  await expect(page.locator(".plot")).toContainText("Prompt, tokens");
  await app.expectKey("plan", "crossover");
});

test("50 users on Llama 3.3 70B at 20 tokens/s each", async ({ app, page }) => {
  await app.open("#plan");
  await app.pick("What meets my needs");
  await app.type("Users", "50");
  await app.type("Slowest tokens/s", "20");
  const answer = app.answer;
  await expect(answer).toContainText(/can do it; the cheapest.*without the host/);
  await expect(page.locator(".bars li", { hasText: "GB200" })).toContainText("Price unknown");

  await app.unfold("Running costs");
  await app.type("API, $ a million tokens", "0,80");
  await app.unfold("Prices and power");
  await app.type("Price of one MI300X", "$1,000");
  await expect(answer).toContainText(/MI300X.*your price/);
  await expect(page.locator("#plan")).toContainText("against your API price of $0.80");

  await app.button("Open").first().click();
  await expect(app.detail).toContainText("MI300X");
  await app.openShareMenu();
  const { results } = JSON.parse(await app.download("Download JSON"));
  const chosen = results.at(-1);
  expect(chosen.first_token_s).toBeLessThanOrEqual(10);
  expect(512 / (chosen.total_s - chosen.first_token_s)).toBeGreaterThanOrEqual(20);

  const markdown = await app.copy("Copy as Markdown");
  expect(markdown).toMatch(/50 users[^]*\| Chip \| Engine[^]*\(http.*users=50.*prices=mi300x:192:1000&view=try\)/);
});

test("when nothing qualifies, the nearest miss says what to relax", async ({ app, page }) => {
  await app.open("?plan=needs&speed=5000");
  const answer = app.answer;
  await expect(answer).toContainText("Nothing in the catalog");
  await page.getByRole("button", { name: /tokens\/s/ }).first().click();
  await expect(answer).toContainText(/set-ups? (qualifies|can do it)/);
});

test("a price keeps its row while it is typed, and a refused one gives way to the one in use", async ({ app, page }) => {
  await app.open("?plan=needs&users=50&speed=20#plan");
  await app.unfold("Prices and power");
  await app.field("Price of one MI300X").fill("1000");
  await page.keyboard.press("Tab");
  await app.expectKey("prices", "mi300x:192:1000");
  await expect(app.field("Power of one MI300X")).toBeFocused();
  await app.type("Price of one MI300X", "lots");
  await expect(app.field("Price of one MI300X")).toHaveValue("1,000");
  expect(await app.field("Price of one MI300X").evaluate((it) => it.validationMessage)).toContain("lots");
});

test("Plan holds the controls that it needs: the model, the machines and the settings", async ({ app, page }) => {
  await app.open("?view=plan&chips=h200,dgx-spark");
  await app.search("Model", "gpt-oss-120b");
  await app.search("Add a machine", "strix halo");
  await app.button("Remove: H200 SXM").dblclick();
  await expect(page.locator(".bars .name")).toHaveText(["DGX Spark", "Ryzen AI Max+ 395"]);
  await app.type("Starting tokens", "200k");
  await expect(page.locator(".warnings")).toContainText("gpt-oss-120b was built for a context");
});
