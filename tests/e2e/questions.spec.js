import { expect, test } from "./page.js";

test("DGX Spark, Ryzen AI Max+ 395 or M5 Max for a coding agent on gpt-oss-120b", async ({ app, page }) => {
  await app.open("?model=gpt-oss-120b&chips=dgx-spark,ryzen-ai-max-395,m5-max-40c&turns=2&view=plan");
  await app.button("Coding agent").click();
  await expect(app.answer).toContainText(/M5 Max.*over 27 turns/);
  await expect(page.locator(".row .first-word")).toContainText([/later/, /later/, /later/]);
  await app.unfold("Table and downloads");

  const rows = String(await app.download("Download CSV")).trim().split("\n");
  expect(rows[0]).toMatch(/^Chip,Outcome,Total \(s\),Reading \(s\),Writing \(s\)/);
  const [total, reading, writing] = rows[1].split(",").slice(3).map(Number);
  expect(reading + writing).toBeCloseTo(total, 1);

  const svg = String(await app.download("Download SVG"));
  const text = await page.evaluate((it) => new DOMParser().parseFromString(it, "image/svg+xml").documentElement.textContent, svg);
  expect(text).toMatch(/whole conversation[^]*gpt-oss-120b at 4-bit; 27 turns[^]*\?model=gpt-oss-120b[^]*Ryzen/);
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

test("a conversation's row opens on its waits, and its link reopens it", async ({ app, page }) => {
  await app.open("?view=plan&chips=h200,dgx-spark");
  await app.list("A miss rereads").selectOption("after the start");
  await expect(page.locator("#try")).toContainText("all but the first 16,384 tokens");
  await app.button("DGX Spark").click();
  await app.open(await app.copy("Copy link"));
  await expect(page.locator(".row.open")).toContainText(/DGX Spark.*By turn 30 the wait is/);
  await page.getByRole("button", { name: /^Open turn 30/ }).click();
  await expect(app.field("Prompt tokens")).toHaveValue("54,528");
});

test("a conversation holds the controls that it needs: the model, the machines and the settings", async ({ app, page }) => {
  await app.open("?view=plan&chips=h200,dgx-spark");
  await app.search("Model", "gpt-oss-120b");
  await app.search("Add a machine", "strix halo");
  await app.button("Remove: H200 SXM").dblclick();
  await expect(page.locator(".row .name")).toHaveText(["DGX Spark", "Ryzen AI Max+ 395"]);
  await app.type("Starting tokens", "200k");
  await expect(page.locator(".warnings")).toContainText("gpt-oss-120b was built for a context");
});
