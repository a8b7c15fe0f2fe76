// The audit, and its parts beside MoleculeACE, RDKit and Chemprop.

import { spawnSync } from "node:child_process";
import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { cliffscope, records } from "../tests/support/site.mjs";
import { finding, open } from "./browser.mjs";
import { beside, inFolder, median, peer, timed } from "./measure.mjs";

/** @param {string} data */
export async function flags(data) {
  const sets = readdirSync(join(data, "moleculeace")).filter((name) => name.startsWith("CHEMBL"));
  return sets.map((name) => {
    const file = join(data, "moleculeace", name);
    const options = ["--target", "exp_mean [nM]", "--replicates", "keep", "--measures"];
    const ours = timed(() => cliffscope("cliffs", file, ...options));
    const theirs = peer("peer_audit.py", "flags", file);
    const shipped = records(readFileSync(file, "utf8").replaceAll("\r", "")).map((row) =>
      Number(row.cliff_mol),
    );
    const differing = (/** @type {number[]} */ other) =>
      other.flatMap((flag, row) => (flag === ours.result.cliff_mol[row] ? [] : [row]));
    const agreement = `rows that differ from the column [${differing(shipped)}], from the code [${differing(theirs.result)}]`;
    return `${name}: ${beside(ours.ms, 1000 * theirs.seconds, "ms")}; ${agreement}`;
  });
}

/** @param {string} data */
export async function butina(data) {
  return inFolder(async (path) => {
    const lines = readFileSync(join(data, "large.csv"), "utf8").split("\n");
    writeFileSync(path("in.csv"), lines.slice(0, 20_001).join("\n"));
    const options = ["--target", "tpsa", "--replicates", "keep", "--method", "cluster"];
    const runs = Array.from({ length: 5 }, () =>
      timed(() => cliffscope("split", path("in.csv"), ...options)),
    );
    const theirs = peer("peer_audit.py", "butina", path("in.csv"));
    const test = new Set(runs[0].result.test);
    const isWhole = theirs.result.every(
      (/** @type {number} */ centre, /** @type {number} */ row) => test.has(centre) === test.has(row),
    );
    if (!isWhole) throw new Error("The test set divides one of RDKit's clusters.");
    return [beside(median(runs.map((run) => run.ms)) / 1000, theirs.seconds, "s")];
  });
}

/**
 * @param {string} data
 * @param {import("@playwright/test").Browser} browser
 */
export async function audit(data, browser) {
  return inFolder(async (path) => {
    const read = (/** @type {string} */ set) =>
      records(readFileSync(join(data, "moleculeace", `CHEMBL${set}_Ki.csv`), "utf8").replaceAll("\r", ""));
    const rows = [...read("234"), ...read("204")].slice(0, 5000);
    const write = (/** @type {string} */ name, /** @type {string[]} */ lines) => {
      writeFileSync(path(name), `${lines.join("\n")}\n`);
      return path(name);
    };
    const guesses = (/** @type {Record<string, string>} */ { smiles, y }, /** @type {number} */ row) =>
      [smiles, ...[1, 2, 3].map((model) => Number(y) + 0.4 * model * Math.sin(row * model))].join();
    const files = [
      write("data.csv", ["smiles,y", ...rows.map((row) => `${row.smiles},${row.y}`)]),
      write("split.csv", ["smiles,split", ...rows.map((row) => `${row.smiles},${row.split}`)]),
      write("predictions.csv", ["smiles,a,b,c", ...rows.filter((row) => row.split === "test").map(guesses)]),
    ];
    const times = /** @type {number[][]} */ ([]);
    for (let round = 0; round < 5; round++) {
      const page = await open(browser);
      const start = performance.now();
      await page.locator(".drop-zone input[type=file]").setInputFiles(files);
      await finding(page, "The split in");
      const first = performance.now() - start;
      await page
        .getByRole("table", { name: "The models" })
        .getByText("gp base")
        .waitFor({ timeout: 120_000 });
      times.push([first, performance.now() - start]);
      await page.close();
    }
    const [first, whole] = [0, 1].map((part) => (median(times.map((own) => own[part])) / 1000).toFixed(1));
    const options = ["--split", files[1], "--predictions", files[2], "--out", path("report.html")];
    const command = (timed(() => cliffscope("audit", files[0], ...options)).ms / 1000).toFixed(1);
    return [`page: findings after ${first} s, with gp after ${whole} s; command, with gp: ${command} s`];
  });
}

/** The commands in docs/exports.md. */
export async function roundtrip() {
  return inFolder(async (path) => {
    cliffscope("split", "public/examples/freesolv.csv", "--out", path("split.csv"));
    const target = readFileSync(path("split.csv"), "utf8").split(",")[1];
    const columns = ["--smiles-columns", "smiles", "--target-columns", target, "--splits-column", "split"];
    const options = [
      "--weight-column",
      "weight",
      "--metrics",
      "rmse",
      "mae",
      "--epochs",
      "10",
      "-o",
      path("run"),
    ];
    const { stderr: log } = spawnSync(
      "chemprop",
      ["train", "-i", path("split.csv"), ...columns, ...options],
      {
        encoding: "utf8",
        maxBuffer: 2 ** 30,
      },
    );
    const predictions = path("run/model_0/test_predictions.csv");
    const { metrics } = cliffscope("audit", path("split.csv"), "--predictions", predictions).models[0];
    return ["rmse", "mae"].map((name) => {
      const theirs = log.match(new RegExp(`test/${name}\\D+([\\d.]+)`))?.[1];
      if (!theirs) throw new Error(`Chemprop gave no test ${name}: ${log}`);
      return `${name}: ${metrics[name].toFixed(5)} against Chemprop's ${Number(theirs).toFixed(5)}`;
    });
  });
}
