// Every feature at three sizes, on the command line and in the page, beside its peer.
// SIZES and ONLY, a pattern, choose a part of the table.

import { execFileSync } from "node:child_process";
import { join } from "node:path";
import { auditing, make, reading, rereading, splitting, training } from "./journeys.mjs";
import { BACKBONES, inFolder, median, peer, row } from "./measure.mjs";

/**
 * @typedef {object} Feature
 * @property {string} name
 * @property {import("./journeys.mjs").Journey} journey
 * @property {(stages: import("./watch.mjs").Stages) => number} seconds
 * @property {number} [most] The most molecules that it is timed on.
 * @property {(folder: string, size: number) => number} [peer]
 * @property {number} [peerMost] The most that its peer gets through in a minute or so.
 */

const SIZES = (process.env.SIZES ?? "1000,10000,100000").split(",").map(Number);
const ONLY = new RegExp(process.env.ONLY ?? "");

/**
 * The sum of these stages, each at its longest.
 * @param {string[]} names
 * @returns {Feature["seconds"]}
 */
const sum =
  (...names) =>
  (stages) =>
    names.reduce((total, name) => total + Math.max(...(stages[name] ?? [Number.NaN])), 0);
const read = sum("Reading the file", "Reading structures", "Finding replicates", "Reading values");
const SEARCH = "Searching for similar pairs";

/** @type {(stage: string) => Feature["peer"]} */
const script = (stage) => (folder) => peer("peer_stages.py", stage, folder).seconds;
/** @type {(size: number) => string[]} */
const sets = (size) => [String(0.8 * size), String(0.1 * size)];

/** @type {Record<string, Feature["peer"]>} */
const NETWORK_PEERS = {
  mlp: (_, size) => peer("peer_mlp.py", "mlp", ...sets(size)).fastest,
  tower: (_, size) => peer("peer_mlp.py", "tower", ...sets(size)).fastest,
  funnel: (_, size) => peer("peer_mlp.py", "funnel", ...sets(size)).fastest,
  dmpnn: (folder) => peer("peer_dmpnn.py", join(folder, "data.csv")).fastest,
  visnet: (folder, size) => peer("peer_visnet.py", join(folder, "conformers.json"), ...sets(size)).fastest,
};
const models = Object.fromEntries(
  ["mlp", "dmpnn", "tower", "funnel", "retrieval", ...BACKBONES, "gp", "best"].map((model) => [
    model,
    training(model),
  ]),
);

/** @type {Feature[]} */
const FEATURES = [
  ...["csv", "csv.gz", "smi", "xlsx", "sdf"].map((format) => ({
    name: `Read ${format}`,
    journey: reading(`data.${format}`),
    seconds: read,
    peer: script(`read ${format.replace("csv.", "")}`),
  })),
  {
    name: "Count fingerprints",
    journey: rereading("--counts", "Cliffs", /Count/),
    seconds: read,
    peer: script("read counts"),
  },
  {
    name: "Chiral fingerprints",
    journey: rereading("--chiral", "Cliffs", /Chiral/),
    seconds: read,
    peer: script("read chiral"),
  },
  {
    name: "Strip salts",
    journey: rereading("--strip-salts", "Data", /salts/),
    seconds: read,
    peer: script("read parents"),
  },
  ...[
    { name: "Similar pairs", seconds: sum(SEARCH), peer: script("pairs") },
    { name: "Cliff graph", seconds: sum("Scoring the pairs") },
    {
      name: "CliffSplit",
      seconds: sum("Choosing the test set", "Making CliffSplit"),
      peer: script("optimum"),
      peerMost: 10_000,
    },
    { name: "Random split", seconds: sum("Making the random split") },
    { name: "Scaffold split", seconds: sum("Making the scaffold split"), peer: script("each scaffold") },
    {
      name: "Cluster split",
      seconds: sum("Reading structures", SEARCH, "Making the cluster split"),
      peer: script("clusters"),
      peerMost: 10_000,
    },
    { name: "Time split", seconds: sum("Making the time split") },
    { name: "Five folds", seconds: sum("Dealing out the folds") },
    {
      name: "Draw the first 60 cliffs",
      seconds: (/** @type {import("./watch.mjs").Stages} */ { Drawing }) => Drawing?.reduce((a, b) => a + b),
      peer: script("drawing"),
    },
    { name: "Write the training table", seconds: sum("Writing a table"), peer: script("table_out") },
    { name: "Save a study", seconds: sum("Packing the study") },
  ].map((feature) => ({ ...feature, journey: splitting })),
  ...[
    {
      name: "MoleculeACE's cliffs",
      seconds: sum("Computing generic frameworks", "Finding MoleculeACE’s cliffs"),
      peer: script("flags"),
      peerMost: 1000,
    },
    { name: "ROGI", seconds: sum("Measuring roughness"), peer: script("rogi") },
    { name: "Leakage", seconds: sum("Summing similarities across the split"), peer: script("leakage") },
    { name: "Findings", seconds: sum("Looking for faults") },
    { name: "Bootstrap", seconds: sum("Resampling the test set"), peer: script("bootstrap") },
    { name: "Report", seconds: sum("Writing the report") },
    { name: "`knn`", seconds: sum("Predicting from neighbours"), peer: script("knn"), peerMost: 10_000 },
  ].map((feature) => ({ ...feature, journey: auditing })),
  {
    name: "Descriptors",
    journey: models.mlp,
    seconds: sum("Computing features"),
    peer: script("each describe"),
  },
  {
    name: "Conformers",
    journey: models.visnet,
    seconds: sum("Generating conformers"),
    peer: script("each embed"),
    most: 1000,
  },
  ...["mlp", "dmpnn", "tower", "funnel", "retrieval", ...BACKBONES].map((model) => ({
    name: `An epoch of \`${model}\``,
    journey: models[model],
    seconds: (/** @type {import("./watch.mjs").Stages} */ { Epoch }) => median(Epoch),
    peer: NETWORK_PEERS[model],
    peerMost: 10_000,
    most: BACKBONES.includes(model) ? 1000 : model === "mlp" ? 100_000 : 10_000,
  })),
  { name: "`gp`", journey: models.gp, seconds: sum("Training"), peer: script("gp"), most: 10_000 },
  { name: "`best`", journey: models.best, seconds: sum("Training"), most: 1000 },
];

/**
 * @param {number} seconds
 * @param {number} [theirs]
 */
function cell(seconds, theirs) {
  const ratio = theirs ? ` (${Number((theirs / seconds).toPrecision(2)).toLocaleString("en")}×)` : "";
  return seconds ? `${Number((1000 * seconds).toPrecision(2)).toLocaleString("en")}${ratio}` : "–";
}

/**
 * @param {string} data
 * @param {import("@playwright/test").Browser} browser
 */
export async function stages(data, browser) {
  const features = FEATURES.filter(({ name }) => ONLY.test(name));
  const cells = new Map(features.map((feature) => [feature, SIZES.map(() => "")]));
  for (const [column, size] of SIZES.entries()) {
    await inFolder(async (path) => {
      const folder = path("");
      execFileSync("python", ["bench/inputs.py", join(data, "large.csv"), String(size), folder]);
      const due = features.filter(({ most }) => size <= (most ?? size));
      for (const [journey, own] of Map.groupBy(due, (feature) => feature.journey)) {
        const { command, inPage, costs } = await make(journey, folder, browser);
        console.log(`${size}, ${own[0].name}: ${costs}`);
        for (const feature of own) {
          const theirs = size <= (feature.peerMost ?? size) ? feature.peer?.(folder, size) : undefined;
          const both = [command, inPage].map((stages) => cell(feature.seconds(stages), theirs)).join(" / ");
          cells.get(feature)?.splice(column, 1, both);
          console.log(`  ${feature.name}: ${both}`);
        }
      }
      return [];
    });
  }
  return [...cells].map(([{ name }, own]) => row(name, ...own));
}
