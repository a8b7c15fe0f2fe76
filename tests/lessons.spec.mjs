import { expect } from "@playwright/test";
import { test } from "./support/user.mjs";

test("each lesson's control changes its result, and none touches the user's study", async ({
  user,
  page,
}) => {
  await user.press("FreeSolv");
  await user.press("Learn");
  const part = (name) => page.getByRole("region", { name });
  const result = (name) => part(name).locator(".result");

  await expect(result("similar")).toContainText("They share 16 of their 30 bits");
  await page.getByLabel("Second molecule").fill("CC(=O)Nc1ccc(O)cc1");
  await expect(result("similar")).toContainText("= 1.00");
  await expect(part("similar").locator(".own i")).toHaveCount(0);
  await page.getByLabel("Second molecule").fill("C1CC");
  await expect(result("similar")).toContainText("“C1CC” is not valid SMILES");

  for (const [name, before, after] of [
    ["What is a cliff", /not a cliff/, /is a cliff/],
    ["noise", /up to 0.0, Q4\/Q1 is (0\.[89]|1\.[012])/, /up to 4.0, Q4\/Q1 is (1\.[5-9]|[2-9])/],
    ["leak", /With 0 of the/, /With (\d+) of the \1 test/],
  ]) {
    await expect(result(name)).toContainText(before);
    const picture = () =>
      part(name)
        .locator("canvas")
        .evaluate((canvas) => canvas.toDataURL());
    const old = await picture();
    await part(name).getByRole("slider").press("End");
    await expect(result(name)).toContainText(after);
    await expect.poll(picture).not.toBe(old);
  }

  await expect(result("exam")).toContainText("Random split:");
  await user.press("Scaffold split");
  await expect(result("exam")).toContainText("Scaffold split:");

  await expect(result("by hand")).toContainText("You expose 0 cliffs");
  await part("by hand").getByRole("button", { name: /^A −/ }).click();
  await expect(result("by hand")).toContainText(/You expose [1-9]/);
  await part("by hand").getByRole("button", { name: /^B −/ }).click();
  await expect(result("by hand")).toContainText("not allowed");
  await user.press("Show the optimum");
  await expect(result("by hand")).toContainText("which is the optimum");

  await user.press("Train both");
  await expect(result("training")).toContainText(/is 0\.\d+ without CliffLoss and 0\.\d+ with it/);

  await user.press("Now explore a table yourself");
  await expect(user.finding).toContainText("of 642 molecules");
  await user.press("Train");
  await expect(page.getByRole("list", { name: "Finished runs" })).toBeHidden();
});
