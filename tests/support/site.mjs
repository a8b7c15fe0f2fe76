// Where the built site and the built command are, for tests and benchmarks.

import { execFileSync } from "node:child_process";

const PORT = process.env.CLIFFSCOPE_PORT ?? "8137";

/** In a subfolder, as on most static hosts. */
export const SITE = `http://127.0.0.1:${PORT}/dist/`;

export const serverCommand = [
  ...["node", "node_modules/sirv-cli/bin.js", ".", "--dev", "--quiet"],
  ...["--host", "127.0.0.1", "--port", PORT],
];

export const launchOptions = { executablePath: process.env.CHROMIUM };
/** Without a GPU, this gives a software adapter. */
export const webGpuOptions = { ...launchOptions, args: ["--enable-unsafe-webgpu"] };

export const COMMAND = process.env.CLIFFSCOPE ?? "target/release/cliffscope";

/**
 * Runs `cliffscope` and gives its JSON result.
 * @param {string[]} args
 */
export function cliffscope(...args) {
  const options = { maxBuffer: 2 ** 30 };
  return JSON.parse(execFileSync(COMMAND, [...args, "--json"], { ...options, stdio: "pipe" }).toString());
}

/**
 * The rows of a CSV file without quoted cells, as objects.
 * @param {Buffer | string} csv
 * @returns {Record<string, string>[]}
 */
export function records(csv) {
  const [header, ...rows] = String(csv)
    .trimEnd()
    .split("\n")
    .map((line) => line.split(","));
  return rows.map((row) => Object.fromEntries(header.map((name, column) => [name, row[column]])));
}

/** A table of 20,000 analogues of one core, most of whose pairs are similar. */
export function denseSeries() {
  const groups =
    "C CC CCC F Cl Br I O OC OCC N NC C#N C(F)(F)F C(N)=O S SC C=C CO CN CCO CCN CF CCl C(C)C C(C)=O OCF N(C)C".split(
      " ",
    );
  const rows = Array.from({ length: 20_000 }, (_, row) => {
    const [a, b, c] = [1, 28, 28 * 28].map((place) => groups[Math.floor(row / place) % 28]);
    return `O=C(Nc1ccc(${a})cc1)c1cc(${b})c2nc(N3CCN(Cc4ccccc4)CC3)c(${c})cc2c1,${(6 + 2 * Math.sin(row)).toFixed(2)}`;
  });
  return ["smiles,y", ...rows].join("\n");
}
