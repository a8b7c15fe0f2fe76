import { readFileSync, writeFileSync } from "node:fs";
import { expect } from "@playwright/test";
import { cliffscope } from "./support/site.mjs";
import { LIPOPHILICITY, test } from "./support/user.mjs";

const TAG = "<img src=x onerror=alert(1)>";

/** 400 molecules, of which every fifth is test, and one more test row that repeats a training row. */
function paper() {
  const lines = readFileSync(LIPOPHILICITY, "utf8").split("\n").slice(1, 401);
  const rows = lines.map((line) => line.split(","));
  rows.push([TAG, rows[1][1], rows[1][2]]);
  const indices = rows.map((_, index) => index);
  const [held, train] = [true, false].map((side) => indices.filter((index) => (index % 5 === 0) === side));
  const predict = (index) => {
    const [, smiles, value] = rows[index];
    const error = index === 400 ? 0 : Math.sin(index);
    return [smiles, Number(value) + 0.2 * error, Number(value) + 2 * error].join();
  };
  return {
    "predictions.csv": ["smiles,sharp,blunt", ...held.reverse().map(predict)].join("\n"),
    "paper.csv": ["name,smiles,logD", ...rows.map((row) => row.join())].join("\n"),
    "splits.json": JSON.stringify([{ train, test: held }]),
  };
}

test("three dropped files give a report that finds the planted leak, as the command does", async ({
  user,
}, info) => {
  const files = paper();
  await user.dropAll(files);
  await expect(user.finding).toContainText("The split in “splits.json” has 1 grave finding");
  const first = user.page.locator(".findings > li").first();
  await expect(first).toContainText("1 of 81 test molecules (1.2%) is in the training set too.");
  await first.getByRole("button", { name: "1 pair" }).click();
  await expect(first.locator(".card")).toContainText(`test · row 402 · ${TAG}`);
  await expect(first.locator(".card")).toContainText("train · row 3");
  await expect(user.page.locator(".findings")).toContainText(/sharp is better than blunt beyond noise/);
  await expect(user.page.locator(".findings")).toContainText(/blunt is .* knn.*; and .* gp/, {
    timeout: 60_000,
  });
  await expect(first.locator(".card")).toBeVisible();
  const report = await user.download("Download the report");

  const path = (name) => info.outputPath(name);
  for (const [name, text] of Object.entries(files)) writeFileSync(path(name), text);
  const options = ["--split", path("splits.json"), "--predictions", path("predictions.csv")];
  cliffscope("audit", path("paper.csv"), ...options, "--out", path("report.html"));
  // Last bits differ between processors, and may move a dot or flip a label.
  const words = (html) => String(html).replace(/<svg.*?<\/svg>/gs, "");
  expect(words(report)).toBe(words(readFileSync(path("report.html"))));

  await user.press("Evaluate");
  await expect(user.finding).toContainText("sharp is better than knn");
  await user.page.setContent(report.toString());
  await expect(user.page.locator("#finding-1")).toContainText(TAG);
  await expect(user.page.locator("#finding-1 svg")).toHaveCount(2);
  await expect(user.page.locator("img")).toHaveCount(0);
});

test("files join a study one by one, and a wrong one can be taken away", async ({ user }) => {
  const files = paper();
  await user.drop("paper.csv", files["paper.csv"]);
  await expect(user.finding).toContainText("of 400 molecules");
  await user.press("Audit");
  await expect(user.finding).toContainText("CliffSplit has no grave finding");
  await user.drop("splits.json", files["splits.json"]);
  await expect(user.finding).toContainText("1 grave finding");
  await user.dropAll({ "other.csv": "pred\n1.5\n2.5\n" }, ".files");
  await expect(user.finding).toContainText("other.csv: No column holds structures, or ids");
  await user.press("Remove other.csv");
  await expect(user.finding).toContainText("1 grave finding");
  await user.press("Split");
  await expect(user.finding).toContainText("Imported split exposes");
  const rows = await user.table("The splits compared");
  expect(rows.map((row) => row[0].split(" ")[0])).toEqual([
    "Imported",
    "CliffSplit",
    "Random",
    "Scaffold",
    "Cluster",
  ]);
});

test("raw concentrations are offered their logarithm, and rows can be filtered", async ({ user }) => {
  const rows = ["CCCCO,5,nM,A", "CCCCCO,2,uM,A", "CCCCCCO,70,nM,B", "CCCCN,1,%,A", "CCCCCCCS,9,nM,B"];
  await user.drop("raw.csv", ["smiles,Ki,unit,assay", ...rows].join("\n"));
  await user.press("Apply −log10 molar, from nM");
  await user.press("Split");
  await user.page.getByLabel("Split in use").selectOption("scaffold");
  await expect(user.finding).toContainText("None of the 4 molecules has a ring");
  await user.press("Split by clusters");
  await expect(user.page.getByLabel("Split in use")).toHaveValue("cluster");

  await user.press("Data");
  await expect(user.page.locator(".notes")).toContainText("Converted 1 value from uM to nM.");
  await user.page.getByText("Filter rows").click();
  await user.page.getByLabel("Keep rows where").selectOption("assay");
  await user.type("Value", "A");
  await expect(user.finding).toContainText("Read 2 molecules with a value of p(Ki) from 5 rows");
  await user.press("Remove the filter “assay” is “A”");
  await expect(user.finding).toContainText("Read 4 molecules");
});

test("a workbook and an SD file are read in the page", async ({ user }) => {
  await user.press("Data");
  for (const [name, count] of [
    ["workbook.xlsx", 2],
    ["v3000.sdf", 3],
  ]) {
    await user.page.locator(".drop-zone input[type=file]").setInputFiles(`crates/core/tests/data/${name}`);
    await expect(user.finding).toContainText(`Read ${count} molecules`);
  }
});
