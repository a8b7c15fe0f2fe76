import { execFileSync } from "node:child_process";
import { writeFileSync } from "node:fs";
import { dirname, resolve } from "node:path";
import { expect } from "@playwright/test";
import { COMMAND, SITE } from "./support/site.mjs";
import { smallTable, Trainer } from "./support/trainer.mjs";
import { test, User } from "./support/user.mjs";

test("a link restores its view in another browser", async ({ user, page, browser }) => {
  await user.press("FreeSolv");
  await new Trainer(user).set({ model: "dmpnn", arms: ["base", "pair"], seeds: "5", Width: 48 });
  await user.press("Split");
  await user.type("Cliff fraction, exact value", 0.3);
  await page.getByLabel("Split in use").selectOption("scaffold");
  await expect(user.finding).toContainText("Scaffold split exposes");
  const link = await user.shared("Link");
  await expect(page).toHaveURL(link);

  const other = new User(await browser.newPage());
  await other.page.goto(link);
  await expect(other.finding).toHaveText(await user.finding.textContent());
  await other.press("Train");
  await expect(other.page.getByLabel("Model", { exact: true })).toHaveValue("dmpnn");
  await expect(other.page.getByLabel("Width")).toHaveValue("48");
  await expect(other.page.getByRole("checkbox", { name: "pair", exact: true })).toBeChecked();
  await other.page.close();
});

test("back and forward pass through steps, settings and tables, and no address holds the user's data", async ({
  user,
  page,
}) => {
  const views = [];
  for (const [act, expected] of [
    [() => {}, "of 1,117 molecules"],
    [() => user.type("Similarity threshold τ, exact value", 0.7), "τ = 0.7"],
    [() => user.press("Split"), "CliffSplit exposes"],
    [
      () => user.drop("secret.csv", smallTable(200).replace(/,[^,]*\n/, ",hidden\n")),
      "with 20 test molecules",
    ],
    [() => user.press("Data"), "hidden"],
  ]) {
    await act();
    await expect(user.finding).toContainText(expected);
    views.push(await user.finding.textContent());
  }
  expect(page.url()).toBe(`${SITE}#v=1&step=data`);
  for (const view of views.toReversed().slice(1)) {
    await page.goBack();
    await expect(user.finding).toHaveText(view);
  }
  for (const view of views.slice(1)) {
    await page.goForward();
    await expect(user.finding).toHaveText(view);
  }
});

test("a link that cannot be followed says why", async ({ user, page }) => {
  await page.goto(`${SITE}#v=1&example=esol&threshold=<b>x</b>`);
  await expect(page.getByRole("alert")).toContainText("“<b>x</b>” is no value for threshold");
  await page.reload();
  await expect(user.finding).toContainText("cliffs among");
});

test("the command that the page shows repeats its view", async ({ user, page }, info) => {
  const table = info.outputPath("my table.csv");
  writeFileSync(table, smallTable(300));
  const run = async () => {
    const script = `set -e; cliffscope() { "${resolve(COMMAND)}" "$@"; }\n${await user.shared("Command")}`;
    return String(execFileSync("sh", ["-c", script], { cwd: dirname(table), stdio: "pipe" }));
  };
  await page.locator(".drop-zone input").setInputFiles(table);
  await expect(user.finding).toContainText("of 300 molecules");
  await user.type("Cliff fraction, exact value", 0.25);
  await user.press("Split");
  await user.type("Seed", 3);
  await page.getByLabel("Split in use").selectOption("cluster");
  for (const step of ["Data", "Cliffs", "Split"]) {
    await user.press(step);
    expect(await run()).toContain(await user.finding.textContent());
  }
  const trainer = new Trainer(user);
  await trainer.set({ model: "gp" });
  await trainer.train();
  await expect(user.finding).toContainText("gp base");
  expect(await run()).toContain(await user.finding.textContent());
  await user.press("Audit");
  expect(await run()).toContain("has no grave finding");
});
