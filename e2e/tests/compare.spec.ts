import { expect, test } from "../playground";

const DEPTH = `define amdgpu_ps void @depth(float %z) {
  call void @llvm.amdgcn.exp.f32(i32 8, i32 1, float %z, float poison, float poison, float poison, i1 true, i1 false)
  ret void
}
`;

test("opens on the export difference, with its cause", async ({ app, page }) => {
  await app.open();
  await expect(page.getByLabel("Left target")).toHaveValue("gfx1100");
  await expect(page.getByLabel("Right target")).toHaveValue("gfx1150");
  await expect(app.lines("b", "s_nop 0")).toHaveCount(2);
  await expect(app.lines("a", "s_nop")).toHaveCount(0);
  await expect(page.locator(".cause").first()).toHaveText("gfx1150 has the export priority bug");
  await expect(app.button("Nops 0 | 2")).toBeVisible();
});

test("a selected line gives its reason, its operand, its producer and its consumer", async ({ app }) => {
  await app.open();
  await app.lines("a", "s_waitcnt").click();
  await expect(app.inspector).toContainText("vmem-use");
  await expect(app.inspector.locator(".terms")).toContainText("vmcnt");
  await expect(app.lines("a", "producer")).toContainText("global_load_b32");
  await expect(app.lines("a", "consumer")).toContainText("mul_f32");
  await expect(app.page.locator(".arrows.a .selected")).toHaveCount(1);
  await app.lines("b", "s_nop").first().click();
  await expect(app.inspector).toContainText("export-prio-end");
  await expect(app.lines("b", "producer")).toContainText("exp mrt0");
});

test("compiles what is typed, and keeps the last result while the text is broken", async ({ app, page }) => {
  await app.open();
  await app.replaceSource(DEPTH);
  await expect(app.lines("b", "exp mrtz")).toBeVisible();
  await app.replaceSource(DEPTH.replace("ret void", "ret voidd"));
  await expect(page.getByRole("list", { name: "Problems" })).toContainText("Line 3");
  await expect(page.locator(".cm-lintRange-error")).toHaveText("voidd");
  await expect(page.locator(".stale")).toContainText("exp mrtz");
  await page.keyboard.press("ControlOrMeta+z");
  await expect(page.locator(".stale")).toHaveCount(0);
});

test("hovering links the source and the assembly both ways, and explains a mnemonic", async ({ app, page }) => {
  await app.open();
  await page.locator(".cm-line", { hasText: "%level = load" }).hover();
  await expect(page.locator(".cell.linked").first()).toContainText("global_load_b32");
  await app.lines("b", "exp mrt0").locator(".mnemonic").hover();
  await expect(page.locator(".cm-line.linked").first()).toContainText("llvm.amdgcn.exp");
  await expect(page.getByRole("tooltip")).toContainText("mrt0");
});

test("filters hide a kind, and differences only folds the rest", async ({ app, page }) => {
  await app.open();
  await app.button(/^Nops/).click();
  await expect(app.lines("b", "s_nop")).toHaveCount(0);
  await page.getByLabel("Differences only").check();
  await expect(app.lines("b", "s_waitcnt")).toHaveCount(0);
  await expect(app.lines("b", "s_setprio")).toHaveCount(2);
  await app
    .button(/^Show \d+ matching lines/)
    .first()
    .click();
  await expect(app.lines("b", "s_waitcnt")).toHaveCount(1);
});

test("a picker changes a column, and a cause is found by flipping features", async ({ app, page }) => {
  await app.open("#example/scalar-float");
  await expect(page.locator(".cause", { hasText: "gfx1150 has scalar float" }).first()).toBeVisible();
  await page.getByLabel("Right target").selectOption("gfx1101");
  await expect(page.locator(".cause")).toHaveCount(0);
  await app.choose("Examples", /^Transcendentals/);
  await expect(page.locator(".cause", { hasText: "gfx1100 must wait after a transcendental" }).first()).toBeVisible();
});

test("a long listing draws only what is in view", async ({ app, page }) => {
  await app.open();
  await app.replaceSource(Array.from({ length: 300 }, (_, n) => DEPTH.replace("@depth", `@depth${n}`)).join(""));
  await expect(app.button("Nops 0 | 600")).toBeVisible();
  expect(await page.getByRole("row").count()).toBeLessThan(100);
  await page.getByRole("grid").press("End");
  await expect(page.locator(".title", { hasText: "depth299" }).first()).toBeInViewport();
});

test("markup in names, comments and links stays text", async ({ app, page }) => {
  const markup = "<img src=x onerror=alert(1)>";
  await app.openSource(`; ${markup}\n${DEPTH.replace("@depth", `@"${markup}"`)}`, `&a=${encodeURIComponent(markup)}`);
  await expect(page.locator(".title").last()).toContainText(markup);
  await expect(page.locator(".verdict").first()).toContainText(markup);
  await expect(page.locator("img")).toHaveCount(0);
});

test("the line that is typed in is highlighted again", async ({ app, page }) => {
  await app.openSource(DEPTH);
  await app.append("\n%ptr = fadd float 1.5, %i32");
  const tokens = page.locator(".cm-line").last().locator("[class^=tok-]");
  await expect(tokens).toHaveText(["fadd", "float", "1.5"]);
  await page.keyboard.press("ControlOrMeta+/");
  await expect(tokens).toHaveText(["; %ptr = fadd float 1.5, %i32"]);
});

for (const [fault, code, message] of [
  ["crash", 'self.postMessage("it was told to"); return', "it was told to"],
  ["hang", "for (;;);", "no answer in 30 seconds"],
] as const) {
  test(`a ${fault} in the worker gives a message and a restart, and the text stays`, async ({ app, page, site }) => {
    const trap = `{ const next = self.onmessage; self.onmessage = (event) => {
      if (event.data instanceof Uint8Array && new TextDecoder().decode(event.data).includes("BOOM")) { ${code} }
      next(event) } }`;
    site.rewrites.set("worker.js", (script) => script + trap);
    await page.clock.install();
    await app.open();
    await app.append("; BOOM");
    if (fault === "hang") await page.clock.fastForward(31_000);
    await expect(page.getByRole("alert")).toContainText(message);
    await expect(app.editor).toContainText("; BOOM");
    await page.keyboard.press("Backspace");
    await expect(page.getByRole("alert")).toHaveCount(0);
    await expect(page.locator(".stale")).toHaveCount(0);
  });
}
