import { defineConfig } from "@playwright/test";

export default defineConfig({
  testDir: "e2e",
  testMatch: "**/*.spec.ts",
  fullyParallel: true,
  forbidOnly: Boolean(process.env.CI),
  workers: 2,
  timeout: 60_000,
  expect: { timeout: 10_000 },
  reporter: "list",
  use: {
    timezoneId: "America/Los_Angeles",
    locale: "en-US",
    screenshot: "only-on-failure",
    launchOptions: { executablePath: process.env.SIMAIR_BROWSER },
  },
});
