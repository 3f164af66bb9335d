// How the tests and the benchmark start Chromium. scripts/setup.sh sets CHROMIUM.

export const launchOptions = {
  executablePath: process.env.CHROMIUM || undefined,
  args: ["--disable-background-networking", "--disable-component-update", "--disable-sync", "--disable-quic"],
};
