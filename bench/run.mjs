// node bench/run.mjs DATA [NAME...]: see docs/benchmarks.md. `cargo xtask bench` prepares and calls it.

import { spawn } from "node:child_process";
import { chromium } from "@playwright/test";
import { launchOptions, SITE, serverCommand, webGpuOptions } from "../tests/support/site.mjs";
import * as audit from "./audit.mjs";
import * as command from "./command.mjs";
import * as lattice from "./lattice.mjs";
import * as limits from "./limits.mjs";
import * as page from "./page.mjs";
import * as paper from "./paper.mjs";
import * as results from "./results.mjs";
import { stages } from "./stages.mjs";
import * as training from "./training.mjs";

/** @type {Record<string, (data: string, browser: import("@playwright/test").Browser) => Promise<string[]>>} */
const benchmarks = {
  stages,
  ...limits,
  ...command,
  ...page,
  ...audit,
  ...training,
  ...lattice,
  ...results,
  ...paper,
};

const [data, ...names] = process.argv.slice(2);
const server = spawn(serverCommand[0], serverCommand.slice(1), { stdio: "inherit" });
try {
  for (let tries = 0; !(await fetch(SITE).catch(() => null)); tries++) {
    if (tries === 100) throw new Error("The server did not start.");
    await new Promise((resolve) => setTimeout(resolve, 100));
  }
  for (const name of names.length > 0 ? names : Object.keys(benchmarks)) {
    if (!(name in benchmarks)) throw new Error(`The benchmarks are ${Object.keys(benchmarks)}.`);
    const browser = await chromium.launch(name === "webgpu" ? webGpuOptions : launchOptions);
    try {
      for (const line of await benchmarks[name](data, browser)) console.log(`${name}: ${line}`);
    } finally {
      await browser.close();
    }
  }
} finally {
  server.kill();
}
