import { expect } from "@playwright/test";
import { records } from "./support/site.mjs";
import { smallTable, Trainer } from "./support/trainer.mjs";
import { test } from "./support/user.mjs";

test("the queue fills the paper's tables for its five backbones", async ({ user, page }) => {
  const trainer = new Trainer(user);
  await user.drop("small.csv", smallTable(150));
  await trainer.set({ model: "visnet", seeds: "1", Epochs: 2 });
  await expect(page.getByText("ViSNet finds angles and dihedrals")).toBeVisible();
  await page.getByText("Queue more models").click();
  await user.press("Choose the paper’s five");
  await expect(page.getByText(/15 runs: about .* on the CPU, and \d+ MB for each/)).toBeVisible();
  await trainer.train();
  await expect(page.getByText("on the training molecules alone").first()).toBeVisible();

  await user.press("Evaluate");
  await expect(page.getByRole("table", { name: "Tables 1 and 2" }).locator("tbody tr")).toHaveCount(16);
  const [, first] = await user.table("Tables 1 and 2");
  expect(first[0]).toBe("visnet base");
  const save = async (markup) =>
    String(await user.download(`Save “Tables 1 and 2: MAE by quartile” as ${markup}`));
  expect(Number(records(await save("CSV"))[1].All)).toBeCloseTo(Number(first[6]), 2);
  expect(await save("Markdown")).toMatch(new RegExp(`\\| visnet base \\|.* ${first[6]} `));
  expect(await save("LaTeX")).toMatch(new RegExp(`visnet base &.* ${first[6]} `));
});

test("a run that would not fit is offered at a size that would", async ({ user, page }) => {
  await new Trainer(user).set({ model: "gotennet", Width: 1024, "Batch size": 512 });
  const start = page.getByRole("button", { name: "Start training" });
  await expect(page.getByRole("alert")).toContainText(/gotennet would need about .* GB/);
  await expect(start).toBeDisabled();
  await page.getByRole("button", { name: /Use width \d+ and batches of 8/ }).click();
  await expect(start).toBeEnabled();
});

test("best gives each prediction an interval, and says how often they hold", async ({ user, page }) => {
  const trainer = new Trainer(user);
  await user.drop("small.csv", smallTable(300));
  await trainer.set({ model: "best", arms: ["base"], seeds: "1" });
  await trainer.train();
  await expect(page.getByRole("table", { name: "How often the intervals hold" })).toContainText("best");
  const { rows } = await trainer.predict("CCCCCCO");
  const [low, value, high] = ["prediction_low", "prediction", "prediction_high"].map((name) =>
    Number(rows[0][name]),
  );
  expect(low).toBeLessThan(value);
  expect(high - value).toBeCloseTo(value - low, 6);
});
