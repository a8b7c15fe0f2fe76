import { expect } from "@playwright/test";
import { cliffscope, denseSeries } from "./support/site.mjs";
import { largeTable, test } from "./support/user.mjs";

const ROWS = 100_000;

// Two workers on any machine: with many, a job could be over before it is interrupted.
test.beforeEach(({ context }) =>
  context.addInitScript(() => Object.defineProperty(navigator, "hardwareConcurrency", { value: 2 })),
);

/** How many times the worker that owns the study has run a job to its end. */
const finished = (page, job) =>
  page.workers()[0].evaluate((name) => performance.getEntriesByName(name, "measure").length, job);

const messagesInASecond = (page) =>
  page.workers()[0].evaluate(async () => {
    const post = self.postMessage;
    let messages = 0;
    self.postMessage = (message) => {
      messages++;
      post(message);
    };
    await new Promise((resolve) => setTimeout(resolve, 1000));
    self.postMessage = post;
    return messages;
  });

test("Stop ends a long job, and several workers then give the command's split", async ({
  user,
  page,
}, info) => {
  const path = largeTable(info, ROWS);
  await page.locator(".drop-zone input").setInputFiles(path);
  await expect(page.getByRole("status")).toContainText("Reading structures");
  await user.press("Stop");
  await expect(user.finding).toContainText("Stopped");
  await expect(page.getByRole("status")).toBeHidden();

  // A running job reports its progress ten times a second.
  await expect.poll(() => messagesInASecond(page)).toBe(0);
  expect(await finished(page, "Reading structures"), "only the example was read to its end").toBe(1);

  await user.press("Resume");
  await user.press("Split");
  await expect(user.finding).toContainText("CliffSplit exposes");
  expect(page.workers()).toHaveLength(2);
  const { train, val, test } = cliffscope("split", path);
  expect(JSON.parse(await user.download("Chemprop splits.json"))).toEqual([{ train, val, test }]);
});

test("a setting changed in mid-computation never shows a stale result", async ({ user, page }, info) => {
  const path = largeTable(info, ROWS);
  await page.locator(".drop-zone input").setInputFiles(path);
  await expect(page.locator(".open-table")).toContainText(/large.csv[\d,]+ molecules/);
  await expect(user.finding).toContainText("cliffs among");
  // In every frame, notes the threshold last entered beside that of a finding shown as current.
  await page.evaluate(() => {
    let entered = "0.5";
    window.shown = [];
    addEventListener("change", (event) => {
      entered = event.target.value;
    });
    const record = () => {
      const finding = document.querySelector("h2.finding[aria-busy=false]")?.textContent;
      if (finding) window.shown.push([entered, finding.match(/τ = ([\d.]+)/)?.[1]]);
      requestAnimationFrame(record);
    };
    record();
  });

  const threshold = "Similarity threshold τ, exact value";
  await user.type(threshold, 0.4);
  await user.type(threshold, 0.45);
  await user.type(threshold, 0.62);
  const pairs = cliffscope("cliffs", path, "--threshold", "0.62").similar_pairs.toLocaleString("en");
  await expect(user.finding).toContainText(`among ${pairs} similar pairs (τ = 0.62)`);
  await expect(page.getByRole("status")).toBeHidden();
  await expect(user.finding).toContainText("τ = 0.62");
  await expect.poll(() => page.evaluate(() => window.shown.at(-1))).toEqual(["0.62", "0.62"]);
  const shown = await page.evaluate(() => window.shown);
  expect(shown.filter(([entered, answered]) => entered !== answered)).toEqual([]);
});

test("a table opened in mid-computation replaces the one before", async ({ user, page }, info) => {
  await page.locator(".drop-zone input").setInputFiles(largeTable(info, ROWS));
  await expect(page.getByRole("status")).toContainText("Reading structures");
  await expect(page.locator("canvas")).toHaveCount(0);
  await user.press("FreeSolv");
  await user.press("Evaluate");
  await expect(user.finding).toContainText("the reference model");
  await user.press("Cliffs");
  await expect(user.finding).toContainText("of 642 molecules");
});

test("a worker that dies gives a message, and the study goes on", async ({ user, page }) => {
  await user.type("Cliff fraction, exact value", 0.2);
  const before = await user.finding.textContent();
  await expect(page.getByRole("status")).toBeHidden();
  const start = await page.locator("script[src]").evaluate((script) => script.src);
  await page.workers()[0].evaluate(async (start) => {
    const wasm = await (await import(new URL("analysis.js", start).href)).default();
    // More memory than any module can have.
    setTimeout(wasm.__wbindgen_malloc, 0, 0x7fff_fff0, 64);
  }, start);
  await expect(user.finding).toContainText("The analysis ended unexpectedly");
  await expect.poll(() => page.workers()).toHaveLength(0);
  await user.press("Try again");
  await expect(user.finding).toHaveText(before);
});

test("a helper that dies ends only its job", async ({ user, page }, info) => {
  await expect(page.getByRole("status")).toBeHidden();
  await expect.poll(() => page.workers()).toHaveLength(2);
  await page
    .workers()[1]
    .evaluate(() => addEventListener("message", () => reportError(new Error("planted"))));
  await page.locator(".drop-zone input").setInputFiles(largeTable(info, 20_000));
  await expect(user.finding).toContainText(/ended unexpectedly.*planted/);
  await user.press("Try again");
  await expect(user.finding).toContainText("cliffs among");
  expect(await finished(page, "Reading the file"), "the example and this table, once").toBe(2);
});

test("a dense series is refused, and offered a threshold that fits", async ({ user }) => {
  await user.drop("dense.csv", denseSeries());
  await expect(user.finding).toContainText(/More than 20,000,000 pairs.*would fit/);
  const fitting = (await user.finding.textContent()).match(/threshold of ([\d.]+) would/)[1];
  await user.press(`Use τ = ${fitting}`);
  await expect(user.finding).toContainText(`similar pairs (τ = ${fitting})`, { timeout: 120_000 });
});

test("a worker that cannot be loaded gives a message, and can be tried again", async ({
  user,
  page,
  context,
}) => {
  await context.route("**/analysis_bg.wasm", (route) => route.abort(), { times: 1 });
  await page.reload();
  await expect(user.finding).toContainText("The analysis code could not be loaded");
  await user.press("Try again");
  await expect(user.finding).toContainText("cliffs among");
});
