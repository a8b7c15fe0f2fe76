import { readFileSync, writeFileSync } from "node:fs";
import { expect } from "@playwright/test";
import { cliffscope } from "./support/site.mjs";
import { smallTable } from "./support/trainer.mjs";
import { largeTable, test } from "./support/user.mjs";

const STEPS = ["Data", "Cliffs", "Split", "Train", "Evaluate", "Audit", "Learn"];

for (const seed of (process.env.WALK_SEEDS ?? "1,2").split(",").map(Number)) {
  test(`a random walk never shows a result under other settings (seed ${seed})`, async ({
    user,
    page,
  }, info) => {
    let state = seed * 7919;
    const pick = (items) => {
      state = (state * 48271) % 2147483647;
      return items[Math.floor(state / 97) % items.length];
    };
    const tables = {
      "large.csv": largeTable(info, 6000),
      "small.csv": info.outputPath("small.csv"),
      ESOL: "public/examples/esol.csv",
      FreeSolv: "public/examples/freesolv.csv",
    };
    writeFileSync(tables["small.csv"], smallTable(200));
    // A control may be absent, disabled or gone by the time that it is reached.
    const maybe = (name) =>
      page.getByRole("button", { name, exact: true }).evaluateAll(([button]) => button?.click());
    const set = (label, value) =>
      page.getByLabel(label, { exact: true }).evaluateAll(([field], value) => {
        if (field) field.value = value;
        field?.dispatchEvent(new Event("change", { bubbles: true }));
      }, String(value));
    const drop = (name) => user.drop(name, readFileSync(tables[name], "utf8"));
    const actions = [
      () => maybe(pick(STEPS)),
      () => maybe(pick(["Cliffs", "Split"])),
      () => maybe(pick(["ESOL", "FreeSolv"])),
      () => drop(pick(["large.csv", "small.csv"])),
      () => set("Similarity threshold τ, exact value", pick([0.4, 0.5, 0.7])),
      () => set("Cliff fraction, exact value", pick([0.05, 0.1, 0.3])),
      () => set("Split in use", pick(["cliff", "random", "cluster"])),
      () => maybe(pick(["Stop", "Resume", "Stop training", "Next", "Go back to them"])),
      () => maybe("Train").then(() => maybe("Start training")),
      () => page.evaluate(() => navigation.canGoBack && history.back()),
    ];

    for (let round = 0; round < 5; round++) {
      for (let move = 0; move < 14; move++) {
        await pick(actions)();
        await page.waitForTimeout(pick([0, 0, 20, 150]));
      }
      await expect(async () => {
        for (const name of ["Stop training", "Cliffs", "Resume"]) await maybe(name);
        const shown = await user.finding.textContent({ timeout: 2000 });
        const [threshold, fraction] = await Promise.all(
          ["Similarity threshold τ", "Cliff fraction"].map((own) =>
            page.getByLabel(`${own}, exact value`).inputValue(),
          ),
        );
        const table = tables[await page.locator(".open-table strong").textContent()];
        expect(shown).toContain("cliff");
        const { edges, similar_pairs: pairs } = cliffscope(
          "cliffs",
          table,
          "--threshold",
          threshold,
          "--fraction",
          fraction,
        );
        expect(shown.replaceAll(",", "")).toMatch(
          new RegExp(`^${edges.length} cliffs? among ${pairs} similar`),
        );
      }).toPass({ timeout: 30_000 });
      await expect(page.getByRole("alert")).toHaveCount(0);
    }
  });
}
