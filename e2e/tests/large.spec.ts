import { manyFunctions } from "../bench/inputs";
import { expect, test } from "../playground";

test("a module that several workers share shows every function, and an error in its last", async ({ app, page }) => {
  await app.open();
  await app.replaceSource(manyFunctions(60));
  await app.append(`define void @last(i32${", i32".repeat(512)}) {\n  ret void\n}\n`);
  await expect(page.getByRole("list", { name: "Problems" })).toContainText("limit of 512");
  await page.getByRole("grid").press("End");
  await expect(page.locator(".title").last()).toContainText("last");
  await app.button("Graph").click();
  await expect(page.getByLabel("Function").locator("option")).toHaveCount(61);
});

test("a chain of 5,000 values, and nesting past the limit, leave the worker standing", async ({ app, page }) => {
  const steps = Array.from({ length: 5000 }, (_, n) => `  %x${n + 1} = ${n % 2 ? "xor" : "mul"} i32 %x${n}, %y\n`);
  await app.open();
  await app.replaceSource(`define i32 @chain(i32 %x0, i32 %y) {\n${steps.join("")}  ret i32 %x5000\n}\n`);
  await expect(page.locator(".title").first()).toContainText("chain");
  await app.replaceSource(`@g = global ${"[1 x ".repeat(5000)}`);
  await expect(page.getByRole("list", { name: "Problems" })).toContainText("limit of 64");
  await expect(page.getByRole("alert")).toHaveCount(0);
});

test("the last keys in a large text survive a reload at once, and the opening of an example", async ({ app, page }) => {
  // The timer that stores a large text never fires.
  await page.addInitScript(() => {
    const original = setTimeout;
    Object.assign(window, {
      setTimeout: (run: () => void, delay: number) => (delay === 500 ? 0 : original(run, delay)),
    });
  });
  await app.open();
  await app.replaceSource(manyFunctions(60));
  await app.append("; first");
  await page.reload();
  await app.append(" and last");
  await app.open("#example/saxpy");
  await app.choose("File", "define amdgpu_ps void @f0");
  await app.editor.press("ControlOrMeta+End");
  await expect(app.editor).toContainText("; first and last");
});
