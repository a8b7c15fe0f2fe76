// The largest inputs, from the file to a split: time, memory, and how soon the page answers.

import { existsSync, writeFileSync } from "node:fs";
import { basename, join } from "node:path";
import { denseSeries } from "../tests/support/site.mjs";
import { finding, idle, open, press } from "./browser.mjs";
import { inFolder } from "./measure.mjs";
import { watchCommand, watchPage } from "./watch.mjs";

/** @typedef {import("@playwright/test").Browser} Browser */

/**
 * @param {Browser} browser
 * @param {string} file
 * @param {string | RegExp} [answer] The button that answers the page's question.
 */
async function inPage(browser, file, answer) {
  const page = await open(browser);
  await press(page, "Split");
  const [seen, start] = [await watchPage(page), performance.now()];
  const since = () => `${((performance.now() - start) / 1000).toFixed(1)} s`;
  await page.locator(".drop-zone input").setInputFiles(file);
  await page.locator(".open-table", { hasText: basename(file) }).waitFor();
  if (answer) await press(page, answer);
  const asked = answer ? ` (asked after ${since()})` : "";
  await finding(page, "CliffSplit exposes");
  const whole = since();
  await idle(page);
  const line = `page: ${whole}${asked}, ${await seen()}`;
  await page.close();
  return line;
}

/** @param {string[]} args */
function command(...args) {
  const { result, refusal, cost } = watchCommand("split", ...args);
  return `command: ${cost}; ${refusal ?? `${result.exposed_edges} exposed, bound ${result.bound}`}`;
}

/**
 * @param {string} data
 * @param {Browser} browser
 */
export async function qm9(data, browser) {
  const file = join(data, "qm9.csv");
  return [command(file, "--target", "gap"), await inPage(browser, file, "gap")];
}

/**
 * @param {string} data
 * @param {Browser} browser
 */
export async function large(data, browser) {
  const file = join(data, "large.csv");
  return [command(file), await inPage(browser, file)];
}

/** @param {string} data */
export async function million(data) {
  const file = join(data, "million.csv");
  return [existsSync(file) ? command(file) : "left out, since there is no million.csv"];
}

/**
 * @param {string} _data
 * @param {Browser} browser
 */
export async function dense(_data, browser) {
  return inFolder(async (path) => {
    writeFileSync(path("dense.csv"), denseSeries());
    const refused = command(path("dense.csv"));
    const fitting = refused.match(/threshold of ([\d.]+) would/)?.[1] ?? "0.5";
    return [
      refused,
      command(path("dense.csv"), "--threshold", fitting),
      await inPage(browser, path("dense.csv"), /Use τ/),
    ];
  });
}
