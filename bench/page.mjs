// The built site in Chromium. Jobs are read off the worker's performance timeline.

import { readFileSync } from "node:fs";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import { SITE } from "../tests/support/site.mjs";
import { finding, idle, open, press } from "./browser.mjs";
import { beside, median, peer } from "./measure.mjs";

/** @typedef {import("@playwright/test").Browser} Browser */
/** @typedef {import("@playwright/test").Page} Page */

/**
 * The milliseconds of the latest job of this name.
 * @param {Page} page
 * @param {string} job
 */
function jobTime(page, job) {
  const latest = (/** @type {string} */ name) =>
    performance.getEntriesByName(name, "measure").at(-1)?.duration;
  return page.workers()[0].evaluate(latest, job).then(Number);
}

/**
 * @param {string} data
 * @param {Browser} browser
 */
export async function pairs(data, browser) {
  const [file, page] = [join(data, "qm9.csv"), await open(browser, { oneWorker: true })];
  await page.locator(".drop-zone input").setInputFiles(file);
  await press(page, "Data");
  await page.getByLabel("Replicates").selectOption("keep");
  await press(page, "gap");
  await press(page, "Cliffs");
  const found = (await finding(page, "130,831")).match(/among ([\d,]+)/)?.[1];
  const ours = (await jobTime(page, "Searching for similar pairs")) / 1000;
  await page.close();
  const theirs = peer("peer_pairs.py", file);
  return [`${beside(ours, theirs.seconds, "s")}; ${found} pairs against ${theirs.pairs}`];
}

/**
 * @param {string} data
 * @param {Browser} browser
 */
export async function parse(data, browser) {
  const lines = readFileSync(join(data, "large.csv"), "utf8").split("\n").slice(0, 20_001);
  const column = lines[0].split(",").indexOf("smiles");
  const smiles = lines.slice(1).map((line) => line.split(",")[column]);
  const [page, other] = [await open(browser, { oneWorker: true }), await browser.newPage()];
  await other.goto(new URL("../package.json", SITE).href);
  await other.addScriptTag({ url: "/node_modules/@rdkit/rdkit/dist/RDKit_minimal.js" });
  const [ours, theirs] = /** @type {number[][]} */ ([[], []]);
  for (let run = 0; run < 5; run++) {
    const file = { name: `run${run}.csv`, mimeType: "text/csv", buffer: Buffer.from(lines.join("\n")) };
    await page.locator(".drop-zone input").setInputFiles(file);
    await page.getByText(`${file.name}20,000 molecules`).waitFor();
    await idle(page);
    ours.push(await jobTime(page, "Reading structures"));
    theirs.push(await other.evaluate(timeRdkit, smiles));
  }
  return [
    beside((1000 * median(ours)) / smiles.length, (1000 * median(theirs)) / smiles.length, "µs a molecule"),
  ];
}

/** @param {string[]} smiles */
async function timeRdkit(smiles) {
  const rdkit = await Reflect.get(window, "initRDKitModule")();
  const start = performance.now();
  for (const text of smiles) {
    const molecule = rdkit.get_mol(text);
    molecule.get_morgan_fp_as_uint8array('{"radius":2,"nBits":2048}');
    molecule.delete();
  }
  return performance.now() - start;
}

/**
 * @param {string} _data
 * @param {Browser} browser
 */
export async function visit(_data, browser) {
  const [times, files] = [/** @type {number[]} */ ([]), /** @type {Set<string>} */ (new Set())];
  for (let run = 0; run < 5; run++) {
    const page = await browser.newPage({ serviceWorkers: "block" });
    page.context().on("request", (request) => {
      if (request.url().startsWith(SITE)) files.add(request.url().slice(SITE.length) || "index.html");
    });
    await page.goto(SITE, { waitUntil: "commit" });
    const drawn = await page.waitForFunction(
      () => document.querySelector("canvas[width]") && performance.now(),
    );
    times.push(Number(await drawn.jsonValue()));
    await page.close();
  }
  const bytes = [...files].reduce((sum, file) => sum + gzipSync(readFileSync(join("dist", file))).length, 0);
  return [`${median(times).toFixed(0)} ms, ${(bytes / 1e6).toFixed(2)} MB gzipped in ${files.size} files`];
}

/**
 * @param {string} _data
 * @param {Browser} browser
 */
export async function slider(_data, browser) {
  const lines = [];
  for (const step of ["Cliffs", "Split"]) {
    for (const [name, values] of Object.entries({
      "Similarity threshold τ": [0.55, 0.6, 0.7, 0.8, 0.65, 0.48, 0.45, 0.4, 0.35, 0.3],
      "Cliff fraction": [0.05, 0.12, 0.15, 0.2, 0.25, 0.3, 0.4, 0.5, 0.02],
    })) {
      const page = await open(browser);
      await press(page, "Lipophilicity");
      await finding(page, "1,686");
      await press(page, step);
      const times = [];
      for (const value of values) {
        await idle(page);
        times.push(await page.getByRole("slider", { name }).evaluate(timeMove, value));
      }
      lines.push(
        `${step}, ${name}: median ${median(times).toFixed(0)} ms, worst ${Math.max(...times).toFixed(0)} ms`,
      );
      await page.close();
    }
  }
  return lines;
}

/**
 * From a slider's move to the end of the frame that shows the new result.
 * @param {HTMLInputElement} input
 * @param {number} value
 */
async function timeMove(input, value) {
  const current = () => document.querySelector("h2.finding[aria-busy=false]")?.textContent;
  const [before, start] = [current(), performance.now()];
  input.value = String(value);
  input.dispatchEvent(new Event("input", { bubbles: true }));
  do await new Promise(requestAnimationFrame);
  while ((current() ?? before) === before);
  await new Promise((resolve) => setTimeout(resolve));
  return performance.now() - start;
}

/**
 * QM9's table of molecules: its frames while it scrolls, a sort, and a substructure search.
 * @param {string} data
 * @param {Browser} browser
 */
export async function table(data, browser) {
  const page = await open(browser);
  await press(page, "Data");
  await page.locator(".drop-zone input").setInputFiles(join(data, "qm9.csv"));
  await press(page, "gap");
  await finding(page, "130,831 rows");
  await idle(page);
  const frames = await page.getByRole("table", { name: "Molecules" }).evaluate(async (frame) => {
    frame.scrollIntoView();
    const times = /** @type {number[]} */ ([]);
    for (let move = 0; move < 300; move++) {
      frame.scrollTop += move % 50 === 0 ? 1e6 : 60;
      times.push(await new Promise(requestAnimationFrame));
    }
    return times.slice(1).map((time, position) => time - times[position]);
  });
  const seconds = async (/** @type {() => Promise<void>} */ act) => {
    const start = performance.now();
    await act();
    await page.locator(".pager", { hasText: "molecules" }).waitFor({ timeout: 300_000 });
    return ((performance.now() - start) / 1000).toFixed(2);
  };
  const sort = await seconds(() => press(page, "Sort by Value"));
  await page.getByLabel("Search by").selectOption("Substructure");
  const search = await seconds(() => page.getByRole("searchbox").fill("c1ccncc1"));
  return [
    `frames: median ${median(frames).toFixed(0)} ms, worst ${Math.max(...frames).toFixed(0)}; sort ${sort} s; substructure ${search} s`,
  ];
}
