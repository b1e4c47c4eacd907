import { existsSync, readdirSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { expect, test } from "@playwright/test";
import { ROOT } from "../site";

const headings = (file: string) =>
  [...readFileSync(file, "utf8").matchAll(/^#+ (.*)/gm)].map(([, title = ""]) =>
    title
      .toLowerCase()
      .replace(/[^\w -]/g, "")
      .replaceAll(" ", "-"),
  );

test("every link in the docs leads to a file and a heading", () => {
  const pages = readdirSync(join(ROOT, "docs")).filter((name) => name.endsWith(".md"));
  for (const page of ["README.md", "CHANGELOG.md", ...pages.map((name) => `docs/${name}`)]) {
    const file = join(ROOT, page);
    for (const [link, path, heading] of readFileSync(file, "utf8").matchAll(/\]\((?!https?:)([\w./-]*)#?([\w-]*)\)/g)) {
      const target = path ? join(dirname(file), path) : file;
      expect(existsSync(target) && (!heading || headings(target).includes(heading)), `${page}: ${link}`).toBe(true);
    }
  }
});
