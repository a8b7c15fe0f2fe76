// The 2,243 features and the tower: their speed beside RDKit and PyTorch, and their results.

import { execFileSync } from "node:child_process";
import { readFileSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { COMMAND, cliffscope, records } from "../tests/support/site.mjs";
import { finding, idle, open, press } from "./browser.mjs";
import { beside, inFolder, MELTING, median, peer, timed } from "./measure.mjs";

/**
 * @param {string} data
 * @param {import("@playwright/test").Browser} browser
 */
export async function features(data, browser) {
  return inFolder(async (path) => {
    cliffscope("split", join(data, "bradley.csv"), ...MELTING, "--out", path("all.csv"));
    const rows = records(readFileSync(path("all.csv"))).filter((row) => row.split);
    const distinct = [...new Set(rows.filter((_, row) => row % 56 === 0).map((row) => row.smiles))];
    writeFileSync(
      path("in.csv"),
      ["smiles,y", ...distinct.map((smiles, row) => `${smiles},${row}.5`)].join("\n"),
    );
    const options = ["--replicates", "keep", "--features", "raw", "--out", path("out.csv")];
    const command = timed(() => cliffscope("features", path("in.csv"), ...options));
    const theirs = peer("peer_lattice.py", path("in.csv"));
    const gaps = records(readFileSync(path("out.csv"))).map((row, i) =>
      Math.abs(Number(row.radius_of_gyration) / theirs.radii[i] - 1),
    );

    const page = await open(browser);
    await page.locator(".drop-zone input").setInputFiles(path("in.csv"));
    await finding(page, "cliffs");
    await idle(page);
    await press(page, "Train");
    await page.getByLabel("Model", { exact: true }).selectOption("tower");
    const start = performance.now();
    await press(page, "Start training");
    await page.waitForFunction(() => document.querySelector("canvas[width]"), null, { timeout: 600_000 });
    return [
      `${distinct.length} molecules; radii differ by ${(100 * median(gaps)).toFixed(2)}% (median)`,
      `command: ${beside(command.ms / 1000, theirs.seconds, "s")}`,
      `page, to the first curve: ${beside((performance.now() - start) / 1000, theirs.seconds, "s")}`,
    ];
  });
}

/** @param {string} data */
export async function tower(data) {
  const options = [
    "--model",
    "tower",
    "--features",
    "flat",
    "--loss",
    "base",
    "--seeds",
    "40",
    "--device",
    "cpu",
  ];
  const rounds = Array.from({ length: 3 }, () => {
    const { runs, sizes } = cliffscope(
      "train",
      join(data, "bradley.csv"),
      ...MELTING,
      ...options,
      "--epochs",
      "10",
    );
    const ours = median(runs[0].epochs.map((/** @type {{ seconds: number }} */ epoch) => epoch.seconds));
    return { ours, ...peer("peer_mlp.py", "tower", String(sizes[0]), String(sizes[1])) };
  });
  const of = (/** @type {string} */ name) => 1000 * median(rounds.map((round) => round[name]));
  return ["fastest", "one_thread"].map((way) => `PyTorch, ${way}: ${beside(of("ours"), of(way), "ms")}`);
}

/**
 * The tables of docs/melting-points.md. The shapes stay beside the command, for the next time.
 * @param {string} data
 */
export async function melting(data) {
  const cache = ["--cache", join(dirname(COMMAND), "bradley-shapes.json")];
  const single = "--model tower --loss base --test 0.15 --val 0.15";
  return [
    `${single} --method scaffold --control`,
    `${single} --method random --replicates keep`,
    "--folds 5 --loss base --model tower --features article,flat,blocks",
    "--folds 5 --loss base,fixed,adaptive,pair --model tower",
    "--folds 5 --loss base --model tower,funnel,retrieval --gate static,boosted,mixture,contrastive",
    "--folds 5 --loss base --model tower --fold-scheme scaffold",
    "--folds 5 --loss base --model tower --fold-scheme random",
  ].map((options) => {
    const all = [
      "train",
      join(data, "bradley.csv"),
      ...MELTING,
      ...cache,
      "--device",
      "cpu",
      ...options.split(" "),
    ];
    return `${options}\n${execFileSync(COMMAND, all, { stdio: "pipe" })}`;
  });
}
