// Makes the starter module: runs it on a few plain shaders, and drops every function that they never call.

import { execFileSync } from "node:child_process";
import { mkdtempSync, readFileSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { pathToFileURL } from "node:url";

interface Instrumented {
  memory: WebAssembly.Memory;
  __wbindgen_malloc(size: number, alignment: number): number;
  __write_profile(address: number, size: number): number;
}

interface Glue {
  initSync(options: { module: Uint8Array }): Instrumented;
  answer(request: Uint8Array): Uint8Array;
  rehearsal(number: number): Uint8Array;
}

function profile(glue: Glue, instrumented: Uint8Array): Uint8Array {
  const wasm = glue.initSync({ module: instrumented });
  for (let number = 0; glue.rehearsal(number).length > 0; number++) glue.answer(glue.rehearsal(number));
  const size = wasm.__write_profile(0, 0);
  const address = wasm.__wbindgen_malloc(size, 8);
  wasm.__write_profile(address, size);
  return new Uint8Array(wasm.memory.buffer, address, size);
}

/** Writes starter.js and starter_bg.wasm into the site. */
export async function makeStarter(built: string, site: string): Promise<void> {
  const cwd = mkdtempSync(join(tmpdir(), "wavelens-"));
  const run = (command: string, ...last: string[]) => {
    const [program = "", ...args] = command.split(" ");
    execFileSync(program, [...args, ...last], { cwd, stdio: "inherit" });
  };
  run("wasm-bindgen --target web --no-typescript --out-dir .", built);
  // The order of names puts like code together, which compresses better.
  const passes = "--duplicate-function-elimination --optimize-instructions --coalesce-locals --reorder-locals --vacuum";
  run(`wasm-opt ${passes} --reorder-functions-by-name starter_bg.wasm -o whole.wasm`);
  run("wasm-split --instrument whole.wasm -o instrumented.wasm");
  writeFileSync(join(site, "starter.js"), readFileSync(join(cwd, "starter.js")));
  renameSync(join(cwd, "starter.js"), join(cwd, "glue.mjs"));
  const glue: Glue = await import(pathToFileURL(join(cwd, "glue.mjs")).href);
  writeFileSync(join(cwd, "profile"), profile(glue, readFileSync(join(cwd, "instrumented.wasm"))));
  run("wasm-split whole.wasm --profile profile --no-placeholders --export-prefix % -o1 kept.wasm -o2 dropped.wasm");
  // The split exports all that the dropped half would import.
  const used = WebAssembly.Module.exports(new WebAssembly.Module(readFileSync(join(cwd, "kept.wasm"))))
    .filter(({ name }) => !name.startsWith("%"))
    .map(({ name }) => ({ name, export: name, root: true }));
  writeFileSync(join(cwd, "roots.json"), JSON.stringify(used));
  execFileSync("wasm-metadce", ["kept.wasm", "-f", "roots.json", "-o", join(site, "starter_bg.wasm")], { cwd });
  rmSync(cwd, { recursive: true });
}
