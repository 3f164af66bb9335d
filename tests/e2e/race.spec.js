import { expect, test } from "./page.js";

const seconds = async (page) => {
  const [minutes, rest] = (await page.getByRole("timer").textContent()).split(":").map(Number);
  return minutes * 60 + rest;
};

/** Starts a race on a clock that moves only when the test says so. */
async function start(app, page, link) {
  await page.clock.install();
  await app.open(link);
  await page.clock.pauseAt(Date.now() + 60_000);
  await app.button("Watch it").dispatchEvent("click");
  await expect(page.getByRole("timer")).toHaveText("0:00.0");
}

const press = (locator) => locator.evaluate((it) => it.click());

test("each machine reads, writes and finishes at the times in its row, by the clock and not by frames", async ({ app, page }) => {
  await start(app, page, "?chips=dgx-spark,h100-sxm,rtx-5090");
  const [h100, spark] = [0, 1].map((index) => page.locator(".lanes li").nth(index));
  await expect(page.locator(".race")).toContainText(/in real time.*Not racing: RTX 5090/);
  // A jump fires each timer once, as a tab in the background would.
  await page.clock.fastForward(5000);
  expect(await seconds(page)).toBeCloseTo(5, 0);
  await expect(spark).toHaveText(/reading · \d+ s left$/);
  await expect(h100).toContainText(`writing · ${await app.row("H100").locator(".rate b").textContent()} tokens/sGood question.`);
  await page.clock.fastForward(20_000);
  await expect(spark).toContainText("writing");
  await expect(h100).toContainText(`done in ${await app.row("H100").locator(".total b").textContent()}`);
  await page.clock.runFor(1000);
  await expect(page.locator(".race [role=status]")).toHaveText(/^H100 SXM finished in .* 1 of 2 done/);
});

test("it pauses, speeds up and says so, replays, and starts again for another request", async ({ app, page }) => {
  await start(app, page, "");
  await page.clock.fastForward(2000);
  await press(app.button("Pause"));
  await page.clock.fastForward(9000);
  expect(await seconds(page)).toBeCloseTo(2, 0);
  await press(page.getByRole("radio", { name: "10×" }));
  await press(app.button("Play"));
  await page.clock.fastForward(3000);
  expect(await seconds(page)).toBeCloseTo(32, 0);
  await expect(page.locator(".clock")).toContainText("sped up 10×");
  for (const name of ["Replay", "Chat"]) {
    await press(app.button(name));
    await expect(page.getByRole("timer")).toHaveText("0:00.0");
    await page.clock.fastForward(1000);
  }
});

test("with reduced motion it moves once a second", async ({ app, page }) => {
  await page.emulateMedia({ reducedMotion: "reduce" });
  await start(app, page, "");
  await page.clock.runFor(900);
  expect(await seconds(page)).toBe(0);
  await page.clock.runFor(200);
  expect(await seconds(page)).toBeCloseTo(1, 0);
});

test("there is no race when nothing fits", async ({ app }) => {
  await app.open("?chips=rtx-3060");
  await expect(app.button("Watch it")).toBeDisabled();
});
