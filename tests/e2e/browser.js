// How the tests and the benchmark start their browsers. scripts/setup.sh sets CHROMIUM and FIREFOX.

export const launchOptions = {
  executablePath: process.env.CHROMIUM || undefined,
  args: ["--disable-background-networking", "--disable-component-update", "--disable-sync", "--disable-quic"],
};

/** Playwright drives a stock Firefox through WebDriver BiDi. Without one, it uses its own build. */
export const firefoxOptions = {
  browserName: "firefox",
  channel: process.env.FIREFOX ? "moz-firefox" : undefined,
  launchOptions: { executablePath: process.env.FIREFOX || undefined },
  // Firefox has no command for emulating these.
  colorScheme: null,
  contrast: null,
  forcedColors: null,
  reducedMotion: null,
};
