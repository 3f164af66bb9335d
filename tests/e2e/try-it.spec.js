import { CHIPS, expect, test } from "./page.js";

test("a bad number is named and the scenario is kept, until something else changes", async ({ app, page }) => {
  await app.open();
  const before = await app.rows.allTextContents();
  await app.type("Prompt tokens", "lots");
  await expect(page.getByText("“lots” is not a whole number")).toBeVisible();
  expect(await app.rows.allTextContents()).toEqual(before);
  await app.pick("8-bit");
  await expect(app.field("Prompt tokens")).toHaveValue("4,096");
  await expect(page.getByText("“lots”")).toHaveCount(0);
});

test("a bad link falls back value by value, and its notices go with the next change", async ({ app }) => {
  await app.open("?model=<b>x</b>&prompt=-1&answer=2K&utm_source=a");
  await expect(app.notices.locator("p")).toHaveText([/model.*“<b>x<\/b>”/, /prompt.*“-1”/]);
  await expect(app.field("Answer tokens")).toHaveValue("2,048");
  await app.promptSlider.press("ArrowRight");
  await expect(app.notices).toBeEmpty();
});

test("a row opens in place on three cards, with the working one step deeper", async ({ app, page }) => {
  await app.open("?model=qwen3-30b-a3b&precision=q8_0");
  await expect(app.row("DGX Spark")).toContainText("from 3 runs");
  await app.button("DGX Spark").click();
  await expect(page.locator(".row.open")).toContainText("GB10 desktop");
  await expect(page.locator(".row.open .card")).toHaveText([/^Capacity.*Yes/, /^Compute.*TFLOPS/, /^Bandwidth.*273 GB\/s/]);
  const parts = { Memory: "download in Q8_0", "Where the time goes": "273 GB/s ÷", "Serving many users": "There is room for", "How sure it is": "80% range" };
  for (const [part, words] of Object.entries(parts)) {
    await expect(app.detail).not.toContainText(words);
    await app.button(part).click();
    await expect(app.detail).toContainText(words);
  }
  await app.unfold("The 6 measured runs");
  await expect(app.detail.getByRole("row", { name: /61\.06.*llama\.cpp b7941.*2026-02.*Gerganov/ })).toBeVisible();
  await app.button("DGX Spark").click();
  await expect(app.detail).toHaveCount(0);
});

test("a card's remedy gives the speed that it promised", async ({ app, page }) => {
  await app.open("?precision=8&chip=dgx-spark");
  const offer = page.locator(".card.bandwidth").getByRole("button", { name: /^4-bit/ });
  const promised = (await offer.textContent()).split(": ")[1];
  await offer.click();
  await expect(page.locator(".card.bandwidth .headline b")).toHaveText(promised);
});

test("a row stays under the pointer when the one above it closes", async ({ app }) => {
  await app.open("?chip=m4-pro-20c");
  await app.row("DGX Spark").evaluate((row) => row.scrollIntoView({ block: "center" }));
  const before = await app.row("DGX Spark").boundingBox();
  await app.row("DGX Spark").click();
  await app.frames();
  expect((await app.row("DGX Spark").boundingBox()).y).toBeCloseTo(before.y, -1);
});

test("a double tap takes away one machine, or one tag", async ({ app }) => {
  await app.open("?chips=h200,2x-h200,b200&chip=h200&users=4&kv=fp8");
  await app.button("Remove machine").dblclick();
  await app.expectKey("chips", "2x-h200,b200");
  await expect(app.detail).toHaveCount(0);
  await app.tags.first().dblclick();
  await expect(app.tags).toHaveText(["fp8 KV cache"]);
});

test("a search commits on Enter or a tap, and on no other key", async ({ app, page }) => {
  await app.open("?chips=h200");
  const search = app.list("Add a machine");
  await search.pressSequentially("rtx 50");
  await expect(page.getByRole("option")).toContainText([/5060 Ti/, /5080/, /5090/, /5070/]);
  for (const key of ["ArrowDown", "ArrowDown", "ArrowUp", "Escape", "Enter"]) await search.press(key);
  await search.pressSequentially("4090");
  await search.press("Tab");
  await expect(app.rows).toHaveCount(1);
  await search.fill("rtx 50");
  for (const key of ["ArrowDown", "ArrowDown", "Enter"]) await search.press(key);
  await search.fill("gx10");
  await page.getByRole("option", { name: /DGX Spark.*ASUS/ }).click();
  await app.expectKey("chips", "h200,rtx-5060,dgx-spark");
  await app.list("Model").fill("gpt-9");
  await expect(page.getByText("No such model is listed")).toBeVisible();
  await app.list("Model").blur();
  await expect(app.list("Model")).toHaveValue("Llama 3.3 70B");
});

test("a near match is said to be one, and is taken only once it is chosen", async ({ app, page }) => {
  await app.open("?chips=h200");
  const note = page.getByText("Which one do you mean?");
  await app.search("Model", "llama 3 8b");
  await expect(note).toBeVisible();
  await app.list("Model").blur();
  await expect(app.list("Model")).toHaveValue("Llama 3.3 70B");

  await app.search("Add a machine", "4070");
  await expect(note).toBeVisible();
  await expect(page.getByRole("option", { name: /RTX 4070 Laptop.*8 GB/ })).toHaveAttribute("aria-selected", "false");
  await expect(app.rows).toHaveCount(1);
  for (const key of ["ArrowDown", "Enter"]) await app.list("Add a machine").press(key);
  await app.search("Add a machine", "3090");
  await app.expectKey("chips", "h200,rtx-4070,rtx-3090");
  await expect(note).toHaveCount(0);
});

test("a link's unknown names are answered with the nearest of the whole catalog", async ({ app }) => {
  await app.open("?model=qwen-8b&chips=rtx-4070-ti-supr");
  await expect(app.notices.locator("p")).toHaveText([/did you mean qwen3-8b/, /did you mean rtx-4070-ti-super/]);
});

test("rows sort by their total, and then keep that order", async ({ app }) => {
  await app.open("?chips=m4-pro-20c,rtx-5090,h200");
  await app.button("Sort by total time").click();
  await app.search("Model", "qwen3 8b");
  await expect(app.rows).toHaveText([/H200/, /M4 Pro/, /RTX 5090/]);
});

test("a bubble opens its row without moving the chart, and the table sorts", async ({ app, page }) => {
  await app.open("#chips");
  const chips = page.locator("#chips");
  const before = await chips.boundingBox();
  await chips.locator("circle").last().click({ force: true });
  await app.expectKey("chip", "h100-sxm");
  await expect(page.locator(".row.open")).toContainText("H100 SXM");
  await app.frames();
  expect((await chips.boundingBox()).y).toBeCloseTo(before.y, -1);
  await app.unfold("Table and downloads", chips);
  await expect(chips.locator("tr.selected")).toContainText("H100 SXM");
  await app.button("FLOPs per byte", chips).click();
  await expect(chips.locator("tbody tr").first()).toContainText(/DGX Spark.*≈ 125 TFLOPS/);
  await app.pick("Whole catalog");
  await expect(chips.locator("tbody tr")).toHaveCount(CHIPS);
});

test("text that is off screen is as current as the rest", async ({ app, page }) => {
  const link = "?chip=h100-sxm&model=qwen3-32b";
  const everything = async () => (await app.unfoldAll(), page.locator("#try :is(.rows, .warnings, .after-rows, #chips)").allTextContents());
  await app.open(`${link}&prompt=1m`);
  const fresh = await everything();
  await page.setViewportSize({ width: 1280, height: 300 });
  await app.open(link);
  await app.unfoldAll();
  await app.promptSlider.press("End");
  expect(await everything()).toEqual(fresh);
});

test("a click lands even if the typing that it ends moves the button", async ({ app, page }) => {
  await app.open();
  await app.field("Prompt tokens").fill("200k");
  await page.locator("summary", { hasText: "Bring your own" }).click({ delay: 50 });
  await expect(page.locator(".warnings")).toContainText("exceed");
  await expect(app.button("Read")).toBeVisible();
  await app.expectKey("prompt", "204800");
});

test.describe("on a phone", () => {
  test.use({ viewport: { width: 375, height: 667 } });

  test("the sliders stay on screen with whichever row is being read", async ({ app }) => {
    await app.open();
    await expect(app.rows.first()).toBeInViewport({ ratio: 1 });
    await app.rows.last().evaluate((row) => row.scrollIntoView({ block: "end" }));
    await expect(app.promptSlider).toBeInViewport({ ratio: 1 });
    const [slider, firstRow] = [await app.promptSlider.boundingBox(), await app.rows.first().boundingBox()];
    expect(firstRow.y).toBeGreaterThan(slider.y + slider.height);
  });

  test("More settings leaves the verdict and a row in view", async ({ app, page }) => {
    await app.open();
    await app.button("More settings").click();
    await app.type("Users at once", "4");
    await expect(app.answer).toBeInViewport({ ratio: 1 });
    const [row, sheet] = [await app.rows.first().boundingBox(), await page.locator(".more-settings").boundingBox()];
    expect(row.y + row.height).toBeLessThanOrEqual(sheet.y);
    await app.button("Done").click();
    await expect(app.button("More settings")).toBeFocused();
  });
});
