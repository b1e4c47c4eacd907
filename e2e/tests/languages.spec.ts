import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "../playground";
import { ROOT } from "../site";

test("each check line passes or fails, a RUN line becomes a column, and checks regenerate", async ({ app, page }) => {
  await app.open("#example/run-lines&view=tests");
  await expect(page.getByText("2 of 2 RUN lines pass")).toBeVisible();
  await expect(
    page
      .getByRole("row", { name: /GFX1150: s_setprio 2/ })
      .getByRole("cell")
      .last(),
  ).toHaveText("s_setprio 2");
  await page.locator(".run").last().getByRole("button", { name: "Left column" }).click();
  await expect(page.getByLabel("Left target")).toHaveValue("gfx1150");

  const source = readFileSync(join(ROOT, "static/examples/run-lines.ll"), "utf8");
  await app.replaceSource(source.replace("COUNT-2", "COUNT-3"));
  await expect(page.getByRole("row", { name: /COUNT-3/ })).toContainText("fail");
  await app.button("Regenerate the checks").click();
  await expect(page.getByText("2 of 2 RUN lines pass")).toBeVisible();
});

test("the selector is an option of a column", async ({ app, page }) => {
  await app.open();
  await app.button("Options, Left").click();
  await page.getByLabel("Select with GlobalISel").check();
  await expect(page.locator(".column-head").first()).toContainText("-global-isel=1");
  await app.settled();
  await expect(app.lines("a", "exp mrt0")).toBeVisible();
});

test("a pixel shader's input registers are decoded", async ({ app }) => {
  await app.open();
  await app.inspector.getByText("Shader registers on gfx1100").click();
  await expect(app.inspector.locator(".terms").first()).toContainText("PERSP_SAMPLE");
});

test("SPIR-V compiles, and the columns can show each target's IR", async ({ app, page }) => {
  await app.open("#example/predicates");
  await expect(page.getByLabel("Language")).toContainText("SPIR-V (detected)");
  await expect(app.lines("a", "s_endpgm")).toBeVisible();
  await page.getByLabel("Show IR").check();
  await expect(app.lines("a", "store i32 0")).toBeVisible();
  await expect(app.lines("b", "store i32 1")).toBeVisible();
});

test("C source and a diff get a message that says what to do", async ({ app, page }) => {
  await app.openSource("#include <hip/hip_runtime.h>\n__global__ void add(float *x) { *x += 1; }");
  await expect(page.getByRole("list", { name: "Problems" })).toContainText("-emit-llvm");
  await app.replaceSource("--- a/x.ll\n+++ b/x.ll\n@@ -1 +1 @@\n-ret void\n+unreachable");
  await expect(page.getByRole("list", { name: "Problems" })).toContainText("this is a diff");
});
