import { defineConfig } from "@playwright/test";
import { chosenBrowser } from "./tests/browsers";

export default defineConfig({
  testDir: "tests",
  outputDir: "../build/designer-tests",
  reporter: "line",
  workers: 2,
  timeout: 90_000,
  expect: { timeout: 10_000 },
  projects: [chosenBrowser()],
  use: {
    viewport: { width: 1440, height: 900 },
    actionTimeout: 10_000,
    screenshot: "only-on-failure",
  },
});
