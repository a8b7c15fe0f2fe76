// How well the models predict. These depend on no clock.

import { readdirSync } from "node:fs";
import { join } from "node:path";
import { cliffscope } from "../tests/support/site.mjs";

/** @typedef {{ value: number, interval: [number, number] }} Estimate */

const SEEDS = Array.from({ length: 10 }, (_, position) => 40 + 2 * position).join();

/** @param {string} data */
export async function moleculeace(data) {
  const sets = readdirSync(join(data, "moleculeace")).filter((name) => name.startsWith("CHEMBL"));
  const options = ["--target", "y", "--split-column", "split", "--model", "gp", "--loss", "base"];
  const errors = sets.map(
    (name) => cliffscope("train", join(data, "moleculeace", name), ...options).runs[0].metrics.rmse,
  );
  const mean = errors.reduce((sum, error) => sum + error) / errors.length;
  return [
    ...sets.map((name, position) => `${name}: RMSE ${errors[position].toFixed(3)}`),
    `mean RMSE ${mean.toFixed(4)}`,
  ];
}

/**
 * @param {Estimate} estimate
 * @param {number} places
 */
function show({ value, interval }, places = 3) {
  const [own, low, high] = [value, ...interval].map((figure) => figure.toFixed(places).replace("-", "−"));
  return `${own} (${low} to ${high})`;
}

/** @param {{ mae: Estimate, group_mae: Estimate[] } | null} change */
function changes(change) {
  const stressed = (/** @type {Estimate} */ own) =>
    own.interval[0] * own.interval[1] > 0 ? `**${show(own)}**` : show(own);
  return change ? [change.mae, change.group_mae[4]].map(stressed) : ["", ""];
}

/** The rows of the tables in docs/results.md. */
export async function ablation() {
  const lines = [];
  for (const example of ["esol", "freesolv", "lipophilicity"]) {
    const train = (/** @type {string[]} */ ...options) =>
      cliffscope("train", `public/examples/${example}.csv`, "--seeds", SEEDS, "--device", "cpu", ...options)
        .series;
    const networks = ["mlp", "dmpnn"];
    const arms = networks.flatMap((model) =>
      train("--model", model, "--loss", "base,fixed,adaptive,pair,control").slice(1),
    );
    const [reference, ...gp] = train("--model", "gp");
    lines.push(`${example}: groups of ${reference.metrics.group_sizes}`);
    for (const { name, metrics, change } of [reference, ...gp, ...arms]) {
      const mae = show({ value: metrics.mae, interval: metrics.mae_interval });
      const q4 = show({ value: metrics.group_mae[4], interval: metrics.group_mae_interval[4] });
      const ratio = show({ value: metrics.ratio, interval: metrics.ratio_interval }, 2);
      lines.push(`| ${[name, mae, q4, ratio, ...changes(change)].join(" | ")} |`);
    }
    for (const model of networks) {
      const [, pair] = train("--model", model, "--loss", "pair,control", "--baseline", "control");
      const [, random] = train("--model", model, "--loss", "base", "--method", "random");
      const onRandom = show({ value: random.metrics.mae, interval: random.metrics.mae_interval });
      lines.push(
        `pair against control, and base on a random split: | ${[model, ...changes(pair.change), onRandom].join(" | ")} |`,
      );
    }
  }
  return lines;
}
