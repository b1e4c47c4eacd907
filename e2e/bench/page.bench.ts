import { expect, type Playground, test } from "../playground";
import { downloadBytes } from "../site";
import { compiling, linked, longBlock, longListing } from "./inputs";
import { figure, milliseconds, percentile, row, THEIRS } from "./measure";

/** From an event until both columns answer the new text and are laid out. */
async function untilSettled(app: Playground, event: string, act: () => Promise<unknown>): Promise<number> {
  const timing = await app.page.evaluateHandle((event) => {
    const panes = document.querySelector(".panes") as HTMLElement;
    let start = 0;
    addEventListener(event, () => (start = performance.now()), { once: true, capture: true });
    const done = new Promise<number>((resolve) => {
      const observer = new MutationObserver(() => {
        if (panes.ariaBusy === "true") return;
        observer.disconnect();
        panes.getBoundingClientRect();
        resolve(performance.now() - start);
      });
      observer.observe(panes, { attributeFilter: ["aria-busy"] });
    });
    return { done };
  }, event);
  await act();
  return timing.evaluate(({ done }) => done);
}

/** As long as it takes to read the first screen. The page warms the compiler up meanwhile. */
async function visit(app: Playground, fragment = ""): Promise<void> {
  await app.page.goto("about:blank");
  await app.open(fragment);
  await app.page.waitForTimeout(4000);
}

const NUMBERS = Array.from({ length: 30 }, (_, index) => `${index + 10}3141`);

/** Types digits into a constant of the last function. Only new numbers count, whose results no cache has. */
async function keystrokes(app: Playground, source: string): Promise<number[]> {
  await visit(app);
  await app.replaceSource(source);
  const back = source.length - source.lastIndexOf("1.0") - "1".length;
  for (let step = 0; step < back; step++) await app.page.keyboard.press("ArrowLeft");
  const taken = new Map<string, number>();
  for (const number of NUMBERS) {
    for (const [place, digit] of [...number].entries()) {
      await app.settled();
      await app.page.waitForTimeout(60);
      // The key is held as long as a finger would hold it, so the test's own messages take no time from the page.
      const time = await untilSettled(app, "keydown", () => app.page.keyboard.press(digit, { delay: 80 }));
      const typed = number.slice(0, place + 1);
      if (!taken.has(typed)) taken.set(typed, time);
    }
    for (const _ of number) await app.page.keyboard.press("Backspace");
  }
  await expect(app.page.locator(".problems .error")).toHaveCount(0);
  return [...taken.values()];
}

test("download", () => {
  const total = downloadBytes() / 1000;
  row("Download before the first result, brotli", `${figure(total)} kB`, "1 MB", total < 1000);
});

test("keystroke, shader", async ({ app }) => {
  const taken = await keystrokes(app, longBlock(19));
  const [first, median, p95] = [taken[0] ?? Number.NaN, percentile(taken, 0.5), percentile(taken, 0.95)];
  const result = `p95 ${figure(p95)} ms; median ${figure(median)} ms, the first ${figure(first)} ms`;
  row("Keystroke to both columns, 100 lines", result, "16 ms", p95 < 16);
});

test("keystroke, module", async ({ app, page }) => {
  const p95 = percentile(await keystrokes(app, linked(compiling(), 4900) + longBlock(19)), 0.95);
  row("The same, 5,000 lines", `p95 ${figure(p95)} ms`, "100 ms", p95 < 100);

  const frames = await page.evaluateHandle(() => {
    const times: number[] = [];
    const tick = () => times.push(performance.now()) && requestAnimationFrame(tick);
    tick();
    return times;
  });
  for (const key of [..."271828", ...Array(6).fill("Backspace"), ..."161803"])
    await page.keyboard.press(key, { delay: 30 });
  await page.getByRole("grid").hover();
  for (let turn = 0; turn < 40; turn++) await page.mouse.wheel(0, 400);
  const gaps = await frames.evaluate((times) => times.slice(1).map((time, index) => time - (times[index] ?? time)));
  const longest = Math.max(...gaps);
  row("Longest frame while typing and scrolling there", `${figure(longest)} ms`, "50 ms", longest <= 50);
});

test("large module in wasm", async ({ app, page }) => {
  const module = linked(compiling(), 20_000);
  await visit(app, "#src=&a=gfx1150&b=gfx1150");
  await app.replaceSource(module);
  const taken = [];
  // Targets that llc treats alike and our cache does not. Each time includes the diff and the drawing.
  for (const cpu of ["gfx1151", "gfx1152", "gfx1153"]) {
    taken.push(await untilSettled(app, "change", () => page.getByLabel("Right target").selectOption(cpu)));
  }
  const [ours, theirs] = [Math.min(...taken), milliseconds(THEIRS, module)];
  const result = `${figure(ours)} ms, ${figure(theirs / ours)}x native llc`;
  row("Module of 20,000 lines in Chromium", result, "5x", theirs >= 5 * ours);
});

test("the other views", async ({ app }) => {
  const views = { Timeline: ".machine", Pipeline: ".stage", Graph: ".graph", Targets: "[aria-busy=false] > .wide" };
  const taken = new Map<string, string[]>();
  for (const source of [longBlock(19), longBlock(400)]) {
    await visit(app, "#example/export");
    await app.replaceSource(source);
    for (const [view, ready] of Object.entries(views)) {
      const time = await app.button(view).evaluate(async (tab: HTMLElement, ready) => {
        const start = performance.now();
        tab.click();
        while (!document.querySelector(ready)) await new Promise((wake) => setTimeout(wake));
        return performance.now() - start;
      }, ready);
      taken.set(view, [...(taken.get(view) ?? []), `${figure(time)} ms`]);
    }
  }
  for (const [view, times] of taken) row(`${view} view, one function of 100 and of 2,000 lines`, times.join(", "));
  await visit(app, "#example/export");
  await app.editor.press("ControlOrMeta+a");
  const time = await untilSettled(app, "paste", () => app.paste(longListing(10_000)));
  row("10,000 lines of assembly, checked for both columns", `${figure(time)} ms`);
});
