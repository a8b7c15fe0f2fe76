import { execFileSync } from "node:child_process";
import { mkdtempDisposableSync, readdirSync, readFileSync, renameSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { test as base, expect } from "@playwright/test";
import { host } from "./support/host.mjs";
import { COMMAND } from "./support/site.mjs";
import { Trainer } from "./support/trainer.mjs";
import { largeTable, User } from "./support/user.mjs";

/** The release's zip, unpacked in a subfolder of a server of its own. */
const test = base.extend({
  serviceWorkers: "allow",
  site: async ({ page }, use) => {
    using folder = mkdtempDisposableSync(join(tmpdir(), "cliffscope-"));
    const target = dirname(dirname(COMMAND));
    const zip = readdirSync(target).find((name) => /^cliffscope-.*\.zip$/.test(name));
    execFileSync("python3", ["-m", "zipfile", "-e", join(target, zip), join(folder.path, "tools")]);
    const [server, path] = [await host(folder.path), `tools/${zip.replace(".zip", "")}`];
    const address = `${server.origin}/${path}/`;
    await page.goto(address);
    await use({ address, folder: join(folder.path, path), stop: server.stop });
    await server.stop();
  },
});

const isStored = (page) => expect(page.getByText("This page now works offline")).toBeVisible();

/** A table to its cliffs and its split, then training on the CPU, and a verdict. */
async function mainJob(user) {
  await user.press("Cliffs");
  await user.drop("mine.csv", readFileSync("public/examples/freesolv.csv", "utf8"));
  await expect(user.finding).toContainText("82 cliffs among 814 similar pairs");
  await expect(user.page.locator(".cards svg").first()).toBeVisible();
  await user.press("Split");
  await expect(user.finding).toContainText("with 64 test molecules, which is optimal");
  const trainer = new Trainer(user);
  await trainer.set({ arms: ["base", "adaptive"], seeds: "1", Epochs: 5 });
  await trainer.train();
  await expect(trainer.runs).toContainText("2 runs on CPU");
  await user.press("Evaluate");
  await expect(user.finding).toContainText("mlp base");
}

test("after one visit, the main job and training need no network", async ({ site, page, context }, info) => {
  await isStored(page);
  await site.stop();
  await (await context.newCDPSession(page)).send("Network.clearBrowserCache");
  await page.close();

  const user = new User(await context.newPage());
  await user.page.goto(`${site.address}#v=1&example=lipophilicity`);
  await expect(user.finding).toContainText("1,686 cliffs");
  await mainJob(user);
  // A long job starts helpers, which are workers of a worker.
  await user.page.locator(".drop-zone input").setInputFiles(largeTable(info, 40_000));
  await user.press("Split");
  await expect(user.finding).toContainText("CliffSplit exposes");
});

test("an update never mixes old and new files", async ({ site, page, context }) => {
  await isStored(page);
  const old = readdirSync(site.folder).find((name) => name.startsWith("app-"));
  renameSync(join(site.folder, old), join(site.folder, "app-next"));
  for (const path of ["index.html", "service-worker.js"].map((name) => join(site.folder, name))) {
    writeFileSync(path, readFileSync(path, "utf8").replaceAll(old, "app-next"));
  }
  writeFileSync(join(site.folder, "app-next/examples/freesolv.csv"), "smiles,y\nCCCCO,1\nCCCCCO,2.5\n");

  const [first, second] = [new User(page), new User(await context.newPage())];
  await second.page.goto(site.address);
  await isStored(second.page);
  await site.stop();
  for (const [user, molecules] of [
    [first, "642 molecules"],
    [second, "2 molecules"],
  ]) {
    await user.press("FreeSolv");
    await expect(user.page.locator(".open-table span")).toContainText(new RegExp(`^${molecules}`));
  }
  await second.page.close();
  await page.reload();
  await expect(page.locator(".open-table span")).toContainText(/^2 molecules/);
  await expect.poll(() => page.evaluate(() => caches.keys())).toEqual([`${site.address}app-next/`]);
});

test("neither the page nor a worker can reach another origin", async ({ site, page }) => {
  const other = await host(site.folder);
  const user = new User(page);
  await user.press("Train");
  await expect(page.getByText("This browser offers no GPU")).toBeVisible();
  expect(new Trainer(user).workers()).toHaveLength(1);
  const reach = (address) =>
    fetch(address, { mode: "no-cors" }).then(
      () => "reached",
      () => "refused",
    );
  for (const place of [page, ...page.workers()]) {
    expect(await place.evaluate(reach, site.address)).toBe("reached");
    expect(await place.evaluate(reach, other.origin)).toBe("refused");
  }
  expect((await fetch(other.origin)).ok).toBe(true);
  await other.stop();
});
