// The paper's five backbones and `best`, beside published figures.
// Finished runs are kept beside the command, in `results/`, so these go on where they stopped.

import { mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { gunzipSync } from "node:zlib";
import paper from "../src/page/paper.json" with { type: "json" };
import { COMMAND, cliffscope, records } from "../tests/support/site.mjs";
import { BACKBONES, MELTING, mean, row, show, stressed } from "./measure.mjs";

/** @typedef {import("./measure.mjs").Estimate} Estimate */

const KEPT = join(dirname(COMMAND), "results");
const MEV_IN_HARTREE = 27_211.386;
const SEEDS = "40";

/** @param {number[][]} errors Rows of table 2, whose order is not that of BACKBONES. */
const baseOnly = (errors) =>
  [2, 1, 4, 3, 0].map((own) => `${errors[own][5].toFixed(3)};${errors[own][4].toFixed(2)}`);

/**
 * The paper's tables 2 and 3, in the order of BACKBONES: the MAE of base, fixed and adaptive, and base's Q4/Q1.
 * @type {Record<string, string[]>}
 */
const PUBLISHED = {
  esol: baseOnly(paper.esol.errors),
  freesolv: baseOnly(paper.freesolv.errors),
  lipophilicity: [
    ".475 .440 .431;1.52",
    ".518 .492 .480;1.37",
    ".617 .582 .569;1.45",
    ".541 .496 .481;1.77",
    ".506 .468 .457;1.78",
  ],
  homo: [
    "20.1 18.6 18.4;1.29",
    "19.0 15.9 15.8;2.59",
    "22.8 21.0 20.8;1.26",
    "21.3 19.6 19.4;1.32",
    "29.5 27.1 26.9;1.24",
  ],
};

/** @param {string[]} options */
function train(...options) {
  mkdirSync(KEPT, { recursive: true });
  return cliffscope("train", ...options, "--resume", KEPT);
}

const examples = () =>
  Object.entries(paper).map(([name, { fraction, sizes, coverage }]) => ({
    name,
    options: [
      `public/examples/${name}.csv`,
      "--replicates",
      "keep",
      ...`--fraction ${fraction} --val ${sizes[1]} --test ${sizes[2]} --exposure ${coverage}`.split(" "),
    ],
  }));

/**
 * Every fourth of QM9's molecules of up to eight heavy atoms, with its computed geometry.
 * @param {string} data
 */
function qm9(data) {
  const all = gunzipSync(readFileSync(join(data, "qm9_small_3d.sdf.gz"))).toString();
  const path = join(KEPT, "qm9.sdf");
  mkdirSync(KEPT, { recursive: true });
  writeFileSync(
    path,
    all
      .split(/(?<=\$\$\$\$\n)/)
      .filter((_, position) => position % 4 === 0)
      .join(""),
  );
  return path;
}

/**
 * @param {Estimate} estimate
 * @param {number} unit
 * @returns {Estimate}
 */
const scaled = ({ value, interval: [low, high] }, unit) => ({
  value: value * unit,
  interval: [low * unit, high * unit],
});

/** @param {string} data */
export async function backbones(data) {
  const lines = [];
  const common = [
    "--model",
    BACKBONES.join(),
    "--device",
    "cpu",
    "--seeds",
    SEEDS,
    "--cache",
    join(KEPT, "conformers.cache"),
  ];
  for (const { name, options } of [
    ...examples(),
    { name: "homo", options: [qm9(data), "--target", "homo"] },
  ]) {
    const { series, sizes } = train(...options, ...common);
    const [unit, places] = name === "homo" ? [MEV_IN_HARTREE, 0] : [1, 3];
    lines.push(`${name}: sets of ${sizes}, groups of ${series[0].metrics.group_sizes}`);
    for (const { name: title, metrics, against_base: change } of series) {
      const [model, arm] = title.split(" ");
      const [errors, ratio] = PUBLISHED[name][BACKBONES.indexOf(model)]?.split(";") ?? ["", ""];
      const changes = change
        ? [change.mae, change.group_mae[4]].map((own) => stressed(scaled(own, unit), places))
        : ["", ""];
      lines.push(
        row(
          title,
          show(scaled({ value: metrics.mae, interval: metrics.mae_interval }, unit), places),
          errors.split(" ")[["base", "fixed", "adaptive"].indexOf(arm)]?.replace(/^\./, "0.") ?? "",
          show({ value: metrics.ratio, interval: metrics.ratio_interval }, 2),
          arm === "base" ? ratio : "",
          ...changes,
        ),
      );
    }
  }
  for (const target of ["lumo", "gap"]) {
    const { series } = train(qm9(data), "--target", target, "--loss", "base", "--epochs", "10", ...common);
    const cell = (/** @type {{ metrics: { mae: number, r2: number } }} */ { metrics }) =>
      `${(metrics.mae * MEV_IN_HARTREE).toFixed(0)}; ${metrics.r2.toFixed(2)}`;
    lines.push(`MAE and R² of knn and each base: ${row(target, ...series.map(cell))}`);
  }
  return lines;
}

/** @param {string} data */
export async function best(data) {
  const lines = [];
  const percent = (/** @type {Estimate | null} */ own) => (own ? `${(100 * own.value).toFixed(0)}%` : "–");
  for (const { name, options } of examples()) {
    const { metrics, coverage } = train(...options, "--model", "best", "--loss", "base").series[1];
    const mae = show({ value: metrics.mae, interval: metrics.mae_interval });
    lines.push(
      row(name, mae, coverage.half_width.toFixed(2), ...[coverage.all, ...coverage.groups].map(percent)),
    );
  }

  const errors = /** @type {number[][]} */ ([]);
  for (const name of readdirSync(join(data, "moleculeace")).filter((own) => own.startsWith("CHEMBL"))) {
    const path = join(data, "moleculeace", name);
    const options = ["--target", "y", "--split-column", "split", "--replicates", "keep"];
    const { runs, test } = train(path, ...options, "--model", "gp,best", "--loss", "base", "--seeds", "40");
    const rows = records(readFileSync(path));
    const rmse = (/** @type {number[]} */ predictions, /** @type {boolean} */ onlyCliffs) => {
      const squares = predictions.flatMap((value, position) => {
        const { y, cliff_mol: isCliff } = rows[test[position]];
        return onlyCliffs && isCliff !== "1" ? [] : [(value - Number(y)) ** 2];
      });
      return Math.sqrt(mean(squares));
    };
    const own = [runs[0], runs[1]].flatMap((run) =>
      [false, true].map((onlyCliffs) => rmse(run.predictions, onlyCliffs)),
    );
    errors.push(own);
    lines.push(row(name, ...own.map((error) => error.toFixed(3))));
  }
  lines.push(row("Mean", ...errors[0].map((_, column) => mean(errors.map((own) => own[column])).toFixed(3))));

  const folds = train(
    join(data, "bradley.csv"),
    ...MELTING,
    "--folds",
    "5",
    "--model",
    "best",
    "--loss",
    "base",
  );
  const { nmae, r2 } = folds.series.at(-1).by_fold;
  return [...lines, `melting points: nMAE ${JSON.stringify(nmae)}, R² ${JSON.stringify(r2)}`];
}
