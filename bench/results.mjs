// Every arm of the quick models, from ten seeds. These results depend on no clock.

import { cliffscope } from "../tests/support/site.mjs";
import { row, show, stressed } from "./measure.mjs";

/** @typedef {import("./measure.mjs").Estimate} Estimate */

const SEEDS = Array.from({ length: 10 }, (_, position) => 40 + 2 * position).join();

/** @param {{ mae: Estimate, group_mae: Estimate[] } | null} change */
function changes(change) {
  return change ? [change.mae, change.group_mae[4]].map((own) => stressed(own)) : ["", ""];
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
      lines.push(row(name, mae, q4, ratio, ...changes(change)));
    }
    for (const model of networks) {
      const [, pair] = train("--model", model, "--loss", "pair,control", "--baseline", "control");
      const [, random] = train("--model", model, "--loss", "base", "--method", "random");
      const onRandom = show({ value: random.metrics.mae, interval: random.metrics.mae_interval });
      lines.push(
        `pair against control, and base on a random split: ${row(model, ...changes(pair.change), onRandom)}`,
      );
    }
  }
  return lines;
}
