// What a user does in the Train step.

import { readFileSync } from "node:fs";
import { expect } from "@playwright/test";
import { records } from "./site.mjs";

/** The first rows of FreeSolv. */
export const smallTable = (rows) =>
  readFileSync("public/examples/freesolv.csv", "utf8")
    .split("\n")
    .slice(0, rows + 1)
    .join("\n");

export class Trainer {
  constructor(user) {
    this.user = user;
    this.page = user.page;
    this.stop = user.page.getByRole("button", { name: "Stop training" });
    this.runs = user.page.getByRole("list", { name: "Finished runs" });
  }

  /** Opens the step, and fills in its form. */
  async set({ model = "mlp", gate, arms, seeds, device, ...numbers }) {
    await this.user.press("Train");
    const more = this.page.locator("main details", { hasText: "More settings" });
    await more.evaluate((details) => details.setAttribute("open", ""));
    await this.page.getByLabel("Model", { exact: true }).selectOption(model);
    if (gate) await this.page.getByLabel("Gate").selectOption(gate);
    if (arms) {
      for (const box of await this.page.locator("main").getByRole("checkbox").all()) await box.uncheck();
      for (const name of arms) await this.page.getByRole("checkbox", { name, exact: true }).check();
    }
    if (seeds) await this.page.getByLabel("Seeds").fill(seeds);
    if (device) await this.page.getByLabel("Device").selectOption(device);
    for (const [label, value] of Object.entries(numbers)) await this.user.type(label, value);
  }

  async train(button = "Start training") {
    await this.user.press(button);
    await expect(this.stop).toBeHidden({ timeout: 170_000 });
  }

  async epochs(name) {
    return records(await this.user.download(`Save the epochs as CSV: ${name}`));
  }

  async give(button, name, content) {
    const [chooser] = await Promise.all([this.page.waitForEvent("filechooser"), this.user.press(button)]);
    await chooser.setFiles({ name, mimeType: "application/octet-stream", buffer: Buffer.from(content) });
  }

  async load(name, content) {
    await this.give("Load a model", name, content);
    await expect(this.page.getByLabel("Model to use").locator("option:checked")).toHaveText(name);
  }

  /** The sentence above the predictions, and the rows of their file. */
  async predictions() {
    const sentence = await this.page.locator(".predict [role=status]").textContent();
    return { sentence, rows: records(await this.user.download("Save this list as CSV")) };
  }

  async predict(...smiles) {
    await this.page.getByLabel("SMILES, one to a line").fill(smiles.join("\n"));
    await this.user.press("Predict");
    return this.predictions();
  }

  workers() {
    return this.page.workers().filter((worker) => worker.url().includes("training"));
  }
}
