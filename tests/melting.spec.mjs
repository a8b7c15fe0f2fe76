import { writeFileSync } from "node:fs";
import { expect } from "@playwright/test";
import { cliffscope } from "./support/site.mjs";
import { Trainer } from "./support/trainer.mjs";
import { largeTable, test } from "./support/user.mjs";

/** Eight scaffolds with six substituents each, and a chain too long to embed. */
function meltingPoints() {
  const rings = "c1ccccc1 C1CCCCC1 c1ccncc1 c1ccsc1 C1CCOC1 c1ccc2ccccc2c1 C1CC1 c1ccoc1".split(" ");
  const groups = ["C", "O", "N", "Cl", "OC(=O)", "CC"];
  const rows = rings.flatMap((ring, i) =>
    groups.map((group, j) => `${group}${ring},${7.5 * i + 21 * j - 40}`),
  );
  return ["smiles,mp", ...rows, `${"C".repeat(90)},110.5`].join("\n");
}

test("melting points are cross-validated with the tower and a retrieval gate", async ({
  user,
  page,
}, info) => {
  const trainer = new Trainer(user);
  await user.drop("mp.csv", meltingPoints());
  await user.press("Data");
  await page.getByLabel("Transform").selectOption("lattice-C");
  await expect(user.finding).toContainText("ΔH(mp) [kJ/mol]");
  await trainer.set({ model: "tower", arms: ["base"], Folds: 3 });
  await expect(user.finding).toContainText("Train on 3 stratified scaffold folds");
  await trainer.train();
  await expect(page.locator(".notes")).toContainText("zeros for the shape, for 1 molecule, by row: 50.");
  await trainer.set({ model: "retrieval", gate: "mixture", arms: ["base"] });
  await trainer.train();
  await expect(user.figure("α over time")).toBeVisible();

  await user.press("Evaluate");
  await page.getByLabel("Compare with").selectOption("tower base");
  await expect(user.finding).toContainText("Over 3 folds, tower base has an MAE of");
  await expect(user.figure("nMAE by fold")).toBeVisible();
  expect((await user.table("Change over the folds")).map((row) => row[0])).toEqual([
    "retrieval-mixture base",
  ]);
  const [, tower] = await user.table("Over the folds");
  expect(Number(tower[6]) * 0.0565).toBeCloseTo(Number(tower[1]), 1);

  writeFileSync(info.outputPath("mp.csv"), meltingPoints());
  const options = ["--transform", "lattice-C", "--model", "tower", "--loss", "base", "--folds", "3"];
  const errors = cliffscope("train", info.outputPath("mp.csv"), ...options).series[1].by_fold.mae;
  expect(Number(tower[1])).toBeCloseTo(errors.reduce((sum, own) => sum + own) / 3, 1);
});

test("conformers show their progress, are stored as they come, and can be stopped", async ({
  user,
  page,
}, info) => {
  await page.locator(".drop-zone input").setInputFiles(largeTable(info, 3000));
  await new Trainer(user).set({ model: "tower" });
  await user.press("Start training");
  await expect(page.locator(".activity")).toContainText("Generating conformers");
  const storedKeys = async () => {
    const done = (request) =>
      new Promise((resolve) => request.addEventListener("success", () => resolve(request.result)));
    const database = await done(indexedDB.open("cliffscope"));
    const keys = await done(database.transaction("entries").objectStore("entries").getAllKeys());
    database.close();
    return keys.join();
  };
  await expect.poll(() => page.evaluate(storedKeys), { timeout: 60_000 }).toContain("conformers.json");
  await user.press("Stop training");
  await expect(page.locator(".activity")).toBeHidden();
  await expect(page.getByRole("button", { name: "Start training" })).toBeEnabled();
});
