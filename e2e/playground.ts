// The page as a user sees it. Every test also fails on a console message or on a request to another host.

import { test as base, expect, type Locator, type Page } from "@playwright/test";
import { Site } from "./site";

export { expect };

type Side = "a" | "b";

export class Playground {
  constructor(
    readonly page: Page,
    readonly site: Site,
  ) {}

  async open(fragment = ""): Promise<void> {
    await this.page.goto(this.site.url + fragment);
    await this.settled();
  }

  async openSource(source: string, keys = ""): Promise<void> {
    await this.open(`#src=${encodeURIComponent(source)}${keys}`);
  }

  /** The columns answer the text as it stands. */
  async settled(): Promise<void> {
    await expect(this.page.locator(".panes")).toHaveAttribute("aria-busy", "false");
  }

  get editor(): Locator {
    return this.page.getByRole("textbox", { name: "Source" });
  }

  get inspector(): Locator {
    return this.page.getByRole("region", { name: "Explanation" });
  }

  get notice(): Locator {
    return this.page.locator(".notice");
  }

  button(name: string | RegExp): Locator {
    return this.page.getByRole("button", { name, exact: true });
  }

  /** The lines of one column, or those of them that hold a text. */
  lines(side: Side, hasText?: string | RegExp): Locator {
    return this.page.locator(`[id^="line-${side}"]`, { hasText });
  }

  async replaceSource(source: string): Promise<void> {
    await this.editor.focus();
    await this.page.keyboard.press("ControlOrMeta+a");
    await this.paste(source);
    await this.settled();
  }

  /** Chromium takes minutes to insert a long text as typing. */
  async paste(text: string): Promise<void> {
    await this.editor.evaluate((editor, text) => {
      const clipboardData = new DataTransfer();
      clipboardData.setData("text/plain", text);
      editor.dispatchEvent(new ClipboardEvent("paste", { clipboardData, bubbles: true, cancelable: true }));
    }, text);
  }

  async append(text: string): Promise<void> {
    await this.editor.focus();
    await this.page.keyboard.press("ControlOrMeta+End");
    await this.page.keyboard.insertText(text);
  }

  async choose(menu: string, item: string | RegExp): Promise<void> {
    await this.button(menu).click();
    await this.button(item).click();
  }

  async copied(): Promise<string> {
    await expect(this.notice).toContainText("copied");
    return this.page.evaluate(() => navigator.clipboard.readText());
  }
}

export const test = base.extend<{ site: Site; app: Playground }>({
  // biome-ignore lint/correctness/noEmptyPattern: Playwright reads a fixture's needs from this pattern.
  site: async ({}, use) => {
    const site = new Site();
    await site.start();
    await use(site);
    site.stop();
  },
  app: async ({ context, page, site }, use) => {
    const complaints: string[] = [];
    context.on("console", (message) => complaints.push(message.text()));
    context.on("weberror", (error) => complaints.push(String(error.error())));
    context.on("request", (request) => {
      if (/^https?:/.test(request.url()) && !request.url().startsWith(site.url)) complaints.push(request.url());
    });
    await use(new Playground(page, site));
    expect(complaints).toEqual([]);
  },
});
