// Real machines and engines: what starts, the home PC, and the command.

import { expect, test } from "./page.js";

test("a set-up that cannot start says why, and one tap leads to one that does", async ({ app }) => {
  await app.open("?chips=3x-h200&engine=vllm&split=tensor");
  await expect(app.row("H200")).toContainText("Won't start in vLLM");
  await expect(app.row("H200")).toContainText("64 attention heads");
  await app.button("layer split").first().click();
  await app.expectKey("split", "layer");
  await expect(app.answer).toContainText("It fits.");
});

test("a home PC is built from its row: a second card, then RAM of a kind", async ({ app, page }) => {
  await app.open("?chips=rtx-3090&chip=rtx-3090");
  await expect(app.detail.locator(".command")).toHaveCount(0);
  await app.search("Another card", "3060 12gb");
  await expect(page).toHaveURL(/chips=rtx-3090\+rtx-3060&chip=rtx-3090\+rtx-3060/);
  await app.list("Offload to RAM").selectOption("32 GB");
  await expect(app.detail.locator(".placement .bars .name")).toHaveText(["RTX 3090", "RTX 3060", "System RAM"]);
  await expect(app.row("RTX 3090 + RTX 3060")).toContainText("in RAM");

  await app.button("More settings").click();
  await page.locator(".more-settings").getByLabel("Kind of RAM").selectOption("DDR4-3200, 2 channels");
  await app.expectKey("ram-speed", "51.2");
  await page.reload();
  await app.ready();
  await app.button("Remove: RTX 3060").click();
  await app.expectKey("chips", "rtx-3090");
});

test("the command follows the scenario, and is copied as it is shown", async ({ app, page }) => {
  await page.context().grantPermissions(["clipboard-read", "clipboard-write"]);
  await app.open("?model=qwen3-8b&chips=rtx-4070&chip=rtx-4070");
  const line = app.command;
  await expect(line).toContainText(/-c \d{5,6} .* --host 127\.0\.0\.1/);
  await app.type("Prompt tokens", "2k");
  await app.button("More settings").click();
  await app.type("Users at once", "2");
  await expect(line).toContainText("-np 2");
  await app.button("Copy the command").last().click();
  await expect(app.detail.locator(".command [role=status]")).toHaveText("Copied");
  expect(await page.evaluate(() => navigator.clipboard.readText())).toBe((await line.textContent()).trim());
});

test("the model slider steps through well-known sizes, and rests by a searched model", async ({ app, page }) => {
  await app.open();
  const slider = page.getByRole("slider", { name: "Size" });
  await slider.press("ArrowRight");
  await expect(app.list("Model")).toHaveValue("gpt-oss-120b");
  await app.search("Model", "deepseek r1");
  await app.expectKey("model", "deepseek-r1");
  await slider.press("ArrowRight");
  await app.expectKey("model", "kimi-k2");
});

test("users beyond a server's pool queue, and a lower share makes the queue longer", async ({ app }) => {
  await app.open("?chips=h100-sxm&users=64");
  const queued = async () => Number((await app.row("H100").textContent()).match(/(\d+) in a queue/)[1]);
  const before = await queued();
  await app.button("More settings").click();
  await app.type("Server's share of a GPU", "70%");
  await app.expectKey("gpu-share", "0.7");
  expect(await queued()).toBeGreaterThan(before);
});
