// Driving the built site.

import { readFileSync } from "node:fs";
import { records, SITE } from "../tests/support/site.mjs";

/** @typedef {import("@playwright/test").Browser} Browser */
/** @typedef {import("@playwright/test").Page} Page */
/** @typedef {{ validation: number, seconds: number }} Epoch */

/**
 * @param {Page} page
 * @param {string} text
 */
export async function finding(page, text) {
  const current = page.locator("h2.finding[aria-busy=false]", { hasText: text });
  await current.waitFor();
  return (await current.textContent()) ?? "";
}

/** @param {Page} page */
export const idle = (page) => page.locator(".activity").waitFor({ state: "detached" });

/**
 * @param {Page} page
 * @param {string | RegExp} name
 */
export const press = (page, name) => page.getByRole("button", { name, exact: true }).click();

/**
 * @param {Browser} browser
 * @param {{ oneWorker?: boolean }} options
 */
export async function open(browser, { oneWorker = false } = {}) {
  const page = await browser.newPage({ viewport: { width: 1440, height: 900 }, serviceWorkers: "block" });
  page.setDefaultTimeout(300_000);
  if (oneWorker) {
    await page.addInitScript(() => Object.defineProperty(navigator, "hardwareConcurrency", { value: 1 }));
  }
  await page.goto(SITE);
  await finding(page, "cliffs among");
  await idle(page);
  return page;
}

/**
 * @param {Page} page
 * @param {string | RegExp} button
 */
export async function download(page, button) {
  const [file] = await Promise.all([page.waitForEvent("download"), press(page, button)]);
  return readFileSync(await file.path());
}

/**
 * Opens a file, and sets the form to one run of a model.
 * @param {Page} page
 * @param {string | { name: string, mimeType: string, buffer: Buffer }} file
 * @param {string} model
 */
export async function setUp(page, file, model) {
  await page.locator(".drop-zone input").setInputFiles(file);
  await press(page, "Train");
  await page.getByText("More settings").click();
  for (const name of ["fixed", "adaptive", "Also on the random split"]) {
    await page.getByRole("checkbox", { name, exact: true }).uncheck();
  }
  await page.getByLabel("Model", { exact: true }).selectOption(model);
  if (model !== "gp") await page.getByLabel("Seeds").fill("40");
}

/** @param {Page} page */
export async function train(page) {
  await press(page, "Start training");
  await page.getByRole("button", { name: "Stop training" }).waitFor({ state: "hidden", timeout: 900_000 });
}

/**
 * @param {Page} page
 * @returns {Promise<Epoch[]>}
 */
export async function epochsOf(page) {
  const rows = records(await download(page, /Save the epochs as CSV/));
  return rows.map((row) => ({ validation: Number(row.validation), seconds: Number(row.seconds) }));
}
