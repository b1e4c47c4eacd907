import { expect, test } from "../playground";

test("switching off a wait shows the stale read", async ({ app, page }) => {
  await app.open("#lesson/why-wait");
  await app.lines("b", "s_waitcnt").click();
  await app.button("Switch off").click();
  await expect(app.inspector).toContainText("stale read");
  await expect(page.locator(".cell.fault")).toContainText("v_add_f32");
  await app.button("See it in the timeline").click();
  await expect(page.locator(".banner")).toContainText("stale read");
});

test("switching off a hint breaks nothing", async ({ app }) => {
  await app.open("#lesson/hints");
  await app.lines("b", "s_clause").click();
  await app.button("Switch off").click();
  await expect(app.inspector).toContainText("Nothing breaks");
});

test("switching off a feature shows the violated window, and says that it is not simulated", async ({ app, page }) => {
  await app.open("#lesson/export-priority");
  await app.button("Options, Right").click();
  await page.getByLabel("required-export-priority").uncheck();
  await page.keyboard.press("Escape");
  await expect(app.lines("b", "s_setprio")).toHaveCount(0);
  await expect(page.locator(".cell.fault").first()).toBeVisible();
  await app.button("Timeline").click();
  await expect(page.locator(".banner")).toContainText("can't be simulated");
});

test("the timeline steps, reverses and plays", async ({ app, page }) => {
  await app.open("#lesson/vmcnt&view=timeline");
  const wave = page.getByRole("region", { name: "State of the wave" });
  await page.locator(".steps .step", { hasText: "global_load" }).last().click();
  await expect(wave).toContainText("vmcnt = 3");
  await app.button("Step").click();
  await expect(wave).toContainText("vmcnt = 2");
  await expect(wave).toContainText("after a stall");
  await app.button("Back").click();
  await expect(wave).toContainText("vmcnt = 3");
  await app.button("Play").click();
  await expect(wave).toContainText("vmcnt = 0");
  await expect(wave).toContainText("Registers");
});

test("the pipeline shows each pass as a diff, and hides idle ones", async ({ app, page }) => {
  await app.open("#example/export&view=pipeline");
  const passes = page.getByRole("navigation", { name: "Passes" }).getByRole("button");
  await passes.first().click();
  await expect(page.locator(".stage")).toContainText("amdgpu_ps");
  await passes.last().click();
  await expect(page.locator(".stage .added").first()).toBeVisible();
  const busy = await passes.count();
  await page.getByLabel("Passes that changed nothing").check();
  await expect.poll(() => passes.count()).toBeGreaterThan(busy);
});

test("the graph has a loop's edge, and each side has its figures", async ({ app, page }) => {
  await app.open("#example/export-in-loop&view=graph");
  await expect(page.getByRole("list", { name: "Right graph" }).getByRole("listitem")).toHaveCount(3);
  await expect(page.locator(".graph .back path")).toHaveCount(2);
  await expect(page.getByRole("table", { name: "Resources" })).toContainText("Waves per SIMD");
});

test("the table of targets puts one in a column", async ({ app, page }) => {
  await app.open("#example/export&view=targets");
  await expect(page.getByRole("row", { name: /^gfx1153/ }).locator(".nop")).toHaveText("2");
  await app.button("Left: gfx1201").click();
  await expect(page.getByLabel("Left target")).toHaveValue("gfx1201");
});

test("a reason leads to its rule, and the rules can be searched", async ({ app, page }) => {
  await app.open();
  await app.lines("b", "s_setprio 2").click();
  await app.button("export-prio-entry").click();
  await expect(page.locator(".rule").first()).toContainText("export-prio-entry");
  await page.getByLabel("Search the rules").fill("transcendental gfx1100");
  await expect(page.locator(".rule", { hasText: "trans-use" }).first()).toBeVisible();
  await expect(page.locator(".rule", { hasText: "export-prio-entry" })).toHaveCount(0);
});

test("an exercise is graded as missing, stronger than needed or minimal", async ({ app, page }) => {
  const answer = (count: number) => `  global_load_b32 v2, v[0:1], off
  global_load_b32 v3, v[0:1], off offset:64
  global_load_b32 v4, v[0:1], off offset:128
  s_waitcnt vmcnt(${count})
  v_add_f32 v5, v2, v3
  s_waitcnt vmcnt(0)
  v_mul_f32 v5, v5, v4
  s_endpgm`;
  await app.open();
  await app.choose("Lessons", /^2\. vmcnt/);
  await app.button("Try the exercise").click();
  await expect(page.locator(".grade")).toContainText("Missing");
  await app.replaceSource(answer(0));
  await expect(page.locator(".grade")).toContainText("Stronger than needed");
  await app.replaceSource(answer(1));
  await expect(page.locator(".grade")).toContainText("Minimal");
  await app.button("Next").click();
  await expect(page.getByRole("article", { name: "Lesson" })).toContainText("Lesson 3 of");
});
