import { CHIPS, expect, test } from "./page.js";

test("opens on an answer, with nothing folded showing", async ({ app, page }) => {
  await app.open();
  await expect(app.verdict).toContainText("H100 SXM is quickest");
  await expect(app.bars).toHaveCount(7);
  await expect(app.bars.last()).toBeInViewport({ ratio: 1 });
  await expect(app.bar("RTX 5090")).toContainText("Too small by 8.75 GiB");
  await expect(page.locator("#try :is(select, input[type=text])")).toHaveCount(3);
  await expect(page).toHaveTitle(/Llama 3.3 70B at 4-bit/);
});

test("sliders, fields, model, precision and presets move the bars", async ({ app, page }) => {
  await app.open();
  const slider = page.getByRole("slider", { name: "Prompt tokens" });
  const changes = [
    [() => slider.press("ArrowRight"), "prompt", "4608"],
    [() => page.getByRole("slider", { name: "Answer tokens" }).fill("80"), "answer", "1024"],
    [() => app.type("Prompt tokens", "1,5k"), "prompt", "1536"],
    [() => app.select("Model").selectOption("qwen3-32b"), "model", "qwen3-32b"],
    [() => app.pick("8-bit"), "precision", "8"],
    [() => app.button("Coding agent", page.locator("#try")).click(), "prompt", "32768"],
  ];
  for (const [act, key, value] of changes) {
    const before = await app.bar("M3 Ultra").textContent();
    await act();
    await expect(app.bar("M3 Ultra")).not.toHaveText(before);
    await app.expectKey(key, value);
  }
  await expect(slider).toHaveAttribute("aria-valuetext", "32,768 tokens");
  await expect(page.locator("#announcement")).toHaveText(await app.verdict.textContent());
});

test("a bad number is named and the scenario is kept", async ({ app, page }) => {
  await app.open();
  const before = await app.bars.allTextContents();
  await app.type("Prompt tokens", "lots");
  await expect(page.getByText("“lots” is not a whole number")).toBeVisible();
  expect(await app.bars.allTextContents()).toEqual(before);
  await app.pick("8-bit");
  await app.expectKey("precision", "8");
  await expect(page.getByText("“lots” is not a whole number")).toBeVisible();
  await app.button("Reset").click();
  await expect(app.field("Prompt tokens")).toHaveValue("4,096");
  await expect(page.getByText("“lots”")).toHaveCount(0);
});

test("a chip's detail shows its memory, working, users and runs", async ({ app, page }) => {
  await app.open("?model=qwen3-30b-a3b&precision=q8_0");
  await expect(app.bar("DGX Spark")).toContainText("from 3 measured runs");
  await app.button("DGX Spark", app.bar("DGX Spark")).click();
  await expect(app.detail.getByRole("heading", { name: "DGX Spark" })).toBeInViewport();
  for (const words of ["GPU limit", "longest context", "273 GB/s ÷", "no room for more KV caches"]) {
    await expect(app.detail).toContainText(words);
  }
  await app.show(app.detail.getByText("How sure it is"));
  await app.unfold("The 6 measured runs");
  await expect(app.detail.getByRole("row", { name: /61\.06.*llama\.cpp b7941.*2026-02.*Gerganov/ })).toBeVisible();
  await app.button("Close").click();
  await expect(app.detail).toHaveCount(0);
  await expect(page.locator(".results :focus")).toHaveText("DGX Spark");
});

test("chips are added, resized, linked and removed", async ({ app, page }) => {
  await app.open("?chips=m4-pro-20c,h100-sxm");
  await app.unfold("Add or remove chips");
  await app.select("Add a chip").selectOption("rtx-4090");
  await app.select("Memory", page.getByRole("group", { name: "M4 Pro" })).selectOption("48");
  await app.type("Linked", "2", page.getByRole("group", { name: "RTX 4090" }));
  await app.button("Remove H100 SXM").click();
  await app.expectKey("chips", "m4-pro-20c:48,2x-rtx-4090");
  await expect(app.select("Add a chip")).toHaveValue("");
  await expect(app.bar("M4 Pro")).toContainText("raise the GPU limit");
});

test("a bubble selects its chip everywhere, and the table sorts", async ({ app, page }) => {
  await app.open();
  const chips = page.locator("#chips");
  await chips.locator("circle").last().click({ force: true });
  await app.expectKey("chip", "h100-sxm");
  await expect(page.locator(".results .selected")).toContainText("H100 SXM");
  await expect(chips.locator("tr.selected")).toContainText("H100 SXM");
  await app.button("FLOPs per byte", chips).click();
  await expect(chips.locator("tbody tr").first()).toContainText(/DGX Spark.*≈ 125 TFLOPS/);
  await app.pick("Whole catalog");
  await expect(chips.locator("tbody tr")).toHaveCount(CHIPS);
});

test("text stays inside the boxes of fixed size that it gets on a wide page", async ({ app, page }) => {
  await page.setViewportSize({ width: 1000, height: 800 });
  const links = [
    "",
    "?model=qwen3-30b-a3b&precision=q8_0&users=4&draft=2&offload=64&prompt=100k",
    "?chips=8x-h200,4096x-groq-lpu,2x-rtx-pro-6000,rtx-5090&engine=tensorrt-llm&users=64&prompt=20k",
    "?chips=2x-ryzen-ai-max-395,3x-ryzen-ai-max-395&users=16&answer=16",
    "?model=qwen3.5-4b&prompt=256k",
  ];
  for (const link of links) {
    await app.open(link);
    await expect(app.notices).toBeEmpty();
    await expect(page.locator(".results .bar.brief").first()).toHaveCSS("contain", /size/);
    // A caption's box is contained, so its row does not see what spills out of it.
    const boxes = page.locator(".results .brief, .results .brief .caption > span");
    const spills = await boxes.evaluateAll((all) => all.map((it) => it.scrollHeight > it.clientHeight + 1));
    expect(new Set(spills), link).toEqual(new Set([false]));
  }
});

test("Copy link, reload, Back, Forward and Reset restore the state", async ({ app, page, context }) => {
  await context.grantPermissions(["clipboard-read", "clipboard-write"]);
  await app.open();
  const start = await app.bars.allTextContents();
  await app.type("Prompt tokens", "32k");
  const link = await app.copy("Copy link");
  expect(link).toBe(`${app.url}?model=llama-3.3-70b&precision=4&prompt=32768&answer=512`);
  await expect(page).toHaveURL(link);
  const changed = await app.bars.allTextContents();
  for (const [go, bars] of [["reload", changed], ["goBack", start], ["goForward", changed]]) {
    await page[go]();
    await expect(app.bars).toHaveText(bars);
  }
  await app.button("Reset").click();
  await expect(app.bars).toHaveText(start);
});

test("a click lands even if the typing that it ends adds a warning above it", async ({ app, page }) => {
  await app.open();
  await app.field("Prompt tokens").fill("200k");
  await page.locator("summary", { hasText: "More settings" }).click({ delay: 50 });
  await expect(page.locator(".warnings")).toContainText("exceed");
  await expect(app.field("Users at once")).toBeVisible();
  await app.expectKey("prompt", "204800");
});

test("a click that ends typing does what its button said when it was pressed", async ({ app, page }) => {
  await app.open("?offload=64&draft=4");
  await app.unfold("More settings");
  await app.field("Users at once").fill("8");
  await page.getByRole("button", { name: /^Remove: 4 drafts/ }).click();
  await expect(page.locator(".tags button")).toHaveText([/8 users/, /64 GB/]);
});

test("Back at once undoes a change, drops unread text, and returns to where an example was", async ({ app, page }) => {
  await app.open();
  const example = await app.show(page.getByRole("link", { name: "a long prompt", exact: true }));
  await example.click();
  expect(await page.evaluate(() => location.search)).toContain("deepseek-v3");
  await expect(app.verdict).toBeInViewport();
  await page.goBack();
  await expect(app.select("Model")).toHaveValue("llama-3.3-70b");
  await expect(example).toBeInViewport();
  await app.field("Answer tokens").fill("777");
  await page.goForward();
  await expect(app.field("Answer tokens")).not.toHaveValue("777");
});

test("Back straight after a drag with the mouse undoes it", async ({ app, page }) => {
  await app.open();
  const { x, y, width, height } = await page.getByRole("slider", { name: "Prompt tokens" }).boundingBox();
  await page.evaluate(() => addEventListener("click", () => (window.atRelease = location.search)));
  await page.mouse.move(x + width / 2, y + height / 2);
  await page.mouse.down();
  await page.mouse.move(x + width, y + height / 2, { steps: 3 });
  await page.mouse.up();
  expect(await page.evaluate(() => window.atRelease)).toContain("prompt=1048576");
  await page.goBack();
  await expect(app.field("Prompt tokens")).toHaveValue("4,096");
});

test("the end of start-up leaves someone who is typing alone", async ({ app, page }) => {
  let release;
  const held = new Promise((resolve) => (release = resolve));
  await page.route("**/split_later.wasm", (route) => held.then(() => route.continue()));
  await page.goto(`${app.url}#how`);
  await app.field("Prompt tokens").click();
  release();
  await app.ready();
  await expect(app.field("Prompt tokens")).toBeFocused();
});

test("in a drag past the context, the verdict says so at once and the warning waits for the release", async ({ app, page }) => {
  await app.open();
  const said = await page.evaluate(async () => {
    const [slider, said] = [document.querySelector("input[type=range]"), []];
    slider.value = 140;
    for (const event of ["input", "change"]) {
      slider.dispatchEvent(new Event(event, { bubbles: true }));
      for (let tick = 0; tick < 50; tick++) await Promise.resolve();
      said.push([".results .answer", ".warnings"].map((it) => document.querySelector(it).textContent.includes("exceed")));
    }
    return said;
  });
  expect(said).toEqual([[true, false], [true, true]]);
});

test("Back works from the moment that the first bars show", async ({ app, page }) => {
  await app.open();
  await app.type("Prompt tokens", "32k");
  await app.expectKey("prompt", "32768");
  // Slow timers stand in for a busy machine, and widen any gap in the start-up.
  await page.addInitScript(() => {
    const start = window.setTimeout;
    window.setTimeout = (act, delay) => start(act, delay || 100);
    const watch = new MutationObserver(() => document.querySelector(".bars li") && (watch.disconnect(), history.back()));
    watch.observe(document, { childList: true, subtree: true });
  });
  await page.reload();
  await app.ready();
  await expect(app.field("Prompt tokens")).toHaveValue("4,096");
  await app.expectKey("prompt", "4096");
});

test("without a clipboard, the link is offered for copying by hand", async ({ app, page }) => {
  await page.addInitScript(() => Object.defineProperty(navigator, "clipboard", { value: undefined }));
  await app.open();
  await app.button("Copy link").click();
  await expect(page.locator("textarea[readonly]:focus")).toHaveValue(/prompt=4096/);
});

test("a bad link falls back value by value", async ({ app }) => {
  await app.open("?model=<b>x</b>&prompt=-1&answer=2K&utm_source=a");
  await expect(app.notices.locator("p")).toHaveText([/model.*“<b>x<\/b>”/, /prompt.*“-1”/]);
  await expect(app.field("Answer tokens")).toHaveValue("2,048");
  await app.button("Dismiss").click();
  await expect(app.notices).toBeEmpty();
});

test("on a phone the bars stay in view with the sliders", async ({ app, page }) => {
  await page.setViewportSize({ width: 375, height: 667 });
  await app.open();
  await app.bars.first().evaluate((bar) => bar.scrollIntoView());
  const slider = page.getByRole("slider", { name: "Prompt tokens" });
  await expect(slider).toBeInViewport({ ratio: 1 });
  const [last, sliders] = [await app.bars.last().boundingBox(), await page.locator(".lengths").boundingBox()];
  expect(last.y + last.height).toBeLessThanOrEqual(sliders.y);
});

test("on a phone a row's first line opens its detail, whatever is offered under it", async ({ app, page }) => {
  await page.setViewportSize({ width: 375, height: 800 });
  await app.open();
  const targets = await app.bar("RTX 5090").evaluate((row) => {
    const { left, right, top, bottom } = row.querySelector(".figure").getBoundingClientRect();
    const across = [40, 100, 160, left + 5, (left + right) / 2, right - 5];
    return across.map((x) => document.elementFromPoint(x, top * 0.2 + bottom * 0.8).textContent);
  });
  expect(new Set(targets)).toEqual(new Set(["RTX 5090"]));
});

test("on a phone the sliders hold still as notes come and go", async ({ app, page }) => {
  await page.setViewportSize({ width: 375, height: 760 });
  await app.open("?chips=m3-ultra-80c,h100-sxm");
  const slider = page.getByRole("slider", { name: "Prompt tokens" });
  const before = await slider.boundingBox();
  await slider.press("End");
  await expect(page.locator(".warnings p")).toHaveCount(2);
  expect(await slider.boundingBox()).toEqual(before);
});

test.describe("when WebAssembly fails to load", () => {
  test.use({ expectedErrors: /Failed to load resource/ });

  test("the page says so, and the guide still reads", async ({ app, page }) => {
    await page.route("**/*.wasm", (route) => route.abort());
    await page.goto(app.url);
    await expect(page.getByRole("alert")).toContainText("could not load");
    await expect(page.locator("#how")).toContainText("Choosing a Mac");
  });
});
