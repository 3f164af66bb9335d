// Takes the pictures of the README and the docs from the release in dist/.

import { fileURLToPath } from "node:url";
import { chromium } from "@playwright/test";
import { launchOptions } from "./browser.js";
import { serve } from "./server.js";

/** Each file, its link, and the height of the window. The first is also the link preview. */
const PICTURES = [
  ["assets/site/preview.png", "", 800],
  ["docs/pictures/my-machine.png", "?view=machine&machine=rtx-4070&offload=32&work=agent", 860],
  ["docs/pictures/what-to-buy.png", "?plan=needs&work=agent&budget=4000", 860],
  ["docs/pictures/accuracy.png", "?view=accuracy", 860],
];

const [site, browser] = [await serve(), await chromium.launch(launchOptions)];
for (const [file, link, height] of PICTURES) {
  const page = await browser.newPage({ viewport: { width: 1280, height }, serviceWorkers: "block" });
  await page.goto(site.url + link, { waitUntil: "networkidle" });
  await page.locator("[aria-busy=true]").waitFor({ state: "detached" });
  await page.screenshot({ path: fileURLToPath(new URL(`../../${file}`, import.meta.url)) });
}
await browser.close();
site.close();
