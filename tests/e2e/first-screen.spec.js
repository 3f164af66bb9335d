import { expect, test } from "./page.js";

/** Opens the written first screen, and gives the function that lets the app take its place. */
async function openWithoutTheApp(app, link = "") {
  const release = await app.holdWasm();
  await app.page.goto(app.url + link, { waitUntil: "domcontentloaded" });
  return release;
}

/** The text or value of each thing on the first screen, and where it is. */
function picture(page) {
  const things = page.locator(":is(header, #try) :is(a, button, input, h1, .answer, .hint, .name, rect)");
  return things.evaluateAll((all) =>
    all.map((it) => {
      const { x, y, width, height } = it.getBoundingClientRect();
      return [it.textContent.trim(), it.type === "radio" ? it.checked : it.value, ...[x, y, width, height].map(Math.round)].join(" ");
    }),
  );
}

for (const width of [1280, 375]) {
  test(`the written first screen is the app's, to the pixel, at ${width} px`, async ({ app, page }) => {
    await page.setViewportSize({ width, height: 800 });
    const release = await openWithoutTheApp(app);
    await page.route(/(split|chunk)_.*wasm$/, () => {});
    await expect(app.rows).toHaveCount(7);
    await expect(app.answer).toBeVisible();
    const written = await picture(page);
    release();
    await page.locator("#placeholder").waitFor({ state: "detached" });
    await app.frames();
    expect(await picture(page)).toEqual(written);
  });
}

for (const link of ["?model=qwen3-8b", "?view=machine", "#buy", "?model=llama-3.3-70b&precision=4&prompt=4096&answer=512#own-chip=x"]) {
  test(`${link} never shows the default's figures first`, async ({ app, page }) => {
    await page.addInitScript(() => {
      const look = () => {
        window.hasFlashed ||= document.querySelector("#placeholder #try")?.checkVisibility() ?? false;
        requestAnimationFrame(look);
      };
      look();
    });
    const release = await openWithoutTheApp(app, link);
    await expect(page.locator("#loading")).toBeVisible();
    await app.frames();
    release();
    await app.ready();
    expect(await page.evaluate(() => window.hasFlashed)).toBe(false);
  });
}

test("input before the wasm hides the old figures, and is done again in order", async ({ app, page }) => {
  const release = await openWithoutTheApp(app);
  await app.button("Documents").click();
  await expect(app.answer).toBeHidden();
  await app.pick("8-bit");
  await page.getByRole("slider", { name: "Size slider" }).press("Home");
  await app.type("Answer tokens", "2k");
  await app.row("DGX Spark").click();
  await app.row("DGX Spark").click();
  release();
  await app.ready();
  for (const [key, value] of Object.entries({ precision: "8", answer: "2048", chip: "dgx-spark" })) await app.expectKey(key, value);
  await expect(app.list("Model")).not.toHaveValue("Llama 3.3 70B");
  await expect(app.field("Prompt tokens")).toHaveValue(/^32,/);
  await expect(app.row("DGX Spark")).toBeFocused();
  await expect(app.answer).toBeVisible();
});

test("the app waits for a figure that is half typed", async ({ app, page }) => {
  const release = await openWithoutTheApp(app);
  await app.field("Prompt tokens").selectText();
  await page.keyboard.type("12");
  const arrived = page.waitForEvent("requestfinished", (request) => request.url().endsWith("first_bg.wasm"));
  release();
  await arrived;
  await page.keyboard.type("345", { delay: 200 });
  await page.keyboard.press("Enter");
  await app.expectKey("prompt", "12345");
  await expect(app.field("Prompt tokens")).toBeFocused();
});

test("a field that is only selected does not hold the app up, and keeps its selection", async ({ app, page }) => {
  const release = await openWithoutTheApp(app, "?utm_source=forum");
  await app.button("Documents").click();
  await app.field("Answer tokens").selectText();
  release();
  await app.ready();
  await page.keyboard.type("64");
  await page.keyboard.press("Enter");
  await app.expectKey("answer", "64");
  await expect(app.field("Prompt tokens")).toHaveValue(/^32,/);
});

test("the app waits for the end of a drag, and keeps the place on the page", async ({ app, page }) => {
  await page.setViewportSize({ width: 375, height: 500 });
  const release = await openWithoutTheApp(app);
  await page.evaluate(() => scrollTo(0, 100));
  const { x, y, width, height } = await app.promptSlider.boundingBox();
  await page.mouse.move(x + width / 2, y + height / 2);
  await page.mouse.down();
  release();
  await page.waitForTimeout(1000);
  await page.mouse.move(x + width, y + height / 2, { steps: 3 });
  await page.mouse.up();
  await app.expectKey("prompt", "1048576");
  await app.ready();
  expect((await app.promptSlider.boundingBox()).y).toBe(y);
});

test.describe("with scripts off", () => {
  test.use({ javaScriptEnabled: false });

  test("the first screen and the guide read, and the page says that they are fixed", async ({ app, page }) => {
    await page.goto(app.url);
    await expect(app.answer).toContainText("of seven can run it");
    await expect(page.locator(".row .track").first()).toBeVisible();
    await expect(page.locator("noscript .notice")).toBeVisible();
    await expect(page.getByRole("heading", { name: "Choosing a Mac" })).toBeVisible();
  });
});
