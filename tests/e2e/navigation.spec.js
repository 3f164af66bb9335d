import { expect, test } from "./page.js";

const OLD_LINKS = [
  ["?answer=64#plan", "#try.wide h1"],
  ["?plan=needs", "#buy h1"],
  ["?plan=needs#try", "#try h1"],
  ["#chips", "#chips h2"],
  ["#how", "#how h1"],
  ["#cheat-sheet", "#cheat-sheet h2"],
  ["#accuracy", "#accuracy h1"],
];

for (const [link, place] of OLD_LINKS) {
  test(`${link} lands on ${place}`, async ({ app, page }) => {
    await app.open(link);
    await expect(page.locator(place)).toBeInViewport();
  });
}

test("Back undoes each of several changes, however quickly they came", async ({ app, page }) => {
  await app.open();
  const links = await page.evaluate(() => {
    const [chat, agent] = document.querySelectorAll(".presets button");
    const slider = document.querySelector(".length input[type=range]");
    const slide = () => ((slider.value = 80), slider.dispatchEvent(new Event("input")));
    return [() => chat.click(), () => agent.click(), slide].map((act) => (act(), location.search));
  });
  expect(new Set(links).size).toBe(3);
  for (const prompt of ["53,900", "2,550", "4,096"]) {
    await page.goBack();
    await expect(app.field("Prompt tokens")).toHaveValue(prompt);
  }
});

test("a drag is one step however long it pauses, which Back undoes and Forward restores", async ({ app, page }) => {
  await app.open();
  // Another slider loses the focus as the drag begins.
  await page.getByRole("slider", { name: "Answer tokens" }).focus();
  const { x, y, width, height } = await app.promptSlider.boundingBox();
  const entries = await page.evaluate(() => history.length);
  await page.mouse.move(x + width / 2, y + height / 2);
  await page.mouse.down();
  await page.mouse.move(x + width * 0.75, y + height / 2, { steps: 3 });
  // The address catches up with the slider once that has rested.
  await app.expectKey("prompt", (await app.field("Prompt tokens").inputValue()).replace(",", ""));
  await page.mouse.move(x + width, y + height / 2, { steps: 3 });
  await page.mouse.up();
  expect(await page.evaluate(() => [history.length, location.search])).toEqual([entries + 1, expect.stringContaining("prompt=1048576")]);
  await page.goBack();
  await expect(app.field("Prompt tokens")).toHaveValue("4,096");
  await page.goForward();
  await expect(app.field("Prompt tokens")).toHaveValue("1,048,576");
});

test("each view keeps its scroll position, and Back returns to where an example was", async ({ app, page }) => {
  await app.open("?view=how");
  const example = page.getByRole("link", { name: "the larger gpt-oss-120b", exact: true });
  await example.click();
  await expect(app.list("Model")).toHaveValue("gpt-oss-120b");
  await expect(app.answer).toBeInViewport();
  await page.goBack();
  await expect(example).toBeInViewport();
  await app.visit("What to buy");
  expect(await page.evaluate(() => scrollY)).toBe(0);
  await app.visit("How it works");
  await expect(example).toBeInViewport();
});

test("Reset keeps the view, and Back drops text that was never read", async ({ app, page }) => {
  await app.open("?view=plan&turns=3");
  await app.button("Reset all").click();
  await expect(app.answer).toContainText("over 30 turns");
  await app.field("Turns").fill("777");
  await page.goBack();
  await expect(app.field("Turns")).toHaveValue("3");
});

test("the end of start-up leaves someone who is typing alone", async ({ app, page }) => {
  let release;
  const held = new Promise((resolve) => (release = resolve));
  await page.route("**/split_parts.wasm", (route) => held.then(() => route.continue()));
  await page.goto(`${app.url}#chips`);
  await app.field("Prompt tokens").fill("12");
  release();
  await app.ready();
  await expect(app.field("Prompt tokens")).toBeFocused();
  await expect(app.field("Prompt tokens")).toHaveValue("12");
});
