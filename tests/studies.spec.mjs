import { readFileSync } from "node:fs";
import { expect } from "@playwright/test";
import { SITE } from "./support/site.mjs";
import { smallTable, Trainer } from "./support/trainer.mjs";
import { test, User } from "./support/user.mjs";

/** Never made again: users hold others like it. */
const VERSION_1 = "crates/study/tests/data/study-1.cliffscope";
const QUICK = { arms: ["base"], seeds: "1", Epochs: 2 };

async function openStudy(user, buffer) {
  await user.page
    .locator(".drop-zone input")
    .setInputFiles({ name: "a.cliffscope", mimeType: "application/zip", buffer });
}

async function saveStudy(user) {
  await user.press("Studies");
  const file = await user.download("Save this study to a file");
  await user.press("Close");
  return file;
}

/** What the Train step shows, and what its last model predicts. */
async function everything(user) {
  const trainer = new Trainer(user);
  await expect(user.finding).toContainText("visnet base");
  return {
    table: await user.page.locator(".open-table").textContent(),
    finding: await user.finding.textContent(),
    runs: await trainer.runs.textContent(),
    errors: await user.table("Table 3"),
    models: await user.page.getByLabel("Model to use").textContent(),
    epochs: await user.page.getByLabel("Epochs", { exact: true }).inputValue(),
    prediction: (await trainer.predict("CCCCO")).rows[0].prediction,
  };
}

test("a reload and a study file restore everything", async ({ user, page, browser }) => {
  const trainer = new Trainer(user);
  await user.drop("mine.csv", smallTable(120));
  await expect(user.finding).toContainText("of 120 molecules");
  await user.type("Cliff fraction, exact value", 0.3);
  await trainer.set({ model: "visnet", ...QUICK, arms: ["base", "fixed"] });
  await trainer.train();
  const before = await everything(user);
  await trainer.load("other.safetensors", readFileSync("crates/neural/tests/data/gp-1.safetensors"));
  before.models += "other.safetensors";
  await user.stored();
  await page.reload();
  expect(await everything(user)).toEqual(before);

  const other = new User(await browser.newPage());
  await other.page.goto(SITE);
  const file = await saveStudy(user);
  for (const entry of ["conformers.json", "splits/"]) expect(file.includes(entry)).toBe(true);
  await openStudy(other, file);
  expect(await everything(other)).toEqual(before);
  await other.page.close();
});

test("a stored study and model of version 1 open, and a damaged file changes nothing", async ({
  user,
  page,
}) => {
  const file = readFileSync(VERSION_1);
  await openStudy(user, file);
  await expect(user.finding).toContainText("visnet base");
  const before = await everything(user);
  expect(before.errors.map((row) => [row[0], row[2]])).toEqual([
    ["knn (reference)", "2.74"],
    ["visnet base", "4.43"],
    ["visnet fixed", "4.43"],
  ]);
  expect(Number(before.prediction)).toBeCloseTo(-4.5864, 3);

  await openStudy(user, file.subarray(0, file.length - 100));
  await expect(page.getByRole("alert")).toContainText("This study is damaged");
  expect(await everything(user)).toEqual(before);
});

test("two tabs lose none of each other's runs, and deleting leaves nothing", async ({
  user,
  page,
  context,
}) => {
  const second = new User(await context.newPage());
  await second.page.goto(SITE);
  for (const own of [user, second]) {
    await own.drop("mine.csv", smallTable(120));
    await expect(own.finding).toContainText("of 120 molecules");
  }
  for (const [own, model] of [
    [user, "mlp"],
    [second, "dmpnn"],
  ]) {
    await new Trainer(own).set({ model, ...QUICK });
    await new Trainer(own).train();
    await own.stored();
  }
  await second.page.close();

  await page.goto(SITE);
  await user.press("Studies");
  await expect(page.getByRole("list", { name: "Stored studies" })).toContainText(/^mine.csv\s*2 runs/);
  await user.press("Open mine.csv");
  await expect(new Trainer(user).runs.locator("strong")).toHaveText(["mlp", "dmpnn"]);
  await user.press("Delete the runs of mlp");
  await user.press("Studies");
  await expect(page.getByRole("list", { name: "Stored studies" })).toContainText("1 run");
  await user.press("Delete mine.csv");
  await user.press("Delete for good mine.csv");
  await expect(page.getByText("Nothing is stored yet")).toBeVisible();
  await page.reload();
  await expect(page.locator(".open-table")).toContainText("ESOL");
  const keys = await page.evaluate(async () => {
    const done = (request) =>
      new Promise((resolve) => request.addEventListener("success", () => resolve(request.result)));
    return done(
      (await done(indexedDB.open("cliffscope"))).transaction("entries").objectStore("entries").getAllKeys(),
    );
  });
  expect(keys).toEqual([]);
});

test("full storage is reported, loses nothing, and is caught up on", async ({ user, page, context }) => {
  const [session, origin] = [await context.newCDPSession(page), new URL(SITE).origin];
  await session.send("Storage.overrideQuotaForOrigin", { origin, quotaSize: 1 });
  await user.drop("mine.csv", smallTable(120));
  await expect(page.getByRole("alert")).toContainText("not keeping your latest work");
  const trainer = new Trainer(user);
  await trainer.set(QUICK);
  await trainer.train();
  const file = await user.download("Save this study to a file");
  expect(file.includes("runs/mlp-")).toBe(true);

  await session.send("Storage.overrideQuotaForOrigin", { origin });
  await user.press("Evaluate");
  await expect(page.getByRole("alert")).toBeHidden();
  await page.reload();
  await expect(user.finding).toContainText("mlp base");
});

test("runs from a fuller table bring none of its columns into a study file", async ({ user }) => {
  const table = smallTable(120);
  await user.drop("full.csv", table.replaceAll(/^/gm, "secret,"));
  await expect(user.finding).toContainText("of 120 molecules");
  await new Trainer(user).set(QUICK);
  await new Trainer(user).train();
  await user.drop("public.csv", table);
  await expect(user.page.locator(".open-table")).toContainText("public.csv120 molecules");
  await expect(user.finding).toContainText("mlp base");
  const entries = (await saveStudy(user)).toString("latin1").match(/(files\/\w+|runs\/mlp-[\w-]+\.json)/g);
  expect([...new Set(entries.map((own) => own.slice(0, 70)))].map((own) => own.split("/")[0])).toEqual([
    "files",
    "runs",
  ]);
});
