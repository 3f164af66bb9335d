import { expect, test } from "./page.js";

const CONTROLS = [
  ["Weight format", "precision", "q5_k_m", ""],
  ["KV cache format", "kv", "q8_0", "prompt=64k"],
  ["Engine", "engine", "vllm", ""],
  ["Users at once", "users", "8", ""],
  ["Cached tokens", "cached", "4000", ""],
  ["Draft tokens (0 is off)", "draft", "4", ""],
  ["Chance of acceptance", "accept", "0.95", "draft=4"],
  ["Drafted by", "drafter", "head", "draft=8"],
  ["Draft size, % of active", "draft-size", "20", "draft=4"],
  ["Split of linked chips", "split", "tensor", "chips=2x-rtx-5090"],
  ["Offload RAM, GB (0 is off)", "offload", "64", ""],
  ["RAM bandwidth, GB/s", "ram-speed", "300", "offload=64"],
];

for (const [label, key, value, link] of CONTROLS) {
  test(`${label} moves the bars, is in the link, and has a tag that takes it off`, async ({ app, page }) => {
    await app.open(`?${link}`);
    await app.unfold("More settings");
    const before = await app.bars.allTextContents();
    await expect(app.select(label).or(app.field(label))).toBeVisible();
    await ((await app.select(label).count()) ? app.select(label).selectOption(value) : app.type(label, value));
    await expect(app.bars).not.toHaveText(before);
    await app.expectKey(key, value);
    await page.locator(".tags button").click();
    await expect(page.locator(".tags button")).toHaveCount(0);
  });
}

test("a chip that is too small offers what would fit, in one tap", async ({ app }) => {
  await app.open("?chips=rtx-5090,groq-lpu");
  await app.button("2 chips").click();
  await expect(app.bar("2 × RTX 5090")).toContainText("tokens/s");
  await app.bar("Groq").getByRole("button", { name: /\d+ chips/ }).click();
  await expect(app.bar("Groq")).toContainText("ceilings only");
});
