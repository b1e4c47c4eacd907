import { expect, test } from "../playground";

test("faults are underlined, and mended one at a time or all at once", async ({ app, page }) => {
  await app.open("#example/missing-wait");
  await expect(page.locator(".cm-lintRange-error", { hasText: "v_mul_f32" }).first()).toBeVisible();
  await expect(app.lines("a", "depctr")).toContainText("inserted");
  await expect(app.lines("b", "s_setprio 2")).toBeVisible();
  await page.getByRole("listitem").filter({ hasText: "Line 8" }).getByRole("button", { name: "Fix" }).click();
  await expect(app.editor).toContainText("s_waitcnt vmcnt(0)");
  await app.button("Fix all").click();
  await expect(page.locator(".problems .error")).toHaveCount(0);
  await expect(app.editor).toContainText("; Hand-written, with mistakes.");
  await expect(page.locator(".verdict").first()).toContainText("Clean");
});

test("a wait that was typed is explained, and the code can be seen as written", async ({ app, page }) => {
  await app.open("#example/missing-wait");
  await app.lines("a", "vmcnt(1)").click();
  await expect(app.lines("a", "producer")).toContainText("global_load_b32 v4");
  await page.getByLabel("Mended").uncheck();
  await expect(app.lines("a", "inserted")).toHaveCount(0);
  await app.lines("a", "v3, v3, v5").click();
  await expect(app.inspector).toContainText("stale read");
});

test("the table gives the verdict on every target that has the instructions", async ({ app, page }) => {
  await app.open("#example/mfma&view=targets");
  await expect(page.getByRole("row", { name: /^gfx942/ })).toContainText("fault");
  await expect(page.getByRole("row", { name: /^gfx1100/ })).toContainText("v_mfma");
});

test("a line that can't be read is reported, and the verdict is not clean", async ({ app, page }) => {
  await app.openSource("v_mov_b32 v0, 0\nv_nonsense v1\ns_endpgm");
  await expect(page.getByRole("list", { name: "Problems" })).toContainText("Line 2");
  await expect(page.locator(".verdict").first()).not.toContainText("Clean");
});

test("offers the target that a listing names", async ({ app, page }) => {
  await app.openSource('.amdgcn_target "amdgcn-amd-amdhsa--gfx942"\ns_endpgm');
  await app.button("Use gfx942").click();
  await expect(page.getByLabel("Left target")).toHaveValue("gfx942");
});
