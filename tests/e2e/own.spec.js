import { readFileSync } from "node:fs";
import { Tokenpace, expect, fixture, test } from "./page.js";

const CONFIG = readFileSync(fixture("config.json"), "utf8");
const HOSTILE = "=1+1<img src=x onerror=alert(1)>";

async function bring(app, kind, link = "") {
  await app.open(link);
  await app.unfold("Bring your own");
  await app.pick(kind);
}

async function addChip(app, name) {
  const figures = { "Chip name": name, "Memory, GB": "96", "Bandwidth, GB/s": "1,200", "16-bit dense TFLOPS": "150" };
  for (const [label, text] of Object.entries(figures)) await app.type(label, text);
  await app.button("Add this chip").click();
}

test("a pasted config is read, and a wrong file is named with the scenario kept", async ({ app }) => {
  await bring(app, "Model file");
  await app.paste("Or paste a config.json", `\`\`\`json\n${CONFIG}\`\`\``);
  await app.button("Read").click();
  await expect(app.own).toContainText("1.29B parameters, 197M active and 24,576 bytes of KV cache a token");
  await app.paste("Or paste a config.json", "<!doctype html>");
  await app.button("Read").click();
  await expect(app.own).toContainText("This is an HTML page");
  await expect(app.list("Model")).toHaveValue(/^qwen3_moe/);
});

test("what a form reported goes away with the item that it spoke of", async ({ app, page }) => {
  await bring(app, "Chip");
  await addChip(app, "Garage");
  await expect(app.own).toContainText("Garage is now in every chart");
  await expect(page).toHaveURL(/garage/);
  await page.goBack();
  await expect(app.own).not.toContainText("Garage is now");
});

test("a GGUF is picked and a config is dropped", async ({ app, page }) => {
  await bring(app, "Model file");
  await app.own.locator("input[type=file]").setInputFiles(fixture("tiny-experts.gguf"));
  await expect(app.own).toContainText(/Read Tiny Experts.*in Q4_0/);
  await app.expectKey("precision", "q4_0");
  const dataTransfer = await page.evaluateHandle((text) => {
    const transfer = new DataTransfer();
    transfer.items.add(new File([text], "Dropped.json"));
    return transfer;
  }, CONFIG);
  await app.own.locator(".drop").dispatchEvent("drop", { dataTransfer });
  await expect(app.own).toContainText("Read Dropped");
});

test.describe("Hugging Face, mocked", () => {
  test.use({ expectedErrors: /Failed to load resource/ });

  test("each answer gets its own message", async ({ app, page }) => {
    const answers = {
      gated: [401, "GatedRepo", "is gated"],
      missing: [401, "", "was not found"],
      bare: [404, "EntryNotFound", "has no config.json"],
      busy: [429, "", "too many requests"],
      away: [0, "", "could not be reached"],
      fine: [200, "", "Read fine"],
    };
    await page.route("https://huggingface.co/**", (route) => {
      const [status, code] = answers[route.request().url().match(/owner\/(\w+)\/resolve\/main\/config.json$/)[1]];
      const headers = { "access-control-allow-origin": "*", "access-control-expose-headers": "*", "x-error-code": code };
      return status ? route.fulfill({ status, headers, body: CONFIG }) : route.abort();
    });
    await bring(app, "Model file");
    for (const [name, [status, , message]] of Object.entries(answers)) {
      await app.type("Or a Hugging Face id or address", `https://huggingface.co/owner/${name}/tree/main`);
      await app.button("Fetch").click();
      await expect(app.own).toContainText(new RegExp(status === 200 ? message : `${message}.*paste`));
    }
  });
});

test("a model and a chip by hand stay text, travel in the link, and are kept until deleted", async ({ app, page, browser }) => {
  await bring(app, "Model by hand");
  await app.type("Model name", HOSTILE);
  await app.type("Total parameters", "30B");
  await app.button("Use this model").click();
  await app.pick("Chip");
  await addChip(app, HOSTILE);
  await expect(app.row(HOSTILE)).toContainText("First word");
  await expect(page.locator("#chips .plot")).toContainText("=1+1<img");
  await app.visit("Plan");
  await expect(page.locator("#plan .rows")).toContainText(HOSTILE);
  await expect(page.locator("main img")).toHaveCount(0);
  await app.visit("Try it");
  await expect(page).toHaveURL(/#own-model=.*own-chip=/);

  const fresh = new Tokenpace(await browser.newPage(), app.url);
  await fresh.open(page.url());
  await expect(fresh.rows).toHaveText(await app.rows.allTextContents());
  await fresh.page.close();

  await bring(app, "Chip");
  await app.list("Model").click();
  await expect(page.getByRole("option").first()).toContainText(HOSTILE);
  await app.button(`Use ${HOSTILE} (96 GB)`).click();
  await expect(app.rows).toHaveCount(8);
  await app.button(`Delete ${HOSTILE} (30B)`).click();
  await app.list("Model").click();
  await expect(page.getByRole("option").first()).toContainText("Llama");
  expect(await page.evaluate(() => localStorage.length)).toBe(1);
});

test("llama-bench runs are confirmed, correct the estimates, and export as rows", async ({ app, page }) => {
  await bring(app, "Benchmark", "?answer=128");
  await expect(app.own).toContainText("llama-bench -m model.gguf -fa 1 -p 4096 -n 0");
  await app.paste("Paste llama-bench's output", readFileSync(fixture("bench.txt"), "utf8"));
  await app.pick("Chip");
  await app.pick("Benchmark");
  await app.button("Read").click();
  await expect(app.list("Chip of these runs")).toHaveValue("RTX 5080");
  await expect(app.list("Model of these runs")).toHaveValue("Llama 3.1 8B");
  await expect(app.own.getByRole("row", { name: /writing 128 tokens after 4,096 100 .* the range/ })).toBeVisible();
  await app.button("Use these runs").click();
  await expect(app.row("RTX 5080")).toContainText("Tokens/s100your 1 run");
  const rows = String(await app.download("Export your runs as rows for measurements.csv")).split("\n");
  expect(rows[0]).toMatch(/^source,chip,chips,split,model,/);
  expect(rows[2]).toMatch(/^yours,rtx-5080,1,,llama-3.1-8b,.*,decode,direct,0,128,4096,1,100,/);
  await page.getByRole("button", { name: "Remove: your 2 runs" }).click();
  await expect(app.row("RTX 5080")).toContainText("est.");
});

const BROKEN = {
  blocked: () => Object.defineProperty(window, "localStorage", { get: () => JSON.parse("") }),
  full: () => (Storage.prototype.setItem = () => JSON.parse("")),
};

for (const [name, breakIt] of Object.entries(BROKEN)) {
  test(`the app works when storage is ${name}`, async ({ app, page }) => {
    await page.addInitScript(breakIt);
    await bring(app, "Chip");
    await addChip(app, "Mine");
    await expect(app.own).toContainText("was not saved");
    await expect(app.row("Mine")).toContainText("First word");
  });
}

test("what each release stored is listed, can be used, and is left as it was", async ({ app, page }) => {
  const released = JSON.parse(readFileSync(fixture("released/stored.json"), "utf8"));
  for (const { key, value, listed_as: name, fragment = value } of released) {
    await app.open();
    await page.evaluate((items) => (localStorage.clear(), Object.assign(localStorage, items)), { [key]: value });
    await bring(app, "Chip");
    await app.button(`Use ${name}`).click();
    await expect.poll(() => new URL(page.url()).hash).toBe(`#${fragment}`);
    expect(await page.evaluate(() => ({ ...localStorage }))).toEqual({ [key]: value });
  }
});

test("stored items of format 1 open, and unreadable ones are left untouched", async ({ app, page }) => {
  const stored = {
    "tokenpace:a": "own-chip=my-box-1,cpu,192,460.8,2.5,Old+box&v=1",
    "tokenpace:b": "own-chip=my-box-2,future&v=9",
    "tokenpace:c": "{ broken",
  };
  await app.open();
  await page.evaluate((items) => Object.assign(localStorage, items), stored);
  await bring(app, "Chip");
  await expect(page.locator(".saved")).toContainText("Old box (192 GB)");
  await expect(page.getByText("2 saved items could not be read")).toBeVisible();
  await addChip(app, "New");
  await expect(page.locator(".saved li")).toHaveCount(2);
  expect(await page.evaluate(() => ({ ...localStorage }))).toMatchObject(stored);
});
