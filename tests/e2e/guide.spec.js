import { expect, test } from "./page.js";

const pages = async (page) => (await page.pdf({ format: "A4" })).toString("latin1").match(/\/Type \/Page\b/g).length;

test("every figure is redrawn by its control, by keyboard, and its place is in the link", async ({ app, page }) => {
  await page.emulateMedia({ reducedMotion: "reduce" });
  await app.open("?view=how");
  const figures = await page.locator("#how figure").all();
  expect(figures).toHaveLength(12);
  for (const figure of figures) {
    const [slider, picture] = [figure.getByRole("slider"), figure.getByRole("img").last()];
    const before = await picture.innerHTML();
    if (await slider.count()) await slider.press("End");
    else await figure.locator("[aria-pressed=false]").first().press("Enter");
    await expect.poll(() => picture.innerHTML()).not.toBe(before);
  }
  await expect(page).toHaveURL(/figures=.*kv-cache:/);
});

test("the chosen chip is the same in each drawing of it", async ({ app, page }) => {
  await app.open("?view=how");
  await app.button("H100", page.locator("#reading")).click();
  for (const id of ["three-numbers", "reading", "flops-per-byte"]) await expect(page.locator(`#${id} figure`)).toContainText("989 TFLOPS");
});

test.describe("reading beside writing", () => {
  /** Whether the drawing changes in half a second. */
  const moves = async (page) => {
    const picture = page.locator("#reading svg:not(.track)").last();
    const before = await picture.innerHTML();
    await page.waitForTimeout(500);
    return (await picture.innerHTML()) !== before;
  };

  test("moves only on screen and until it is paused, and Step writes one token", async ({ app, page }) => {
    await page.setViewportSize({ width: 1280, height: 600 });
    await app.open("?view=how");
    expect(await moves(page)).toBe(false);
    const figure = page.locator("#reading figure");
    await figure.scrollIntoViewIfNeeded();
    await expect.poll(() => moves(page)).toBe(true);
    await app.button("Pause", figure).click();
    expect(await moves(page)).toBe(false);
    const newest = figure.locator("svg:not(.track)").last().locator(".on-lit");
    const before = await newest.textContent();
    await app.button("Step", figure).click();
    await expect(newest).not.toHaveText(before);
  });

  test("is still under reduced motion", async ({ app, page }) => {
    await page.emulateMedia({ reducedMotion: "reduce" });
    await app.open("#reading");
    await expect(app.button("Play", page.locator("#reading"))).toBeInViewport();
    expect(await moves(page)).toBe(false);
  });
});

test("with large text on a phone, the tabs stay apart and on the page", async ({ app, page }) => {
  await page.setViewportSize({ width: 375, height: 667 });
  await app.open("?view=how");
  await page.evaluate(() => (document.documentElement.style.fontSize = "150%"));
  const boxes = await page.locator("nav a").evaluateAll((tabs) => tabs.map((tab) => tab.getBoundingClientRect().toJSON()));
  for (const [index, box] of boxes.entries()) {
    expect(box.right).toBeLessThanOrEqual(375);
    if (boxes[index - 1]?.top === box.top) expect(box.left - boxes[index - 1].right).toBeGreaterThanOrEqual(8);
  }
});

test("the chips' CSV follows the order of their table", async ({ app, page }) => {
  await app.open("?catalog=yes");
  const chips = page.locator("#chips");
  await app.unfold("Table and downloads", chips);
  await app.button("Compute", chips).click();
  const names = await chips.locator("tbody th").allTextContents();
  const rows = String(await app.download("Download CSV")).trim().split("\n").slice(1);
  expect(rows.map((row) => row.split(",")[0])).toEqual(names);
});

test("a figure opens its case in Try it with the same speed, and Back returns to the figure", async ({ app, page }) => {
  await app.open("?view=how");
  const figure = page.locator("#kv-cache figure");
  await figure.getByRole("slider").press("End");
  const [speed] = (await figure.locator("li", { hasText: "Writing" }).locator("b").textContent()).split(" ");
  await figure.getByRole("link", { name: "Open in Try it" }).click();
  await expect(app.row("M3 Ultra")).toContainText(`Tokens/s${speed}`);
  await page.goBack();
  await expect(figure).toBeInViewport();
  await expect(figure.locator("li", { hasText: "Writing" })).toContainText(speed);
});

test("a section has its own address", async ({ app, page }) => {
  await app.open("?view=how");
  await page.locator(".contents").getByRole("link", { name: "KV cache" }).click();
  await expect(page).toHaveURL(/view=how#kv-cache$/);
  await page.goto("about:blank");
  await app.open("#speculation");
  await expect(page.locator("#speculation h2")).toBeInViewport();
  await expect(page).toHaveURL(/view=how#speculation$/);
});

test("the guide and its glossary work before the wasm arrives, and the reader keeps their place when it does", async ({ app, page }) => {
  const release = await app.holdWasm();
  await page.goto(`${app.url}?view=how`, { waitUntil: "commit" });
  await expect(page.getByRole("heading", { name: "Three numbers" })).toBeInViewport();
  await page.locator("#moe h2").evaluate((heading) => heading.scrollIntoView());
  await app.button("MoE").click();
  await expect(page.locator("#term-moe")).toBeFocused();
  await page.keyboard.press("Escape");
  release();
  await app.ready();
  await expect(page.locator("#how figure")).toHaveCount(12);
  await expect(page.locator("#moe h2")).toBeInViewport();
});

test("the glossary opens on a word in any view, by keyboard, and gives the focus back", async ({ app, page }) => {
  await app.open("?chip=dgx-spark");
  await app.button("Memory").click();
  const [word, glossary] = [app.detail.locator(".term").first(), page.locator("#glossary")];
  await word.press("Enter");
  await expect(glossary.locator(":focus")).toContainText(await word.textContent(), { ignoreCase: true });
  await expect(glossary.locator(":focus")).toBeInViewport();
  await page.keyboard.press("Tab");
  await expect(word).toBeFocused();
  await app.visit("My machine");
  await app.button("Glossary").click();
  await expect(glossary).toContainText("VRAM");
  await app.button("Close", glossary).click();
  await expect(glossary).toBeHidden();
});

test("the guide prints whole, and the cheat sheet on one page", async ({ app, page }) => {
  await page.addInitScript(() => (window.print = () => {}));
  await app.open("?view=how");
  expect(await pages(page)).toBeGreaterThan(5);
  await app.button("Print this sheet").click();
  expect(await pages(page)).toBe(1);
});

test("My machine leads to Bring your own, and Try it to the guide", async ({ app, page }) => {
  await app.open("?view=machine");
  await page.getByRole("link", { name: "bring your own" }).click();
  await expect(page.locator("#brought")).toBeInViewport();
  await page.getByRole("link", { name: "FLOPs per byte" }).click();
  await expect(page.locator("#flops-per-byte h2")).toBeInViewport();
});

test("Try it offers the machine that was named in My machine, and leads to What to buy", async ({ app, page }) => {
  await app.open("?machine=m4-pro-20c:24");
  await app.button("Add your M4 Pro 20-core, 24 GB").click();
  await expect(page.locator(".row.open")).toContainText("Doesn't fit");
  await app.button("what to buy for this request").click();
  await expect(app.answer).toContainText("The cheapest machine");
});
