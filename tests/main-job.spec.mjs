import { readFileSync } from "node:fs";
import { expect } from "@playwright/test";
import { cliffscope } from "./support/site.mjs";
import { LIPOPHILICITY, test } from "./support/user.mjs";

const LANDSCAPE = "Similarity against difference";

const rowsOf = (csv) =>
  csv
    .toString()
    .trimEnd()
    .split("\n")
    .map((line) => line.split(","));

test("a dropped table gives its cliffs, a split and a quartile table", async ({ user }) => {
  await user.drop("mine.csv", readFileSync(LIPOPHILICITY, "utf8"));
  await expect(user.page.locator(".open-table")).toContainText("mine.csv4,200 molecules");
  await expect(user.finding).toContainText("1,686 cliffs among 16,854 similar pairs");
  expect((await user.severePixels(LANDSCAPE)).length).toBeGreaterThan(1000);
  expect((await user.table("Cliffs by quartile"))[3]).toEqual(["Q4", "421", "2.07", "0.78"]);
  await expect(user.page.locator(".cards .card").first()).toContainText("Stereochemistry only");
  const pairs = rowsOf(await user.download("Download all cliff pairs")).slice(1);
  expect(pairs).toHaveLength(1686);

  await user.press("Split");
  await user.type("Test size", 451);
  await expect(user.finding).toContainText("1,542 of 1,686 cliffs with 451 test molecules, which is optimal");
  const [header, ...rows] = rowsOf(await user.download("Training table"));
  const given = rowsOf(readFileSync(LIPOPHILICITY)).slice(1);
  expect(header).toEqual(["smiles", "logD", "split", "weight"]);
  expect(rows.map((row) => [row[0], Number(row[1])])).toEqual(given.map((row) => [row[1], Number(row[2])]));
  const inTest = pairs.map(([a, b]) => [a, b].filter((end) => rows[end][2] === "test").length);
  expect([1, 2].map((ends) => inTest.filter((count) => count === ends).length)).toEqual([1542, 0]);
  const weights = (set) => rows.filter((row) => row[2] === set).map((row) => Number(row[3]));
  expect([weights("val"), weights("test")]).toEqual([Array(420).fill(1), Array(451).fill(1)]);
  expect(weights("train").reduce((sum, weight) => sum + weight)).toBeCloseTo(3329, 6);
  expect(Math.max(...weights("train"))).toBeGreaterThan(1.05);

  await user.press("Evaluate");
  await expect(user.finding).toContainText("its error in Q4 is");
  const groups = await user.table("MAE by group");
  expect(groups.slice(0, 2).map((row) => row[0])).toEqual(["Molecules, CliffSplit", "knn (reference)"]);
  expect(groups[0].slice(1, 6).reduce((sum, size) => sum + Number(size), 0)).toBe(451);
  await user.page.getByLabel("Group test molecules by").selectOption("edge");
  await expect.poll(async () => (await user.table("MAE by group"))[0]).not.toEqual(groups[0]);
});

test("a target made of other columns is regrouped by them", async ({ user, page }) => {
  const rows = rowsOf(readFileSync("public/examples/freesolv.csv"))
    .slice(1)
    .map((row) => row.slice(-2));
  const part = (smiles) => smiles.length / 2;
  await user.drop(
    "parts.csv",
    `smiles,whole,a,b\n${rows.map(([s, y]) => [s, y, y - part(s), part(s)]).join("\n")}`,
  );
  await user.press("whole");
  await user.press("Evaluate");
  await expect(user.finding).toContainText("reference model");
  const before = await user.finding.textContent();
  await page.getByText("Regroup by components").click();
  for (const name of ["a", "b"]) await page.getByRole("checkbox", { name, exact: true }).check();
  await expect(page.getByText("Grouped by components:")).toBeVisible();
  await expect(user.finding).not.toHaveText(before);
});

test("the page and the command give the same files for one seed", async ({ user }, testInfo) => {
  const file = "public/examples/esol.csv";
  await user.page.locator(".drop-zone input").setInputFiles(file);
  await user.press("Data");
  await user.page.getByLabel("Transform").selectOption("log10");
  await user.page.getByLabel("Transform").selectOption("none");
  await user.press("Split");
  await user.type("Cliff fraction, exact value", 0.3);
  await user.type("Seed", 7);
  const [out, annotated] = ["out.csv", "annotated.csv"].map((name) => testInfo.outputPath(name));
  const expectSame = async (...options) => {
    const shared = ["--fraction", "0.3", "--seed", "7", "--out", out, "--annotated", annotated];
    const { train, val, test } = cliffscope("split", file, ...shared, ...options);
    expect(JSON.parse(await user.download("Chemprop splits.json"))).toEqual([{ train, val, test }]);
    expect(String(await user.download("Training table"))).toBe(readFileSync(out, "utf8"));
    expect(String(await user.download("Annotated table"))).toBe(readFileSync(annotated, "utf8"));
  };
  await expectSame();
  await user.type("Exposure", 0.4);
  await expectSame("--exposure", "0.4");
  await user.press("Random split");
  await expectSame("--method", "random");
});

test("one button sets the paper's figures beside ours", async ({ user }) => {
  await user.press("FreeSolv");
  await user.press("Use the paper’s settings");
  await expect(user.finding).toContainText("163 cliffs among 814 similar pairs");
  const [paper, ours] = await user.table("Beside the paper");
  expect([paper.slice(0, 3), ours.slice(0, 3)]).toEqual([
    ["Paper", "156", "163"],
    ["cliffscope", "156", "163"],
  ]);
  await user.press("Split");
  await expect(user.finding).toContainText("54.0% of the cliffs");
  expect((await user.table("Beside the paper"))[1]).toEqual([
    "cliffscope",
    "511",
    "64",
    "67",
    "54.0%",
    "0",
    "157",
  ]);
  await user.type("Test size", 30);
  await expect(user.page.getByRole("table", { name: "Beside the paper" })).toBeHidden();
});

test("figures follow a slider, name their dots, filter the list and save", async ({ user, page }) => {
  await user.press("Lipophilicity");
  await expect(user.finding).toContainText("1,686 cliffs");
  const before = await user.severePixels(LANDSCAPE);
  await user.figure(LANDSCAPE).hover({ position: before[0] });
  await expect(page.getByRole("tooltip")).toContainText("Q4");
  await expect(page.getByRole("tooltip").locator("svg")).toHaveCount(2);

  const box = await user.figure(LANDSCAPE).boundingBox();
  await page.mouse.move(box.x + 0.9 * box.width, box.y + 30);
  await page.mouse.down();
  await page.mouse.move(box.x + box.width - 2, box.y + box.height - 45);
  await page.mouse.up();
  await expect(page.locator(".pager")).toContainText(/1 to 6 of \d\d?Previous/);
  const [header, ...listed] = rowsOf(await user.download("Save this list as CSV"));
  expect(Math.min(...listed.map((row) => row[header.indexOf("similarity")]))).toBeGreaterThan(0.9);

  expect(String(await user.download(`Save “${LANDSCAPE}” as SVG`))).toContain("Difference in logD");
  expect((await user.download(`Save “${LANDSCAPE}” as PNG`)).subarray(1, 4).toString()).toBe("PNG");

  await page.getByRole("slider", { name: "Cliff fraction" }).hover();
  await page.mouse.down();
  await expect(user.finding).not.toContainText("1,686 cliffs");
  expect((await user.severePixels(LANDSCAPE)).length).toBeGreaterThan(before.length);
  await page.mouse.up();
});
