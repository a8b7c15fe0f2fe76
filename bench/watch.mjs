// What a journey costs, on the command line and in the page.

import { spawnSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { COMMAND } from "../tests/support/site.mjs";

/** @typedef {import("@playwright/test").Page} Page */
/** @typedef {Record<string, number[]>} Stages The seconds of each time that a stage ran. */

/** @param {[string, number][]} entries */
function byStage(entries) {
  const groups = Map.groupBy(entries, ([name]) => name);
  return Object.fromEntries([...groups].map(([name, own]) => [name, own.map(([, seconds]) => seconds)]));
}

/**
 * Runs the command, and gives its result or its refusal with what that cost.
 * @param {string[]} args
 */
export function watchCommand(...args) {
  const command = ["-f", "cost %e %M", COMMAND, ...args, "--timings", "--json"];
  const { stdout, stderr, status } = spawnSync("time", command, { encoding: "utf8", maxBuffer: 2 ** 30 });
  const [, seconds, kilobytes] = (stderr.match(/cost (\S+) (\d+)\n$/) ?? []).map(Number);
  const stages = [...stderr.matchAll(/^(.+) took ([\d.]+) s\.$/gm)];
  return {
    result: status === 0 ? JSON.parse(stdout) : null,
    refusal: stderr.match(/^error: (.+)/m)?.[1],
    cost: `${seconds.toFixed(1)} s, ${((kilobytes * 1024) / 1e6).toFixed(0)} MB`,
    stages: byStage(stages.map(([, name, seconds]) => [name, Number(seconds)])),
  };
}

/**
 * The stages that the page's workers have finished since this was last called.
 * @param {Page} page
 */
export async function takeStages(page) {
  const take = () => {
    const entries = performance.getEntriesByType("measure");
    performance.clearMeasures();
    return entries.map((entry) => /** @type {[string, number]} */ ([entry.name, entry.duration / 1000]));
  };
  // A helper may be ended meanwhile.
  const all = await Promise.all(page.workers().map((worker) => worker.evaluate(take).catch(() => [])));
  return byStage(all.flat());
}

/** In the analysis worker: notes the longest time for which it could not have heard a Stop. */
function watchDeafness() {
  const longest = { ms: 0, after: "" };
  let last = performance.now();
  setInterval(() => {
    const now = performance.now();
    if (now - last > longest.ms) {
      const marks = performance.getEntriesByType("mark");
      Object.assign(longest, { ms: now - last, after: marks.at(-1)?.name });
    }
    last = now;
  }, 10);
  Reflect.set(self, "deafness", longest);
}

function watchTasks() {
  const tasks = /** @type {number[]} */ ([]);
  Reflect.set(window, "longTasks", tasks);
  const note = (/** @type {PerformanceObserverEntryList} */ list) =>
    tasks.push(...list.getEntries().map((task) => task.duration));
  new PerformanceObserver(note).observe({ type: "longtask" });
}

/**
 * Starts to watch a page. The function that it gives says what was seen.
 * @param {Page} page
 */
export async function watchPage(page) {
  const [worker] = page.workers();
  await Promise.all([page.evaluate(watchTasks), worker.evaluate(watchDeafness), takeStages(page)]);
  return async () => {
    const task = await page.evaluate(() => Math.max(0, ...Reflect.get(window, "longTasks")));
    const { ms, after } = await worker.evaluate(() => Reflect.get(self, "deafness"));
    // Workers are threads of the page's process, whose peak resident size Linux keeps.
    const session = await page.context().browser()?.newBrowserCDPSession();
    const processes = (await session?.send("SystemInfo.getProcessInfo"))?.processInfo ?? [];
    const peaks = processes
      .filter(({ type }) => type === "renderer")
      .map(({ id }) => Number(readFileSync(`/proc/${id}/status`, "utf8").match(/VmHWM:\s+(\d+)/)?.[1]));
    return [
      `${((Math.max(...peaks) * 1024) / 1e6).toFixed(0)} MB`,
      `longest task ${task > 0 ? task : "under 50"} ms`,
      `Stop within ${ms.toFixed(0)} ms (${after})`,
    ].join(", ");
  };
}
