// The time from asking for an address to its first painted bar, on a slow phone with an empty cache.

/** Lighthouse's slow 4G: 150 ms there and back, and 1.6 Mbit/s. */
const SLOW_4G = { offline: false, latency: 150, downloadThroughput: 1_638_400 / 8, uploadThroughput: 750_000 / 8 };
const CPU_SLOWDOWN = 4;
const LOADS = 3;

/** Runs in the page. A timer that is set in a frame fires once that frame is painted. */
function noteFirstBar() {
  const look = () => {
    if (!document.querySelector(".row .track > *")?.checkVisibility()) return requestAnimationFrame(look);
    setTimeout(() => (window.firstBar = performance.now()));
  };
  requestAnimationFrame(look);
}

async function load(browser, address, isSlow) {
  const page = await browser.newPage({ viewport: { width: 375, height: 740 }, serviceWorkers: "block" });
  const session = await page.context().newCDPSession(page);
  if (isSlow) {
    await session.send("Network.enable");
    await session.send("Network.emulateNetworkConditions", SLOW_4G);
    await session.send("Emulation.setCPUThrottlingRate", { rate: CPU_SLOWDOWN });
  }
  await page.addInitScript(noteFirstBar);
  await page.goto(address, { waitUntil: "commit", timeout: 120_000 });
  const time = await (await page.waitForFunction(() => window.firstBar, null, { polling: 250, timeout: 120_000 })).jsonValue();
  if (!isSlow) await page.locator("[data-ready]").waitFor({ state: "attached", timeout: 120_000 });
  await page.close();
  return time;
}

/** The median milliseconds on each site. They take turns, after a load that has each host compress its files. */
export async function timeFirstResult(browser, sites, link) {
  for (const { url } of sites) await load(browser, url + link, false);
  const times = sites.map(() => []);
  for (let turn = 0; turn < LOADS; turn++) {
    for (const [index, { url }] of sites.entries()) times[index].push(await load(browser, url + link, true));
  }
  return times.map((all) => all.sort((a, b) => a - b)[Math.floor(LOADS / 2)]);
}
