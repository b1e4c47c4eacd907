import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, Playground, test } from "../playground";
import { ROOT } from "../site";

const fixture = (path: string) => readFileSync(join(ROOT, path), "utf8").trim().split("\n");

test("links of the first release open", async ({ app }) => {
  const [everything, shader] = fixture("core/protocol/tests/first-release.txt");
  await app.open(shader);
  await expect(app.editor).toContainText("Squared exponential fog");
  await app.open(everything);
  await expect(app.editor).toContainText("naïve & <b>#100%</b>");
});

test("typed text survives a reload, a link and a damaged link", async ({ app, page }) => {
  await app.open("#example/gamma");
  await app.append("; precious");
  await page.reload();
  await expect(app.editor).toContainText("; precious");
  await app.open("#v1/ZdZBCsIwEAXQtYJ3KEiySrSJCx");
  await expect(app.notice).toContainText("damaged or cut short");
  await expect(app.editor).toContainText("; precious");
  await app.open("#example/saxpy");
  await expect(app.editor).toContainText("@saxpy");
  await app.choose("File", "define amdgpu_ps void @main");
  await expect(app.editor).toContainText("; precious");
});

test("two tabs keep their own drafts", async ({ app, page, context }) => {
  await app.open();
  await app.append("; first");
  const second = new Playground(await context.newPage(), app.site);
  await second.open();
  await second.append(" and second");
  await app.append(" alone");
  await Promise.all([page.reload(), second.page.reload()]);
  await expect(app.editor).toContainText("; first alone");
  await expect(second.editor).toContainText("; first and second");
  await app.button("File").click();
  await expect(page.locator(".drafts li")).toHaveCount(2);
});

test("opens a chosen file and a dropped one, and names one that is not text", async ({ app, page }) => {
  const pick = async (bytes: string) => {
    await app.button("File").click();
    await page
      .getByLabel("Open a file…")
      .setInputFiles({ name: "x", mimeType: "", buffer: Buffer.from(bytes, "latin1") });
  };
  await app.open();
  await pick("\xef\xbb\xbfV_MOV_B32 v7, 0\r\ns_endpgm");
  await expect(app.lines("a", "v7")).toBeVisible();
  await pick("BC\xc0\xde");
  await expect(app.notice).toContainText("llvm-dis");
  const dataTransfer = await page.evaluateHandle(() => {
    const dropped = new DataTransfer();
    dropped.items.add(new File(["s_mov_b32 s9, 0"], "x.s"));
    return dropped;
  });
  await app.editor.dispatchEvent("drop", { dataTransfer });
  await expect(app.editor).toHaveText("s_mov_b32 s9, 0");
});

test("reads a pasted Compiler Explorer link, and offers one", async ({ app, page }) => {
  await app.open();
  await page.evaluate(
    (link) => navigator.clipboard.writeText(link),
    fixture("core/explorer/tests/godbolt.txt")[0] ?? "",
  );
  await app.editor.press("ControlOrMeta+v");
  await expect(app.editor).toContainText("@from_a_link");
  await expect(page.getByLabel("Left target")).toHaveValue("gfx1030");
  await app.button("File").click();
  const href = await page.getByRole("link", { name: "Open in Compiler Explorer" }).getAttribute("href");
  expect(Buffer.from(href?.split("/clientstate/")[1] ?? "", "base64url").toString()).toContain("-mcpu=gfx1030");
});

test("keys replace the selection, and undo takes them back together", async ({ app, page }) => {
  await app.openSource("s_mov_b32 s0, 7");
  await app.editor.press("End");
  await page.keyboard.press("Shift+ArrowLeft");
  await page.keyboard.type("42 ; é");
  await expect(app.editor).toHaveText("s_mov_b32 s0, 42 ; é");
  await expect(app.lines("a", "s0, 42")).toBeVisible();
  await page.keyboard.press("ControlOrMeta+z");
  await expect(app.editor).toHaveText("s_mov_b32 s0, 7");
});
