// Each view owns its inputs: going to another changes nothing, and a hand-over can be undone.

import { benchmark, expect, test } from "./page.js";

const remembered = (page) => page.evaluate(() => localStorage.getItem("tokenpace-machine"));

test("nothing that is done in My machine or What to buy changes Try it", async ({ app, page }) => {
  await app.open("?model=gpt-oss-120b&chips=rtx-3090&offload=128");
  const [address, rows] = [page.url(), await app.rows.allTextContents()];
  await app.visit("My machine");
  await app.search("Your machine", "3060 12gb");
  await app.button("Coding agent").click();
  await app.button("Rule, filters and figures").click();
  await app.list("Engine").selectOption("Ollama");
  await app.visit("What to buy");
  await expect(app.button("Coding agent")).toHaveAttribute("aria-pressed", "true");
  await app.type("People", "4");
  await app.visit("Try it");
  await expect(app.rows).toHaveText(rows);
  expect(page.url()).toBe(address);
  await page.reload();
  await app.visit("What to buy");
  await expect(app.field("People")).toHaveValue("4");
});

test("a machine for sale opens in the other views with its figures, and leaves the owner's alone", async ({ app, page }) => {
  await app.open("?view=machine");
  await app.search("Your machine", "3060 12gb");
  const own = await remembered(page);
  await app.open("?plan=needs&model=gpt-oss-120b");
  await app.rows.first().click();
  const [open, command] = [page.locator(".row.open > button"), app.command];
  const [figures, line] = [await open.locator(":is(.first-word, .rate) b").allTextContents(), await command.textContent()];
  for (const handOver of ["Open in Try it", "Open in My machine"]) {
    await app.button(handOver).click();
    await expect(page.locator("#buy")).toHaveCount(0);
    await expect(open.locator(":is(.first-word, .rate) b")).toHaveText(figures);
    await expect(command).toHaveText(line);
    await expect(app.button("Undo and go back")).toBeInViewport();
    await app.button("Undo and go back").click();
  }
  expect(await remembered(page)).toBe(own);
  await app.visit("My machine");
  await expect(app.list("Your machine")).toHaveValue("RTX 3060");
});

test("editing a friend's link keeps the remembered machine, until it is made one's own", async ({ app, page }) => {
  await app.open("?view=machine");
  await app.search("Your machine", "3060 12gb");
  const own = await remembered(page);
  await app.open("?view=machine&machine=rtx-4090&offload=64");
  await app.list("System RAM").selectOption({ label: "128 GB" });
  await expect(page.locator(".example")).toContainText("not the machine that you saved");
  expect(await remembered(page)).toBe(own);
  await app.button("Make this one mine").click();
  expect(await remembered(page)).toContain("rtx-4090");
});

test("with no machine saved, editing a friend's link saves none", async ({ app, page }) => {
  await app.open("?view=machine&machine=rtx-4090&offload=64");
  await app.list("System RAM").selectOption({ label: "128 GB" });
  await app.expectKey("offload", "128");
  expect(await remembered(page)).toBe(null);
});

test("a link from the example machine shows that machine to someone who has their own", async ({ app }) => {
  await app.open("?view=machine");
  const [answer, link] = [await app.answer.textContent(), await app.copy("Copy link")];
  await app.search("Your machine", "dgx spark");
  await app.open(link);
  await expect(app.answer).toHaveText(answer);
});

test("an example of the guide can be undone, which brings back the shortlist", async ({ app, page }) => {
  await app.open("?chips=h200,rtx-4070");
  await app.visit("How it works");
  await page.getByRole("link", { name: "the larger gpt-oss-120b", exact: true }).click();
  await app.visit("How it works");
  await page.getByRole("link", { name: "a model that fits at 4 bits" }).click();
  await app.button("Undo and go back").click();
  await expect(page.locator("#how")).toBeVisible();
  await app.visit("Try it");
  await expect(page.locator(".row .name")).toHaveText(["H200 SXM", "RTX 4070"]);
});

test("Accuracy's filters and the whole catalog are in the link", async ({ app, page }) => {
  await app.open("?view=accuracy");
  await app.list("Source").selectOption("llamacpp-15396");
  await app.open(await app.copy("Copy link"));
  await expect(page.locator("#accuracy circle")).toHaveCount(10);
  await app.open();
  await app.pick("Whole catalog");
  await app.open(await app.copy("Copy link"));
  await expect(page.getByRole("radio", { name: "Whole catalog" })).toBeChecked();
});

test("a paste that is not yet kept waits while another view is visited", async ({ app }) => {
  await app.openOwn();
  await app.bring(benchmark("llama-bench.txt"));
  await app.visit("How it works");
  await app.visit("Try it");
  await expect(app.button("Use these runs")).toBeVisible();
});
