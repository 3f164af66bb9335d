// Measures the release bundle, and prints each figure beside its target. The argument is the folder of the baseline's build.

import { chromium } from "@playwright/test";
import lighthouse from "lighthouse";
import { launchOptions } from "../browser.js";
import { serve } from "../server.js";
import { timeDrag } from "./drag.js";
import { bypassTheApp, instrument, moveSlider, pressEachJob } from "./input.js";
import { MOST_BYTES, wasmBytes } from "./size.js";
import { timeFirstResult } from "./start.js";

const DEBUG_PORT = 9333;
// One page load can be slow throughout, so each slider figure pools several.
const LOADS = 3;

/** Each with the share of the baseline's time that it should take at most. */
const ARRIVALS = [
  ["the bare address", "", 0.35],
  ["a link to Try it", "?model=qwen3-8b&precision=4&prompt=8192&answer=512&chips=rtx-4070,m4-pro-20c", 0.9],
  ["a link to My machine", "?view=machine&machine=rtx-3060&offload=32", 0.55],
  ["a link to What to buy", "?plan=needs&model=gpt-oss-120b&budget=4000", 0.55],
];
const BUYERS = ["", "budget=4000&have=rtx-3060", "order=fastest&budget=5000", "model=gpt-oss-120b&users=200", "users=10", "users=200"];
const DEEP_SHAPE = [
  "body:blocks=4096:hidden=1024:context=131072:output=38895616",
  "attention:layers=4096:weights=2621440:heads=8:kv=1:key=128:value=128",
  "experts:layers=4096:weights=471104:count=64:active=4",
].join("+");
const LARGEST = ["users=4096&max-chips=4096", "speed=5000", `model=my-deep#own-model=my-deep,${DEEP_SHAPE},Deep&v=1`];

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
  await page.locator("[data-ready]").waitFor({ state: "attached" });
  await page.waitForTimeout(500);
  return page;
}

const quantile = (times, share) => times.sort((a, b) => a - b)[Math.floor(times.length * share)];
const positions = (from, to) => Array.from({ length: (to - from) / 4 }, (_, index) => from + index * 4);
const drag = { values: positions(48, 144), count: 300 };

/** The page and the control take turns, so that a slow minute falls on both. */
async function slide() {
  const times = { page: [], control: [] };
  for (let load = 0; load < LOADS; load++) {
    for (const kind of Object.keys(times)) {
      const page = await open("");
      if (kind === "control") await page.evaluate(bypassTheApp);
      times[kind].push(...(await timeDrag(page, drag)));
      await page.close();
    }
  }
  const [page, control] = Object.values(times).map((all) => quantile(all, 0.5));
  print(`A drag's median over the control's (${page.toFixed(1)} ms over ${control.toFixed(1)} ms)`, page / control, "×", 2);
}

/** Each change of job ranks the whole catalog again. The machines are those with the most to try. */
async function rank() {
  const medians = [];
  for (const machine of ["rtx-3060&offload=128", "rtx-3090+rtx-3060&offload=256", "m3-ultra-80c", "8x-h200"]) {
    const page = await open(`?view=machine&machine=${machine}`);
    medians.push(quantile(await page.evaluate(pressEachJob, 30), 0.5));
    await page.close();
  }
  print("Ranking every model and redrawing, slowest of four machines", Math.max(...medians), "ms", 150);
}

/** Each change of job searches again. Teams and an open model take the most work. */
async function search(name, buyers, presses, bound) {
  const [medians, tasks] = [[], [0]];
  for (const buyer of buyers) {
    const page = await open(`?plan=needs&${buyer}`);
    await page.locator(".buying[aria-busy=false] .answer").waitFor();
    await page.evaluate(() => window.tasks.splice(0));
    medians.push(quantile(await page.evaluate(pressEachJob, presses), 0.5));
    tasks.push(...(await page.evaluate(() => window.tasks)));
    await page.close();
  }
  print(`${name}, slowest of ${medians.map(Math.round).join(", ")}`, Math.max(...medians), "ms", bound);
  print("The longest task of those searches", Math.max(...tasks), "ms", 100);
}

async function arrive() {
  const baseline = await serve(process.argv[2], { brotli: true });
  for (const [name, link, bound] of ARRIVALS) {
    const [now, before] = await timeFirstResult(browser, [site, baseline], link);
    print(`First result, ${name} (${Math.round(now)} ms over ${Math.round(before)} ms)`, now / before, "×", bound);
  }
  baseline.close();
}

async function endure() {
  const page = await open("");
  const session = await page.context().newCDPSession(page);
  const memory = async () => {
    await session.send("HeapProfiler.collectGarbage");
    const { usedSize } = await session.send("Runtime.getHeapUsage");
    return usedSize + (await page.evaluate(() => window.wasmMemory.buffer.byteLength));
  };
  await page.evaluate(moveSlider, { ...drag, count: 1000 });
  const before = await memory();
  // Pauses just long enough for the address to be written make the worst case.
  for (let burst = 0; burst < 50; burst++) {
    await page.evaluate(moveSlider, { ...drag, values: positions(49 + (burst % 3), 145 + (burst % 3)), count: 200 });
    await page.waitForTimeout(710);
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

for (const [name, bytes] of Object.entries(wasmBytes())) print(`Wasm in Brotli, ${name}`, bytes / 1000, "KB", MOST_BYTES[name] / 1000);
await arrive();
await slide();
await rank();
await search("A search", BUYERS, 12, 500);
await search("A search at the limits", LARGEST, 3, 500);
await shift("desktop");
await shift("phone", { width: 375, height: 667 });
await endure();
const { lhr } = await lighthouse(site.url, { port: DEBUG_PORT, logLevel: "error" });
for (const { title, score } of Object.values(lhr.categories)) print(`Lighthouse, mobile: ${title}`, score * 100, "", 95, true);
await browser.close();
site.close();
