import { expect, test } from "./page.js";

for (const [screen, viewport] of Object.entries({ desktop: { width: 1280, height: 800 }, phone: { width: 375, height: 667 } })) {
  test(`a team finds its machine and tries it, on a ${screen}`, async ({ app, page }) => {
    await page.setViewportSize(viewport);
    await app.open();
    await app.visit("What to buy");
    await app.search("Model", "gpt-oss-120b");
    await app.type("People", "200");
        await page.locator(".needs").getByLabel("Use").selectOption("heavy");

    await app.unfold("used parts");
    await app.list("Used parts").selectOption("new only");
    await expect(app.answer).toContainText(/cheapest machine.*PC with.*\$/);
    await expect(page.locator(".buying")).toContainText(/200 people .* make about \d+ requests at once.*Nineteen requests in twenty/);

        await expect(page.locator(".buying")).toHaveAttribute("aria-busy", "false");
    const pick = page.locator(".row").first();
    await pick.getByRole("button").click();
    await expect(pick.locator(".bill")).toContainText(/new, \w+ 2026.*The whole machine.*Power under load/);
    await expect(app.command).toContainText("gpt-oss-120b");
    const firstWord = await pick.locator(".first-word b").textContent();
    await app.button("Open in Try it").click();
    await expect(page.locator("#try .row.open .first-word b")).toHaveText(firstWord);
    await page.goBack();
    await expect(app.field("People")).toHaveValue("200");
  });
}

test("the fastest within a budget, with the budget on the chart", async ({ app, page }) => {
  await app.open("?plan=needs&model=qwen3.6-35b-a3b");
    await app.unfold("used parts");
  await app.list("Find the").selectOption("fastest");
  await app.type("Budget, $", "3,000");
  await expect(app.answer).toContainText(/fastest machine within your budget.*\$[12],\d{3}/);
  await expect(page.locator(".plot")).toContainText("Over your budget");
});

test("a machine that is named says what it misses, and the miss can be accepted", async ({ app, page }) => {
    await app.open("?plan=needs&model=llama-3.3-70b");
  await app.search("Why not this one?", "dgx spark");
  const row = page.locator(".row.open");
  await expect(row).toContainText(/short of your 15/);
  await app.open(await app.copy("Copy link"));
  await row.getByRole("button", { name: /^Accept/ }).click();
  await expect(row).toContainText("It meets");
});

test("a row keeps its place and its focus while its prices are typed", async ({ app, page }) => {
  await app.open("?plan=needs&model=gpt-oss-120b&budget=5000");
  const row = page.locator(".row").first();
  const name = await row.locator(".name").textContent();
  await row.getByRole("button").click();
  const fields = row.getByRole("textbox");
  await fields.first().fill("9000");
  await page.keyboard.press("Tab");
  await expect(app.answer).not.toContainText(name);
  await expect(row).toContainText(new RegExp(`${name}.*over your budget`));
  await expect(fields.nth(1)).toBeFocused();

  await fields.nth(1).fill("lots");
  await page.keyboard.press("Tab");
  await expect(row.locator(".problem").nth(1)).toContainText("“lots” is not a price");
  await fields.first().fill("");
  await page.keyboard.press("Tab");
  await expect(app.answer).toContainText(name);
  await app.expectKey("prices", null);
});

test("a machine with no current price competes once it has one", async ({ app, page }) => {
  await app.open("?plan=needs&model=qwen3-8b");
  await app.unfold("with no price");
  await app.button("PC with RTX 4080").first().click();
  await app.type("Price of one RTX 4080", "$1");
  await expect(app.answer).not.toContainText("4080");
  await app.type("Price of one Desktop PC, without RAM", "0");
  await expect(app.answer).toContainText("a PC with RTX 4080, at $450");
  await expect(page.getByRole("list", { name: "with no price" }).locator(".open")).toContainText("Cheapest");
  await app.expectKey("parts", "desktop:0");
});

test("a budget picks the model, and each rung opens on its own", async ({ app, page }) => {
  await app.open("?plan=needs&work=agent");
  await app.type("Budget, $", "4000");
  await expect(app.answer).toContainText(/^Buy .*\$[123],\d{3}.*It runs .*the task takes/);
  await expect(page.locator(".buying")).toContainText("no clearly better model under");
  const lowest = page.locator(".row").first();
  await lowest.getByRole("button").click();
  await app.open(await app.copy("Copy link"));
  await expect(lowest).toHaveClass(/open/);
  await expect(app.command).toContainText("Qwen3.5-9B");
});

test("someone who has a PC pays for the card alone", async ({ app }) => {
  await app.open("?plan=needs&model=qwen3.8-27b&budget=800");
  await expect(app.answer).toContainText("Nothing within $800");
  await app.search("I own", "3060 12gb");
  await expect(app.answer).toContainText(/^Add an .*, at \$\d{3}/);
  await app.expectKey("have", "rtx-3060");
  await app.button("I own none").click();
  await expect(app.answer).toContainText("Nothing within $800");
});

test("a long search gives way to a newer question", async ({ app, page }) => {
  await app.open("?plan=needs&work=agent");
  await app.type("People", "4096");
  await expect(page.locator(".buying")).toHaveAttribute("aria-busy", "true");
  await app.type("People", "2");
  await expect(page.locator(".buying")).toContainText("2 people with");
  await expect(page.locator(".buying")).toHaveAttribute("aria-busy", "false");
});

test("the prices of renting and of an API can be changed", async ({ app, page }) => {
  await app.open("?plan=needs");
  await expect(page.locator(".buying")).toContainText("The API is cheaper");
  await app.unfold("Change the use and the prices");
  await app.type("API, $ a million in", "500");
  await app.type("Rent, $ an hour", "9");
  await expect(page.locator(".buying")).toContainText(/buying is the cheapest.*buying pays off from about/);
});

test("when nothing qualifies, the nearest miss says what to accept", async ({ app, page }) => {
  await app.open("?plan=needs&model=qwen3-8b&speed=5000");
  await expect(app.answer).toContainText("Nothing meets your needs");
  await page.getByRole("button", { name: /^Accept/ }).click();
  await expect(app.answer).toContainText("The cheapest machine that surely meets your needs");
});
