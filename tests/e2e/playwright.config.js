import { defineConfig } from "@playwright/test";
import { firefoxOptions, launchOptions } from "./browser.js";

export default defineConfig({
  testMatch: "*.spec.js",
  fullyParallel: true,
  forbidOnly: true,
  workers: 2,
  timeout: 90_000,
  expect: { timeout: 8000 },
  reporter: "list",
  use: { viewport: { width: 1280, height: 800 }, serviceWorkers: "block" },
  projects: [
    { name: "chromium", use: { launchOptions } },
    { name: "firefox", testMatch: "journeys.spec.js", use: firefoxOptions },
  ],
});
