import { readFileSync } from "node:fs";
import { expect } from "@playwright/test";
import { smallTable, Trainer } from "./support/trainer.mjs";
import { test } from "./support/user.mjs";

const alkanes = (values) => `smiles,y\n${values.map((y, i) => `${"C".repeat(8 + i)},${y}`).join("\n")}`;

test("an empty file gets a message, and the next file is read", async ({ user }) => {
  await user.drop("empty.csv", "");
  await expect(user.finding).toHaveText("The file is empty.");
  await user.press("FreeSolv");
  await expect(user.finding).toContainText("of 642 molecules");
});

test("one molecule has no cliff and no split", async ({ user }) => {
  await user.drop("one.csv", "smiles,y\nCCO,1.5\n");
  await expect(user.finding).toContainText("there is only one molecule");
  await user.press("Evaluate");
  await expect(user.finding).toContainText("leave no molecule to train on");
  await user.press("Data");
  await expect(user.finding).toContainText("Read 1 molecule");
});

test("without a similar pair, the split is random and the quartiles are dashes", async ({ user, page }) => {
  await user.drop("far.csv", "smiles,y\nCCO,1.5\nc1ccccc1,2.5\nClC(Cl)Cl,0.5\nCC#N,3.5\n");
  await expect(user.finding).toContainText("no two of the 4 molecules have a similarity of 0.5");
  await user.press("Split");
  await expect(user.finding).toContainText("There are no cliffs to expose");
  await user.press("Evaluate");
  await expect(user.finding).toContainText("Q4/Q1 is undefined, as Q1 or Q4 has no molecule");
  const [sizes, errors] = await user.table("MAE by group");
  expect([sizes.slice(1, 6).join(""), errors.slice(2).join("")]).toEqual(["10000", "––––––"]);
  await expect(page.locator("main")).not.toContainText("NaN");
});

test("a constant target has no cliffs and no R²", async ({ user, page }) => {
  await user.drop("flat.csv", alkanes(Array(50).fill(0.1)));
  await expect(user.finding).toContainText("both have the same value");
  for (const step of ["Data", "Split", "Evaluate"]) {
    await user.press(step);
    await expect(page.locator(".results[aria-busy=false] canvas").first()).toBeVisible();
    await expect(page.locator("main")).not.toContainText("NaN");
  }
  expect((await user.table("Overall"))[0].slice(2, 5)).toEqual(["0", "0", "–"]);
});

test("a broken SMILES is listed, and markup stays text", async ({ user, page }) => {
  await user.press("Paste");
  const table = "name\tsmiles\t<b>y</b>\n<img src=x>\tCCO\t1,5\nb\t<img/src=x>\t2\nc\tOCC\t2,5\n";
  await page.getByRole("textbox").fill(table);
  await user.press("Read this table");
  await user.press("1 skipped row, 1 replicate");
  await expect(user.finding).toContainText("1 molecule with a value of <b>y</b> from 3 rows");
  await expect(page.locator(".cards")).toContainText(
    "Row 3Reason in column “smiles”, “<img/src=x>” is not valid SMILES",
  );
  await user.press("Replicates (1)");
  await expect(page.locator(".cards")).toContainText("<img src=x>Rows 2, 4Values 1.5, 2.5");
  await expect(page.locator("img")).toHaveCount(0);
});

test("sizes that cannot be met are refused or reported", async ({ user, page }) => {
  await user.drop("series.csv", alkanes([0.5, 1.5, 2.5, 3.5, 4.5]));
  await user.type("Cliff fraction, exact value", 1);
  await user.press("Split");
  await user.type("Test size", 9);
  await expect(user.finding).toHaveText(
    "9 for test and 1 for validation leave no molecule to train on: there are only 5.",
  );
  await expect(page.getByRole("button", { name: "Training table" })).toBeHidden();
  await user.type("Test size", 3);
  await expect(page.locator(".notes")).toContainText("The test set has 1 molecule, not the 3 asked for");
});

test("the page asks which column is the target, and transforms it", async ({ user, page }) => {
  await user.drop("two.csv", "id,smiles,Ki (nM),mass\n1,CCO,100,46.1\n2,CCN,10,45.1\n");
  await expect(user.finding).toHaveText("Which column is the target?");
  await expect(page.locator(".remedy button")).toHaveText([
    "Ki (nM)",
    "mass",
    "id (looks like an index or an id)",
  ]);
  await user.press("Ki (nM)");
  await user.press("Data");
  await page.getByLabel("Transform").selectOption("neglog-nM");
  await expect(user.finding).toContainText("p(Ki (nM))");
  expect(await user.table("What was read")).toContainEqual(["Mean value", "7.50"]);
});

test("no cage, macrocycle, peptide or metal complex ends a job", async ({ user, page }) => {
  const usual = smallTable(40).split("\n").slice(1).join("\n");
  await user.drop("awkward.csv", readFileSync("crates/cli/tests/data/awkward.csv", "utf8") + usual);
  await expect(user.finding).toContainText("of 55 molecules");
  await expect(page.locator(".listing svg").first()).toBeVisible();
  await user.press("Data");
  await expect(page.getByRole("table", { name: "Molecules" }).locator("svg").nth(6)).toBeVisible();
  await user.press("Audit");
  await expect(user.finding).toContainText("grave finding");
  const trainer = new Trainer(user);
  await trainer.set({ model: "visnet", arms: ["base"], seeds: "1", Epochs: 1, Width: 8 });
  await trainer.train();
  await expect(page.locator("main")).toContainText("No conformer, and so the positions of a flat drawing");
});
