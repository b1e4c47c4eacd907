// Gets the starter's module, and then requests. Answers each with bytes, or with the text of a crash.

import * as compiler from "wavelens-compiler";
import * as starter from "wavelens-starter";
import { compile } from "./assets";

let starting: Promise<unknown> | undefined;
let loading: Promise<void> | undefined;
let current: "starter" | "none" | "compiler" = "starter";

function loadCompiler(): Promise<void> {
  loading ??= compile("compiler_bg.wasm")
    .then((module) => compiler.default({ module_or_path: module }))
    .then(() => {
      current = "compiler";
    });
  return loading;
}

/** No bytes if the starter lacks what the request needs. After a trap its state can't be trusted. */
function askStarter(request: Uint8Array): Uint8Array<ArrayBuffer> {
  try {
    return starter.answer(request);
  } catch {
    current = "none";
    return new Uint8Array();
  }
}

async function respond(request: Uint8Array): Promise<Uint8Array<ArrayBuffer>> {
  await starting;
  const early = current === "starter" ? askStarter(request) : undefined;
  if (early?.length) {
    // A download that fails is reported to the first request that needs it.
    loadCompiler().catch(() => {});
    return early;
  }
  await loadCompiler();
  return compiler.answer(request);
}

self.onmessage = async ({ data }: MessageEvent<WebAssembly.Module | Uint8Array>) => {
  if (!(data instanceof Uint8Array)) {
    starting = starter.default({ module_or_path: data });
    return;
  }
  try {
    const bytes = await respond(data);
    self.postMessage(bytes, { transfer: [bytes.buffer] });
  } catch (error) {
    self.postMessage(error instanceof Error ? error.message : String(error));
  }
};
