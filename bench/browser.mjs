// Driving the built site.

import { SITE } from "../tests/support/site.mjs";

/** @typedef {import("@playwright/test").Browser} Browser */
/** @typedef {import("@playwright/test").Page} Page */

/**
 * @param {Page} page
 * @param {string} text
 */
export async function finding(page, text) {
  const current = page.locator("h2.finding[aria-busy=false]", { hasText: text });
  await current.waitFor({ timeout: 300_000 });
  return (await current.textContent()) ?? "";
}

/** @param {Page} page */
export const idle = (page) => page.locator(".activity").waitFor({ state: "detached", timeout: 300_000 });

/**
 * @param {Page} page
 * @param {string} name
 */
export const press = (page, name) => page.getByRole("button", { name, exact: true }).click();

/**
 * @param {Browser} browser
 * @param {{ oneWorker?: boolean }} options
 */
export async function open(browser, { oneWorker = false } = {}) {
  const page = await browser.newPage({ viewport: { width: 1440, height: 900 }, serviceWorkers: "block" });
  if (oneWorker) {
    await page.addInitScript(() => Object.defineProperty(navigator, "hardwareConcurrency", { value: 1 }));
  }
  await page.goto(SITE);
  await finding(page, "cliffs among");
  await idle(page);
  return page;
}
