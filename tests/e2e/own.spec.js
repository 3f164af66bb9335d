// Bringing a model or a benchmark. saved.spec.js has what becomes of it.

import { readFileSync } from "node:fs";
import { ODD_NAME, mockHub } from "./hub.js";
import { Tokenpace, benchmark, expect, fixture, test } from "./page.js";

const CONFIG = readFileSync(fixture("config.json"), "utf8");
const HOSTILE = "=1+1<img src=x onerror=alert(1)>";
const storedCount = (page) => page.evaluate(() => localStorage.length);

test("a pasted config is shown before it is kept, and a wrong file is named with the scenario kept", async ({ app, page }) => {
  await app.openOwn();
  await app.bring(`\`\`\`json\n${CONFIG}\`\`\``);
  await expect(app.own).toContainText("1.29B parameters, 197M active and 24,576 bytes of KV cache a token");
  await expect(app.list("Model")).toHaveValue("Llama 3.3 70B");
  expect(await storedCount(page)).toBe(0);
  await app.type("Its name", "Small one");
  await app.button("Use this model").click();
  await app.bring("<!doctype html>");
  await expect(app.own).toContainText("This is an HTML page");
  await expect(app.list("Model")).toHaveValue("Small one");
  expect(await storedCount(page)).toBe(1);
});

test("what a form reported goes away with the item that it spoke of", async ({ app, page }) => {
  await app.openOwn();
  await app.addChip("Garage");
  await expect(app.own).toContainText("Garage is now in every chart");
  await expect(page).toHaveURL(/garage/);
  await page.goBack();
  await expect(app.own).not.toContainText("Garage is now");
});

test("a GGUF is picked, and a config and a benchmark are dropped", async ({ app, page }) => {
  await app.openOwn();
  await app.own.locator("input[type=file]").setInputFiles(fixture("tiny-experts.gguf"));
  await expect(app.own).toContainText(/Read Tiny Experts.*in Q4_0/);
  await app.button("Use this model").click();
  await app.expectKey("precision", "q4_0");
  for (const [text, understood] of [[CONFIG, "Read Dropped"], [benchmark("vllm.json"), "Read 2 runs from vllm bench serve"]]) {
    const dataTransfer = await page.evaluateHandle((content) => {
      const transfer = new DataTransfer();
      transfer.items.add(new File([content], "Dropped.json"));
      return transfer;
    }, text);
    await app.own.locator(".intake").dispatchEvent("drop", { dataTransfer });
    await expect(app.own).toContainText(understood);
  }
});

test.describe("Hugging Face, mocked", () => {
  test.use({ expectedErrors: /Failed to load resource/ });

  test("a repository's formats are listed, one header is read, and every view has its command", async ({ app, page }) => {
    const sent = await mockHub(page);
    await app.openOwn("?chips=rtx-4090&chip=rtx-4090&machine=rtx-4090");
    await page.locator("#brought").fill("https://huggingface.co/owner/tiny");
    await page.keyboard.press("Enter");
    await expect(app.own.locator(".files button")).toHaveText([`${ODD_NAME} 4.9 GB`, "Q4_0 4.9 GB", "Q8_0 4.9 GB"]);
    await app.button("Q4_0 4.9 GB").click();
    await app.button("Use this model").click();
    expect(sent).toEqual([16, 2 ** 20]);
    const command = "llama-server -mu https://huggingface.co/owner/tiny/resolve/main/Tiny-Q4_0.gguf";
    await expect(app.detail).toContainText(command);
    await page.reload();
    await expect(app.detail).toContainText(command);
    await app.visit("My machine");
    await page.getByRole("button", { name: /Show all|more/ }).first().click();
    await app.row("Tiny-Q4_0").click();
    await expect(page.locator(".row.open")).toContainText(command);
    await app.visit("Try it");
    await app.button("what to buy for this request").click();
    await app.search("Why not this one?", "rtx 4090 desktop");
    await expect(page.locator(".row.open")).toContainText(command);
  });

  test("a file's name stays text in the page, the link and the command", async ({ app, page }) => {
    await mockHub(page);
    await app.openOwn("?chips=rtx-4090&chip=rtx-4090");
    await app.bring("owner/tiny");
    await app.button(`${ODD_NAME} 4.9 GB`).click();
    await app.button("Use this model").click();
    await app.open(page.url());
    await expect(app.list("Model")).toHaveValue(ODD_NAME);
    await expect(app.detail).toContainText("/main/%3Cimg%20src%3Dx%20onerror%3Dalert%281%29%3E%20%24%28id%29%20%27q%27.gguf");
    await expect(page.locator("main img")).toHaveCount(0);
  });

  test("each answer gets its own message, and what was typed stays", async ({ app, page }) => {
    await mockHub(page);
    await app.openOwn();
    const messages = {
      "owner/gated": "is gated",
      "owner/missing": "was not found",
      "owner/busy": "too many requests",
      "owner/away": "could not be reached",
      "owner/whole:Q4_0": "ignored the request for only the start",
      "owner/tiny:Q2_K": "has no file in “Q2_K”",
      "owner/tiny:Q8_0": "Read Tiny-Q8_0",
      "owner/config": "Read config: 1.29B",
    };
    for (const [address, message] of Object.entries(messages)) {
      await app.bring(address);
      await expect(app.own).toContainText(message);
      await expect(page.locator("#brought")).toHaveValue(address);
    }
  });

  test("a request that hangs shows progress, and is stopped by Cancel", async ({ app, page }) => {
    await mockHub(page);
    await app.openOwn();
    await app.bring("owner/stalled");
    await expect(app.own.getByRole("progressbar")).toBeVisible();
    const stopped = page.waitForEvent("requestfailed");
    await app.button("Cancel").click();
    await stopped;
    await app.frames();
    await expect(app.own).not.toContainText(/Reading|could not be reached/);
  });

  test("the page may follow the Hub to its storage hosts", async ({ app, page }) => {
    await page.route("https://*.hf.co/**", (route) => route.fulfill({ headers: { "access-control-allow-origin": "*" }, body: "GGUF" }));
    await app.open();
    expect(await page.evaluate(async () => (await fetch("https://storage.hf.co/file")).text())).toBe("GGUF");
  });
});

test("a model and a chip by hand stay text and travel in the link", async ({ app, page, browser }) => {
  await app.openOwn();
  await app.unfold("Type a model's figures");
  await app.type("Model name", HOSTILE);
  await app.type("Total parameters", "30B");
  await app.button("Add this model").click();
  await app.addChip(HOSTILE);
  await expect(app.row(HOSTILE)).toContainText("First word");
  await expect(page.locator("#chips .plot")).toContainText("=1+1<img");
  await app.button("a whole conversation").click();
  await expect(page.locator("#try.wide .rows")).toContainText(HOSTILE);
  await expect(page.locator("main img")).toHaveCount(0);
  await page.getByRole("radio", { name: "One request" }).click();
  await expect(page).toHaveURL(/#own-model=.*own-chip=/);

  const fresh = new Tokenpace(await browser.newPage(), app.url);
  await fresh.open(page.url());
  await expect(fresh.rows).toHaveText(await app.rows.allTextContents());
  await fresh.page.close();

  await app.open();
  await app.list("Model").click();
  await expect(page.getByRole("option").first()).toContainText(HOSTILE);
});

test("llama-bench runs are compared, correct the estimates, and export as rows", async ({ app, page }) => {
  await app.openOwn("?answer=128");
  await app.unfold("Commands that time this request");
  await expect(app.own).toContainText("llama-bench -m model.gguf -fa 1 -p 4096 -n 0");
  await app.bring(benchmark("llama-bench.txt"));
  await expect(app.list("Machine that ran it")).toHaveValue("RTX 5080");
  await expect(app.list("Model that ran")).toHaveValue("Llama 3.1 8B");
  await expect(app.own).toContainText(/Is my machine slow\?Yes, at writing. It writes 100 tokens\/s, below/);
  await app.button("Use these runs").click();
  await expect(app.row("RTX 5080")).toContainText("Tokens/s100your 1 run");
  const rows = String(await app.download("Export the runs in use as CSV")).split("\n");
  expect(rows[0]).toMatch(/^source,chip,chips,split,model,/);
  expect(rows[2]).toMatch(/^yours-[0-9a-f]{8},rtx-5080,1,,llama-3.1-8b,.*,decode,direct,0,128,4096,1,100,/);
  await page.getByRole("button", { name: "Remove: your 2 runs" }).click();
  await expect(app.row("RTX 5080")).toContainText("est.");
});

test("an offloaded run is named with its mend, and leaves the card's own speed alone", async ({ app }) => {
  await app.openOwn("?model=llama-3.1-8b&precision=q4_k_m&chips=rtx-5080");
  const before = await app.row("RTX 5080").textContent();
  await app.bring(benchmark("llama-bench.txt").replaceAll(" 99 ", " 10 ").replace("100.00", "15.00").replace("6000.00", "1000.00"));
  await expect(app.own).toContainText(/all of it fits in the VRAM. Use -ngl 999.*writing from 15 to about 1\d\d/);
  await expect(app.list("Its system RAM")).toBeVisible();
  await app.button("Use these runs").click();
  await expect(app.saved).toHaveCount(1);
  await expect(app.row("RTX 5080")).toHaveText(before);
});

test("what an output does not say is asked, and a run far from the estimate corrects it only if vouched for", async ({ app, page }) => {
  await app.openOwn("?chips=rtx-4090");
  await app.bring(benchmark("ollama.txt"));
  await expect(app.own).toContainText("The output does not say the machine, the weight format or the KV cache format");
  await app.button("Use these runs").click();
  await expect(app.own).toContainText("does not say which machine ran it");
  await app.search("Machine that ran it", "4090 desktop");
  await expect(app.own).toContainText("Left out: prompts that were cached");
  await expect(app.own).toContainText("See that ollama ps says 100% GPU");
  await app.button("Use these runs").click();
  await expect(app.own).toContainText("No estimate changes");
  await expect(page.locator(".diagnosis")).toContainText("Questioned, and so correcting no estimate");
  await expect(app.row("RTX 4090")).not.toContainText("your");
  await app.saved.getByRole("button", { name: /^Delete/ }).click();
  await expect(page.locator(".diagnosis")).toBeHidden();
  await app.bring(benchmark("ollama.txt"));
  await app.search("Machine that ran it", "4090 desktop");
  await app.own.locator(".question", { hasText: "Writing at 56" }).getByRole("checkbox").check();
  await app.button("Use these runs").click();
  await expect(app.saved).toContainText("3 runs of Qwen3 8B Q4_K_M on RTX 4090");
  await expect(app.row("RTX 4090")).toContainText("your 2 runs");
});

test("a slow run's diagnosis stands once it is used, and is what Share gives", async ({ app, page, browser }) => {
  const answer = "Yes, at writing. It writes 12 tokens/s, below";
  await app.openOwn("?chips=rtx-3090&ram-speed=ddr5-2ch");
  await app.bring(benchmark("slow-offload.txt"));
  await expect(app.own).toContainText(answer);
  await app.button("Use these runs").click();
  await expect(app.own).toContainText("Kept 2 runs");
  await expect(app.own).toContainText(answer);
  await expect(page.locator(".diagnosis")).toContainText(answer);
  await expect(app.row("RTX 3090")).toContainText("in RAM");
  expect(await app.copy("Copy as Markdown")).toContain(answer);

  const reader = new Tokenpace(await browser.newPage(), app.url);
  await reader.open(await app.copy("Copy link"));
  await expect(reader.page.locator(".diagnosis")).toBeVisible();
  await expect(reader.page.locator(".diagnosis")).toContainText(answer);
  await reader.page.close();
});

test("settings that cannot fit the card are named, before and after they are used", async ({ app, page }) => {
  await app.openOwn("?chips=rtx-3090");
  await app.bring(benchmark("slow-offload.txt").replaceAll("| 26 |", "| 10 |"));
  await expect(app.own).toContainText("These settings do not fit.");
  await expect(app.own.locator(".question")).toHaveCount(0);
  await app.button("Use these runs").click();
  await expect(page.locator(".diagnosis")).toContainText(/These settings do not fit.*--n-cpu-moe 2\d fits/);
});

test("a design that cannot be followed asks for its sizes, and then answers for the owner's machine", async ({ app, page }) => {
  const config = { model_type: "plover", num_hidden_layers: 32, hidden_size: 4096, intermediate_size: 22016, num_attention_heads: 32, vocab_size: 32000 };
  await app.open("?view=machine");
  await app.search("Your machine", "3060 12gb");
  await app.openOwn();
  await app.bring(JSON.stringify(config));
  await expect(app.own).toContainText("These sizes are a guess.");
  await app.field("Its name").fill("Plover");
  await page.locator(".preview").getByLabel("Total parameters").fill("7B");
  await app.button("Use this model").click();
  await expect(app.own).toContainText(/On your RTX 3060.*engine support is unknown/);
  await expect(app.answer).toContainText(/^It fits in memory on all seven; engine support unknown/);
  await app.visit("My machine");
  await expect(app.row("Plover")).toContainText("engine support unknown");
});
