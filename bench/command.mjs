// The command line, as a whole process, beside a script on RDKit and SciPy.

import { readdirSync } from "node:fs";
import { join } from "node:path";
import { cliffscope } from "../tests/support/site.mjs";
import { beside, median, peer, timed } from "./measure.mjs";

/**
 * @param {string} file
 * @param {string} target
 */
function both(file, target) {
  const ours = timed(() => cliffscope("split", file, "--target", target, "--replicates", "keep"));
  const theirs = timed(() => peer("peer_split.py", file, target));
  if (ours.result.edge_count !== theirs.result.edge_count) throw new Error(`${file}: the graphs differ.`);
  return { ours, theirs };
}

/** @param {string} data */
export async function split(data) {
  const runs = Array.from({ length: 8 }, () => both(join(data, "lipophilicity.csv"), "exp")).slice(1);
  return [beside(median(runs.map((run) => run.ours.ms)), median(runs.map((run) => run.theirs.ms)), "ms")];
}

/** @param {string} data */
export async function optimum(data) {
  const sets = readdirSync(join(data, "moleculeace")).filter((name) => name.startsWith("CHEMBL"));
  return sets.map((name) => {
    const { ours, theirs } = both(join(data, "moleculeace", name), "y");
    const edges = `${ours.result.exposed_edges} of ${theirs.result.exposed_edges}, bound ${ours.result.bound}`;
    return `${name}: ${edges}; ${beside(ours.ms, theirs.ms, "ms")}`;
  });
}
