// What `stages` has a user do. Each journey gives the times of its stages, both ways.

import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { download, epochsOf, finding, idle, open, press, setUp, train } from "./browser.mjs";
import { ONE_RUN } from "./measure.mjs";
import { takeStages, watchCommand, watchPage } from "./watch.mjs";

/** @typedef {import("@playwright/test").Page} Page */
/** @typedef {import("./watch.mjs").Stages} Stages */
/**
 * @typedef {object} Journey
 * @property {(path: (name: string) => string) => string[][]} commands
 * @property {(page: Page, path: (name: string) => string) => Promise<Stages | void>} inPage
 */

/**
 * @param {Page} page
 * @param {string} step
 * @param {string[]} files
 */
async function drop(page, step, ...files) {
  await press(page, step);
  await page.locator(".drop-zone input").setInputFiles(files);
  await page
    .locator(".open-table", { hasText: /data.*molecules|dated.*molecules/ })
    .waitFor({ timeout: 300_000 });
}

/**
 * @param {string} file
 * @returns {Journey}
 */
export const reading = (file) => ({
  commands: (path) => [["inspect", path(file)]],
  inPage: (page, path) => drop(page, "Data", path(file)),
});

/**
 * @param {string} option
 * @param {string} step
 * @param {RegExp} label
 * @returns {Journey}
 */
export const rereading = (option, step, label) => ({
  commands: (path) => [["inspect", path("data.csv"), option]],
  async inPage(page, path) {
    await drop(page, step, path("data.csv"));
    await page.locator("details").evaluateAll((all) => all.map((own) => own.setAttribute("open", "")));
    const before = await takeStages(page);
    await page.getByRole("checkbox", { name: label }).check();
    const isRead = () => performance.getEntriesByName("Reading values", "measure").length > 0;
    while (!(await page.workers()[0].evaluate(isRead))) await page.waitForTimeout(200);
    return { "Reading the file": before["Reading the file"] };
  },
});

/**
 * Turns the first pages of the list of cliffs, and gives the pairs that were drawn.
 * @param {Page} page
 */
async function browseCliffs(page) {
  const [listing, smiles] = [page.locator(".listing"), /** @type {(string | null)[]} */ ([])];
  const next = listing.getByRole("button", { name: "Next" });
  for (let pages = 1; ; pages++) {
    await listing.getByText(`${smiles.length / 2 + 1} to `).waitFor();
    smiles.push(
      ...(await listing.locator("[role=img]").evaluateAll((all) => all.map((own) => own.ariaLabel))),
    );
    if (pages === 10 || (await next.isDisabled())) break;
    await next.click();
  }
  return smiles.flatMap((own, place) => (place % 2 ? [[smiles[place - 1], own]] : []));
}

/** @type {Journey} */
export const splitting = {
  commands: (path) => [
    ...["cliff", "random", "scaffold", "time"].map((method) => [
      ...["split", path("dated.csv"), "--method", method, "--out", path("out.csv")],
    ]),
    ["split", path("dated.csv"), "--method", "cluster"],
    ["train", path("dated.csv"), "--model", "knn", "--folds", "5"],
  ],
  async inPage(page, path) {
    await drop(page, "Split", path("dated.csv"));
    await finding(page, "CliffSplit");
    await idle(page);
    await page
      .getByRole("button", { name: "Compare them too" })
      .evaluateAll(([own]) => own?.dispatchEvent(new Event("click", { bubbles: true })));
    await finding(page, "CliffSplit");
    await idle(page);
    await download(page, "Training table");
    await press(page, "Studies");
    await download(page, "Save this study to a file");
    await press(page, "Close");
    await press(page, "Cliffs");
    writeFileSync(path("pairs.json"), JSON.stringify(await browseCliffs(page)));
    await press(page, "Train");
    await page.locator("details").evaluateAll((all) => all.map((own) => own.setAttribute("open", "")));
    await page.getByLabel("Folds", { exact: true }).fill("5");
    await page.keyboard.press("Enter");
    await page.getByText("where an even share is").first().waitFor({ timeout: 300_000 });
  },
};

/** @type {Journey} */
export const auditing = {
  commands: (path) => [
    ["audit", path("data.csv"), "--split", path("split.csv"), "--out", path("report.html")],
  ],
  async inPage(page, path) {
    await drop(page, "Audit", path("data.csv"), path("split.csv"));
    await finding(page, "The split in");
    await download(page, "Download the report");
  },
};

/**
 * @param {string} model
 * @returns {Journey}
 */
export function training(model) {
  const isNetwork = !["gp", "best"].includes(model);
  const isLattice = ["tower", "funnel", "retrieval"].includes(model);
  // The browser compiles the code during the first moments, so quick epochs need to be many.
  const epochs = ["mlp", "tower", "retrieval"].includes(model) ? "15" : "3";
  const options = [...(isNetwork ? ["--epochs", epochs] : []), ...(isLattice ? ["--features", "flat"] : [])];
  return {
    commands: (path) => [
      [
        "train",
        path("data.csv"),
        "--model",
        model,
        "--cache",
        path("conformers.json"),
        ...ONE_RUN,
        ...options,
      ],
    ],
    async inPage(page, path) {
      await setUp(page, path("data.csv"), model);
      if (isLattice) await page.getByLabel("Features").selectOption("flat");
      if (isNetwork) await page.getByLabel("Epochs", { exact: true }).fill(epochs);
      await page.keyboard.press("Tab");
      await train(page);
      if (isNetwork) return { Epoch: (await epochsOf(page)).map((epoch) => epoch.seconds) };
    },
  };
}

/**
 * Makes a journey both ways.
 * @param {Journey} journey
 * @param {string} folder
 * @param {import("@playwright/test").Browser} browser
 */
export async function make(journey, folder, browser) {
  const path = (/** @type {string} */ name) => join(folder, name);
  const runs = journey.commands(path).map((args) => watchCommand(...args));
  const refusal = runs.find((run) => !run.result)?.refusal;
  if (refusal) throw new Error(refusal);
  const [run] = runs[0].result.runs ?? [];
  /** @type {Stages} */
  const command = Object.assign(
    {},
    ...runs.map(({ stages }) => stages).toReversed(),
    run && {
      Training: [run.seconds],
      Epoch: run.epochs.map((/** @type {{ seconds: number }} */ epoch) => epoch.seconds),
    },
  );

  const page = await open(browser);
  const seen = await watchPage(page);
  const given = await journey.inPage(page, path);
  const inPage = { ...(await takeStages(page)), ...given };
  const costs = `command ${runs[0].cost}; page ${await seen()}`;
  await page.close();
  return { command, inPage, costs };
}
