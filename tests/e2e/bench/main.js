// Measures the release bundle, and prints each figure beside its target.

import { chromium } from "@playwright/test";
import lighthouse from "lighthouse";
import { launchOptions } from "../browser.js";
import { serve } from "../server.js";
import { timeDrag } from "./drag.js";
import { bypassTheApp, instrument, timeInputs } from "./input.js";
import { bytesBeforeFirstBars } from "./size.js";

const DEBUG_PORT = 9333;
// One page load can be slow throughout, so each slider figure pools several.
const LOADS = 3;
const MANY_CHIPS = ["m4-pro-20c", "m3-ultra-80c", "m5-ultra-80c", "dgx-spark", "rtx-5090", "h100-sxm", "h200", "rtx-4090"]
  .flatMap((chip) => [chip, `2x-${chip}`, `4x-${chip}`])
  .join(",");

const site = await serve(undefined, { brotli: true });
const browser = await chromium.launch({ ...launchOptions, args: [...launchOptions.args, `--remote-debugging-port=${DEBUG_PORT}`] });

function print(name, value, unit, bound, isFloor = false) {
  const met = isFloor ? value >= bound : value <= bound;
  const target = `${isFloor ? "at least" : "at most"} ${bound}`;
  console.log(`${name.padEnd(62)}${`${Number(value.toPrecision(3))} ${unit}`.padEnd(12)}${target.padEnd(15)}${met ? "met" : "MISSED"}`);
}

async function open(link, viewport = { width: 1280, height: 800 }) {
  const page = await browser.newPage({ viewport, serviceWorkers: "block" });
  await page.addInitScript(instrument);
  await page.goto(site.url + link);
  await page.locator("body[data-ready]").waitFor();
  await page.waitForTimeout(500);
  return page;
}

const quantile = (times, share) => times.sort((a, b) => a - b)[Math.floor(times.length * share)];
const positions = (from, to) => Array.from({ length: (to - from) / 4 }, (_, index) => from + index * 4);
const drag = { selector: "input[type=range]", event: "input", watched: ".explorer", values: positions(48, 144), count: 300, everyFrame: true };

async function slide(name, link, bound, { throttle = 1, bare = false, time = timeDrag, ...changes } = {}) {
  const times = [];
  for (let load = 0; load < LOADS; load++) {
    const page = await open(link);
    if (bare) await page.evaluate(bypassTheApp);
    await (await page.context().newCDPSession(page)).send("Emulation.setCPUThrottlingRate", { rate: throttle });
    times.push(...(await time(page, { ...drag, ...changes })));
    await page.close();
  }
  print(`${name} (median ${quantile(times, 0.5).toFixed(1)})`, quantile(times, 0.95), "ms", bound);
}

async function search() {
  const page = await open("?plan=needs&users=50&speed=20#plan");
  const typing = { selector: "#plan input[type=text]", event: "change", watched: "#plan", values: [1, 60], count: 40, everyFrame: true };
  print("Catalog search to layout, p95", quantile(await page.evaluate(timeInputs, typing), 0.95), "ms", 50);
  await page.close();
}

async function endure() {
  const page = await open("");
  const session = await page.context().newCDPSession(page);
  const memory = async () => {
    await session.send("HeapProfiler.collectGarbage");
    const { usedSize } = await session.send("Runtime.getHeapUsage");
    return usedSize + (await page.evaluate(() => window.wasmMemory.buffer.byteLength));
  };
  await page.evaluate(timeInputs, { ...drag, count: 1000, everyFrame: false });
  const before = await memory();
  // Pauses just long enough for the address to be written make the worst case.
  for (let burst = 0; burst < 100; burst++) {
    await page.evaluate(timeInputs, { ...drag, values: positions(49 + (burst % 3), 145 + (burst % 3)), count: 100, everyFrame: false });
    await page.waitForTimeout(410);
  }
  print("Memory growth over 10,000 moves", ((await memory()) - before) / 1000, "KB", 500);
  const writes = await page.evaluate(() => window.writes);
  const busiest = Math.max(...writes.map((from) => writes.filter((it) => it >= from && it < from + 30_000).length));
  print("History writes in the busiest 30 s", busiest, "", 99);
  await page.close();
}

async function shift(name, viewport) {
  const page = await open("", viewport);
  print(`Layout shift, ${name}`, await page.evaluate(() => window.shift), "", 0.02);
  await page.close();
}

print("Fetched before the first bars, Brotli", (await bytesBeforeFirstBars(browser)) / 1000, "KB", 230);
console.log("Slider input to layout, p95:");
await slide("  7 chips", "", 4);
await slide("  7 chips, control: the browser's part alone", "", 4, { bare: true });
await slide("  7 chips, prompts of 128k to 1m", "?model=qwen3.5-4b", 4, { values: positions(136, 164) });
await slide("  24 chips", `?chips=${MANY_CHIPS}`, 8);
await slide("  7 chips, CPU 4× slower", "", 16, { throttle: 4 });
await slide("  7 chips, CPU 4× slower, control", "", 16, { throttle: 4, bare: true });
await slide("  7 chips, scripted inputs on an idle page", "", 4, { time: (page, how) => page.evaluate(timeInputs, how) });
await search();
await shift("desktop");
await shift("phone", { width: 375, height: 667 });
await endure();
const { lhr } = await lighthouse(site.url, { port: DEBUG_PORT, logLevel: "error" });
for (const { title, score } of Object.values(lhr.categories)) print(`Lighthouse, mobile: ${title}`, score * 100, "", 95, true);
await browser.close();
site.close();
