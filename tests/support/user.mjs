// What a user does on the page. Every test also fails on a page error, a panic or a foreign request.

import { readFileSync, writeFileSync } from "node:fs";
import { test as base, expect } from "@playwright/test";
import { SITE } from "./site.mjs";

export const LIPOPHILICITY = "public/examples/lipophilicity.csv";

export class User {
  constructor(page) {
    this.page = page;
    this.finding = page.locator("h2.finding[aria-busy=false]");
  }

  press(name) {
    return this.page.getByRole("button", { name, exact: true }).click();
  }

  async type(label, value) {
    const field = this.page.getByLabel(label, { exact: true });
    await field.fill(String(value));
    await field.press("Enter");
  }

  drop(name, text) {
    return this.dropAll({ [name]: text });
  }

  async dropAll(files, place = ".drop-zone") {
    const dataTransfer = await this.page.evaluateHandle((files) => {
      const transfer = new DataTransfer();
      for (const [name, text] of Object.entries(files)) transfer.items.add(new File([text], name));
      return transfer;
    }, files);
    await this.page.locator(place).dispatchEvent("drop", { dataTransfer });
  }

  async download(button) {
    await expect(this.finding).toBeVisible();
    const [download] = await Promise.all([this.page.waitForEvent("download"), this.press(button)]);
    return readFileSync(await download.path());
  }

  /** The link or the command that the page offers for its view. */
  async shared(name) {
    await expect(this.finding).toBeVisible();
    await this.press("Share");
    const text = await this.page.getByRole("group", { name, exact: true }).textContent();
    await this.press("Close");
    return text;
  }

  /** Waits until the browser's storage has all the work. */
  stored() {
    return expect(this.page.locator(".notices")).toHaveAttribute("aria-busy", "false");
  }

  /** The cells of a table's body, without their intervals. */
  table(name) {
    const rows = this.page.getByRole("table", { name }).locator("tbody tr");
    return rows.evaluateAll((all) =>
      all.map((row) => [...row.querySelectorAll("span")].map((cell) => cell.textContent)),
    );
  }

  figure(name) {
    return this.page.getByRole("img", { name, exact: true });
  }

  /** The pixels of a figure that have the colour of Q4. */
  severePixels(name) {
    return this.figure(name).evaluate((canvas) => {
      const { data } = canvas.getContext("2d").getImageData(0, 0, canvas.width, canvas.height);
      const found = [];
      for (let i = 4 * 30 * canvas.width; i < data.length; i += 4) {
        if (data[i] > 170 && data[i + 1] < 80 && data[i + 2] < 95) {
          found.push({ x: (i / 4) % canvas.width, y: Math.floor(i / 4 / canvas.width) });
        }
      }
      return found;
    });
  }
}

export const test = base.extend({
  user: async ({ page, context }, use) => {
    const faults = [];
    page.on("pageerror", (error) => faults.push(error.message));
    page.on("console", (message) => message.text().includes("panicked") && faults.push(message.text()));
    context.on("request", (request) => {
      const url = request.url();
      if (!url.startsWith(SITE) && !url.startsWith("blob:")) faults.push(url);
    });
    await page.goto(SITE);
    const user = new User(page);
    await expect(user.finding).toContainText("cliffs among");
    await use(user);
    expect(faults).toEqual([]);
  },
});

/** Writes a seeded table of distinct molecules that takes some seconds, and gives its path. */
export function largeTable(testInfo, rows) {
  const links = "C N O S C(=O) C(F) c1ccc(cc1) C1CC1 N(C) C(Cl) C=C c1cc(sc1) C1CCN(CC1) C#C".split(" ");
  let state = 1;
  const random = (below) => {
    state = (state * 48271) % 2147483647;
    return state % below;
  };
  const lines = Array.from({ length: rows }, () => {
    const chain = Array.from({ length: 11 }, () => links[random(links.length)]);
    return `C${chain.join("")}C,${random(1000) / 100}`;
  });
  const path = testInfo.outputPath("large.csv");
  writeFileSync(path, `smiles,y\n${lines.join("\n")}\n`);
  return path;
}
