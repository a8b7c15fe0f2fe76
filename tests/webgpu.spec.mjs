import { expect } from "@playwright/test";
import { SITE, webGpuOptions } from "./support/site.mjs";
import { smallTable, Trainer } from "./support/trainer.mjs";
import { test } from "./support/user.mjs";

test.use({ launchOptions: webGpuOptions });

/** Two steps an epoch: a software adapter is slow. */
const TINY = {
  arms: ["adaptive+pair"],
  seeds: "1",
  Epochs: 2,
  Width: 16,
  "Batch size": 16,
  "Learning rate": 0.01,
};
const SMILES = ["CCCCCO", "C[C@H](N)c1ccc(Cl)cc1", "C"];

/** Runs `script` in each training worker, before its own code. */
function inWorkers(context, script) {
  const body = `import init from "./training.js"; ${script}; await init();`;
  return context.route("**/training_loader.js", (route) =>
    route.fulfill({ body, contentType: "text/javascript" }),
  );
}

const SHALLOW = { Width: 8, Depth: 3, Epochs: 2, "Batch size": 32 };
const MODELS = {
  mlp: {},
  dmpnn: {},
  "retrieval-contrastive": { model: "retrieval", gate: "contrastive" },
  visnet: SHALLOW,
  gotennet: SHALLOW,
  empp: SHALLOW,
  moleculeformer: SHALLOW,
  unimol: { ...SHALLOW, Pretraining: 1 },
};

for (const [model, choices] of Object.entries(MODELS)) {
  test(`${model} trains, saves, loads and predicts alike on WebGPU and the CPU`, async ({ user, page }) => {
    const [trainer, made] = [new Trainer(user), {}];
    await user.drop("small.csv", smallTable(40));
    for (const [device, name] of [
      ["gpu", model],
      ["cpu", `${model} #2`],
    ]) {
      await trainer.set({ model, device, ...TINY, ...choices });
      await trainer.train();
      const { rows } = await trainer.predict(...SMILES);
      made[device] = {
        epochs: await trainer.epochs(name),
        file: await user.download("Save the model"),
        rows,
      };
    }
    const { gpu, cpu } = made;
    expect([gpu, cpu].map((own) => own.epochs[1].device)).toEqual([expect.stringContaining("WebGPU"), "CPU"]);
    expect(cpu.epochs[1].loss).not.toBe(cpu.epochs[0].loss);
    for (const [epoch, row] of cpu.epochs.entries()) {
      for (const name of ["loss", "validation"])
        expect(gpu.epochs[epoch][name] / row[name]).toBeCloseTo(1, 4);
    }

    await page.goto(SITE);
    for (const [device, label] of [
      ["gpu", "on WebGPU"],
      ["cpu", "on CPU"],
    ]) {
      await trainer.set({ device });
      for (const [source, own] of Object.entries(made)) {
        await trainer.load(`${source}-for-${device}.safetensors`, own.file);
        const { sentence, rows } = await trainer.predict(...SMILES);
        expect(sentence).toContain(label);
        expect(new Set(rows.map((row) => row.prediction)).size).toBe(SMILES.length);
        for (const [i, row] of rows.entries())
          expect(Number(row.prediction)).toBeCloseTo(Number(own.rows[i].prediction), 4);
      }
    }
  });
}

test("a long job never goes to a software adapter, nor to a GPU that is slower", async ({
  user,
  page,
  context,
}) => {
  const trainer = new Trainer(user);
  const counting = `const { prototype } = GPUQueue, { submit } = prototype;
    prototype.submit = function (work) { console.log("submitted"); return submit.call(this, work); }`;
  const passingForReal =
    'Object.defineProperty(GPUAdapterInfo.prototype, "isFallbackAdapter", { value: false })';
  for (const [script, note, isTimed] of [
    [counting, "only imitates a GPU", false],
    [`${counting}; ${passingForReal}`, "goes to the faster", true],
  ]) {
    await inWorkers(context, script);
    await page.goto(SITE);
    await trainer.set({ ...TINY, Epochs: 10_000 });
    await expect(page.getByText(note)).toBeVisible();
    let submitted = false;
    page.on("console", (message) => {
      submitted ||= message.text() === "submitted";
    });
    await user.press("Start training");
    await expect(page.locator(".training")).toContainText("Training mlp on CPU");
    expect(submitted).toBe(isTimed);
    await trainer.stop.click();
  }
});

test("a lost device gives a message, and keeps the finished runs", async ({ user, page, context }) => {
  const trainer = new Trainer(user);
  await inWorkers(
    context,
    `const { prototype } = GPUAdapter, { requestDevice } = prototype;
    prototype.requestDevice = async function (wish) { return self.device = await requestDevice.call(this, wish); }`,
  );
  await user.drop("small.csv", smallTable(40));
  await trainer.set({ ...TINY, device: "cpu" });
  await trainer.train();
  await trainer.set({ ...TINY, device: "gpu", Epochs: 10_000 });
  await user.press("Start training");
  await expect(page.locator(".training")).toContainText(/on WebGPU.*left/);
  await trainer.workers()[0].evaluate(() => self.device.destroy());
  await expect(page.getByRole("alert")).toContainText(/The GPU stopped answering.*finished runs are kept/);
  await expect(trainer.runs).toContainText("1 run on CPU");
  await user.type("Epochs", 1);
  await trainer.train();
  await expect(trainer.runs).toContainText("1 run on WebGPU");
});
