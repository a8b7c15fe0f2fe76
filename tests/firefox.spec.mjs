import { readdirSync, readFileSync } from "node:fs";
import { expect, test } from "@playwright/test";
// Playwright drives only a Firefox of its own making; this drives the one that users have.
import puppeteer from "puppeteer-core";
import { cliffscope, SITE } from "./support/site.mjs";

const TABLE = "public/examples/freesolv.csv";

test("the main job, training and a reload work in Firefox", async () => {
  const downloads = test.info().outputPath();
  const extraPrefsFirefox = { "browser.download.folderList": 2, "browser.download.dir": downloads };
  await using browser = await puppeteer.launch({
    browser: "firefox",
    executablePath: process.env.FIREFOX,
    extraPrefsFirefox,
    defaultViewport: { width: 1440, height: 900 },
  });
  const page = await browser.newPage();
  const press = (name) => page.locator(`::-p-xpath(//button[normalize-space()="${name}"])`).click();
  const text = (selector) => page.evaluate((own) => document.querySelector(own)?.textContent ?? "", selector);
  const finding = () => text("h2.finding[aria-busy=false]");

  await page.goto(SITE);
  await expect.poll(finding).toContain("cliffs among");
  await (await page.$(".drop-zone input")).uploadFile(TABLE);
  await expect.poll(finding).toContain("82 cliffs among 814 similar pairs");
  await page.waitForSelector(".cards svg");

  await press("Split");
  await expect.poll(finding).toContain("which is optimal");
  await press("Chemprop splits.json");
  const { train, val, test: held } = cliffscope("split", TABLE);
  await expect(() => {
    const name = readdirSync(downloads).find((own) => own.endsWith(".json"));
    expect(JSON.parse(readFileSync(`${downloads}/${name}`))).toEqual([{ train, val, test: held }]);
  }).toPass({ timeout: 30_000 });

  await press("Train");
  await expect.poll(finding).toContain("Train on CliffSplit");
  await press("Start training");
  await expect.poll(() => text(".runs")).toContain("12 runs on CPU");
  await expect.poll(finding).toMatch(/mlp base.*noise/);
  const verdict = await finding();
  await page.waitForSelector(".notices[aria-busy=false]");
  await page.reload();
  await expect.poll(finding).toBe(verdict);
});
