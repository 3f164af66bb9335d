import AxeBuilder from "@axe-core/playwright";
import { launchOptions } from "./browser.js";
import { Tokenpace, benchmark, expect, test } from "./page.js";

const BUSY = "?model=qwen3-30b-a3b&precision=q8_0&chip=dgx-spark&draft=2&offload=32&cached=1000&kv=bad";
const MACHINE = "view=machine&machine=rtx-3090&open=qwen3-8b&pins=qwen3-8b:q8_0,kimi-k3:4";
const VIEWS = ["view=try", MACHINE, "plan=conversation", "plan=crossover", "plan=needs&why=2x-rtx-3090&budget=4000&order=fastest", "view=how", "view=accuracy"];

/** Opens a view with all that it can show, and calls `check` on each state that hides another. */
async function explore(app, view, check) {
  await app.open(`${BUSY}&${view}`);
  await expect(app.answer).toBeVisible();
  if (view === "view=accuracy") await app.list("Source").selectOption("mlx-lm");
  if (view === MACHINE) {
    await app.button("Rule, filters and figures").click();
    await app.button("Detect").click();
  }
  if (view === "view=try") {
    await app.button("Watch it").click();
    await app.button("Pause").click();
    await app.unfold("Bring your own");
    await app.addChip("Garage");
    await app.button("Edit Garage (96 GB)").click();
    const offloaded = benchmark("llama-bench.txt").replaceAll(" 99 ", " 10 ");
    const brought = [benchmark("ollama.txt"), '{"tokenpace": "saved items", "entries": [1]}', "nonsense", offloaded];
    for (const [index, part] of ["Memory", "Where the time goes", "Serving many users", "How sure it is"].entries()) {
      await app.button(part).click();
      await app.bring(brought[index]);
      await app.unfoldAll();
      await check(["#detail", ".bring"]);
    }
    await app.button("More settings").click();
    await app.list("Model").fill("qwen");
    await check([".settings"]);
    await app.list("Model").press("Escape");
    await app.page.locator(".more-settings select").first().press("Escape");
  }
  await app.unfoldAll();
  await app.page.evaluate(() => scrollTo(0, 0));
  await app.openShareMenu();
  await check(["html"]);
}

for (const [colorScheme, width] of [["light", 1280], ["dark", 375]]) {
  for (const view of VIEWS) {
    test(`axe finds nothing in ${view}: ${colorScheme}, ${width} px`, async ({ app, page }) => {
      await page.emulateMedia({ colorScheme });
      await page.setViewportSize({ width, height: 800 });
      await explore(app, view, async (parts) => {
        const { violations } = await parts.reduce((axe, part) => axe.include(part), new AxeBuilder({ page })).analyze();
        expect(violations.map((it) => `${it.id}: ${it.nodes[0].html}`)).toEqual([]);
      });
    });
  }
}

/** Runs in the page. */
function measure() {
  const shown = (selector) => [...document.querySelectorAll(selector)].filter((it) => it.checkVisibility());
  const describe = (all) => all.map((it) => it.outerHTML.slice(0, 120));
  // A tap anywhere on its label works a checkbox or a file picker.
  const box = (it) => (it.matches("[type=checkbox], [type=file]") ? it.closest("label") : it).getBoundingClientRect();
  const side = (it) => Math.min(box(it).width, box(it).height);
  return {
    width: document.documentElement.scrollWidth,
    smallTargets: describe(shown("button, input, select, summary, textarea, nav a, [role=option]").filter((it) => side(it) < 43.5)),
    smallText: describe(shown("main *").filter((it) => parseFloat(getComputedStyle(it).fontSize) < 12)),
    clipped: describe(shown(".scroller, .tag, .model input, .shortcuts").filter((it) => it.scrollWidth > it.clientWidth + 1)),
  };
}

const NOTHING_WRONG = { smallTargets: [], smallText: [], clipped: [] };

// 640 px is a 1280 px window at 200% zoom.
for (const [width, view] of [...VIEWS.map((view) => [320, view]), [640, "view=try"]]) {
  test(`${view} at ${width} px has no sideways scroll, and nothing clipped or too small`, async ({ app, page }) => {
    await page.setViewportSize({ width, height: 640 });
    await explore(app, view, async () => expect(await page.evaluate(measure)).toEqual({ width, ...NOTHING_WRONG }));
  });
}

test("the longest model's name and its size are whole at 320 px", async ({ app, page }) => {
  await page.setViewportSize({ width: 320, height: 640 });
  await app.open("?model=nemotron-3-nano-30b-a3b");
  await expect(page.locator(".model .hint")).toHaveText(/B MoE · [\d.]+ GiB/);
  expect(await page.evaluate(measure)).toEqual({ width: 320, ...NOTHING_WRONG });
});

test("a laptop with a mouse and a touch screen has full-size targets, and opens on all seven rows", async ({ playwright, site }) => {
  // Chromium's pointer types are bits: 2 is coarse, and 4 is fine.
  const pointers = "--blink-settings=primaryPointerType=4,availablePointerTypes=6";
  const browser = await playwright.chromium.launch({ ...launchOptions, args: [...launchOptions.args, pointers] });
  const page = await browser.newPage({ viewport: { width: 1280, height: 800 }, serviceWorkers: "block" });
  const app = new Tokenpace(page, site.url);
  await app.open();
  expect(await page.evaluate(() => matchMedia("(pointer: fine) and (any-pointer: coarse)").matches)).toBe(true);
  await expect(app.rows.last()).toBeInViewport({ ratio: 1 });
  await explore(app, "view=try", async () => expect(await page.evaluate(measure)).toMatchObject(NOTHING_WRONG));
  await browser.close();
});

test("the keyboard alone chooses a model, races, opens a row and removes it", async ({ app, page }) => {
  await app.open();
  const tabTo = async (locator) => {
    for (let presses = 0; presses < 30 && !(await locator.evaluate((it) => it.matches(":focus"))); presses++) await page.keyboard.press("Tab");
    await expect(locator).toBeFocused();
    await expect(locator).toHaveCSS("outline-style", "solid");
  };
  await tabTo(app.list("Model"));
  await page.keyboard.type("phi\n");
  await app.expectKey("model", "phi-4");
  for (const name of ["Watch it", "Pause", "Close", "M3 Ultra 80-core", "Memory", "Remove machine"]) {
    await tabTo(app.button(name));
    await page.keyboard.press("Enter");
  }
  await expect(app.rows).toHaveCount(6);
  await expect(page.locator(".rows")).toBeFocused();
});
