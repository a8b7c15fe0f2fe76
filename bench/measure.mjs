// Timing and summing up.

import { execFileSync } from "node:child_process";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";

/** @param {number[]} values */
export function median(values) {
  return [...values].sort((a, b) => a - b)[Math.floor(values.length / 2)];
}

/**
 * @template T
 * @param {() => T} work
 * @returns {{ result: T, ms: number }}
 */
export function timed(work) {
  const start = performance.now();
  const result = work();
  return { result, ms: performance.now() - start };
}

/**
 * Runs one of the Python peers and gives its JSON result.
 * @param {string} script
 * @param {string[]} args
 */
export function peer(script, ...args) {
  return JSON.parse(execFileSync("python", [`bench/${script}`, ...args], { stdio: "pipe" }).toString());
}

/**
 * @param {number} ours
 * @param {number} theirs
 * @param {string} unit
 */
export function beside(ours, theirs, unit) {
  const show = (/** @type {number} */ value) => `${Number(value.toPrecision(3))} ${unit}`;
  return `${show(ours)} against ${show(theirs)}, ${(theirs / ours).toFixed(1)}×`;
}

/**
 * Runs `work` with a function that gives paths in a folder, which is then removed.
 * @param {(path: (name: string) => string) => Promise<string[]>} work
 */
export async function inFolder(work) {
  const folder = mkdtempSync(join(tmpdir(), "cliffscope-"));
  try {
    return await work((name) => join(folder, name));
  } finally {
    rmSync(folder, { recursive: true });
  }
}

/** @typedef {{ value: number, interval: [number, number] }} Estimate */

/**
 * @param {Estimate} estimate
 * @param {number} places
 */
export function show({ value, interval }, places = 3) {
  const [own, low, high] = [value, ...interval].map((figure) => figure.toFixed(places).replace("-", "−"));
  return `${own} (${low} to ${high})`;
}

/**
 * In bold where the interval excludes zero.
 * @param {Estimate} change
 * @param {number} places
 */
export function stressed(change, places = 3) {
  return change.interval[0] * change.interval[1] > 0 ? `**${show(change, places)}**` : show(change, places);
}

/** @param {string[]} cells */
export const row = (...cells) => `| ${cells.join(" | ")} |`;

/** @param {number[]} values */
export const mean = (values) => values.reduce((sum, value) => sum + value) / values.length;

export const BACKBONES = ["visnet", "gotennet", "empp", "moleculeformer", "unimol"];
export const MELTING = ["--target", "mpC", "--where", "donotuse=", "--transform", "lattice-C"];
export const ONE_RUN = ["--loss", "base", "--seeds", "40", "--device", "cpu"];
