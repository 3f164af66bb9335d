// The main journeys, which run in Firefox as well as Chromium.

import { RUNS, benchmark, expect, test } from "./page.js";

test("the page opens on a verdict and seven rows, all on the first screen", async ({ app, page }) => {
  await app.open();
  await expect(page.locator("h1")).toHaveText("Will it run, and how fast?");
  await expect(app.answer).toContainText("Six of seven can run it. The H100 SXM is fastest");
  await expect(app.rows).toHaveCount(7);
  await expect(app.rows.last()).toBeInViewport({ ratio: 1 });
  await expect(app.row("RTX 5090")).toContainText("Doesn't fit: 7.38 GiB short");
  await expect(page).toHaveTitle(/Llama 3.3 70B at 4-bit/);
});

test("sliders, fields, the model, the precision and the jobs move the rows", async ({ app, page }) => {
  await app.open();
  const changes = [
    [() => app.promptSlider.press("ArrowRight"), "prompt", "4608"],
    [() => page.getByRole("slider", { name: "Answer tokens" }).fill("80"), "answer", "1024"],
    [() => app.type("Prompt tokens", "1,5k"), "prompt", "1536"],
    [() => app.search("Model", "qwen3 32"), "model", "qwen3-32b"],
    [() => app.pick("8-bit"), "precision", "8"],
    [() => app.button("Coding agent").click(), "prompt", "53900"],
  ];
  for (const [act, key, value] of changes) {
    const before = await app.row("M3 Ultra").textContent();
    await act();
    await expect(app.row("M3 Ultra")).not.toHaveText(before);
    await app.expectKey(key, value);
  }
  await expect(app.promptSlider).toHaveAttribute("aria-valuetext", "53,900 tokens");
  await expect(page.locator("#try > .unseen[role=status]")).toHaveText(await app.answer.textContent());
});

test("a machine is found by its product's name, opened, resized, linked and removed", async ({ app }) => {
  await app.open("?chips=h100-sxm");
  await app.search("Add a machine", "macbook pro m4 pro 20");
  await app.expectKey("chips", "h100-sxm,m4-pro-20c:48");
  await app.button("M4 Pro 20-core").click();
  await expect(app.detail).toContainText(/sudo sysctl/);
  await app.list("Memory size").selectOption("64 GB");
  await app.type("How many", "2");
  await app.expectKey("chips", "h100-sxm,2x-m4-pro-20c");
  await app.button("Remove machine").click();
  await expect(app.rows).toHaveText([/H100/]);
});

test("a machine that is too small is made to fit in one tap", async ({ app }) => {
  await app.open();
  await app.button("2 cards").click();
  await expect(app.row("2 × RTX 5090")).toContainText(/First word.*Total/);
  await expect(app.answer).toContainText("All seven can run it");
});

test("the race runs to its end", async ({ app, page }) => {
  await app.open("?chips=h100-sxm,m5-ultra-80c");
  await app.button("Watch it").click();
  await app.pick("100×");
  await expect(page.locator(".lanes li")).toHaveText([/done in.*choose well\./, /done in.*choose well\./]);
  await app.button("Close").click();
  await expect(app.button("Watch it")).toBeFocused();
});

test("each view opens on its own answer and title, and Back and Forward move between them", async ({ app, page }) => {
  const views = [
    ["Try it", /can run it/, /will it run/],
    ["What to buy", /Buy .* It runs/, /^What should I buy/],
    ["How it works", /Three numbers decide it/, /^How it works/],
    ["Accuracy", /typically misses/, /^Accuracy/],
  ];
  const expectView = async ([name, answer, title]) => {
    await expect(app.answer).toContainText(answer);
    await expect(app.answer).toBeInViewport();
    await expect(page).toHaveTitle(title);
    await expect(page.locator("nav [aria-current=page]")).toHaveText(name);
    await expect(page.locator("h1")).toHaveCount(1);
  };
  await app.open();
  for (const view of views) {
    await app.visit(view[0]);
    await expectView(view);
  }
  await expect(page.locator("circle")).toHaveCount(RUNS);
  for (const view of views.slice(0, -1).reverse()) {
    await page.evaluate(() => history.back());
    await expectView(view);
  }
  await page.evaluate(() => history.forward());
  await expectView(views[1]);
});

test("a chip of one's own travels in the link", async ({ app, page }) => {
  await app.openOwn();
  await app.addChip("Garage");
  await expect(app.rows).toHaveCount(8);
  const rows = await app.rows.allTextContents();
  await page.evaluate(() => localStorage.clear());
  await page.reload();
  await expect(app.rows).toHaveText(rows);
});

test("a pasted benchmark corrects its chip, and can be deleted and brought back", async ({ app }) => {
  await app.openOwn("?answer=128");
  await app.bring(benchmark("llama-bench.txt"));
  await app.button("Use these runs").click();
  await expect(app.row("RTX 5080")).toContainText("Tokens/s100your 1 run");
  await app.button("Delete 2 runs of Llama 3.1 8B Q4_K_M on RTX 5080").click();
  await expect(app.row("RTX 5080")).toContainText("est.");
  await app.button("Undo").click();
  await expect(app.row("RTX 5080")).toContainText("Tokens/s100your 1 run");
});
