import { expect, test } from "./page.js";

for (const link of ["?prompt=32k", "?view=machine&machine=m4-pro-20c:48", "?view=plan", "?plan=crossover", "?plan=needs"]) {
  test(`the link, the Markdown and the JSON of ${link} give the answer on screen`, async ({ app }) => {
    await app.open(link);
    const answer = await app.answer.textContent();
    expect((await app.copy("Copy as Markdown")).replaceAll("\\", "")).toContain(answer);
    const copied = await app.copy("Copy link");
    await app.openShareMenu();
    const document = JSON.parse(await app.download("Download JSON"));
    expect([document.verdict, app.url + document.link]).toEqual([answer, copied]);
    await app.open(copied);
    await expect(app.answer).toHaveText(answer);
  });
}

test("Accuracy shares its own figures, and has no JSON", async ({ app }) => {
  await app.open("?view=accuracy");
  await expect(app.answer).toBeVisible();
  expect(await app.copy("Copy as Markdown")).toMatch(/typically misses[^]*\| Median error[^]*view=accuracy/);
  await app.openShareMenu();
  await expect(app.button("Download JSON")).toHaveCount(0);
});

test("the picture is a PNG of the view's chart", async ({ app, page }) => {
  await app.open("?plan=crossover");
  await app.openShareMenu();
  const started = page.waitForEvent("download");
  const png = await app.download("Download picture");
  expect([(await started).suggestedFilename(), png.toString("latin1", 1, 4)]).toEqual(["tokenpace-total-time-against-prompt-length.png", "PNG"]);
});

test("without a clipboard, the link is offered for copying by hand", async ({ app, page }) => {
  await page.addInitScript(() => Object.defineProperty(navigator, "clipboard", { value: undefined }));
  await app.open();
  await app.openShareMenu();
  await app.button("Copy link").click();
  await expect(page.locator("textarea[readonly]:focus")).toHaveValue(/prompt=4096/);
});
