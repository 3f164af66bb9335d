import { expect, test } from "./page.js";

const OWNED = "?view=machine&machine=rtx-3090&offload=64";

/** Makes the browser give this name for its graphics chip. */
const drawWith = (page, renderer) =>
  page.addInitScript((name) => {
    window.asked = 0;
    const context = Object.create(WebGLRenderingContext.prototype, {
      getExtension: { value: () => ({}) },
      getParameter: { value: () => (window.asked++, name) },
    });
    HTMLCanvasElement.prototype.getContext = () => context;
  }, renderer);

const rowsOf = (page, group) => page.getByRole("list", { name: group, exact: true }).locator("> .row > button");

for (const [device, viewport] of [["a desktop", { width: 1280, height: 800 }], ["a phone", { width: 375, height: 667 }]]) {
  test(`an owner on ${device} names a machine, and gets a command and the same figures in Try it`, async ({ app, page }) => {
    await page.setViewportSize(viewport);
    await app.open();
    await app.visit("My machine");
    await expect(page.locator(".example")).toContainText("this is an example");

    await app.search("Your machine", "3090");
    await app.list("System RAM").selectOption({ label: "64 GB" });
    await app.button("Coding agent").click();
    await app.expectKey("machine", "rtx-3090");
    await expect(page.locator(".example")).toHaveCount(0);
    await expect(app.answer).toContainText(/Start with .* A typical turn takes/);
    await expect(page.locator(".task")).toContainText(/Cold start.*27 turns/);

    const pick = rowsOf(page, "Runs well").first();
    await expect(app.answer).toContainText(await pick.locator(".name").textContent());
    const figures = await pick.locator(":is(.first-word, .rate) b").allTextContents();
    await app.button("Set it up").click();
    await expect(page.locator(".command code").first()).toBeInViewport();
    const command = await app.command.textContent();
    expect(command).toMatch(/^llama-server -hf \S+ /);

    await app.button("Open in Try it").click();
    await expect(app.rows).toHaveCount(1);
    await expect(app.rows.locator(":is(.first-word, .rate) b")).toHaveText(figures);
    await expect(app.command).toHaveText(command);
    await page.goBack();
    await app.button("What would an upgrade give me?").click();
    await expect(app.row("Keep your")).toContainText("$0");
  });
}

test("a row's engine and format set its command, and pins are compared as bars and in a race", async ({ app, page }) => {
  await app.open(`${OWNED}&open=qwen3-8b`);
  const formats = page.getByRole("list", { name: "Formats" });
  await expect(app.button("Q4_K_M", formats)).toContainText(/GiB[^]*Context[^]*% *same/);
  await app.button("Q4_K_M", formats).click();
  await expect(app.command).toContainText(":Q4_K_M");
  await app.button("Pin to compare").click();
  await app.button("Q8_0", formats).click();
  await app.button("Pin to compare").click();
  await app.expectKey("pins", "qwen3-8b:q4_k_m,qwen3-8b:q8_0");
  await expect(page.locator(".pinned .bars li")).toContainText([/Q4_K_M/, /Q8_0/]);
  await app.pick("Ollama");
  await app.expectKey("open", "qwen3-8b:q8_0:ollama");
  await page.reload();
  await expect(app.command).toContainText(/FROM \S+q8_0/);

  await app.button("Watch it").click();
  for (const format of ["Q4_K_M", "Q8_0"]) await expect(page.locator(".race")).toContainText(`Qwen3 8B at ${format}`);
  await app.button("Unpin: Qwen3 8B at Q8_0").click();
  await app.expectKey("pins", "qwen3-8b:q4_k_m");
});

test("the rule and the filters move the pick, and no pick says so", async ({ app, page }) => {
  await app.open(OWNED);
  const usual = await app.answer.locator("b").first().textContent();
  await app.button("Rule, filters and figures").click();
  await app.type("Slowest tokens/s", "120");
  await expect(page.locator(".alternatives")).toContainText("at least 120 tokens/s");
  await expect(app.answer).not.toContainText(usual);
  await app.type("Slowest tokens/s", "5000");
  await expect(app.answer).toContainText(/No model writes .* The nearest is/);
  await expect(rowsOf(page, "Runs well")).toHaveCount(0);
  await app.list("Made for").selectOption("vision");
  await app.expectKey("use", "vision");
  await expect(app.tags).toHaveText(/made for vision/);
});

test("Detect asks only when pressed, sends nothing, and leaves the memory to the user", async ({ app, page }) => {
  await drawWith(page, "ANGLE (Apple, ANGLE Metal Renderer: Apple M4 Pro, Unspecified Version)");
  await app.open("?view=machine");
  await expect(app.answer).toBeVisible();
  expect(await page.evaluate(() => window.asked)).toBe(0);
  const requests = [];
  page.on("request", (request) => requests.push(request.url()));
  await app.button("Detect").click();
  await expect(page.locator(".detected")).toContainText("Which is yours?");
  await app.expectKey("example", "yes");
  await page.locator(".detected button", { hasText: /20-core.*48 GB/ }).click();
  await app.expectKey("machine", "m4-pro-20c:48");
  // The browser asks for the icon again whenever the address changes.
  expect(requests.filter((url) => url !== `${app.url}icon.svg`)).toEqual([]);
});

test("Detect makes no guess from a masked name", async ({ app, page }) => {
  await drawWith(page, "Apple M1, or similar");
  await app.open("?view=machine");
  await app.button("Detect").click();
  await expect(page.locator(".detected")).toContainText("hides which graphics chip");
  await expect(page.locator(".detected button")).toHaveCount(0);
});

test("the machine is remembered until it is forgotten, whatever links are opened", async ({ app, page }) => {
  await app.open("?view=machine");
  await app.search("Your machine", "3090");
  await app.search("Another card", "3060 12gb");
  await app.expectKey("machine", "rtx-3090 rtx-3060");
  await app.open("?view=machine&machine=dgx-spark");
  await expect(app.list("Your machine")).toHaveValue("DGX Spark");
  await app.open("?view=machine");
  await expect(app.list("Your machine")).toHaveValue(/3090.*3060/);
  await app.expectKey("offload", "32");
  await app.button("Rule, filters and figures").click();
  await app.button("Forget my machine").click();
  await app.open("?view=machine");
  await expect(page.locator(".example")).toBeVisible();
});

test("a machine that the first release of this view stored still opens", async ({ app, page }) => {
  await app.open();
  const stored = '"?model=llama-3.3-70b&precision=4&prompt=4096&answer=512&offload=64&ram-speed=51.2&machine=2x-rtx-3090"';
  await page.evaluate((value) => localStorage.setItem("tokenpace-machine", value), stored);
  await app.visit("My machine");
  await app.expectKey("machine", "2x-rtx-3090");
  await app.expectKey("ram-speed", "51.2");
});

test("an unknown machine is named, and the rest of the link is kept", async ({ app, page }) => {
  await app.open("?view=machine&machine=rtx-9999&prompt=32k");
  await expect(app.notices).toContainText("“rtx-9999”");
  await expect(app.field("Prompt tokens")).toHaveValue("32,768");
  await expect(page.locator(".example")).toBeVisible();
});

test("a beginner on Windows goes from the pick to a recipe, an agent and a checked speed", async ({ app, page }) => {
  await page.addInitScript(() => Object.defineProperty(navigator, "userAgent", { value: "Mozilla/5.0 (Windows NT 10.0; Win64; x64)" }));
  await app.open("?view=machine&work=agent");
  await app.search("Your machine", "3090");
  await app.expectKey("os", "windows");
  await page.getByRole("button", { name: /^Without thinking/ }).click();
  await expect(app.command).toContainText("--reasoning off");
  await expect(page.locator(".command")).toContainText("install.ps1");
  await app.unfold("Connect your agent");
  await expect(page.locator(".command")).toContainText("$env:ANTHROPIC_BASE_URL");
  await app.unfold("Or use LM Studio");
  await expect(page.locator(".command")).toContainText("Context Length");
  await app.unfold("Check my speed");
  await app.paste("What it printed, or just your speed", "7 tokens/s");
  await app.button("Check").click();
  await expect(page.locator(".command")).toContainText(/That is slow.*Windows moves/);
  await app.button("Linux").click();
  await expect(page.locator(".command")).toContainText("install.sh");
  await app.open("?view=machine");
  await app.expectKey("os", null);
});
