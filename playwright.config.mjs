import { defineConfig } from "@playwright/test";
import { launchOptions, SITE, serverCommand } from "./tests/support/site.mjs";

export default defineConfig({
  testDir: "tests",
  timeout: 180_000,
  expect: { timeout: 90_000 },
  workers: 1,
  forbidOnly: true,
  reporter: "list",
  use: { baseURL: SITE, viewport: { width: 1440, height: 900 }, launchOptions, serviceWorkers: "block" },
  webServer: { command: serverCommand.join(" "), url: SITE },
});
