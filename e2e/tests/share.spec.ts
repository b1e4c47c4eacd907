import { readFileSync } from "node:fs";
import { expect, Playground, test } from "../playground";
import { downloadBytes, HAS_STARTER } from "../site";

test("a link restores the source, the targets, the options and the selected line", async ({ app, page, browser }) => {
  await app.open();
  await app.append("; mine");
  await page.getByLabel("Left target").selectOption("gfx1030");
  await app.button("Options, Right").click();
  await page.getByLabel("Waves of 64").check();
  await page.keyboard.press("Escape");
  await app.settled();
  await app.lines("b", "s_setprio 0").click();
  await app.button("Share").click();
  const link = await app.copied();
  expect(link.length).toBeLessThan(1000);

  const other = new Playground(await browser.newPage(), app.site);
  await other.page.goto(link);
  await expect(other.editor).toContainText("; mine");
  await expect(other.page.getByLabel("Left target")).toHaveValue("gfx1030");
  await expect(other.page.locator(".column-head").last()).toContainText("+wavefrontsize64");
  await expect(other.inspector.getByRole("heading")).toHaveText("s_setprio 0");
  await other.page.close();
});

test("copies Markdown and embed code, and downloads a listing", async ({ app, page }) => {
  await app.open();
  await app.choose("File", "Copy the diff as Markdown");
  expect(await app.copied()).toContain("@@ gfx1150 has the export priority bug @@\n+ s_setprio 2\n");
  await app.button("Dismiss").click();

  const download = page.waitForEvent("download");
  await app.choose("File", /^Download the right/);
  expect(readFileSync(await (await download).path(), "utf8")).toContain("\ts_setprio 2\n");

  await app.choose("File", "Copy embed code");
  await app.open(/src="[^#]*(#[^"]*)"/.exec(await app.copied())?.[1]?.replaceAll("&amp;", "&"));
  await expect(page.getByRole("link", { name: "Open in the full page" })).toBeVisible();
  await expect(app.button("Share")).toHaveCount(0);
  await app.append("; in a frame");
  await expect(page).toHaveURL(/#v1\//);
  await page.reload();
  await expect(app.editor).toContainText("; in a frame");
});

test("works offline after one visit, and sees a new deploy at once", async ({ app, page, site }) => {
  await app.open();
  await page.waitForFunction(() => navigator.serviceWorker.controller);
  site.rewrites.set("index.html", (html) => html.replace("<title>wavelens", "<title>newer"));
  await page.reload();
  await expect(page).toHaveTitle("newer");
  await app.settled();
  site.stop();
  await page.reload();
  await expect(app.lines("b", "s_setprio 2")).toBeVisible();
});

test("the first result takes under 1 MB with brotli", async ({ app, page }) => {
  test.skip(!HAS_STARTER, "the site was built without wasm-split");
  expect(downloadBytes()).toBeLessThan(1_000_000);
  await page.context().route("**/compiler_bg.wasm", () => {});
  await app.open();
  await expect(page.locator(".cause").first()).toHaveText("gfx1150 has the export priority bug");
});
