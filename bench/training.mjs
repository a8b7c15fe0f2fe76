// Training, on the command line and in the page, beside PyTorch and Chemprop.

import { mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { cliffscope } from "../tests/support/site.mjs";
import { epochsOf, finding, idle, open, press, setUp, train } from "./browser.mjs";
import { BACKBONES, beside, inFolder, median, ONE_RUN, peer, timed } from "./measure.mjs";

/** @typedef {import("@playwright/test").Browser} Browser */
/** @typedef {import("./browser.mjs").Epoch} Epoch */

const LIPOPHILICITY = "public/examples/lipophilicity.csv";

/** @param {number} start */
const since = (start) => (performance.now() - start) / 1000;

/** @param {Epoch[]} epochs */
const usual = (epochs) => 1000 * median(epochs.map((epoch) => epoch.seconds));

/**
 * @param {string} _data
 * @param {Browser} browser
 */
export async function epoch(_data, browser) {
  const rounds = /** @type {Record<string, number>[]} */ ([]);
  for (let round = 0; round < 5; round++) {
    const { runs, sizes } = cliffscope("train", LIPOPHILICITY, "--model", "mlp", ...ONE_RUN);
    const page = await open(browser);
    await setUp(page, LIPOPHILICITY, "mlp");
    await train(page);
    const ours = { command: usual(runs[0].epochs), page: usual(await epochsOf(page)) };
    await page.close();
    rounds.push({ ...ours, ...peer("peer_mlp.py", "mlp", String(sizes[0]), String(sizes[1])) });
  }
  const of = (/** @type {string} */ name) => median(rounds.map((round) => round[name]));
  return ["command", "page"].flatMap((where) => [
    `${where}, PyTorch at its fastest: ${beside(of(where), 1000 * of("fastest"), "ms")}`,
    `${where}, PyTorch on one thread too: ${beside(of(where), 1000 * of("one_thread"), "ms")}`,
  ]);
}

/**
 * @param {string} _data
 * @param {Browser} browser
 */
export async function chemprop(_data, browser) {
  const folder = mkdtempSync(join(tmpdir(), "cliffscope-"));
  cliffscope("split", LIPOPHILICITY, "--out", join(folder, "splits.json"));
  const theirs = peer("peer_chemprop.py", LIPOPHILICITY, "logD", join(folder, "splits.json"));
  rmSync(folder, { recursive: true });
  const line = (/** @type {Epoch[]} */ epochs, /** @type {number} */ seconds) => {
    const reached = epochs.findIndex((epoch) => epoch.validation <= theirs.validation);
    const best = Math.min(...epochs.map((epoch) => epoch.validation)).toFixed(3);
    const whole = `whole run ${beside(seconds, theirs.seconds, "s")}, MAE ${best} against ${theirs.validation.toFixed(3)}`;
    const after = epochs.slice(reached + 1).reduce((sum, epoch) => sum + epoch.seconds, 0);
    return reached < 0
      ? `never reached; ${whole}`
      : `${beside(seconds - after, theirs.seconds_to_best, "s")}; ${whole}`;
  };
  const command = timed(() => cliffscope("train", LIPOPHILICITY, "--model", "dmpnn", ...ONE_RUN));
  const [page, start] = [await open(browser), performance.now()];
  await setUp(page, LIPOPHILICITY, "dmpnn");
  await train(page);
  const seconds = since(start);
  return [
    `command: ${line(command.result.runs[0].epochs, command.ms / 1000)}`,
    `page: ${line(await epochsOf(page), seconds)}`,
  ];
}

/**
 * @param {string} _data
 * @param {Browser} browser
 */
export async function click(_data, browser) {
  const lines = [];
  for (const [example, model] of [
    ["ESOL", "mlp"],
    ["Lipophilicity", "gp"],
  ]) {
    const [first, all] = /** @type {number[][]} */ ([[], []]);
    for (let run = 0; run < 3; run++) {
      const page = await open(browser);
      await press(page, example);
      await idle(page);
      await press(page, "Train");
      await page.getByLabel("Model", { exact: true }).selectOption(model);
      const start = performance.now();
      await press(page, "Start training");
      if (model !== "gp") {
        await page.waitForFunction(() => document.querySelector("canvas[width]"));
        first.push(since(start));
      }
      await finding(page, "noise");
      all.push(since(start));
      await page.close();
    }
    const curve = first.length > 0 ? `first curve ${median(first).toFixed(2)} s, ` : "";
    lines.push(`${model} on ${example}: ${curve}verdict ${median(all).toFixed(2)} s`);
  }
  return lines;
}

/** @param {string} _data */
export async function visnet(_data) {
  return inFolder(async (path) => {
    const options = ["--model", "visnet", "--epochs", "3", "--cache", path("conformers.json"), ...ONE_RUN];
    const { runs, sizes } = cliffscope("train", LIPOPHILICITY, ...options);
    const theirs = peer("peer_visnet.py", path("conformers.json"), String(sizes[0]), String(sizes[1]));
    const ours = usual(runs[0].epochs) / 1000;
    return [
      `PyTorch Geometric on one thread too: ${beside(ours, theirs.one_thread, "s")}`,
      `PyTorch Geometric at its fastest: ${beside(ours, theirs.fastest, "s")}`,
    ];
  });
}

/**
 * From the file to the verdict in the page, beside the estimate that it gave.
 * @param {string} _data
 * @param {Browser} browser
 */
export async function models(_data, browser) {
  const lines = [];
  for (const model of [...BACKBONES, "best"]) {
    const page = await open(browser);
    const start = performance.now();
    await setUp(page, model === "best" ? LIPOPHILICITY : "public/examples/freesolv.csv", model);
    if (model !== "best") await page.getByLabel("Seeds").fill("40, 42, 44");
    const estimate = await page.getByText("on the CPU, and").textContent();
    await train(page);
    const verdict = await finding(page, "knn");
    lines.push(`${model}: ${since(start).toFixed(0)} s. ${estimate} ${verdict}`);
    await page.close();
  }
  return lines;
}

/** In a worker: counts dispatches, and the time for which it waits on the GPU. */
function watchGpu() {
  const seen = { dispatches: 0, waiting: 0 };
  const [pass, buffer] = ["GPUComputePassEncoder", "GPUBuffer"].map(
    (name) => Reflect.get(self, name).prototype,
  );
  const [dispatch, map] = [pass.dispatchWorkgroups, buffer.mapAsync];
  pass.dispatchWorkgroups = function (/** @type {number[]} */ ...groups) {
    seen.dispatches++;
    return dispatch.apply(this, groups);
  };
  buffer.mapAsync = function (/** @type {number[]} */ ...range) {
    const start = performance.now();
    return map.apply(this, range).finally(() => {
      seen.waiting += performance.now() - start;
    });
  };
  Reflect.set(self, "seen", seen);
}

/**
 * @param {string} _data
 * @param {Browser} browser
 */
export async function webgpu(_data, browser) {
  // A software adapter takes seconds for a step, so the table is small: 128 molecules train.
  const [lines, epochs, molecules] = [/** @type {string[]} */ ([]), 2, 128];
  const rows = readFileSync("public/examples/freesolv.csv", "utf8").split("\n").slice(0, 161);
  const file = { name: "small.csv", mimeType: "text/csv", buffer: Buffer.from(rows.join("\n")) };
  for (const model of ["mlp", "dmpnn"]) {
    const page = await open(browser);
    await setUp(page, file, model);
    await page.getByLabel("Epochs", { exact: true }).fill(String(epochs));
    await page.keyboard.press("Enter");
    const steps = epochs * Math.ceil(molecules / Number(await page.getByLabel("Batch size").inputValue()));
    await page.getByLabel("Device").selectOption("gpu");
    const adapter = await page.getByLabel("Device").locator("option:checked").textContent();
    // The first run compiles the kernels.
    await train(page);
    const [worker] = page.workers().filter((own) => own.url().includes("training"));
    await worker.evaluate(watchGpu);
    await page.getByLabel("Seeds").fill("42");
    await train(page);
    const { dispatches, waiting } = await worker.evaluate(() => Reflect.get(self, "seen"));
    const ms = (await epochsOf(page)).slice(epochs).reduce((sum, epoch) => sum + 1000 * epoch.seconds, 0);
    const [each, host, whole] = [dispatches, ms - waiting, ms].map((total) => (total / steps).toFixed(1));
    lines.push(
      `${model} on ${adapter}, a step: ${each} dispatches, ${host} ms on the host, ${whole} ms in all`,
    );
    await page.close();
  }
  return lines;
}
