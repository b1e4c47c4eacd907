// Runs after Trunk. Bundles scripts and styles, then moves every asset into a folder named by their hash,
// so that a new deploy never mixes with cached files.

import { createHash } from "node:crypto";
import { copyFileSync, mkdirSync, readdirSync, readFileSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { type BuildOptions, build } from "esbuild";
import { makeStarter } from "./starter";

const site = process.env.TRUNK_STAGING_DIR;
if (!site) throw new Error("run this through Trunk");
const inSite = (...parts: string[]) => join(site, ...parts);
const options: BuildOptions = { bundle: true, minify: true, outdir: site, logLevel: "warning" };

// Without a starter, as under `make serve`, its glue is never called but must still be there.
const { STARTER } = process.env;
if (STARTER) await makeStarter(resolve(STARTER), site);
else copyFileSync(inSite("compiler.js"), inSite("starter.js"));

await build({
  ...options,
  format: "esm",
  define: { HAS_STARTER: String(Boolean(STARTER)) },
  entryPoints: { boot: "web/ts/boot.ts", worker: "web/ts/worker.ts", styles: "static/styles/index.css" },
  alias: {
    "wavelens-page": inSite("page.js"),
    "wavelens-compiler": inSite("compiler.js"),
    "wavelens-starter": inSite("starter.js"),
    "wavelens-editor": "./web/ts/editor.ts",
  },
});
for (const bundled of ["page.js", "compiler.js", "starter.js"]) rmSync(inSite(bundled));

const names = readdirSync(site).sort();
const hash = createHash("sha256");
for (const name of names) hash.update(readFileSync(inSite(name)));
const release = hash.digest("hex").slice(0, 12);

const assets = names.filter((name) => name !== "index.html");
mkdirSync(inSite(release));
for (const name of assets) renameSync(inSite(name), inSite(release, name));
writeFileSync(inSite("index.html"), readFileSync(inSite("index.html"), "utf8").replaceAll("ASSETS/", `${release}/`));

const files = ["./", ...assets.map((name) => `${release}/${name}`)];
await build({
  ...options,
  entryPoints: ["web/ts/offline.ts"],
  define: { RELEASE: JSON.stringify(release), FILES: JSON.stringify(files) },
});
