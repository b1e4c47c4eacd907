import { AxeBuilder } from "@axe-core/playwright";
import type { Page } from "@playwright/test";
import { expect, test } from "../playground";

async function expectAccessible(page: Page): Promise<void> {
  const { violations } = await new AxeBuilder({ page }).analyze();
  expect(violations.map(({ id, nodes }) => `${id}: ${nodes[0]?.html} ${nodes[0]?.failureSummary}`)).toEqual([]);
}

const SCREENS: [fragment: string, ready: string][] = [
  ["#example/export", ".cause"],
  ["#example/export&line=b.0.2&off=b.0.2&only=1", ".outcome"],
  ["#example/missing-wait", ".problems"],
  ["#lesson/vmcnt&view=timeline", ".machine"],
  ["#example/export&view=pipeline", ".stage"],
  ["#example/export-in-loop&view=graph", ".graph"],
  ["#example/export&view=targets", ".figures.wide"],
  ["#example/run-lines&view=tests", ".checks"],
  ["#example/export&view=rules", ".rule"],
];

for (const colorScheme of ["light", "dark"] as const) {
  test(`axe finds no violation in any view, in ${colorScheme}`, async ({ app, page }) => {
    test.setTimeout(600_000);
    await page.emulateMedia({ colorScheme });
    for (const [fragment, ready] of SCREENS) {
      await app.open(fragment);
      await expect(page.locator(ready).first()).toBeVisible();
      await expectAccessible(page);
    }
    await app.open("#example/export");
    await app.append("broken");
    await expect(page.locator(".stale")).toBeVisible();
    await expectAccessible(page);
    await app.button("File").click();
    await expect(page.locator(".drafts")).toBeVisible();
    await expectAccessible(page);
  });
}

test("the listing and the panes work by keyboard", async ({ app, page }) => {
  await app.open();
  await app.editor.focus();
  await page.keyboard.press("Tab");
  const before = (await app.editor.boundingBox())?.width ?? 0;
  await page.keyboard.press("ArrowRight");
  await expect.poll(async () => (await app.editor.boundingBox())?.width).toBeGreaterThan(before);

  const selected = app.inspector.getByRole("heading");
  await page.getByRole("grid").press("n");
  await expect(selected).toHaveText("s_setprio 2");
  await page.keyboard.press("n");
  await expect(selected).toHaveText("s_setprio 0");
  await page.keyboard.press("ArrowDown");
  await expect(selected).toHaveText("s_nop 0");
  await page.keyboard.press("Space");
  await expect(app.button("Switch on")).toBeVisible();
});

test("the theme is remembered", async ({ app, page }) => {
  await app.open();
  await app.button("File").click();
  await page.getByLabel("Theme").selectOption("dark");
  await page.reload();
  await expect(page.locator("body")).toHaveCSS("background-color", "rgb(22, 24, 29)");
});

test("a phone shows both columns with no sideways scrolling", async ({ app, page }) => {
  await page.setViewportSize({ width: 375, height: 740 });
  await app.open();
  await app.lines("b", "s_nop").first().click();
  await expect(app.inspector).toContainText("export-prio-end");
  expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(375);
  await expectAccessible(page);
});
