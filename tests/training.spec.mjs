import { writeFileSync } from "node:fs";
import { expect } from "@playwright/test";
import { cliffscope } from "./support/site.mjs";
import { smallTable, Trainer } from "./support/trainer.mjs";
import { test } from "./support/user.mjs";

const ESOL = "public/examples/esol.csv";

test("without an adapter, three arms train on the CPU and get a verdict", async ({ user, page }) => {
  const trainer = new Trainer(user);
  expect(trainer.workers()).toEqual([]);
  await user.press("Train");
  await expect(page.getByText("This browser offers no GPU")).toBeVisible();
  await expect(page.getByLabel("Device").locator("option")).toHaveText(["The faster", "CPU"]);
  await trainer.train();
  await expect(trainer.runs).toContainText(
    /12 runs on CPU.*base, fixed, adaptive; 3 of them on the random split/,
  );
  await expect(user.finding).toContainText(/On the sharpest cliffs \(Q4\).*mlp base.*noise/);
  for (const name of ["Learning curves", "λ over time", "MAE by arm", "Change from base"]) {
    await expect(user.figure(name)).toBeVisible();
  }
  const lambdas = async (arm) =>
    new Set((await trainer.epochs("mlp")).filter((row) => row.arm === arm).map((row) => row.lambda));
  expect([...(await lambdas("fixed"))]).toEqual(["0.1"]);
  expect((await lambdas("adaptive")).size).toBeGreaterThan(20);
  await trainer.train();
  await expect(page.getByText("These runs are here already")).toBeVisible();

  await user.press("Evaluate");
  const rows = await user.table("Overall");
  expect(rows.map((row) => row[0])).toEqual([
    ...["knn (reference)", "mlp base", "mlp fixed", "mlp adaptive"],
    ...["knn (reference), random split", "mlp base, random split"],
  ]);
  expect(Number(rows[1][2])).toBeLessThan(Number(rows[0][2]) / 2);
  await expect(
    page.getByText(`The MAE of mlp base is ${rows[1][2]} under CliffSplit, and ${rows[5][2]}`),
  ).toBeVisible();
  const [fixed] = await user.table("Change in MAE");
  expect(Number(fixed[1].replace("−", "-"))).toBeCloseTo(rows[2][2] - rows[1][2], 2);
  await page.getByLabel("Compare with").selectOption("knn (reference)");
  await expect(user.finding).toContainText("better than knn (reference)");
});

test("one click runs the ablation over every network", async ({ user }) => {
  const trainer = new Trainer(user);
  await user.drop("small.csv", smallTable(150));
  await trainer.set({ seeds: "1" });
  await trainer.train("Run the ablation");
  await expect(user.finding).toContainText("with one seed, training noise is not included");
  const arms = ["mlp", "dmpnn"].flatMap((model) =>
    ["base", "fixed", "adaptive"].map((arm) => `${model} ${arm}`),
  );
  await expect
    .poll(async () => (await user.table("Table 3: ablation")).map((row) => row[0]).slice(1))
    .toEqual(arms);
});

test("gp offers only its arms, and its models pass between the page and the command", async ({
  user,
  page,
}, testInfo) => {
  const trainer = new Trainer(user);
  await trainer.set({ model: "gp" });
  await expect(page.getByRole("group", { name: "Arms" }).locator("label")).toHaveText(["base", "fixed"]);
  await trainer.train();
  const [saved, table] = ["gp.safetensors", "new.csv"].map((name) => testInfo.outputPath(name));
  writeFileSync(saved, await user.download("Save the model"));
  const molecules = "name;smiles\n=1+1;CCCCCCCCCCCCCO\n<b>x</b>;C1CC\nparacetamol;CC(=O)Nc1ccc(O)cc1\n";
  writeFileSync(table, molecules);
  await trainer.give("Predict for a table", "new.csv", molecules);
  const { sentence, rows } = await trainer.predictions();
  expect(sentence).toContain(
    "2 molecules, on CPU: 1 near a cliff, 0 without a similar training molecule, 1 skipped",
  );
  await expect(page.locator(".predictions > li").nth(0)).toContainText("Near a cliff");
  await expect(page.locator(".predictions > li").nth(0).locator("svg")).toHaveCount(4);
  await expect(page.locator(".predictions > li").nth(1)).toContainText(
    "Row 3 is skipped: in column “smiles”",
  );
  expect(rows.map((row) => row.name)).toEqual(["'=1+1", "<b>x</b>", "paracetamol"]);
  const { predictions } = cliffscope("predict", table, "--model-file", saved);
  expect(Number(rows[2].prediction)).toBeCloseTo(predictions[1].value, 6);

  const { series } = cliffscope("train", ESOL, "--model", "gp");
  expect((await user.table("Table 3: ablation"))[1][2]).toBe(series[1].metrics.mae.toFixed(3));
  await trainer.give("Load a model", "table.csv", molecules);
  await expect(page.getByRole("alert")).toContainText("not a whole safetensors file");
});

test("runs outlive a change of split or table, and show only under their own", async ({ user, page }) => {
  const trainer = new Trainer(user);
  await trainer.set({ arms: ["base", "fixed+pair"], seeds: "1", Epochs: 3 });
  await trainer.train();
  await expect(user.finding).toContainText("mlp fixed+pair");
  const verdict = await user.finding.textContent();
  for (const change of [
    () => user.press("Split").then(() => user.type("Seed", 7)),
    () => user.press("FreeSolv"),
  ]) {
    await change();
    await user.press("Train");
    await expect(user.finding).toContainText("Train on CliffSplit");
    await expect(page.getByRole("table", { name: "Table 3: ablation" })).toBeHidden();
    await user.press("Go back to them");
    await expect(user.finding).toHaveText(verdict);
  }
  await user.press("Delete the runs of mlp");
  await expect(user.finding).toContainText("Train on CliffSplit");
});

test("Stop and a crashed worker keep the study and the finished runs", async ({ user, page, context }) => {
  const trainer = new Trainer(user);
  await trainer.set({ arms: ["base"], seeds: "1", Epochs: 2 });
  await trainer.train();
  await trainer.set({ model: "dmpnn", Epochs: 10_000 });
  await user.press("Start training");
  await expect(page.locator(".training")).toContainText(
    /Training dmpnn on CPU: 0 of 1 run done, about \d+ (s|min) left/,
  );
  await expect(user.figure("Learning curves")).toBeVisible();
  await trainer.stop.click();
  await expect(page.getByText("Stopped. The finished runs are kept")).toBeVisible();
  await expect.poll(() => trainer.workers()).toEqual([]);

  const crash =
    'import init from "./training.js"; await init(); addEventListener("message", () => { throw new Error("planted"); });';
  await context.route(
    "**/training_loader.js",
    (route) => route.fulfill({ body: crash, contentType: "text/javascript" }),
    { times: 1 },
  );
  await trainer.train();
  await expect(page.getByRole("alert")).toContainText(/ended unexpectedly.*planted.*finished runs are kept/);
  await context.route("**/training_bg.wasm", (route) => route.abort(), { times: 1 });
  await trainer.train();
  await expect(page.getByRole("alert")).toContainText("could not be loaded");

  await user.type("Epochs", 0);
  await trainer.train();
  await expect(page.getByRole("alert")).toContainText("The number of epochs is 0");
  await user.type("Epochs", 1);
  await trainer.train();
  await expect(trainer.runs.locator("strong")).toHaveText(["mlp", "dmpnn"]);
});
