import { expect, test } from "./page.js";

/** The label, the key, what is typed or chosen, its value in the link, and the link to start from. */
const CONTROLS = [
  ["Weight format", "precision", "Q5_K_M", "q5_k_m", ""],
  ["KV cache format", "kv", "Q8_0", "q8_0", "prompt=64k"],
  ["Engine", "engine", "vLLM", "vllm", ""],
  ["Users at once", "users", "8", "8", ""],
  ["Cached tokens", "cached", "4,000", "4000", ""],
  ["Draft tokens (0 is off)", "draft", "4", "4", ""],
  ["Chance of acceptance", "accept", "95%", "0.95", "draft=4"],
  ["Drafted by", "drafter", "A built-in head", "head", "draft=8"],
  ["Draft size, % of active", "draft-size", "20", "20", "draft=4"],
  ["Split of linked chips", "split", "By tensors", "tensor", "chips=2x-rtx-5090"],
  ["Offload to RAM", "offload", "64 GB", "64", ""],
  ["RAM bandwidth, GB/s", "ram-speed", "300", "300", "offload=64"],
];

for (const [label, key, text, value, link] of CONTROLS) {
  test(`${label} moves the rows, is in the link, and has a tag that takes it off`, async ({ app }) => {
    await app.open(`?${link}`);
    await app.button("More settings").click();
    const before = await app.rows.allTextContents();
    await expect(app.list(label).or(app.field(label))).toBeVisible();
    await ((await app.list(label).count()) ? app.list(label).selectOption(text) : app.type(label, text));
    await expect(app.rows).not.toHaveText(before);
    await app.expectKey(key, value);
    await app.tags.last().click();
    await expect(app.tags).toHaveCount(key === "ram-speed" ? 1 : 0);
  });
}

test("a list shows the value in force, after its tag has taken it off", async ({ app }) => {
  await app.open("?engine=sglang");
  await app.button("More settings").click();
  await expect(app.list("Engine")).toHaveValue("SGLang");
  await app.tags.click();
  await expect(app.list("Engine")).toHaveValue("Automatic");
});

test("an SRAM chip is linked until it fits, and then has no bar", async ({ app, page }) => {
  await app.open("?chips=groq-lpu");
  await page.getByRole("button", { name: /^\d+ chips/ }).click();
  await expect(app.row("Groq")).toContainText("Fits, but");
});

test("the acceptance is taken as engines log it", async ({ app, page }) => {
  await app.open("?draft=2");
  await app.button("More settings").click();
  // With a chance of 0.8, two drafts gain 0.8 + 0.64 tokens.
  await app.type("Or accepted ÷ drafted", "180/250");
  await app.expectKey("accept", "0.8");
  await app.type("Or tokens a pass", "1.75");
  await app.expectKey("accept", "0.5");
  await app.type("Or tokens a pass", "4");
  await expect(page.locator(".more-settings")).toContainText("from 1 to 3");
  await app.expectKey("accept", "0.5");
});
