import AxeBuilder from "@axe-core/playwright";
import { expect } from "@playwright/test";
import { records } from "./support/site.mjs";
import { Trainer } from "./support/trainer.mjs";
import { largeTable, test } from "./support/user.mjs";

const STEPS = ["Data", "Cliffs", "Split", "Train", "Evaluate", "Audit", "Learn"];

async function settled(page) {
  await expect(page.locator("main [aria-busy=true]:visible, .activity")).toHaveCount(0);
  await expect(page.locator("main").getByText(/^(Working|Searching|Drawing)…/)).toHaveCount(0);
}

async function trained(user) {
  const trainer = new Trainer(user);
  await trainer.set({ seeds: "1", Epochs: 2 });
  await trainer.train();
  await trainer.predict("CCO");
}

for (const [colorScheme, width] of [
  ["light", 1440],
  ["dark", 390],
]) {
  test.describe(`${colorScheme}, ${width} pixels`, () => {
    test.use({ colorScheme, viewport: { width, height: 900 } });
    test("axe finds no serious fault, and nothing is wider than the window", async ({ user, page }) => {
      await user.press("Use the paper’s settings");
      await trained(user);
      for (const name of [...STEPS, "Share", "Studies"]) {
        await page.keyboard.press("Escape");
        await user.press(name);
        await settled(page);
        const { violations } = await new AxeBuilder({ page }).analyze();
        const serious = violations.filter((own) => ["serious", "critical"].includes(own.impact));
        expect
          .soft(serious.map((own) => `${name}: ${own.id}: ${own.nodes[0].html.slice(0, 200)}`))
          .toEqual([]);
        expect
          .soft(await page.evaluate(() => document.documentElement.scrollWidth), name)
          .toBeLessThanOrEqual(width);
      }
    });
  });
}

test("every figure has a table of its data", async ({ user, page }) => {
  await trained(user);
  for (const step of STEPS.filter((own) => own !== "Audit")) {
    await user.press(step);
    await settled(page);
    const figures = await page.locator("figure:visible").all();
    expect(figures.length).toBeGreaterThan(0);
    for (const figure of figures) {
      await figure.getByRole("button", { name: "Table of" }).click();
      await expect(page.getByRole("dialog").locator("tbody tr").first()).toContainText(/\d/);
      await page.keyboard.press("Escape");
    }
  }
  await user.press("Evaluate");
  const [, reference] = await user.table("MAE by group");
  await user.press("Table of “Error by group”");
  await expect
    .poll(async () => (await user.table("Error by group"))[4])
    .toEqual(["knn (reference)", "Q4", reference[5]]);
});

test("the three people's journeys need only a keyboard", async ({ user, page }) => {
  /** Tabs to a control, and presses a key on it. */
  const key = async (control, name = "Enter") => {
    await expect(control).toBeEnabled();
    await settled(page);
    for (let presses = 0; !(await control.evaluate((own) => own === document.activeElement)); presses++) {
      expect(presses).toBeLessThan(400);
      await page.keyboard.press("Tab");
    }
    await page.keyboard.press(name);
  };
  const button = (name) => page.getByRole("button", { name, exact: true }).first();
  const saved = async (name) =>
    (await Promise.all([page.waitForEvent("download"), key(button(name))]))[0].suggestedFilename();

  const [chooser] = await Promise.all([page.waitForEvent("filechooser"), key(button("Choose a file"))]);
  await chooser.setFiles("public/examples/freesolv.csv");
  await expect(user.finding).toContainText("of 642 molecules");
  await key(user.finding.locator("dfn").first(), "Shift");
  await page.keyboard.press("Tab");
  await expect(page.locator("#hint")).toContainText("Tanimoto similarity");
  await key(page.getByRole("slider", { name: "Similarity threshold" }), "ArrowRight");
  await expect(user.finding).toContainText("τ = 0.51");
  await key(button("Split"));
  expect(await saved("Training table")).toBe("freesolv-cliff-split.csv");
  await key(button("Train"));
  await key(button("Start training"));
  await expect(user.finding).toContainText("noise");
  await key(button("Audit"));
  expect(await saved("Download the report")).toBe("freesolv-audit.html");
  await key(button("Share"));
  expect(await saved("Save this study to a file")).toBe("freesolv-study.cliffscope");
  await page.keyboard.press("Escape");
  await key(button("Learn"));
  await key(page.getByRole("button", { name: /^A −/ }), "Space");
  await expect(page.getByText(/You expose [1-9]/)).toBeVisible();
});

test("100,000 rows scroll, sort and search", async ({ user, page }, info) => {
  await page.locator(".drop-zone input").setInputFiles(largeTable(info, 100_000));
  await user.press("Data");
  await expect(user.finding).toContainText("100,000 rows");
  const table = page.getByRole("table", { name: "Molecules" });
  const rows = table.getByRole("rowgroup").getByRole("row");
  await expect(rows.first().locator("svg")).toBeVisible();
  await table.press("End");
  await expect(rows.last()).toContainText("100001");
  await expect(rows.last()).toBeInViewport({ ratio: 0.9 });
  expect(await rows.count()).toBeLessThan(20);

  await user.press("Sort by Value");
  await user.press("Sort by Value");
  await expect(rows.first().getByRole("cell").last()).toHaveText("9.99");
  const all = records(await user.download("Save this list as CSV"));
  expect(all.every((row, i) => i === 0 || Number(row.value) <= Number(all[i - 1].value))).toBe(true);

  await page.getByLabel("Search by").selectOption("Substructure");
  await page.getByRole("searchbox").fill("C1=CSC=C1");
  const thiophenes = all.filter((row) => row.smiles.includes("s"));
  await expect(page.locator(".pager")).toContainText(`${thiophenes.length.toLocaleString("en")} of `);
  await expect(rows.first()).toContainText(thiophenes[0].smiles);
});
