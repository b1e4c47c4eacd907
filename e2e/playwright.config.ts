import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { defineConfig } from "@playwright/test";

// Without a Chromium on PATH, Playwright uses its own, which `make test` installs.
const executablePath = (process.env.PATH ?? "")
  .split(delimiter)
  .map((folder) => join(folder, "chromium"))
  .find(existsSync);

export default defineConfig({
  outputDir: "../test-results",
  forbidOnly: Boolean(process.env.CI),
  fullyParallel: true,
  workers: 2,
  timeout: 120_000,
  expect: { timeout: 30_000 },
  reporter: "list",
  use: {
    viewport: { width: 1440, height: 900 },
    permissions: ["clipboard-read", "clipboard-write"],
    launchOptions: { executablePath, args: ["--disable-quic"] },
  },
  projects: [
    { name: "tests", testDir: "tests" },
    { name: "bench", testDir: "bench", testMatch: "*.bench.ts", workers: 1, fullyParallel: false, timeout: 1_800_000 },
  ],
});
