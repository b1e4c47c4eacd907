// Gets modules and requests. Answers each request with bytes, or with the text of a crash.

import * as compiler from "wavelens-compiler";
import * as starter from "wavelens-starter";

export type Delivery = { starter: WebAssembly.Module } | { compiler: WebAssembly.Module } | { failure: string };

let starterModule: WebAssembly.Module | undefined;
let compilerModule: WebAssembly.Module | undefined;
let failure: string | undefined;
let onDelivery = () => {};

/** No bytes if the starter lacks what the request needs. After a trap its state can't be trusted. */
async function askStarter(module: WebAssembly.Module, request: Uint8Array): Promise<Uint8Array<ArrayBuffer>> {
  try {
    await starter.default({ module_or_path: module });
    return starter.answer(request);
  } catch {
    starterModule = undefined;
    return new Uint8Array();
  }
}

async function respond(request: Uint8Array): Promise<Uint8Array<ArrayBuffer>> {
  for (let hasTried = false; !compilerModule; ) {
    if (starterModule && !hasTried) {
      hasTried = true;
      const early = await askStarter(starterModule, request);
      if (early.length > 0) return early;
    } else if (failure) {
      throw new Error(failure);
    } else {
      await new Promise<void>((wake) => (onDelivery = wake));
    }
  }
  // Only the first call does anything.
  await compiler.default({ module_or_path: compilerModule });
  return compiler.answer(request);
}

self.onmessage = async ({ data }: MessageEvent<Delivery | Uint8Array>) => {
  if (data instanceof Uint8Array) {
    try {
      const bytes = await respond(data);
      self.postMessage(bytes, { transfer: [bytes.buffer] });
    } catch (error) {
      self.postMessage(error instanceof Error ? error.message : String(error));
    }
    return;
  }
  if ("starter" in data) starterModule = data.starter;
  else if ("compiler" in data) compilerModule = data.compiler;
  else failure = data.failure;
  onDelivery();
};
